//! Tile sets: tiles with sockets or neighbour lists.
