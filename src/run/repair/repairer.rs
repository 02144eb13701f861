//! Changes a filled grid or graph one block at a time: solve the block again, ask the goals what
//! that did to them, then keep it or undo it.

use std::sync::Arc;

use super::rare::RareValues;
use crate::error::Error;
use crate::geometry::Ball;
use crate::run::context::Run;
use crate::run::goal::regions::View;
use crate::run::goal::{
    Change, Changed, Goal, Neighbourhood, Outcome, Proposal, Rank, Resumed, Site, Turn,
};
use crate::run::plan::starts::Starts;
use crate::run::plan::values::ValueSet;
use crate::run::solve::graph::{Patch, States};
use crate::solver::{Area, Mix, Mode, Point, Problem, Purpose, Random, Search, TargetMix, Task};

/// Measuring this many cells costs about as much as one turn. So the whole output is measured only
/// once as much has gone into failed turns.
const CELLS_PER_TURN: usize = 8192;
/// The margins added in turn to a proposal's later blocks, so as not to waste the earlier ones.
const WIDENINGS: [usize; 3] = [0, 2, 4];

pub struct Repairer<'a> {
    pub run: Run<'a>,
    pub random: Random,
    /// The first of the plan's goals. The walks join them once all others are met.
    pub goals: Vec<Box<dyn Goal>>,
    /// The violation of each of those goals.
    pub violations: Vec<usize>,
    /// An edited output shares its plan with its clones, so the cells that the plan stores must stay.
    is_edit: bool,
    rare: Option<Arc<RareValues>>,
    search: Search,
    ball: Ball,
}

/// Blocks that have been solved again. The field holds the new version until it is concluded.
#[derive(Default)]
pub struct Trial {
    old_states: States,
    old_uncovered: Vec<(Point, u32)>,
    change: Change,
    /// The goal that proposed it.
    proposer: Option<usize>,
    /// Each goal's violation if the trial is kept.
    pub violations: Vec<usize>,
}

impl Trial {
    pub fn meets_goals(&self) -> bool {
        self.violations.iter().all(|&violation| violation == 0)
    }
}

/// The violations of the goals, added up for each rank. Lower is better, the first rank first.
pub type Score = [usize; Rank::COUNT];

impl<'a> Repairer<'a> {
    fn new(run: Run<'a>, random: Random, is_edit: bool) -> Self {
        let (goals, violations, rare, search, ball) = Default::default();
        Self { run, random, goals, violations, is_edit, rare, search, ball }
    }

    /// Measures the whole field, for all goals but the walks.
    pub fn start(run: Run<'a>, seed: u64) -> Result<Self, Error> {
        let mut repairer = Self::new(run, Random::new(seed, Purpose::Repair, 0, [0; 2]), false);
        repairer.rare = RareValues::find(run.plan).map(Arc::new);
        for _ in run.plan.goals.iter().filter(|goal| !goal.rank.is_walk()) {
            repairer.follow_next(None)?;
        }
        Ok(repairer)
    }

    /// Takes up a finished output, of which only `area` will change.
    pub fn resume(
        run: Run<'a>,
        random: Random,
        memos: &[usize],
        area: &Area,
    ) -> Result<Self, Error> {
        let mut repairer = Self::new(run, random, true);
        memos.iter().try_for_each(|&memo| repairer.follow_next(Some(Resumed { memo, area })))?;
        Ok(repairer)
    }

    /// Follows the walks too from now on. Returns whether there were any left.
    pub fn follow_walks(&mut self) -> Result<bool, Error> {
        let walks = self.run.plan.goals.len() - self.goals.len();
        (0..walks).try_for_each(|_| self.follow_next(None))?;
        Ok(walks > 0)
    }

    fn follow_next(&mut self, edit: Option<Resumed>) -> Result<(), Error> {
        let mut goal = (self.run.plan.goals[self.goals.len()].make)();
        self.violations.push(goal.measure(&self.site(), edit)?);
        self.goals.push(goal);
        Ok(())
    }

    pub fn memos(&self) -> Vec<usize> {
        self.goals.iter().map(|goal| goal.memo()).collect()
    }

    pub fn site(&self) -> Site<'a> {
        Site { plan: self.run.plan, field: self.run.field, monitor: self.run.control }
    }

    pub fn rank(&self, goal: usize) -> Rank {
        self.run.plan.goals[goal].rank
    }

    pub fn score(&self) -> Score {
        self.score_of(&self.violations)
    }

    pub fn score_of(&self, violations: &[usize]) -> Score {
        let mut sums = Score::default();
        for (goal, violation) in self.run.plan.goals.iter().zip(violations) {
            sums[goal.rank as usize] = violation.saturating_add(sums[goal.rank as usize]);
        }
        sums
    }

    /// Asks a goal for its next proposal, after so many failed turns.
    pub fn ask(&mut self, goal: usize, failures: usize, is_last_resort: bool) -> Option<Proposal> {
        let site = self.site();
        let (before, rest) = self.goals.split_at_mut(goal);
        let (goal, after) = rest.split_first_mut()?;
        let is_tolerated = &|at, values: &ValueSet| {
            before.iter().chain(&*after).all(|other| other.tolerates(at, values))
        };
        let random = &mut self.random;
        let mut proposal =
            goal.propose(&site, &mut Turn { random, failures, is_last_resort, is_tolerated })?;
        // Joining one network tends to leave cut-off cells of another. Half of the tries forbid that.
        let planned = &site.plan.goals;
        let networks = planned.iter().filter(|goal| goal.rank == Rank::Regions).count();
        if networks > 1 && planned[before.len()].rank == Rank::Regions && random.below(2) == 0 {
            for other in before.iter().chain(&*after) {
                proposal.blocks.iter_mut().for_each(|block| other.defend(&site, block));
            }
        }
        Some(proposal)
    }

    /// Solves `windows` again with these pins. `None` means that the field is as it was.
    pub fn attempt(
        &mut self,
        windows: Area,
        pins: &[(Point, &ValueSet)],
    ) -> Result<Option<Trial>, Error> {
        let (mut trial, target_mix) = (Trial::default(), &self.run.plan.target_mix);
        let is_solved =
            self.redo(&mut trial, &Neighbourhood::Windows(windows), pins, target_mix)?;
        Ok(is_solved.then(|| self.evaluate(trial)).flatten())
    }

    /// Like [`Repairer::attempt`], for all the blocks that a goal proposes.
    pub fn attempt_proposal(
        &mut self,
        goal: usize,
        proposal: &Proposal,
        failures: usize,
    ) -> Result<Option<Trial>, Error> {
        let (plan, rank) = (self.run.plan, self.rank(goal));
        let rare = self.rare.clone().filter(|_| self.random.below(4) > 0);
        let usual = rare.as_ref().map_or(&plan.target_mix, |rare| &rare.target_mix);
        let target_mix = proposal.target_mix.as_deref().unwrap_or(usual);
        let (mut trial, mut pins) =
            (Trial { proposer: Some(goal), ..Trial::default() }, Vec::new());
        trial.change.is_thorough =
            rank.is_walk() || failures > plan.picture.cells() / CELLS_PER_TURN;
        'blocks: for (number, block) in proposal.blocks.iter().enumerate() {
            pins.extend(block.pins.iter().map(|(at, values)| (*at, &**values)));
            // Joining regions comes first, and anything may have to give way to it.
            if let Some(rare) = rare.as_ref().filter(|_| rank > Rank::Regions) {
                pins.extend(rare.pins(&self.site(), &block.place, proposal));
            }
            for &margin in if number == 0 { &WIDENINGS[..1] } else { &WIDENINGS } {
                let mut place = block.place.clone();
                if let Neighbourhood::Windows(area) = &mut place {
                    *area = plan.lattice.grow(area, margin);
                }
                if self.redo(&mut trial, &place, &pins, target_mix)? {
                    continue 'blocks;
                }
            }
            self.undo(&trial);
            return Ok(None);
        }
        Ok(self.evaluate(trial))
    }

    /// Adds a block to a trial, if it can be solved.
    fn redo(
        &mut self,
        trial: &mut Trial,
        place: &Neighbourhood,
        pins: &[(Point, &ValueSet)],
        target_mix: &TargetMix,
    ) -> Result<bool, Error> {
        let Run { plan, field, .. } = self.run;
        self.run.note(place.size() + plan.model.rules.states / 16 + 100)?;
        let Some(states) = self.solve(place, pins, target_mix)? else { return Ok(false) };

        let follows_regions = plan.goals.iter().any(|goal| goal.rank == Rank::Regions);
        let mut view = follows_regions.then(|| View::around(plan, place, &mut self.ball));
        let changed = place.cells(plan);
        let cells = view.as_ref().map_or(&changed, |view| &view.cells);
        let read = || cells.iter().map(|&at| plan.value(field, at)).collect::<Vec<_>>();
        let (is_first, before) = (trial.old_states.is_empty(), read());
        for (at, state) in states {
            trial.old_states.push((at, field.get(at)));
            field.set(at, state);
        }
        trial.old_uncovered.extend(self.redraw_uncovered(&changed, pins));
        let after = read();
        for ((&at, &before), &after) in cells.iter().zip(&before).zip(&after) {
            trial.change.cells.extend((before != after).then_some(Changed { at, before, after }));
        }
        self.site().spend(cells.len());
        if let Some(view) = &mut view {
            view.values = [before, after];
        }
        trial.change.view = view.filter(|_| is_first);
        Ok(true)
    }

    /// New states for a block, if some were found. The field is left as it is.
    fn solve(
        &mut self,
        place: &Neighbourhood,
        pins: &[(Point, &ValueSet)],
        target_mix: &TargetMix,
    ) -> Result<Option<States>, Error> {
        let problem = Problem { target_mix, ..self.run.problem() };
        let windows = match place {
            Neighbourhood::Windows(windows) => *windows,
            Neighbourhood::Nodes(nodes) => {
                self.ball.reset(self.run.plan.links(), nodes);
                let patch = Patch { run: &self.run, ball: &self.ball, pins };
                return patch.solve(&problem, &mut self.search, &mut self.random);
            }
        };
        let starts = Starts { extra: pins, ..*self.run.starts };
        let problem = Problem { restrictions: &starts, ..problem };
        let task = Task::new(Mode::Replace, windows, problem.budget(windows.cells()) / 2);
        let mix = &mut Mix::new(target_mix);
        let is_solved = self.search.try_solve(&problem, &task, mix, &mut self.random)?;
        let points = || problem.field.lattice.points(&windows).into_iter();
        Ok(is_solved.then(|| points().zip(self.search.solution()).collect()))
    }

    /// Asks the goals, and undoes the trial if one refuses it.
    fn evaluate(&mut self, mut trial: Trial) -> Option<Trial> {
        let site = self.site();
        let violations =
            self.goals.iter_mut().map_while(|goal| goal.evaluate(&site, &trial.change));
        trial.violations = violations.collect();
        let accepted = trial.violations.len();
        if accepted == self.goals.len() {
            return Some(trial);
        }
        self.undo(&trial);
        for goal in &mut self.goals[..=accepted] {
            goal.conclude(&trial.change, Outcome::Undone);
        }
        None
    }

    fn undo(&self, trial: &Trial) {
        let Run { plan, field, .. } = self.run;
        trial.old_states.iter().rev().for_each(|&(at, state)| field.set(at, state));
        for &(at, value) in trial.old_uncovered.iter().rev() {
            plan.exemptions.set_uncovered(at, value);
        }
    }

    /// The solver does not decide cells that lie under no window. This gives a random new value to
    /// those that break a pin, and to one in four of the others. Returns their old values.
    fn redraw_uncovered(
        &mut self,
        cells: &[Point],
        pins: &[(Point, &ValueSet)],
    ) -> Vec<(Point, u32)> {
        let plan = self.run.plan;
        let mut old = Vec::new();
        if self.is_edit || plan.exemptions.are_none() || self.goals.is_empty() {
            return old;
        }
        for &at in cells {
            let Some(value) = plan.exemptions.uncovered_value(at) else { continue };
            let suits = |&value: &u32| pins.iter().all(|pin| pin.0 != at || pin.1.contains(value));
            if !suits(&value) || self.random.below(4) == 0 {
                let choices: Vec<_> =
                    plan.exemptions.choices(&plan.limits, at).filter(suits).collect();
                if let Some(&new) = choices.get(self.random.below(choices.len())) {
                    plan.exemptions.set_uncovered(at, new);
                    old.push((at, value));
                }
            }
        }
        old
    }

    /// Keeps the trial or undoes it, and returns `keep`.
    pub fn conclude(&mut self, trial: Trial, keep: bool) -> bool {
        for (index, goal) in self.goals.iter_mut().enumerate() {
            let kept = if trial.proposer == Some(index) { Outcome::KeptOwn } else { Outcome::Kept };
            goal.conclude(&trial.change, if keep { kept } else { Outcome::Undone });
        }
        if keep {
            self.violations = trial.violations;
        } else {
            self.undo(&trial);
        }
        keep
    }
}
