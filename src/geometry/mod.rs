//! A cell's faces, its turns and mirrors, and its neighbours on each kind of grid and on a graph.

mod face;
mod graph;
mod pose;
mod stencil;
mod tessellation;

pub use face::Face;
#[cfg(feature = "job")]
pub use graph::GraphEdge;
pub use graph::{Ball, Graph, Links};
pub use pose::{Pose, Ring};
pub use tessellation::{Stagger, Step, Tessellation, reverse};
