//! Draws maps as pictures in memory.

mod blend;
mod color_rows;
mod contact_sheet;
mod cubes;
pub mod hexagon;
mod painter;
pub mod qt_blending;
mod sprites;

pub use blend::{Blender, Undecided};
pub use contact_sheet::ContactSheet;
pub use painter::{MAX_HELD_PIXELS, Painter, enlarge};
pub use sprites::{Sprites, draw};
