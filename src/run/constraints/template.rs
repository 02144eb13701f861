//! A template keeps drawn cells. `plan::exempt` finds the windows that it takes out of the rules.

use super::{Added, Builder, ConstraintKind, require};
use crate::grid::{Grid, Position};
use crate::run::plan::cell_limits::Template;

pub fn add(plan: &mut Builder, origin: Position, cells: &Grid<Option<u32>>) -> Added {
    let (drawn, size) = (cells.size(), plan.options.size);
    require(plan.limits.template.is_none(), "there can be only one template; merge them")?;
    require(
        size.holds(origin, drawn),
        format!(
            "it is {drawn}, which does not fit the {size} output at {origin}; use a larger output"
        ),
    )?;
    plan.limits.template =
        Some(Template { constraint: plan.index(), origin, cells: cells.clone() });
    Ok(ConstraintKind::Local)
}
