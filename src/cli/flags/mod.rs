//! The groups of flags that commands share.

mod learning;
mod output;
mod solving;
mod steering;
pub mod values;

pub use learning::LearningFlags;
pub use output::OutputFlags;
pub use solving::SolvingFlags;
pub use steering::SteeringFlags;
