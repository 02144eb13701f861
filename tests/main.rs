//! Every suite, in one program so that it is linked once.

#[cfg(feature = "cli")]
mod art;
#[cfg(feature = "cli")]
mod cli;
#[cfg(all(feature = "cli", unix))]
mod docs;
#[cfg(feature = "cli")]
mod grids;
#[cfg(feature = "cli")]
mod inspect;
#[cfg(feature = "cli")]
mod job;
mod layering;
#[cfg(feature = "cli")]
mod ldtk;
mod library;
mod released;
#[cfg(feature = "cli")]
mod runner;
#[cfg(feature = "cli")]
mod sample_sets;
mod solver;
mod tile_sets;
#[cfg(feature = "cli")]
mod tiled;
