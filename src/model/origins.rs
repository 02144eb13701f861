//! Says where in the samples a pattern or a texture's cell comes from.

use ahash::AHashMap;

use super::Compiled;
use super::drafting::oriented;
use super::patterns::Turner;
use super::staggered::each_window;
use crate::draft::CellNumber;
use crate::geometry::Pose;
use crate::grid::{Axes, Grid};
use crate::learning::Learning;
use crate::solver::State;

/// A cell of a sample as it was drawn, and the pose in which an output shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SampleCell {
    pub sample: usize,
    pub at: [usize; 2],
    pub pose: Pose,
}

impl Compiled {
    /// Finds a cell of a texture by its number among the samples in all their poses.
    #[inline]
    pub fn texture_cell(&self, cell: CellNumber) -> Option<SampleCell> {
        let samples = &self.texture()?.pyramid.samples;
        let (sheet, cell) = samples.locate(cell);
        let width = samples.planes[sheet].size[0] as u32;
        let at = [cell as u32 % width, cell as u32 / width].map(|at| at as usize);
        if sheet < self.samples.len() {
            return Some(SampleCell { sample: sheet, at, pose: Pose(0) });
        }
        let pose =
            self.learning.as_ref()?.symmetry.orientations().nth(sheet / self.samples.len())?;
        Some(self.unposed(sheet % self.samples.len(), at, pose))
    }

    /// Returns the cell at `offset` in the first window of the samples that shows a state.
    pub fn pattern_cell(&self, state: State, offset: usize) -> Option<SampleCell> {
        let examples = self.examples.get_or_init(|| {
            self.learning.as_ref().map(|learning| self.find_examples(learning)).unwrap_or_default()
        });
        *examples.get(usize::from(state) * self.span() + offset)?
    }

    fn find_examples(&self, learning: &Learning) -> Vec<Option<SampleCell>> {
        let mut unseen: AHashMap<&[u32], usize> =
            self.patterns.chunks(self.span()).zip(0..).collect();
        let (turner, mut examples) = (Turner::new(learning), vec![None; self.patterns.len()]);
        for pose in learning.symmetry.orientations() {
            let Axes { x, y, z } = learning.periodic;
            let periodic =
                if pose.turns() % 2 == 1 { Axes { x: y, y: x, z } } else { learning.periodic };
            let learning = Learning { periodic, ..learning.clone() };
            for (sample, grid) in self.samples.iter().enumerate() {
                each_window(&oriented(grid, pose, &turner), &learning, |cells, window| {
                    let Some(state) = unseen.remove(window) else { return };
                    for (example, at) in examples[state * self.span()..].iter_mut().zip(cells) {
                        *example = Some(self.unposed(sample, [at.x, at.y], pose));
                    }
                });
            }
        }
        examples
    }

    fn unposed(&self, sample: usize, at: [usize; 2], pose: Pose) -> SampleCell {
        let size = Grid::size(&self.samples[sample]);
        SampleCell { sample, at: pose.source(at, [size.width, size.height]), pose }
    }
}
