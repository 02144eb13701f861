//! `--pin` fixes one cell, of the output or of an endless world, or one node of a graph.

use anyhow::{Context, Result, ensure};

use super::Builder;
use crate::grid::Position;
use crate::job::diagnostic::Diagnostic;
use crate::job::keys::key::{Dash, Key, Part::Cells, Setter::Text, push};
use crate::job::values::{self, Parsed, Spelled, flag};
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("pin", "X,Y[,Z]=VALUE",
    "Fix one cell; 0,0 is top left. Z defaults to the lowest level that VALUE may stand on. \
    With --graph, write NODE=VALUE",
    Text(|to, text| push(&mut to.steering.pin, parse(text))))
    .dash(Dash::Any).repeats()
    .affects(&[Cells]).on_graphs().in_chunks();

#[derive(Clone, Debug)]
pub struct Pin {
    /// What stands before the `=`: a cell, or on a graph a node.
    place: String,
    pub name: String,
}

pub fn parse(text: &str) -> Parsed<Spelled<Pin>> {
    let (place, name) = text.split_once('=').ok_or("write X,Y=VALUE, or on a graph NODE=VALUE")?;
    values::spelled(text, Pin { place: place.to_owned(), name: name.to_owned() })
}

impl Spelled<Pin> {
    pub fn cell(&self) -> Result<Position, Diagnostic> {
        values::position(&self.value.place).map_err(|problem| self.refusal(&problem))
    }

    /// The column and row in an endless world, and the level if it is given.
    fn world_cell(&self) -> Result<((i64, i64), Option<usize>), Diagnostic> {
        match values::numbers::<i64>(&self.value.place, &[',']).as_deref() {
            Some(&[x, y]) => Ok(((x, y), None)),
            Some(&[x, y, z]) if z >= 0 => Ok(((x, y), Some(z as usize))),
            _ => Err(self.refusal(
                "write the cell as X,Y or X,Y,Z, counting from the top left of chunk 0,0",
            )),
        }
    }

    fn refusal(&self, problem: &str) -> Diagnostic {
        Diagnostic::usage(format!("{}: {problem}", flag("pin", &self.text)))
    }
}

pub fn add(job: &mut Builder) -> Result<()> {
    for pin in &job.settings.pin {
        let label = flag("pin", &pin.text);
        let constraint = if job.settings.is_in_world {
            let ((at, level), values) = (pin.world_cell()?, job.values(&label, &pin.value.name)?);
            Constraint::WorldPin { at, level: level.unwrap_or(lowest_level(job, &values)), values }
        } else {
            let (at, values) = resolve(job, pin)?;
            Constraint::Pin { at, values }
        };
        job.add(label, constraint);
    }
    Ok(())
}

/// The cell of the output that a pin names, and its values.
pub fn resolve(job: &Builder, pin: &Spelled<Pin>) -> Result<(Position, Vec<u32>)> {
    let (label, size) = (flag("pin", &pin.text), job.size);
    let mut at = match job.source.graph() {
        Some(graph) => Position::new(graph.node(&pin.value.place).context(label.clone())?, 0),
        None => pin.cell()?,
    };
    let values = job.values(&label, &pin.value.name)?;
    if job.source.graph().is_none() && pin.value.place.split(',').count() == 2 {
        at.z = lowest_level(job, &values);
    }
    ensure!(
        size.contains(at),
        "{label} is outside the {size} output; count from 0,0 at the top left, or raise --size"
    );
    Ok((at, values))
}

/// The lowest level on which one of the values may stand.
fn lowest_level(job: &Builder, values: &[u32]) -> usize {
    let Some(set) = job.source.tile_set() else { return 0 };
    let known = values.iter().filter(|&&value| (value as usize) < set.variant_count());
    known.filter_map(|&value| set.levels(value).unwrap_or(&[0]).first().copied()).min().unwrap_or(0)
}

pub const WORLD_ADVICE: &str = "moving the pins further from each other, or pinning other values";

/// `is_alone` tells that no other pin is to blame.
pub fn advice(is_alone: bool) -> &'static str {
    match is_alone {
        true => "moving the pin, or pinning another value",
        false => "moving the pins further from each other and from the edges",
    }
}
