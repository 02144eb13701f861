//! `--path` bounds the shortest walk between two values.

use anyhow::Result;

use super::{Breach, Builder};
use crate::error::Failure;
use crate::job::explain::Request;
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Text, push};
use crate::job::keys::words;
use crate::job::values::{self, Parsed, Spelled};
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("path", "FROM TO MIN..MAX",
    "Both values occur, and the shortest walk between them over the --connect values has that many steps",
    Text(|to, text| push(&mut to.steering.path, parse(text))))
    .repeats().dash(Dash::Numbers).requires("connect").affects(&[Cells]);

pub const ADVICE: &str = "a wider range in --path, or another --size";

fn parse(text: &str) -> Parsed<Spelled<([String; 2], usize, usize)>> {
    const FORM: &str = "write FROM TO MIN..MAX, where one bound may be left out";
    let [from, to, range] = words::split(text)[..] else { return Err(FORM.into()) };
    let (min, max) = values::range(range, FORM)?;
    values::spelled(text, ([from, to].map(String::from), min, max))
}

pub fn add(job: &mut Builder, walkable: &[u32]) -> Result<()> {
    for Spelled { text, value: ([from, to], min, max) } in &job.settings.path {
        let (label, walkable) = (words::flag("path", text), walkable.to_vec());
        let (from, to) = (job.values(&label, from)?, job.values(&label, to)?);
        job.add(label, Constraint::Path { from, to, walkable, min: *min, max: *max });
    }
    Ok(())
}

pub fn headline(request: &Request, failure: &Failure, steps: usize, is_proved: bool) -> String {
    let is_short = |goal: &Constraint| matches!(goal, Constraint::Path { min, .. } if steps < *min);
    let bound = match request.blamed(failure).any(is_short) {
        _ if !is_proved => "",
        true => "at most ",
        false => "at least ",
    };
    format!("the shortest walk has {bound}{steps} steps")
}

pub fn breach(breach: &Breach) -> String {
    match &breach.at {
        Some(at) => format!("the shortest walk, to {at}, has {} steps", breach.found),
        None => "no walk joins the two".into(),
    }
}
