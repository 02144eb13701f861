//! Verifies that no line is too long.

use super::report::Breach;
use super::scope::Scope;
use crate::grid::Position;

/// The start of the first line that is too long, and its length.
pub fn check(scope: &Scope, values: &[u32], limit: usize) -> Breach {
    let (size, periodic) = (scope.size, scope.periodic);
    let axes = [(size.width, periodic.x), (size.height, periodic.y)];
    size.positions().find_map(|at| {
        axes.into_iter().enumerate().find_map(|(axis, (length, wraps))| {
            let own = at.to_array()[axis];
            let is_held = |coordinate: usize| {
                let mut other = at.to_array();
                other[axis] = coordinate % length;
                (wraps || coordinate < length) && scope.holds(values, Position::from_array(other))
            };
            let is_first = own == 0 || !is_held(own - 1);
            let found = (own..own + length).take_while(|&next| is_first && is_held(next)).count();
            (found > limit).then_some((Some(at), found))
        })
    })
}
