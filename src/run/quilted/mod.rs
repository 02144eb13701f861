//! Fills a map from a quilt, and solves only where the quilt is illegal.

mod demands;
mod frame;

use self::frame::Framed;
use super::context::Run;
use super::fill::spare_work;
use crate::error::Error;
use crate::model::Drafting;
use crate::quilt::Request;
use crate::solver::{
    self, Area, Draft, Field, Mix, Mode, Point, Problem, Purpose, Random, Search, Task, Trouble,
};

/// A quilt takes about 16 bytes a cell, where a draft takes 2.
const MAX_CELLS: usize = 1 << 24;
/// The rough progress of a run when the quilt is done.
const QUILTED: f64 = 0.7;
/// The healing effort under pair rules, where the solver would make windows that the samples lack.
const PAIR_EFFORT: usize = 16;
/// The same under window rules, where the solver repairs as well as healing does, and faster.
const WINDOW_EFFORT: usize = 3;
/// With pair rules, more illegal cells than this mean that the samples' pieces do not fit together.
const MAX_ILLEGAL_SHARE: f64 = 0.045;
/// A quilt keeps all biomes but the first to the edges. If they cover more of the samples than this,
/// the draft lays them out better.
const MAX_OTHER_BIOMES: f32 = 0.2;
/// The margins of the boxes in which an illegal cell is solved, until one has a solution.
const MARGINS: [usize; 5] = [2, 3, 5, 7, 10];
/// The share of a run's spare work that a quilt may use before it is given up.
const SPARE_DIVISOR: u64 = 32;

/// Returns whether it filled the field. If not, the field is left empty.
pub fn solve(run: &Run, drafting: &Drafting, problem: &Problem) -> Result<bool, Trouble> {
    let (plan, field, lattice) = (run.plan, problem.field, problem.field.lattice);
    let is_suited = plan.anchors.is_empty() && lattice.cells() <= MAX_CELLS;
    let Some(quilt) = drafting.quilt.as_ref().filter(|_| is_suited) else { return Ok(false) };
    let biomes = drafting.biomes.of_state.iter().zip(&problem.target_mix.shares);
    let other_biomes: f32 = biomes.filter(|(biome, _)| **biome > Some(0)).map(|it| it.1).sum();
    if other_biomes > MAX_OTHER_BIOMES && !quilt.has_courses() {
        return Ok(false);
    }
    run.control.begin_phase(0.0..QUILTED);
    let demands = demands::read(run, drafting, problem)?;
    let has_pair_rules = plan.model.span() == 1;
    let effort = if has_pair_rules { PAIR_EFFORT } else { WINDOW_EFFORT };
    let states = quilt.draft(&Request {
        seed: problem.seed,
        lattice,
        rules: problem.rules,
        has_pair_rules,
        shares: &problem.target_mix.shares,
        is_endless: &Vec::from_iter(drafting.biomes.of_state.iter().map(|&it| it != Some(0))),
        effort: effort * (1 + usize::from(plan.options.refine)),
        demands: &demands,
        regrows: plan.regrows_sample(),
        monitor: problem.monitor,
    })?;

    run.control.begin_phase(QUILTED..0.99);
    let target =
        |at: Point| plan.exemptions.is_present(&lattice, at).then(|| states[lattice.index(at)]);
    let framed = Framed::new(quilt, &demands, problem);
    let draft = Some(Draft { targets: &target, features: &drafting.features });
    let free = Problem { draft, ..*problem };
    let within_frame = Problem { restrictions: &framed, ..free };
    // Under window rules a hole may need a wide area to close, so the sweep adopts the quilt itself.
    if has_pair_rules {
        let mut holes = Vec::new();
        problem.monitor.scan(&lattice, &lattice.whole(), |at| {
            let Some(state) = target(at) else { return field.set(at, None) };
            let fits = |(direction, &step): (usize, _)| {
                let next = lattice.step(at, step).and_then(target);
                next.is_none_or(|next| problem.rules.allows(state, direction, next))
            };
            let is_legal = demands.allow(lattice.index(at), state)
                && problem.rules.steps.iter().enumerate().all(fits)
                && (framed.allows(at, state) || demands.fixed(lattice.index(at)).is_some());
            field.set(at, is_legal.then_some(state));
            holes.extend((!is_legal).then_some(at));
        })?;
        if holes.len() as f64 > MAX_ILLEGAL_SHARE * lattice.cells() as f64 {
            return Ok(run.clear().map(|()| false)?);
        }
        // A quilt does not know of windows that must agree across an exempt one.
        plan.exemptions
            .links
            .as_flattened()
            .iter()
            .for_each(|&(window, _)| field.set(window, None));
        solve_holes(&within_frame, &holes)?;
    }
    let spare = spare_work(lattice.cells()) / SPARE_DIVISOR;
    // The frame is no rule, so a failure within it proves nothing.
    let outcome = match solver::sweep(&within_frame, 0) {
        Err(Trouble::Stuck(_) | Trouble::Impossible(..)) => solver::sweep(&free, spare),
        outcome => outcome,
    };
    match outcome {
        Err(Trouble::Stuck(_)) => Ok(run.clear().map(|()| false)?),
        outcome => outcome.map(|()| true),
    }
}

/// Solves each hole in the smallest box that has a solution, so that little else changes. Where
/// none has, the smallest box is left empty.
fn solve_holes(problem: &Problem, holes: &[Point]) -> Result<(), Error> {
    let (field, lattice) = (problem.field, problem.field.lattice);
    let random = &mut Random::new(problem.seed, Purpose::Draft, 1, [-1; 2]);
    let (mut search, given_up) = (Search::default(), Field::new(lattice));
    'holes: for &at in holes {
        if field.get(at).is_some() || given_up.get(at).is_some() {
            continue;
        }
        for margin in MARGINS {
            let area = lattice.grow(&Area::cell(at), margin);
            let task = Task::new(Mode::Replace, area, problem.budget(area.cells()) / 4);
            if search.try_solve(problem, &task, &mut Mix::new(problem.target_mix), random)? {
                search.commit(problem);
                continue 'holes;
            }
        }
        lattice.for_each(&lattice.grow(&Area::cell(at), MARGINS[0]), |at| {
            field.set(at, None);
            given_up.set(at, Some(0));
        });
    }
    Ok(())
}
