//! Sets an area up: restrictions first, then the surroundings, then the cells to keep.

use super::advance::{Burst, Outcome};
use super::{ABSENT, Search, UNDECIDED, WORK_PER_REPORT};
use crate::geometry::reverse;
use crate::solver::{
    Area, Cells, Heuristic, Lattice, Mix, Mode, Problem, Purpose, Random, Task, Trouble, bits,
};

/// A cell propagates once an eighth of the states are left, within these bounds. Wider cells rule
/// out almost nothing, and make up most revisions.
const MIN_THRESHOLD: usize = 8;
const MAX_THRESHOLD: usize = 36;
/// Most rules need even less propagation, so a first try starts with a threshold within these bounds.
const LAZY_THRESHOLDS: (usize, usize) = (3, 12);

/// The last starting sets that were propagated. Most blocks of a large grid start alike.
#[derive(Default)]
pub struct StartCache {
    shape: Option<Lattice>,
    before: Vec<u64>,
    after: Vec<u64>,
}

impl Search {
    /// Shows what the restrictions alone leave of an area, or the conflict that they lead to.
    pub fn preview<R>(
        &mut self,
        problem: &Problem,
        area: &Area,
        inspect: impl FnOnce(&Cells) -> R,
    ) -> Result<R, Trouble> {
        self.load(problem, &Task::new(Mode::Prove, *area, 0), &mut Mix::new(problem.target_mix))?;
        Ok(inspect(&self.cells(problem)))
    }

    pub(super) fn load(
        &mut self,
        problem: &Problem,
        task: &Task,
        mix: &mut Mix,
    ) -> Result<(), Trouble> {
        let rules = problem.rules;
        let cells = task.area.cells();
        self.reset(problem, task);
        self.report(problem)?;
        problem.restrictions.start(&mut self.cells(problem));
        for (state, set) in self.states.iter_mut().zip(self.wave.sets.chunks(rules.words)) {
            *state = if set.iter().all(|&word| word == 0) { ABSENT } else { UNDECIDED };
        }
        // A replaced area is narrowed mostly by its surroundings, so this would be wasted on it.
        if task.mode != Mode::Replace {
            self.propagate_starts(problem, task.mode, mix)?;
        }
        if let Some(conflict) = self.wave.conflict.take() {
            return Err(Trouble::Impossible(self.area, self.locate(problem, conflict)));
        }

        // Rules learned from a sample are known to have a solution, so a first try can propagate less
        // and rank cells roughly. With an anchor it cannot: there the lowest entropy marks the few
        // choices that decide the whole picture.
        let is_anchored = problem.restrictions.binds_whole_axis().contains(&true);
        let is_lazy =
            mix.is_measured() && !is_anchored && !task.eager && task.stage_side == usize::MAX;
        self.recovery.threshold = if task.eager {
            usize::MAX
        } else {
            (rules.states / 8).clamp(MIN_THRESHOLD, MAX_THRESHOLD)
        };
        self.wave.threshold = match task.mode {
            Mode::Extend if is_lazy => {
                (rules.states / 256).clamp(LAZY_THRESHOLDS.0, LAZY_THRESHOLDS.1)
            }
            _ => self.recovery.threshold,
        };
        self.agenda.order.is_rough = is_lazy && problem.heuristic == Heuristic::Entropy;
        self.revise_cost = problem.restrictions.revise_cost(&task.area);
        if let Some(state) = task.seeded {
            let mut only = vec![0; rules.words];
            bits::insert(&mut only, state.into());
            self.wave.limit(self.wave.shape.index(task.area.size.map(|length| length / 2)), &only);
        }
        if self.surrounded {
            self.fit_surroundings(problem)?;
        }
        self.forget_trail();
        self.starts.clone_from(&self.wave.sets);
        if task.mode == Mode::Extend {
            self.keep_solved_cells(problem, mix);
        }
        self.wave.work = cells as u64 * (1 + rules.words as u64 / 8) / 4;
        Ok(self.report(problem)?)
    }

    fn reset(&mut self, problem: &Problem, task: &Task) {
        let cells = task.area.cells();
        self.area = task.area;
        (self.wave.work, self.reported) = (0, 0);
        self.surrounded = task.mode != Mode::Prove;
        self.wave.reset(problem.field.lattice.within(&task.area), problem.rules);
        self.agenda.reset(cells);
        self.recovery.reset(task.mode, cells);
        if problem.field.links.is_some() {
            // Graphs of one size need not be alike.
            self.start_cache.shape = None;
            self.conflicts.reset(cells);
        }
        self.states.resize(cells, UNDECIDED);
        self.touched.reset(cells);
        self.closed.resize(cells + 1, 0);
        self.decisions.clear();
        if let Some(draft) = &problem.draft {
            self.read_targets(&problem.field.lattice, draft);
        }
        (self.decided, self.revise_cost) = (0, 0);
    }

    /// Propagates the restrictions and the model's dead ends in full.
    fn propagate_starts(
        &mut self,
        problem: &Problem,
        mode: Mode,
        mix: &mut Mix,
    ) -> Result<(), Trouble> {
        if self.wave.conflict.is_some()
            || (self.wave.queue.is_empty() && !problem.rules.has_dead_ends)
        {
            return Ok(());
        }
        let cache = &mut self.start_cache;
        if cache.shape == Some(self.wave.shape) && cache.before == self.wave.sets {
            while self.wave.queue.pop().is_some() {}
            self.wave.sets.copy_from_slice(&cache.after);
        } else {
            cache.shape = None;
            cache.before.clone_from(&self.wave.sets);
            if problem.rules.has_dead_ends {
                let present = (0..self.states.len()).filter(|&cell| self.states[cell] != ABSENT);
                present.for_each(|cell| self.wave.queue.push(cell));
            }
            self.wave.threshold = usize::MAX;
            let random = &mut Random::new(0, Purpose::Proof, 0, [0; 2]);
            while !self.wave.queue.is_empty() {
                let max_work = self.wave.work + WORK_PER_REPORT;
                let mut no_choices = Burst { problem, mix, random, max_choices: 0, max_work };
                if self.advance(&mut no_choices) == Outcome::Conflict {
                    return Ok(());
                }
                // Outside proofs, the threads decide whether the cache saves this work, so it
                // must not count.
                let work = std::mem::take(&mut self.wave.work);
                problem.monitor.note(if mode == Mode::Prove { work } else { 0 })?;
                if !self.wave.queue.is_empty() {
                    problem.monitor.advanced(0.0);
                }
            }
            self.start_cache.shape = Some(self.wave.shape);
            self.start_cache.after.clone_from(&self.wave.sets);
        }
        // The same cells must be touched in the same order whether or not the cache was used.
        self.wave.trail.len = 0;
        self.touched.reset(self.states.len());
        for cell in 0..self.states.len() {
            if bits::count(self.wave.set(cell)) == 1 {
                self.touched.add(cell);
            }
        }
        Ok(())
    }

    fn fit_surroundings(&mut self, problem: &Problem) -> Result<(), Trouble> {
        let mut scratch = Vec::new();
        for index in 0..self.wave.exits.len() {
            let exit = self.wave.exits[index];
            let outside = problem.field.lattice.shift(self.area.origin, exit.offset);
            if let Some(state) = outside.and_then(|at| problem.field.get(at)) {
                self.wave.limit(
                    exit.cell,
                    problem.rules.beside(state, reverse(exit.direction), &mut scratch),
                );
            }
        }
        match self.wave.conflict.take() {
            Some(conflict) => Err(Trouble::Stuck(self.locate(problem, conflict).cell)),
            None => Ok(()),
        }
    }

    fn keep_solved_cells(&mut self, problem: &Problem, mix: &mut Mix) {
        let mut cell = 0;
        problem.field.lattice.for_each(&self.area, |at| {
            if let Some(state) = problem.field.get(at) {
                self.agenda.want(cell);
                let set = self.wave.set_mut(cell);
                // This always holds, since the cell was solved under the same restrictions.
                if bits::contains(set, state.into()) {
                    for (index, word) in set.iter_mut().enumerate() {
                        *word = u64::from(index == usize::from(state) / 64) << (state % 64);
                    }
                    self.states[cell] = state;
                    self.decided += 1;
                    mix.tally(state, 1.0);
                }
            }
            cell += 1;
        });
        let directions = self.wave.directions;
        for cell in (0..self.states.len()).filter(|&cell| self.agenda.wanted()[cell]) {
            let neighbours = &self.wave.neighbours[cell * directions..][..directions];
            if neighbours.iter().any(|&next| self.states.get(next as usize) == Some(&UNDECIDED)) {
                self.wave.queue.push(cell);
            }
        }
    }
}
