//! Recognises and measures a side view: a scene or a platform game's map, with a sky and a floor.

use ahash::AHashSet;

use super::{Analysis, most_common, share};
use crate::geometry::Pose;
use crate::grid::{Grid, Size};
use crate::learning::Learning;

/// The share of the bottom row that a floor covers. Pits may take the rest.
const MIN_FLOOR: f64 = 0.6;
/// Things stand on the floor, so a side view changes this much when it is flipped upside down.
const MIN_FLIP_ASYMMETRY: f64 = 0.08;

impl Analysis {
    pub fn is_side_view(&self, learning: &Learning) -> bool {
        if self.colors.is_none() {
            return self.is_level;
        }
        *self.has_sky_and_floor.get_or_init(|| self.grids.iter().all(has_sky_and_floor))
            && self.asymmetry(Pose::new(2, true), learning) >= MIN_FLIP_ASYMMETRY
    }

    /// The longest run of sky in a bottom row.
    pub fn widest_pit(&self) -> usize {
        let widest = |grid: &Grid| {
            let (sky, _) = most_common(grid.row(0, 0));
            let runs = grid.row(grid.size().height - 1, 0).chunk_by(u32::eq);
            runs.filter(|run| run[0] == sky).map(<[u32]>::len).max()
        };
        self.grids.iter().filter_map(widest).max().unwrap_or(0)
    }

    /// Whether joining each sample's right end to its left would bring no new neighbours together.
    pub fn ends_meet(&self) -> bool {
        let rows = || self.grids.iter().flat_map(|grid| grid.cells().chunks(grid.size().width));
        let drawn: AHashSet<&[u32]> = rows().flat_map(|row| row.windows(2)).collect();
        rows().all(|row| drawn.contains(&[row[row.len() - 1], row[0]][..]))
    }
}

/// Whether the most common value lies along the top, and another along the bottom.
fn has_sky_and_floor(grid: &Grid) -> bool {
    let Size { width, height, .. } = grid.size();
    let (sky, _) = most_common(grid.row(0, 0));
    let (floor, cells) = most_common(grid.row(height - 1, 0));
    floor != sky && share(cells, width) >= MIN_FLOOR && most_common(grid.cells()).0 == sky
}
