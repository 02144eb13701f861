//! Builds the message of a failure, and the facts that `--json` gives about it.

use super::picture::debug_image;
use super::remedies;
use super::request::Request;
use crate::error::{Cause, Error, Failure};
use crate::formats::list_some;
use crate::formats::values::Kind;
use crate::job::diagnostic::{Cell, Code, Diagnostic, Facts, SearchFacts};
use crate::job::input::source::Source;
use crate::job::steering::{connect, count, gate, jump, max_run, path, spacing};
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

    /// The whole output, in words.
    pub fn whole(&self) -> String {
        self.source
            .graph()
            .map_or_else(|| format!("the {} output", self.options.size), |_| "the graph".into())
    }

    pub fn unit(&self) -> &'static str {
        self.source.graph().map_or("cell", |_| "node")
    }

    fn headline(&self, failure: &Failure, is_proved: bool) -> String {
        let (whole, place) = (self.whole(), failure.at.map(|at| self.source.place(at)));
        let (cell, what) = (place.as_deref().unwrap_or_default(), self.any_of(&failure.options));
        let near = place.as_ref().map(|cell| format!(", with the search stuck near {cell}"));
        let near = near.unwrap_or_default();
        // Without a proof, a fact about a goal holds only for one output.
        let found = |fact: String| {
            if is_proved { fact } else { format!("in the closest output found, {fact}") }
        };
        match failure.cause {
            Cause::Contradiction if place.is_some() => format!("nothing fits at {cell} in {whole}"),
            Cause::Contradiction => format!("every way of filling {whole} breaks a rule"),
            Cause::Clash => {
                let lead = self.source.graph().map_or("the cell at ", |_| "");
                format!("{lead}{cell} is asked to hold different values at once")
            }
            Cause::Disconnected { other } => {
                connect::headline(cell, &self.source.place(other), is_proved)
            }
            Cause::Count { nearest } => count::headline(self, failure, nearest, is_proved),
            Cause::Spacing { other, nearest } => found(spacing::headline(cell, other, nearest)),
            Cause::Run { nearest } => found(max_run::headline(cell, nearest)),
            Cause::Path { nearest } => found(path::headline(self, failure, nearest, is_proved)),
            Cause::Unguarded => found(gate::headline(cell)),
            Cause::Uncrossed => found(jump::headline(place.as_deref())),
            Cause::Absent if is_proved => format!("no cell can hold {what}"),
            Cause::Absent => found(format!("no cell holds {what}")),
            Cause::Unreached => found(format!("{what} cannot be reached from {cell}")),
            Cause::NoWrappingTile => {
                "--chunk builds on a piece that wraps both ways, and these rules gave none".into()
            }
            Cause::Blank => format!("every try filled {whole} with almost nothing but {what}"),
            Cause::WorkBudget => format!("the work allowed for {whole} ran out{near}"),
            Cause::Timeout => format!("the --timeout passed{near}"),
        }
    }

    /// Says which values the cell had left, and what ruled them out.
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

    /// Some values, in words.
    pub fn any_of(&self, values: &[u32]) -> String {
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
