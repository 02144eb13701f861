//! What to do about a contradiction: take back a few choices, then clear the area and try again.

use super::{ABSENT, Search, UNDECIDED};
use crate::solver::{Area, Conflict, Mode, Point, Problem, Task, Trouble, bits};

/// Backtracking handles this many contradictions without progress. The next one causes a repair.
const PATIENCE: usize = 3;
/// Repairs are a sign of too little propagation, so each raises its threshold toward this.
const CAUTIOUS_THRESHOLD: usize = 14;
/// Choices that stay on the trail outside a proof. Backtracking never gets deeper in practice,
/// and a short trail stays in the cache.
const KEPT_DECISIONS: usize = 32;
/// A trail this long forgets its oldest choices, and a proof can then only find solutions.
const MAX_TRAIL_WORDS: usize = 1 << 24;

#[derive(Default)]
pub struct Recovery {
    /// Whether running out of choices would prove that the area has no solution.
    complete: bool,
    keeps_all_decisions: bool,
    has_repaired: bool,
    /// Each contradiction raises the propagation threshold toward this.
    pub threshold: usize,
    /// The most cells decided at once since the last repair.
    peak: usize,
    /// Contradictions since that peak.
    failures: usize,
    /// How often the area around each cell has been cleared.
    pub times_cleared: Vec<u8>,
    /// Repairs that cleared the whole area.
    pub restarts: usize,
}

impl Recovery {
    pub fn reset(&mut self, mode: Mode, cells: usize) {
        let mut times_cleared = std::mem::take(&mut self.times_cleared);
        times_cleared.clear();
        times_cleared.resize(cells, 0);
        let proving = mode == Mode::Prove;
        *self = Self {
            complete: proving,
            keeps_all_decisions: proving,
            times_cleared,
            ..Self::default()
        };
    }
}

impl Search {
    pub(super) fn recover(&mut self, problem: &Problem, task: &Task) -> Result<(), Trouble> {
        let Some(conflict) = self.wave.conflict.take() else {
            return Ok(());
        };
        if self.decisions.is_empty() && self.recovery.complete {
            return Err(Trouble::Impossible(self.area, self.locate(problem, conflict)));
        }
        let proving = task.mode == Mode::Prove;
        // What fails before any choice cannot be repaired, unless it comes from cells that were kept.
        let is_hopeless = self.decisions.is_empty()
            && (proving || (task.mode == Mode::Replace && !self.recovery.has_repaired));
        if self.wave.work > task.budget || self.recovery.restarts > 1 || is_hopeless {
            return Err(Trouble::Stuck(self.locate(problem, conflict).cell));
        }
        if self.decided > self.recovery.peak {
            (self.recovery.peak, self.recovery.failures) = (self.decided, 0);
        }
        self.recovery.failures += 1;
        self.wave.threshold += usize::from(self.wave.threshold < self.recovery.threshold);

        if proving && problem.field.links.is_some() && self.conflicts.note(&conflict) {
            // Starting over bans nothing, so the search stays complete.
            let mark = self.decisions[0].trail_mark;
            self.decisions.clear();
            self.touched.collect_undone(&self.wave.trail, mark);
            self.wave.undo(mark);
            return Ok(());
        }
        let Some(decision) = self.decisions.pop() else {
            // Nothing is undone, so the queue stays as it is. The repair queues the cell whose
            // propagation was interrupted.
            self.repair(problem, conflict.source);
            return Ok(());
        };
        self.touched.collect_undone(&self.wave.trail, decision.trail_mark);
        self.wave.undo(decision.trail_mark);
        if proving || self.recovery.failures <= PATIENCE {
            self.effort.backtracks += 1;
            self.wave.ban(decision.cell, decision.state);
        } else {
            self.repair(problem, conflict.source);
        }
        Ok(())
    }

    /// Clears a box around `centre`, the larger the more often that place has failed.
    fn repair(&mut self, problem: &Problem, centre: usize) {
        self.effort.repairs += 1;
        self.recovery.has_repaired = true;
        if self.wave.threshold < CAUTIOUS_THRESHOLD {
            self.wave.threshold += 2;
        }
        self.forget_trail();
        let shape = self.wave.shape;
        let times_cleared = self.recovery.times_cleared[centre];
        let radius = 3 + usize::from(times_cleared) / 2 + usize::from(times_cleared).pow(2) / 50;
        (self.recovery.peak, self.recovery.failures) = (0, 0);
        if let Some(links) = &problem.field.links {
            return self.clear_ball(
                links,
                centre,
                4 * radius * radius,
                times_cleared.saturating_add(1),
            );
        }
        let cleared = shape.grow(&Area::cell(shape.point(centre)), radius);
        self.recovery.restarts += usize::from(cleared.size == shape.size);

        // Undecided cells next to the box were narrowed by what is in it, so they start over too.
        let loosened = shape.grow(&cleared, 1);
        shape.for_each(&loosened, |at| {
            let cell = shape.index(at);
            if shape.local(&cleared, at).is_some() {
                self.recovery.times_cleared[cell] =
                    self.recovery.times_cleared[cell].max(times_cleared.saturating_add(1));
                self.reopen(cell);
            } else if self.states[cell] == UNDECIDED {
                self.reopen(cell);
            }
        });
        // Only reopened cells and their neighbours need to propagate again.
        let directions = self.wave.directions;
        shape.for_each(&shape.grow(&loosened, 1), |at| {
            let cell = shape.index(at);
            let neighbours = &self.wave.neighbours[cell * directions..][..directions];
            let reopened = |&next: &u32| self.touched.contains(next as usize);
            if (self.touched.contains(cell) || neighbours.iter().any(reopened))
                && (1..=self.wave.threshold).contains(&bits::count(self.wave.set(cell)))
            {
                self.wave.queue.push(cell);
            }
        });
        self.wave.work += (loosened.cells() * (1 + self.wave.words / 8) / 2) as u64;
    }

    pub(super) fn reopen(&mut self, cell: usize) {
        if self.states[cell] != ABSENT {
            let words = self.wave.words;
            self.wave.set_mut(cell).copy_from_slice(&self.starts[cell * words..][..words]);
            self.touched.add(cell);
        }
    }

    /// Makes all that has happened so far final.
    pub(super) fn forget_trail(&mut self) {
        self.touched.collect(&self.wave.trail);
        self.touched.release(std::mem::take(&mut self.wave.trail.len));
        self.decisions.clear();
    }

    /// Frees trail entries that no undo will need, and lengthens the trail if that is not enough.
    #[cold]
    pub(super) fn make_trail_room(&mut self) {
        let (trail, words) = (&self.wave.trail, self.wave.words);
        if trail.len + self.wave.directions <= trail.cells.len() {
            return;
        }
        let may_grow = trail.cells.len() * words <= MAX_TRAIL_WORDS / 2;
        if self.decisions.is_empty() {
            self.forget_trail();
        } else {
            if !may_grow {
                self.recovery.complete = false;
                self.recovery.keeps_all_decisions = false;
            }
            if !self.recovery.keeps_all_decisions {
                self.decisions.drain(..self.decisions.len().saturating_sub(KEPT_DECISIONS));
            }
            let unneeded = self.touched.release(self.decisions[0].trail_mark);
            self.wave.trail.forget_first(unneeded, self.wave.words);
            self.decisions.iter_mut().for_each(|decision| decision.trail_mark -= unneeded);
        }
        if may_grow && self.wave.trail.len * 4 >= self.wave.trail.cells.len() {
            self.wave.trail.grow(words);
        } else if self.wave.trail.len * 2 >= self.wave.trail.cells.len() {
            self.forget_trail();
        }
    }

    pub(super) fn locate(&self, problem: &Problem, conflict: Conflict) -> Box<Conflict<Point>> {
        let place = |cell| problem.field.lattice.global(&self.area, self.wave.shape.point(cell));
        let Conflict { cell, source, options, against } = conflict;
        Box::new(Conflict { cell: place(cell), source: place(source), options, against })
    }
}
