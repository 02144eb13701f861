//! The groups of flags that commands share.

mod extras;
mod learning;
mod output;
mod solving;
mod steering;
pub mod values;

pub use extras::ExtraFlags;
pub use learning::LearningFlags;
pub use output::OutputFlags;
pub use solving::{SolvingFlags, random_seed};
pub use steering::SteeringFlags;
