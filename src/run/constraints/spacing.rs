//! Cells are kept apart by making one of two that are too near lose the values.

use std::sync::Arc;

use super::count::Bounds;
use super::{Added, Builder, require};
use crate::error::{Cause, Error, Failure};
use crate::grid::Position;
use crate::run::goal::{
    Block, Change, Domains, Goal, Keep, Outcome, Proposal, Rank, Resumed, Site, Turn,
};
use crate::run::plan::values::ValueSet;
use crate::solver::{Lattice, Point};

/// What a second cell in a square adds to the violation. It outweighs all the clashes that the
/// remaining cell can have, so removing a cell never raises the violation.
const CROWDING: usize = 16;

pub fn add(plan: &mut Builder, values: &[u32], distance: usize) -> Added {
    require(distance > 0, "the distance is 0; use 1 or more")?;
    plan.require_tracked_size()?;
    plan.known(values)?;
    let (picture, owned) = (plan.picture, values.to_vec());
    plan.add_goal(Rank::Cells, values, move || Spacing::new(picture, &owned, distance))
}

struct Spacing {
    values: ValueSet,
    others: Arc<ValueSet>,
    squares: Squares,
}

/// The picture in squares as wide as the distance, so that each may hold only one cell. Only cells
/// that are alone in their squares need comparing, and a change costs the same at any distance.
struct Squares {
    picture: Lattice,
    distance: usize,
    counts: [usize; 2],
    /// How many cells each holds, and the XOR of their indices, which is the index of a lone one.
    held: Vec<[u32; 2]>,
    violation: usize,
}

impl Squares {
    fn new(picture: Lattice, distance: usize) -> Self {
        let counts = [0, 1].map(|axis| picture.size[axis].div_ceil(distance));
        Self { picture, distance, counts, held: vec![[0; 2]; counts[0] * counts[1]], violation: 0 }
    }

    fn of(&self, at: Point) -> usize {
        at[1] / self.distance * self.counts[0] + at[0] / self.distance
    }

    fn apart(&self, one: Point, other: Point) -> usize {
        let along = |axis: usize| {
            let direct = one[axis].abs_diff(other[axis]);
            if self.picture.wrap[axis] {
                direct.min(self.picture.size[axis] - direct)
            } else {
                direct
            }
        };
        along(0).max(along(1))
    }

    fn lone_cell(&self, square: usize) -> Option<Point> {
        let [count, index] = self.held[square];
        (count == 1).then(|| self.picture.point(index as usize))
    }

    /// The lone cells of other squares that are too near.
    fn clashes(&self, at: Point) -> usize {
        // The last square before a seam may be narrow, so the one beyond it is within reach too.
        let near = |axis: usize| {
            let (own, count) = (at[axis] / self.distance, self.counts[axis]);
            let range = match self.picture.wrap[axis] {
                true if count > 5 => own + count - 2..own + count + 3,
                true => 0..count,
                false => own.saturating_sub(1)..count.min(own + 2),
            };
            range.map(move |square| square % count)
        };
        let squares = near(1).flat_map(|y| near(0).map(move |x| y * self.counts[0] + x));
        let cells = squares
            .filter(|&square| square != self.of(at))
            .filter_map(|square| self.lone_cell(square));
        cells.filter(|&other| self.apart(at, other) < self.distance).count()
    }

    fn share_of_violation(&self, square: usize) -> usize {
        let crowd = (self.held[square][0] as usize).saturating_sub(1);
        self.lone_cell(square).map_or(crowd * CROWDING, |at| self.clashes(at))
    }

    fn flip(&mut self, at: Point, gains: bool) {
        let square = self.of(at);
        self.violation -= self.share_of_violation(square);
        let [count, indices] = &mut self.held[square];
        *count = if gains { *count + 1 } else { *count - 1 };
        *indices ^= self.picture.index(at) as u32;
        self.violation += self.share_of_violation(square);
    }

    /// Whether a cell that holds the values is too near another.
    fn is_at_fault(&self, at: Point) -> bool {
        self.share_of_violation(self.of(at)) > 0
    }

    /// A cell at fault, and its nearest neighbour.
    fn failure(&self, cells: &[Point]) -> Box<Failure> {
        let at = cells.iter().copied().find(|&at| self.is_at_fault(at)).unwrap_or_default();
        let others = cells.iter().copied().filter(|&other| other != at);
        let other = others.min_by_key(|&other| self.apart(at, other)).unwrap_or_default();
        let cause =
            Cause::Spacing { other: Position::from_array(other), nearest: self.apart(at, other) };
        Failure::new(cause, Some(Position::from_array(at)), Vec::new())
    }

    /// The most cells that fit.
    fn capacity(&self) -> usize {
        let along = |axis: usize| match self.picture.wrap[axis] {
            true => (self.picture.size[axis] / self.distance).max(1),
            false => self.counts[axis],
        };
        // On a torus the rows of cells can be staggered, so only one axis may be rounded down.
        (along(0) * self.counts[1]).min(self.counts[0] * along(1))
    }
}

impl Spacing {
    fn new(picture: Lattice, values: &[u32], distance: usize) -> Self {
        let squares = Squares::new(picture, distance.min(picture.size[0].max(picture.size[1])));
        Self { values: ValueSet::of(values), others: ValueSet::except(values).into(), squares }
    }
}

impl Goal for Spacing {
    fn refute(&self, domains: &Domains) -> Option<Box<Failure>> {
        let Squares { picture, distance, .. } = self.squares;
        let nearest = self.squares.capacity();
        let overfills =
            |count: &Bounds| count.min > nearest && count.values.is_within(&self.values);
        if domains.counts().any(overfills) {
            return Some(Failure::new(Cause::Count { nearest }, None, Vec::new()));
        }
        let (mut squares, mut certain) = (Squares::new(picture, distance), Vec::new());
        picture.for_each(&picture.whole(), |at| {
            if domains.membership(at, &self.values).must {
                squares.flip(at, true);
                certain.push(at);
            }
        });
        (squares.violation > 0).then(|| squares.failure(&certain))
    }

    fn measure(&mut self, site: &Site, edit: Option<Resumed>) -> Result<usize, Error> {
        let Squares { picture, distance, .. } = self.squares;
        let reach = [distance, distance, picture.size[2]];
        let area = edit.map_or(picture.whole(), |edit| picture.stretch(edit.area, reach, reach));
        site.scan(&area, |at, cell| {
            if self.values.holds(cell) {
                self.squares.flip(at, true);
            }
        })?;
        Ok(self.squares.violation)
    }

    fn evaluate(&mut self, _: &Site, change: &Change) -> Option<usize> {
        change.flips(&self.values).for_each(|(at, gains)| self.squares.flip(at, gains));
        Some(self.squares.violation)
    }

    fn conclude(&mut self, change: &Change, outcome: Outcome) {
        if outcome == Outcome::Undone {
            change.flips(&self.values).rev().for_each(|(at, gains)| self.squares.flip(at, !gains));
        }
    }

    fn propose(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal> {
        let at = turn.find_cell(site, |at| {
            self.values.holds(site.value(at))
                && self.squares.is_at_fault(at)
                && site.can_become(at, &self.others)
        })?;
        let block = Block::put(site, at, &self.others, turn.margin_for(site, at, &self.others));
        Some(Proposal::new(vec![block], Keep::IfNoWorse))
    }

    fn tolerates(&self, at: Point, values: &ValueSet) -> bool {
        !values.is_within(&self.values)
            || (self.squares.held[self.squares.of(at)][0] == 0 && self.squares.clashes(at) == 0)
    }

    fn failure(&mut self, site: &Site) -> Box<Failure> {
        let mut cells = Vec::new();
        _ = site.scan(&site.plan.picture.whole(), |at, cell| {
            cells.extend(self.values.holds(cell).then_some(at))
        });
        self.squares.failure(&cells)
    }
}
