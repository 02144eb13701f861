//! Verifies that some values form one region.

use bitvec::bitvec;

use super::report::Breach;
use super::scope::Scope;
use crate::grid::{Position, Size};

/// A cell of the second region and the number of regions, if there are several.
pub fn check(scope: &Scope, values: &[u32]) -> Breach {
    let Size { width, height, .. } = scope.size;
    let number = |at: Position| (at.z * height + at.y) * width + at.x;
    let mut unvisited = bitvec![0; scope.size.cells()];
    for at in scope.inside() {
        unvisited.set(number(at), values.contains(&scope.output[at]));
    }
    let (mut count, mut second) = (0, None);
    let mut frontier = std::collections::VecDeque::new();
    for start in scope.size.positions() {
        if !unvisited.replace(number(start), false) {
            continue;
        }
        count += 1;
        if count == 2 {
            second = Some(start);
        }
        frontier.push_back(start);
        while let Some(at) = frontier.pop_front() {
            frontier.extend(
                scope.neighbours(at).filter(|&next| unvisited.replace(number(next), false)),
            );
        }
    }
    (count > 1).then_some((second, count))
}
