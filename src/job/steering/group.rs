//! `--group` names a set of values. `naming` looks such names up.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Builder;
use crate::job::keys::key::{Key, Part::Cells, Setter::Text, push};
use crate::job::naming;
use crate::job::values::{self, Parsed, Spelled, flag};

#[rustfmt::skip]
pub const KEY: Key = Key::new("group", "NAME=VALUE",
    "Repeat it to build a set, whose NAME then serves as a VALUE; tile numbers may be a range, 30..35",
    Text(|to, text| push(&mut to.steering.group, parse(text)))).repeats()
    .affects(&[Cells]).local().on_graphs().in_chunks();

pub fn parse(text: &str) -> Parsed<Spelled<(String, String)>> {
    let parts = text.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) = parts.ok_or("write NAME=VALUE")?;
    values::spelled(text, (name.to_owned(), value.to_owned()))
}

/// Groups constrain nothing, but their members must exist.
pub fn add(job: &mut Builder) -> Result<()> {
    let (groups, legend) = (&job.settings.group, job.source.codec());
    for name in BTreeSet::from_iter(groups.iter().map(|entry| &*entry.value.0)) {
        let members = naming::values(legend, job.settings, name)?;
        if legend.parse(name).is_ok_and(|own| own.iter().any(|value| !members.contains(value))) {
            job.warn(format!("{name} now means the group, and no longer the value of that name; give the group another name"));
        }
    }
    job.made.recorded.extend(groups.iter().map(|entry| flag("group", &entry.text)));
    Ok(())
}
