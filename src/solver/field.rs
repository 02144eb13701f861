//! The compact result: one state for each solved cell.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, AtomicU32, Ordering::Relaxed};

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
    /// For a texture, the cell of the samples that the draft chose for each cell. Otherwise empty.
    origins: Vec<AtomicU32>,
}

impl Field {
    pub fn new(lattice: Lattice) -> Self {
        let states = vec![UNSOLVED; lattice.cells()].into_iter().map(AtomicU16::new).collect();
        Self { lattice, links: None, states, origins: Vec::new() }
    }

    pub fn with_origins(lattice: Lattice) -> Self {
        let origins = vec![0; lattice.cells()].into_iter().map(AtomicU32::new).collect();
        Self { origins, ..Self::new(lattice) }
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

    #[inline]
    pub fn origin(&self, at: Point) -> Option<u32> {
        self.origins.get(self.lattice.index(at)).map(|origin| origin.load(Relaxed))
    }

    /// Does nothing to a field without origins.
    #[inline]
    pub fn set_origin(&self, at: Point, origin: u32) {
        self.origins.get(self.lattice.index(at)).inspect(|cell| cell.store(origin, Relaxed));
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
        let origins = self.origins.iter().map(|origin| origin.load(Relaxed).into()).collect();
        Self { lattice: self.lattice, links: self.links.clone(), states, origins }
    }
}
