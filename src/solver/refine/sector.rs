//! One pass of refinement over one sector.

use super::kinds::Gains;
use crate::error::Error;
use crate::solver::{Area, Mix, Mode, Problem, Random, Search, State, Task};

/// A block that goes wrong is thrown away, so it can be steered far harder than a first solve.
const STEERING: f32 = 4.0;
/// A block goes to the best of this many random places. Finding the very best would cost a scan.
const PLACES_COMPARED: usize = 10;
/// A block is seeded with the rarest of this many random states.
const STATES_COMPARED: usize = 24;
/// A little of the squared error rewards trading a large error for small ones, which are easier.
const SQUARE_WEIGHT: f32 = 0.02;

pub struct Sector<'a> {
    problem: &'a Problem<'a>,
    area: Area,
    random: Random,
    mix: Mix,
    /// How many more cells hold each state than should.
    excess: Vec<f32>,
    /// Scratch space for one block's changes to `excess`. It is all zero between blocks.
    changes: Vec<f32>,
}

impl<'a> Sector<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        area: Area,
        cells: f32,
        excess: Vec<f32>,
        random: Random,
    ) -> Self {
        let mix = Mix::off_by(problem.target_mix, cells, &excess, STEERING);
        Self { problem, area, random, mix, changes: vec![0.0; excess.len()], excess }
    }

    /// Spends about as much work as solving the sector once, and reports what each kind gained.
    pub fn refine(mut self, search: &mut Search, gains: &Gains) -> Result<Gains, Error> {
        let problem = self.problem;
        let (mut old, mut new) = (Vec::new(), Vec::new());
        let mut record = Gains::default();
        let mut work_left = problem.budget(self.area.cells()) / 8;
        while work_left > 0 {
            let kind = gains.draw(&mut self.random);
            let block = self.pick_block(kind.side());
            old.clear();
            problem.field.lattice.for_each(&block, |at| old.extend(problem.field.get(at)));
            old.iter().for_each(|&state| self.mix.tally(state, -1.0));

            let seeded = kind.is_seeded().then(|| self.lacking_state());
            let task = Task {
                seeded,
                ..Task::new(Mode::Replace, block, problem.budget(block.cells()) / 3)
            };
            let is_solved = search.try_solve(problem, &task, &mut self.mix, &mut self.random)?;
            new.clear();
            new.extend(search.tallied());
            let gain = is_solved.then(|| self.exchange_unless_worse(&old, &new)).flatten();
            if gain.is_some() {
                search.commit(problem);
            } else {
                new.iter().for_each(|&state| self.mix.tally(state, -1.0));
                old.iter().for_each(|&state| self.mix.tally(state, 1.0));
            }
            let work = search.work() + block.cells() as u64 / 2 + 16;
            record.record(kind, gain.unwrap_or(0.0).max(0.0), work);
            work_left = work_left.saturating_sub(work);
        }
        Ok(record)
    }

    /// A random block of the sector, more likely around a state that there is too much of.
    fn pick_block(&mut self, side: usize) -> Area {
        let field = self.problem.field;
        let shape = field.lattice.within(&self.area);
        let mut best = (f32::MIN, [0; 3]);
        for _ in 0..PLACES_COMPARED {
            let centre = shape.size.map(|length| self.random.below(length));
            if let Some(state) =
                field.get(field.lattice.global(&self.area, centre)).map(usize::from)
            {
                let surplus = self.excess[state] / self.mix.count(state);
                best = if surplus > best.0 { (surplus, centre) } else { best };
            }
        }
        let size = shape.size.map(|length| length.min(side));
        let origin = [0, 1, 2].map(|axis| {
            let low = best.1[axis] as isize - (size[axis] / 2) as isize;
            let last = (shape.size[axis] - size[axis]) as isize;
            (if shape.wrap[axis] {
                low.rem_euclid(shape.size[axis] as isize)
            } else {
                low.clamp(0, last)
            }) as usize
        });
        Area { origin: field.lattice.global(&self.area, origin), size }
    }

    /// Samples a few states, and returns the one that is furthest below its share.
    fn lacking_state(&mut self) -> State {
        let mut best = (f32::MAX, 0);
        for _ in 0..STATES_COMPARED {
            let state = self.random.below(self.excess.len());
            let surplus = self.excess[state]
                / (self.mix.count(state) - self.excess[state] + 1.0).max(1.0).sqrt();
            best = if surplus < best.0 { (surplus, state) } else { best };
        }
        best.1 as State
    }

    /// Replaces `old` by `new` in the counts unless that worsens the mix, and returns the gain. An
    /// equally good mix is accepted, since it may lead to a better one.
    fn exchange_unless_worse(&mut self, old: &[State], new: &[State]) -> Option<f32> {
        old.iter().for_each(|&state| self.changes[usize::from(state)] -= 1.0);
        new.iter().for_each(|&state| self.changes[usize::from(state)] += 1.0);
        let mut gain = 0.0;
        for state in old.iter().chain(new).map(|&state| usize::from(state)) {
            let (excess, change) = (self.excess[state], std::mem::take(&mut self.changes[state]));
            gain += excess.abs()
                - (excess + change).abs()
                - SQUARE_WEIGHT * change * (2.0 * excess + change);
        }
        (gain > -0.01).then(|| {
            old.iter().for_each(|&state| self.excess[usize::from(state)] -= 1.0);
            new.iter().for_each(|&state| self.excess[usize::from(state)] += 1.0);
            gain
        })
    }
}
