//! What restrictions and observers see of a search.

use super::wave::{Conflict, Wave};
use super::{Area, Field, Point};

/// The cells of the area being solved, numbered row by row from its origin.
pub struct Cells<'a> {
    pub(super) wave: &'a mut Wave,
    pub area: Area,
    pub field: &'a Field,
    /// Whether solved cells outside the area count.
    pub surrounded: bool,
}

impl Cells<'_> {
    /// Returns the cell number of a point of the field, if the point is in the area.
    #[inline]
    pub fn find(&self, at: Point) -> Option<usize> {
        self.field.lattice.local(&self.area, at).map(|local| self.wave.shape.index(local))
    }

    /// What a cell may still be. Empty for an absent cell.
    #[inline]
    pub fn options(&self, cell: usize) -> &[u64] {
        self.wave.set(cell)
    }

    #[inline]
    pub fn limit(&mut self, cell: usize, allowed: &[u64]) {
        self.wave.limit(cell, allowed);
    }

    /// Takes a cell out of the problem. Only `Restrictions::start` may, before it limits any cell.
    pub fn remove(&mut self, cell: usize) {
        self.wave.set_mut(cell).fill(0);
    }

    /// Declares that the area cannot be completed.
    pub fn reject(&mut self) {
        self.wave.conflict.get_or_insert(Conflict {
            cell: 0,
            source: 0,
            options: Vec::new(),
            against: Vec::new(),
        });
    }
}
