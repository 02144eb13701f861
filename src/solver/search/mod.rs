//! The one operation: decide the cells of an area, one choice and propagation at a time.

mod adopt;
mod advance;
mod agenda;
mod linked;
mod load;
mod order;
mod recover;
mod touched;

use advance::{Burst, Outcome};
use agenda::Agenda;
use linked::ConflictCounts;
use load::StartCache;
use recover::Recovery;
use touched::Touched;

use super::kernel::Scratch;
use super::wave::Wave;
use super::{
    Area, Cells, Effort, Heuristic, Mix, Mode, Problem, Random, State, Task, Trouble, bits,
};
use crate::error::Error;

const UNDECIDED: State = State::MAX;
const ABSENT: State = State::MAX - 1;
/// Work between two reports to the monitor: a few milliseconds.
const WORK_PER_REPORT: u64 = 100_000;

/// A choice that can be taken back.
#[derive(Clone, Copy)]
struct Decision {
    cell: usize,
    state: State,
    trail_mark: usize,
}

/// Reusable working memory for one set of rules. No result depends on what it solved before.
#[derive(Default)]
pub struct Search {
    wave: Wave,
    area: Area,
    /// Each cell's options before any choice, to which a repair returns it.
    starts: Vec<u64>,
    start_cache: StartCache,
    /// Each cell's state as of the last `settle`, or `UNDECIDED` or `ABSENT`.
    states: Vec<State>,
    decided: usize,
    /// The draft's state for each cell, if there is a draft.
    targets: Vec<State>,
    agenda: Agenda,
    touched: Touched,
    /// Scratch space for the touched cells that turn out to be decided.
    closed: Vec<u32>,
    decisions: Vec<Decision>,
    recovery: Recovery,
    conflicts: ConflictCounts,
    /// The effort not yet reported to the monitor, and the work that has been.
    effort: Effort,
    reported: u64,
    revise_cost: u64,
    surrounded: bool,
    scratch: Scratch,
    #[cfg(test)]
    portable: bool,
}

impl Search {
    /// Searches for a solution and holds it for [`Search::commit`]. The field is left as it is.
    pub fn solve(
        &mut self,
        problem: &Problem,
        task: &Task,
        mix: &mut Mix,
        random: &mut Random,
    ) -> Result<(), Trouble> {
        let outcome = self.load(problem, task, mix).and_then(|()| {
            let [width, height, depth] = task.core.size;
            let side = task.stage_side.min(width.max(height));
            let backward = problem.restrictions.sweeps_backward();
            let spans = |axis: usize, length: usize| {
                (0..length).step_by(side).map(move |start| {
                    let span = side.min(length - start);
                    (if backward[axis] { length - start - span } else { start }, span)
                })
            };
            for (y, height) in spans(1, height) {
                for (x, width) in spans(0, width) {
                    let origin = problem.field.lattice.global(&task.core, [x, y, 0]);
                    let size = [width, height, depth];
                    self.open_stage(problem, &Area { origin, size }, task.fringe, random);
                    if problem.draft.is_some() && task.mode != Mode::Prove {
                        self.adopt(problem, mix, random)?;
                        self.recover(problem, task)?;
                    }
                    self.finish_stage(problem, task, mix, random)?;
                }
            }
            Ok(())
        });
        self.report(problem)?;
        outcome
    }

    /// Solves a task whose failure is no error, and returns whether it found a solution.
    pub fn try_solve(
        &mut self,
        problem: &Problem,
        task: &Task,
        mix: &mut Mix,
        random: &mut Random,
    ) -> Result<bool, Error> {
        match self.solve(problem, task, mix, random) {
            Err(Trouble::Stopped(reason)) => Err(reason),
            outcome => Ok(outcome.is_ok()),
        }
    }

    fn report(&mut self, problem: &Problem) -> Result<(), Error> {
        let work = self.wave.work - std::mem::replace(&mut self.reported, self.wave.work);
        let effort = Effort { work, ..std::mem::take(&mut self.effort) };
        problem.monitor.proceed(effort)
    }

    /// Writes the solution just found to the field.
    pub fn commit(&self, problem: &Problem) {
        let mut cells = self.states.iter().zip(self.agenda.wanted());
        problem.field.lattice.for_each(&self.area, |at| {
            if let Some((&state, true)) = cells.next() {
                problem.field.set(at, (state != ABSENT).then_some(state));
            }
        });
    }

    /// The states of the last task's area, row by row, if all of it was decided. `None` is absent.
    pub fn solution(&self) -> impl Iterator<Item = Option<State>> {
        self.states.iter().map(|&state| (state != ABSENT).then_some(state))
    }

    /// The work that the last task took.
    pub fn work(&self) -> u64 {
        self.wave.work
    }

    /// A search that skips CPU dispatch, so that tests can compare the paths.
    #[cfg(test)]
    pub(super) fn portable() -> Self {
        Self { portable: true, ..Self::default() }
    }

    /// What each cell was when the last task ended.
    #[cfg(test)]
    pub(super) fn states(&self) -> Vec<State> {
        self.states.clone()
    }

    /// The states that the last task tallied in its mix.
    pub(super) fn tallied(&self) -> impl Iterator<Item = State> {
        self.states.iter().copied().filter(|&state| state < ABSENT)
    }

    /// The area as the last task left it.
    pub fn cells<'a>(&'a mut self, problem: &Problem<'a>) -> Cells<'a> {
        Cells {
            wave: &mut self.wave,
            area: self.area,
            field: problem.field,
            surrounded: self.surrounded,
        }
    }

    fn open_stage(&mut self, problem: &Problem, stage: &Area, fringe: usize, random: &mut Random) {
        let (lattice, shape) = (problem.field.lattice, self.wave.shape);
        let origin = lattice.local(&self.area, stage.origin).unwrap_or_default();
        self.agenda.begin_stage();
        let mut want = |at| {
            let cell = shape.index(at);
            if self.agenda.want(cell) && self.states[cell] == UNDECIDED {
                self.agenda.add_to_stage(cell);
                if !bits::is_subset(&problem.rules.all, self.wave.set(cell)) {
                    self.touched.add(cell);
                }
            }
        };
        let stage = Area { origin, ..*stage };
        shape.for_each(&stage, &mut want);
        for (axis, far) in [(0, false), (0, true), (1, false), (1, true)] {
            if fringe == 0 || stage.size[axis] == shape.size[axis] {
                continue;
            }
            let (mut depth, mut deepens) = (random.below(fringe + 1), true);
            for along in 0..stage.size[1 - axis] {
                deepens = depth == 0 || (depth < fringe && deepens != (random.below(8) == 0));
                depth = if deepens { depth + 1 } else { depth - 1 };
                let (mut low, mut size) =
                    (origin.map(|start| start as isize), [1, 1, stage.size[2] as isize]);
                low[1 - axis] += along as isize;
                low[axis] += if far { stage.size[axis] as isize } else { -(depth as isize) };
                size[axis] = depth as isize;
                shape.for_each(
                    &shape.area(low, [0, 1, 2].map(|axis| low[axis] + size[axis])),
                    &mut want,
                );
            }
        }
        if problem.heuristic != Heuristic::Scanline {
            self.agenda.start_stage_anywhere(random);
        }
    }

    fn finish_stage(
        &mut self,
        problem: &Problem,
        task: &Task,
        mix: &mut Mix,
        random: &mut Random,
    ) -> Result<(), Trouble> {
        let monitor = problem.monitor;
        let mut max_work = self.wave.work + WORK_PER_REPORT;
        loop {
            let max_choices = monitor.choices_to_frame().unwrap_or(u64::MAX);
            let mut burst = Burst { problem, mix, random, max_choices, max_work };
            match self.advance(&mut burst) {
                Outcome::Done => return Ok(()),
                Outcome::Conflict => self.recover(problem, task)?,
                Outcome::Pause if self.effort.choices >= max_choices => {
                    self.report(problem)?;
                    monitor.observe(&self.cells(problem))?;
                }
                Outcome::Pause => {}
            }
            if self.wave.work >= max_work {
                max_work = self.wave.work + WORK_PER_REPORT;
                self.report(problem)?;
                if task.eager && self.wave.work > task.budget + problem.overrun(task.area.cells()) {
                    return Err(Trouble::Stuck(task.core.origin));
                }
            }
        }
    }
}
