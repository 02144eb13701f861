//! Finds blocks that recur too often, and solves them again with one of their cells changed.

use std::hash::Hash;

use ahash::{AHashMap, RandomState};

use super::{Added, Builder, ConstraintKind, require};
use crate::error::Error;
use crate::limits::MAX_BLOCK_SIDE;
use crate::run::goal::margin;
use crate::run::plan::values::ValueSet;
use crate::run::repair::repairer::Repairer;
use crate::solver::{Area, Lattice, Monitor, Point};

/// Blocks are counted in bands, so that a run can be stopped between them.
const PLACES_PER_BAND: usize = 1 << 14;
const MAX_PASSES: usize = 12;
/// The work that one pass may take for each cell of the picture, and on top of that.
const WORK_PER_CELL: u64 = 60;
const WORK_PER_PASS: u64 = 2_000_000;

/// A block's identity. At 128 bits, two blocks that differ never share one in practice, and the
/// table stays small whatever the block's size.
type Fingerprint = (u64, u64);

/// How often each block of one size occurs.
struct BlockCounts {
    size: Point,
    limit: usize,
    /// The places that a block can take.
    places: Lattice,
    counts: AHashMap<Fingerprint, usize>,
    /// Occurrences beyond the limit.
    excess: usize,
}

pub fn add(plan: &mut Builder, width: usize, height: usize, limit: usize) -> Added {
    require(
        [width, height].iter().all(|side| (1..=MAX_BLOCK_SIDE).contains(side)),
        format!("a block is {width}x{height}; use sides from 1 to {MAX_BLOCK_SIDE}"),
    )?;
    require(limit > 0, "every block occurs at least once; use a limit of 1 or more")?;
    plan.require_tracked_size()?;
    plan.repeat_limits.push(([width, height, 1], limit));
    Ok(ConstraintKind::Soft)
}

/// Runs once all goals are met, and returns the occurrences that are still beyond their limits.
pub fn reduce(repairer: &mut Repairer) -> Result<usize, Error> {
    let mut tallies = Vec::new();
    for &(size, limit) in &repairer.run.plan.repeat_limits {
        tallies.push(BlockCounts::new(repairer, size, limit)?);
    }
    tallies.retain(|tally| tally.places.cells() > 0);
    let excess = |tallies: &[BlockCounts]| tallies.iter().map(|tally| tally.excess).sum::<usize>();
    let mut idle_passes = 0;
    for pass in 0..MAX_PASSES {
        let before = excess(&tallies);
        if before == 0 || idle_passes == 3 {
            break;
        }
        for which in 0..tallies.len() {
            thin_out(repairer, &mut tallies, which, pass)?;
        }
        idle_passes = if excess(&tallies) * 50 > before * 49 { idle_passes + 1 } else { 0 };
    }
    Ok(excess(&tallies))
}

/// One pass over the blocks of one size, in random order.
fn thin_out(
    repairer: &mut Repairer,
    tallies: &mut [BlockCounts],
    which: usize,
    pass: usize,
) -> Result<(), Error> {
    let (plan, places) = (repairer.run.plan, tallies[which].places);
    let mut order: Vec<u32> = (0..places.cells() as u32).collect();
    repairer.random.shuffle(&mut order);
    let max_work =
        repairer.run.control.work() + WORK_PER_PASS + WORK_PER_CELL * places.cells() as u64;
    for place in order.into_iter().map(|index| places.point(index as usize)) {
        let tally = &tallies[which];
        if tally.excess == 0 || repairer.run.control.work() > max_work {
            break;
        }
        repairer.run.note(0)?;
        if !tally
            .fingerprints(repairer, &Area::cell(place))
            .iter()
            .any(|print| tally.counts[print] > tally.limit)
        {
            continue;
        }
        let offset = tally.size.map(|side| repairer.random.below(side) as isize);
        let Some(at) = plan.picture.shift(place, offset) else {
            continue;
        };
        let others = ValueSet::except(plan.value(repairer.run.field, at).as_slice());
        let windows =
            plan.windows.over_area(&Area::cell(at), margin(&mut repairer.random, 2 * pass));
        let changed = plan.windows.area_under(&windows);
        let fingerprints = |repairer: &mut Repairer, tallies: &[BlockCounts]| -> Vec<_> {
            tallies
                .iter()
                .map(|tally| tally.fingerprints(repairer, &tally.places_over(&changed)))
                .collect()
        };
        let old = fingerprints(repairer, tallies);
        let Some(trial) = repairer.attempt(windows, &[(at, &others)])? else {
            continue;
        };
        let new = fingerprints(repairer, tallies);
        let exchange = |tallies: &mut [BlockCounts],
                        out: &[Vec<Fingerprint>],
                        into: &[Vec<Fingerprint>]|
         -> isize {
            tallies
                .iter_mut()
                .zip(out)
                .zip(into)
                .map(|((tally, out), into)| tally.exchange(out, into))
                .sum()
        };
        let helps = exchange(tallies, &old, &new) < 0 && trial.meets_goals();
        if !repairer.conclude(trial, helps) {
            exchange(tallies, &new, &old);
        }
    }
    Ok(())
}

impl BlockCounts {
    fn new(repairer: &mut Repairer, size: Point, limit: usize) -> Result<Self, Error> {
        let picture = repairer.run.plan.picture;
        let along = |axis: usize| {
            if picture.wrap[axis] {
                picture.size[axis]
            } else {
                (picture.size[axis] + 1).saturating_sub(size[axis])
            }
        };
        let places = Lattice { size: [0, 1, 2].map(along), ..picture };
        let mut tally = Self { size, limit, places, counts: AHashMap::new(), excess: 0 };
        let [width, height, depth] = places.size;
        let rows = (PLACES_PER_BAND / width.max(1)).max(size[1]);
        for z in (0..depth).filter(|_| width > 0) {
            for y in (0..height).step_by(rows) {
                let band = Area { origin: [0, y, z], size: [width, rows.min(height - y), 1] };
                let fingerprints = tally.fingerprints(repairer, &band);
                tally.exchange(&[], &fingerprints);
                repairer.run.note(0)?;
            }
        }
        Ok(tally)
    }

    /// The places of the blocks that touch an area of the picture.
    fn places_over(&self, area: &Area) -> Area {
        let low = [0, 1, 2].map(|axis| area.origin[axis] as isize + 1 - self.size[axis] as isize);
        self.places.area(low, [0, 1, 2].map(|axis| (area.origin[axis] + area.size[axis]) as isize))
    }

    /// The fingerprints of the blocks that count, at these places.
    fn fingerprints(&self, repairer: &mut Repairer, places: &Area) -> Vec<Fingerprint> {
        let (plan, field) = (repairer.run.plan, repairer.run.field);
        let [width, height, _] = self.size;
        let stride = places.size[0] + width - 1;
        let mut fingerprints = Vec::new();
        for z in 0..places.size[2] {
            let (mut values, mut pinned) = (Vec::new(), Vec::new());
            for y in 0..places.size[1] + height - 1 {
                for x in 0..stride {
                    let at =
                        plan.picture.shift(places.origin, [x as isize, y as isize, z as isize]);
                    values.push(at.and_then(|at| plan.value(field, at)));
                    pinned.push(
                        plan.limits.vary() && at.is_some_and(|at| plan.limits.on(at, |_| {})),
                    );
                }
            }
            let mut block = Vec::new();
            for start in
                (0..places.size[1]).flat_map(|y| (0..places.size[0]).map(move |x| y * stride + x))
            {
                let rows =
                    (0..height).map(|row| start + row * stride).map(|from| from..from + width);
                block.clear();
                rows.clone().for_each(|row| block.extend(values[row].iter().flatten().copied()));
                let is_varied =
                    block.len() == width * height && block.iter().any(|&value| value != block[0]);
                if is_varied && rows.flatten().any(|cell| !pinned[cell]) {
                    fingerprints.push(fingerprint(&block));
                }
            }
        }
        repairer.site().spend(places.cells() * (2 + width * height / 8));
        fingerprints
    }

    /// Replaces the blocks `out` with the blocks `into`, and returns how much the excess grew.
    fn exchange(&mut self, out: &[Fingerprint], into: &[Fingerprint]) -> isize {
        let before = self.excess;
        for print in out {
            let count = self.counts.entry(*print).or_default();
            self.excess -= usize::from(*count > self.limit);
            *count -= 1;
            if *count == 0 {
                self.counts.remove(print);
            }
        }
        for print in into {
            let count = self.counts.entry(*print).or_default();
            *count += 1;
            self.excess += usize::from(*count > self.limit);
        }
        self.excess as isize - before as isize
    }
}

fn fingerprint(block: &impl Hash) -> Fingerprint {
    let half = |seed| RandomState::with_seeds(seed, !seed, 3 * seed, 5 * seed).hash_one(block);
    (half(1), half(2))
}
