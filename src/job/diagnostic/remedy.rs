//! What to try next, as words and as a change to the job.

use std::fmt;
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::job::keys;
use crate::job::values::flag;

/// Something to try. [`Job::apply`](crate::Job::apply) makes its edits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    text: String,
    edits: Edits,
}

/// Keys with their new values. A key with none is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edits(Vec<(&'static str, Vec<String>)>);

impl Remedy {
    pub(in crate::job) fn new(text: impl Into<String>, edits: Edits) -> Self {
        Self { text: text.into(), edits }
    }

    /// A remedy that only a person can carry out.
    pub(in crate::job) fn advice(text: impl Into<String>) -> Self {
        Self::new(text, Edits::default())
    }

    pub(in crate::job) fn more_time(text: impl Into<String>, timeout: Duration) -> Self {
        Self::new(text, Edits::default().set("timeout", (2.0 * timeout.as_secs_f64()).ceil()))
    }

    /// The keys that it changes, each with its new values: none to leave the key out. There is no
    /// edit if the remedy needs a person, as drawing more of a sample does.
    pub fn edits(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.edits.0.iter().map(|(key, values)| (*key, &values[..]))
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// As `text` and `edits`: job keys with their new values, or null for one to leave out.
impl Serialize for Remedy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let edits = self.edits().map(|(name, values)| {
            let value = match values {
                [] => Value::Null,
                [only] if keys::find(name).is_ok_and(|key| !key.repeats) => json!(only),
                _ => json!(values),
            };
            (name.to_owned(), value)
        });
        json!({ "text": self.text, "edits": Map::from_iter(edits) }).serialize(serializer)
    }
}

impl Edits {
    pub fn set(self, key: &'static str, value: impl ToString) -> Self {
        self.set_all(key, vec![value.to_string()])
    }

    pub fn set_all(mut self, key: &'static str, values: Vec<String>) -> Self {
        self.0.push((key, values));
        self
    }

    pub fn remove(self, key: &'static str) -> Self {
        self.set_all(key, Vec::new())
    }
}

/// The values that are set, as flags.
impl fmt::Display for Edits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spell = |key: &str, value: &str| match key {
            "n" => format!("-n {value}"),
            "periodic" | "periodic-input" | "refine" => format!("--{key}={value}"),
            "ground" => format!("--{key}"),
            _ => flag(key, value),
        };
        let flags =
            (self.0.iter()).flat_map(|(key, values)| values.iter().map(|value| spell(key, value)));
        f.write_str(&flags.collect::<Vec<_>>().join(" "))
    }
}
