//! Finds a short way from one region to another, by breadth-first search.

use super::regions::Regions;
use super::{Site, Turn};
use crate::run::plan::values::ValueSet;
use crate::solver::{Lattice, Point};

const UNSEEN: u32 = u32::MAX;
/// After this many failures, the search on a graph skips one edge in `SKIPPED_EDGES` at random.
/// That finds ways around nodes which the rules keep closed.
const FAILURES_BEFORE_DETOURS: usize = 4;
const SKIPPED_EDGES: usize = 8;

#[derive(Default)]
pub struct Corridors {
    /// For each cell that the search has reached, the index of the cell that it came from.
    came_from: Vec<u32>,
}

impl Corridors {
    /// The cells of a way from the edge of `start`'s region into another region.
    pub fn find(
        &mut self,
        site: &Site,
        turn: &mut Turn,
        regions: &mut Regions,
        walkable: &ValueSet,
        start: usize,
    ) -> Option<Vec<Point>> {
        let (plan, picture) = (site.plan, site.plan.picture);
        self.came_from.resize(picture.cells(), UNSEEN);
        let home = regions.at(start);
        // A fixed order of directions makes ways of straight legs, which most rules can build.
        let steps = picture.steps();
        let leads_away =
            |direction: &usize| !plan.model.is_square() || picture.size[direction / 2] > 1;
        let mut directions: Vec<usize> = (0..steps.len()).filter(leads_away).collect();
        turn.random.shuffle(&mut directions);
        // After failures, the nearest few cells of other regions are passed over.
        let mut to_skip = turn.random.below(1 + turn.failures / 4);
        let is_passable = |at| !plan.limits.vary() || plan.limits.permits_any(at, walkable);

        let mut reached = vec![picture.point(start)];
        self.came_from[start] = start as u32;
        let (mut next, mut end) = (0, None);
        while let Some(&from) = reached.get(next) {
            next += 1;
            if next % 4096 == 0 && site.monitor.note(4096).is_err() {
                break;
            }
            let index = picture.index(from);
            if regions.at(index).is_some_and(|region| Some(region) != home) {
                end = Some(index);
                let Some(fewer) = to_skip.checked_sub(1) else { break };
                to_skip = fewer;
                continue;
            }
            let visit = |to: Point| {
                if self.came_from[picture.index(to)] == UNSEEN && is_passable(to) {
                    self.came_from[picture.index(to)] = index as u32;
                    reached.push(to);
                }
            };
            match &plan.model.links {
                Some(links) => (links.neighbours(index).map(|node| [node, 0, 0]))
                    .filter(|_| {
                        turn.failures < FAILURES_BEFORE_DETOURS
                            || turn.random.below(SKIPPED_EDGES) > 0
                    })
                    .for_each(visit),
                None => directions
                    .iter()
                    .filter_map(|&way| picture.step(from, steps[way]))
                    .for_each(visit),
            }
        }

        let back =
            |&cell: &usize| (regions.at(cell) != home).then(|| self.came_from[cell] as usize);
        let mut corridor: Vec<Point> =
            std::iter::successors(end, back).map(|cell| picture.point(cell)).collect();
        site.spend(next % 4096);
        reached.into_iter().for_each(|at| self.came_from[picture.index(at)] = UNSEEN);
        corridor.reverse();
        end.map(|_| corridor)
    }
}

/// The coordinates of `at` as if the grid did not wrap, on the side of any seam nearest to `near`.
pub fn unwrapped(picture: &Lattice, at: Point, near: [isize; 3]) -> [isize; 3] {
    [0, 1, 2].map(|axis| {
        let (length, mut along) = (picture.size[axis] as isize, at[axis] as isize);
        while picture.wrap[axis] && 2 * (along - near[axis]).abs() > length {
            along -= (along - near[axis]).signum() * length;
        }
        along
    })
}
