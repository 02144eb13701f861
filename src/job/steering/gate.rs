//! `--gate` puts a door between a start and a goal, with the key before it.

use anyhow::Result;

use super::{Breach, Builder};
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Text, push};
use crate::job::keys::words;
use crate::job::values::{self, Parsed, Spelled};
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("gate", "START KEY DOOR GOAL",
    "All four occur. From START, KEY can be reached without stepping on DOOR, and GOAL cannot",
    Text(|to, text| push(&mut to.steering.gate, parse(text))))
    .repeats().dash(Dash::Numbers).requires("connect").affects(&[Cells]);

pub const ADVICE: &str = "a sample that shows the door across a passage and the other three on open floor, or a larger --size";

fn parse(text: &str) -> Parsed<Spelled<[String; 4]>> {
    let names: [&str; 4] = words::split(text).try_into().or(Err("write START KEY DOOR GOAL"))?;
    values::spelled(text, names.map(String::from))
}

pub fn add(job: &mut Builder, walkable: &[u32]) -> Result<()> {
    for Spelled { text, value: names } in &job.settings.gate {
        let (label, walkable) = (words::flag("gate", text), walkable.to_vec());
        let [start, key, door, goal] = names.each_ref().map(|name| job.values(&label, name));
        let (start, key, door, goal) = (start?, key?, door?, goal?);
        if !door.iter().any(|value| walkable.contains(value)) {
            job.warn(format!("the door of {label} is not among the --connect values, so no floor can lie behind it; add it to them"));
        }
        job.add(label, Constraint::Gate { start, key, door, goal, walkable });
    }
    Ok(())
}

pub fn headline(goal: &str) -> String {
    format!("the goal at {goal} can be reached without stepping on a door")
}

pub fn breach(breach: &Breach) -> String {
    match (&breach.at, ["start", "key", "door", "goal"][breach.found]) {
        (None, part) => format!("there is no {part}"),
        (Some(at), "door") => headline(at),
        (Some(at), part) => format!("no {part} can be reached from the start at {at}"),
    }
}
