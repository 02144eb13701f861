//! Takes the windows of samples on hexagonal and other staggered grids.

use ahash::AHashMap;

use super::Compiled;
use super::patterns::{Found, Sighting, Tally};
use crate::error::Error;
use crate::geometry::Stagger;
use crate::grid::{Grid, Position, Size};
use crate::learning::{Learning, Symmetry};
use crate::solver::{Lattice, State};

pub fn extract(
    samples: &[Grid],
    learning: &Learning,
    stagger: Stagger,
    limit: usize,
) -> Result<Found, Error> {
    if learning.width != learning.height || learning.symmetry != Symmetry::NONE {
        return Err(Error::Incompatible(
            "on a staggered grid a pattern has one size, and neither turns nor mirrors; give one number and no symmetry",
        ));
    }
    let mut tally = Tally::new(limit);
    for (index, sample) in samples.iter().enumerate() {
        lattice(sample, learning).check_seam(stagger)?;
        let (mut result, mut windows) = (Ok(()), 0);
        each_window(sample, learning, |_, window| {
            windows += 1;
            if result.is_ok() {
                result = tally.add(window, 1, Sighting::default());
            }
        });
        result?;
        if windows == 0 {
            let pattern = Size::new(learning.width, learning.height);
            return Err(Error::SampleTooSmall { sample: index, size: sample.size(), pattern });
        }
    }
    Ok(tally.into_found())
}

/// Shows `visit` the cells and the values of each whole window of a sample, on any grid.
pub fn each_window(sample: &Grid, learning: &Learning, mut visit: impl FnMut(&[Position], &[u32])) {
    let lattice = lattice(sample, learning);
    let stencil = learning.tessellation.stencil(learning.shape());
    let (mut cells, mut window) = (Vec::new(), Vec::new());
    lattice.for_each(&lattice.whole(), |at| {
        cells.clear();
        cells.extend(
            stencil.iter().map_while(|&step| lattice.step(at, step)).map(Position::from_array),
        );
        if cells.len() == stencil.len() {
            window.clear();
            window.extend(cells.iter().map(|&cell| sample[cell]));
            if !learning.bars(&window) {
                visit(&cells, &window);
            }
        }
    });
}

/// Returns the state of the window around each cell of a sample. Where the edge cuts a window, the
/// commonest state with the same middle value is used.
pub fn states(
    model: &Compiled,
    known: &AHashMap<&[u32], State>,
    sample: &Grid,
    learning: &Learning,
) -> Grid<Option<State>> {
    let mut by_weight: Vec<State> = (0..model.rules.states as State).collect();
    by_weight
        .sort_by(|&a, &b| model.weights[usize::from(a)].total_cmp(&model.weights[usize::from(b)]));
    let commonest: AHashMap<u32, State> =
        by_weight.iter().map(|&state| (model.value(state, 0), state)).collect();
    let mut states = sample.map(|value| {
        commonest
            .get(value)
            .or(by_weight.last())
            .copied()
            .filter(|_| learning.ignored != Some(*value))
    });
    each_window(sample, learning, |cells, window| states[cells[0]] = Some(known[window]));
    states
}

/// Whether shifted lines alternate across the seams.
#[cfg(feature = "job")]
pub fn can_wrap(sample: &Grid, learning: &Learning) -> bool {
    (learning.tessellation.stagger())
        .is_none_or(|stagger| lattice(sample, learning).check_seam(stagger).is_ok())
}

pub fn lattice(sample: &Grid, learning: &Learning) -> Lattice {
    let wrap = [learning.periodic.x, learning.periodic.y, learning.periodic.z];
    Lattice { size: sample.size().to_array(), wrap, tessellation: learning.tessellation }
}
