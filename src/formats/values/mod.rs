//! What the numbers in a grid stand for: colours, characters or names.

mod cell_shape;
mod characters;
mod color;
mod colors;
mod legend;
mod names;
mod typos;
mod voxels;

pub use cell_shape::{CellShape, Line, Projection};
pub use characters::TextLegend;
pub use color::{Color, ColorSpace, Palette};
pub use colors::PictureLegend;
pub use legend::{Art, Drawing, Kind, Legend, Rows, Sprite};
pub use names::NameLegend;
pub use voxels::Voxels;
