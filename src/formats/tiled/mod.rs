//! Maps and tile sets of the Tiled editor: TMX, TMJ, TSX and TSJ.
//!
//! Both syntaxes are read into one tree of [`element::Element`]s, shaped as in TMX. Only the parts
//! that we need are interpreted; the rest of the tree is written back as it came.

mod atlas;
mod blending;
mod cells;
mod element;
mod form;
mod from_json;
pub mod gid;
mod images;
mod json_schema;
mod layered_json;
mod layers;
mod legend;
mod numbering;
mod paths;
mod preview;
mod symmetry;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod tileset;
mod to_json;
mod wang;
mod write;
mod xml;

pub use atlas::{atlas_path, write_with_atlas};
pub use blending::over;
pub use from_json::is_map as is_json_map;
pub use legend::TiledMaps;
pub use tileset::{MAX_TILE_SIDE, Tileset};
pub use wang::{Transformations, WangKind, WangSet, WangTile};
pub use write::{NewMap, check_size, write_over_tileset};
