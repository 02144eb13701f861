//! What the user is told. Unlike `println!`, nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::Write;

use anyhow::{Context, Result};
use serde::Serialize;

use super::status::Status;
use crate::job::Diagnostic;

/// One line on standard error.
pub fn note(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

pub fn warning(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// One line on standard output.
pub fn print(text: impl Display) -> Result<()> {
    to_stdout(|out| Ok(writeln!(out, "{text}")?))
}

/// Lets `write` fill standard output. A reader that stops early, as `head` does, is no error.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let result = write(&mut out).and_then(|()| Ok(out.flush()?));
    let is_closed = |cause: &(dyn std::error::Error + 'static)| {
        let io_error = match cause.downcast_ref() {
            Some(png::EncodingError::IoError(error)) => Some(error),
            _ => cause.downcast_ref::<std::io::Error>(),
        };
        io_error.is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    };
    match result {
        Err(error) if error.chain().any(is_closed) => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// The one object of `--json`.
pub fn json(object: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(object)?)
}

/// Reports a failure, in JSON too if asked, and returns its exit code.
pub fn failure(failure: &Diagnostic, as_json: bool) -> Status {
    note(format_args!("error: {failure}"));
    if as_json {
        let _ = json(failure);
    }
    failure.code().into()
}
