//! Verifies that cells keep their distance.

use super::report::Breach;
use super::scope::Scope;
use crate::grid::Position;

/// The first cell with another too near, and how near.
pub fn check(scope: &Scope, values: &[u32], distance: usize) -> Breach {
    // The coordinates less than the distance from one, each with its own distance.
    let near = |own: usize, length: usize, wraps: bool| -> Vec<(usize, usize)> {
        let gaps = (0..distance.min(length))
            .flat_map(|gap| [(own + length + gap, gap), (own + length - gap, gap)]);
        let on_map = gaps.filter(|(shifted, _)| wraps || shifted / length == 1);
        on_map.map(|(shifted, gap)| (shifted % length, gap)).collect()
    };
    scope.size.positions().filter(|&at| scope.holds(values, at)).find_map(|at| {
        let columns = near(at.x, scope.size.width, scope.periodic.x);
        let mut nearest = distance;
        for (y, down) in near(at.y, scope.size.height, scope.periodic.y) {
            for (&(x, across), z) in
                columns.iter().flat_map(|x| (0..scope.size.depth).map(move |z| (x, z)))
            {
                let other = Position { x, y, z };
                if other != at && scope.holds(values, other) {
                    nearest = nearest.min(across.max(down));
                }
            }
        }
        (nearest < distance).then_some((Some(at), nearest))
    })
}
