//! Along which axes a shaded picture wraps, which no exact window can tell.

use crate::formats::values::Color;
use crate::grid::{Axes, Grid, Position};

/// The axes along which every sample's opposite edges differ hardly more than some two lines inside
/// do. A joint between bricks may run along the seam.
pub fn smooth_axes(grids: &[Grid], colors: &[Color]) -> Axes {
    let colors: Vec<[u8; 4]> = colors.iter().map(|color| color.rgba8()).collect();
    let wraps = |axis: usize, grid: &Grid| {
        let lengths = grid.size().to_array();
        let color = |line: usize, along: usize| {
            let at =
                if axis == 0 { Position::new(line, along) } else { Position::new(along, line) };
            colors[grid[at] as usize]
        };
        let step = |line: usize| -> u64 {
            let channels = (0..lengths[1 - axis]).flat_map(|along| {
                color(line, along).into_iter().zip(color((line + 1) % lengths[axis], along))
            });
            channels.map(|(a, b)| u64::from(a.abs_diff(b))).sum()
        };
        let last = lengths[axis] - 1;
        4 * step(last) <= 5 * (0..last).map(step).max().unwrap_or(0)
    };
    let [x, y] = [0, 1].map(|axis| grids.iter().all(|grid| wraps(axis, grid)));
    Axes { x, y, z: false }
}
