//! Pictures that are made of tiles, but are not read as the map that they are or are not.

use ahash::AHashSet;

use super::{Defect, Finding};
use crate::formats::values::Kind;
use crate::grid::Grid;
use crate::job::input::samples::Samples;
use crate::job::remedy::Edits;

/// Largest first: a tile's quarters repeat too.
const TILE_SIDES: [usize; 10] = [64, 48, 32, 24, 20, 16, 12, 10, 8, 6];
/// A map shows at least this many tiles along each side.
const LEAST_TILES: usize = 6;

/// A picture whose squares repeat, but only where they lie on a grid.
pub fn screenshot(samples: &Samples) -> Option<Finding> {
    if samples.codec.kind() != Kind::Pixels || samples.given.pattern.is_some() {
        return None;
    }
    let fits =
        |side: usize, length: usize| length.is_multiple_of(side) && length >= LEAST_TILES * side;
    let is_tiled = |&side: &usize| {
        let is_cut = |grid: &Grid| fits(side, grid.size().width) && fits(side, grid.size().height);
        let squares: usize =
            samples.grids.iter().map(|grid| grid.cells().len() / (side * side)).sum();
        samples.grids.iter().all(is_cut)
            && distinct(&samples.grids, side, 0, squares / 4).is_some_and(|tiles| {
                distinct(&samples.grids, side, side / 2, tiles * 13 / 10).is_none()
            })
    };
    let side = TILE_SIDES.into_iter().find(is_tiled)?;
    Some(Finding {
        defect: Defect::Screenshot,
        message: format!(
            "the sample looks like a map of {side}x{side} tiles, which will come out in scraps; use --tile-size {side} to keep them whole"
        ),
        edits: Some(Edits::default().set("tile-size", side)),
    })
}

/// The number of different squares on a grid that starts at `offset`, if at most `limit`.
fn distinct(grids: &[Grid], side: usize, offset: usize, limit: usize) -> Option<usize> {
    let mut squares = AHashSet::new();
    for grid in grids {
        let starts = |length: usize| (offset..=length - side).step_by(side);
        for y in starts(grid.size().height) {
            for x in starts(grid.size().width) {
                squares.insert(Vec::from_iter((y..y + side).map(|y| &grid.row(y, 0)[x..x + side])));
                if squares.len() > limit {
                    return None;
                }
            }
        }
    }
    Some(squares.len())
}

/// A sliced picture in which hardly a tile occurs twice.
pub fn atlas(samples: &Samples) -> Option<Finding> {
    let tile = samples.given.tile_size?;
    let cells =
        samples.grids.iter().flat_map(Grid::cells).filter(|&&value| !samples.codec.is_free(value));
    let (count, tiles) = (cells.clone().count(), cells.collect::<AHashSet<_>>().len());
    (count >= 8 && 10 * tiles >= 9 * count).then(|| Finding {
        defect: Defect::Atlas,
        message: format!(
            "the sample looks like an atlas, since {tiles} of its {count} tiles of {tile} differ, and that shows nothing of what goes beside what; draw a small map with the tiles, or give their Tiled tile set to `wavetile tiles`"
        ),
        edits: None,
    })
}
