//! What the numbers in a grid stand for: colours, characters or names.

mod cell_shape;
mod color;
mod colors;
mod legend;
mod names;
mod picture;
mod turning;
mod voxels;

pub use cell_shape::{CellShape, Line, Projection};
pub use color::{Color, ColorSpace, Depth, Materials, Palette};
pub use colors::PictureLegend;
pub use legend::{Art, Drawing, Kind, Legend, MapPainter, Rows, Sprite};
pub use names::{NameLegend, is_cell};
pub use picture::{Encoding, Picture, Raster, pixels_at, widen};
pub use voxels::Voxels;
