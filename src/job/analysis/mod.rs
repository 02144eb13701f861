//! Measures a job's samples. `auto`, the warnings and `inspect` read the results and decide.
//!
//! Nothing is measured until it is asked for, since most jobs need only a few measures. A result
//! that is asked for in several places is kept.

mod blocks;
mod direction;
mod level;
mod light;
mod seams;
mod shapes;
mod side_view;
mod windows;

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, OnceLock};

pub use blocks::{enlargement, gcd};
pub use level::{is_level, solid_values};
pub use light::{Light, is_normal_map};
pub use seams::{Seam, visible_seams};
pub use windows::{DeadEnds, Survey};

use super::input::features::weighted;
use crate::distance::squared_distance;
use crate::draft::period_of;
use crate::formats::codec::Codec;
use crate::formats::values::Color;
use crate::grid::{Axes, Grid, Size, have_levels};
use crate::learning::Learning;
use crate::model::Model;
use crate::options::Edge;

/// A picture with more colours than this is shaded art or a photo, and not a plain drawing.
pub const FEW_COLORS: usize = 4;

/// A picture with more colours than this has no windows worth counting.
const PHOTO_COLORS: usize = 1024;

/// The measures of one or more samples.
#[derive(Default)]
pub struct Analysis {
    grids: Arc<[Grid]>,
    /// The colour of each value, if the values are colours.
    colors: Option<Vec<Color>>,
    /// The value of the cells that are no part of the samples.
    pub ignored: Option<u32>,
    /// Whether the samples are maps of a platform game.
    pub is_level: bool,
    /// The axes along which an output has no anchored edge, so patterns must go on for ever.
    endless: Axes,
    counts: OnceLock<Vec<(u32, usize)>>,
    enlargement: OnceLock<usize>,
    neighbours: OnceLock<direction::Neighbours>,
    has_sky_and_floor: OnceLock<bool>,
    exact_seams: OnceLock<Axes>,
    dead_ends: OnceLock<DeadEnds>,
    /// Models are large, so only the one that was surveyed last is kept.
    surveyed: Mutex<Option<(Learning, Model)>>,
}

impl Analysis {
    pub fn new(
        grids: Arc<[Grid]>,
        codec: &dyn Codec,
        anchored: &[Edge],
        ignored: Option<u32>,
    ) -> Self {
        let colors = codec.palette().map(|palette| palette.colors);
        let mut analysis = Self { grids, colors, ignored, ..Self::default() };
        let is_free = |edges: [Edge; 2]| !edges.iter().any(|edge| anchored.contains(edge));
        analysis.endless.x = is_free([Edge::Left, Edge::Right]);
        analysis.endless.y =
            analysis.has_levels() || (is_free([Edge::Top, Edge::Bottom]) && !analysis.are_rows());
        analysis
    }

    pub fn is_photo(&self) -> bool {
        self.colors.is_some() && self.counts().len() > PHOTO_COLORS
    }

    pub fn has_levels(&self) -> bool {
        have_levels(&self.grids)
    }

    /// Whether the samples are sequences, whose output is one row too.
    pub fn are_rows(&self) -> bool {
        self.grids.iter().all(|grid| grid.size().height == 1) && !self.has_levels()
    }

    /// The largest size that fits into every sample.
    pub fn smallest(&self) -> Size {
        let along = |axis: usize| self.grids.iter().map(|grid| grid.size().to_array()[axis]).min();
        let [width, height, depth] = [0, 1, 2].map(|axis| along(axis).unwrap_or(0));
        Size::layered(width, height, depth)
    }

    pub fn shortest_side(&self) -> usize {
        self.smallest().width.min(self.smallest().height)
    }

    /// The number of cells in all samples together.
    pub fn cells(&self) -> usize {
        self.grids.iter().map(|grid| grid.cells().len()).sum()
    }

    /// Each value that occurs and its number of cells, the most common first.
    pub fn counts(&self) -> &[(u32, usize)] {
        self.counts.get_or_init(|| {
            let counts = histogram(self.grids.iter().flat_map(Grid::cells));
            let mut counts = Vec::from_iter(
                (0..)
                    .zip(counts)
                    .filter(|&(value, count)| count > 0 && Some(value) != self.ignored),
            );
            counts.sort_by_key(|&(_, count)| Reverse(count));
            counts
        })
    }

    /// The width and height after which a single picture repeats, if it does.
    pub fn period(&self) -> Option<[usize; 2]> {
        let ([grid], Some(colors)) = (&self.grids[..], &self.colors) else { return None };
        let color = |cell: usize| weighted(colors[grid.cells()[cell] as usize].rgba8());
        let size = [grid.size().width, grid.size().height];
        period_of(size, |a, b| squared_distance(&color(a), &color(b)).into())
    }
}

/// Returns how often each value occurs, from 0 up to the largest.
fn histogram<'a>(values: impl Iterator<Item = &'a u32> + Clone) -> Vec<usize> {
    let mut counts = vec![0; values.clone().max().map_or(0, |&largest| largest as usize + 1)];
    values.for_each(|&value| counts[value as usize] += 1);
    counts
}

/// Returns the most common value and how often it occurs.
fn most_common(values: &[u32]) -> (u32, usize) {
    (0..).zip(histogram(values.iter())).max_by_key(|&(_, count)| count).unwrap_or_default()
}

/// Returns `part` as a fraction of `whole`.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole as f64
}
