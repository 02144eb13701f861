//! The words and facts of a failure.

use super::picture::debug_image;
use super::remedies;
use super::request::Request;
use crate::error::{Cause, Error, Failure};
use crate::formats::list_some;
use crate::formats::values::Kind;
use crate::job::diagnostic::{Cell, Code, Diagnostic, Facts, SearchFacts};
use crate::job::input::source::Source;
use crate::options::Constraint;

/// A longer list says only that nothing was ruled out yet.
const FEW_OPTIONS: usize = 16;

pub fn explain(request: &Request, error: &Error) -> Diagnostic {
    let code = Code::of_engine(error);
    match error {
        Error::Impossible(failure) | Error::GaveUp(failure) => request.failure(failure, code),
        Error::InvalidConstraint { index, problem } => {
            let label = &request.labels[*index];
            // No file is at fault when a flag does not go with --chunk or with a tile set.
            let is_misused = request.options.chunk.is_some()
                || matches!(request.options.constraints[*index], Constraint::Anchor(_));
            let code = if is_misused { Code::BadUsage } else { code };
            Diagnostic::new(code, format!("{label}: {problem}"))
                .with_facts(Facts::Refusal { constraints: [label.clone()] })
        }
        _ => Diagnostic::new(code, error.to_string()),
    }
}

impl Request<'_> {
    fn failure(&self, failure: &Failure, code: Code) -> Diagnostic {
        let is_proved = code == Code::Impossible;
        let labels: Vec<String> =
            (failure.constraints.iter()).map(|&index| self.labels[index].clone()).collect();
        let remedies = remedies::suggest(self, failure, is_proved);

        let verdict = if is_proved { "impossible" } else { "gave up" };
        let mut lines = vec![format!("{verdict}: {}", self.headline(failure, is_proved))];
        lines.extend(self.last_options(failure));
        lines.extend(labels.iter().map(|label| format!("because of: {label}")));
        lines.extend((self.likely_cause).map(|cause| format!("likely cause: {cause}")));
        if !is_proved {
            lines.push(format!("a result may still exist (this was seed {})", self.options.seed));
        }
        lines.extend(remedies.iter().map(|remedy| format!("try: {remedy}")));

        let picture =
            self.settings.output.debug_image.as_ref().map(|_| {
                debug_image(self, failure).map_err(|error| Diagnostic::of(error).to_string())
            });
        let facts = SearchFacts {
            cell: failure.at.map(Cell::from),
            options: failure.options.iter().map(|&value| self.source.codec().name(value)).collect(),
            neighbour: failure.neighbour.map(Cell::from),
            constraints: labels,
            likely_cause: self.likely_cause.map(str::to_owned),
            remedies,
            picture,
            ..SearchFacts::new(self.options.seed, failure.cause)
        };
        Diagnostic::new(code, lines.join("\n  ")).with_facts(Facts::Search(Box::new(facts)))
    }

    fn whole(&self) -> String {
        self.source
            .graph()
            .map_or_else(|| format!("the {} output", self.options.size), |_| "the graph".into())
    }

    fn unit(&self) -> &'static str {
        self.source.graph().map_or("cell", |_| "node")
    }

    fn headline(&self, failure: &Failure, is_proved: bool) -> String {
        let (whole, cell) = (self.whole(), failure.at.map(|at| self.source.place(at)));
        let near = cell.as_ref().map(|cell| format!(", with the search stuck near {cell}"));
        let near = near.unwrap_or_default();
        match (failure.cause, cell) {
            (Cause::Contradiction, Some(cell)) => {
                format!("nothing fits at {cell} in {whole}")
            }
            (Cause::Contradiction, None) => {
                format!("every way of filling {whole} breaks a rule")
            }
            (Cause::Clash, cell) => format!(
                "{} is asked to hold different values at once",
                cell.map_or("a cell".into(), |cell| match self.source.graph() {
                    Some(_) => cell,
                    None => format!("the cell at {cell}"),
                })
            ),
            (Cause::Disconnected { other }, cell) => format!(
                "no path {} join {} and {}",
                if is_proved { "can" } else { "was found to" },
                cell.unwrap_or("the rest of the region".into()),
                self.source.place(other)
            ),
            (Cause::Count { nearest }, _) => self.count_headline(failure, nearest, is_proved),
            (
                Cause::Spacing { .. }
                | Cause::Run { .. }
                | Cause::Path { .. }
                | Cause::Absent
                | Cause::Unreached
                | Cause::Unguarded,
                cell,
            ) => self.level_headline(failure, &cell.unwrap_or_default(), is_proved),
            (Cause::NoWrappingTile, _) => {
                "--chunk builds on a piece that wraps both ways, and these rules gave none".into()
            }
            (Cause::WorkBudget, _) => {
                format!("the work allowed for {whole} ran out{near}")
            }
            (Cause::Timeout, _) => format!("the --timeout passed{near}"),
        }
    }

    fn count_headline(&self, failure: &Failure, nearest: usize, is_proved: bool) -> String {
        let count = self.blamed(failure).find_map(|constraint| match constraint {
            Constraint::Count { values, min, max } => Some((self.any_of(values), *min, *max)),
            _ => None,
        });
        let Some((what, min, max)) = count else {
            return format!("a count gets no closer than {nearest}");
        };
        let (wanted, bound) = if nearest < min {
            (format!("at least {min}"), "at most")
        } else {
            (format!("at most {max}"), "at least")
        };
        let reached = if is_proved {
            format!("{} has {bound} {nearest}", self.whole())
        } else {
            format!("the closest found was {nearest}")
        };
        format!("the {}s that hold {what} must number {wanted}, but {reached}", self.unit())
    }

    fn level_headline(&self, failure: &Failure, cell: &str, is_proved: bool) -> String {
        let what = self.any_of(&failure.options);
        let fact = match failure.cause {
            Cause::Spacing { other, nearest } => {
                format!("{cell} and {other} are only {nearest} apart")
            }
            Cause::Run { nearest } => format!("{nearest} cells are in a line through {cell}"),
            Cause::Path { nearest } if is_proved => {
                let is_short = |goal: &Constraint| matches!(goal, Constraint::Path { min, .. } if nearest < *min);
                let bound = if self.blamed(failure).any(is_short) { "at most" } else { "at least" };
                format!("the shortest walk has {bound} {nearest} steps")
            }
            Cause::Path { nearest } => format!("the shortest walk has {nearest} steps"),
            Cause::Absent if is_proved => format!("no cell can hold {what}"),
            Cause::Absent => format!("no cell holds {what}"),
            Cause::Unreached => format!("{what} cannot be reached from {cell}"),
            _ => format!("the goal at {cell} can be reached without stepping on a door"),
        };
        if is_proved { fact } else { format!("in the closest output found, {fact}") }
    }

    /// What the cell could still have been, and who ruled that out.
    fn last_options(&self, failure: &Failure) -> Option<String> {
        let options = (!failure.options.is_empty()).then(|| self.any_of(&failure.options));
        let unit = self.unit();
        match (options, failure.neighbour.map(|at| self.source.place(at))) {
            _ if !matches!(
                failure.cause,
                Cause::Contradiction | Cause::WorkBudget | Cause::Timeout
            ) =>
            {
                None
            }
            (Some(options), Some(neighbour)) => Some(format!(
                "that {unit} could still have been {options}, until its neighbour at {neighbour} ruled that out"
            )),
            (Some(_), None)
                if failure.options.len() > FEW_OPTIONS && !failure.constraints.is_empty() =>
            {
                Some(format!(
                    "the demands below, on that {unit} and around it, rule out every value"
                ))
            }
            (Some(options), None) => Some(format!(
                "that {unit} could only have been {options}, {}",
                self.objection(failure)
            )),
            (None, Some(neighbour)) => {
                Some(format!("its neighbour at {neighbour} removed its last option"))
            }
            (None, None) => None,
        }
    }

    /// What ruled out a cell's last options, when no neighbour did.
    fn objection(&self, failure: &Failure) -> String {
        if failure.constraints.is_empty() {
            return "which nothing can stand beside".into();
        }
        match self.source {
            Source::Samples(samples) if samples.method.learning.shape().cells() > 1 => {
                format!(
                    "but no {} window of the sample has that there and meets the demands below",
                    samples.method.learning.shape()
                )
            }
            Source::Tiles { .. } if self.options.size.depth > 1 => format!(
                "on level {}, but the demands below leave none of that",
                failure.at.unwrap_or_default().z
            ),
            _ => "but the demands below leave none of that".into(),
        }
    }

    fn any_of(&self, values: &[u32]) -> String {
        let mut names: Vec<String> = (values.iter())
            .map(|&value| match self.source.codec().kind() {
                Kind::Pixels => self.source.codec().name(value),
                Kind::Characters | Kind::Tiles => format!("'{}'", self.name_among(value, values)),
            })
            .collect();
        names.dedup();
        let lead = if names.len() > 1 { "one of " } else { "" };
        format!("{lead}{}", list_some(names))
    }

    /// A value's name, or its tile's id if all that tile's variants are among the sorted `values`.
    fn name_among(&self, value: u32, values: &[u32]) -> String {
        let set = self.source.tile_set().filter(|set| (value as usize) < set.variant_count());
        let id = set.map(|set| (set.id(value), set.values(set.id(value))));
        match id {
            Some((id, variants))
                if variants.iter().all(|variant| values.binary_search(variant).is_ok()) =>
            {
                id.into()
            }
            _ => self.source.codec().name(value),
        }
    }
}
