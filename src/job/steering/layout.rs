//! `--layout` marks cells with characters, and `--allow` lists what each character may become.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Builder;
use crate::grid::Grid;
use crate::job::input::guides::fitted;
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Input, Setter::Text, push};
use crate::job::values::{self, Parsed, Spelled, flag};
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("layout", "FILE",
    "A text plan whose cells --allow restricts",
    Input(|to, path| to.steering.layout = Some(path)))
    .requires("allow").affects(&[Cells]);

#[rustfmt::skip]
pub const ALLOW: Key = Key::new("allow", "CHAR=VALUE",
    "The layout's cells marked CHAR take only the allowed values",
    Text(|to, text| push(&mut to.steering.allow, parse(text))))
    .repeats().dash(Dash::Any).requires("layout").affects(&[Cells]);

pub const ADVICE: &str = "more --allow values, or wider areas in the layout around that cell";

pub fn parse(text: &str) -> Parsed<Spelled<(char, String)>> {
    let mut characters = text.chars();
    match (characters.next(), characters.next()) {
        (Some(mark), Some('=')) => values::spelled(text, (mark, characters.collect())),
        _ => Err("write CHAR=VALUE, with one character of the layout".into()),
    }
}

pub fn add(job: &mut Builder, layout: Option<Grid<char>>) -> Result<()> {
    let (Some(path), Some(layout)) = (&job.settings.layout, layout) else { return Ok(()) };
    let file = flag("layout", &path.to_string_lossy());
    let layout = fitted(&file, path, &layout, (job.size, ' '))?;
    for mark in BTreeSet::from_iter(job.settings.allow.iter().map(|allow| allow.value.0)) {
        let (mut labels, mut values) = (Vec::new(), BTreeSet::new());
        for allow in job.settings.allow.iter().filter(|allow| allow.value.0 == mark) {
            let label = flag("allow", &allow.text);
            values.extend(job.values(&label, &allow.value.1)?);
            labels.push(label);
        }
        let (allows, cells) = (labels.join(" "), layout.map(|&cell| cell == mark));
        if !cells.cells().contains(&true) {
            job.warn(format!("{allows} does nothing: {file} has no '{mark}'"));
        }
        let allow = Constraint::Allow { cells, values: Vec::from_iter(values) };
        job.add_as(format!("{file} {allows}"), format!("--layout FILE {allows}"), allow);
    }
    Ok(())
}
