//! Every number on which a choice of `auto` depends. `tests/art/choice_table.rs` has a table of samples
//! that shows what a change to one of them does.
//!
//! [`Variety`](crate::model::Variety) defines uniqueness, forced sides and dead windows.

use std::ops::RangeInclusive;

/// The smallest window that shows a cell with all its neighbours.
pub const USUAL_WINDOW: usize = 3;
/// A tile holds more than a pixel does, so a smaller window of tiles says as much.
pub const TILE_WINDOW: usize = 2;
/// The likeness that drafts are tuned for.
pub const USUAL_LIKENESS: u8 = 3;
/// With a smaller share of usable patterns, the false neighbours of wrapping are the lesser harm.
pub const MIN_USABLE: f64 = 0.25;

/// More patterns than this come only from windows that hardly recur, and are slow to solve.
pub const MAX_PATTERNS: usize = 10_000;
/// The limit is lower with levels, where there are many times the cells to solve.
pub const MAX_LAYERED_PATTERNS: usize = 4000;
/// A narrower sample with levels has too few slices to splice.
pub const MIN_SPLICED_SIDE: usize = 32;
/// A sample that was drawn for exact windows has fewer patterns, unless they recur often.
pub const MANY_PATTERNS: usize = 1000;
/// With this share of dead windows, an output would lose most of what the sample shows.
pub const MAX_DEAD: f64 = 0.5;

/// Windows of pixels or characters with this uniqueness mostly occur once, and rebuild the sample.
pub const RIGID_UNIQUENESS: f64 = 0.6;
/// Among many patterns a lower uniqueness does the same, as flat areas supply most of the repeats.
pub const RIGID_UNIQUENESS_OF_MANY: f64 = 0.25;
/// With this share of forced sides, each placed window of tiles drags much of the sample after it.
pub const RIGID_FORCED: f64 = 0.4;
/// Windows of tiles with this uniqueness occur at most twice, on average.
pub const RARE_TILE_UNIQUENESS: f64 = 0.5;
/// Such rare windows are rigid already with this share of forced sides.
pub const RIGID_FORCED_IF_RARE: f64 = 0.2;

/// Many patterns with this uniqueness are parts of large shapes, which only a draft keeps.
pub const LARGE_SHAPE_UNIQUENESS: f64 = 0.15;
/// If this share of the samples cannot mix with the main ground, plain solving loses one of them.
pub const MAX_OUTLIERS: f64 = 0.02;
/// A smaller map has no features for a draft to carry over.
pub const MIN_MAP_CELLS: usize = 400;

/// Fewer places where values touch say nothing about direction.
pub const MIN_BORDERS: usize = 40;
/// Art that changes this much in a quarter turn has a direction, as bricks and grass do.
pub const MAX_TURN_ASYMMETRY: f64 = 0.25;
/// Art that changes this much in a mirror is lit from one side, or has things that face one way.
pub const MAX_MIRROR_ASYMMETRY: f64 = 0.1;
/// An anchored scene cannot turn, so it needs the variety of its mirror image more.
pub const MAX_ANCHORED_MIRROR_ASYMMETRY: f64 = 0.2;

/// Wider windows could do little but copy a side view.
pub const MAX_PIT_WINDOW: usize = 7;
/// A side view that is fewer windows wide than this has too few of them to recombine.
pub const MIN_WINDOWS_ACROSS: usize = 4;
/// Narrower windows let a trunk come off its tree, and wider ones keep sprites far apart.
pub const SPRITE_WINDOWS: RangeInclusive<usize> = 5..=10;
