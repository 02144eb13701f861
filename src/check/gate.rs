//! Verifies that a door guards the goal, and not the key.

use super::path::walk;
use super::report::Breach;
use super::scope::Scope;
use crate::grid::Position;

/// The cell at fault, and the number of the landmark concerned.
pub fn check(scope: &Scope, landmarks: [&[u32]; 4], walkable: &[u32]) -> Breach {
    let cells = landmarks.map(|values| scope.cells_of(values));
    if let Some(absent) = cells.iter().position(Vec::is_empty) {
        return Some((None, absent));
    }
    let [starts, keys, _, goals] = &cells;
    let open = [walkable, &landmarks.concat()].concat();
    let shut: Vec<u32> =
        open.iter().copied().filter(|value| !landmarks[2].contains(value)).collect();
    let first = |cells: &[Position], sources, values, is_reached: bool| {
        let steps = walk(scope, sources, values);
        cells.iter().copied().find(|&at| steps[at].is_some() == is_reached)
    };
    (first(starts, keys, &shut, false).map(|start| (Some(start), 1)))
        .or_else(|| first(goals, starts, &shut, true).map(|goal| (Some(goal), 2)))
        .or_else(|| first(starts, goals, &open, false).map(|start| (Some(start), 3)))
}
