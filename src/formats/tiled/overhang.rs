//! Finds the stacks that must not flip because of tiles that do not fit their cell.
//!
//! A tile stands on its cell's bottom left whatever its flags, so one that is too large would leave
//! the cells that it covers in a flipped pattern, and lie over others.

use ahash::AHashMap;

use super::gid;
use super::tileset::Numbering;
use crate::Grid;
use crate::formats::layered::Stacks;

/// Which flips a stack allows.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct AllowedFlips {
    pub mirrors: bool,
    pub turns: bool,
}

/// How many cells a stack's tiles reach to the right and up, beyond their own.
#[derive(Clone, Copy, Default)]
struct Reach {
    right: usize,
    up: usize,
    is_oblong: bool,
}

/// The flips that each stack of `map` allows. A stack that is only ever seen under an oversized
/// tile counts as part of that tile.
pub fn allowed_flips(
    map: &Grid,
    stacks: &Stacks,
    numbering: &Numbering,
    cell: (u32, u32),
) -> Vec<AllowedFlips> {
    let mut sizes = AHashMap::new();
    let reach_of = |value: usize| {
        let mut reach = Reach::default();
        for &number in stacks.tiles(value as u32) {
            let (width, height) =
                *sizes.entry(number).or_insert_with(|| drawn_size(numbering, number, cell));
            reach.right = reach.right.max((width.div_ceil(cell.0) - 1) as usize);
            reach.up = reach.up.max((height.div_ceil(cell.1) - 1) as usize);
            reach.is_oblong |= width != height;
        }
        reach
    };
    let reaches: Vec<Reach> = (0..stacks.len()).map(reach_of).collect();

    let size = map.size();
    let mut allowed_flips = vec![AllowedFlips::default(); stacks.len()];
    // For each column, how many more rows lie under a wide tile, and under a tall one.
    let mut covered = vec![[0_usize; 2]; size.width];
    for y in (0..size.height).rev() {
        for (x, &value) in map.row(y, 0).iter().enumerate() {
            let Reach { right, up, is_oblong } = reaches[value as usize];
            if right + up > 0 {
                for rows in covered[x..].iter_mut().take(right + 1) {
                    let rows = &mut rows[usize::from(right == 0)];
                    *rows = (*rows).max(up + 1);
                }
            }
            let allowed = &mut allowed_flips[value as usize];
            allowed.mirrors |= covered[x][0] == 0;
            allowed.turns |= covered[x] == [0; 2] && !is_oblong;
            covered[x] = covered[x].map(|rows| rows.saturating_sub(1));
        }
    }
    allowed_flips
}

/// An empty cell, and a tile that cannot be drawn, count as fitting.
fn drawn_size(numbering: &Numbering, number: u32, cell: (u32, u32)) -> (u32, u32) {
    match numbering.tile(number).and_then(|(set, id)| set.drawn_size(id, cell).ok()) {
        Some((width, height)) if number & gid::DIAGONAL != 0 => (height, width),
        size => size.unwrap_or(cell),
    }
}
