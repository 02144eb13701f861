//! What a grid's values stand for: colours, characters, map tiles or a tile set's variants.

use std::sync::Arc;

use anyhow::Result;
use image::RgbaImage;

use super::{CellShape, Palette, Projection, Voxels};
use crate::{Grid, Size};

/// The names, colours and art of the values from 0 up.
pub trait Legend: Send + Sync {
    /// What the values are, which decides the learning defaults.
    fn kind(&self) -> Kind;

    /// How many values there are.
    fn len(&self) -> usize;

    /// A value as users spell it, in messages and in CSV and JSON cells.
    fn name(&self, value: u32) -> String;

    /// The values that a user's VALUE stands for: at least one.
    fn parse(&self, text: &str) -> Result<Vec<u32>>;

    /// Whether a template cell with this value is free, unless the job names another marker.
    fn is_free(&self, value: u32) -> bool;

    /// The character that shows a value in a text map.
    fn glyph(&self, _value: u32) -> Option<char> {
        None
    }

    /// The values' exact colours, if each is one pixel. Takes precedence over [`Legend::art`].
    fn palette(&self) -> Option<Palette> {
        None
    }

    /// Each value's exact pixels, if it is a block cut from a picture. Written pictures take these
    /// in place of [`Legend::art`], which has only 8 bits a channel.
    fn pixel_blocks(&self) -> Option<Voxels> {
        None
    }

    /// How to draw the values. `None` leaves it to the painter to pick distinct colours.
    fn art(&self) -> Result<Option<Art>> {
        Ok(None)
    }

    /// How to draw a map, if its cells depend on those around them. [`Legend::art`] then serves only
    /// for single values.
    fn map_painter(&self) -> Option<MapPainter> {
        None
    }

    /// What the values are as voxels, if maps of them can be voxels.
    fn voxels(&self) -> Option<Voxels> {
        None
    }
}

pub type MapPainter = Box<dyn Fn(&dyn Rows) -> Result<RgbaImage> + Send + Sync>;

/// What a job's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// The colours of a picture.
    Pixels,
    /// The characters of a text map.
    Characters,
    /// Numbers or names, with or without art.
    Tiles,
}

/// The pictures of all values.
pub struct Art {
    /// Width and height of a cell in pixels.
    pub cell: (u32, u32),
    /// Each value's sprites, from the bottom layer up. A map is painted level by level,
    /// then layer by layer, then row by row.
    pub sprites: Vec<Vec<Sprite>>,
    pub drawing: Drawing,
}

/// The settings of a Tiled map that affect how it is painted.
#[derive(Default)]
pub struct Drawing {
    pub projection: Projection,
    /// Cells are painted right to left, which shows where sprites overlap.
    pub from_right: bool,
    pub from_bottom: bool,
    /// Each layer's opacity, out of 255. A layer listed here is blended with Tiled's rounding.
    pub opacities: Vec<u8>,
}

impl Art {
    pub fn shape(&self) -> CellShape {
        CellShape { size: self.cell, projection: self.drawing.projection }
    }
}

#[derive(Clone)]
pub struct Sprite {
    /// Already turned and mirrored.
    pub image: Arc<RgbaImage>,
    /// From the cell's top left to the image's.
    pub offset: (i32, i32),
    pub layer: usize,
}

/// A map that is read a row at a time, so that writers can stream it.
pub trait Rows: Sync {
    fn size(&self) -> Size;
    fn row(&self, y: usize, z: usize) -> Vec<u32>;

    /// Whether it goes on beyond its edges, in another chunk or by wrapping.
    fn goes_on(&self) -> bool {
        false
    }
}

impl Rows for Grid {
    fn size(&self) -> Size {
        Grid::size(self)
    }

    fn row(&self, y: usize, z: usize) -> Vec<u32> {
        Grid::row(self, y, z).to_vec()
    }
}
