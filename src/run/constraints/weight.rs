//! A weight multiplies the odds of some values. A weight of 0 bans them wherever nothing names them.

use super::{Added, Builder, ConstraintKind, require};
use crate::run::plan::values::ValueSet;

pub fn add(plan: &mut Builder, values: &[u32], factor: f64) -> Added {
    require(
        factor.is_finite() && factor >= 0.0,
        format!("the factor is {factor}; use a number that is 0 or more"),
    )?;
    plan.weights.push((plan.known(values)?, factor));
    if factor > 0.0 {
        return Ok(ConstraintKind::Soft);
    }
    plan.limits.bans.push(plan.limit(ValueSet::except(values)));
    Ok(ConstraintKind::Local)
}
