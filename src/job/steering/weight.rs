//! `--weight` asks for more or less of a value.

use anyhow::Result;

use super::Builder;
use crate::job::explain::Request;
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Text, push};
use crate::job::remedy::{Edits, Remedy};
use crate::job::values::{self, Parsed, Spelled, flag};
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("weight", "VALUE=FACTOR",
    "More or less of VALUE; 0 means only where pinned",
    Text(|to, text| push(&mut to.steering.weight, parse(text))))
    .repeats().dash(Dash::Any).affects(&[Cells]).local().on_graphs().in_chunks();

const SMALL_WEIGHT: f64 = 0.01;

pub fn parse(text: &str) -> Parsed<Spelled<(String, f64)>> {
    let (value, factor) = text.rsplit_once('=').ok_or("write VALUE=FACTOR")?;
    let factor = (factor.parse::<f64>().ok())
        .filter(|factor| factor.is_finite() && *factor >= 0.0)
        .ok_or("the factor must be a number, 0 or more, such as 0.5 or 3")?;
    values::spelled(text, (value.to_owned(), factor))
}

pub fn add(job: &mut Builder) -> Result<()> {
    for Spelled { text, value: (name, factor) } in &job.settings.weight {
        let label = flag("weight", text);
        let values = job.values(&label, name)?;
        job.add(label, Constraint::Weight { values, factor: *factor });
    }
    Ok(())
}

/// Only a weight of 0 can be to blame for a failure.
pub fn remedy(request: &Request) -> Remedy {
    let text = format!("a small --weight, such as {SMALL_WEIGHT}, instead of 0");
    let weights = &request.settings.steering.weight;
    if weights.iter().all(|weight| weight.value.1 > 0.0) {
        return Remedy::advice(text);
    }
    let lifted = weights.iter().map(|weight| match &weight.value {
        (name, 0.0) => format!("{name}={SMALL_WEIGHT}"),
        _ => weight.text.clone(),
    });
    Remedy::new(text, Edits::default().set_all("weight", lifted.collect()))
}
