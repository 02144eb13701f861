//! The tile sets that a file offers: itself if it is one, or all those of a map.

use std::path::Path;

use anyhow::Result;

use super::document::{self, Element};
use super::tileset::ImageFiles;
use super::tileset::MAX_TILE_SIDE;
use super::tileset::Numbering;
use super::{Tileset, form, orientation};
use crate::formats::Assets;
use crate::formats::values::{CellShape, Projection};

pub struct TilesetFile {
    pub sets: Vec<Tileset>,
    /// The map that holds the sets.
    map: Option<Element>,
}

impl TilesetFile {
    pub fn load(assets: &Assets, path: &Path) -> Result<Self> {
        let root = document::load(assets, path, &["tileset", "map"])?;
        if root.name == "tileset" {
            let set = Tileset::new(assets, root, Some(path.into()), &mut ImageFiles::default())?;
            return Ok(Self { sets: vec![set], map: None });
        }
        let projection = orientation::read(&root)?;
        if projection.tessellation().stagger().is_some() || orientation::is_skewed(&root) {
            return Err(root.error(format!(
                "this is a {} map, and Wang sets are read for square grids; give its tile set instead, or give the map to `wavetile generate`",
                root.get("orientation").unwrap_or_default()
            )));
        }
        let mut numbering = Numbering::default();
        numbering.add(assets, &root)?;
        let sets = numbering.sets.into_iter().map(|(_, set)| set).collect();
        Ok(Self { sets, map: Some(root.without_contents()) })
    }

    /// Why a set could not be read, if one could not.
    pub fn load_error(&self) -> Option<&anyhow::Error> {
        self.sets.iter().find_map(Tileset::load_error)
    }

    /// The cells that these tiles of a set are meant for: the map's, those of the set's isometric
    /// grid, or else the tiles' commonest size.
    pub fn cell_shape(&self, set: &Tileset, ids: impl Iterator<Item = u32>) -> Result<CellShape> {
        if let Some(map) = &self.map {
            return Ok(CellShape {
                size: form::cell_size(map)?,
                projection: orientation::read(map)?,
            });
        }
        if let Some(grid) =
            set.element.child("grid").filter(|grid| grid.get("orientation") == Some("isometric"))
        {
            let size =
                (grid.extent("width", MAX_TILE_SIDE)?, grid.extent("height", MAX_TILE_SIDE)?);
            return Ok(CellShape { size, projection: Projection::Isometric });
        }
        let mut sizes = ids.map(|id| set.image_size(id)).collect::<Result<Vec<_>>>()?;
        sizes.sort_unstable();
        // The last of equally common sizes wins, and the smallest leaves no holes.
        let commonest = sizes.chunk_by(PartialEq::eq).rev().max_by_key(|run| run.len());
        match commonest.map(|run| run[0]) {
            Some(size) if size.0.max(size.1) <= MAX_TILE_SIDE => Ok(CellShape::orthogonal(size)),
            _ => Err(set
                .element
                .error(format!("a tile may have {MAX_TILE_SIDE} pixels a side; use smaller ones"))),
        }
    }
}
