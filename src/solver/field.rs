//! The compact result: one state for each solved cell.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::{Lattice, Point, State};
use crate::geometry::Links;

/// States are stored plus one. A new field is then all zeros, which cost nothing until written.
const UNSOLVED: State = 0;

/// Threads share a field. Results stay reproducible because every schedule keeps the areas that
/// are worked on at one time apart.
#[derive(Debug)]
pub struct Field {
    pub lattice: Lattice,
    /// The neighbours of each node, if the field is a graph. A graph is stored as one row of cells,
    /// and is always solved as a whole.
    pub links: Option<Arc<Links>>,
    states: Vec<AtomicU16>,
}

impl Field {
    pub fn new(lattice: Lattice) -> Self {
        let states = vec![UNSOLVED; lattice.cells()].into_iter().map(AtomicU16::new).collect();
        Self { lattice, links: None, states }
    }

    pub fn linked(links: Arc<Links>) -> Self {
        let lattice = Lattice { size: [links.nodes(), 1, 1], ..Lattice::default() };
        Self { links: Some(links), ..Self::new(lattice) }
    }

    #[inline]
    pub fn get(&self, at: Point) -> Option<State> {
        self.states[self.lattice.index(at)].load(Relaxed).checked_sub(1)
    }

    #[inline]
    pub fn set(&self, at: Point, state: Option<State>) {
        self.states[self.lattice.index(at)]
            .store(state.map_or(UNSOLVED, |state| state + 1), Relaxed);
    }

    /// A row of a field that is solved throughout.
    pub fn solved_row(&self, y: usize, z: usize) -> impl Iterator<Item = State> {
        let row = &self.states[self.lattice.index([0, y, z])..][..self.lattice.size[0]];
        row.iter().map(|state| state.load(Relaxed) - 1)
    }
}

impl Clone for Field {
    fn clone(&self) -> Self {
        let states = self.states.iter().map(|state| state.load(Relaxed).into()).collect();
        Self { lattice: self.lattice, links: self.links.clone(), states }
    }
}
