//! The cells that must end up decided, and which of them comes next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::UNDECIDED;
use super::order::Order;
use crate::solver::{Random, State};

#[derive(Default)]
pub struct Agenda {
    pub order: Order,
    wanted: Vec<bool>,
    /// The current stage's cells, taken in turn while no cell is ranked.
    stage: Vec<u32>,
    cursor: usize,
    /// For scanline order: cells behind the cursor that are undecided again.
    reopened: BinaryHeap<Reverse<u32>>,
}

impl Agenda {
    pub fn reset(&mut self, cells: usize) {
        self.order.reset(cells);
        self.wanted.clear();
        self.wanted.resize(cells, false);
        self.reopened.clear();
    }

    /// Whether each cell must end up decided.
    #[inline(always)]
    pub fn wanted(&self) -> &[bool] {
        &self.wanted
    }

    /// Returns whether the cell was not wanted before.
    pub fn want(&mut self, cell: usize) -> bool {
        !std::mem::replace(&mut self.wanted[cell], true)
    }

    pub fn begin_stage(&mut self) {
        self.stage.clear();
        self.cursor = 0;
    }

    pub fn add_to_stage(&mut self, cell: usize) {
        self.stage.push(cell as u32);
    }

    pub fn start_stage_anywhere(&mut self, random: &mut Random) {
        let first = random.below(self.stage.len());
        self.stage.rotate_left(first);
    }

    pub fn reopen(&mut self, cell: usize) {
        if self.wanted[cell] {
            self.reopened.push(Reverse(cell as u32));
        }
    }

    #[inline(always)]
    pub fn next_cell(&mut self, states: &[State], random: &mut Random) -> Option<usize> {
        if let Some(cell) = self.order.lowest(random) {
            return Some(cell);
        }
        // A cell leaves these lists only once it is settled as decided, since its choice may fail.
        while let Some(&Reverse(cell)) = self.reopened.peek() {
            if states[cell as usize] == UNDECIDED {
                return Some(cell as usize);
            }
            self.reopened.pop();
        }
        while let Some(&cell) = self.stage.get(self.cursor) {
            if states[cell as usize] == UNDECIDED {
                return Some(cell as usize);
            }
            self.cursor += 1;
        }
        None
    }
}
