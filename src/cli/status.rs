//! How a command ends: its exit code, and errors that choose one.

use serde_json::{Map, Value};

use crate::Error;

/// The exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    BadInput = 1,
    BadUsage = 2,
    Impossible = 3,
    GaveUp = 4,
    Violations = 5,
}

impl Status {
    /// Any error is bad input unless a [`Problem`] or an engine error in it says otherwise.
    pub fn of(error: &anyhow::Error) -> Self {
        if let Some(problem) = error.downcast_ref::<Problem>() {
            return problem.status;
        }
        error.downcast_ref().map_or(Self::BadInput, Self::of_engine)
    }

    pub fn of_engine(error: &Error) -> Self {
        match error {
            Error::Impossible(_) => Self::Impossible,
            Error::GaveUp(_) | Error::Cancelled => Self::GaveUp,
            Error::Incompatible(_) => Self::BadUsage,
            _ => Self::BadInput,
        }
    }

    /// The `status` field of `--json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "ok",
            Self::BadInput => "bad_input",
            Self::BadUsage => "bad_usage",
            Self::Impossible => "impossible",
            Self::GaveUp => "gave_up",
            Self::Violations => "violations",
        }
    }
}

/// An error with its exit code and the fields that it adds to `--json`.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub status: Status,
    pub message: String,
    pub facts: Map<String, Value>,
}

impl Problem {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), facts: Map::new() }
    }

    /// Flags that do not go together.
    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Status::BadUsage, message)
    }
}
