//! Tiled maps and sliced pictures, through the binary.

mod editor;
mod errors;
mod oddities;
mod reading;
mod sliced;
mod support;
mod writing;
