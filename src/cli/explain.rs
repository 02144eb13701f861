//! Puts the engine's errors into the user's own terms.

use super::status::{Problem, Status};
use crate::formats::legend::Legend;
use crate::{Error, Options};

/// `labels` are the flags behind `options.constraints`.
pub fn explain(
    error: &Error,
    _legend: &dyn Legend,
    _options: &Options,
    labels: &[String],
) -> Problem {
    let message = match error {
        Error::InvalidConstraint { index, problem } => format!("{}: {problem}", labels[*index]),
        _ => error.to_string(),
    };
    Problem::new(Status::of_engine(error), message)
}
