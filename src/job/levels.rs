//! The keys that make a level playable: their spellings, and the constraints that they become.

use anyhow::{Context, Result};

use super::values::{self, Parsed, Spelled, flag};
use super::words;
use crate::options::Constraint;

/// The keys' values, with each VALUE still a name.
#[derive(Clone, Debug, Default)]
pub struct LevelSettings {
    pub spacing: Vec<Spelled<(String, usize)>>,
    pub max_run: Vec<Spelled<(String, usize)>>,
    pub path: Vec<Spelled<([String; 2], usize, usize)>>,
    pub gate: Vec<Spelled<[String; 4]>>,
}

pub fn limit(text: &str) -> Parsed<Spelled<(String, usize)>> {
    let (value, limit) = text.rsplit_once('=').ok_or("write VALUE=K")?;
    let limit = limit
        .parse()
        .ok()
        .filter(|&limit| limit > 0)
        .ok_or("K must be a whole number, 1 or more")?;
    values::spelled(text, (value.to_owned(), limit))
}

pub fn path(text: &str) -> Parsed<Spelled<([String; 2], usize, usize)>> {
    const FORM: &str = "write FROM TO MIN..MAX, where one bound may be left out";
    let [from, to, range] = words::split(text)[..] else { return Err(FORM.into()) };
    let (min, max) = values::range(range, FORM)?;
    values::spelled(text, ([from, to].map(String::from), min, max))
}

pub fn gate(text: &str) -> Parsed<Spelled<[String; 4]>> {
    let names: [&str; 4] = words::split(text).try_into().or(Err("write START KEY DOOR GOAL"))?;
    values::spelled(text, names.map(String::from))
}

impl LevelSettings {
    /// Each with its flag. `walkable` is what `connect` names.
    pub fn constraints(
        &self,
        walkable: &[u32],
        values_of: impl Fn(&str) -> Result<Vec<u32>>,
    ) -> Result<Vec<(String, Constraint)>> {
        let find = |label: &str, name: &str| values_of(name).with_context(|| label.to_owned());
        let mut all = Vec::new();
        for Spelled { text, value: (name, distance) } in &self.spacing {
            let label = flag("spacing", text);
            let values = find(&label, name)?;
            all.push((label, Constraint::Spacing { values, distance: *distance }));
        }
        for Spelled { text, value: (name, length) } in &self.max_run {
            let label = flag("max-run", text);
            let values = find(&label, name)?;
            all.push((label, Constraint::MaxRun { values, length: *length }));
        }
        for Spelled { text, value: ([from, to], min, max) } in &self.path {
            let label = flag_of_words("path", text);
            let (from, to, walkable) = (find(&label, from)?, find(&label, to)?, walkable.to_vec());
            all.push((label, Constraint::Path { from, to, walkable, min: *min, max: *max }));
        }
        for Spelled { text, value: names } in &self.gate {
            let (label, walkable) = (flag_of_words("gate", text), walkable.to_vec());
            let [start, key, door, goal] = names.each_ref().map(|name| find(&label, name));
            all.push((
                label,
                Constraint::Gate { start: start?, key: key?, door: door?, goal: goal?, walkable },
            ));
        }
        Ok(all)
    }
}

fn flag_of_words(name: &str, text: &str) -> String {
    let words: Vec<String> = words::split(text).into_iter().map(values::shell_word).collect();
    format!("--{name} {}", words.join(" "))
}
