//! What is asked of the hidden cells of a window that a mask or a tiny output cuts.
//!
//! An output is legal if each window, taken alone, matches a pattern where it shows. A run first
//! asks more, since that is faster and lets no shape end oddly at the outline.

use std::ops::Range;

use ahash::AHashMap;

use super::cell_limits::CellLimits;
use super::windows::Windows;
use crate::model::Outline;
use crate::solver::Point;

#[derive(Debug)]
pub enum Cuts {
    /// Windows agree on their hidden cells too. An output is legal, but a failure proves nothing.
    Completed,
    /// Asks exactly what is legal: each window may take any state that fits its visible cells.
    Exact {
        /// The outline of each window that is cut. All others have outline 0.
        outline_of: AHashMap<Point, usize>,
        states: Vec<Range<usize>>,
    },
    /// Cut windows are left out, where `Exact` is not possible. A failure is then a proof, but an
    /// output may be illegal.
    Waived,
}

/// Fills in which cells of a window show.
pub fn outline(windows: &Windows, limits: &CellLimits, window: Point, outline: &mut Outline) {
    outline.fill(false);
    windows.cells_under(window).for_each(|(at, offset)| outline[offset] = limits.is_inside(at));
}
