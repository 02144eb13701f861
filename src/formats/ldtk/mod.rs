//! Projects of the LDtk editor. Each level is a sample, and an output is the project with new levels.
//!
//! IntGrid, tile and entity layers are learned. Auto-layer tiles follow from the project's rules.
//! The JSON document is edited, not rebuilt, so that fields which we do not know survive.

mod defs;
mod entities;
mod legend;
mod level;
mod preview;
mod project;
mod read;
mod rules;
mod write;

pub use legend::LdtkLevels;
pub use project::is_project;
