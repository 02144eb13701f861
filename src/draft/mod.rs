//! Drafts an output by laying overlapping patches of the samples, from coarse to fine.
//!
//! A draft carries the sizes and shapes of things, and need not be legal. Each pass cuts the output
//! into blocks that read only the pass before, so any part follows from the seed and its position.

mod axis;
mod canvas;
mod layout;
mod matching;
mod passes;
mod period;
mod pick;
mod preset;
mod quota;
mod scale;
mod sketch;

use std::ops::Range;

pub use layout::Layout;
pub use period::period_of;
pub use preset::Preset;
use scale::Scale;
pub use sketch::Sketch;

use crate::Grid;
use crate::distance::squared_distance;
use crate::error::Error;
use crate::geometry::Tessellation;
use crate::solver::{Cache, Features, MAX_CHANNELS, Monitor, State};

/// The length of an axis without end. It wraps, but no chunk is that far from another.
pub const ENDLESS: i64 = 1 << 48;
/// Cells are picked a piece at a time, and those near a cut depend on where it is. So an endless
/// draft must be asked for in whole squares of this side.
pub const WORLD_PIECE_SIDE: i64 = 64;
pub const MAX_LIKENESS: u8 = 5;
/// What each likeness from 1 makes of a preset's span.
const SPANS: [f64; MAX_LIKENESS as usize] = [0.3, 0.62, 1.0, 1.4, 2.0];
/// The coarsest patches cover at least this many cells at the usual likeness, or one brick of a
/// 16-pixel texture would not carry over.
const LEAST_SPAN: f64 = 12.0;
/// From one scale to the next. With halving, a scale cannot repair what the one before left.
const RATIO: f64 = 0.7;
/// Cells added to an axis that wraps in the draft but not in the output.
const SEAM_MARGIN: i64 = 4;

/// The samples as states, at every scale from the coarsest to the full one.
#[derive(Debug)]
pub struct Pyramid {
    samples: Vec<Grid<State>>,
    /// Patches are matched by rows and columns on every grid, which is right within half a cell.
    tessellation: Tessellation,
    features: Features,
    preset: Preset,
    scales: Vec<Scale>,
    /// The side of a square as large as an average sample.
    breadth: f64,
    /// If the draft must keep one.
    period: Option<[usize; 2]>,
}

/// What one draft is asked for.
pub struct Request<'a> {
    pub seed: u64,
    pub size: [i64; 2],
    pub wraps: [bool; 2],
    /// For x and y, whether the near and the far edge must be the samples' own.
    pub anchors: [[bool; 2]; 2],
    /// From 0 to 5: extra pressure toward the wanted mix.
    pub effort: u8,
    /// How much more often than in the samples each state should occur.
    pub favour: &'a [f32],
    pub layout: Option<&'a Layout>,
    pub sketch: Option<&'a Sketch<'a>>,
    pub hints: Option<&'a (dyn Fn([i64; 2]) -> Option<Hint> + Sync)>,
    pub monitor: &'a dyn Monitor,
    /// The choices for blocks, from earlier drafts of the same request.
    pub cache: Option<&'a Cache<u32>>,
}

impl Request<'_> {
    /// Whether the draft ends where the output does. Otherwise it wraps, even if the output does
    /// not: whatever fits badly would gather along a free edge.
    fn is_bounded(&self, axis: usize) -> bool {
        !self.wraps[axis]
            && (self.anchors[axis].contains(&true)
                || self.layout.is_some()
                || self.sketch.is_some())
    }
}

/// What a cell should look like.
pub type Hint = [u8; MAX_CHANNELS];

impl Pyramid {
    /// `features` has one for each state. `likeness` is from 1 to 5.
    pub fn new(
        samples: Vec<Grid<State>>,
        tessellation: Tessellation,
        mut wraps: [bool; 2],
        features: Features,
        preset: Preset,
        likeness: u8,
    ) -> Self {
        let lengths = |sample: &Grid<State>| [sample.size().width, sample.size().height];
        let least = [0, 1]
            .map(|axis| samples.iter().map(|sample| lengths(sample)[axis]).min().unwrap_or(1));
        let cells: usize = samples.iter().map(|sample| sample.cells().len()).sum();
        let breadth = (cells as f64 / samples.len() as f64).sqrt();
        let span = (breadth * preset.span).max(LEAST_SPAN) * SPANS[usize::from(likeness) - 1];
        let side = least.map(|least| preset.side.min(span as usize).max(4).min(least));
        // An even width makes a row a whole number of SIMD lanes. One column is its own neighbour.
        let side = [(side[0] & !1).max(2), side[1]];
        wraps[0] |= least[0] == 1;
        let apart =
            |a: State, b: State| squared_distance(features.of(a.into()), features.of(b.into()));
        let period = match &samples[..] {
            [sample] if preset.keeps_period => period_of(sample, apart),
            _ => None,
        };
        for axis in 0..2 {
            wraps[axis] &= period.is_none_or(|period| least[axis] % period[axis] == 0);
        }
        // The coarsest sample must still have room for different patches.
        let coarsest = [0, 1].map(|axis| {
            let room = if wraps[axis] { 1.1 } else { 1.4 };
            (side[axis] as f64 / span).max(side[axis] as f64 * room / least[axis] as f64).min(1.0)
        });
        let steps = (libm::log(coarsest[0].min(coarsest[1])) / libm::log(RATIO)).round();
        let scales = (0..=steps as usize).rev().map(|step| {
            let factor = coarsest.map(|coarsest| libm::pow(coarsest, step as f64 / steps.max(1.0)));
            Scale::new(&samples, wraps, &features, side, factor)
        });
        Self { scales: scales.collect(), samples, tessellation, features, preset, breadth, period }
    }

    /// A draft's length. A margin keeps the ends apart where the output does not wrap.
    fn extent(&self, request: &Request, axis: usize) -> i64 {
        if request.wraps[axis] || request.is_bounded(axis) {
            return request.size[axis];
        }
        let period = self.period.map_or(1, |period| period[axis] as i64);
        (request.size[axis] + SEAM_MARGIN + period - 1) / period * period
    }

    pub fn samples(&self) -> &[Grid<State>] {
        &self.samples
    }

    pub fn features(&self) -> &Features {
        &self.features
    }

    /// Drafts `cells`, and hands them to `store` a piece of a row at a time.
    pub fn draft(
        &self,
        request: &Request,
        cells: [Range<i64>; 2],
        store: &(dyn Fn([i64; 2], &[State]) + Sync),
    ) -> Result<(), Error> {
        // Far from the origin, the sums below would overflow.
        let turns = [0, 1].map(|axis| cells[axis].start / ENDLESS * ENDLESS);
        let cells =
            [0, 1].map(|axis| cells[axis].start - turns[axis]..cells[axis].end - turns[axis]);
        passes::run(self, request, cells, &|[x, y], states| {
            store([x + turns[0], y + turns[1]], states)
        })
    }
}
