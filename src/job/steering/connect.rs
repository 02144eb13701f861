//! `--connect` joins some values into one region. They are also the floor of paths and gates.
//! Each `--network` is one more region.

use anyhow::Result;

use super::{Breach, Builder};
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Text, push};
use crate::job::values;
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("connect", "VALUE",
    "All cells holding these values form one region; repeat it for each value",
    Text(|to, text| push(&mut to.steering.connect, values::name(text))))
    .repeats().dash(Dash::Numbers).affects(&[Cells]).on_graphs();

#[rustfmt::skip]
pub const NETWORK: Key = Key::new("network", "VALUE",
    "Like --connect, but each use is a region of its own, such as roads and rivers",
    Text(|to, text| push(&mut to.steering.network, values::name(text))))
    .repeats().dash(Dash::Numbers).affects(&[Cells]).on_graphs();

pub const ADVICE: &str = "more values in --connect";
/// For a failure that names two cells.
pub const ADVICE_FOR_CELLS: [&str; 2] = [
    "opening a gap between the two cells, or moving one of them",
    "another --connect for each value that can be walked through, such as a door",
];

/// Returns the values of `--connect`.
pub fn add(job: &mut Builder) -> Result<Vec<u32>> {
    let (label, walkable) = job.union("connect", &job.settings.connect)?;
    if !job.settings.connect.is_empty() {
        job.add(label, Constraint::Connect(walkable.clone()));
    }
    for name in &job.settings.network {
        let (label, values) = job.union("network", std::slice::from_ref(name))?;
        job.add(label, Constraint::Connect(values));
    }
    Ok(walkable)
}

pub fn headline(cell: &str, other: &str, is_proved: bool) -> String {
    format!("no path {} join {cell} and {other}", if is_proved { "can" } else { "was found to" })
}

pub fn breach(breach: &Breach) -> String {
    format!("there are {} regions, the second at {}", breach.found, breach.place())
}
