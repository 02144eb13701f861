//! A line that is too long is broken by making one of its cells lose the values.

use std::sync::Arc;

use bitvec::bitvec;
use bitvec::vec::BitVec;

use super::{Added, Builder, require};
use crate::error::{Cause, Error, Failure};
use crate::grid::Position;
use crate::run::goal::{
    Block, Change, Domains, Goal, Keep, Outcome, Proposal, Rank, Resumed, Site, Turn,
};
use crate::run::plan::values::ValueSet;
use crate::solver::{Lattice, Point};

pub fn add(plan: &mut Builder, values: &[u32], length: usize) -> Added {
    require(length > 0, "the length is 0; use 1 or more, or a count of 0")?;
    plan.require_tracked_size()?;
    plan.known(values)?;
    let (picture, owned) = (plan.picture, values.to_vec());
    plan.add_goal(Rank::Cells, values, move || MaxRun::new(picture, &owned, length))
}

struct MaxRun {
    values: ValueSet,
    others: Arc<ValueSet>,
    lines: Lines,
    /// The number of overlong stretches: `limit + 1` cells in a line that all hold the values.
    violation: usize,
}

/// The cells that hold the values.
struct Lines {
    picture: Lattice,
    limit: usize,
    held: BitVec,
}

impl Lines {
    fn new(picture: Lattice, limit: usize) -> Self {
        Self { picture, limit, held: bitvec![0; picture.cells()] }
    }

    /// The axes that are long enough to matter.
    fn axes(&self) -> impl Iterator<Item = usize> {
        (0..2).filter(|&axis| self.picture.size[axis] > self.limit)
    }

    fn holds(&self, mut at: Point, axis: usize, by: isize) -> bool {
        self.picture.coordinate(axis, at[axis] as isize + by).is_some_and(|coordinate| {
            at[axis] = coordinate;
            self.held[self.picture.index(at)]
        })
    }

    /// The overlong stretches that a cell is in, or would be in if it were held.
    fn stretches_through(&self, at: Point) -> usize {
        let reach = |axis: usize, sign: isize| {
            (1..=self.limit as isize).take_while(|by| self.holds(at, axis, sign * by)).count()
        };
        self.axes()
            .map(|axis| (reach(axis, -1) + 1 + reach(axis, 1)).saturating_sub(self.limit))
            .sum()
    }

    /// Counts all overlong stretches, and finds the length and last cell of the longest line.
    fn measure(&self) -> (usize, (usize, Point)) {
        let (mut stretches, mut longest) = (0, (0, [0; 3]));
        for axis in self.axes() {
            let length = self.picture.size[axis];
            let mut firsts = self.picture.whole();
            firsts.size[axis] = 1;
            self.picture.for_each(&firsts, |mut at| {
                let mut run =
                    (1..=length as isize).take_while(|by| self.holds(at, axis, -by)).count();
                for coordinate in 0..length {
                    at[axis] = coordinate;
                    run = if self.held[self.picture.index(at)] { length.min(run + 1) } else { 0 };
                    stretches += usize::from(run > self.limit);
                    longest = if run > longest.0 { (run, at) } else { longest };
                }
            });
        }
        (stretches, longest)
    }

    fn failure(&self) -> Option<Box<Failure>> {
        let (stretches, (nearest, at)) = self.measure();
        let at = Some(Position::from_array(at));
        (stretches > 0).then(|| Failure::new(Cause::Run { nearest }, at, Vec::new()))
    }
}

impl MaxRun {
    fn new(picture: Lattice, values: &[u32], limit: usize) -> Self {
        let lines = Lines::new(picture, limit.min(picture.size[0].max(picture.size[1])));
        Self {
            values: ValueSet::of(values),
            others: ValueSet::except(values).into(),
            lines,
            violation: 0,
        }
    }

    fn flip(lines: &mut Lines, violation: &mut usize, at: Point, gains: bool) {
        let stretches = lines.stretches_through(at);
        *violation = if gains { *violation + stretches } else { *violation - stretches };
        lines.held.set(lines.picture.index(at), gains);
    }
}

impl Goal for MaxRun {
    fn refute(&self, domains: &Domains) -> Option<Box<Failure>> {
        let held =
            domains.memberships(&self.values).iter().map(|membership| membership.must).collect();
        Lines { held, ..self.lines }.failure()
    }

    fn measure(&mut self, site: &Site, edit: Option<Resumed>) -> Result<usize, Error> {
        let Lines { picture, limit, held } = &mut self.lines;
        let area = edit.map_or(picture.whole(), |edit| picture.grow(edit.area, *limit));
        site.scan(&area, |at, cell| held.set(picture.index(at), self.values.holds(cell)))?;
        self.violation = if edit.is_some() { 0 } else { self.lines.measure().0 };
        Ok(self.violation)
    }

    fn evaluate(&mut self, site: &Site, change: &Change) -> Option<usize> {
        site.spend(change.cells.len() * (1 + self.lines.limit / 8));
        for (at, gains) in change.flips(&self.values) {
            Self::flip(&mut self.lines, &mut self.violation, at, gains);
        }
        Some(self.violation)
    }

    fn conclude(&mut self, change: &Change, outcome: Outcome) {
        for (at, gains) in change.flips(&self.values).rev().filter(|_| outcome == Outcome::Undone) {
            Self::flip(&mut self.lines, &mut self.violation, at, !gains);
        }
    }

    fn propose(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal> {
        let lines = &self.lines;
        let at = turn.find_cell(site, |at| {
            lines.held[lines.picture.index(at)]
                && lines.stretches_through(at) > 0
                && site.can_become(at, &self.others)
        })?;
        let block = Block::put(site, at, &self.others, turn.margin());
        Some(Proposal::new(vec![block], Keep::IfNoWorse))
    }

    fn tolerates(&self, at: Point, values: &ValueSet) -> bool {
        !values.is_within(&self.values) || self.lines.stretches_through(at) == 0
    }

    fn failure(&mut self, _: &Site) -> Box<Failure> {
        self.lines.failure().expect("a goal is asked for its failure only while it is violated")
    }
}
