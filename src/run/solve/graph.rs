//! Solves a graph, or a part of one. Its nodes are one row of cells that the field links.

use crate::error::Error;
use crate::geometry::Ball;
use crate::options::Heuristic;
use crate::run::context::Run;
use crate::run::plan::values::ValueSet;
use crate::solver::{
    Cells, Field, Mix, Mode, Monitor, Point, Problem, Purpose, Random, Restrictions, Search, State,
    Task, Trouble,
};

/// The work that the first complete search may take: some milliseconds.
const FIRST_PROOF_WORK: u64 = 400_000;

/// Fills the field so that the rules and the limits on single nodes hold. Ordinary tries alternate
/// with ever longer complete searches, until the run has done `max_work`.
pub fn solve(run: &Run, seed: u64, max_work: u64) -> Result<(), Trouble> {
    let (budget, mut round) = (run.problem().budget(run.cost_in_cells()), 0);
    loop {
        let seed = Random::new(seed, Purpose::Block, round, [-1; 2]).seed();
        let proof_work = (FIRST_PROOF_WORK << round.min(10)).max(budget);
        let result = match solve_whole(run, Mode::Extend, budget, seed) {
            Err(Trouble::Stuck(_)) if solve_breadth_first(run, seed)? => Ok(()),
            Err(Trouble::Stuck(_)) => solve_whole(run, Mode::Prove, proof_work, seed),
            result => result,
        };
        if !matches!(result, Err(Trouble::Stuck(_))) || run.control.work() >= max_work {
            return result;
        }
        round += 1;
    }
}

fn solve_whole(run: &Run, mode: Mode, budget: u64, seed: u64) -> Result<(), Trouble> {
    let (problem, mut search) = (run.problem(), Search::default());
    let task = Task::new(mode, run.field.lattice.whole(), budget);
    let random = &mut Random::new(seed, Purpose::Block, 0, [0; 2]);
    search.solve(&problem, &task, &mut Mix::new(problem.target_mix), random)?;
    search.commit(&problem);
    Ok(())
}

/// Decides the nodes breadth first, which leaves no holes to fill. The rim of a hole may allow
/// nothing inside it, as when a large map is coloured. Returns whether it filled the field.
fn solve_breadth_first(run: &Run, seed: u64) -> Result<bool, Error> {
    let (links, random) = (run.plan.links(), &mut Random::new(seed, Purpose::Block, 1, [0; 2]));
    let mut ball = Ball::default();
    ball.clear(links);
    let first = random.below(links.nodes());
    for node in (first..links.nodes()).chain(0..first) {
        ball.add(node);
        ball.grow(links, usize::MAX);
    }
    // On a patch, a scanline follows the ball's order.
    let problem = Problem { heuristic: Heuristic::Scanline, ..run.problem() };
    let states =
        Patch { run, ball: &ball, pins: &[] }.solve(&problem, &mut Search::default(), random)?;
    states.iter().flatten().for_each(|&(at, state)| run.field.set(at, state));
    Ok(states.is_some())
}

/// The states of some points of a field. `None` is a window that a mask or a template leaves out.
pub type States = Vec<(Point, Option<State>)>;

/// The nodes of a ball, to be solved afresh given all others.
pub struct Patch<'a> {
    pub run: &'a Run<'a>,
    pub ball: &'a Ball,
    pub pins: &'a [(Point, &'a ValueSet)],
}

impl Patch<'_> {
    /// New states for its nodes, if some were found. The run's field is left as it is.
    pub fn solve(
        &self,
        problem: &Problem,
        search: &mut Search,
        random: &mut Random,
    ) -> Result<Option<States>, Error> {
        let nodes = &self.ball.nodes;
        let links = self.run.plan.links().among(self.ball, nodes.len());
        let budget = problem.budget(nodes.len().max(links.count() / 4)) / 2;
        let field = Field::linked(links.into());
        let problem = Problem { field: &field, restrictions: self, ..*problem };
        let task = Task::new(Mode::Replace, field.lattice.whole(), budget);
        let is_solved =
            search.try_solve(&problem, &task, &mut Mix::new(problem.target_mix), random)?;
        let points = nodes.iter().map(|&node| [node, 0, 0]);
        Ok(is_solved.then(|| points.zip(search.solution()).collect()))
    }
}

impl Restrictions for Patch<'_> {
    fn start(&self, cells: &mut Cells) {
        let Run { plan, field, .. } = self.run;
        let (model, mut scratch) = (&plan.model, Vec::new());
        for (cell, &node) in self.ball.nodes.iter().enumerate() {
            plan.limits.on([node, 0, 0], |limit| cells.limit(cell, limit.values.states(model, 0)));
            if let Some(kept) = plan.limits.kept([node, 0, 0]).and_then(|value| plan.single(value))
            {
                cells.limit(cell, kept.states(model, 0));
            }
            for link in plan.links().of(node) {
                let next = link.node as usize;
                if self.ball.place(next).is_none()
                    && let Some(state) = field.get([next, 0, 0])
                {
                    cells.limit(cell, model.rules.beside(state, link.reverse.into(), &mut scratch));
                }
            }
        }
        for &(at, values) in self.pins {
            self.ball.place(at[0]).inspect(|&cell| cells.limit(cell, values.states(model, 0)));
        }
    }
}
