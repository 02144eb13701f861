//! `--border` limits the outermost cells.

use anyhow::Result;

use super::Builder;
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Text, push};
use crate::job::values;
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("border", "VALUE",
    "Every outermost cell is VALUE; repeat it to allow several",
    Text(|to, text| push(&mut to.steering.border, values::name(text))))
    .repeats().dash(Dash::Numbers).affects(&[Cells]);

pub const ADVICE: &str = "a --border value that can run all round a map, corners included";

pub fn add(job: &mut Builder) -> Result<()> {
    if !job.settings.border.is_empty() {
        let (label, values) = job.union("border", &job.settings.border)?;
        job.add(label, Constraint::Border(values));
    }
    Ok(())
}
