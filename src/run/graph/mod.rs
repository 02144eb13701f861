//! Fills a graph, whose nodes are one row of cells that the field links.
//!
//! A graph is one area. Tries that repair alternate with ever longer complete searches.

mod patch;
mod repair;

use super::context::Run;
use super::explain;
use super::explain::refute;
use super::fill::spare_work;
use crate::error::Error;
use crate::geometry::{Ball, Links};
use crate::options::Heuristic;
use crate::solver::{Mix, Mode, Monitor, Purpose, Random, Search, Task, Trouble};
use patch::Patch;

/// The work that the first complete search, and the first mending, may take: some milliseconds.
const PATIENCE: u64 = 400_000;

pub fn fill(run: &Run, links: &Links) -> Result<(), Error> {
    explain::find_clash(run)?;
    refute::at_start(run)?;
    // A node costs as much as a square for every four links.
    let bulk = links.nodes().max(links.count() / 4);
    let max_work = run.control.work() + 4 * spare_work(bulk);
    let mut round = 0;
    loop {
        let seed = Random::new(run.plan.options.seed, Purpose::Block, round, [-1; 2]).seed();
        let patience = (PATIENCE << round.min(10)).max(run.problem().budget(bulk));
        let solved = match solve(run, Mode::Extend, run.problem().budget(bulk), seed) {
            Err(Trouble::Stuck(_)) if solve_as_front(run, links, seed)? => Ok(()),
            Err(Trouble::Stuck(_)) => solve(run, Mode::Prove, patience, seed),
            result => result,
        };
        let is_last = || run.control.work() >= max_work;
        match solved {
            Err(Trouble::Stuck(_)) if !is_last() => {}
            Err(trouble) => return Err(explain::trouble(run, trouble)),
            Ok(()) => {
                let Err(failure) = repair::meet_goals(run, links, seed, patience)? else {
                    return Ok(());
                };
                if refute::by_search(run, seed, 4 * patience)? {
                    return Ok(());
                } else if is_last() {
                    return Err(Error::GaveUp(failure));
                }
                (0..links.nodes()).for_each(|node| run.field.set([node, 0, 0], None));
            }
        }
        round += 1;
    }
}

/// Decides the nodes breadth first, which leaves no holes to fill. The rim of a hole may allow
/// nothing inside it, as when a large map is coloured. Returns whether it filled the field.
fn solve_as_front(run: &Run, links: &Links, seed: u64) -> Result<bool, Error> {
    let (random, count) = (&mut Random::new(seed, Purpose::Block, 1, [0; 2]), links.nodes());
    let mut ball = Ball::default();
    ball.clear(links);
    let first = random.below(count);
    for node in (first..count).chain(0..first) {
        ball.add(node);
        ball.grow(links, usize::MAX);
    }
    let patch = Patch { run, links, ball: &ball, count, pins: &[], heuristic: Heuristic::Scanline };
    let Some(states) = patch.solve(&mut Search::default(), random)? else {
        return Ok(false);
    };
    ball.nodes
        .iter()
        .zip(states)
        .for_each(|(&node, state)| run.field.set([node, 0, 0], Some(state)));
    Ok(true)
}

fn solve(run: &Run, mode: Mode, budget: u64, seed: u64) -> Result<(), Trouble> {
    let (problem, mut search) = (run.problem(), Search::default());
    let task = Task::new(mode, run.field.lattice.whole(), budget);
    let random = &mut Random::new(seed, Purpose::Block, 0, [0; 2]);
    search.solve(&problem, &task, &mut Mix::new(problem.target_mix), random)?;
    search.commit(&problem);
    Ok(())
}
