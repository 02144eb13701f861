//! Proves that a goal cannot be met, from the options that cells have left.

use crate::error::{Cause, Error, Failure};
use crate::run::constraints::count;
use crate::run::context::Run;
use crate::run::explain;
use crate::run::goal::{Domains, Goal, PlannedGoal, Rank};
use crate::run::plan::starts::Starts;
use crate::solver::{
    Area, Cells, Feedback, Mix, Mode, Monitor, Problem, Purpose, Random, Restrictions, Search,
    TargetMix, Task, Trouble,
};

/// The options of a whole field are held at once, so only up to this many words of them.
const MAX_PREVIEW_WORDS: usize = 1 << 23;
/// A complete search looks at every cell after every choice, which only pays on small maps.
const MAX_SEARCHED_CELLS: usize = 32 * 32;

/// Fails if the limits on single cells already rule a goal out.
pub fn at_start(run: &Run) -> Result<(), Error> {
    let (plan, lattice) = (run.plan, run.field.lattice);
    count::check_arithmetic(plan)?;
    // Only limits on cells can wall a region off.
    let may_fail = |goal: &PlannedGoal| plan.limits.vary() || goal.rank != Rank::Regions;
    let words = lattice.cells().saturating_mul(plan.model.rules.words + 3);
    if !plan.goals.iter().any(may_fail) || words > MAX_PREVIEW_WORDS {
        return Ok(());
    }
    let goals = &plan.goals.iter().map(|goal| (goal.make)()).collect::<Vec<_>>();
    let mut search = Search::default();
    let mut refute = |starts: &Starts| {
        let problem = Problem { restrictions: starts, ..run.problem() };
        problem.monitor.note(words as u64)?;
        search.preview(&problem, &lattice.whole(), |cells| {
            WithGoals { starts, goals }.refutation(cells)
        })
    };
    match refute(run.starts) {
        Ok(None) => Ok(()),
        Ok(Some(mut failure)) => {
            let blamed = explain::blame(run, |starts| {
                let found = refute(starts).ok().flatten();
                found.map(|found| failure = found).is_some()
            });
            failure.constraints = blamed;
            failure.partial = explain::partial(run, &mut search);
            Err(Error::Impossible(failure))
        }
        Err(proof @ Trouble::Impossible(..)) => Err(explain::trouble(run, proof)),
        Err(_) => Ok(()),
    }
}

/// Searches a small map completely, goals included. Returns whether it filled the field.
pub fn by_search(run: &Run, seed: u64, budget: u64) -> Result<bool, Error> {
    if run.plan.picture.cells() > MAX_SEARCHED_CELLS {
        return Ok(false);
    }
    let mut search = Search::default();
    let goals = &run.plan.goals.iter().map(|goal| (goal.make)()).collect::<Vec<_>>();
    let task = Task::new(Mode::Prove, run.field.lattice.whole(), budget);
    let mut random = Random::new(seed, Purpose::Proof, 0, [-1; 2]);
    let mut solve = |search: &mut Search, starts: &Starts, task: &Task, is_scattered: bool| {
        let problem = Problem { restrictions: &WithGoals { starts, goals }, ..run.problem() };
        let scattered = is_scattered.then(|| scattered(problem.rules.states, &mut random));
        let mut mix = Mix::new(scattered.as_ref().unwrap_or(problem.target_mix));
        search.solve(&problem, task, &mut mix, &mut random)
    };
    let mut result = solve(&mut search, run.starts, &task, false);
    // One long search stays near its first choices, so short ones with random weights follow.
    let cells = run.plan.picture.cells() as u64;
    let short = Task { budget: 4 * cells * cells * goals.len() as u64, ..task };
    let max_work = run.control.work() + budget;
    while matches!(result, Err(Trouble::Stuck(_))) && run.control.work() < max_work {
        run.note(100 + run.plan.model.rules.states)?;
        result = solve(&mut search, run.starts, &short, true);
    }
    match result {
        Ok(()) => {
            search.commit(&run.problem());
            Ok(true)
        }
        Err(Trouble::Stuck(_)) => Ok(false),
        Err(Trouble::Stopped(error)) => Err(error),
        Err(Trouble::Impossible(..)) => {
            let blamed = explain::blame(run, |starts| {
                matches!(solve(&mut search, starts, &task, false), Err(Trouble::Impossible(..)))
            });
            Err(Error::Impossible(Failure::new(Cause::Contradiction, None, blamed)))
        }
    }
}

/// Random weights, over several orders of magnitude.
fn scattered(states: usize, random: &mut Random) -> TargetMix {
    let weights: Vec<f64> = (0..states).map(|_| f64::from(1 << random.below(10))).collect();
    TargetMix::new(&weights, &weights, Feedback::Off)
}

/// The starting limits together with the goals, over an area that is the whole field.
struct WithGoals<'a> {
    starts: &'a Starts<'a>,
    goals: &'a [Box<dyn Goal>],
}

impl WithGoals<'_> {
    fn refutation(&self, cells: &Cells) -> Option<Box<Failure>> {
        let domains = Domains::new(self.starts, cells);
        let numbered = self.goals.iter().zip(&self.starts.plan.goals);
        let mut enabled =
            numbered.filter(|(_, planned)| self.starts.is_enabled(planned.constraint));
        enabled.find_map(|(goal, _)| goal.refute(&domains))
    }
}

impl Restrictions for WithGoals<'_> {
    fn start(&self, cells: &mut Cells) {
        self.starts.start(cells);
    }

    fn revise_cost(&self, area: &Area) -> u64 {
        self.starts.revise_cost(area) + (self.starts.plan.picture.cells() * self.goals.len()) as u64
    }

    fn revise(&self, cells: &mut Cells) {
        self.starts.revise(cells);
        if self.refutation(cells).is_some() {
            cells.reject();
        }
    }
}
