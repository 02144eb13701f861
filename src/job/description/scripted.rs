//! A job's keys as other languages write them, so that a binding knows no key.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::job::description::Job;
use crate::job::diagnostic::Diagnostic;
use crate::job::keys::{self, Key};

impl Job {
    /// Takes the keys of a JSON object in place of its own; `null` leaves a key out. On an error
    /// the job is as it was.
    ///
    /// The object is a job file's, with three more spellings: `periodic_input` and `periodicInput` serve
    /// for `periodic-input`; `[64, 48]` serves for `"64x48"` or `"64,48"`; and `{"3,4": "well"}`
    /// serves for `["3,4=well"]`.
    pub fn update(&mut self, json: &str) -> Result<&mut Self, Diagnostic> {
        let given: Map<String, Value> = serde_json::from_str(json).map_err(|error| {
            Diagnostic::usage(format!(r#"a job is a JSON object such as {{"size": 64}}: {error}"#))
        })?;
        let mut job = self.clone();
        for (name, value) in given {
            let name = hyphenated(&name);
            let value = match keys::find(&name) {
                Ok(key) => {
                    job.values.remove(key.name);
                    spelled(key, value)
                }
                // The parser knows the names that are no keys, such as `version`.
                Err(_) => value,
            };
            let entry = Self::deserialize(Value::Object(Map::from_iter([(name, value)])));
            job.values.extend(entry.map_err(|error| Diagnostic::usage(error.to_string()))?.values);
        }
        *self = job;
        Ok(self)
    }
}

fn hyphenated(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !words.is_empty() {
            words.push('-');
        }
        words.push(if letter == '_' { '-' } else { letter.to_ascii_lowercase() });
    }
    words
}

fn spelled(key: &Key, value: Value) -> Value {
    match value {
        Value::Array(numbers) if !key.repeats && numbers.iter().all(Value::is_number) => {
            let numbers: Vec<String> = numbers.iter().map(Value::to_string).collect();
            numbers.join(if key.placeholder.contains(',') { "," } else { "x" }).into()
        }
        Value::Object(entries) if key.repeats && key.placeholder.contains('=') => {
            let pairs = entries.iter().flat_map(|(left, right)| {
                let rights = right.as_array().map_or(std::slice::from_ref(right), Vec::as_slice);
                rights.iter().map(move |right| match right {
                    Value::String(text) => format!("{left}={text}"),
                    other => format!("{left}={other}"),
                })
            });
            pairs.collect()
        }
        other => other,
    }
}
