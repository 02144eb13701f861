//! Tiled maps and sliced pictures, through the binary.

#![cfg(feature = "cli")]

mod editor;
mod errors;
mod reading;
mod sliced;
mod support;
mod writing;
