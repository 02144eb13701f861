//! The solver. It knows cells, states, weights and which states may touch, and nothing of pixels,
//! patterns or sockets.
//!
//! Its single operation is [`Search::solve`]: decide an area of a [`Field`] given its surroundings.
//! Sweeping, proving, refining and reshuffling are schedules of that operation.

mod area;
mod background;
pub mod bits;
mod cells;
mod field;
mod follow;
mod kernel;
mod layers;
mod looks;
mod memory;
mod mix;
mod problem;
mod random;
mod refine;
mod rules;
mod search;
mod sweep;
mod task;
mod transplant;
mod wave;

#[cfg(test)]
mod tests;

pub use area::{Area, Lattice, Point};
pub use background::{
    RESHUFFLING_LAYERS, fill_from_tiles, replace, replace_or_split, reshuffle, solve_tile,
    wrapping_tile,
};
pub use cells::Cells;
pub use field::Field;
pub use follow::{follow, follow_block, following_layers};
pub use layers::Layer;
pub use looks::{Looks, MAX_CHANNELS, distance};
pub use memory::Memory;
pub use mix::{Feedback, Mix, Targets};
pub use problem::{Draft, Monitor, Problem, Restrictions, Wishes};
pub use random::{Purpose, Random};
pub use refine::refine;
pub use rules::{Contacts, Rules};
pub use search::Search;
pub use sweep::sweep;
pub use task::{Effort, Mode, Task, Trouble};
pub use transplant::Donors;
pub use wave::Conflict;

/// One of the things that a cell can be.
pub type State = u16;
