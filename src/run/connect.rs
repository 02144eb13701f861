//! Joins stray regions: finds a short way from one to another, and solves the block around it
//! again with that corridor pinned.

use super::mender::Mender;
use super::plan::Plan;
use crate::error::Error;
use crate::geometry::{STEPS, reverse};
use crate::solver::Point;

/// Tries that one stray region gets before the next has its turn.
const TRIES_PER_TURN: usize = 12;
/// After this many tries in vain, changes that gain nothing are kept too, to get out of a rut.
const FAILURES_BEFORE_DRIFT: usize = 24;
/// Longer corridors are laid a piece at a time.
const MAX_PIECE: usize = 16;
const UNSEEN: u8 = u8::MAX;

pub struct Joiner {
    goal: usize,
    /// The cells of the regions still to visit in this round, and a cell of the largest.
    strays: Vec<Vec<u32>>,
    main: usize,
    tries: usize,
    /// For each cell that a search has reached, the direction in which it came.
    came_by: Vec<u8>,
}

impl Joiner {
    pub fn new(plan: &Plan, goal: usize) -> Self {
        Self {
            goal,
            strays: Vec::new(),
            main: 0,
            tries: 0,
            came_by: vec![UNSEEN; plan.picture.cells()],
        }
    }

    pub fn step(&mut self, mender: &mut Mender, failures: usize) -> Result<(), Error> {
        if mender.regions[self.goal].count <= 1 {
            return Ok(());
        }
        let plan = mender.run.plan;
        let Some(start) = self.stray_cell(mender) else {
            return Ok(());
        };
        let Some(mut corridor) = self.corridor(mender, start, failures) else {
            return Ok(());
        };
        let is_piece = corridor.len() > MAX_PIECE && mender.random.below(4) > 0;
        if is_piece {
            corridor.truncate(MAX_PIECE - mender.random.below(MAX_PIECE / 2));
        }

        let along = |axis: usize| corridor.iter().map(move |(_, unwrapped)| unwrapped[axis]);
        let low = [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0));
        let high = [0, 1, 2].map(|axis| along(axis).max().unwrap_or(0) + 1);
        let windows = plan.windows.touching(low, high, mender.margin(failures));
        // Some rules allow no straight corridor, so later tries pin only a few of its cells.
        let spacing = if is_piece || failures < 4 {
            1
        } else {
            [1, 1, 3, usize::MAX][mender.random.below(4)]
        };
        let walkable = &plan.connects[self.goal].values;
        let pinned = corridor.iter().rev().step_by(spacing).skip(usize::from(spacing > 1));
        let extra: Vec<_> = pinned.map(|&(at, _)| (at, walkable)).collect();

        if let Some(trial) = mender.attempt(&windows, &extra, &plan.targets)? {
            let (now, then) =
                (mender.shortfall().stray_regions, mender.shortfall_after(&trial).stray_regions);
            if mender.conclude(
                trial,
                then < now || (then == now && (is_piece || failures >= FAILURES_BEFORE_DRIFT)),
            ) {
                self.tries = TRIES_PER_TURN;
                if let Some(&(tip, _)) = corridor.last().filter(|_| is_piece) {
                    self.strays.pop();
                    self.strays.push(vec![plan.picture.index(tip) as u32]);
                    self.tries = 0;
                }
            }
        }
        Ok(())
    }

    /// A random cell of the region whose turn it is.
    fn stray_cell(&mut self, mender: &mut Mender) -> Option<usize> {
        if self.strays.is_empty() {
            self.list_strays(mender);
        }
        let regions = &mut mender.regions[self.goal];
        loop {
            let cells = self.strays.last()?;
            let cell = cells[mender.random.below(cells.len())] as usize;
            self.tries += 1;
            if self.tries <= TRIES_PER_TURN
                && regions.at(cell).is_some()
                && regions.at(cell) != regions.at(self.main)
            {
                return Some(cell);
            }
            self.strays.pop();
            self.tries = 0;
        }
    }

    fn list_strays(&mut self, mender: &mut Mender) {
        let regions = &mut mender.regions[self.goal];
        for cell in 0..self.came_by.len() {
            if let Some(region) = regions.at(cell).map(|region| region as usize) {
                if region >= self.strays.len() {
                    self.strays.resize(region + 1, Vec::new());
                }
                self.strays[region].push(cell as u32);
            }
        }
        mender.work += self.came_by.len() as u64 / 8;
        self.strays.retain(|cells| !cells.is_empty());
        self.strays.sort_by_key(Vec::len);
        self.main = self.strays.pop().map_or(0, |largest| largest[largest.len() / 2] as usize);
    }

    /// A way from the edge of `start`'s region into another, by breadth-first search. Each cell
    /// comes with its coordinates as if the picture did not wrap.
    fn corridor(
        &mut self,
        mender: &mut Mender,
        start: usize,
        failures: usize,
    ) -> Option<Vec<(Point, [isize; 3])>> {
        let plan = mender.run.plan;
        let (picture, regions) = (plan.picture, &mut mender.regions[self.goal]);
        let home = regions.at(start);
        // A fixed order of directions makes ways of straight legs, which most rules can build.
        let mut directions: Vec<usize> =
            (0..STEPS.len()).filter(|direction| picture.size[direction / 2] > 1).collect();
        mender.random.shuffle(&mut directions);
        let mut to_skip = mender.random.below(1 + failures / 4);
        let is_passable = |at| {
            !plan.limits.vary() || plan.limits.permits_any(at, &plan.connects[self.goal].values)
        };

        let mut reached = vec![picture.point(start)];
        self.came_by[start] = 0;
        let (mut next, mut end) = (0, None);
        while let Some(&from) = reached.get(next) {
            next += 1;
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
                if let Some(to) = picture.step(from, STEPS[direction])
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
            let back = STEPS[reverse(self.came_by[picture.index(at)].into())];
            let Some(previous) = picture.step(at, back) else {
                break;
            };
            corridor.push((previous, [0, 1, 2].map(|axis| unwrapped[axis] + back[axis])));
        }
        mender.work += reached.len() as u64;
        reached.into_iter().for_each(|at| self.came_by[picture.index(at)] = UNSEEN);
        corridor.reverse();
        end.map(|_| corridor)
    }
}
