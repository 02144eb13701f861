//! What the cells of a picture may still hold, while a search has not decided them all.

use crate::options::Constraint;
use crate::run::plan::Plan;
use crate::run::plan::starts::Starts;
use crate::run::plan::values::ValueSet;
use crate::solver::{Cells, Point, bits};

pub struct Prospects<'a> {
    pub plan: &'a Plan,
    starts: &'a Starts<'a>,
    /// The whole lattice.
    cells: &'a Cells<'a>,
}

/// Whether a cell must hold one of some values, and whether it may.
#[derive(Clone, Copy)]
pub struct Chance {
    pub must: bool,
    pub may: bool,
}

impl<'a> Prospects<'a> {
    pub fn new(starts: &'a Starts<'a>, cells: &'a Cells<'a>) -> Self {
        Self { plan: starts.plan, starts, cells }
    }

    /// The goals in force.
    pub fn goals(&self) -> impl Iterator<Item = &Constraint> {
        let enabled = self.plan.goals.iter().filter(|goal| self.starts.is_enabled(goal.0));
        enabled.map(|(_, goal)| goal)
    }

    /// The states that a window may still take.
    pub fn options(&self, window: Point) -> &[u64] {
        self.cells.options(self.plan.lattice.index(window))
    }

    pub fn chance(&self, at: Point, values: &ValueSet) -> Chance {
        const OPEN: Chance = Chance { must: false, may: true };
        let limits = &self.plan.limits;
        if let Some(mask) = limits.mask.as_ref().filter(|_| !limits.is_inside(at)) {
            return Chance { must: false, may: !self.starts.is_enabled(mask.constraint) };
        }
        if let Some(template) = limits.keeper(at) {
            let holds = values.holds(limits.kept(at));
            return if self.starts.is_enabled(template) {
                Chance { must: holds, may: holds }
            } else {
                OPEN
            };
        }
        let Some((window, offset)) = self.plan.owner(at) else {
            return self.unruled_chance(at, values);
        };
        let (options, holding) = (self.options(window), values.states(&self.plan.model, offset));
        Chance { must: bits::is_subset(options, holding), may: bits::intersects(options, holding) }
    }

    /// Every cell's chance, row by row.
    pub fn chances(&self, values: &ValueSet) -> Vec<Chance> {
        let picture = self.plan.picture;
        let mut chances = Vec::with_capacity(picture.cells());
        picture.for_each(&picture.whole(), |at| chances.push(self.chance(at, values)));
        chances
    }

    /// A cell under no window can be anything that its own limits allow.
    fn unruled_chance(&self, at: Point, values: &ValueSet) -> Chance {
        let mut chance = Chance { must: false, may: true };
        self.plan.limits.on(at, |limit| {
            if self.starts.is_enabled(limit.constraint) {
                chance.must |= limit.values.is_within(values);
                chance.may &= limit.values.meets(values);
            }
        });
        chance
    }
}
