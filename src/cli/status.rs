//! How a command ends.

use serde::Serialize;

use crate::job::Code;

/// The exit codes, which serialize as the `status` of `--json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[serde(rename = "ok")]
    Done = 0,
    BadInput = 1,
    BadUsage = 2,
    Impossible = 3,
    GaveUp = 4,
    Violations = 5,
}

impl From<Code> for Status {
    fn from(code: Code) -> Self {
        match code {
            Code::Warning => Self::Done,
            Code::BadInput => Self::BadInput,
            Code::BadUsage => Self::BadUsage,
            Code::Impossible => Self::Impossible,
            Code::GaveUp => Self::GaveUp,
        }
    }
}
