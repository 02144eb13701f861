//! One run, from options to output. Users speak of cells and values; this layer translates that
//! into the solver's points and states, and translates failures back.

mod blank;
mod constraints;
mod context;
mod control;
mod drafted;
mod explain;
mod fill;
mod frame;
mod generate;
mod goal;
mod output;
mod plan;
mod quilted;
mod regrow;
mod repair;
mod request;
mod solve;
mod splice;
mod world;

pub use control::{Progress, Stats};
pub use frame::{Frame, Steps};
pub use output::Output;
pub use repair::edit::Edit;
pub use world::World;
