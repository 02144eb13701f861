//! The compact result: one state for each solved cell.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::{Lattice, Point, State};

const UNSOLVED: State = State::MAX;

/// Threads share a field. Results stay reproducible because every schedule keeps the areas that
/// are worked on at one time apart.
#[derive(Debug)]
pub struct Field {
    pub lattice: Lattice,
    states: Vec<AtomicU16>,
}

impl Field {
    pub fn new(lattice: Lattice) -> Self {
        let states = (0..lattice.cells()).map(|_| AtomicU16::new(UNSOLVED)).collect();
        Self { lattice, states }
    }

    #[inline]
    pub fn get(&self, at: Point) -> Option<State> {
        let state = self.states[self.lattice.index(at)].load(Relaxed);
        (state != UNSOLVED).then_some(state)
    }

    #[inline]
    pub fn set(&self, at: Point, state: Option<State>) {
        self.states[self.lattice.index(at)].store(state.unwrap_or(UNSOLVED), Relaxed);
    }

    /// A row of a field that is solved throughout.
    pub fn solved_row(&self, y: usize, z: usize) -> impl Iterator<Item = State> {
        let row = &self.states[self.lattice.index([0, y, z])..][..self.lattice.size[0]];
        row.iter().map(|state| state.load(Relaxed))
    }

    pub fn clear(&self) {
        self.states.iter().for_each(|state| state.store(UNSOLVED, Relaxed));
    }
}

impl Clone for Field {
    fn clone(&self) -> Self {
        let states = self.states.iter().map(|state| state.load(Relaxed).into()).collect();
        Self { lattice: self.lattice, states }
    }
}
