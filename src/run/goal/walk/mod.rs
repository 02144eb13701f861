//! What paths and gates share. A *walk* steps from face to face over walkable cells, and its
//! *landmarks* are the values that it visits, such as a start, a key or an exit.

pub mod flood;
mod moves;

pub use moves::Moves;

use std::sync::Arc;

use super::{Change, Domains, Site};
use crate::error::{Cause, Error, Failure};
use crate::grid::Position;
use crate::run::plan::values::ValueSet;
use crate::solver::Lattice;

/// A cell's marks: bit `k` for landmark `k`, and this.
pub const WALKABLE: u8 = 1 << 7;

/// The output as a walk sees it.
#[derive(Clone)]
pub struct WalkMap {
    pub picture: Lattice,
    /// The floor and the landmarks.
    pub walkable: Arc<ValueSet>,
    pub walls: Arc<ValueSet>,
    /// Walkable, and no landmark.
    pub plain: Arc<ValueSet>,
    pub landmarks: Vec<Landmark>,
    pub marks: Marks,
}

#[derive(Clone)]
pub struct Landmark {
    pub values: Arc<ValueSet>,
    pub others: Arc<ValueSet>,
}

/// The marks of each cell, row by row.
#[derive(Clone, Default)]
pub struct Marks(Vec<u8>);

impl Marks {
    pub fn of(&self, cell: usize) -> u8 {
        self.0[cell]
    }

    pub fn is_walkable(&self, cell: usize) -> bool {
        self.0[cell] & WALKABLE != 0
    }

    pub fn has(&self, cell: usize, landmark: usize) -> bool {
        self.0[cell] >> landmark & 1 != 0
    }

    pub fn cells_of(&self, landmark: usize) -> Vec<usize> {
        (0..self.0.len()).filter(|&cell| self.has(cell, landmark)).collect()
    }
}

impl WalkMap {
    pub fn new(picture: Lattice, walkable: &[u32], landmarks: &[&[u32]]) -> Self {
        let named = landmarks.concat();
        let plain: Vec<u32> =
            walkable.iter().copied().filter(|value| !named.contains(value)).collect();
        let all = [&plain[..], &named].concat();
        let landmark = |values: &&[u32]| Landmark {
            values: ValueSet::of(values).into(),
            others: ValueSet::except(values).into(),
        };
        Self {
            picture,
            walkable: ValueSet::of(&all).into(),
            walls: ValueSet::except(&all).into(),
            plain: ValueSet::of(&plain).into(),
            landmarks: landmarks.iter().map(landmark).collect(),
            marks: Marks::default(),
        }
    }

    fn mark(&self, cell: Option<u32>) -> u8 {
        let bits = self
            .landmarks
            .iter()
            .zip(0..)
            .map(|(landmark, bit)| u8::from(landmark.values.holds(cell)) << bit);
        if self.walkable.holds(cell) { WALKABLE | bits.sum::<u8>() } else { 0 }
    }

    pub fn read(&mut self, site: &Site) -> Result<(), Error> {
        let mut marks = Vec::with_capacity(self.picture.cells());
        site.scan(&self.picture.whole(), |_, cell| marks.push(self.mark(cell)))?;
        self.marks = Marks(marks);
        Ok(())
    }

    /// Updates the marks, and returns whether any changed.
    pub fn apply(&mut self, change: &Change) -> bool {
        let mut matters = false;
        for cell in &change.cells {
            let mark = self.mark(cell.after);
            matters |=
                std::mem::replace(&mut self.marks.0[self.picture.index(cell.at)], mark) != mark;
        }
        matters
    }

    pub fn undo(&mut self, change: &Change) {
        for cell in change.cells.iter().rev() {
            self.marks.0[self.picture.index(cell.at)] = self.mark(cell.before);
        }
    }

    /// The marks that each cell must have, and those that it may.
    pub fn bounds(&self, domains: &Domains) -> [Marks; 2] {
        let [mut must, mut may] = [0; 2].map(|_| vec![0; self.picture.cells()]);
        let sets =
            self.landmarks.iter().zip(0..).map(|(landmark, bit)| (&landmark.values, 1 << bit));
        for (values, mark) in sets.chain([(&self.walkable, WALKABLE)]) {
            for (cell, membership) in domains.memberships(values).into_iter().enumerate() {
                must[cell] |= mark * u8::from(membership.must);
                may[cell] |= mark * u8::from(membership.may);
            }
        }
        [Marks(must), Marks(may)]
    }

    pub fn position(&self, cell: usize) -> Position {
        Position::from_array(self.picture.point(cell))
    }

    /// The failure that a landmark is absent, or that it cannot be reached from a cell.
    pub fn unreachable(&self, landmark: usize, from: Option<usize>) -> Box<Failure> {
        let cause = if from.is_some() { Cause::Unreached } else { Cause::Absent };
        let mut failure = Failure::new(cause, from.map(|cell| self.position(cell)), Vec::new());
        failure.options = self.landmarks[landmark].values.members().unwrap_or_default().into();
        failure
    }

    /// Adds to a failure the constraints that hold landmarks where they are.
    pub fn blame_limits(&self, site: &Site, mut failure: Box<Failure>) -> Box<Failure> {
        let limits = &site.plan.limits;
        for landmark in 0..self.landmarks.len() {
            for at in self.marks.cells_of(landmark).into_iter().map(|cell| self.picture.point(cell))
            {
                limits.on(at, |limit| failure.constraints.push(limit.constraint));
                failure.constraints.extend(limits.kept_by(at));
            }
        }
        failure.constraints.sort_unstable();
        failure.constraints.dedup();
        failure
    }
}
