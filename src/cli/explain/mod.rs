//! Puts the engine's errors into the user's own flags and value names.

mod picture;
mod remedies;

use serde_json::{Value, json};

pub use picture::debug_image;

use super::pipeline::Origin;
use super::status::{Problem, Status};
use super::terms::Terms;
use crate::formats::codec::Codec;
use crate::formats::legend::Kind;
use crate::formats::list_some;
use crate::{Cause, Constraint, Error, Failure, Options, Position};

/// What a failed run was asked to do.
pub struct Request<'a> {
    pub legend: &'a dyn Codec,
    pub options: &'a Options,
    /// The flags behind `options.constraints`.
    pub labels: &'a [String],
    pub origin: &'a Origin,
    pub terms: &'a Terms,
    /// What is known to be wrong with the samples.
    pub likely_cause: Option<&'a str>,
}

impl Request<'_> {
    pub fn explain(&self, error: &Error) -> Problem {
        let status = Status::of_engine(error);
        match error {
            Error::Impossible(failure) | Error::GaveUp(failure) => self.failure(failure, status),
            Error::InvalidConstraint { index, problem } => {
                let label = &self.labels[*index];
                // No file is at fault when a flag does not go with --chunk or with a tile set.
                let is_misused = self.options.chunk.is_some()
                    || matches!(self.options.constraints[*index], Constraint::Anchor(_));
                let status = if is_misused { Status::BadUsage } else { status };
                let mut explained = Problem::new(status, format!("{label}: {problem}"));
                explained.facts.insert("constraints".into(), json!([label]));
                explained
            }
            _ => Problem::new(status, error.to_string()),
        }
    }

    fn failure(&self, failure: &Failure, status: Status) -> Problem {
        let is_proved = status == Status::Impossible;
        let labels: Vec<&str> =
            (failure.constraints.iter()).map(|&index| self.labels[index].as_str()).collect();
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

        let mut problem = Problem::new(status, lines.join("\n  "));
        let names: Vec<_> = failure.options.iter().map(|&value| self.legend.name(value)).collect();
        let (cause, detail) = describe(failure.cause);
        let facts = [
            ("seed", json!(self.options.seed)),
            ("cause", json!(cause)),
            ("cell", position(failure.at)),
            ("options", json!(names)),
            ("neighbour", position(failure.neighbour)),
            ("constraints", json!(labels)),
            ("likely_cause", json!(self.likely_cause)),
            ("remedies", json!(remedies)),
        ];
        (problem.facts)
            .extend(facts.into_iter().chain(detail).map(|(key, fact)| (key.into(), fact)));
        problem
    }

    fn headline(&self, failure: &Failure, is_proved: bool) -> String {
        let size = self.options.size;
        let cell = failure.at.map(|at| at.to_string());
        let near = cell.as_ref().map(|cell| format!(", with the search stuck near {cell}"));
        let near = near.unwrap_or_default();
        match (failure.cause, cell) {
            (Cause::Contradiction, Some(cell)) => {
                format!("nothing fits at {cell} in the {size} output")
            }
            (Cause::Contradiction, None) => {
                format!("every way of filling the {size} output breaks a rule")
            }
            (Cause::Clash, cell) => format!(
                "{} is asked to hold different values at once",
                cell.map_or("a cell".into(), |cell| format!("the cell at {cell}"))
            ),
            (Cause::Disconnected { other }, cell) => format!(
                "no path {} join {} and {other}",
                if is_proved { "can" } else { "was found to" },
                cell.unwrap_or("the rest of the region".into())
            ),
            (Cause::Count { nearest }, _) => self.count_headline(failure, nearest, is_proved),
            (Cause::NoWrappingTile, _) => {
                "--chunk builds on a piece that wraps both ways, and these rules gave none".into()
            }
            (Cause::WorkBudget, _) => {
                format!("the work allowed for the {size} output ran out{near}")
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
            format!("the {} output has {bound} {nearest}", self.options.size)
        } else {
            format!("the closest found was {nearest}")
        };
        format!("the cells that hold {what} must number {wanted}, but {reached}")
    }

    /// What the cell could still have been, and who ruled that out.
    fn last_options(&self, failure: &Failure) -> Option<String> {
        let options = (!failure.options.is_empty()).then(|| self.any_of(&failure.options));
        match (options, failure.neighbour) {
            _ if !matches!(
                failure.cause,
                Cause::Contradiction | Cause::WorkBudget | Cause::Timeout
            ) =>
            {
                None
            }
            (Some(options), Some(neighbour)) => Some(format!(
                "that cell could still have been {options}, until its neighbour at {neighbour} ruled that out"
            )),
            (Some(options), None) => Some(format!(
                "that cell could only have been {options}, {}",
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
        match self.origin {
            Origin::Samples { learning, .. } if learning.width * learning.height > 1 => format!(
                "but no {}x{} window of the sample has that there and meets the demands below",
                learning.width, learning.height
            ),
            Origin::Tiles(_) if self.options.size.depth > 1 => format!(
                "on level {}, but the demands below leave none of that",
                failure.at.unwrap_or_default().z
            ),
            _ => "but the demands below leave none of that".into(),
        }
    }

    fn blamed<'a>(&'a self, failure: &'a Failure) -> impl Iterator<Item = &'a Constraint> {
        (failure.constraints.iter()).map(|&index| &self.options.constraints[index])
    }

    fn any_of(&self, values: &[u32]) -> String {
        let mut names: Vec<String> = (values.iter())
            .map(|&value| match self.legend.kind() {
                Kind::Pixels => self.legend.name(value),
                Kind::Characters | Kind::Tiles => format!("'{}'", self.name_among(value, values)),
            })
            .collect();
        names.dedup();
        let lead = if names.len() > 1 { "one of " } else { "" };
        format!("{lead}{}", list_some(names))
    }

    /// A value's name, or its tile's id if all that tile's variants are among the sorted `values`.
    fn name_among(&self, value: u32, values: &[u32]) -> String {
        let set = self.origin.tile_set().filter(|set| (value as usize) < set.variant_count());
        let id = set.map(|set| (set.id(value), set.values(set.id(value))));
        match id {
            Some((id, variants))
                if variants.iter().all(|variant| values.binary_search(variant).is_ok()) =>
            {
                id.into()
            }
            _ => self.legend.name(value),
        }
    }
}

/// A cause's name in JSON, and the field that only it has.
fn describe(cause: Cause) -> (&'static str, Option<(&'static str, Value)>) {
    match cause {
        Cause::Contradiction => ("contradiction", None),
        Cause::Clash => ("clash", None),
        Cause::Disconnected { other } => ("disconnected", Some(("other", position(Some(other))))),
        Cause::Count { nearest } => ("count", Some(("nearest", json!(nearest)))),
        Cause::NoWrappingTile => ("no_wrapping_tile", None),
        Cause::WorkBudget => ("work_budget", None),
        Cause::Timeout => ("timeout", None),
    }
}

pub fn position(at: Option<Position>) -> Value {
    at.map_or(Value::Null, |at| json!({ "x": at.x, "y": at.y, "z": at.z }))
}
