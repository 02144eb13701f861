//! Tile sets: the library's rules, the file formats, and the `tiles` and `batch` commands.

#[cfg(feature = "cli")]
mod files;
mod rules;
mod symmetry;
mod warnings;
