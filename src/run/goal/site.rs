//! The filled output under repair, as goals read it.

use super::walk::flood::directions;
use crate::error::Error;
use crate::geometry::reverse;
use crate::run::plan::Plan;
use crate::run::plan::values::ValueSet;
use crate::solver::{Area, Field, Monitor, Point, bits};

/// Beyond this, comparing all patterns at every offset would take longer than it saves.
const MAX_COMPARED_CELLS: usize = 1 << 23;

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub plan: &'a Plan,
    pub field: &'a Field,
    pub monitor: &'a dyn Monitor,
}

impl Site<'_> {
    #[inline]
    pub fn value(&self, at: Point) -> Option<u32> {
        self.plan.value(self.field, at)
    }

    /// The cells that are one step, or one edge of a graph, from this one.
    pub fn neighbours(&self, at: Point) -> impl Iterator<Item = Point> {
        let (picture, links) = (self.plan.picture, self.plan.model.links.as_deref());
        let steps = if links.is_some() { &[] } else { directions(&picture) };
        let nodes = links.into_iter().flat_map(move |links| links.neighbours(at[0]));
        let beside = steps.iter().filter_map(move |&step| picture.step(at, step));
        beside.chain(nodes.map(|node| [node, 0, 0]))
    }

    pub fn scan(
        &self,
        area: &Area,
        mut visit: impl FnMut(Point, Option<u32>),
    ) -> Result<(), Error> {
        self.monitor.scan(&self.plan.picture, area, |at| visit(at, self.value(at)))
    }

    /// Counts work against the budget. If the run must stop, the next solve says so.
    pub fn spend(&self, work: usize) {
        _ = self.monitor.note(work as u64);
    }

    /// How many windows over a cell, or tiles beside it, must change if it takes one of the values.
    /// With none, the cell can most likely change alone.
    pub fn conflicts(&self, at: Point, values: &ValueSet) -> usize {
        let Plan { model, lattice, windows, .. } = self.plan;
        if model.patterns.len() * model.span() > MAX_COMPARED_CELLS {
            return 1;
        } else if model.span() > 1 {
            let objects = |&(window, offset): &(Point, usize)| {
                let state = self.field.get(window);
                state.is_some_and(|state| {
                    !bits::contains(values.convertible(model, offset), state.into())
                })
            };
            return windows.over(at).filter(objects).count();
        }
        let mut scratch = Vec::new();
        let mut objects = |next: Point, back: usize| {
            self.field.get(next).is_some_and(|next| {
                let beside = model.rules.beside(next, back, &mut scratch);
                !bits::intersects(beside, values.states(model, 0))
            })
        };
        if let Some(links) = &model.links {
            let edges = links.of(at[0]).iter();
            return edges
                .filter(|link| objects([link.node as usize, 0, 0], link.reverse.into()))
                .count();
        }
        let steps = model.rules.steps.iter().enumerate();
        let beside =
            steps.filter_map(|(direction, &step)| Some((lattice.step(at, step)?, direction)));
        beside.filter(|&(next, direction)| objects(next, reverse(direction))).count()
    }

    /// Whether a cell holds none of the values now, but is allowed to.
    pub fn can_become(&self, at: Point, values: &ValueSet) -> bool {
        let Plan { model, limits, .. } = self.plan;
        let may_stand = match values.members() {
            Some(members) if !model.levels.is_empty() => {
                members.iter().any(|&value| model.stands_on(value as usize, at[2]))
            }
            _ => true,
        };
        self.value(at).is_some_and(|value| !values.contains(value))
            && may_stand
            && (limits.permits_any(at, values)
                || self.plan.exemptions.uncovered_value(at).is_some())
    }
}
