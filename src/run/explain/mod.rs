//! Says why a run failed, in the picture's cells and values and the user's constraints.

pub(super) mod refute;

use crate::error::{Cause, Error, Failure};
use crate::grid::{Grid, Position};
use crate::run::constraints::ConstraintKind;
use crate::run::context::Run;
use crate::run::frame::Frame;
use crate::run::plan::cell_limits::Limit;
use crate::run::plan::starts::Starts;
use crate::solver::{
    Area, Conflict, Mix, Mode, Monitor, Point, Problem, Purpose, Random, Search, Task, Trouble,
    bits,
};

const MAX_PARTIAL_CELLS: usize = 1 << 24;
/// The work that finding the constraints to blame may take: about a second.
const BLAME_WORK: u64 = 40_000_000;
/// The work for repeating a proof with fewer constraints.
const REPROOF_WORK: u64 = 200_000;
/// At least this many such proofs are made, whatever they cost.
const MIN_REPROOFS: usize = 16;
/// How far around a contradiction its cause is looked for first.
const BLAME_RADIUS: usize = 8;
/// How far around a stuck place the partial picture is filled in.
const PARTIAL_RADIUS: usize = 48;

/// Fails if constraints demand different values of one cell.
pub fn find_clash(run: &Run) -> Result<(), Error> {
    let plan = run.plan;
    let mut found = None;
    let mut limits: Vec<&Limit> = Vec::new();
    let mut judge = |at| {
        if found.is_some()
            || !plan.limits.is_inside(at)
            || plan.exemptions.uncovered_value(at).is_some()
        {
            return;
        }
        limits.clear();
        plan.limits.on(at, |limit| limits.push(limit));
        let kept = plan.limits.kept(at);
        let agree = |limits: &[&Limit]| {
            let named = limits.iter().find_map(|limit| limit.values.members());
            let candidates =
                if kept.is_some() { kept.as_slice() } else { named.unwrap_or(&plan.model.values) };
            let exists = |value: u32| kept.is_some() || plan.model.find(value).is_some();
            candidates.iter().any(|&value| {
                exists(value) && limits.iter().all(|limit| limit.values.contains(value))
            })
        };
        if limits.is_empty() || agree(&limits) {
            return;
        }
        for index in (0..limits.len()).rev() {
            let spared = limits.remove(index);
            if agree(&limits) {
                limits.insert(index, spared);
            }
        }
        let mut blamed: Vec<_> =
            limits.iter().map(|limit| limit.constraint).chain(plan.limits.kept_by(at)).collect();
        blamed.sort_unstable();
        found = Some(Failure::new(Cause::Clash, Some(Position::from_array(at)), blamed));
    };
    for area in plan.limits.limited_areas() {
        run.monitor().scan(&plan.picture, &area, &mut judge)?;
    }
    found.map_or(Ok(()), |failure| {
        Err(Error::Impossible(Box::new(Failure { partial: decided(run, |_| None), ..*failure })))
    })
}

/// Turns the solver's trouble into an error that names a cell and the constraints to blame.
pub fn trouble(run: &Run, trouble: Trouble) -> Error {
    let mut search = Search::default();
    let solve = |search: &mut Search, starts: &Starts, task: &Task| {
        let problem = Problem { restrictions: starts, ..run.problem() };
        search.solve(
            &problem,
            task,
            &mut Mix::new(problem.target_mix),
            &mut Random::new(problem.seed, Purpose::Proof, 0, [-2; 2]),
        )
    };
    match trouble {
        Trouble::Stopped(error) => error,
        Trouble::Stuck(at) => {
            let radius =
                if run.field.links.is_some() { run.field.lattice.cells() } else { PARTIAL_RADIUS };
            let area = run.field.lattice.grow(&Area::cell(at), radius);
            let _ = solve(
                &mut search,
                run.starts,
                &Task::new(Mode::Extend, area, run.problem().budget(area.cells()) / 4),
            );
            let limiting = run.plan.limiting_constraints();
            let mut failure =
                Failure::new(Cause::WorkBudget, Some(Position::from_array(at)), limiting);
            failure.partial = partial(run, &mut search);
            Error::GaveUp(failure)
        }
        Trouble::Impossible(area, mut conflict) => {
            let near = run.field.lattice.grow(&Area::cell(conflict.cell), BLAME_RADIUS);
            let mut fails = |starts: &Starts, area: Area| match solve(
                &mut search,
                starts,
                &Task::new(Mode::Prove, area, REPROOF_WORK),
            ) {
                Err(Trouble::Impossible(_, simpler)) => {
                    conflict = simpler;
                    true
                }
                _ => false,
            };
            // Most causes lie close by, and a small proof is quick to repeat.
            let is_local =
                run.field.links.is_none() && near.cells() < area.cells() && fails(run.starts, near);
            let mut blamed = blame(run, |starts| fails(starts, if is_local { near } else { area }));
            blamed.retain(|&index| run.plan.kinds[index] == ConstraintKind::Local);
            let mut failure = describe(run, &conflict);
            failure.constraints = blamed;
            let _ = solve(&mut search, run.starts, &Task::new(Mode::Prove, area, 0));
            failure.partial = partial(run, &mut search);
            Error::Impossible(failure)
        }
    }
}

/// Returns a few constraints that are enough to make `still_fails` true.
///
/// Constraints are left out in ever smaller groups, and stay out if the failure does not need them.
pub fn blame(run: &Run, mut still_fails: impl FnMut(&Starts) -> bool) -> Vec<usize> {
    let mut enabled: Vec<bool> =
        run.plan.kinds.iter().map(|&kind| kind != ConstraintKind::Soft).collect();
    let blamed =
        |enabled: &[bool]| (0..enabled.len()).filter(|&index| enabled[index]).collect::<Vec<_>>();
    let (max_work, mut calls) = (run.control.work() + BLAME_WORK, 0);
    let mut group_size = enabled.len().next_power_of_two();
    while group_size > 0 {
        for group in blamed(&enabled).chunks(group_size) {
            calls += 1;
            let is_spent = calls > MIN_REPROOFS && run.control.work() >= max_work;
            if is_spent || run.note(100 + enabled.len()).is_err() {
                return blamed(&enabled);
            }
            group.iter().for_each(|&index| enabled[index] = false);
            if !still_fails(&Starts { enabled: &enabled, ..*run.starts }) {
                group.iter().for_each(|&index| enabled[index] = true);
            }
        }
        group_size /= 2;
    }
    blamed(&enabled)
}

/// Finds the cell on which the two sides of a conflict between windows disagree.
fn describe(run: &Run, conflict: &Conflict<Point>) -> Box<Failure> {
    let (plan, model) = (run.plan, &run.plan.model);
    let values = |set: &[u64], offset: usize| {
        let mut values: Vec<u32> =
            bits::members(set).into_iter().map(|state| model.pattern(state)[offset]).collect();
        values.sort_unstable();
        values.dedup();
        values
    };
    let is_disputed = |&(at, offset): &(Point, usize)| {
        let theirs = plan
            .windows
            .cells_under(conflict.source)
            .find(|other| other.0 == at)
            .map(|other| values(&conflict.against, other.1));
        theirs.is_some_and(|theirs| {
            values(&conflict.options, offset).iter().all(|value| !theirs.contains(value))
        })
    };
    let cells: Vec<_> = plan.windows.cells_under(conflict.cell).collect();
    let (at, offset) = cells.iter().copied().find(is_disputed).unwrap_or(cells[cells.len() / 2]);
    let toward_source = model
        .rules
        .steps
        .iter()
        .find(|&&step| plan.lattice.step(conflict.cell, step) == Some(conflict.source));
    let mut failure =
        Failure::new(Cause::Contradiction, Some(Position::from_array(at)), Vec::new());
    failure.options = values(&conflict.options, offset);
    // The proof may have ignored this cell's limits, but values that they forbid would confuse.
    if failure.options.iter().any(|&value| plan.limits.permits(at, value)) {
        failure.options.retain(|&value| plan.limits.permits(at, value));
    }
    let linked = Some(conflict.source).filter(|&source| model.links.is_some() && source != at);
    let beside = toward_source.and_then(|&step| plan.picture.step(at, step));
    failure.neighbour = beside.or(linked).map(Position::from_array);
    failure
}

/// The whole field, as the partial result of a run that missed a goal.
pub fn finished(run: &Run) -> Option<Grid<Option<u32>>> {
    decided(run, |at| run.plan.value(run.field, at.to_array()))
}

/// The cells that the field and the search's last area have decided.
pub fn partial(run: &Run, search: &mut Search) -> Option<Grid<Option<u32>>> {
    let is_small = run.plan.picture.cells() <= MAX_PARTIAL_CELLS;
    let frame = is_small.then(|| Frame::new(run.plan, &search.cells(&run.problem())))?;
    decided(run, |at| match frame.options(at)[..] {
        [(value, _)] => Some(value),
        _ => None,
    })
}

/// What `known` says of each cell, or else what the constraints draw there.
fn decided(run: &Run, known: impl Fn(Position) -> Option<u32>) -> Option<Grid<Option<u32>>> {
    let plan = run.plan;
    let drawn = |at: Point| {
        let mut value = if plan.limits.is_inside(at) {
            plan.limits.kept(at)
        } else {
            Some(plan.limits.outside())
        };
        plan.limits.on(at, |limit| {
            if let Some(&[only]) = limit.values.members() {
                value.get_or_insert(only);
            }
        });
        value
    };
    if plan.picture.cells() > MAX_PARTIAL_CELLS {
        return None;
    }
    let mut cells = Vec::with_capacity(plan.picture.cells());
    let add = |at| cells.push(drawn(at).or_else(|| known(Position::from_array(at))));
    run.monitor().scan(&plan.picture, &plan.picture.whole(), add).ok()?;
    Grid::new(plan.options.size, cells).ok()
}
