//! What a run asks of single cells.

use crate::solver::{State, bits};

/// If more of the cells than this have lost most of their states, the user has drawn the layout.
const MAX_LIMITED_SHARE: f32 = 0.25;

/// The lists by cell are empty if they have nothing to say.
#[derive(Default)]
pub struct Demands {
    /// For each cell, the number of its set in `sets`.
    pub set_of: Vec<u32>,
    /// The sets of states that cells may hold.
    pub sets: Vec<Vec<u64>>,
    /// For each cell, the number of its paint in `paints`, if a sketch paints it.
    pub paint_of: Vec<Option<u8>>,
    /// For each paint of the sketch, what each state costs under it.
    pub paints: Vec<Vec<f32>>,
}

impl Demands {
    /// A state that costs this much under a paint is kept out of the painted cells.
    pub const BINDING_COST: f32 = 2.0;

    #[inline]
    pub fn allow(&self, cell: usize, state: State) -> bool {
        let set = self.set_of.get(cell);
        set.is_none_or(|&set| bits::contains(&self.sets[set as usize], state.into()))
    }

    #[inline]
    pub fn cost(&self, cell: usize, state: State) -> f32 {
        let paint = self.paint_of.get(cell).copied().flatten();
        paint.map_or(0.0, |paint| self.paints[usize::from(paint)][usize::from(state)])
    }

    /// Whether a state is near enough to what a sketch shows in a cell.
    #[inline]
    pub fn suit_sketch(&self, cell: usize, state: State) -> bool {
        self.cost(cell, state) < Self::BINDING_COST
    }

    /// The state of a cell that may hold only one.
    pub fn fixed(&self, cell: usize) -> Option<State> {
        let set = &self.sets[*self.set_of.get(cell)? as usize];
        (bits::count(set) == 1).then(|| bits::only(set))
    }

    pub fn leave_room_for_courses(&self) -> bool {
        let sizes: Vec<usize> = self.sets.iter().map(|set| bits::count(set)).collect();
        let widest = sizes.iter().max().copied().unwrap_or(0);
        let limited = self.set_of.iter().filter(|&&set| 2 * sizes[set as usize] < widest).count();
        self.paints.is_empty() && limited as f32 <= MAX_LIMITED_SHARE * self.set_of.len() as f32
    }
}
