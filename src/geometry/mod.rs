//! The one home of geometry: a cell's faces, the ways in which it can lie, and who its neighbours
//! are on each grid and on a graph.

mod face;
mod graph;
mod pose;
mod stencil;
mod tessellation;

pub use face::Face;
#[cfg(feature = "job")]
pub use graph::Joint;
pub use graph::{Ball, Graph, Links};
pub use pose::{Pose, Ring};
pub use tessellation::{Stagger, Step, Tessellation, reverse};
