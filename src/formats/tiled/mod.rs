//! Maps and tile sets of the Tiled editor: TMX, TMJ, TSX and TSJ.
//!
//! Both syntaxes are read into one tree of [`element::Element`]s, shaped as in TMX. Only the parts
//! that we need are interpreted; the rest of the tree is written back as it came.

mod atlas;
mod bounded_json;
mod budget;
mod cells;
mod element;
mod form;
mod from_json;
pub mod gid;
mod images;
mod json_schema;
mod layers;
mod legend;
mod numbering;
mod old_wang;
mod orientation;
mod overhang;
mod paths;
mod preview;
mod shelf;
mod symmetry;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod tileset;
mod to_json;
mod wang;
mod write;
mod xml;

pub use atlas::{Slots, atlas_path, is_atlas_name, write_with_atlas};
pub use from_json::is_map as is_json_map;
pub use legend::TiledMaps;
pub use shelf::Shelf;
pub use tileset::{MAX_TILE_SIDE, Tileset};
pub use wang::{Transformations, WangKind, WangSet, WangTile};
pub use write::{NewMap, check_size, write_over_tileset};
