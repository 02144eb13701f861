//! Moves a solved field's mix toward the target: small blocks are solved again, and kept only if
//! the mix comes closer.
//!
//! Each pass cuts the field into sectors that are refined apart. Every sector answers for its
//! share of the whole field's error, so whatever the sectors gain, the field gains.

use std::sync::Mutex;

use super::{
    Area, Lattice, Mix, Mode, Outcome, Problem, Purpose, Random, Search, State, Task, Trouble,
};

const SECTOR_SIDE: usize = 64;
/// For each effort, the most passes over the field, and the distance that is close enough.
const EFFORTS: [(usize, f32); 5] = [
    (6, 0.03),
    (16, 0.012),
    (50, 0.008),
    (150, 0.004),
    (400, 0.0),
];

pub fn refine(problem: &Problem, effort: u8) -> Result<(), Trouble> {
    let lattice = problem.field.lattice;
    let (passes, close_enough) = EFFORTS[usize::from(effort) - 1];
    let passes = crate::tune!("PASSES", 0).max(0.0) as usize + passes;
    let idle = Mutex::default();
    for pass in 0..passes {
        let (total, excess) = excess(problem);
        if excess.iter().map(|excess| excess.abs()).sum::<f32>() <= 2.0 * total * close_enough {
            break;
        }
        let mut random = Random::new(problem.seed, Purpose::Refine, pass, [-1; 2]);
        let sectors = sectors(&lattice, problem.restrictions.reach(), &mut random);
        let results = problem.each(&idle, &sectors, |search, sector| {
            let share = sector.cells() as f32 / lattice.cells() as f32;
            let excess = excess.iter().map(|excess| excess * share).collect();
            let place = [sector.origin[0] as i64, sector.origin[1] as i64];
            let mut random = Random::new(problem.seed, Purpose::Refine, pass, place);
            refine_sector(problem, search, sector, total * share, excess, &mut random)
        });
        results.into_iter().collect::<Result<(), _>>()?;
        problem.monitor.advanced((pass + 1) as f64 / passes as f64);
    }
    Ok(())
}

/// The number of cells, and how many more of them hold each state than should.
fn excess(problem: &Problem) -> (f32, Vec<f32>) {
    let lattice = problem.field.lattice;
    let mut counts = vec![0_u32; problem.rules.states];
    lattice.for_each(&lattice.whole(), |at| {
        if let Some(state) = problem.field.get(at) {
            counts[usize::from(state)] += 1;
        }
    });
    let total = counts.iter().sum::<u32>() as f32;
    let shares = &problem.targets.shares;
    (
        total,
        counts
            .iter()
            .zip(shares)
            .map(|(&count, share)| count as f32 - share * total)
            .collect(),
    )
}

/// Cuts the field at a random offset, leaving `gap` cells between sectors that nobody writes.
fn sectors(lattice: &Lattice, gap: usize, random: &mut Random) -> Vec<Area> {
    let [columns, rows] = [0, 1].map(|axis| {
        let length = lattice.size[axis];
        let count = length / SECTOR_SIDE;
        if count < 2 {
            return vec![(0, length as isize)];
        }
        let shift = random.below(SECTOR_SIDE);
        let start = |sector: usize| (sector * length / count) as isize - shift as isize;
        let sectors = 0..count + usize::from(!lattice.wrap[axis]);
        sectors
            .map(|sector| (start(sector), start(sector + 1) - gap as isize))
            .collect()
    });
    let depth = lattice.size[2] as isize;
    let areas = rows.iter().flat_map(|y| {
        columns
            .iter()
            .map(|x| lattice.area([x.0, y.0, 0], [x.1, y.1, depth]))
    });
    areas.filter(|area| area.cells() > 0).collect()
}

/// Spends about as much work as solving the sector once.
fn refine_sector(
    problem: &Problem,
    search: &mut Search,
    sector: &Area,
    total: f32,
    excess: Vec<f32>,
    random: &mut Random,
) -> Result<(), Trouble> {
    let lattice = problem.field.lattice;
    let mut mix = Mix::off_by(problem.targets, total, &excess, crate::tune!("RGAIN", 4.0));
    let mut ledger = Ledger {
        changes: vec![0.0; excess.len()],
        excess,
    };
    let (mut old, mut new) = (Vec::new(), Vec::new());
    let side = crate::tune!("RSIDE", 6) as usize + random.below(crate::tune!("RVAR", 5) as usize);
    let budget = problem.budget(sector.cells()) / 8;
    let mut work = 0;
    while work < budget {
        let block = pick_block(problem, sector, side, &ledger.excess, random);
        old.clear();
        lattice.for_each(&block, |at| old.extend(problem.field.get(at)));
        old.iter().for_each(|&state| mix.tally(state, -1.0));

        let task = Task::new(
            Mode::Replace,
            block,
            (problem.budget(block.cells()) as f32 * crate::tune!("RBUDGET", 0.1)) as u64,
        );
        let outcome = search.solve(problem, &task, &mut mix, random);
        work += search.work() + 16;
        new.clear();
        new.extend(search.tallied());
        match outcome {
            Outcome::Stopped => return Err(Trouble::Stopped),
            Outcome::Solved if ledger.exchange_if_closer(&old, &new) => search.commit(problem),
            _ => {
                new.iter().for_each(|&state| mix.tally(state, -1.0));
                old.iter().for_each(|&state| mix.tally(state, 1.0));
            }
        }
    }
    Ok(())
}

/// A random block of the sector, more likely around a state that there is too much of.
fn pick_block(
    problem: &Problem,
    sector: &Area,
    side: usize,
    excess: &[f32],
    random: &mut Random,
) -> Area {
    let lattice = problem.field.lattice;
    let shape = lattice.within(sector);
    let mut centre = [0; 3];
    for _ in 0..crate::tune!("RPICK", 4) as usize {
        centre = shape.size.map(|length| random.below(length));
        let state = problem.field.get(lattice.global(sector, centre));
        if state.is_some_and(|state| excess[usize::from(state)] > 0.5) {
            break;
        }
    }
    let size = shape.size.map(|length| length.min(side));
    let origin = [0, 1, 2].map(|axis| {
        let low = centre[axis] as isize - (size[axis] / 2) as isize;
        let last = (shape.size[axis] - size[axis]) as isize;
        if shape.wrap[axis] {
            low.rem_euclid(shape.size[axis] as isize) as usize
        } else {
            low.clamp(0, last) as usize
        }
    });
    Area {
        origin: lattice.global(sector, origin),
        size,
    }
}

/// How many more cells of a sector hold each state than should.
struct Ledger {
    excess: Vec<f32>,
    /// All zero between calls.
    changes: Vec<f32>,
}

impl Ledger {
    fn exchange_if_closer(&mut self, old: &[State], new: &[State]) -> bool {
        old.iter()
            .for_each(|&state| self.changes[usize::from(state)] -= 1.0);
        new.iter()
            .for_each(|&state| self.changes[usize::from(state)] += 1.0);
        let mut growth = 0.0;
        let square = crate::tune!("RSQ", 0.0);
        for state in old.iter().chain(new).map(|&state| usize::from(state)) {
            let (excess, change) = (self.excess[state], std::mem::take(&mut self.changes[state]));
            growth +=
                (excess + change).abs() - excess.abs() + square * change * (2.0 * excess + change);
        }
        // Equal mixes are kept too: drifting sideways opens new ways down.
        let closer = growth < crate::tune!("RTEMP", 0.01);
        if closer {
            old.iter()
                .for_each(|&state| self.excess[usize::from(state)] -= 1.0);
            new.iter()
                .for_each(|&state| self.excess[usize::from(state)] += 1.0);
        }
        closer
    }
}
