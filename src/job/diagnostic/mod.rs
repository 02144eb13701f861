//! What a front end is told when a job fails or looks unwise.

pub(super) mod remedy;

use std::fmt;

use serde::{Serialize, Serializer};

use self::remedy::Remedy;
use crate::error::{Cause, Error};
use crate::grid::Position;
use crate::stop::Stop;

/// The kind of a [`Diagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// The job can go on.
    Warning,
    /// A file is missing, malformed or over a limit.
    BadInput,
    /// A value is wrong, or keys do not go together.
    BadUsage,
    /// It is proved that no output exists.
    Impossible,
    /// The work budget, the timeout or the caller ended the job. An output may exist.
    GaveUp,
}

impl Code {
    pub(super) fn of_engine(error: &Error) -> Self {
        match error {
            Error::Impossible(_) => Self::Impossible,
            Error::GaveUp(_) | Error::Cancelled => Self::GaveUp,
            Error::Incompatible(_) => Self::BadUsage,
            _ => Self::BadInput,
        }
    }
}

/// A failure or a warning. It displays as a message with the cause, the place and a remedy, and
/// serializes as the object that the command's `--json` prints.
#[derive(Clone, Serialize)]
pub struct Diagnostic {
    #[serde(rename = "status")]
    code: Code,
    message: String,
    #[serde(flatten)]
    pub(super) facts: Option<Box<Facts>>,
    #[serde(skip)]
    remedies: Vec<Remedy>,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub(super) enum Facts {
    /// A constraint was refused.
    Refusal {
        constraints: [String; 1],
    },
    Search(Box<SearchFacts>),
}

/// Why a search ended with no output.
#[derive(Clone, Default, Serialize)]
pub(super) struct SearchFacts {
    pub seed: u64,
    pub cause: &'static str,
    pub cell: Option<Cell>,
    pub options: Vec<String>,
    pub neighbour: Option<Cell>,
    pub constraints: Vec<String>,
    pub likely_cause: Option<String>,
    #[serde(serialize_with = "as_texts")]
    pub remedies: Vec<Remedy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<usize>,
    /// Where a front end has put the `picture`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debug_image: Option<String>,
    /// A PNG, or why there is none, if the job asked for one.
    #[serde(skip)]
    pub picture: Option<Result<Vec<u8>, String>>,
}

impl SearchFacts {
    pub fn new(seed: u64, cause: Cause) -> Self {
        let named = |cause| Self { seed, cause, ..Self::default() };
        match cause {
            Cause::Contradiction => named("contradiction"),
            Cause::Clash => named("clash"),
            Cause::Disconnected { other } => {
                Self { other: Some(other.into()), ..named("disconnected") }
            }
            Cause::Count { nearest } => Self { nearest: Some(nearest), ..named("count") },
            Cause::Spacing { other, nearest } => {
                Self { other: Some(other.into()), nearest: Some(nearest), ..named("spacing") }
            }
            Cause::Run { nearest } => Self { nearest: Some(nearest), ..named("run") },
            Cause::Path { nearest } => Self { nearest: Some(nearest), ..named("path") },
            Cause::Absent => named("absent"),
            Cause::Unreached => named("unreached"),
            Cause::Unguarded => named("unguarded"),
            Cause::Uncrossed => named("uncrossed"),
            Cause::NoWrappingTile => named("no_wrapping_tile"),
            Cause::Blank => named("blank"),
            Cause::WorkBudget => named("work_budget"),
            Cause::Timeout => named("timeout"),
        }
    }
}

fn as_texts<S: Serializer>(remedies: &[Remedy], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(remedies.iter().map(Remedy::to_string))
}

/// A position in a report.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Cell {
    x: usize,
    y: usize,
    z: usize,
}

impl From<Position> for Cell {
    fn from(Position { x, y, z }: Position) -> Self {
        Self { x, y, z }
    }
}

impl Diagnostic {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), facts: None, remedies: Vec::new() }
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(Code::BadUsage, message)
    }

    pub(super) fn warning(message: impl Into<String>) -> Self {
        Self::new(Code::Warning, message)
    }

    pub(super) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    pub(super) fn with_facts(self, facts: Facts) -> Self {
        Self { facts: Some(Box::new(facts)), ..self }
    }

    /// Converts any error. It is bad input, unless it wraps a diagnostic or an engine error.
    pub(crate) fn of(error: anyhow::Error) -> Self {
        let message = message(&error);
        match error.downcast::<Self>() {
            Ok(inner) => Self { message, ..inner },
            Err(error) => {
                Self::new(error.downcast_ref().map_or(Code::BadInput, Code::of_engine), message)
            }
        }
    }

    /// The same, but if `stop` has fired, the error is reported as its timeout or cancel.
    pub(crate) fn of_stopped(error: anyhow::Error, stop: &Stop, seed: u64) -> Self {
        match stop.reason().filter(|_| !error.is::<Self>()) {
            None => Self::of(error),
            Some(Error::Cancelled) => Self::new(Code::GaveUp, "the job was cancelled"),
            Some(_) => {
                let limit = stop.timeout().unwrap_or_default();
                let remedy = Remedy::more_time("a longer --timeout", limit);
                let message = format!("gave up: the --timeout passed\n  try: {remedy}");
                let facts = SearchFacts {
                    remedies: vec![remedy],
                    ..SearchFacts::new(seed, Cause::Timeout)
                };
                Self::new(Code::GaveUp, message).with_facts(Facts::Search(Box::new(facts)))
            }
        }
    }

    /// What kind of trouble it is.
    pub fn code(&self) -> Code {
        self.code
    }

    /// What to try, the likeliest help first.
    pub fn remedies(&self) -> &[Remedy] {
        self.search().map_or(&self.remedies, |facts| &facts.remedies)
    }

    /// The object that `--json` prints, but with each remedy as its `text` and its `edits`, which
    /// [`Job::update`](crate::Job::update) takes.
    pub fn to_json(&self) -> String {
        let mut object = serde_json::json!(self);
        object["remedies"] = serde_json::json!(self.remedies());
        object.to_string()
    }

    /// How far a failed search got, as a PNG or the reason for none, if the job has `debug-image`.
    pub fn debug_image(&self) -> Option<Result<&[u8], &str>> {
        Some(self.search()?.picture.as_ref()?.as_deref().map_err(String::as_str))
    }

    fn search(&self) -> Option<&SearchFacts> {
        match self.facts.as_deref()? {
            Facts::Search(facts) => Some(facts),
            Facts::Refusal { .. } => None,
        }
    }

    /// Tells the reader where the debug image now is.
    #[cfg(feature = "cli")]
    pub(crate) fn refer_to_debug_image(&mut self, name: String) {
        self.message += &format!("\n  see: {name}, where the trouble is framed in red");
        if let Some(Facts::Search(facts)) = self.facts.as_deref_mut() {
            facts.debug_image = Some(name);
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The message itself, since this is what `unwrap` and a failing `main` show.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}: {}", self.code, self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// The error and its causes. A remedy, which follows a semicolon, moves behind the causes.
fn message(error: &anyhow::Error) -> String {
    let mut parts: Vec<String> = error.chain().map(ToString::to_string).collect();
    // Some libraries repeat their source in their own text.
    parts.dedup_by(|cause, effect| effect.ends_with(cause.as_str()));
    let Some((root, contexts)) = parts.split_last() else {
        return String::new();
    };
    let (mut text, mut remedies) = (String::new(), String::new());
    for context in contexts {
        let (what, remedy) = context.split_at(context.find("; ").unwrap_or(context.len()));
        text += &format!("{what}: ");
        remedies += remedy;
    }
    // If the root cause has a remedy of its own, that is the most precise one.
    text + root + if root.contains("; ") { "" } else { &remedies }
}

#[cfg(test)]
mod tests {
    use anyhow::anyhow;

    #[test]
    fn one_remedy_ends_the_message() {
        let told = |root: &'static str| {
            super::message(&anyhow!(root).context("cannot write a; free some space"))
        };
        assert_eq!(told("disk full"), "cannot write a: disk full; free some space");
        assert_eq!(
            told("too many colours; write .png"),
            "cannot write a: too many colours; write .png"
        );
    }
}
