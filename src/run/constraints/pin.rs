//! A pin limits one cell, of an output or of an endless world.

use super::{Added, Builder, ConstraintKind, require};
use crate::error::Error;
use crate::grid::Position;
use crate::options::Constraint;
use crate::run::plan::validate::MAX_WORLD_COORDINATE;

pub fn add(plan: &mut Builder, at: Position, values: &[u32]) -> Added {
    let size = plan.options.size;
    require(
        plan.options.chunk.is_none(),
        "in an endless world, cells count from chunk 0,0; use a WorldPin",
    )?;
    require(size.contains(at), format!("{at} is outside the {size} output; cells count from 0,0"))?;
    let limit = plan.limit(plan.known(values)?);
    plan.limits.pins.entry(at.to_array()).or_default().push(limit);
    Ok(ConstraintKind::Local)
}

pub fn add_to_world(plan: &mut Builder, (x, y): (i64, i64), level: usize, values: &[u32]) -> Added {
    let (size, constraints) = (plan.options.size, &plan.options.constraints);
    require(plan.options.chunk.is_some(), "it needs an endless world; give a chunk, or use a Pin")?;
    require(
        x.unsigned_abs().max(y.unsigned_abs()) <= MAX_WORLD_COORDINATE,
        "it must lie within 2^40 cells of 0,0",
    )?;
    let is_one_chunk_high = !plan.model.has_levels()
        && constraints.iter().any(|other| matches!(other, Constraint::Anchor(_)));
    require(
        level < size.depth && (!is_one_chunk_high || (0..size.height as i64).contains(&y)),
        format!(
            "it lies above or below the world, whose chunks are {size}; rows and levels count from 0"
        ),
    )?;
    plan.world_pins.push((plan.index(), [x, y, level as i64], plan.known(values)?));
    Ok(ConstraintKind::Local)
}

/// The mask may come after the pins, so this is checked last.
pub fn check_inside_mask(plan: &Builder) -> Result<(), Error> {
    let outside = plan.limits.pins.iter().filter(|&(&at, _)| !plan.limits.is_inside(at));
    let problem = "the cell is outside the mask; move the pin inside it".into();
    let first = outside.map(|(_, pins)| pins[0].constraint).min();
    first.map_or(Ok(()), |index| Err(Error::InvalidConstraint { index, problem }))
}
