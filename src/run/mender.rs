//! Changes a finished field one block at a time: solve the block again, ask the goals what that did
//! to them, then keep it or take it back.

use super::context::Run;
use super::goals::{self, Change, Goal, Proposal, RANKS, Rank, Site, Turn};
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
    /// In the plan's order.
    pub goals: Vec<Box<dyn Goal>>,
    /// A finished output shares its plan with its clones, so its unruled cells must stay.
    sets_unruled_cells: bool,
    search: Search,
}

/// A block that has been solved again. The field holds the new version until it is concluded.
pub struct Trial {
    windows: Area,
    old_states: Vec<Option<State>>,
    old_unruled: Vec<(Point, u32)>,
    change: Change,
    /// Each goal's miss if the trial is kept.
    pub misses: Vec<usize>,
}

impl Trial {
    pub fn meets_goals(&self) -> bool {
        self.misses.iter().all(|&miss| miss == 0)
    }
}

/// The misses of the goals, added up for each rank.
pub type Shortfall = [usize; RANKS];

impl<'a> Mender<'a> {
    /// Measures the whole field.
    pub fn survey(run: Run<'a>, seed: u64) -> Result<Self, Error> {
        let mut goals = goals::compile(run.plan);
        goals.iter_mut().try_for_each(|goal| goal.survey(&site(&run)))?;
        let random = Random::new(seed, Purpose::Mend, 0, [0; 2]);
        Ok(Self { run, random, goals, sets_unruled_cells: true, search: Search::default() })
    }

    /// Takes up a finished output, of which only `area` will change.
    pub fn resume(
        run: Run<'a>,
        random: Random,
        memos: &[usize],
        area: &Area,
    ) -> Result<Self, Error> {
        let mut goals = goals::compile(run.plan);
        for (goal, &memo) in goals.iter_mut().zip(memos) {
            goal.resume(&site(&run), memo, area)?;
        }
        Ok(Self { run, random, goals, sets_unruled_cells: false, search: Search::default() })
    }

    pub fn memos(&self) -> Vec<usize> {
        self.goals.iter().map(|goal| goal.memo()).collect()
    }

    pub fn site(&self) -> Site<'a> {
        site(&self.run)
    }

    pub fn shortfall(&self) -> Shortfall {
        self.add_up(self.goals.iter().map(|goal| goal.miss()))
    }

    pub fn shortfall_after(&self, trial: &Trial) -> Shortfall {
        self.add_up(trial.misses.iter().copied())
    }

    fn add_up(&self, misses: impl Iterator<Item = usize>) -> Shortfall {
        let mut sums = Shortfall::default();
        for (goal, miss) in self.goals.iter().zip(misses) {
            sums[goal.rank() as usize] = miss.saturating_add(sums[goal.rank() as usize]);
        }
        sums
    }

    pub fn ask(&mut self, goal: usize, failures: usize, is_last_resort: bool) -> Option<Proposal> {
        let site = self.site();
        let (before, rest) = self.goals.split_at_mut(goal);
        let (goal, after) = rest.split_first_mut()?;
        let is_welcome = &|at, values: &ValueSet| {
            before.iter().chain(&*after).all(|other| other.welcomes(&site, at, values))
        };
        goal.propose(
            &site,
            &mut Turn { random: &mut self.random, failures, is_last_resort, is_welcome },
        )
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
        self.run.note(windows.cells() + plan.model.rules.states / 16 + 100)?;
        match self.search.solve(&problem, &task, &mut Mix::new(targets), &mut self.random) {
            Ok(()) => {}
            Err(Trouble::Stopped) => return Err(Error::Cancelled),
            Err(_) => return Ok(None),
        }

        let follows_regions = self.goals.iter().any(|goal| goal.rank() == Rank::Regions);
        let changed = plan.windows.area_under(windows);
        let view = plan.picture.grow(&changed, if follows_regions { REGION_MARGIN } else { 0 });
        let mut old_states = Vec::with_capacity(windows.cells());
        field.lattice.for_each(windows, |at| old_states.push(field.get(at)));
        let before = plan.values(field, &view);
        self.search.commit(&problem);
        let old_unruled = self.redraw_unruled(&changed, extra);
        let change = Change { view, before, after: plan.values(field, &view) };

        let site = self.site();
        site.spend(view.cells());
        let misses: Vec<_> = self.goals.iter_mut().map(|goal| goal.judge(&site, &change)).collect();
        let is_refused = misses.contains(&None);
        let misses = misses.into_iter().flatten().collect();
        let trial = Trial { windows: *windows, old_states, old_unruled, change, misses };
        if is_refused {
            self.conclude(trial, false);
            return Ok(None);
        }
        Ok(Some(trial))
    }

    /// No solve decides the cells under no window, so those that are pinned are drawn here, and so
    /// is one in four of the others. Returns their old values.
    fn redraw_unruled(&mut self, area: &Area, pins: &[(Point, &ValueSet)]) -> Vec<(Point, u32)> {
        let plan = self.run.plan;
        let mut old = Vec::new();
        if !self.sets_unruled_cells || plan.exemptions.are_none() || self.goals.is_empty() {
            return old;
        }
        plan.picture.for_each(area, |at| {
            let Some(value) = plan.exemptions.unruled_value(at) else { return };
            let suits = |&value: &u32| pins.iter().all(|pin| pin.0 != at || pin.1.contains(value));
            if !suits(&value) || self.random.below(4) == 0 {
                let choices: Vec<_> =
                    plan.exemptions.choices(&plan.limits, at).filter(suits).collect();
                if let Some(&new) = choices.get(self.random.below(choices.len())) {
                    plan.exemptions.set_unruled(at, new);
                    old.push((at, value));
                }
            }
        });
        old
    }

    /// Keeps the trial or takes it back, and returns `keep`.
    pub fn conclude(&mut self, trial: Trial, keep: bool) -> bool {
        let site = self.site();
        if !keep {
            let mut states = trial.old_states.into_iter();
            site.field
                .lattice
                .for_each(&trial.windows, |at| site.field.set(at, states.next().flatten()));
            trial
                .old_unruled
                .iter()
                .for_each(|&(at, value)| site.plan.exemptions.set_unruled(at, value));
        }
        self.goals.iter_mut().for_each(|goal| goal.conclude(&site, &trial.change, keep));
        keep
    }
}

fn site<'a>(run: &Run<'a>) -> Site<'a> {
    Site { plan: run.plan, field: run.field, monitor: run.control }
}
