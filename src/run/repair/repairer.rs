//! Changes a finished field one block at a time: solve the block again, ask the goals what that did
//! to them, then keep it or take it back.

use std::sync::Arc;

use super::scarce::Scarce;
use crate::error::Error;
use crate::run::constraints::{
    self, Change, Changed, Goal, Proposal, RANKS, Rank, Site, Turn, View,
};
use crate::run::context::Run;
use crate::run::plan::starts::Starts;
use crate::run::plan::values::ValueSet;
use crate::solver::{
    Area, Mix, Mode, Point, Problem, Purpose, Random, Search, State, TargetMix, Task, Trouble,
};

/// How far around a block to look for the paths that keep a region whole.
const REGION_MARGIN: usize = 4;
/// Looking at this many cells costs about as much as a turn, which is wasted if it is misjudged.
const CELLS_PER_TURN: usize = 8192;
/// The margins added in turn to a proposal's later blocks, so as not to waste the earlier ones.
const WIDENINGS: [usize; 3] = [0, 2, 4];

pub struct Repairer<'a> {
    pub run: Run<'a>,
    pub random: Random,
    /// In the plan's order.
    pub goals: Vec<Box<dyn Goal>>,
    /// The goals that are not followed yet.
    walks: Vec<Box<dyn Goal>>,
    /// A finished output shares its plan with its clones, so its unruled cells must stay.
    sets_unruled_cells: bool,
    search: Search,
    scarce: Option<Arc<Scarce>>,
}

/// Blocks that have been solved again. The field holds the new version until it is concluded.
#[derive(Default)]
pub struct Trial {
    old_states: Vec<(Area, Vec<Option<State>>)>,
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

impl<'a> Repairer<'a> {
    /// Measures the whole field, for all goals but the walks.
    pub fn survey(run: Run<'a>, seed: u64) -> Result<Self, Error> {
        let mut goals = constraints::compile(run.plan);
        let walks = goals.split_off(goals.partition_point(|goal| !goal.rank().is_walk()));
        goals.iter_mut().try_for_each(|goal| goal.survey(&site(&run)))?;
        let random = Random::new(seed, Purpose::Repair, 0, [0; 2]);
        Ok(Self {
            run,
            random,
            goals,
            walks,
            sets_unruled_cells: true,
            search: Search::default(),
            scarce: Scarce::find(run.plan).map(Arc::new),
        })
    }

    /// Takes up a finished output, of which only `area` will change.
    pub fn resume(
        run: Run<'a>,
        random: Random,
        memos: &[usize],
        area: &Area,
    ) -> Result<Self, Error> {
        let mut goals = constraints::compile(run.plan);
        for (goal, &memo) in goals.iter_mut().zip(memos) {
            goal.resume(&site(&run), memo, area)?;
        }
        Ok(Self {
            run,
            random,
            goals,
            walks: Vec::new(),
            sets_unruled_cells: false,
            scarce: None,
            search: Search::default(),
        })
    }

    /// Follows the walks too from now on. Returns whether there were any left.
    pub fn take_up_walks(&mut self) -> Result<bool, Error> {
        let (site, are_any) = (self.site(), !self.walks.is_empty());
        self.walks.iter_mut().try_for_each(|walk| walk.survey(&site))?;
        self.goals.append(&mut self.walks);
        Ok(are_any)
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
        target_mix: &TargetMix,
    ) -> Result<Option<Trial>, Error> {
        let mut trial = Trial::default();
        Ok(self.redo(&mut trial, windows, extra, target_mix)?.then(|| self.judge(trial)).flatten())
    }

    /// The same for the blocks that a goal of this rank proposes, after so many turns in vain.
    pub fn attempt_all(
        &mut self,
        proposal: &Proposal,
        rank: Rank,
        failures: usize,
    ) -> Result<Option<Trial>, Error> {
        let plan = self.run.plan;
        let scarce = self.scarce.clone().filter(|_| self.random.below(4) > 0);
        let usual = scarce.as_ref().map_or(&plan.target_mix, |scarce| &scarce.target_mix);
        let target_mix = proposal.target_mix.as_deref().unwrap_or(usual);
        let (mut trial, mut pins) = (Trial::default(), Vec::new());
        trial.change.is_thorough =
            rank.is_walk() || failures > plan.picture.cells() / CELLS_PER_TURN;
        'blocks: for (number, block) in proposal.blocks.iter().enumerate() {
            pins.extend(block.pins.iter().map(|(at, values)| (*at, &**values)));
            // Joining regions comes first, and anything may have to give way to it.
            if let Some(scarce) = scarce.as_ref().filter(|_| rank > Rank::Regions) {
                pins.extend(scarce.standing(&self.site(), &block.windows, proposal));
            }
            for &margin in if number == 0 { &WIDENINGS[..1] } else { &WIDENINGS } {
                if self.redo(
                    &mut trial,
                    &plan.lattice.grow(&block.windows, margin),
                    &pins,
                    target_mix,
                )? {
                    continue 'blocks;
                }
            }
            self.take_back(&trial);
            return Ok(None);
        }
        Ok(self.judge(trial))
    }

    /// Adds a block to a trial, if it can be solved.
    fn redo(
        &mut self,
        trial: &mut Trial,
        windows: &Area,
        extra: &[(Point, &ValueSet)],
        target_mix: &TargetMix,
    ) -> Result<bool, Error> {
        let Run { plan, field, .. } = self.run;
        let starts = Starts { extra, ..*self.run.starts };
        let problem = Problem { restrictions: &starts, ..self.run.problem() };
        let task = Task::new(Mode::Replace, *windows, problem.budget(windows.cells()) / 2);
        self.run.note(windows.cells() + plan.model.rules.states / 16 + 100)?;
        match self.search.solve(&problem, &task, &mut Mix::new(target_mix), &mut self.random) {
            Ok(()) => {}
            Err(Trouble::Stopped(error)) => return Err(error),
            Err(_) => return Ok(false),
        }

        let follows_regions = self.goals.iter().any(|goal| goal.rank() == Rank::Regions);
        let changed = plan.windows.area_under(windows);
        let area = plan.picture.grow(&changed, if follows_regions { REGION_MARGIN } else { 0 });
        let mut old_states = Vec::with_capacity(windows.cells());
        field.lattice.for_each(windows, |at| old_states.push(field.get(at)));
        let before = plan.values(field, &area);
        self.search.commit(&problem);
        trial.old_states.push((*windows, old_states));
        trial.old_unruled.extend(self.redraw_unruled(&changed, extra));
        let after = plan.values(field, &area);
        let mut pairs = before.iter().zip(&after);
        plan.picture.for_each(&area, |at| {
            let differing = pairs.next().filter(|(before, after)| before != after);
            trial.change.cells.extend(differing.map(|(&before, &after)| Changed {
                at,
                before,
                after,
            }));
        });
        trial.change.view = (trial.old_states.len() == 1).then_some(View { area, before, after });
        self.site().spend(area.cells());
        Ok(true)
    }

    /// Asks the goals, and takes the trial back if one refuses it.
    fn judge(&mut self, mut trial: Trial) -> Option<Trial> {
        let site = self.site();
        let misses = self.goals.iter_mut().map_while(|goal| goal.judge(&site, &trial.change));
        trial.misses = misses.collect();
        let judged = trial.misses.len();
        if judged == self.goals.len() {
            return Some(trial);
        }
        self.take_back(&trial);
        self.goals[..=judged]
            .iter_mut()
            .for_each(|goal| goal.conclude(&site, &trial.change, false));
        None
    }

    fn take_back(&self, trial: &Trial) {
        let Run { plan, field, .. } = self.run;
        for (windows, states) in trial.old_states.iter().rev() {
            let mut states = states.iter().copied();
            field.lattice.for_each(windows, |at| field.set(at, states.next().flatten()));
        }
        for &(at, value) in trial.old_unruled.iter().rev() {
            plan.exemptions.set_unruled(at, value);
        }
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
            self.take_back(&trial);
        }
        self.goals.iter_mut().for_each(|goal| goal.conclude(&site, &trial.change, keep));
        keep
    }
}

fn site<'a>(run: &Run<'a>) -> Site<'a> {
    Site { plan: run.plan, field: run.field, monitor: run.control }
}
