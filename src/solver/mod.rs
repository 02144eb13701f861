//! The one solver. It knows cells, states, weights and who may touch whom, and nothing of pixels,
//! patterns or sockets.
//!
//! Its single operation is [`Search::solve`]: decide a window of a [`Field`] given its
//! surroundings. Sweeping, proving, refining and reshuffling are schedules of that operation.

mod advance;
mod area;
mod background;
pub mod bits;
mod field;
mod kernel;
mod load;
mod mix;
mod order;
mod problem;
mod random;
mod recover;
mod refine;
mod rules;
mod search;
mod sweep;
mod task;
mod wave;

#[cfg(test)]
mod tests;

pub use area::{Area, Lattice, Point};
pub use background::{LAYER_REACH, fill_from_tiles, reshuffle, wrapping_tile};
pub use field::Field;
pub use mix::{Mix, Steering, Targets};
pub use problem::{Cells, Monitor, Problem, Restrictions};
pub use random::{Purpose, Random};
pub use refine::refine;
pub use rules::{Contacts, Rules};
pub use search::Search;
pub use sweep::{Trouble, sweep};
pub use task::{Effort, Mode, Outcome, Task};
pub use wave::Conflict;

/// One of the things that a cell can be.
pub type State = u16;
