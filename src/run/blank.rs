//! Recognises an output that has collapsed to one value.
//!
//! Plain ground is legal under nearly all rules, so a search can end with nothing else. A result is
//! therefore compared with the mix that the samples and the options lead one to expect.

use ahash::AHashMap;

use super::plan::Plan;
use super::plan::values::ValueSet;
use crate::draft::scattered;
use crate::error::{Cause, Error, Failure};
use crate::solver::{Field, Point};

/// A smaller output may show only the inside of one shape.
const MIN_CELLS: usize = 256;
/// The cells that are read: a few to clear most outputs quickly, and then enough to judge the rest.
const PROBES: [usize; 2] = [128, 1 << 14];
/// An output is never blank if other values than its commonest cover this share of it.
const ENOUGH_DETAIL: f64 = 0.055;
/// A sparse sample varies more from place to place, so the share required of an output is at most
/// this times the square of the share expected: 3% for 10%, and 0.3% for 3%.
const SPARSE_DETAIL: f64 = 3.0;
/// With less detail than this, one shape that a world must leave out can be most of a sample's.
const SPARSE_SHARE: f64 = 0.15;
/// Chance alone can leave out fewer cells than this.
const MIN_MISSING_CELLS: f64 = 4.0;
/// A value with this share of the samples may be what separates all their shapes from the ground.
const STRUCTURAL_SHARE: f64 = 0.02;
/// Weights and counts that make a value this many times rarer have in effect removed it.
const REMOVAL_FACTOR: f64 = 10.0;

/// Returns the value that covers nearly all of a solved field, if far less of it was expected.
///
/// A tile set has no mix to expect, since its rules may not allow its weights.
pub fn flooding_value(plan: &Plan, field: &Field) -> Option<u32> {
    let cells = plan.picture.cells();
    if !plan.model.is_learned() || cells < MIN_CELLS {
        return None;
    }
    let read = |count: usize| -> Vec<(Point, u32)> {
        let points = scattered(cells).take(count).map(|cell| plan.picture.point(cell));
        points.filter_map(|at| Some((at, plan.value(field, at)?))).collect()
    };
    if commonest(read(PROBES[0]).iter().map(|probe| probe.1))?.1 < 0.75 {
        return None;
    }
    let probes = read(PROBES[1]);
    let (value, share) = commonest(probes.iter().map(|probe| probe.1))?;

    // Cells that a template, a pin, a layout or a sketch's main paint asks for expect no detail.
    let sketched = |at: Point| plan.options.guidance.sketched(at, plan.picture.size);
    let main_paint = commonest(probes.iter().filter_map(|probe| sketched(probe.0)));
    let is_free = |&&(at, _): &&(Point, u32)| {
        let mut is_named = false;
        let is_pinned = plan.limits.on(at, |limit| is_named |= limit.values.members().is_some());
        !is_pinned && !is_named && main_paint.is_none_or(|paint| sketched(at) != Some(paint.0))
    };
    let free = probes.iter().filter(is_free).count() as f64 / probes.len() as f64;
    let expected = free * expected_detail(plan, value);
    let inside = cells as f64 * probes.len() as f64 / cells.min(PROBES[1]) as f64;
    is_too_little(1.0 - share, expected, inside).then_some(value)
}

/// The same for a field that is not the output, such as part of an endless world.
pub fn flooding_value_of_part(plan: &Plan, field: &Field) -> Option<u32> {
    let cells = field.lattice.cells();
    let states =
        scattered(cells).take(PROBES[1]).filter_map(|cell| field.get(field.lattice.point(cell)));
    let (value, share) = commonest(
        states
            .zip((0..plan.model.span()).cycle())
            .map(|(state, offset)| plan.model.value(state, offset)),
    )?;
    let mut expected = expected_detail(plan, value);
    if expected < SPARSE_SHARE {
        expected = (expected - unending_detail(plan, value)).max(0.0);
    }
    let is_blank = is_too_little(1.0 - share, expected, cells as f64);
    (is_blank && plan.model.is_learned()).then_some(value)
}

/// Fails on an output that `flooding_value` has filled, unless weights or counts asked for that.
pub fn refuse(plan: &Plan, flooding_value: Option<u32>) -> Result<(), Error> {
    let Some(value) = flooding_value.filter(|&value| !removes_structure(plan, value)) else {
        return Ok(());
    };
    let mut failure = Failure::new(Cause::Blank, None, plan.limiting_constraints());
    failure.options.push(value);
    Err(Error::GaveUp(failure))
}

fn is_too_little(detail: f64, expected: f64, cells: f64) -> bool {
    let required = ENOUGH_DETAIL.min(SPARSE_DETAIL * expected * expected);
    detail < required && required * cells >= MIN_MISSING_CELLS
}

/// The share of free cells that should hold other values than `value`.
fn expected_detail(plan: &Plan, value: u32) -> f64 {
    let model = &plan.model;
    let occurrences = ValueSet::of(&[value]).occurrences(model);
    let states = plan.target_mix.shares.iter().zip(occurrences);
    let held: f64 = states.map(|(&share, count)| f64::from(share) * count as f64).sum();
    // What stands on an edge or a floor reaches only about as far from it as in the samples.
    let reach = |axis: usize| {
        let is_anchored = plan.anchors.iter().any(|anchor| model.end_at(anchor.1).0 == axis);
        let drawn = model.samples.iter().map(|sample| sample.size().to_array()[axis]).max();
        let ratio = drawn.unwrap_or(1) as f64 / plan.picture.size[axis] as f64;
        if is_anchored || axis == 2 { ratio.min(1.0) } else { 1.0 }
    };
    (1.0 - held / model.span() as f64) * (0..3).map(reach).product::<f64>()
}

/// The part of the expected detail that is in shapes that never end, which a drafted world leaves out.
fn unending_detail(plan: &Plan, value: u32) -> f64 {
    let model = &plan.model;
    let Some(drafting) = &model.drafting else { return 0.0 };
    let occurrences = ValueSet::of(&[value]).occurrences(model);
    let states = plan.target_mix.shares.iter().zip(occurrences).zip(&drafting.biomes.of_state);
    states
        .filter(|(_, biome)| biome.is_none())
        .map(|((&share, count), _)| f64::from(share) * (1.0 - count as f64 / model.span() as f64))
        .sum()
}

/// Whether weights or counts all but remove a common value other than `ground`.
fn removes_structure(plan: &Plan, ground: u32) -> bool {
    let model = &plan.model;
    let total: f64 = model.weights.iter().sum();
    let mut shares: AHashMap<u32, (f64, f64)> = AHashMap::new();
    for (state, &wanted) in plan.target_mix.shares.iter().enumerate() {
        let entry = shares.entry(model.pattern(state)[0]).or_default();
        *entry = (entry.0 + model.weights[state] / total, entry.1 + f64::from(wanted));
    }
    shares.remove(&ground);
    shares
        .values()
        .any(|&(drawn, wanted)| drawn >= STRUCTURAL_SHARE && wanted * REMOVAL_FACTOR < drawn)
}

/// Returns the most common value and its share.
fn commonest(values: impl Iterator<Item = u32>) -> Option<(u32, f64)> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    let longest = values.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
    Some((longest[0], longest.len() as f64 / values.len() as f64))
}
