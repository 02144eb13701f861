//! `--max-run` limits the length of straight lines of a value.

use anyhow::Result;

use super::{Breach, Builder};
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Text, push};
use crate::job::values::{self, Spelled, flag};
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("max-run", "VALUE=K",
    "No row or column has more than K such cells in a line",
    Text(|to, text| push(&mut to.steering.max_run, values::limit(text))))
    .repeats().dash(Dash::Any).affects(&[Cells]);

pub const ADVICE: &str = "a higher --max-run, or a sample with shorter lines";

pub fn add(job: &mut Builder) -> Result<()> {
    for Spelled { text, value: (name, length) } in &job.settings.max_run {
        let label = flag("max-run", text);
        let values = job.values(&label, name)?;
        job.add(label, Constraint::MaxRun { values, length: *length });
    }
    Ok(())
}

pub fn headline(cell: &str, length: usize) -> String {
    format!("{length} cells are in a line through {cell}")
}

pub fn breach(breach: &Breach) -> String {
    format!("{} are in a line from {}", breach.found, breach.place())
}
