//! What the user is told. Unlike `println!`, nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::Write;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::status::{Problem, Status};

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
pub fn json(object: &Value) -> Result<()> {
    print(object)
}

/// Tells of a failure, in JSON too if asked, and returns its exit code.
pub fn failure(error: &anyhow::Error, as_json: bool) -> Status {
    note(format_args!("error: {}", message(error)));
    if as_json {
        let _ = json(&failure_object(error));
    }
    Status::of(error)
}

pub fn failure_object(error: &anyhow::Error) -> Value {
    let mut object = json!({ "status": Status::of(error).name(), "message": message(error) });
    if let Some(problem) = error.downcast_ref::<Problem>() {
        for (key, fact) in &problem.facts {
            object[key] = fact.clone();
        }
    }
    object
}

/// The error and its causes. A remedy, which follows a semicolon, moves behind the causes.
pub fn message(error: &anyhow::Error) -> String {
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
    // The root cause knows its remedy best.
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
