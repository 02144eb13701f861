//! A mask leaves cells out of the output. `plan::cuts` handles the windows that cross its outline.

use super::{Added, Builder, ConstraintKind, require};
use crate::grid::Grid;
use crate::run::plan::cell_limits::Mask;

pub fn add(plan: &mut Builder, inside: &Grid<bool>, outside: u32) -> Added {
    require(plan.limits.mask.is_none(), "there can be only one mask; merge them")?;
    plan.require_output_size(inside)?;
    plan.limits.mask = Some(Mask { constraint: plan.index(), inside: inside.clone(), outside });
    Ok(ConstraintKind::Global)
}
