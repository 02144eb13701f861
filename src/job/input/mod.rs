//! Reads what a job names: its samples or tile set, and the files that steer it.

pub mod cleaning;
pub mod duplicates;
pub mod features;
pub mod guides;
mod ignoring;
pub mod material;
pub mod samples;
mod sketch;
pub mod source;
