//! What a level seen from the side needs of its rules.

use ahash::AHashSet;

use super::grain::{Grain, commonest};
use crate::geometry::Pose;
use crate::grid::{Grid, Size};
use crate::learning::Learning;

/// Whether each sample has its commonest value as a sky along the top, and another as a floor.
pub fn is_side_view(grids: &[Grid], learning: &Learning) -> bool {
    let has_sky_and_floor = |grid: &Grid| {
        let Size { width, height, .. } = grid.size();
        let (sky, _) = commonest(grid.row(0, 0));
        let (floor, cells) = commonest(grid.row(height - 1, 0));
        floor != sky && 10 * cells >= 6 * width && commonest(grid.cells()).0 == sky
    };
    grids.iter().all(has_sky_and_floor)
        && Grain::new(grids, learning).change(Pose::new(2, true)) >= 0.08
}

/// The longest run of sky in a bottom row.
pub fn widest_pit(grids: &[Grid]) -> usize {
    let widest = |grid: &Grid| {
        let (sky, _) = commonest(grid.row(0, 0));
        let runs = grid.row(grid.size().height - 1, 0).chunk_by(u32::eq);
        runs.filter(|run| run[0] == sky).map(<[u32]>::len).max()
    };
    grids.iter().filter_map(widest).max().unwrap_or(0)
}

/// Whether joining each sample's right end to its left would bring no new neighbours together.
pub fn ends_meet(grids: &[Grid]) -> bool {
    let rows = || grids.iter().flat_map(|grid| grid.cells().chunks(grid.size().width));
    let drawn: AHashSet<&[u32]> = rows().flat_map(|row| row.windows(2)).collect();
    rows().all(|row| drawn.contains(&[row[row.len() - 1], row[0]][..]))
}
