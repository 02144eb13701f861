//! A picture of a solve in progress.

mod steps;

use std::sync::{Arc, OnceLock};

pub use self::steps::Steps;
use super::plan::Plan;
use crate::grid::{Position, Size};
use crate::solver::{Area, Cells, Field, Point, State, bits};

/// A solve in progress. It is a copy, so making one takes time in proportion to the output.
#[derive(Debug)]
pub struct Frame {
    plan: Arc<Plan>,
    field: Field,
    /// The windows being worked on, and their options.
    active: Area,
    sets: Vec<u64>,
    /// For each level, the options of a cell that nothing has touched.
    untouched: Vec<OnceLock<Vec<(u32, f32)>>>,
}

impl Frame {
    pub(super) fn new(plan: &Arc<Plan>, cells: &Cells) -> Self {
        Self {
            plan: plan.clone(),
            field: cells.field.clone(),
            active: cells.area,
            sets: (0..cells.area.cells()).flat_map(|cell| cells.options(cell)).copied().collect(),
            untouched: vec![OnceLock::new(); plan.picture.size[2]],
        }
    }

    /// Roughly the memory that it holds.
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.field.lattice.cells() * size_of::<State>()
            + size_of_val(&self.sets[..])
    }

    /// The output's size.
    pub fn size(&self) -> Size {
        self.plan.options.size
    }

    /// What a cell may still become, with shares that add up to 1. Empty outside the output.
    pub fn options(&self, at: Position) -> Vec<(u32, f32)> {
        let (plan, point) = (&self.plan, at.to_array());
        if !self.size().contains(at) {
            return Vec::new();
        } else if !plan.limits.is_inside(point) {
            return vec![(plan.limits.outside(), 1.0)];
        }
        if let Some((set, offset)) = self.active_set(point) {
            return self.blend(set, offset);
        }
        if let Some(value) = plan.value(&self.field, point) {
            return vec![(value, 1.0)];
        }
        let on_level = || plan.model.rules.set_of(|state| plan.model.stands_on(state, at.z));
        self.untouched[at.z].get_or_init(|| self.blend(&on_level(), 0)).clone()
    }

    /// The options of a free cell's window, if the search has narrowed them.
    fn active_set(&self, at: Point) -> Option<(&[u64], usize)> {
        let (lattice, rules) = (self.plan.lattice, &self.plan.model.rules);
        let (window, offset) =
            self.plan.owner(at).filter(|_| self.plan.limits.kept(at).is_none())?;
        let cell = lattice.within(&self.active).index(lattice.local(&self.active, window)?);
        let set = &self.sets[cell * rules.words..][..rules.words];
        (set != rules.all).then_some((set, offset))
    }

    fn blend(&self, set: &[u64], offset: usize) -> Vec<(u32, f32)> {
        let option = |state: usize| {
            (self.plan.model.pattern(state)[offset], self.plan.target_mix.weights[state])
        };
        let mut options: Vec<_> = bits::members(set).into_iter().map(option).collect();
        options.sort_by_key(|option| option.0);
        let total: f32 = options.iter().map(|option| option.1).sum();
        let share = |same: &[(u32, f32)]| {
            (same[0].0, same.iter().map(|option| option.1).sum::<f32>() / total)
        };
        options.chunk_by(|a, b| a.0 == b.0).map(share).collect()
    }
}
