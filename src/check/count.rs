//! Verifies how many cells hold some values.

use super::report::Breach;
use super::scope::Scope;

/// The count, if it is out of bounds.
pub fn check(scope: &Scope, values: &[u32], min: usize, max: usize) -> Breach {
    let found = scope.size.positions().filter(|&at| scope.holds(values, at)).count();
    (!(min..=max).contains(&found)).then_some((None, found))
}
