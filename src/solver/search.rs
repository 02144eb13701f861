//! The one operation: decide the cells of a window, one choice and propagation at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use multiversion::multiversion;

use super::kernel::{Halt, Scratch};
use super::load::StartCache;
use super::order::Order;
use super::recover::Recovery;
use super::wave::{Conflict, Wave};
use super::{Area, Cells, Mix, Point, Problem, Random, State, bits};
use crate::Heuristic;

pub(super) const UNDECIDED: State = State::MAX;
pub(super) const ABSENT: State = State::MAX - 1;
/// Work between two reports to the monitor: a few milliseconds.
const WORK_PER_REPORT: u64 = 100_000;

/// A window to solve, and how.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub mode: Mode,
    pub window: Area,
    /// The part of the window that must be decided. The rest only looks ahead.
    pub target: Area,
    /// The target is decided in squares of this side, in reading order. Small squares leave no
    /// holes to fill, but begin to streak.
    pub stage: usize,
    /// Propagate from every cell, however many options it has.
    pub eager: bool,
    /// A state that the middle cell of the window must take.
    pub sown: Option<State>,
    pub budget: u64,
}

impl Task {
    /// All of `window` in one stage.
    pub fn new(mode: Mode, window: Area, budget: u64) -> Self {
        Self {
            mode,
            window,
            target: window,
            stage: usize::MAX,
            eager: mode == Mode::Prove,
            sown: None,
            budget,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Keeps the window's solved cells, except where a repair clears them.
    Extend,
    /// Solves the window afresh within its surroundings.
    Replace,
    /// Ignores the surroundings and only backtracks, so the search is complete.
    Prove,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Solved,
    /// The window has no solution even without surroundings, so the field has none.
    Impossible(Conflict<Point>),
    /// No solution was found. The last trouble was here.
    Stuck(Point),
    /// The monitor ended the run.
    Stopped,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub choices: u64,
    pub backtracks: u64,
    pub repairs: u64,
}

/// A choice that can be taken back.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub cell: usize,
    pub state: State,
    pub trail_mark: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Done,
    Conflict,
    Pause,
}

/// Reusable working memory for one set of rules. No result depends on what it solved before.
#[derive(Default)]
pub struct Search {
    pub(super) wave: Wave,
    pub(super) window: Area,
    /// Each cell's options before any choice, to which a repair returns it.
    pub(super) starts: Vec<u64>,
    pub(super) start_cache: StartCache,
    /// What each cell was when it was last settled.
    pub(super) states: Vec<State>,
    /// The cells that must end up decided.
    pub(super) wanted: Vec<bool>,
    pub(super) decided: usize,
    pub(super) order: Order,
    /// The current stage's cells, taken in turn while no cell is ranked.
    pub(super) stage: Vec<u32>,
    pub(super) stage_cursor: usize,
    /// For scanline order: cells behind the cursor that are undecided again.
    pub(super) reopened: BinaryHeap<Reverse<u32>>,
    /// Cells that changed since they were last settled, each once.
    pub(super) touched: Vec<u32>,
    pub(super) touched_len: usize,
    /// Room for the touched cells that turn out decided.
    pub(super) closed: Vec<u32>,
    pub(super) is_touched: Vec<bool>,
    /// Trail entries from here on are not yet in `touched`.
    pub(super) collected: usize,
    pub(super) levels: Vec<Level>,
    pub(super) recovery: Recovery,
    pub(super) effort: Effort,
    pub(super) revise_cost: u64,
    pub(super) surrounded: bool,
    pub(super) scratch: Scratch,
    /// Skips CPU dispatch, so that tests can compare the paths.
    #[cfg(test)]
    pub(super) portable: bool,
}

/// What one stretch of the hot loop works with.
pub(super) struct Stretch<'a> {
    pub problem: &'a Problem<'a>,
    pub mix: &'a mut Mix,
    pub random: &'a mut Random,
    pub max_choices: u64,
    pub max_work: u64,
}

impl Search {
    /// Looks for a solution and holds it for [`Search::commit`]. The field is left as it is.
    pub fn solve(
        &mut self,
        problem: &Problem,
        task: &Task,
        mix: &mut Mix,
        random: &mut Random,
    ) -> Outcome {
        let outcome = self.load(problem, task, mix).and_then(|()| {
            let [width, height, depth] = task.target.size;
            let side = task.stage.min(width.max(height));
            let backward = problem.restrictions.sweeps_backward();
            let spans = |axis: usize, length: usize| {
                (0..length).step_by(side).map(move |start| {
                    let span = side.min(length - start);
                    (if backward[axis] { length - start - span } else { start }, span)
                })
            };
            for (y, height) in spans(1, height) {
                for (x, width) in spans(0, width) {
                    let origin = problem.field.lattice.global(&task.target, [x, y, 0]);
                    let size = [width, height, depth];
                    self.open_stage(problem, &Area { origin, size }, random);
                    self.finish_stage(problem, task, mix, random)?;
                }
            }
            Ok(())
        });
        if !problem.monitor.proceed(std::mem::take(&mut self.effort)) {
            return Outcome::Stopped;
        }
        outcome.err().unwrap_or(Outcome::Solved)
    }

    /// Writes the solution just found to the field.
    pub fn commit(&self, problem: &Problem) {
        let mut cells = self.states.iter().zip(&self.wanted);
        problem.field.lattice.for_each(&self.window, |at| {
            if let Some((&state, true)) = cells.next() {
                problem.field.set(at, (state != ABSENT).then_some(state));
            }
        });
    }

    /// The work that the last task took.
    pub fn work(&self) -> u64 {
        self.wave.work
    }

    /// The states that the last task tallied in its mix.
    pub(super) fn tallied(&self) -> impl Iterator<Item = State> {
        self.states.iter().copied().filter(|&state| state < ABSENT)
    }

    /// The window as the last task left it.
    pub fn cells<'a>(&'a mut self, problem: &Problem<'a>) -> Cells<'a> {
        Cells {
            wave: &mut self.wave,
            window: self.window,
            field: problem.field,
            surrounded: self.surrounded,
        }
    }

    fn open_stage(&mut self, problem: &Problem, stage: &Area, random: &mut Random) {
        let (lattice, shape) = (problem.field.lattice, self.wave.shape);
        let origin = lattice.local(&self.window, stage.origin).unwrap_or_default();
        self.stage.clear();
        self.stage_cursor = 0;
        shape.for_each(&Area { origin, ..*stage }, |at| {
            let cell = shape.index(at);
            self.wanted[cell] = true;
            if self.states[cell] == UNDECIDED {
                self.stage.push(cell as u32);
                if !bits::is_subset(&problem.rules.all, self.wave.set(cell)) {
                    self.touch(cell);
                }
            }
        });
        if problem.heuristic != Heuristic::Scanline {
            let first = random.below(self.stage.len());
            self.stage.rotate_left(first);
        }
    }

    fn finish_stage(
        &mut self,
        problem: &Problem,
        task: &Task,
        mix: &mut Mix,
        random: &mut Random,
    ) -> Result<(), Outcome> {
        let monitor = problem.monitor;
        let mut max_work = self.wave.work + WORK_PER_REPORT;
        loop {
            let max_choices = monitor.choices_to_frame().unwrap_or(u64::MAX);
            let mut stretch = Stretch { problem, mix, random, max_choices, max_work };
            match self.advance(&mut stretch) {
                Step::Done => return Ok(()),
                Step::Conflict => self.recover(problem, task)?,
                Step::Pause if self.effort.choices >= max_choices => {
                    if !(monitor.proceed(std::mem::take(&mut self.effort))
                        && monitor.observe(&self.cells(problem)))
                    {
                        return Err(Outcome::Stopped);
                    }
                }
                Step::Pause => {}
            }
            if self.wave.work >= max_work {
                max_work = self.wave.work + WORK_PER_REPORT;
                if !monitor.proceed(std::mem::take(&mut self.effort)) {
                    return Err(Outcome::Stopped);
                }
            }
        }
    }

    pub(super) fn advance(&mut self, stretch: &mut Stretch) -> Step {
        #[cfg(test)]
        if self.portable {
            return self.advance_specialised(stretch);
        }
        advance_on_best_cpu(self, stretch)
    }

    #[inline(always)]
    fn advance_specialised(&mut self, stretch: &mut Stretch) -> Step {
        let rules = stretch.problem.rules;
        match (rules.words, rules.steps.len()) {
            (1, 4) => self.advance_with::<1, 4>(stretch),
            (2, 4) => self.advance_with::<2, 4>(stretch),
            (4, 4) => self.advance_with::<4, 4>(stretch),
            (8, 4) => self.advance_with::<8, 4>(stretch),
            (16, 4) => self.advance_with::<16, 4>(stretch),
            (1, 6) => self.advance_with::<1, 6>(stretch),
            (2, 6) => self.advance_with::<2, 6>(stretch),
            (4, 6) => self.advance_with::<4, 6>(stretch),
            (8, 6) => self.advance_with::<8, 6>(stretch),
            _ => self.advance_with::<0, 0>(stretch),
        }
    }

    /// Propagates and chooses until something else must happen. `W` is the words in a set and `D`
    /// the directions; 0 leaves them to run time.
    #[inline(always)]
    fn advance_with<const W: usize, const D: usize>(&mut self, stretch: &mut Stretch) -> Step {
        let problem = stretch.problem;
        let words = if W == 0 { self.wave.words } else { W };
        loop {
            let halt = if W == 0 {
                self.wave.propagate_classed(problem.rules, &mut self.scratch)
            } else {
                self.wave.propagate_tabled::<W, D>(problem.rules)
            };
            match halt {
                Halt::Settled => {}
                Halt::Conflict => return Step::Conflict,
                Halt::TrailFull => {
                    self.make_trail_room();
                    continue;
                }
            }
            if self.revise_cost > 0 {
                problem.restrictions.revise(&mut self.cells(problem));
                if self.wave.conflict.is_some() {
                    return Step::Conflict;
                } else if !self.wave.queue.is_empty() {
                    continue;
                }
            }
            if self.effort.choices >= stretch.max_choices || self.wave.work >= stretch.max_work {
                return Step::Pause;
            }
            self.settle(words, stretch);
            let way_out = if stretch.mix.is_flooding(stretch.random) {
                self.order.highest(stretch.random)
            } else {
                None
            };
            let Some(cell) = way_out.or_else(
                #[inline(always)]
                || self.next_cell(stretch.random),
            ) else {
                return Step::Done;
            };

            let set = &mut self.wave.sets[cell * words..][..words];
            let state = stretch.mix.choose(set, stretch.random);
            self.levels.push(Level { cell, state, trail_mark: self.wave.trail.len });
            self.wave.trail.push(cell, set);
            for (index, word) in set.iter_mut().enumerate() {
                *word = u64::from(index == usize::from(state) / 64) << (state % 64);
            }
            self.wave.queue.push(cell);
            self.effort.choices += 1;
            self.wave.work += self.revise_cost;
        }
    }

    #[inline(always)]
    pub(super) fn touch(&mut self, cell: usize) {
        self.touched[self.touched_len] = cell as u32;
        self.touched_len += usize::from(!std::mem::replace(&mut self.is_touched[cell], true));
    }

    /// Touches the cells of the trail entries in `from..to`.
    #[inline(always)]
    pub(super) fn collect(&mut self, from: usize, to: usize) {
        for entry in from..to {
            self.touch(self.wave.trail.cells[entry] as usize);
        }
    }

    /// Brings the tally and the ranks up to date with the cells that changed.
    #[inline(always)]
    fn settle(&mut self, words: usize, stretch: &mut Stretch) {
        self.collect(self.collected, self.wave.trail.len);
        self.collected = self.wave.trail.len;
        let touched = &mut self.touched[..std::mem::take(&mut self.touched_len)];
        // Sorting the cells without branching first leaves each loop below one job to predict.
        let (mut open, mut closed) = (0, 0);
        for index in 0..touched.len() {
            let cell = touched[index] as usize;
            self.is_touched[cell] = false;
            let before = std::mem::replace(&mut self.states[cell], UNDECIDED);
            if before != UNDECIDED {
                stretch.mix.tally(before, -1.0);
                self.decided -= 1;
                if stretch.problem.heuristic == Heuristic::Scanline && self.wanted[cell] {
                    self.reopened.push(Reverse(cell as u32));
                }
            }
            let is_decided = bits::count(&self.wave.sets[cell * words..][..words]) == 1;
            touched[open] = cell as u32;
            open += usize::from(!is_decided & self.wanted[cell]);
            self.closed[closed] = cell as u32;
            closed += usize::from(is_decided);
        }
        for &cell in &self.closed[..closed] {
            let state = bits::only(&self.wave.sets[cell as usize * words..][..words]);
            self.states[cell as usize] = state;
            stretch.mix.tally(state, 1.0);
            self.order.remove(cell as usize);
        }
        self.decided += closed;
        let Problem { rules, heuristic, .. } = *stretch.problem;
        self.order.rank_all(
            &touched[..open],
            &self.wave.sets,
            words,
            heuristic,
            &rules.entropy_terms,
        );
    }

    #[inline(always)]
    fn next_cell(&mut self, random: &mut Random) -> Option<usize> {
        if let Some(cell) = self.order.lowest(random) {
            return Some(cell);
        }
        // A cell leaves these lists only once it is settled as decided, since its choice may fail.
        while let Some(&Reverse(cell)) = self.reopened.peek() {
            if self.states[cell as usize] == UNDECIDED {
                return Some(cell as usize);
            }
            self.reopened.pop();
        }
        while let Some(&cell) = self.stage.get(self.stage_cursor) {
            if self.states[cell as usize] == UNDECIDED {
                return Some(cell as usize);
            }
            self.stage_cursor += 1;
        }
        None
    }
}

/// Plain x86-64 has neither POPCNT nor AVX2, so the hot loop is compiled again with them.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt", "x86_64+sse4.2+popcnt"))]
fn advance_on_best_cpu(search: &mut Search, stretch: &mut Stretch) -> Step {
    search.advance_specialised(stretch)
}
