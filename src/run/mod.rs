//! One run, from options to output. Users speak of cells and values; this layer translates that
//! into the solver's windows and states, and translates failures back.

mod chunk;
mod connect;
mod control;
mod count;
mod edit;
mod exempt;
mod explain;
mod frame;
mod generate;
mod mend;
mod output;
mod plan;
mod refute;
mod regions;
mod repeats;
mod starts;
mod steps;
mod targets;
mod trial;
mod validate;
mod values;

pub use control::Progress;
pub use edit::Edit;
pub use frame::Frame;
pub use output::{Output, Stats};
pub use steps::Steps;
