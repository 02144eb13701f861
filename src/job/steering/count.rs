//! `--count` bounds how many cells hold a value.

use anyhow::Result;

use super::{Breach, Builder};
use crate::error::Failure;
use crate::job::explain::Request;
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Text, push};
use crate::job::values::{self, Parsed, Spelled, flag};
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("count", "VALUE=MIN..MAX",
    "How many cells hold VALUE; one number means exactly, and either bound may be left out",
    Text(|to, text| push(&mut to.steering.count, parse(text))))
    .repeats().dash(Dash::Any).affects(&[Cells]).on_graphs();

pub fn parse(text: &str) -> Parsed<Spelled<(String, usize, usize)>> {
    const FORM: &str = "write VALUE=N or VALUE=MIN..MAX, where one bound may be left out";
    let (value, bounds) = text.rsplit_once('=').ok_or(FORM)?;
    let (min, max) = values::range(bounds, FORM)?;
    values::spelled(text, (value.to_owned(), min, max))
}

pub fn add(job: &mut Builder) -> Result<()> {
    for Spelled { text, value: (name, min, max) } in &job.settings.count {
        let label = flag("count", text);
        let values = job.values(&label, name)?;
        job.add(label, Constraint::Count { values, min: *min, max: *max });
    }
    Ok(())
}

/// The values and the bounds of each count that is to blame.
fn blamed<'a>(request: &'a Request, failure: &'a Failure) -> Vec<(&'a [u32], usize, usize)> {
    let counts = request.blamed(failure).filter_map(|constraint| match constraint {
        Constraint::Count { values, min, max } => Some((&values[..], *min, *max)),
        _ => None,
    });
    counts.collect()
}

/// The values and the bound of a count that allows fewer cells than the first one asks for.
fn contradicting<'a>(counts: &[(&'a [u32], usize, usize)]) -> Option<(&'a [u32], usize)> {
    let &[(values, min, _), (capped, _, max)] = counts else { return None };
    (min > max && values.iter().all(|value| capped.contains(value))).then_some((capped, max))
}

pub fn headline(request: &Request, failure: &Failure, nearest: usize, is_proved: bool) -> String {
    let (counts, unit) = (blamed(request, failure), request.unit());
    let Some(&(values, min, max)) = counts.first() else {
        return format!("a count gets no closer than {nearest}");
    };
    let what = request.any_of(values);
    if let Some((capped, cap)) = contradicting(&counts) {
        let capped = if capped == values {
            String::new()
        } else {
            format!(" that hold {}", request.any_of(capped))
        };
        return format!(
            "two --count ranges do not overlap: one asks for at least {min} {unit}s that hold {what}, and the other for at most {cap}{capped}"
        );
    }
    let (wanted, bound) = match nearest < min {
        true => (format!("at least {min}"), "at most"),
        false => (format!("at most {max}"), "at least"),
    };
    let reached = match is_proved {
        true => format!("{} has {bound} {nearest}", request.whole()),
        false => format!("the closest found was {nearest}"),
    };
    format!("the {unit}s that hold {what} must number {wanted}, but {reached}")
}

pub fn advice(request: &Request, failure: &Failure) -> &'static str {
    match contradicting(&blamed(request, failure)) {
        Some(_) => "removing one of the two, or making their ranges overlap",
        None if request.source.graph().is_some() => "a wider range in --count",
        None => "a wider range in --count, or another --size",
    }
}

pub fn breach(breach: &Breach) -> String {
    format!("the count is {}", breach.found)
}
