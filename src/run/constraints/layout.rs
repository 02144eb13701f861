//! A layout limits the values of its marked cells. A border is a layout of the outermost cells.

use super::{Added, Builder, ConstraintKind};
use crate::grid::Grid;
use crate::run::plan::cell_limits::Zone;

/// `marked` is `None` for a border.
pub fn add(plan: &mut Builder, marked: Option<&Grid<bool>>, values: &[u32]) -> Added {
    marked.map_or(Ok(()), |cells| plan.require_output_size(cells))?;
    let limit = plan.limit(plan.known(values)?);
    let (model, depth) = (plan.model, plan.options.size.depth);
    let covers_all_levels =
        depth == 1 || model.is_learned() || marked.is_some_and(|cells| cells.size().depth > 1);
    let may_stand = |level| {
        values
            .iter()
            .filter_map(|&value| model.find(value))
            .any(|state| model.stands_on(state, level))
    };
    let levels = (0..depth).map(|level| covers_all_levels || may_stand(level)).collect();
    plan.limits.zones.push(Zone { limit, marked: marked.cloned(), levels });
    Ok(ConstraintKind::Local)
}
