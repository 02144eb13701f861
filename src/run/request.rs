//! Tells the draft what a plan asks for, so that the solver has little to change in it.

use ahash::AHashMap;

use super::plan::Plan;
use crate::distance::squared_distance;
use crate::draft::{CellNumber, ENDLESS, Hint, Request, Sketch};
use crate::error::Error;
use crate::grid::Grid;
use crate::model::Drafting;
use crate::options::Edge;
use crate::solver::{Cache, Field, MAX_CHANNELS, Monitor, Point};

/// How much a draft may favour a state over its share in the samples.
const MAX_FAVOUR: f32 = 100.0;

type Vector = [u8; MAX_CHANNELS];

/// Drafts the windows from `corner` on into `field`. `known` says what some cells must look like,
/// besides those that the plan fixes.
pub fn draft(
    (plan, drafting): (&Plan, &Drafting),
    (seed, monitor, cache): (u64, &dyn Monitor, Option<&Cache<u32>>),
    known: Option<&(dyn Fn(Point) -> Option<Hint> + Sync)>,
    corner: [i64; 2],
    field: &Field,
) -> Result<(), Error> {
    let (model, lattice) = (&plan.model, plan.lattice);
    let anchors = [[Edge::Left, Edge::Right], [Edge::Top, Edge::Bottom]]
        .map(|edges| edges.map(|edge| plan.anchors.iter().any(|anchor| anchor.1 == edge)));
    let endless = endless_axes(plan);
    let middle_of = |[x, y]: [i64; 2]| {
        let middle = [model.middle() % model.width, model.middle() / model.width, 0];
        plan.picture.shift([x as usize, y as usize, 0], middle.map(|step| step as isize))
    };
    let vector_of = |value| drafting.features_of(model, plan.options.guidance.stand_in(value));
    let regrows = plan.regrows_sample() && model.texture().is_some();
    let hint = |window: [i64; 2]| {
        let at = middle_of(window)?;
        let asked = || match plan.limits.kept(at) {
            Some(_) if regrows => Some(Hint::Cell(plan.picture.index(at) as CellNumber)),
            kept => kept
                .and_then(vector_of)
                .or_else(|| demanded_features(plan, drafting, at))
                .map(Hint::Features),
        };
        known.and_then(|known| known(at)).or_else(asked)
    };
    let has_hints = known.is_some() || plan.limits.vary();
    let guidance = &plan.options.guidance;
    let (paints, paint_of) =
        guidance.sketch.as_ref().map(|sketch| paints(sketch, vector_of)).unwrap_or_default();
    let paint_at =
        |window| paint_of.get(&guidance.sketched(middle_of(window)?, plan.picture.size)?).copied();
    let sketch = Sketch { paints, paint_at: &paint_at };
    let request = Request {
        seed,
        size: [0, 1].map(|axis| if endless[axis] { ENDLESS } else { lattice.size[axis] as i64 }),
        wraps: [0, 1].map(|axis| endless[axis] || lattice.wrap[axis]),
        anchors,
        effort: plan.options.refine,
        states: &drafting.states,
        features: &drafting.features,
        favour: &favour(plan, drafting),
        layout: layout(plan, drafting),
        sketch: Some(&sketch).filter(|sketch| !sketch.paints.is_empty()),
        hints: (has_hints && endless == [false; 2]).then_some(&hint),
        regrows,
        monitor,
        cache,
    };
    let size = field.lattice.size.map(|length| length as i64);
    let cells = [0, 1].map(|axis| corner[axis]..corner[axis] + size[axis]);
    let store = |[x, y]: [i64; 2], origins: &[CellNumber]| {
        for (&origin, x) in origins.iter().zip((x - corner[0]) as usize..) {
            let at = [x, (y - corner[1]) as usize, 0];
            field.set(at, Some(drafting.state(origin)));
            field.set_origin(at, origin);
        }
    };
    drafting.pyramid.draft(&request, cells, &store)
}

/// Picks a sketch's paints: its commonest feature vectors that differ clearly. Also returns the
/// nearest paint for each value.
pub fn paints(
    sketch: &Grid<Option<u32>>,
    vector_of: impl Fn(u32) -> Option<Vector>,
) -> (Vec<Vector>, AHashMap<u32, u8>) {
    const MAX_PAINTS: usize = 16;
    const LEAST_DISTANCE: u32 = 24 * 24;
    let mut counts: AHashMap<u32, usize> = AHashMap::new();
    sketch.cells().iter().flatten().for_each(|&value| *counts.entry(value).or_default() += 1);
    let mut values: Vec<_> = counts
        .into_iter()
        .filter_map(|(value, count)| Some((count, value, vector_of(value)?)))
        .collect();
    values.sort_unstable();
    let mut paints: Vec<Vector> = Vec::new();
    for (.., vector) in values.iter().rev() {
        if paints.len() < MAX_PAINTS
            && paints.iter().all(|paint| squared_distance(paint, vector) >= LEAST_DISTANCE)
        {
            paints.push(*vector);
        }
    }
    let nearest = |vector: &Vector| {
        (0..)
            .zip(&paints)
            .min_by_key(|(_, paint)| squared_distance(*paint, vector))
            .map_or(0, |paint| paint.0)
    };
    let paint_of = values.iter().map(|(_, value, vector)| (*value, nearest(vector))).collect();
    (paints, paint_of)
}

fn endless_axes(plan: &Plan) -> [bool; 2] {
    let is_world = plan.options.chunk.is_some();
    [is_world, is_world && plan.anchors.is_empty()]
}

/// Whether an anchor or a sketch says where things go. Such a draft must guide the first sweep, since
/// it cannot be reached a block at a time. A sketch does not count if shapes that never end could then
/// cross the whole output.
pub fn is_placed(plan: &Plan, drafting: &Drafting) -> bool {
    let is_safe = || drafting.layout.is_some() || !drafting.biomes.of_state.contains(&None);
    !plan.anchors.is_empty() || (plan.options.guidance.sketch.is_some() && is_safe())
}

/// The samples' layout of biomes, unless something else decides where things go.
pub fn layout<'a>(plan: &Plan, drafting: &'a Drafting) -> Option<&'a crate::draft::Layout> {
    let is_free = plan.anchors.is_empty()
        && plan.options.guidance.sketch.is_none()
        && plan.options.chunk.is_none()
        && plan.lattice.wrap[..2] != [true; 2];
    drafting.layout.as_ref().filter(|_| is_free)
}

/// How much more often than in the samples each state should be drafted.
fn favour(plan: &Plan, drafting: &Drafting) -> Vec<f32> {
    let total: f64 = plan.model.weights.iter().sum();
    let places_biomes = is_placed(plan, drafting);
    let has_layout = layout(plan, drafting).is_some();
    let states =
        plan.target_mix.shares.iter().zip(&plan.model.weights).zip(&drafting.biomes.of_state);
    let favour = |((share, weight), biome): ((&f32, &f64), &Option<u8>)| {
        let has_place = places_biomes || *biome == Some(0) || (has_layout && biome.is_some());
        if has_place { (share / (weight / total) as f32).min(MAX_FAVOUR) } else { 0.0 }
    };
    states.map(favour).collect()
}

/// The mean feature vector of the values that a pin, a border or a layout allows in a cell.
fn demanded_features(plan: &Plan, drafting: &Drafting, at: Point) -> Option<Vector> {
    let mut named: Option<&[u32]> = None;
    plan.limits.on(at, |limit| named = limit.values.members().or(named));
    let (mut sums, mut count) = ([0; MAX_CHANNELS], 0);
    // The first few values are enough for a mean.
    for vector in
        named?.iter().take(16).filter_map(|&value| drafting.features_of(&plan.model, value))
    {
        sums.iter_mut().zip(vector).for_each(|(sum, byte)| *sum += usize::from(byte));
        count += 1;
    }
    (count > 0).then(|| sums.map(|sum| (sum / count) as u8))
}
