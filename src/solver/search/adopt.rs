//! Gives as many cells as possible their target state before the search begins.
//!
//! A flaw is a target that is not allowed or does not fit its neighbour's. The cells furthest from any
//! flaw go first, which leaves the seams between the draft's patches to the search. A target is
//! skipped if taking it would rule out many other targets, as half a house would.

use super::advance::{Step, Stretch};
use super::{Level, Search, UNDECIDED};
use crate::solver::{Draft, Lattice, Mix, Problem, Random, State, bits};

/// A cell's clearance is its distance to the nearest flaw, counted up to this.
const MAX_TRUST: u8 = 6;
const BULK_TRUST: u8 = 4;
const MAX_ROBBED: usize = 6;

impl Search {
    pub(super) fn read_wishes(&mut self, lattice: &Lattice, draft: &Draft) {
        self.wishes.clear();
        lattice
            .for_each(&self.area, |at| self.wishes.push(draft.wishes.at(at).unwrap_or(UNDECIDED)));
    }

    /// Adopts the targets. A conflict remains only if there was one before, or if a target could not
    /// be undone.
    pub(super) fn adopt(&mut self, problem: &Problem, mix: &mut Mix, random: &mut Random) {
        if !self.propagate(problem, mix, random) {
            return;
        }
        let trust = self.trust(problem);
        let mut waiting: Vec<u32> =
            (0..trust.len() as u32).filter(|&cell| self.agenda.wanted()[cell as usize]).collect();
        // Most of a draft is far from any flaw, and is much quicker to take in one go.
        self.forget_trail();
        self.levels.push(Level { cell: 0, state: 0, trail_mark: 0 });
        for cell in
            waiting.iter().map(|&cell| cell as usize).filter(|&cell| trust[cell] >= BULK_TRUST)
        {
            self.wave.decide(cell, self.wishes[cell]);
        }
        if !self.propagate(problem, mix, random) {
            self.retract();
        }
        waiting.retain(|&cell| bits::count(self.wave.set(cell as usize)) > 1);
        random.shuffle(&mut waiting);
        waiting.sort_by_key(|&cell| MAX_TRUST - trust[cell as usize]);
        let mut seen = vec![u32::MAX; trust.len()];
        for (cell, turn) in waiting.into_iter().map(|cell| cell as usize).zip(0..) {
            if self.wave.conflict.is_some() {
                break;
            } else if !self.may_have_wish(cell) || bits::count(self.wave.set(cell)) == 1 {
                continue;
            }
            let state = self.wishes[cell];
            self.forget_trail();
            self.levels.push(Level { cell, state, trail_mark: 0 });
            self.wave.decide(cell, state);
            self.effort.choices += 1;
            if !self.propagate(problem, mix, random) || self.robbed(&mut seen, turn) > MAX_ROBBED {
                self.retract();
            }
        }
        self.forget_trail();
    }

    /// Propagates to the end, and returns whether that came without a conflict.
    fn propagate(&mut self, problem: &Problem, mix: &mut Mix, random: &mut Random) -> bool {
        self.advance(&mut Stretch { problem, mix, random, max_choices: 0, max_work: u64::MAX })
            != Step::Conflict
    }

    /// Undoes the last target, unless the trail grew too long to be kept.
    fn retract(&mut self) {
        if !self.levels.is_empty() {
            self.wave.conflict = None;
            self.wave.undo(0);
        }
    }

    fn may_have_wish(&self, cell: usize) -> bool {
        holds(self.wave.set(cell), self.wishes[cell])
    }

    /// Counts the cells whose target was ruled out since the trail was emptied.
    fn robbed(&self, seen: &mut [u32], turn: u32) -> usize {
        let (trail, words) = (&self.wave.trail, self.wave.words);
        let entries = trail.cells[..trail.len].iter().zip(trail.sets.chunks(words));
        let is_robbed = |&(&cell, before): &(&u32, &[u64])| {
            let cell = cell as usize;
            holds(before, self.wishes[cell])
                && !self.may_have_wish(cell)
                && std::mem::replace(&mut seen[cell], turn) != turn
        };
        entries.filter(is_robbed).count()
    }

    /// Returns each cell's distance to the nearest flaw.
    fn trust(&self, problem: &Problem) -> Vec<u8> {
        let cells = self.wishes.len();
        let neighbours = |cell: usize| {
            let all = &self.wave.neighbours[cell * self.wave.directions..][..self.wave.directions];
            all.iter().map(|&next| next as usize).enumerate().filter(move |&(_, next)| next < cells)
        };
        let is_flawed = |&cell: &usize| {
            let clashes = |(direction, next): (usize, usize)| {
                self.wishes[next] != UNDECIDED
                    && !problem.rules.allows(self.wishes[cell], direction, self.wishes[next])
            };
            !self.may_have_wish(cell) || neighbours(cell).any(clashes)
        };
        let mut trust = vec![MAX_TRUST; cells];
        let mut front: Vec<usize> = (0..cells).filter(is_flawed).collect();
        front.iter().for_each(|&cell| trust[cell] = 0);
        for steps in 1..MAX_TRUST {
            let beside = front.iter().flat_map(|&cell| neighbours(cell)).map(|(_, next)| next);
            let is_new = |&next: &usize| {
                let is_new = trust[next] == MAX_TRUST;
                trust[next] = trust[next].min(steps);
                is_new
            };
            front = beside.filter(is_new).collect();
        }
        trust
    }
}

fn holds(set: &[u64], wish: State) -> bool {
    wish != UNDECIDED && bits::contains(set, wish.into())
}
