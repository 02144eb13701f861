//! An anchor makes one edge of the output look like the same edge of the sample.

use std::ops::Range;

use super::{Added, Builder, ConstraintKind, require};
use crate::options::Edge;
use crate::run::plan::Plan;

/// A range of windows along an axis, and the set of states that they allow.
type Band = (Range<usize>, Vec<u64>);

pub fn add(plan: &mut Builder, edge: Edge) -> Added {
    require(
        plan.model.has_levels() || plan.options.chunk.is_none_or(|(_, y)| y == 0),
        "it makes the world one chunk high; give the chunk's Y as 0",
    )?;
    require(
        plan.model.is_learned(),
        "a tile set has no sample to anchor to; use a border or pins",
    )?;
    require(
        plan.model.is_square(),
        "a hexagonal or staggered map has no straight edge to anchor to; use a border or pins",
    )?;
    plan.anchors.push((plan.index(), edge));
    Ok(ConstraintKind::Local)
}

/// The axis that the edge ends, and the states that two ranges of it allow. The windows along the
/// edge take patterns seen along it. No window takes one that was seen only across its seam.
pub fn bands(plan: &Plan, edge: Edge) -> (usize, [Band; 2]) {
    let model = &plan.model;
    let (axis, is_far) = model.end_at(edge);
    let last = plan.picture.size[axis].saturating_sub(model.shape()[axis]);
    let along = if is_far { last } else { 0 };
    let on_edge = model.rules.set_of(|state| model.sightings[state].is_along(edge));
    let off_seam = model.rules.set_of(|state| !model.sightings[state].is_only_across(edge));
    (axis, [(along..along + 1, on_edge), (0..last + 1, off_seam)])
}
