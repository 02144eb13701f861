//! Fills a field with a legal background, and then varies it. Rigid rules need this.
//!
//! One small wrapping tile, repeated, is legal everywhere. Passes of blocks are then solved again on
//! top of it. A block that fails keeps what was under it, so nothing can get stuck.

use super::passes::{BlockPass, each_block};
use super::{
    Area, Field, Lattice, Mix, Mode, Problem, Purpose, Random, Search, Task, Trouble, sweep,
};
use crate::error::Error;

/// Three offset passes put every cell inside at least one block.
pub const RESHUFFLING_PASSES: [BlockPass; 3] = [
    BlockPass { pitch: 48, sixths: 0 },
    BlockPass { pitch: 48, sixths: 2 },
    BlockPass { pitch: 48, sixths: -2 },
];
/// Failed blocks are split down to this side.
const MIN_SIDE: usize = 8;
/// Tile sides to try. Rigid rules wrap only at multiples of their period.
const TILE_SIDES: [usize; 16] = [48, 40, 42, 32, 36, 30, 44, 52, 34, 38, 46, 50, 58, 62, 24, 12];

/// The work allowed for finding a wrapping tile, which is a few seconds.
const MAX_TILE_WORK: u64 = 300_000_000;

/// Finds a wrapping tile that `accept` allows, with all the field's levels. If the restrictions bind
/// the y axis, the tile has the field's height too.
pub fn wrapping_tile(problem: &Problem, accept: impl Fn(&Field) -> bool) -> Result<Field, Trouble> {
    let squares = TILE_SIDES.map(|side| [side, side]);
    let oblongs = TILE_SIDES.into_iter().flat_map(|width| TILE_SIDES.map(|height| [width, height]));
    let max_work = problem.monitor.work() + MAX_TILE_WORK;
    let bound = problem.restrictions.binds_whole_axis()[1].then_some(problem.field.lattice.size[1]);
    let sizes = squares
        .into_iter()
        .chain(oblongs)
        .map(|[width, height]| [width, bound.unwrap_or(height)])
        .take_while(|_| problem.monitor.work() < max_work);
    for (round, size) in sizes.enumerate() {
        match solve_tile(problem, size, round, None, None) {
            Ok(tile) if !accept(&tile) => {}
            Err(Trouble::Stuck(_) | Trouble::Impossible(..)) => {}
            result => return result,
        }
    }
    Err(Trouble::Stuck([0; 3]))
}

/// Fills a field with repeated tiles. Its restrictions may vary only along an axis that they bind
/// as a whole, and a tile spans all of that axis.
///
/// Where the tile does not divide a wrapping axis, one column or row of longer tiles makes up the
/// rest. They share the first tile's edges, so all of them fit each other. No new size is tried
/// once `spare` work is spent.
pub fn fill_from_tiles(problem: &Problem, spare: u64) -> Result<(), Trouble> {
    let lattice = problem.field.lattice;
    let bound = problem.restrictions.binds_whole_axis();
    let max_work = problem.monitor.work() + spare;
    for round in (0..2 * TILE_SIDES.len()).take_while(|_| problem.monitor.work() < max_work) {
        let side = TILE_SIDES[round % TILE_SIDES.len()];
        let pitch = [0, 1].map(|axis| {
            if bound[axis] || (lattice.wrap[axis] && lattice.size[axis] < 2 * side) {
                lattice.size[axis]
            } else {
                side
            }
        });
        let rest = [0, 1]
            .map(|axis| if lattice.wrap[axis] { lattice.size[axis] % pitch[axis] } else { 0 });
        match solve_tiles(problem, pitch, rest, round) {
            Ok(tiles) => {
                problem.monitor.scan(&lattice, &lattice.whole(), |at| {
                    let [(wide, x), (tall, y)] = [0, 1].map(|axis| match at[axis] {
                        at if at < pitch[axis] + rest[axis] => (1, at),
                        at => (0, (at - rest[axis]) % pitch[axis]),
                    });
                    problem.field.set(at, tiles[2 * tall + wide].get([x, y, at[2]]));
                })?;
                return Ok(());
            }
            Err(stop @ Trouble::Stopped(_)) => return Err(stop),
            Err(_) => {}
        }
    }
    Err(Trouble::Stuck([0; 3]))
}

/// Solves four tiles: the basic one, a wider one, a taller one, and one that is both.
fn solve_tiles(
    problem: &Problem,
    [width, height]: [usize; 2],
    [wider, taller]: [usize; 2],
    round: usize,
) -> Result<[Field; 4], Trouble> {
    let plain = solve_tile(problem, [width, height], round, None, None)?;
    let wide = solve_tile(problem, [width + wider, height], round, Some(&plain), None)?;
    let tall = solve_tile(problem, [width, height + taller], round, None, Some(&plain))?;
    let both =
        solve_tile(problem, [width + wider, height + taller], round, Some(&tall), Some(&wide))?;
    Ok([plain, wide, tall, both])
}

/// Solves a wrapping tile that shares its first column with `left` and its first row with `top`.
pub fn solve_tile(
    problem: &Problem,
    [width, height]: [usize; 2],
    round: usize,
    left: Option<&Field>,
    top: Option<&Field>,
) -> Result<Field, Trouble> {
    let (whole, bound) = (problem.field.lattice, problem.restrictions.binds_whole_axis());
    let lattice = Lattice {
        size: [width, height, whole.size[2]],
        wrap: [whole.wrap[0] || !bound[0], whole.wrap[1] || !bound[1], whole.wrap[2]],
        ..whole
    };
    if let Some(same) = [left, top].into_iter().flatten().find(|tile| tile.lattice == lattice) {
        return Ok(same.clone());
    }
    let field = Field::new(lattice);
    let mut random = Random::new(problem.seed, Purpose::Tile, round, [width as i64, height as i64]);
    let problem = Problem { field: &field, seed: random.seed(), ..*problem };
    if left.is_none() && top.is_none() {
        sweep(&problem, 0)?;
        return Ok(field);
    }
    lattice.for_each(&lattice.whole(), |at| {
        let edge = left.filter(|_| at[0] == 0).or(top.filter(|_| at[1] == 0));
        field.set(at, edge.and_then(|tile| tile.get(at)));
    });
    let origin = [left.is_some().into(), top.is_some().into(), 0];
    let inside = Area { origin, size: [0, 1, 2].map(|axis| lattice.size[axis] - origin[axis]) };
    let mut search = Search::default();
    for _ in 0..3 {
        if inside.cells() == 0 || replace(&problem, &mut search, &inside, &mut random)? {
            return Ok(field);
        }
    }
    Err(Trouble::Stuck([0; 3]))
}

/// Solves a field again, block by block.
pub fn reshuffle(problem: &Problem) -> Result<(), Error> {
    each_block(problem, &RESHUFFLING_PASSES, |_, area, search, random| {
        replace_or_split(problem, search, area, random)
    })
}

/// Solves an area again, or failing that, its quarters.
pub fn replace_or_split(
    problem: &Problem,
    search: &mut Search,
    area: &Area,
    random: &mut Random,
) -> Result<(), Error> {
    let [width, height, depth] = area.size;
    if replace(problem, search, area, random)? || width.max(height) < 2 * MIN_SIDE {
        return Ok(());
    }
    let size = [width.div_ceil(2), height.div_ceil(2), depth];
    let (right, bottom) = (width - size[0], height - size[1]);
    for [x, y] in [[0, 0], [right, 0], [0, bottom], [right, bottom]] {
        let origin = problem.field.lattice.global(area, [x, y, 0]);
        replace_or_split(problem, search, &Area { origin, size }, random)?;
    }
    Ok(())
}

/// Solves an area again within its surroundings, and returns whether that succeeded.
pub fn replace(
    problem: &Problem,
    search: &mut Search,
    area: &Area,
    random: &mut Random,
) -> Result<bool, Error> {
    let task = Task::new(Mode::Replace, *area, problem.budget(area.cells()));
    let is_solved = search.try_solve(problem, &task, &mut Mix::new(problem.target_mix), random)?;
    if is_solved {
        search.commit(problem);
    }
    Ok(is_solved)
}
