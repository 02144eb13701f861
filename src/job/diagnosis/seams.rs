//! Whether samples really wrap.

use ahash::AHashSet;

use crate::grid::{Axes, Grid, Size};
use crate::learning::{Learning, Symmetry};
use crate::model::{Model, can_wrap, each_window};

/// The windows across the place where a sample's opposite edges meet.
#[derive(Clone, Copy, Default)]
pub struct Seam {
    pub windows: usize,
    /// How many of them the samples also show without wrapping.
    pub familiar: usize,
}

impl Seam {
    /// Whether most of the windows are familiar.
    pub fn wraps(self) -> bool {
        self.windows > 0 && 2 * self.familiar >= self.windows
    }

    /// The seam of `axes`, which is one axis, seen through windows of `shape`.
    pub fn measure(grids: &[Grid], learning: &Learning, shape: Size, axes: Axes) -> Self {
        let mut learning = learning.clone();
        [learning.width, learning.height, learning.depth] = shape.to_array();
        learning.periodic = Axes::NONE;
        if shape.width != shape.height && learning.symmetry.turns() {
            learning.symmetry = Symmetry::MIRROR;
        }
        let mut seam = Self::default();
        let Ok(model) = Model::learn(grids, &learning) else {
            return seam;
        };
        let inner: AHashSet<Vec<u32>> =
            (0..model.pattern_count()).map(|index| model.pattern(index)).collect();
        let wrapping = Learning { periodic: axes, ..learning.clone() };
        for grid in grids.iter().filter(|grid| can_wrap(grid, &wrapping)) {
            let mut whole = Self::default();
            each_window(grid, &wrapping, |_, window| {
                whole.windows += 1;
                whole.familiar += usize::from(inner.contains(window));
            });
            // Those that do not cross are all familiar.
            let mut within = 0;
            each_window(grid, &learning, |_, _| within += 1);
            seam.windows += whole.windows - within;
            seam.familiar += whole.familiar - within;
        }
        seam
    }
}
