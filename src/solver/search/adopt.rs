//! Gives as many cells as possible their target state before the search begins.
//!
//! A flaw is a target that is not allowed or does not fit its neighbour's. The cells furthest from any
//! flaw go first, which leaves the seams between the draft's patches to the search. A target is
//! skipped if taking it would rule out many other targets, as half a house would.

use super::advance::{Burst, Outcome};
use super::{Decision, Search, UNDECIDED, WORK_PER_REPORT};
use crate::error::Error;
use crate::solver::{Draft, Lattice, Mix, Problem, Random, State, bits};

/// A cell's clearance is its distance to the nearest flaw, counted up to this.
const MAX_CLEARANCE: u8 = 6;
const BULK_CLEARANCE: u8 = 4;
const MAX_TARGETS_LOST: usize = 6;

impl Search {
    pub(super) fn read_targets(&mut self, lattice: &Lattice, draft: &Draft) {
        self.targets.clear();
        lattice.for_each(&self.area, |at| {
            self.targets.push(draft.targets.at(at).unwrap_or(UNDECIDED))
        });
    }

    /// Adopts the targets. A conflict remains only if there was one before, or if a target could not
    /// be undone.
    pub(super) fn adopt(
        &mut self,
        problem: &Problem,
        mix: &mut Mix,
        random: &mut Random,
    ) -> Result<(), Error> {
        if !self.propagate(problem, mix, random)? {
            return Ok(());
        }
        let clearance = self.clearance(problem);
        let mut waiting: Vec<u32> = (0..clearance.len() as u32)
            .filter(|&cell| self.agenda.wanted()[cell as usize])
            .collect();
        // Most of a draft is far from any flaw, and is much quicker to take in one go.
        self.forget_trail();
        self.decisions.push(Decision { cell: 0, state: 0, trail_mark: 0 });
        for cell in waiting
            .iter()
            .map(|&cell| cell as usize)
            .filter(|&cell| clearance[cell] >= BULK_CLEARANCE)
        {
            self.wave.decide(cell, self.targets[cell]);
        }
        if !self.propagate(problem, mix, random)? {
            self.retract();
        }
        waiting.retain(|&cell| bits::count(self.wave.set(cell as usize)) > 1);
        random.shuffle(&mut waiting);
        waiting.sort_by_key(|&cell| MAX_CLEARANCE - clearance[cell as usize]);
        let mut seen = vec![u32::MAX; clearance.len()];
        for (cell, turn) in waiting.into_iter().map(|cell| cell as usize).zip(0..) {
            if self.wave.conflict.is_some() {
                break;
            } else if !self.allows_target(cell) || bits::count(self.wave.set(cell)) == 1 {
                continue;
            }
            let state = self.targets[cell];
            self.forget_trail();
            self.decisions.push(Decision { cell, state, trail_mark: 0 });
            self.wave.decide(cell, state);
            self.effort.choices += 1;
            if !self.propagate(problem, mix, random)?
                || self.targets_lost(&mut seen, turn) > MAX_TARGETS_LOST
            {
                self.retract();
            }
        }
        self.forget_trail();
        Ok(())
    }

    /// Propagates to the end, and returns whether that came without a conflict.
    fn propagate(
        &mut self,
        problem: &Problem,
        mix: &mut Mix,
        random: &mut Random,
    ) -> Result<bool, Error> {
        loop {
            let max_work = self.reported + WORK_PER_REPORT;
            let outcome =
                self.advance(&mut Burst { problem, mix, random, max_choices: 0, max_work });
            if self.wave.work >= max_work {
                self.report(problem)?;
            }
            if outcome == Outcome::Conflict || self.wave.queue.is_empty() {
                return Ok(outcome != Outcome::Conflict);
            }
        }
    }

    /// Undoes the last target, unless the trail grew too long to be kept.
    fn retract(&mut self) {
        if !self.decisions.is_empty() {
            self.wave.conflict = None;
            self.wave.undo(0);
        }
    }

    fn allows_target(&self, cell: usize) -> bool {
        holds(self.wave.set(cell), self.targets[cell])
    }

    /// Counts the cells whose target was ruled out since the trail was emptied.
    fn targets_lost(&self, seen: &mut [u32], turn: u32) -> usize {
        let (trail, words) = (&self.wave.trail, self.wave.words);
        let entries = trail.cells[..trail.len].iter().zip(trail.sets.chunks(words));
        let is_lost = |&(&cell, before): &(&u32, &[u64])| {
            let cell = cell as usize;
            holds(before, self.targets[cell])
                && !self.allows_target(cell)
                && std::mem::replace(&mut seen[cell], turn) != turn
        };
        entries.filter(is_lost).count()
    }

    /// Returns each cell's distance to the nearest flaw.
    fn clearance(&self, problem: &Problem) -> Vec<u8> {
        let cells = self.targets.len();
        let neighbours = |cell: usize| {
            let all = &self.wave.neighbours[cell * self.wave.directions..][..self.wave.directions];
            all.iter().map(|&next| next as usize).enumerate().filter(move |&(_, next)| next < cells)
        };
        let is_flawed = |&cell: &usize| {
            let clashes = |(direction, next): (usize, usize)| {
                self.targets[next] != UNDECIDED
                    && !problem.rules.allows(self.targets[cell], direction, self.targets[next])
            };
            !self.allows_target(cell) || neighbours(cell).any(clashes)
        };
        let mut clearance = vec![MAX_CLEARANCE; cells];
        let mut front: Vec<usize> = (0..cells).filter(is_flawed).collect();
        front.iter().for_each(|&cell| clearance[cell] = 0);
        for steps in 1..MAX_CLEARANCE {
            let beside = front.iter().flat_map(|&cell| neighbours(cell)).map(|(_, next)| next);
            let is_new = |&next: &usize| {
                let is_new = clearance[next] == MAX_CLEARANCE;
                clearance[next] = clearance[next].min(steps);
                is_new
            };
            front = beside.filter(is_new).collect();
        }
        clearance
    }
}

fn holds(set: &[u64], target: State) -> bool {
    target != UNDECIDED && bits::contains(set, target.into())
}
