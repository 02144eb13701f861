//! Changes a finished field one block at a time: solve the block again, judge what that did to
//! counts and regions, then keep it or take it back. The cost follows the block, not the field.

use super::context::Run;
use super::regions::{Regions, Rejoining};
use super::starts::Starts;
use super::values::ValueSet;
use crate::error::Error;
use crate::solver::{
    Area, Mix, Mode, Point, Problem, Purpose, Random, Search, State, Targets, Task, Trouble,
};

/// How far around a block to look for the paths that keep a region whole.
const REGION_MARGIN: usize = 4;

pub struct Mender<'a> {
    pub run: Run<'a>,
    pub random: Random,
    /// The present total of each of the plan's counts, and the regions of each of its connects.
    pub counts: Vec<usize>,
    pub regions: Vec<Regions>,
    pub work: u64,
    search: Search,
}

/// A block that has been solved again. The field holds the new version until it is reverted.
pub struct Trial {
    windows: Area,
    old_states: Vec<Option<State>>,
    /// An area of the picture around all that changed.
    view: Area,
    counts: Vec<usize>,
    regions: Vec<Rejoining>,
}

/// How far the goals are from being met. Regions come first, as they are the harder to mend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shortfall {
    pub stray_regions: usize,
    pub miscounted: usize,
}

impl<'a> Mender<'a> {
    pub fn new(run: Run<'a>, random: Random, counts: Vec<usize>, regions: Vec<Regions>) -> Self {
        Self { run, random, counts, regions, work: 0, search: Search::default() }
    }

    /// Measures the whole field.
    pub fn survey(run: Run<'a>, seed: u64) -> Self {
        let plan = run.plan;
        let mut counts = vec![0; plan.counts.len()];
        for (total, count) in counts.iter_mut().zip(&plan.counts) {
            let holds = |at| count.limit.values.holds(plan.value(run.field, at));
            plan.picture.for_each(&plan.picture.whole(), |at| *total += usize::from(holds(at)));
        }
        let regions = plan.connects.iter().map(|connect| {
            let mut marked = Vec::with_capacity(plan.picture.cells());
            plan.picture.for_each(&plan.picture.whole(), |at| {
                marked.push(connect.values.holds(plan.value(run.field, at)))
            });
            Regions::survey(&plan.picture, marked.into_iter())
        });
        Self::new(run, Random::new(seed, Purpose::Mend, 0, [0; 2]), counts, regions.collect())
    }

    pub fn shortfall(&self) -> Shortfall {
        self.measure(&self.counts, self.regions.iter().map(|regions| regions.count))
    }

    pub fn shortfall_after(&self, trial: &Trial) -> Shortfall {
        self.measure(&trial.counts, trial.regions.iter().map(|change| change.count))
    }

    pub fn is_content(&self) -> bool {
        self.shortfall() == Shortfall::default()
    }

    fn measure(&self, counts: &[usize], regions: impl Iterator<Item = usize>) -> Shortfall {
        let misses =
            self.run.plan.counts.iter().zip(counts).map(|(count, &found)| count.miss(found));
        Shortfall {
            stray_regions: regions.map(|count| count.saturating_sub(1)).sum(),
            miscounted: misses.fold(0, usize::saturating_add),
        }
    }

    /// Solves `windows` again under more limits. `None` means that the field is as it was.
    pub fn attempt(
        &mut self,
        windows: &Area,
        extra: &[(Point, &ValueSet)],
        targets: &Targets,
    ) -> Result<Option<Trial>, Error> {
        let Run { plan, field, .. } = self.run;
        let starts = Starts { extra, ..*self.run.starts };
        let problem = Problem { restrictions: &starts, ..self.run.problem() };
        let task = Task::new(Mode::Replace, *windows, problem.budget(windows.cells()) / 2);
        let outcome = self.search.solve(&problem, &task, &mut Mix::new(targets), &mut self.random);
        self.work += self.search.work() + windows.cells() as u64 + 100;
        match outcome {
            Ok(()) => {}
            Err(Trouble::Stopped) => return Err(self.run.control.stop_reason()),
            Err(_) => return Ok(None),
        }

        let margin = if plan.connects.is_empty() { 0 } else { REGION_MARGIN };
        let view = plan.picture.grow(&plan.windows.area_under(windows), margin);
        let mut old_states = Vec::with_capacity(windows.cells());
        field.lattice.for_each(windows, |at| old_states.push(field.get(at)));
        let before = plan.values(field, &view);
        self.search.commit(&problem);
        let after = plan.values(field, &view);
        self.work += view.cells() as u64;

        let mut trial = Trial {
            windows: *windows,
            old_states,
            view,
            counts: self.counts.clone(),
            regions: Vec::new(),
        };
        for (total, count) in trial.counts.iter_mut().zip(&plan.counts) {
            let held = |cells: &[Option<u32>]| {
                cells.iter().filter(|&&cell| count.limit.values.holds(cell)).count()
            };
            *total = *total + held(&after) - held(&before);
        }
        for (regions, connect) in self.regions.iter_mut().zip(&plan.connects) {
            let holds = |&cell: &Option<u32>| connect.values.holds(cell);
            trial.regions.extend(regions.foresee(
                &plan.picture,
                &view,
                before.iter().map(holds),
                after.iter().map(holds),
            ));
        }
        if trial.regions.len() < plan.connects.len() {
            self.revert(trial);
            return Ok(None);
        }
        Ok(Some(trial))
    }

    /// Keeps the trial or takes it back, and returns `keep`.
    pub fn conclude(&mut self, trial: Trial, keep: bool) -> bool {
        if keep {
            self.counts = trial.counts;
            for (regions, change) in self.regions.iter_mut().zip(trial.regions) {
                regions.apply(&self.run.plan.picture, &trial.view, change);
            }
        } else {
            self.revert(trial);
        }
        keep
    }

    fn revert(&self, trial: Trial) {
        let mut states = trial.old_states.into_iter();
        self.run
            .field
            .lattice
            .for_each(&trial.windows, |at| self.run.field.set(at, states.next().flatten()));
    }

    /// The windows that touch a cell, and a random margin that grows with `failures`.
    pub fn windows_around(&mut self, at: Point, failures: usize) -> Area {
        let low = at.map(|coordinate| coordinate as isize);
        let margin = self.margin(failures);
        self.run.plan.windows.touching(low, low.map(|coordinate| coordinate + 1), margin)
    }

    pub fn margin(&mut self, failures: usize) -> usize {
        1 + self.random.below(2 + (2 * failures).isqrt().min(14))
    }
}
