//! What the first map of a job decides: the layers, the cell size and the form of the output.

use anyhow::Result;

use super::document::Element;
use super::layers::{self, Layer};
use super::tileset::MAX_TILE_SIDE;
use super::{gid, orientation};
use crate::formats::layered::LayerPath;
use crate::formats::values::{CellShape, Projection};

#[derive(Default)]
pub struct Form {
    /// The map without tile sets, cells and objects.
    pub outline: Element,
    /// Width and height of a cell in pixels.
    pub cell: (u32, u32),
    pub projection: Projection,
    pub is_skewed: bool,
}

impl Form {
    pub fn new(map: &Element) -> Result<Self> {
        Ok(Self {
            outline: layers::outline(map),
            cell: cell_size(map)?,
            projection: orientation::read(map)?,
            is_skewed: orientation::is_skewed(map),
        })
    }

    pub fn shape(&self) -> CellShape {
        CellShape { size: self.cell, projection: self.projection }
    }

    /// A cell as objects measure it. On an isometric map that is a square.
    pub fn object_cell(&self) -> CellShape {
        match self.projection {
            Projection::Isometric => CellShape::orthogonal((self.cell.1, self.cell.1)),
            _ => self.shape(),
        }
    }

    /// The bits of a tile number that mean something on this grid.
    pub fn number_bits(&self) -> u32 {
        if matches!(self.projection, Projection::Hexagonal(..)) {
            u32::MAX
        } else {
            !gid::THIRD_TURN
        }
    }
}

/// For each of a map's tile layers, which of `ours` it is: the one with the same path, or else the
/// only one of that name. If the map has as many and only some are renamed, it is the one in the same place.
pub fn align(ours: &[LayerPath], theirs: &[Layer]) -> Vec<Option<usize>> {
    let place = |layer: &Layer| {
        let is_namesake = |path: &LayerPath| path.names.last() == layer.path.names.last();
        let is_unique = || {
            ours.iter().filter(|path| is_namesake(path)).count() == 1
                && theirs.iter().filter(|other| is_namesake(&other.path)).count() == 1
        };
        (ours.iter().position(|path| *path == layer.path))
            .or_else(|| ours.iter().position(is_namesake).filter(|_| is_unique()))
    };
    let places = Vec::from_iter(theirs.iter().map(place));
    let is_in_order =
        |(index, place): (usize, &Option<usize>)| place.is_none_or(|place| place == index);
    if places.len() == ours.len() && places.iter().enumerate().all(is_in_order) {
        return (0..ours.len()).map(Some).collect();
    }
    places
}

pub fn cell_size(map: &Element) -> Result<(u32, u32)> {
    Ok((map.extent("tilewidth", MAX_TILE_SIDE)?, map.extent("tileheight", MAX_TILE_SIDE)?))
}
