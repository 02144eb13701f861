//! What the cells of a picture may still hold, while a search has not decided them all.

use crate::run::constraints::count::Bounds;
use crate::run::plan::Plan;
use crate::run::plan::starts::Starts;
use crate::run::plan::values::ValueSet;
use crate::solver::{Cells, Point, bits};

pub struct Domains<'a> {
    pub plan: &'a Plan,
    starts: &'a Starts<'a>,
    /// The whole lattice.
    cells: &'a Cells<'a>,
}

/// Whether a cell must hold one of some values, and whether it may.
#[derive(Clone, Copy)]
pub struct Membership {
    pub must: bool,
    pub may: bool,
}

impl<'a> Domains<'a> {
    pub fn new(starts: &'a Starts<'a>, cells: &'a Cells<'a>) -> Self {
        Self { plan: starts.plan, starts, cells }
    }

    /// The counts that are in force.
    pub fn counts(&self) -> impl Iterator<Item = &Bounds> {
        self.plan.counts.iter().filter(|count| self.starts.is_enabled(count.constraint))
    }

    /// The states that a window may still take.
    pub fn options(&self, window: Point) -> &[u64] {
        self.cells.options(self.plan.lattice.index(window))
    }

    pub fn membership(&self, at: Point, values: &ValueSet) -> Membership {
        const OPEN: Membership = Membership { must: false, may: true };
        let limits = &self.plan.limits;
        if let Some(mask) = limits.mask.as_ref().filter(|_| !limits.is_inside(at)) {
            return Membership { must: false, may: !self.starts.is_enabled(mask.constraint) };
        }
        if let Some(template) = limits.kept_by(at) {
            let holds = values.holds(limits.kept(at));
            return if self.starts.is_enabled(template) {
                Membership { must: holds, may: holds }
            } else {
                OPEN
            };
        }
        let Some((window, offset)) = self.plan.owner(at) else {
            return self.uncovered_membership(at, values);
        };
        let (options, holding) = (self.options(window), values.states(&self.plan.model, offset));
        Membership {
            must: bits::is_subset(options, holding),
            may: bits::intersects(options, holding),
        }
    }

    /// Every cell's membership, row by row.
    pub fn memberships(&self, values: &ValueSet) -> Vec<Membership> {
        let picture = self.plan.picture;
        let mut memberships = Vec::with_capacity(picture.cells());
        picture.for_each(&picture.whole(), |at| memberships.push(self.membership(at, values)));
        memberships
    }

    /// A cell under no window can be anything that its own limits allow.
    fn uncovered_membership(&self, at: Point, values: &ValueSet) -> Membership {
        let mut membership = Membership { must: false, may: true };
        self.plan.limits.on(at, |limit| {
            if self.starts.is_enabled(limit.constraint) {
                membership.must |= limit.values.is_within(values);
                membership.may &= limit.values.meets(values);
            }
        });
        membership
    }
}
