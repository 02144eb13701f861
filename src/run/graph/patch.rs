//! Solves some nodes of a graph afresh, given the others.

use crate::error::Error;
use crate::geometry::{Ball, Links};
use crate::options::Heuristic;
use crate::run::context::Run;
use crate::solver::{
    Cells, Field, Mix, Mode, Problem, Random, Restrictions, Search, State, Task, Trouble,
};

/// The first `count` nodes of a ball.
pub struct Patch<'a> {
    pub run: &'a Run<'a>,
    pub links: &'a Links,
    pub ball: &'a Ball,
    pub count: usize,
    /// Nodes of the patch, each with the states that it must take.
    pub pins: &'a [(usize, &'a [u64])],
    /// A scanline follows the ball's order.
    pub heuristic: Heuristic,
}

impl Patch<'_> {
    /// New states for its nodes, if some were found. The run's field is left as it is.
    pub fn solve(
        &self,
        search: &mut Search,
        random: &mut Random,
    ) -> Result<Option<Vec<State>>, Error> {
        let links = self.links.among(self.ball, self.count);
        let bulk = self.count.max(links.count() / 4);
        let field = Field::linked(links.into());
        let problem = Problem {
            field: &field,
            restrictions: self,
            heuristic: self.heuristic,
            ..self.run.problem()
        };
        let task = Task::new(Mode::Replace, field.lattice.whole(), problem.budget(bulk) / 2);
        match search.solve(&problem, &task, &mut Mix::new(problem.target_mix), random) {
            Ok(()) => search.commit(&problem),
            Err(Trouble::Stopped(error)) => return Err(error),
            Err(_) => return Ok(None),
        }
        Ok(Some(field.solved_row(0, 0).collect()))
    }
}

impl Restrictions for Patch<'_> {
    fn start(&self, cells: &mut Cells) {
        let Run { plan, field, .. } = self.run;
        let (model, mut scratch) = (&plan.model, Vec::new());
        for (cell, &node) in self.ball.nodes[..self.count].iter().enumerate() {
            plan.limits.on([node, 0, 0], |limit| cells.limit(cell, limit.values.states(model, 0)));
            if let Some(kept) = plan.limits.kept([node, 0, 0]).and_then(|value| plan.single(value))
            {
                cells.limit(cell, kept.states(model, 0));
            }
            for link in self.links.of(node) {
                let next = link.node as usize;
                if self.ball.place(next).is_none_or(|place| place >= self.count)
                    && let Some(state) = field.get([next, 0, 0])
                {
                    cells.limit(cell, model.rules.beside(state, link.reverse.into(), &mut scratch));
                }
            }
        }
        for &(node, states) in self.pins {
            self.ball.place(node).inspect(|&cell| cells.limit(cell, states));
        }
    }
}
