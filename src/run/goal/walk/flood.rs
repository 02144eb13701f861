//! Shortest walks, by breadth-first search. Cells are numbered row by row.

use crate::geometry::Step;
use crate::solver::{Lattice, Point};

pub const UNREACHED: u32 = u32::MAX;

/// One cell of a walk leads to the next by one of these.
pub fn directions(picture: &Lattice) -> &'static [Step] {
    if picture.size[2] > 1 { picture.steps() } else { picture.tessellation.flat_steps() }
}

pub fn neighbours(picture: &Lattice, at: Point) -> impl Iterator<Item = usize> {
    let steps = directions(picture).iter();
    steps.filter_map(move |&step| picture.step(at, step)).map(|next| picture.index(next))
}

/// The shortest walks from some cells to all others.
#[derive(Default)]
pub struct Flood {
    /// The steps to each cell.
    pub steps: Vec<u32>,
    /// The cells that were reached, the nearest first.
    pub reached: Vec<u32>,
}

impl Flood {
    pub fn new(
        picture: &Lattice,
        sources: impl IntoIterator<Item = usize>,
        is_open: impl Fn(usize) -> bool,
    ) -> Self {
        let mut steps = vec![UNREACHED; picture.cells()];
        let mut reached: Vec<u32> = sources.into_iter().map(|cell| cell as u32).collect();
        reached.iter().for_each(|&cell| steps[cell as usize] = 0);
        let mut done = 0;
        while let Some(cell) = reached.get(done).map(|&cell| cell as usize) {
            done += 1;
            for next in neighbours(picture, picture.point(cell)) {
                if steps[next] == UNREACHED && is_open(next) {
                    steps[next] = steps[cell] + 1;
                    reached.push(next as u32);
                }
            }
        }
        Self { steps, reached }
    }

    pub fn steps_to(&self, cell: usize) -> Option<usize> {
        (self.steps[cell] != UNREACHED).then_some(self.steps[cell] as usize)
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.reached.iter().map(|&cell| cell as usize)
    }

    /// The work that it took.
    pub fn cost(&self) -> usize {
        self.reached.len() + self.steps.len() / 32
    }

    /// A shortest walk from a source to a cell that was reached.
    pub fn way_to(&self, picture: &Lattice, end: usize) -> Vec<usize> {
        let back = |&cell: &usize| {
            neighbours(picture, picture.point(cell))
                .find(|&next| self.steps[next] < self.steps[cell])
        };
        let mut way: Vec<_> = std::iter::successors(Some(end), back).collect();
        way.reverse();
        way
    }
}

/// The cells of a way, its ends aside, that no walk between its ends can avoid.
pub fn chokepoints(
    picture: &Lattice,
    way: &[usize],
    is_open: impl Fn(usize) -> bool,
) -> Vec<usize> {
    // For the cells of the way their place on it, and 0 for others that have been visited.
    let mut places = vec![UNREACHED; picture.cells()];
    way.iter().zip(0..).for_each(|(&cell, place)| places[cell] = place);
    let (mut found, mut farthest) = (Vec::new(), 0);
    for (&cell, place) in way[..way.len() - 1].iter().zip(0..) {
        if place > 0 && farthest == place {
            found.push(cell);
        }
        let mut open = vec![cell];
        while let Some(cell) = open.pop() {
            for next in neighbours(picture, picture.point(cell)) {
                if places[next] != UNREACHED {
                    farthest = farthest.max(places[next]);
                } else if is_open(next) {
                    places[next] = 0;
                    open.push(next);
                }
            }
        }
    }
    found
}
