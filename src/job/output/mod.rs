//! Turns results into cells, pictures and files.

mod animation;
pub mod bitmap;
pub mod destinations;
mod editing;
pub mod generated;
pub mod lossy;
mod material;
pub mod pixels;
pub mod production;
pub mod sinks;
mod views;
