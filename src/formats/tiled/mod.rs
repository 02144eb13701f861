//! Maps and tile sets of the Tiled editor: TMX, TMJ, TSX and TSJ.
//!
//! Both syntaxes are read into one tree of [`Element`]s. Only the parts that we need are
//! interpreted; the rest of the tree is written back as it came.

mod atlas;
mod cells;
mod document;
mod form;
pub mod gid;
mod layers;
mod legend;
mod objects;
mod orientation;
mod output;
mod overhang;
mod preview;
mod symmetry;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod tileset;
mod tileset_file;
mod write;

pub use atlas::{AtlasIndex, atlas_path, write_with_atlas};
pub use document::{Element, Place, is_json_map, xml};
pub use legend::TiledMaps;
pub use tileset::{MAX_TILE_SIDE, Tileset, Transformations, WangKind, WangSet, WangTile};
pub use tileset_file::TilesetFile;
pub use write::{NewMap, check_size, write_over_tileset};
