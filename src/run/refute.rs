//! Proves that a goal cannot be met, from the options that cells have left.

use super::context::Run;
use super::explain;
use super::goals::{self, Goal, Prospects};
use super::starts::Starts;
use crate::error::{Cause, Error, Failure};
use crate::options::Constraint;
use crate::solver::{
    Area, Cells, Mix, Mode, Problem, Purpose, Random, Restrictions, Search, Task, Trouble,
};

/// The options of a whole field are held at once, so only up to this many words of them.
const MAX_PREVIEW_WORDS: usize = 1 << 23;
/// A complete search looks at every cell after every choice, which only pays on small maps.
const MAX_SEARCHED_CELLS: usize = 32 * 32;

/// Fails if the limits on single cells already rule a goal out.
pub fn at_start(run: &Run) -> Result<(), Error> {
    let (plan, lattice) = (run.plan, run.field.lattice);
    for (index, goal) in &plan.goals {
        if matches!(goal, Constraint::Count { min, .. } if *min > plan.picture.cells()) {
            let cause = Cause::Count { nearest: plan.picture.cells() };
            return Err(Error::Impossible(Failure::new(cause, None, vec![*index])));
        }
    }
    // Only limits on cells can wall a region off.
    let may_fail = |(_, goal): &(usize, Constraint)| {
        plan.limits.vary() || !matches!(goal, Constraint::Connect(_))
    };
    let words = lattice.cells().saturating_mul(plan.model.rules.words + 3);
    if !plan.goals.iter().any(may_fail) || words > MAX_PREVIEW_WORDS {
        return Ok(());
    }
    let goals = &goals::compile(plan);
    let mut search = Search::default();
    let mut refute = |starts: &Starts| {
        let problem = Problem { restrictions: starts, ..run.problem() };
        search.preview(&problem, &lattice.whole(), |cells| {
            WithGoals { starts, goals }.refutation(cells)
        })
    };
    match refute(run.starts) {
        Ok(None) => Ok(()),
        Ok(Some(mut failure)) => {
            let blamed = explain::blame(run, words as u64, |starts| {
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
    let goals = &goals::compile(run.plan);
    let task = Task::new(Mode::Prove, run.field.lattice.whole(), budget);
    let solve = |search: &mut Search, starts: &Starts| {
        let problem = Problem { restrictions: &WithGoals { starts, goals }, ..run.problem() };
        search.solve(
            &problem,
            &task,
            &mut Mix::new(problem.targets),
            &mut Random::new(seed, Purpose::Proof, 0, [-1; 2]),
        )
    };
    match solve(&mut search, run.starts) {
        Ok(()) => {
            search.commit(&run.problem());
            Ok(true)
        }
        Err(Trouble::Stuck(_)) => Ok(false),
        Err(Trouble::Stopped) => Err(Error::Cancelled),
        Err(Trouble::Impossible(..)) => {
            let blamed = explain::blame(run, budget, |starts| {
                matches!(solve(&mut search, starts), Err(Trouble::Impossible(..)))
            });
            Err(Error::Impossible(Failure::new(Cause::Contradiction, None, blamed)))
        }
    }
}

/// The starting limits together with the goals, over an area that is the whole field.
struct WithGoals<'a> {
    starts: &'a Starts<'a>,
    goals: &'a [Box<dyn Goal>],
}

impl WithGoals<'_> {
    fn refutation(&self, cells: &Cells) -> Option<Box<Failure>> {
        let prospects = Prospects::new(self.starts, cells);
        let numbered = self.goals.iter().zip(&self.starts.plan.goals);
        let mut enabled =
            numbered.filter(|(_, (constraint, _))| self.starts.is_enabled(*constraint));
        enabled.find_map(|(goal, _)| goal.refute(&prospects))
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
