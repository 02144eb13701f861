//! What the terrain and dungeon sets in `samples/tilesets` promise.

mod dungeon;
mod support;
mod terrain;
