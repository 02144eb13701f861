//! Draws maps as pictures in memory.

mod blend;
mod contact_sheet;
mod cubes;
pub mod hexagon;
mod painter;
mod sprites;

pub use blend::{Blender, Undecided};
pub use contact_sheet::ContactSheet;
pub use painter::{MAX_HELD_PIXELS, Painter, write_image_png};
pub use sprites::{Sprites, draw};
