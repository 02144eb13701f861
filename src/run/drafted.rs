//! Fills a field so that it is legal and resembles a draft.

use ahash::AHashMap;

use super::context::Run;
use super::request;
use crate::draft::Hint;
use crate::error::Error;
use crate::model::Drafting;
use crate::solver::{self, Area, Donors, Draft, Field, Point, Problem, State, Trouble};

/// The rough progress of a run after the draft, and after the background.
const PHASES: [f64; 2] = [0.2, 0.3];
/// Within this many cells of another biome, the draft shapes the border between the two.
const RIM: i64 = 3;

/// `sweep` solves a whole field, guided by the draft of the problem that it is given. With
/// `may_start_plain`, the field may instead start as plain ground.
pub fn solve(
    run: &Run,
    drafting: &Drafting,
    problem: &Problem,
    may_start_plain: bool,
    sweep: impl Fn(&Problem) -> Result<(), Trouble>,
) -> Result<(), Trouble> {
    let (plan, lattice) = (run.plan, problem.field.lattice);
    let features = &drafting.features;
    if plan.model.rules.is_free {
        run.control.begin_phase(0.0..0.99);
        draw(run, drafting, problem.seed, problem.field)?;
        if meet_limits(run, drafting, problem.field)? {
            return Ok(());
        }
        // Some cell can hold nothing, which the solver is able to explain.
        run.clear()?;
        return sweep(problem);
    }
    run.control.begin_phase(0.0..PHASES[0]);
    let targets = Field::new(lattice);
    draw(run, drafting, problem.seed, &targets)?;
    let draft = Draft { targets: &targets, features };

    run.control.begin_phase(PHASES[0]..PHASES[1]);
    let layout = request::layout(plan, drafting);
    let grounds = grounds(run, drafting);
    let size = [0, 1].map(|axis| lattice.size[axis] as i64);
    let biome = |[x, y]: [i64; 2]| layout.map_or(0, |layout| layout.at([x, y], size));
    let ground = |[x, y, _]: Point| grounds[usize::from(biome([x as i64, y as i64]))];
    if layout.is_some() {
        // A biome that is smaller than a patch in the samples would be drafted full of holes.
        problem.monitor.scan(&lattice, &lattice.whole(), |at @ [x, y, _]| {
            let own = biome([x as i64, y as i64]);
            let near = [[-RIM, 0], [RIM, 0], [0, -RIM], [0, RIM]];
            let near = near.map(|[dx, dy]| {
                [(x as i64 + dx).clamp(0, size[0] - 1), (y as i64 + dy).clamp(0, size[1] - 1)]
            });
            let is_foreign =
                |target: State| drafting.biomes.of_state[usize::from(target)] != Some(own);
            if own > 0
                && targets.get(at).is_some_and(is_foreign)
                && near.into_iter().all(|at| biome(at) == own)
            {
                targets.set(at, ground(at));
            }
        })?;
    }
    let is_placed = request::is_placed(plan, drafting);
    match grounds.first().copied().flatten().filter(|_| may_start_plain) {
        Some(state)
            if !is_placed
                && layout.is_none()
                && !plan.limits.vary()
                && plan.exemptions.are_none() =>
        {
            problem
                .monitor
                .scan(&lattice, &lattice.whole(), |at| problem.field.set(at, Some(state)))?
        }
        Some(_) if !is_placed => {
            sweep(&Problem { draft: Some(Draft { targets: &ground, features }), ..*problem })?
        }
        _ => sweep(&Problem { draft: Some(draft), ..*problem })?,
    }
    run.control.begin_phase(PHASES[1]..0.99);
    Ok(solver::follow(problem, draft, donors(run, drafting).as_ref())?)
}

fn draw(run: &Run, drafting: &Drafting, seed: u64, field: &Field) -> Result<(), Error> {
    request::draft((run.plan, drafting), (seed, run.control, None), None, [0; 2], field)
}

/// Drafts some windows of a finished field again, continuing from the cells around `cells`.
pub fn redraw(
    run: &Run,
    seed: u64,
    (windows, cells): (&Area, &Area),
) -> Result<Option<Field>, Error> {
    let (plan, model) = (run.plan, &run.plan.model);
    let Some(drafting) = &model.drafting else { return Ok(None) };
    let known = |at: Point| match plan.origin(run.field, at) {
        _ if plan.picture.local(cells, at).is_some() => None,
        Some(origin) => Some(Hint::Cell(origin)),
        None => drafting.features_of(model, plan.value(run.field, at)?).map(Hint::Features),
    };
    let targets = plan.new_field(run.field.lattice.within(windows));
    let corner = [windows.origin[0] as i64, windows.origin[1] as i64];
    request::draft((plan, drafting), (seed, run.control, None), Some(&known), corner, &targets)?;
    Ok(Some(targets))
}

/// Returns each biome's ground, unless a weight of 0 rules it out.
pub fn grounds(run: &Run, drafting: &Drafting) -> Vec<Option<State>> {
    let is_wanted = |&state: &State| run.plan.target_mix.shares[usize::from(state)] > 0.0;
    drafting.biomes.grounds.iter().map(|&state| Some(state).filter(is_wanted)).collect()
}

/// The samples to transplant from, unless they have gaps or the mix should differ from place to place.
pub fn donors<'a>(run: &Run, drafting: &'a Drafting) -> Option<Donors<'a>> {
    let plan = run.plan;
    let is_whole = drafting.pyramid.samples.substitutes.iter().all(Vec::is_empty);
    (is_whole && plan.anchors.is_empty() && plan.options.guidance.sketch.is_none()).then(|| {
        Donors {
            samples: &drafting.states,
            tessellation: plan.model.tessellation,
            features: &drafting.features,
            biomes: &drafting.biomes.of_state,
            has_edges: plan.options.chunk.is_none(),
            effort: plan.options.refine,
        }
    })
}

/// For a model without rules between cells: gives each cell the allowed state that is nearest to its
/// target. Returns whether every cell had one.
pub fn meet_limits(run: &Run, drafting: &Drafting, field: &Field) -> Result<bool, Error> {
    let (plan, features) = (run.plan, &drafting.features);
    if !plan.limits.vary() && plan.limits.bans.is_empty() && plan.anchors.is_empty() {
        return Ok(true);
    }
    // Most cells that need another state share their limits with the last that did.
    let mut stand_ins: AHashMap<(State, Vec<usize>), Option<State>> = AHashMap::new();
    let mut are_met = true;
    run.monitor().scan(&field.lattice, &field.lattice.whole(), |at| {
        let permits = |state: State| {
            plan.limits.permits(at, plan.model.value(state, 0)) && run.starts.bands.allow(at, state)
        };
        match field.get(at) {
            _ if !plan.exemptions.is_present(&field.lattice, at) => field.set(at, None),
            Some(target) if !permits(target) => {
                let mut limits: Vec<_> =
                    run.starts.bands.over(at).filter_map(|band| band.0).collect();
                plan.limits.on(at, |limit| limits.push(limit.constraint));
                let nearest = *stand_ins.entry((target, limits)).or_insert_with(|| {
                    let states =
                        (0..plan.model.rules.states as State).filter(|&state| permits(state));
                    states.min_by(|&a, &b| {
                        features
                            .dissimilarity(a, target)
                            .total_cmp(&features.dissimilarity(b, target))
                    })
                });
                are_met &= nearest.is_some();
                field.set(at, nearest);
            }
            _ => {}
        }
    })?;
    Ok(are_met)
}
