//! Solves a whole field as a wavefront of blocks, widening the search where a block is stuck.

use std::sync::Mutex;

use super::{Area, Lattice, Mix, Mode, Point, Problem, Purpose, Random, Search, Task, Trouble};

/// Blocks are at least this wide, and less than twice it. Smaller ones begin to streak.
const BLOCK_SIDE: usize = 64;
/// Deep grids get narrower blocks, down to `MIN_BLOCK_SIDE`, to hold about this many cells.
const BLOCK_CELLS: usize = 1 << 15;
/// In a model too large for a table, this many words of options count as one cell.
const WORDS_PER_CELL: usize = 4;
const MIN_BLOCK_SIDE: usize = 8;
/// No area holds more words of options than this.
const MAX_AREA_WORDS: usize = 1 << 23;
/// The margin and stage side of each try that a block gets while other blocks run. The margins stay
/// under half a block, so that the blocks of one wavefront never meet.
const NEAR_TRIES: [(usize, usize); 3] = [(22, usize::MAX), (22, 16), (28, 8)];
/// How far a first try reaches into its margin, at most.
const FRINGE: usize = 16;
/// The stage sides that wider tries take in turn.
const FAR_STAGES: [usize; 4] = [8, 16, 1, 32];

struct Block {
    area: Area,
    place: [i64; 2],
}

/// Solves every cell. `spare` is the work allowed for blocks whose first tries all fail.
pub fn sweep(problem: &Problem, mut spare: u64) -> Result<(), Trouble> {
    let lattice = problem.field.lattice;
    let idle = Mutex::default();
    let (mut done, mut blocks, mut retried) = (0, 0, 0);
    for front in wavefronts(problem) {
        // Where most first tries fail they are wasted, so later blocks skip them.
        let first_try = usize::from(retried >= 3 && 2 * retried > blocks);
        blocks += front.len();
        let results = problem
            .each(&idle, &front, |search, block| solve_near(problem, search, block, first_try));
        for (block, result) in front.iter().zip(results) {
            retried += usize::from(!matches!(result, Ok(0)));
            match result {
                Ok(_) => {}
                Err(Trouble::Stuck(at)) => retry_wider(problem, block, at, &mut spare)?,
                Err(trouble) => return Err(trouble),
            }
            done += block.area.cells();
        }
        problem.monitor.advanced(done as f64 / lattice.cells() as f64);
    }
    Ok(())
}

/// Scales a length from blocks of `BLOCK_SIDE` to the narrower ones of a deep grid or a large model.
fn scaled(length: usize, problem: &Problem) -> usize {
    let cells =
        if problem.rules.rows.is_empty() { problem.rules.words / WORDS_PER_CELL } else { 1 };
    let depth_in_cells = problem.field.lattice.size[2] * cells.max(1);
    length * (BLOCK_CELLS / depth_in_cells).isqrt().clamp(MIN_BLOCK_SIDE, BLOCK_SIDE) / BLOCK_SIDE
}

/// Groups the blocks so that each comes after those left of and above it, and no two of a group
/// are within reach of the same cell.
fn wavefronts(problem: &Problem) -> impl Iterator<Item = Vec<Block>> {
    let (lattice, restrictions) = (problem.field.lattice, problem.restrictions);
    let reach = scaled(NEAR_TRIES[2].0, problem) + restrictions.reach();
    let backward = restrictions.sweeps_backward();
    let [width, height, depth] = lattice.size;
    let side = scaled(BLOCK_SIDE, problem);
    let [mut columns, mut rows] = [width, height].map(|length| (length / side).max(1));
    let fits = |cells: usize| cells * depth <= MAX_AREA_WORDS / 2 / problem.rules.words;
    let [across, down] = restrictions.binds_whole_axis();
    if across && down && fits(width * height) {
        (columns, rows) = (1, 1);
    }
    if down && fits(height * 2 * side) {
        rows = 1;
    }
    if across && fits(width * (height / rows + side)) {
        columns = 1;
    }
    // A single line of blocks grows both ways from its middle, or only one thread would have work.
    let [middle_column, middle_row] = [(columns, rows, across), (rows, columns, down)]
        .map(|(count, other, is_bound)| if other == 1 && !is_bound { count / 2 } else { 0 });
    let block = move |column: usize, row: usize| {
        let column = if backward[0] { columns - 1 - column } else { column };
        let row = if backward[1] { rows - 1 - row } else { row };
        let origin = [column * width / columns, row * height / rows, 0];
        let end = [(column + 1) * width / columns, (row + 1) * height / rows];
        let size = [end[0] - origin[0], end[1] - origin[1], depth];
        Block { area: Area { origin, size }, place: [column as i64, row as i64] }
    };
    (0..columns + 2 * (rows - 1)).flat_map(move |diagonal| {
        let mut groups: Vec<(Vec<Block>, Vec<Area>)> = Vec::new();
        let outward = |middle: usize, count: usize| {
            let both = [
                middle.checked_sub(diagonal),
                Some(middle + diagonal).filter(|&at| diagonal > 0 && at < count),
            ];
            both.into_iter().flatten()
        };
        let places: Vec<_> = if middle_column > 0 {
            outward(middle_column, columns).map(|column| (column, 0)).collect()
        } else if middle_row > 0 {
            outward(middle_row, rows).map(|row| (0, row)).collect()
        } else {
            let first_row = (diagonal + 1).saturating_sub(columns).div_ceil(2);
            (first_row..rows.min(diagonal / 2 + 1)).map(|row| (diagonal - 2 * row, row)).collect()
        };
        for (column, row) in places {
            let block = block(column, row);
            let claim = lattice.grow(&block.area, reach);
            let clear =
                |claims: &[Area]| !claims.iter().any(|other| lattice.overlap(other, &claim));
            match groups.iter_mut().find(|(_, claims)| clear(claims)) {
                Some((blocks, claims)) => {
                    blocks.push(block);
                    claims.push(claim);
                }
                None => groups.push((vec![block], vec![claim])),
            }
        }
        groups.into_iter().map(|(blocks, _)| blocks)
    })
}

/// Tries a block with each of `NEAR_TRIES`, and returns the number of the try that solved it.
fn solve_near(
    problem: &Problem,
    search: &mut Search,
    block: &Block,
    first_try: usize,
) -> Result<usize, Trouble> {
    // A field that starts from a quilt has few cells left to solve.
    let (lattice, within) = (problem.field.lattice, problem.field.lattice.within(&block.area));
    let mut cells = (0..within.cells()).map(|cell| lattice.global(&block.area, within.point(cell)));
    if cells.all(|at| problem.field.get(at).is_some()) {
        return Ok(first_try);
    }
    let mut trouble = block.area.origin;
    for (round, &(margin, stage_side)) in NEAR_TRIES.iter().enumerate().skip(first_try) {
        let area = lattice.grow(&block.area, scaled(margin, problem));
        let budget = problem.budget(block.area.cells());
        let task = Task {
            core: block.area,
            stage_side,
            fringe: if round == 0 { scaled(FRINGE, problem) } else { 0 },
            eager: round == 2,
            ..Task::new(Mode::Extend, area, budget)
        };
        let random = Random::new(problem.seed, Purpose::Block, round, block.place);
        match attempt(problem, search, &task, random) {
            Err(Trouble::Stuck(at)) => trouble = at,
            result => return result.map(|()| round),
        }
    }
    Err(Trouble::Stuck(trouble))
}

/// Alternates ever wider tries with ever longer searches for a proof that none can succeed.
fn retry_wider(
    problem: &Problem,
    block: &Block,
    mut trouble: Point,
    spare: &mut u64,
) -> Result<(), Trouble> {
    let lattice = problem.field.lattice;
    let fits = |area: &Area| area.cells() <= MAX_AREA_WORDS / problem.rules.words;
    let mut search = Search::default();
    let mut area = lattice.grow(&block.area, scaled(NEAR_TRIES[2].0, problem));
    let mut spent = 0;
    for round in 0.. {
        let mut tasks = Vec::new();
        // Proofs get a share of what the tries have used, so that neither starves the other.
        let budget = 20_000 + spent / 8;
        let suspects = proof_areas(&lattice, trouble, round).into_iter().filter(fits);
        tasks.extend(suspects.map(|suspect| Task::new(Mode::Prove, suspect, budget)));

        let wider = lattice.grow(&area, 8 + 4 * round);
        area = if fits(&wider) { wider } else { area };
        let budget = problem.budget(block.area.cells() + area.cells() / 4);
        let stage_side = FAR_STAGES[round % FAR_STAGES.len()];
        tasks.push(Task {
            core: block.area,
            stage_side,
            eager: round % 2 == 1,
            ..Task::new(Mode::Extend, area, budget)
        });

        for task in &tasks {
            let purpose = if task.mode == Mode::Prove { Purpose::Proof } else { Purpose::Rescue };
            let before = problem.monitor.work();
            let result = attempt(
                problem,
                &mut search,
                task,
                Random::new(problem.seed, purpose, round, block.place),
            );
            *spare = spare.saturating_sub(problem.monitor.work() - before + 1000);
            match result {
                Ok(()) if task.mode == Mode::Extend || task.area.size == lattice.size => {
                    return Ok(());
                }
                Ok(()) => {}
                Err(Trouble::Stuck(at)) if task.mode == Mode::Extend => {
                    (trouble, spent) = (at, spent + search.work() + 1000)
                }
                Err(Trouble::Stuck(_)) => {}
                Err(other) => return Err(other),
            }
        }
        if *spare == 0 {
            break;
        }
    }
    Err(Trouble::Stuck(trouble))
}

/// Areas that may contain the cause of a contradiction: a box around it, and a band through it along
/// each axis, since a seam or two far edges can disagree.
fn proof_areas(lattice: &Lattice, trouble: Point, round: usize) -> Vec<Area> {
    let radius = 2 << (round % 4);
    let around = |reach: Point| lattice.stretch(&Area::cell(trouble), reach, reach);
    let [width, height, depth] = lattice.size;
    let mut suspects = vec![
        around([2 * radius, 2 * radius, depth]),
        around([width, radius / 4, depth]),
        around([radius / 4, height, depth]),
    ];
    if lattice.cells() < 4 * BLOCK_SIDE * BLOCK_SIDE {
        suspects.insert(0, lattice.whole());
    }
    suspects.dedup_by_key(|suspect| suspect.size);
    suspects
}

fn attempt(
    problem: &Problem,
    search: &mut Search,
    task: &Task,
    mut random: Random,
) -> Result<(), Trouble> {
    search.solve(problem, task, &mut Mix::new(problem.target_mix), &mut random)?;
    // A proof ignores the surroundings, so its solution fits only if there are none.
    if task.mode != Mode::Prove || task.area.size == problem.field.lattice.size {
        search.commit(problem);
    }
    Ok(())
}
