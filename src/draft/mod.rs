//! Drafts an output by laying overlapping patches of the samples, from coarse to fine.
//!
//! A draft gives each cell an origin in the samples. It carries the sizes and shapes of things, and
//! need not be legal. Each pass cuts the output into blocks that read only the pass before, so any
//! part follows from the seed and its position.

mod axis;
mod canvas;
mod confinement;
mod echoes;
mod edges;
mod heights;
mod hints;
mod layout;
mod lines;
mod matching;
mod pass;
mod pick;
mod planes;
mod preset;
mod projection;
mod pyramid;
mod quota;
mod samples;
mod scale;
mod schedule;
mod sketch;
mod stones;

use std::ops::Range;

use axis::{Axis, FINE, scaled};
pub use hints::Hint;
pub use layout::Layout;
use lines::CourseLayout;
#[cfg(feature = "job")]
pub use lines::period_of;
pub use planes::{Planes, scattered};
pub use preset::Preset;
pub use projection::{dot, principal_axes};
pub use pyramid::Pyramid;
pub use samples::{CellNumber, Sample};
use scale::Scale;
pub use sketch::Sketch;

use crate::error::Error;
use crate::grid::Grid;
use crate::solver::{Cache, Features, Monitor, State};

/// The length of an axis without end. It wraps, but no chunk is that far from another.
pub const ENDLESS: i64 = 1 << 48;
pub const MAX_LIKENESS: u8 = 5;
/// Cells added to an axis that wraps in the draft but not in the output.
const SEAM_MARGIN: i64 = 4;

/// What one draft is asked for.
pub struct Request<'a> {
    pub seed: u64,
    pub size: [i64; 2],
    pub wraps: [bool; 2],
    /// For x and y, whether the near and the far edge must be the samples' own.
    pub anchors: [[bool; 2]; 2],
    /// From 0 to 5: extra pressure toward the target mix.
    pub effort: u8,
    /// The state of each cell of the samples.
    pub states: &'a [Grid<State>],
    pub features: &'a Features,
    /// How much more often than in the samples each state should occur.
    pub favour: &'a [f32],
    pub layout: Option<&'a Layout>,
    pub sketch: Option<&'a Sketch<'a>>,
    pub hints: Option<&'a (dyn Fn([i64; 2]) -> Option<Hint> + Sync)>,
    /// Whether the output is the first sample with a part made anew. The hints are then the cells
    /// that it keeps.
    pub regrows: bool,
    pub monitor: &'a dyn Monitor,
    /// The choices for blocks, from earlier drafts of the same request.
    pub cache: Option<&'a Cache<u32>>,
}

impl Request<'_> {
    /// Whether the draft ends where the output does. Otherwise it wraps, even if the output does
    /// not: whatever fits badly would gather along a free edge.
    fn is_bounded(&self, axis: usize) -> bool {
        let is_placed = self.layout.is_some() || self.sketch.is_some() || self.regrows;
        !self.wraps[axis] && (self.anchors[axis].contains(&true) || is_placed)
    }
}

/// Takes the origins of a piece of a row, with the place of its first cell.
pub type Store<'a> = dyn Fn([i64; 2], &[CellNumber]) + Sync + 'a;

/// What all passes of one draft share.
struct Draft<'a> {
    pyramid: &'a Pyramid,
    request: &'a Request<'a>,
    courses: [Option<CourseLayout<'a>>; 2],
    /// The draft's size. A margin keeps its ends apart where it wraps and the output does not.
    extent: [i64; 2],
}

impl Draft<'_> {
    /// Returns the fine position, at full size, of the middle of the patch that starts at `start`.
    fn middle(&self, axis: usize, on: &Axis, start: i64) -> i64 {
        scaled(start * FINE + on.side * FINE / 2, self.extent[axis], on.cells)
    }
}

impl Pyramid {
    /// Drafts `cells`, and hands their origins to `store`.
    pub fn draft(
        &self,
        request: &Request,
        cells: [Range<i64>; 2],
        store: &Store,
    ) -> Result<(), Error> {
        let courses = CourseLayout::both(self, request);
        let extent = [0, 1].map(|axis| match &courses[axis] {
            _ if request.wraps[axis] || request.is_bounded(axis) => request.size[axis],
            Some(courses) => courses.length(),
            None => request.size[axis] + SEAM_MARGIN,
        });
        // Far from the origin, sums of positions would overflow.
        let turns = [0, 1].map(|axis| cells[axis].start / ENDLESS * ENDLESS);
        let cells =
            [0, 1].map(|axis| cells[axis].start - turns[axis]..cells[axis].end - turns[axis]);
        let draft = Draft { pyramid: self, request, courses, extent };
        draft.run(cells, &|[x, y], origins| store([x + turns[0], y + turns[1]], origins))
    }
}
