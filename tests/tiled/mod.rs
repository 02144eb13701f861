//! Tiled maps and sliced pictures, through the binary.

mod editor;
mod errors;
mod objects;
mod oddities;
mod reading;
mod redoing;
mod sliced;
mod support;
mod town;
mod writing;
