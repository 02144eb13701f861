//! Tile sets: the library's rules, the file formats, and the `tiles` and `batch` commands.

mod rules;
mod symmetry;
mod warnings;
