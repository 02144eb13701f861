//! Finds a short way from one region to another.

use super::goal::{Site, Turn};
use super::regions::Regions;
use crate::geometry::reverse;
use crate::run::plan::values::ValueSet;
use crate::solver::Point;

const UNSEEN: u8 = u8::MAX;

/// For each cell that a search has reached, the direction in which it came.
#[derive(Default)]
pub struct Corridors {
    came_by: Vec<u8>,
}

impl Corridors {
    /// A way from the edge of `start`'s region into another, by breadth-first search. Each cell
    /// comes with its coordinates as if the picture did not wrap.
    pub fn find(
        &mut self,
        site: &Site,
        turn: &mut Turn,
        regions: &mut Regions,
        walkable: &ValueSet,
        start: usize,
    ) -> Option<Vec<(Point, [isize; 3])>> {
        let (plan, picture) = (site.plan, site.plan.picture);
        self.came_by.resize(picture.cells(), UNSEEN);
        let home = regions.at(start);
        // A fixed order of directions makes ways of straight legs, which most rules can build.
        let steps = picture.steps();
        let leads_away =
            |direction: &usize| !plan.model.is_square() || picture.size[direction / 2] > 1;
        let mut directions: Vec<usize> = (0..steps.len()).filter(leads_away).collect();
        turn.random.shuffle(&mut directions);
        let mut to_skip = turn.random.below(1 + turn.failures / 4);
        let is_passable = |at| !plan.limits.vary() || plan.limits.permits_any(at, walkable);

        let mut reached = vec![picture.point(start)];
        self.came_by[start] = 0;
        let (mut next, mut end) = (0, None);
        while let Some(&from) = reached.get(next) {
            next += 1;
            if next % 4096 == 0 && site.monitor.note(4096).is_err() {
                break;
            }
            let region = regions.at(picture.index(from));
            if region.is_some() && region != home {
                end = Some(from);
                let Some(fewer) = to_skip.checked_sub(1) else {
                    break;
                };
                to_skip = fewer;
                continue;
            }
            for &direction in &directions {
                if let Some(to) = picture.step(from, steps[direction])
                    && self.came_by[picture.index(to)] == UNSEEN
                    && is_passable(to)
                {
                    self.came_by[picture.index(to)] = direction as u8;
                    reached.push(to);
                }
            }
        }

        let mut corridor: Vec<_> =
            end.map(|end| (end, end.map(|coordinate| coordinate as isize))).into_iter().collect();
        while let Some(&(at, unwrapped)) =
            corridor.last().filter(|(at, _)| regions.at(picture.index(*at)) != home)
        {
            let back = steps[reverse(self.came_by[picture.index(at)].into())];
            let back = picture.tessellation.offset(at, back);
            let Some(previous) = picture.shift(at, back) else {
                break;
            };
            corridor.push((previous, [0, 1, 2].map(|axis| unwrapped[axis] + back[axis])));
        }
        site.spend(next % 4096);
        reached.into_iter().for_each(|at| self.came_by[picture.index(at)] = UNSEEN);
        corridor.reverse();
        end.map(|_| corridor)
    }
}
