//! The tile sets that a file offers: itself if it is one, or all those of a map.

use std::path::Path;

use anyhow::Result;

use super::element::Element;
use super::images::ImageFiles;
use super::numbering::Numbering;
use super::tileset::MAX_TILE_SIDE;
use super::{Tileset, form};
use crate::formats::Assets;

pub struct Shelf {
    pub sets: Vec<Tileset>,
    /// The map that holds the sets.
    map: Option<Element>,
}

/// The shape of a map's cells.
#[derive(Clone, Copy)]
pub struct CellShape {
    /// Width and height in pixels.
    pub size: (u32, u32),
    pub is_isometric: bool,
}

impl Shelf {
    pub fn load(assets: &Assets, path: &Path) -> Result<Self> {
        let root = Element::load(assets, path, &["tileset", "map"])?;
        if root.name == "tileset" {
            let set = Tileset::new(assets, root, Some(path.into()), &mut ImageFiles::default())?;
            return Ok(Self { sets: vec![set], map: None });
        }
        form::check_orientation(&root)?;
        let mut numbering = Numbering::default();
        numbering.add(assets, &root)?;
        let sets = numbering.sets.into_iter().map(|(_, set)| set).collect();
        Ok(Self { sets, map: Some(root.shell()) })
    }

    /// Why a set could not be read, if one could not.
    pub fn fault(&self) -> Option<&anyhow::Error> {
        self.sets.iter().find_map(Tileset::fault)
    }

    /// The cells that these tiles of a set are meant for: the map's, those of the set's isometric
    /// grid, or else the tiles' commonest size.
    pub fn cell_shape(&self, set: &Tileset, ids: impl Iterator<Item = u32>) -> Result<CellShape> {
        if let Some(map) = &self.map {
            return Ok(CellShape {
                size: form::cell_size(map)?,
                is_isometric: form::is_isometric(map),
            });
        }
        if let Some(grid) = set.element.child("grid").filter(|grid| form::is_isometric(grid)) {
            let size =
                (grid.extent("width", MAX_TILE_SIDE)?, grid.extent("height", MAX_TILE_SIDE)?);
            return Ok(CellShape { size, is_isometric: true });
        }
        let mut sizes = ids.map(|id| set.image_size(id)).collect::<Result<Vec<_>>>()?;
        sizes.sort_unstable();
        // The last of equally common sizes wins, and the smallest leaves no holes.
        let commonest = sizes.chunk_by(PartialEq::eq).rev().max_by_key(|run| run.len());
        match commonest.map(|run| run[0]) {
            Some(size) if size.0.max(size.1) <= MAX_TILE_SIDE => {
                Ok(CellShape { size, is_isometric: false })
            }
            _ => Err(set
                .element
                .error(format!("a tile may have {MAX_TILE_SIDE} pixels a side; use smaller ones"))),
        }
    }
}
