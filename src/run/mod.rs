//! One run, from options to output. Users speak of cells and values; this layer translates that
//! into the solver's points and states, and translates failures back.

mod briefing;
mod cell_limits;
mod context;
mod control;
mod cuts;
mod drafted;
mod edit;
mod ends;
mod exempt;
mod explain;
mod fill;
mod frame;
mod generate;
mod goals;
mod graph;
mod mend;
mod mender;
mod output;
mod plan;
mod refute;
mod repeats;
mod scan;
mod scarce;
mod starts;
mod steps;
mod targets;
mod tiling;
mod validate;
mod values;
mod windows;
mod world;

pub use control::{Progress, Stats};
pub use edit::Edit;
pub use frame::Frame;
pub use output::Output;
pub use steps::Steps;
pub use world::World;
