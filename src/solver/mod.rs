//! The solver. It knows cells, states, weights and which states may touch, and nothing of pixels,
//! patterns or sockets.
//!
//! Its single operation is [`Search::solve`]: decide an area of a [`Field`] given its surroundings.
//! Sweeping, proving, refining and reshuffling are schedules of that operation.

mod area;
mod background;
pub mod bits;
mod cache;
mod cells;
mod features;
mod field;
mod follow;
mod heuristic;
mod kernel;
mod mix;
mod passes;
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
    RESHUFFLING_PASSES, fill_from_tiles, replace, replace_or_split, reshuffle, solve_tile,
    wrapping_tile,
};
pub use cache::Cache;
pub use cells::Cells;
pub use features::{Features, MAX_CHANNELS};
pub use field::Field;
pub use follow::{follow, follow_block, following_passes};
pub use heuristic::Heuristic;
pub use mix::{Feedback, Mix, TargetMix};
pub use passes::BlockPass;
pub use problem::{Draft, Monitor, Problem, Restrictions, Targets};
pub use random::{Purpose, Random};
pub use refine::{is_lopsided, refine};
pub use rules::{Contacts, Rules};
pub use search::Search;
pub use sweep::sweep;
pub use task::{Effort, Mode, Task, Trouble};
pub use transplant::Donors;
pub use wave::Conflict;

/// The number of a pattern or a tile variant that a cell can hold.
pub type State = u16;
