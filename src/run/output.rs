//! A finished result, stored as states and decoded a row at a time.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::control::Stats;
use super::plan::Plan;
use crate::geometry::Pose;
use crate::grid::{Grid, Position, Size};
use crate::model::SampleCell;
use crate::solver::{Area, Field, Point};

/// A legal, complete result. It takes two bytes a cell, or six for a picture under soft rules.
#[derive(Clone)]
pub struct Output {
    pub(super) plan: Arc<Plan>,
    pub(super) field: Field,
    /// Where the plan's picture starts. A run that regrows a small part solves only its surroundings.
    pub(super) corner: Position,
    /// A number that each goal saves, so that edits need not look at the whole map.
    pub(super) memos: Vec<usize>,
    pub(super) stats: Stats,
    /// Values that a job puts in place of the solved ones, by row and column, to add or remove objects.
    pub(crate) changes: BTreeMap<[usize; 2], u32>,
}

impl Output {
    /// The size asked for.
    pub fn size(&self) -> Size {
        self.before().map_or(self.plan.options.size, Grid::size)
    }

    /// One cell's value, if the cell is in the output.
    pub fn get(&self, at: Position) -> Option<u32> {
        let value = match self.solved_point(at) {
            Some(point) => self.value(point),
            None => *self.before()?.placed(Position::default(), at)?,
        };
        Some(*self.changes.get(&[at.y, at.x]).unwrap_or(&value))
    }

    /// One row of one level. Empty if there is no such row.
    pub fn row(&self, y: usize, z: usize) -> Vec<u32> {
        if !self.size().contains(Position { x: 0, y, z }) {
            return Vec::new();
        }
        let solved = self.solved_point(Position { x: self.corner.x, y, z });
        let solved = solved.map(|[_, y, z]| self.solved_row(y, z)).unwrap_or_default();
        let mut row = solved;
        if let Some(before) = self.before() {
            let solved = std::mem::replace(&mut row, before.row(y, z).to_vec());
            row[self.corner.x..][..solved.len()].copy_from_slice(&solved);
        }
        self.changes.range([y, 0]..[y + 1, 0]).for_each(|(&[_, x], &value)| row[x] = value);
        row
    }

    /// Whether it goes on beyond its edges, in another chunk or by wrapping.
    pub(crate) fn goes_on(&self) -> bool {
        let options = &self.plan.options;
        options.chunk.is_some() || options.periodic.x || options.periodic.y
    }

    /// Every cell.
    pub fn to_grid(&self) -> Grid {
        Grid::from_rows(self.size(), |y, z| self.row(y, z))
    }

    /// What the run took. Edits do not change it.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Returns a cell of the samples that a cell shows. Under exact rules it is the first that has the
    /// same window. A cell that the mask or a template gave its value may have none.
    #[inline]
    pub(crate) fn origin(&self, at: Position) -> Option<SampleCell> {
        let plan = &self.plan;
        let solved = self.solved_point(at).filter(|&point| plan.limits.kept(point).is_none());
        let Some(point) = solved else {
            return plan.regrows_sample().then_some(SampleCell {
                sample: 0,
                at: [at.x, at.y],
                pose: Pose(0),
            });
        };
        let mut origin = match plan.origin(&self.field, point) {
            Some(cell) => plan.model.texture_cell(cell)?,
            None => {
                let (window, offset) =
                    plan.owner(point).filter(|_| plan.limits.is_inside(point))?;
                plan.model.pattern_cell(self.field.get(window)?, offset)?
            }
        };
        // The model of a small part is learned from the same surroundings that are solved.
        if origin.sample == 0 && plan.regrows_sample() {
            origin.at = [origin.at[0] + self.corner.x, origin.at[1] + self.corner.y];
        }
        Some(origin)
    }

    pub(crate) fn is_texture(&self) -> bool {
        self.plan.model.texture().is_some()
    }

    fn before(&self) -> Option<&Grid> {
        self.plan.options.guidance.regrowth.as_ref().map(|regrowth| &regrowth.before)
    }

    /// Returns a cell's place in the plan's picture, if it lies there.
    #[inline]
    pub(super) fn solved_point(&self, at: Position) -> Option<Point> {
        let (x, y) = (at.x.checked_sub(self.corner.x)?, at.y.checked_sub(self.corner.y)?);
        self.plan.options.size.contains(Position { x, y, z: at.z }).then_some([x, y, at.z])
    }

    #[inline]
    pub(super) fn value(&self, at: Point) -> u32 {
        let plan = &self.plan;
        match plan.model.texture().zip(plan.origin(&self.field, at)) {
            Some((texture, origin)) => texture.value(origin),
            None => plan.value(&self.field, at).unwrap_or(plan.limits.outside()),
        }
    }

    fn solved_row(&self, y: usize, z: usize) -> Vec<u32> {
        let (plan, width) = (&self.plan, self.plan.options.size.width);
        let mut row = Vec::with_capacity(width);
        let (top, level) = (y.min(plan.lattice.size[1] - 1), z.min(plan.lattice.size[2] - 1));
        let windows = Area { origin: [0, top, level], size: [plan.lattice.size[0], 1, 1] };
        if plan.model.texture().is_none() && !plan.exemptions.reach(&plan.lattice, &windows) {
            let values = &plan.model.patterns[plan.model.offset([0, y - top, z - level])..];
            let span = plan.model.span();
            row.extend(
                self.field.solved_row(top, level).map(|state| values[usize::from(state) * span]),
            );
        }
        row.extend((row.len()..width).map(|x| self.value([x, y, z])));
        row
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
