//! Verifies the length of a shortest walk.

use std::collections::VecDeque;

use super::report::Breach;
use super::scope::Scope;
use crate::grid::{Grid, Position};

/// The end and the steps of the shortest walk, or no place if there is none.
pub fn check(
    scope: &Scope,
    [from, to]: [&[u32]; 2],
    walkable: &[u32],
    min: usize,
    max: usize,
) -> Breach {
    let steps = walk(scope, &scope.cells_of(from), &[walkable, to].concat());
    let ends =
        scope.cells_of(to).into_iter().filter_map(|at| Some((Some(at), steps[at]? as usize)));
    match ends.min_by_key(|end| end.1) {
        None => Some((None, 0)),
        shortest => shortest.filter(|(_, steps)| !(min..=max).contains(steps)),
    }
}

/// The steps from the nearest of `sources` to each cell, over these values.
pub fn walk(scope: &Scope, sources: &[Position], values: &[u32]) -> Grid<Option<u32>> {
    let mut steps = Grid::from_fn(scope.size, |_| None);
    sources.iter().for_each(|&at| steps[at] = Some(0));
    let mut frontier: VecDeque<_> = sources.iter().map(|&at| (at, 0)).collect();
    while let Some((at, taken)) = frontier.pop_front() {
        for next in scope.neighbours(at) {
            if steps[next].is_none() && scope.holds(values, next) {
                steps[next] = Some(taken + 1);
                frontier.push_back((next, taken + 1));
            }
        }
    }
    steps
}
