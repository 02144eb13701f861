//! Finds a grid of blocks in a picture: enlarged pixels, or the tiles in a screenshot of a map.

use ahash::AHashSet;

use super::{Analysis, share};
use crate::grid::{Grid, Size};

/// A picture fewer blocks across than this was more likely drawn in thick lines than enlarged.
const MIN_BLOCKS: usize = 3;
/// Lines that are two pixels thick are common, so a factor of 2 needs more evidence.
const MIN_BLOCKS_OF_TWO: usize = 5;

/// With fewer changes from line to line, a picture says too little about its zoom.
const MIN_ZOOMED_CHANGES: usize = 20;
/// The share of its blocks that must have one of two sizes. An editor's grid lines make up the rest.
const MIN_ZOOMED_SHARE: f64 = 0.6;
const MAX_ZOOM: usize = 32;

/// The largest come first, because the quarters of a tile repeat too.
const TILE_SIDES: [usize; 10] = [64, 48, 32, 24, 20, 16, 12, 10, 8, 6];
/// A map shows at least this many tiles along each side.
const MIN_TILES: usize = 6;
/// A map uses its tiles at least this often, on average.
const MIN_TILE_USES: usize = 4;
/// Squares cut across the tiles are more varied than the tiles, by more than this percentage.
const MIN_EXTRA_VARIETY: usize = 30;

impl Analysis {
    /// The factor by which the samples seem to have been enlarged, which is 1 if they were not.
    pub fn enlargement(&self) -> usize {
        let factor = *self.enlargement.get_or_init(|| enlargement(&self.grids));
        let min_blocks = if factor == 2 { MIN_BLOCKS_OF_TWO } else { MIN_BLOCKS };
        if self.shortest_side() < factor * min_blocks { 1 } else { factor }
    }

    /// The zoom of a screenshot whose pixels have become blocks of two different sizes.
    pub fn uneven_zoom(&self) -> Option<f64> {
        let (grid, width) = (&self.grids[0], self.grids[0].size().width);
        let column = |x: usize| grid.cells()[x..].iter().step_by(width);
        let rows = (1..grid.size().height).filter(|&y| grid.row(y, 0) != grid.row(y - 1, 0));
        let columns = (1..width).filter(|&x| column(x).ne(column(x - 1)));
        let mut sides = Vec::new();
        for changes in [Vec::from_iter(rows), Vec::from_iter(columns)] {
            (changes.len() >= MIN_ZOOMED_CHANGES).then_some(())?;
            sides.extend(changes.windows(2).map(|pair| pair[1] - pair[0]));
        }
        let count = |side: usize| sides.iter().filter(|&&other| other == side).count();
        let side = (2..MAX_ZOOM).max_by_key(|&side| count(side) + count(side + 1))?;
        let (small, large) = (count(side), count(side + 1));
        let is_zoomed =
            share(small + large, sides.len()) >= MIN_ZOOMED_SHARE && small.min(large) > 1;
        is_zoomed.then(|| side as f64 + share(large, small + large))
    }

    /// The side of squares that recur, but only where they lie on a grid.
    pub fn tile_side(&self) -> Option<usize> {
        TILE_SIDES.into_iter().filter(|_| !self.is_photo()).find(|&side| {
            let fits = |length: usize| length.is_multiple_of(side) && length >= MIN_TILES * side;
            let max_tiles = self.cells() / (side * side) / MIN_TILE_USES;
            self.grids.iter().all(|grid| fits(grid.size().width) && fits(grid.size().height))
                && self.distinct_squares(side, 0, max_tiles).is_some_and(|tiles| {
                    let limit = tiles * (100 + MIN_EXTRA_VARIETY) / 100;
                    self.distinct_squares(side, side / 2, limit).is_none()
                })
        })
    }

    /// Counts the different squares on a grid that starts at `offset`. `None` means over `limit`.
    fn distinct_squares(&self, side: usize, offset: usize, limit: usize) -> Option<usize> {
        let mut squares = AHashSet::new();
        for grid in self.grids.iter() {
            let starts = |length: usize| (offset..=length - side).step_by(side);
            for y in starts(grid.size().height) {
                for x in starts(grid.size().width) {
                    let rows = (y..y + side).map(|y| &grid.row(y, 0)[x..x + side]);
                    squares.insert(Vec::from_iter(rows));
                    if squares.len() > limit {
                        return None;
                    }
                }
            }
        }
        Some(squares.len())
    }
}

/// Returns the largest K for which every grid consists of KxK blocks of one value.
pub fn enlargement(grids: &[Grid]) -> usize {
    let mut factor = 0;
    for grid in grids {
        let Size { width, height, .. } = grid.size();
        factor = gcd(gcd(factor, width), height);
        for y in 0..height {
            if factor == 1 {
                return 1;
            }
            let row = grid.row(y, 0);
            if y > 0 && row != grid.row(y - 1, 0) {
                factor = gcd(factor, y);
            }
            factor = (row.chunk_by(u32::eq).map(<[u32]>::len)).fold(factor, gcd);
        }
    }
    factor
}

pub fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
