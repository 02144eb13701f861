//! What the terrain and dungeon sets in `samples/tilesets` promise.
#![cfg(feature = "cli")]

mod dungeon;
mod support;
mod terrain;
