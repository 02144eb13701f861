//! `--spacing` keeps cells of a value apart.

use anyhow::Result;

use super::{Breach, Builder};
use crate::grid::Position;
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Text, push};
use crate::job::values::{self, Spelled, flag};
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("spacing", "VALUE=K",
    "Any two such cells are at least K apart along x or along y",
    Text(|to, text| push(&mut to.steering.spacing, values::limit(text))))
    .repeats().dash(Dash::Any).affects(&[Cells]);

pub const ADVICE: &str = "a lower --spacing, or a larger --size";

pub fn add(job: &mut Builder) -> Result<()> {
    for Spelled { text, value: (name, distance) } in &job.settings.spacing {
        let label = flag("spacing", text);
        let values = job.values(&label, name)?;
        job.add(label, Constraint::Spacing { values, distance: *distance });
    }
    Ok(())
}

pub fn headline(cell: &str, other: Position, distance: usize) -> String {
    format!("{cell} and {other} are only {distance} apart")
}

pub fn breach(breach: &Breach) -> String {
    format!("{} is only {} from another", breach.place(), breach.found)
}
