//! A finished result, stored as states and decoded a row at a time.

use std::fmt;
use std::sync::Arc;

use super::control::Stats;
use super::plan::Plan;
use crate::grid::{Grid, Position, Size};
use crate::solver::{Area, Field};

/// A legal, complete result. It takes two bytes a cell.
#[derive(Clone)]
pub struct Output {
    pub(super) plan: Arc<Plan>,
    pub(super) field: Field,
    /// A number that each goal saves, so that edits need not look at the whole map.
    pub(super) memos: Vec<usize>,
    pub(super) stats: Stats,
}

impl Output {
    /// The size asked for.
    pub fn size(&self) -> Size {
        self.plan.options.size
    }

    /// One cell's value, if the cell is in the output.
    pub fn get(&self, at: Position) -> Option<u32> {
        let value =
            || self.plan.value(&self.field, at.to_array()).unwrap_or(self.plan.limits.outside());
        self.size().contains(at).then(value)
    }

    /// One row of one level. Empty if there is no such row.
    pub fn row(&self, y: usize, z: usize) -> Vec<u32> {
        let (plan, width) = (&self.plan, self.size().width);
        let mut row = Vec::with_capacity(width);
        let (top, level) = (y.min(plan.lattice.size[1] - 1), z.min(plan.lattice.size[2] - 1));
        let windows = Area { origin: [0, top, level], size: [plan.lattice.size[0], 1, 1] };
        if self.size().contains(Position { x: 0, y, z })
            && !plan.exemptions.reach(&plan.lattice, &windows)
        {
            let (values, span) = (
                &plan.model.patterns[plan.model.offset([0, y - top, z - level])..],
                plan.model.span(),
            );
            row.extend(
                self.field.solved_row(top, level).map(|state| values[usize::from(state) * span]),
            );
        }
        row.extend((row.len()..width).filter_map(|x| self.get(Position { x, y, z })));
        row
    }

    /// Every cell.
    pub fn to_grid(&self) -> Grid {
        Grid::from_rows(self.size(), |y, z| self.row(y, z))
    }

    /// What the run took. Edits do not change it.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Output")
            .field("size", &self.size())
            .field("stats", &self.stats)
            .finish_non_exhaustive()
    }
}
