//! A level is made crossable from left to right, by changing it where the player gets stuck.

use std::sync::Arc;

use bitvec::bitvec;
use bitvec::vec::BitVec;

use super::{Added, Builder, require};
use crate::error::{Cause, Error, Failure};
use crate::grid::Position;
use crate::run::goal::{
    Block, Change, Domains, Goal, Keep, Neighbourhood, Outcome, Proposal, Rank, Resumed, Site, Turn,
};
use crate::run::plan::values::ValueSet;
use crate::solver::Point;

/// The moves that are compared for one proposal. The one that changes the least is taken.
const MOVES_PER_TURN: usize = 8;

pub fn add(plan: &mut Builder, solid: &[u32], height: usize, width: usize) -> Added {
    let is_flat = plan.model.is_square() && plan.picture.size[2] == 1;
    require(is_flat, "it needs one level of square cells; drop it")?;
    plan.require_tracked_size()?;
    plan.known(solid)?;
    let (size, solid) = (plan.picture.size, solid.to_vec());
    plan.add_goal(Rank::Paths, &[], move || Jump {
        values: [ValueSet::except(&solid).into(), ValueSet::of(&solid).into()],
        reach: Reach::new(size, height, width),
    })
}

struct Jump {
    /// The open values and the solid ones.
    values: [Arc<ValueSet>; 2],
    reach: Reach,
}

/// The footings that a player can get to. Cells are numbered column by column, and each column
/// starts with one for the air above the map.
///
/// Columns are explored from the left, so a change undoes only the exploring that came near it.
#[derive(Default)]
struct Reach {
    columns: usize,
    rows: usize,
    height: usize,
    width: usize,
    /// The cells that are solid for certain, and those that may be.
    blocks: BitVec,
    carries: BitVec,
    is_reached: BitVec,
    /// In the order of their discovery.
    footings: Vec<usize>,
    /// The number of columns up to the furthest footing.
    crossed: usize,
    /// For each explored column, the number of footings and of crossed columns before its turn.
    history: Vec<(usize, usize)>,
}

impl Reach {
    fn new([columns, rows, _]: Point, height: usize, width: usize) -> Self {
        let [blocks, carries, is_reached] = [(); 3].map(|()| bitvec![0; columns * (rows + 1)]);
        let width = width.min(columns);
        Self {
            columns,
            rows: rows + 1,
            height,
            width,
            blocks,
            carries,
            is_reached,
            ..Self::default()
        }
    }

    fn set(&mut self, [x, y, _]: Point, blocks: bool, carries: bool) {
        self.blocks.set(x * self.rows + y + 1, blocks);
        self.carries.set(x * self.rows + y + 1, carries);
    }

    /// Catches up with changes from this column on. Returns the columns that are left to cross.
    fn explore(&mut self, changed: usize) -> usize {
        let first = changed.saturating_sub(self.width);
        if let Some((footings, crossed)) =
            self.history.drain(first.min(self.history.len())..).next()
        {
            self.footings.drain(footings..).for_each(|cell| self.is_reached.set(cell, false));
            self.crossed = crossed;
        }
        while self.history.len() < self.crossed.max(1) {
            let column = self.history.len() * self.rows..(self.history.len() + 1) * self.rows;
            self.history.push((self.footings.len(), self.crossed));
            if column.start == 0 {
                (1..self.rows).for_each(|cell| self.fall(cell));
            }
            let mut waiting = Vec::from_iter(column.clone().filter(|&cell| self.is_reached[cell]));
            while let Some(footing) = waiting.pop() {
                let known = self.footings.len();
                self.leap(footing);
                waiting.extend(self.footings[known..].iter().filter(|&&cell| cell < column.end));
            }
        }
        self.columns - self.crossed
    }

    fn leap(&mut self, footing: usize) {
        for top in (footing - self.height.min(footing % self.rows)..=footing).rev() {
            if self.blocks[top] {
                break;
            }
            for step in [-(self.rows as isize), self.rows as isize] {
                let mut cell = top;
                for _ in 0..self.width {
                    cell = cell.wrapping_add_signed(step);
                    if self.blocks.get(cell).is_none_or(|blocks| *blocks) {
                        break;
                    }
                    self.fall(cell);
                }
            }
        }
    }

    fn fall(&mut self, from: usize) {
        let column = from / self.rows;
        for cell in from..(column + 1) * self.rows - 1 {
            if self.blocks[cell] || self.is_reached[cell] {
                break;
            } else if self.carries[cell + 1] {
                self.is_reached.set(cell, true);
                self.footings.push(cell);
                self.crossed = self.crossed.max(column + 1);
            }
        }
    }

    /// The footings in the last few columns that are crossed.
    fn frontier(&self, columns: usize) -> Vec<Point> {
        let cells = self.crossed.saturating_sub(columns) * self.rows..self.crossed * self.rows;
        let footings = cells.filter(|&cell| self.is_reached[cell]);
        footings.map(|cell| [cell / self.rows, (cell % self.rows).saturating_sub(1), 0]).collect()
    }

    fn failure(&self) -> Box<Failure> {
        Failure::new(Cause::Uncrossed, self.frontier(1).pop().map(Position::from_array), Vec::new())
    }

    /// The cells of a random move to new ground, each with whether it must be solid.
    fn random_move(&self, turn: &mut Turn) -> Vec<(Point, bool)> {
        let frontier = self.frontier(1 + turn.random.below(self.width.min(1 + turn.failures / 2)));
        let mut between =
            |low: usize, high: usize| low + turn.random.below(high.saturating_sub(low));
        let from = frontier.get(between(0, frontier.len())).copied();
        let [x, y, _] = from.unwrap_or_else(|| [0, between(0, self.rows - 2), 0]);
        let end = self.columns.min(x + 1 + from.map_or(0, |_| self.width));
        let highest = y.saturating_sub(self.height);
        let (to_x, to_y) = (between(self.crossed, end), between(highest, self.rows - 2));
        let top = between(highest, y.min(to_y) + 1);
        let open = (top..=y).map(|y| [x, y, 0]).chain((x..to_x).map(|x| [x, top, 0]));
        let open = open.chain((top..=to_y).map(|y| [to_x, y, 0])).map(|at| (at, false));
        let solid = from.map(|_| [x, y + 1, 0]).into_iter().chain([[to_x, to_y + 1, 0]]);
        open.chain(solid.map(|at| (at, true))).filter(|(at, _)| at[1] + 1 < self.rows).collect()
    }
}

impl Jump {
    fn apply(&mut self, flips: impl Iterator<Item = (Point, bool)>) -> usize {
        let columns = flips.map(|(at, is_solid)| {
            self.reach.set(at, is_solid, is_solid);
            at[0]
        });
        let first = columns.min().unwrap_or(usize::MAX);
        self.reach.explore(first)
    }
}

impl Goal for Jump {
    fn refute(&self, domains: &Domains) -> Option<Box<Failure>> {
        let picture = domains.plan.picture;
        let mut reach = Reach::new(picture.size, self.reach.height, self.reach.width);
        for (cell, solid) in domains.memberships(&self.values[1]).into_iter().enumerate() {
            reach.set(picture.point(cell), solid.must, solid.may);
        }
        (reach.explore(0) > 0).then(|| reach.failure())
    }

    fn measure(&mut self, site: &Site, _: Option<Resumed>) -> Result<usize, Error> {
        site.scan(&site.plan.picture.whole(), |at, cell| {
            let is_solid = self.values[1].holds(cell);
            self.reach.set(at, is_solid, is_solid);
        })?;
        Ok(self.reach.explore(0))
    }

    fn evaluate(&mut self, site: &Site, change: &Change) -> Option<usize> {
        site.spend(self.reach.width * self.reach.width * self.reach.rows);
        Some(self.apply(change.flips(&self.values[1].clone())))
    }

    fn conclude(&mut self, change: &Change, outcome: Outcome) {
        if outcome == Outcome::Undone {
            self.apply(change.flips(&self.values[1].clone()).rev().map(|(at, gains)| (at, !gains)));
        }
    }

    fn propose(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal> {
        let pin = |(at, is_solid): (Point, bool)| (at, self.values[usize::from(is_solid)].clone());
        let is_unmet = |(at, values): &&(Point, Arc<ValueSet>)| site.can_become(*at, values);
        let moves = (0..MOVES_PER_TURN).map(|_| self.reach.random_move(turn).into_iter().map(pin));
        let pins = moves.map(Vec::from_iter).min_by_key(|pins| {
            let changes = pins.iter().filter(is_unmet);
            changes
                .map(|(at, values)| 1 + site.conflicts(*at, values))
                .reduce(usize::saturating_add)
                .unwrap_or(usize::MAX)
        })?;
        let cells =
            Vec::from_iter(pins.iter().filter(is_unmet).map(|pin| pin.0.map(|at| at as isize)));
        let place = Neighbourhood::around(site.plan, &cells, turn.margin());
        Some(Proposal::new(vec![Block { place, pins }], Keep::IfBetter))
    }

    fn failure(&mut self, _: &Site) -> Box<Failure> {
        self.reach.failure()
    }
}
