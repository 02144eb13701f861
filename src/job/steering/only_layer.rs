//! `--only-layer` lets some layers of a template change, and holds the others as they are drawn.

use std::collections::BTreeSet;

use ahash::AHashSet;
use anyhow::{Result, bail, ensure};

use super::regrow::Region;
use super::{Builder, MAX_GUIDED_CELLS};
use crate::grid::{Grid, Position, Size};
use crate::job::diagnostic::Diagnostic;
use crate::job::input::guides::Template;
use crate::job::input::source::Source;
use crate::job::keys::key::{InputKind, Key, Part::Cells, Setter::Text, push};
use crate::job::settings::SteeringSettings;
use crate::job::values::{self, flag};
use crate::options::Constraint;

#[rustfmt::skip]
pub const KEY: Key = Key::new("only-layer", "NAME",
    "With --regrow or --template, change only this layer or group; the others stay as drawn, and steer",
    Text(|to, text| push(&mut to.steering.only_layer, values::name(text))))
    .repeats().only_for(InputKind::Samples).affects(&[Cells]);

pub const ADVICE: &str =
    "more layers in --only-layer, or a sample that shows what is drawn around that cell";

/// Where a template starts, and for each of its free cells what the fixed layers hold there.
pub struct Fixed {
    origin: Position,
    cells: Grid<Option<usize>>,
    /// The same number for each value.
    classes: Vec<usize>,
}

/// Decides which cells of the `template` are free. `drawn` is the map that it was made from.
pub fn narrow(
    steering: &SteeringSettings,
    source: &Source,
    drawn: Option<&Grid>,
    template: Option<&mut Template>,
) -> Result<Option<Fixed>> {
    if steering.only_layer.is_empty() {
        return Ok(None);
    }
    let (Source::Samples(samples), Some(stacks), Some(drawn), Some((origin, cells))) =
        (source, source.codec().layered(), drawn, template)
    else {
        bail!(Diagnostic::usage(
            "--only-layer changes a part of a map with layers; give such a sample, and --regrow all or a --template"
        ));
    };
    let (classes, is_empty) = stacks.fixed_parts(&steering.only_layer)?;
    if steering.free.is_empty() && matches!(steering.regrow, None | Some(Region::Holes)) {
        *cells = drawn.map(|&value| (!is_empty[value as usize]).then_some(value));
    }
    // Where the fixed layers show something that the samples do not, nothing could be put on them.
    let window = samples.method.learning.shape();
    let shapes =
        if window.cells() > 1 { vec![window] } else { vec![Size::new(2, 1), Size::new(1, 2)] };
    for shape in shapes {
        let contents = |grid: &Grid, window: &[Position]| {
            Vec::from_iter(window.iter().map(|&at| classes[grid[at] as usize]))
        };
        let seen = samples
            .grids
            .iter()
            .flat_map(|grid| windows(grid.size(), shape).map(move |it| contents(grid, &it)));
        let seen = AHashSet::from_iter(seen);
        for window in
            windows(drawn.size(), shape).filter(|window| !seen.contains(&contents(drawn, window)))
        {
            window.into_iter().for_each(|at| cells[at] = Some(drawn[at]));
        }
    }
    let free =
        Grid::from_fn(cells.size(), |at| cells[at].is_none().then(|| classes[drawn[at] as usize]));
    Ok(Some(Fixed { origin: *origin, cells: free, classes }))
}

/// The cells of each window of this `shape` in a map of `size`.
fn windows(size: Size, shape: Size) -> impl Iterator<Item = Vec<Position>> {
    let cells = move |at: Position| {
        shape.positions().map(|by| Position::new(at.x + by.x, at.y + by.y)).collect()
    };
    size.positions().filter(move |&at| size.holds(at, shape)).map(cells)
}

pub fn add(job: &mut Builder, fixed: Option<Fixed>) -> Result<()> {
    let Some(Fixed { origin, cells, classes }) = fixed else { return Ok(()) };
    let label = Vec::from_iter(job.settings.only_layer.iter().map(|name| flag("only-layer", name)))
        .join(" ");
    let present = BTreeSet::from_iter(cells.cells().iter().flatten().copied());
    ensure!(
        present.len().saturating_mul(job.size.cells()) <= MAX_GUIDED_CELLS,
        "{label}: the other layers' {} different stacks times the map's cells are over the limit of {MAX_GUIDED_CELLS}; regrow a smaller region",
        present.len()
    );
    for class in present {
        let marked = Grid::from_fn(job.size, |at| cells.placed(origin, at) == Some(&Some(class)));
        let values = (0..).zip(&classes).filter(|&(_, &own)| own == class).map(|(value, _)| value);
        job.made.labels.push(label.clone());
        job.made.list.push(Constraint::Allow { cells: marked, values: values.collect() });
    }
    job.made.recorded.push(label);
    Ok(())
}
