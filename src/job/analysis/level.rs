//! Recognises a platform game's level by its gravity, and judges which of its values are solid.

use std::collections::BTreeSet;
use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::shapes::shapes;
use super::{histogram, share};
use crate::grid::{Grid, Position};

/// The share of the bottom row that a floor covers. A level of treetops is mostly pit.
const MIN_FLOOR: f64 = 0.15;
const MIN_AIR: f64 = 0.3;
/// With less of the top row drawn, a level is open to the sky.
const MAX_CEILING: f64 = 0.25;
/// An enemy, a pipe or a bush is no wider or higher than this.
const MAX_THING_SIDE: usize = 4;
/// A platform is at least this long. A row of coins is shorter, on average.
const MIN_PLATFORM: usize = 3;
/// The signs of gravity that an open level needs, and a closed one, which might be a dungeon.
const MIN_SIGNS: [usize; 2] = [3, 6];
/// Seen from above, as many things touch a wall to their north as to their south. So each thing that
/// hangs cancels several that stand.
const HANGING_WEIGHT: usize = 3;
/// A cell that shows how its tile is used outweighs this many that only float.
const PROOF: isize = 4;
/// A map with this many layers keeps whatever is not solid off the layer of its floor.
const SORTED_LAYERS: usize = 3;
/// This many layers at the back may be scenery that hides the air.
const MAX_BACKDROPS: usize = 4;

/// Whether maps show a level from the side. `stacks` has each value's tiles, if they have layers.
pub fn is_level(grids: &[Grid], stacks: &[Vec<u32>]) -> bool {
    let layers = stacks.first().map_or(1, Vec::len);
    let is_wide = grids.iter().all(|grid| grid.size().width >= 2 * grid.size().height);
    (0..layers.min(MAX_BACKDROPS + 1)).any(|backdrops| {
        let grids = with_layers(grids, stacks, backdrops..layers);
        let Some(air) = air(&grids) else { return false };
        let is_open = edge_share(&grids, air, false) >= 1.0 - MAX_CEILING;
        // A map that is seen from above has ground everywhere.
        let is_void = backdrops == 0 && !stacks.is_empty() && air == 0;
        let (mut signs, mut doubts) = (0, 0);
        for grid in &grids {
            let rows = Vec::from_iter(grid.cells().chunks(grid.size().width));
            signs += standing_things(&rows, air);
            doubts +=
                HANGING_WEIGHT * standing_things(&Vec::from_iter(rows.into_iter().rev()), air);
            for [width, height] in shapes(grid, Some(air)).map(|shape| shape.size) {
                let is_platform = is_open && width >= MIN_PLATFORM * height;
                *(if is_platform { &mut signs } else { &mut doubts }) += 1;
            }
        }
        let doubts = if is_wide { doubts / 2 } else { doubts };
        (is_open && is_wide && is_void) || signs >= MIN_SIGNS[usize::from(!is_open)] + doubts
    })
}

/// The values that carry a player: all but the air, what rests on the ground, and what floats loose
/// as coins do. Of several layers, only the foremost that has a floor counts.
pub fn solid_values(grids: &[Grid], stacks: &[Vec<u32>]) -> Vec<u32> {
    let layers = (0..stacks.first().map_or(1, Vec::len)).rev();
    let mut layers = layers.map(|layer| with_layers(grids, stacks, layer..layer + 1));
    let Some((air, layer)) = layers.find_map(|it| Some((air(&it)?, it))) else { return Vec::new() };
    // Each drawn cell's value and tile, and the tiles above, below, left and right of it.
    let cells = || {
        grids.iter().zip(&layer).flat_map(|(grid, tiles)| {
            grid.size().positions().filter(|&at| tiles[at] != air).map(move |at| {
                let near = [[0, -1], [0, 1], [-1, 0], [1, 0]].map(|[x, y]| {
                    let at =
                        Position::new(at.x.wrapping_add_signed(x), at.y.wrapping_add_signed(y));
                    tiles.size().contains(at).then(|| tiles[at])
                });
                (grid[at], tiles[at], near)
            })
        })
    };
    // The lid of a pipe does not rest on it, since the pipe is never seen without one.
    let bare = AHashSet::from_iter(cells().filter(|it| it.2[0] == Some(air)).map(|it| it.1));
    let mut solidity: AHashMap<u32, isize> = AHashMap::new();
    for (_, tile, [above, below, left, right]) in cells() {
        let is_other = |near: Option<u32>| near.is_some_and(|near| near != air && near != tile);
        *solidity.entry(tile).or_default() += match below {
            _ if below.is_none() || is_other(above) => PROOF,
            Some(below) if below != air && below != tile && bare.contains(&below) => -PROOF,
            _ if below != Some(air) || is_other(left) || is_other(right) => PROOF,
            _ if left == Some(tile) => 1,
            _ => 1 - MIN_PLATFORM as isize,
        };
    }
    let is_sorted = stacks.first().is_some_and(|stack| stack.len() >= SORTED_LAYERS);
    let solid =
        cells().filter(|(_, tile, _)| is_sorted || solidity[tile] >= 0).map(|(value, ..)| value);
    BTreeSet::from_iter(solid).into_iter().collect()
}

/// The maps with only these layers. A cell that is empty on all of them is 0.
fn with_layers(grids: &[Grid], stacks: &[Vec<u32>], layers: Range<usize>) -> Vec<Grid> {
    let empty = vec![0; layers.len()];
    let mut numbers = AHashMap::from([(&empty[..], 0)]);
    let numbers = Vec::from_iter(stacks.iter().map(|stack| {
        let next = numbers.len() as u32;
        *numbers.entry(&stack[layers.clone()]).or_insert(next)
    }));
    grids.iter().map(|grid| grid.map(|it| *numbers.get(*it as usize).unwrap_or(it))).collect()
}

/// The most common value that leaves room for a floor, if there is enough of it.
fn air(grids: &[Grid]) -> Option<u32> {
    let counts = histogram(grids.iter().flat_map(Grid::cells));
    let cells = counts.iter().sum();
    let common = (0..).zip(counts).filter(|&(_, count)| share(count, cells) >= MIN_AIR);
    let above_floor =
        common.filter(|&(value, _)| edge_share(grids, value, true) <= 1.0 - MIN_FLOOR);
    above_floor.max_by_key(|&(_, count)| count).map(|(value, _)| value)
}

/// The share of the top or bottom rows that a value covers.
fn edge_share(grids: &[Grid], value: u32, is_bottom: bool) -> f64 {
    let row = |grid: &Grid| if is_bottom { grid.size().height - 1 } else { 0 };
    let cells = || grids.iter().flat_map(|grid| grid.row(row(grid), 0));
    share(cells().filter(|&&cell| cell == value).count(), cells().count())
}

/// Counts the small things that have air around them, and stand on a wider surface of other values.
fn standing_things(rows: &[&[u32]], air: u32) -> usize {
    let mut count = 0;
    for y in 1..rows.len().saturating_sub(1) {
        let mut end = 0;
        for run in rows[y].chunk_by(|a, b| (*a == air) == (*b == air)) {
            let start: usize = end;
            end += run.len();
            let Some(surface) = rows[y + 1].get(start.wrapping_sub(1)..end + 1) else { continue };
            let is_low = rows[..y].iter().rev().take(MAX_THING_SIDE).any(|row| row[start] == air);
            let is_thing = run[0] != air && run.len() <= MAX_THING_SIDE && is_low;
            count += usize::from(is_thing && !surface.contains(&air) && !surface.contains(&run[0]));
        }
    }
    count
}
