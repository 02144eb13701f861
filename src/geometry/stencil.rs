//! The cells that a pattern covers.

use super::{Step, Tessellation};
use crate::grid::Size;

impl Tessellation {
    /// The steps from a window's place to each of its cells, in the order in which a pattern holds
    /// them. The first leads nowhere.
    ///
    /// A square grid's window is a box, placed by its lowest top left cell. A staggered grid's is `width`
    /// cells across in every direction, and placed by its middle: a square of diamonds, or a
    /// hexagon of hexagons.
    pub fn stencil(self, shape: Size) -> Vec<Step> {
        let width = shape.width as isize;
        let Some(stagger) = self.stagger() else {
            return shape.positions().map(|at| at.to_array().map(|by| by as isize)).collect();
        };
        // Two slanted axes. Among hexagons, one step along each leads to a neighbour too.
        let slant = if stagger.axis == 1 { 1 } else { -1 };
        let span = || -((width - 1) / 2)..=width / 2;
        let is_within = |&(a, b): &(isize, isize)| {
            matches!(self, Self::Diamond(_)) || (a - b).abs() <= width / 2
        };
        let cells = span().flat_map(|a| span().map(move |b| (a, b))).filter(is_within);
        let mut steps: Vec<Step> = cells.map(|(a, b)| [a + slant * b, a - slant * b, 0]).collect();
        steps.sort_by_key(|&step| step != [0; 3]);
        steps
    }

    /// The most columns, rows and levels that these steps can lead back, and forward.
    pub fn reach(self, steps: &[Step]) -> [[usize; 3]; 2] {
        let offsets =
            || steps.iter().flat_map(|&step| [[0; 3], [1; 3]].map(|at| self.offset(at, step)));
        [-1, 1].map(|sign| {
            [0, 1, 2].map(|axis| offsets().fold(0, |most, by| most.max(sign * by[axis])) as usize)
        })
    }
}
