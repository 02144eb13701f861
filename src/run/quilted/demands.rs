//! Tells a quilt what a plan asks of single cells.

use ahash::AHashMap;

use crate::error::Error;
use crate::model::Drafting;
use crate::quilt::Demands;
use crate::run::context::Run;
use crate::run::request;
use crate::solver::{Area, Problem, Search, State, Trouble};

/// The limits on cells are read in squares of this side.
const PREVIEW_SIDE: usize = 64;
/// A state is like a paint if they differ by less than half as much as two random cells do.
const ALIKE: f32 = 0.5;

pub fn read(run: &Run, drafting: &Drafting, problem: &Problem) -> Result<Demands, Trouble> {
    let mut demands = Demands::default();
    read_limits(run, problem, &mut demands)?;
    read_sketch(run, drafting, &mut demands)?;
    Ok(demands)
}

/// Asks the solver which states the limits leave to each cell.
fn read_limits(run: &Run, problem: &Problem, demands: &mut Demands) -> Result<(), Trouble> {
    let (plan, lattice) = (run.plan, problem.field.lattice);
    if !plan.varies_by_cell() && plan.limits.bans.is_empty() {
        return Ok(());
    }
    let (mut search, mut numbers) = (Search::default(), AHashMap::<Vec<u64>, u32>::new());
    demands.set_of = vec![0; lattice.cells()];
    for y in (0..lattice.size[1]).step_by(PREVIEW_SIDE) {
        for x in (0..lattice.size[0]).step_by(PREVIEW_SIDE) {
            let side = |axis: usize, start: usize| PREVIEW_SIDE.min(lattice.size[axis] - start);
            let area = Area { origin: [x, y, 0], size: [side(0, x), side(1, y), 1] };
            search.preview(&Problem { draft: None, ..*problem }, &area, |cells| {
                lattice.for_each(&area, |at| {
                    let options = cells.find(at).map(|cell| cells.options(cell));
                    let is_present = plan.exemptions.is_present(&lattice, at);
                    let set = options.filter(|_| is_present).unwrap_or(&problem.rules.all);
                    demands.set_of[lattice.index(at)] =
                        numbers.get(set).copied().unwrap_or_else(|| {
                            demands.sets.push(set.to_vec());
                            *numbers.entry(set.to_vec()).or_insert(demands.sets.len() as u32 - 1)
                        });
                })
            })?;
        }
    }
    Ok(())
}

/// A paint that can fill an area, such as water, is put wherever the sketch has it. Any other only
/// draws patches that are rich in it, so that a sketched meadow still has trees.
fn read_sketch(run: &Run, drafting: &Drafting, demands: &mut Demands) -> Result<(), Error> {
    let (plan, features) = (run.plan, &drafting.features);
    let (model, lattice, guidance) = (&plan.model, plan.lattice, &plan.options.guidance);
    let Some(sketch) = &guidance.sketch else { return Ok(()) };
    let (paints, paint_of) =
        request::paints(sketch, |value| drafting.features_of(model, guidance.stand_in(value)));
    let states = 0..model.rules.states as State;
    let fills =
        |&state: &State| (0..4).all(|direction| model.rules.allows(state, direction, state));
    let ground = drafting.biomes.grounds.first();
    for paint in paints {
        let unlike = |state: State| features.dissimilarity_to(state, &paint).min(1.0);
        let is_like = |&state: &State| unlike(state) < ALIKE;
        let is_area =
            !ground.is_some_and(is_like) && states.clone().filter(is_like).any(|it| fills(&it));
        let weight = if is_area { Demands::BINDING_COST / ALIKE } else { 1.0 };
        demands.paints.push(states.clone().map(|state| weight * unlike(state)).collect());
    }
    let middle = [model.middle() % model.width, model.middle() / model.width, 0];
    run.monitor().scan(&lattice, &lattice.whole(), |window| {
        let at = plan.picture.shift(window, middle.map(|step| step as isize));
        let value = at.and_then(|at| guidance.sketched(at, plan.picture.size));
        demands.paint_of.push(value.and_then(|value| paint_of.get(&value).copied()));
    })
}
