#![cfg_attr(feature = "job", doc = include_str!("../docs/library.md"))]
#![cfg_attr(not(feature = "job"), doc = "Wave Function Collapse over grids of `u32` values.")]
#![warn(missing_docs)]
// Parts of the core serve only jobs. The default build still reports what nothing uses.
#![cfg_attr(not(feature = "job"), allow(dead_code))]

mod check;
#[cfg(feature = "cli")]
mod cli;
mod distance;
mod draft;
mod error;
#[cfg(feature = "job")]
mod formats;
mod geometry;
mod grid;
#[cfg(feature = "job")]
mod job;
mod learning;
mod limits;
mod model;
mod options;
mod quilt;
mod run;
mod solver;
mod stop;
mod tileset;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;

pub use check::{BrokenConstraint, Misfit, Report, check_samples, check_tiles};
pub use error::{Cause, Error, Failure};
#[cfg(feature = "job")]
pub use formats::{Assets, values::Kind};
pub use grid::{Axes, Grid, Position, Size};
#[cfg(feature = "job")]
pub use job::{
    Bitmap, Code, Diagnostic, Generated, Inspection, Job, Pixels, Prepared, Remedy, Verdict,
};
pub use learning::{Learning, Orientation, Symmetry};
pub use model::Model;
pub use options::{Constraint, Edge, Heuristic, Options};
pub use run::{Edit, Frame, Output, Progress, Stats, Steps, World};
pub use tileset::{Face, Tile, TileSet, TileSetBuilder};
