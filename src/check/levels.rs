//! Verifies spacing, runs, paths and gates. Each gives the place and the figure of a breach.

use std::collections::VecDeque;

use super::scope::Scope;
use crate::grid::{Grid, Position};

pub type Breach = Option<(Option<Position>, usize)>;

fn holds(scope: &Scope, values: &[u32], at: Position) -> bool {
    scope.is_inside(at) && values.contains(&scope.output[at])
}

fn cells_of(scope: &Scope, values: &[u32]) -> Vec<Position> {
    scope.size.positions().filter(|&at| holds(scope, values, at)).collect()
}

/// The first cell with another too near, and how near.
pub fn spacing(scope: &Scope, values: &[u32], distance: usize) -> Breach {
    // The coordinates less than the distance from one, each with its own distance.
    let near = |own: usize, length: usize, wraps: bool| -> Vec<(usize, usize)> {
        let gaps = (0..distance.min(length))
            .flat_map(|gap| [(own + length + gap, gap), (own + length - gap, gap)]);
        let on_map = gaps.filter(|(shifted, _)| wraps || shifted / length == 1);
        on_map.map(|(shifted, gap)| (shifted % length, gap)).collect()
    };
    scope.size.positions().filter(|&at| holds(scope, values, at)).find_map(|at| {
        let columns = near(at.x, scope.size.width, scope.periodic.x);
        let mut nearest = distance;
        for (y, down) in near(at.y, scope.size.height, scope.periodic.y) {
            for (&(x, across), z) in
                columns.iter().flat_map(|x| (0..scope.size.depth).map(move |z| (x, z)))
            {
                let other = Position { x, y, z };
                if other != at && holds(scope, values, other) {
                    nearest = nearest.min(across.max(down));
                }
            }
        }
        (nearest < distance).then_some((Some(at), nearest))
    })
}

/// The start of the first line that is too long, and its length.
pub fn run(scope: &Scope, values: &[u32], limit: usize) -> Breach {
    let (size, periodic) = (scope.size, scope.periodic);
    let axes = [(size.width, periodic.x), (size.height, periodic.y)];
    size.positions().find_map(|at| {
        axes.into_iter().enumerate().find_map(|(axis, (length, wraps))| {
            let own = at.to_array()[axis];
            let is_held = |coordinate: usize| {
                let mut other = at.to_array();
                other[axis] = coordinate % length;
                (wraps || coordinate < length) && holds(scope, values, Position::from_array(other))
            };
            let is_first = own == 0 || !is_held(own - 1);
            let found = (own..own + length).take_while(|&next| is_first && is_held(next)).count();
            (found > limit).then_some((Some(at), found))
        })
    })
}

/// The steps from the nearest of `sources` to each cell, over these values.
fn walk(scope: &Scope, sources: &[Position], values: &[u32]) -> Grid<Option<u32>> {
    let mut steps = Grid::from_fn(scope.size, |_| None);
    sources.iter().for_each(|&at| steps[at] = Some(0));
    let mut frontier: VecDeque<_> = sources.iter().map(|&at| (at, 0)).collect();
    while let Some((at, taken)) = frontier.pop_front() {
        for next in scope.neighbours(at) {
            if steps[next].is_none() && holds(scope, values, next) {
                steps[next] = Some(taken + 1);
                frontier.push_back((next, taken + 1));
            }
        }
    }
    steps
}

/// The end and the steps of the shortest walk, or no place if there is none.
pub fn path(
    scope: &Scope,
    [from, to]: [&[u32]; 2],
    walkable: &[u32],
    min: usize,
    max: usize,
) -> Breach {
    let steps = walk(scope, &cells_of(scope, from), &[walkable, to].concat());
    let ends =
        cells_of(scope, to).into_iter().filter_map(|at| Some((Some(at), steps[at]? as usize)));
    match ends.min_by_key(|end| end.1) {
        None => Some((None, 0)),
        shortest => shortest.filter(|(_, steps)| !(min..=max).contains(steps)),
    }
}

/// The cell at fault, and the number of the landmark concerned.
pub fn gate(scope: &Scope, landmarks: [&[u32]; 4], walkable: &[u32]) -> Breach {
    let cells = landmarks.map(|values| cells_of(scope, values));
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
