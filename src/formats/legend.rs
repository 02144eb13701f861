//! What a grid's values stand for: colours, characters, map tiles or a tile set's variants.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use image::RgbaImage;

use super::Format;
use super::color::Palette;
use crate::{Grid, Orientation, Output, Size, Symmetry};

/// Gives meaning to values, which it numbers from 0 in the order in which it meets them.
///
/// One legend reads every file of a job (samples, template, the output to check), so that equal
/// things get equal values.
pub trait Legend: Send + Sync {
    /// What the values are, which decides the learning defaults.
    fn kind(&self) -> Kind;

    /// How many values there are so far.
    fn len(&self) -> usize;

    /// Reads a map, adding the values that are new.
    fn read(&mut self, path: &Path, format: Format) -> Result<Grid>;

    /// Reads a map to learn from, which may leave out padding that a template must keep.
    fn read_sample(&mut self, path: &Path, format: Format) -> Result<Grid> {
        self.read(path, format)
    }

    /// Reads a template, in which a cell that a finished map leaves empty may mean "free".
    fn read_template(&mut self, path: &Path, format: Format) -> Result<Grid> {
        self.read(path, format)
    }

    /// A value as users spell it, in messages and in CSV and JSON cells.
    fn name(&self, value: u32) -> String;

    /// The values that a VALUE on the command line stands for: at least one.
    fn parse(&self, text: &str) -> Result<Vec<u32>>;

    /// The value for "nothing here", which fills the outside of a mask. Added if new.
    fn blank(&mut self) -> u32;

    /// Whether a template cell with this value is free, unless `--free` says otherwise.
    fn is_free(&self, value: u32) -> bool;

    /// Fails if the values cannot be turned or mirrored in these ways.
    fn check_symmetry(&self, _symmetry: Symmetry) -> Result<()> {
        Ok(())
    }

    /// The values that may stand only where a pin, a border or a template names them.
    fn on_request(&self) -> Vec<u32> {
        Vec::new()
    }

    /// How the directional values turn and mirror, adding the values that this leads to.
    fn orientations(&mut self) -> Vec<Orientation> {
        Vec::new()
    }

    /// The character that shows a value in a text map.
    fn glyph(&self, _value: u32) -> Option<char> {
        None
    }

    /// The values' exact colours, if each is one pixel. Takes precedence over [`Legend::art`].
    fn palette(&self) -> Option<Palette> {
        None
    }

    /// How to draw the values. `None` leaves it to the painter to pick distinct colours.
    fn art(&self) -> Result<Option<Art>> {
        Ok(None)
    }

    /// How the painter lays down the [`Art`].
    fn drawing(&self) -> Drawing {
        Drawing::default()
    }

    /// The files of a format that only this legend can write (TMX, TMJ, VOX, Tiled's CSV layers),
    /// with `destination` among them. `None` leaves the format to the general writers.
    fn export(
        &self,
        _map: &dyn Rows,
        _format: Format,
        _destination: &Path,
    ) -> Result<Option<Files>> {
        Ok(None)
    }

    /// Whether [`Legend::export`] writes this format, so that a refusal can come before solving.
    fn exports(&self, _format: Format) -> bool {
        false
    }

    /// Fails if [`Legend::export`] would refuse a map of this size.
    fn check_export(&self, _size: Size, _format: Format) -> Result<()> {
        Ok(())
    }

    /// The file that [`Legend::export`] writes beside `destination`, such as an atlas.
    fn companion(&self, _format: Format, _destination: &Path) -> Option<PathBuf> {
        None
    }

    /// The names of the layers that a value stacks, from the bottom.
    fn layers(&self) -> Vec<String> {
        Vec::new()
    }

    /// What the user should hear about the files read so far, such as layers left out.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// The files that were read on behalf of others: tile sets, atlases, sprites.
    fn dependencies(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// Paths with their contents.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Pixels,
    Characters,
    Tiles,
}

/// The pictures of all values.
pub struct Art {
    /// Width and height of a cell in pixels.
    pub cell: (u32, u32),
    /// Each value's sprites. A map is painted level by level, then layer by layer, then row by row.
    pub sprites: Vec<Vec<Sprite>>,
}

/// What it takes to paint exactly as Tiled does.
#[derive(Default)]
pub struct Drawing {
    /// Cells are painted right to left, which shows where sprites overlap.
    pub from_right: bool,
    pub from_bottom: bool,
    /// Each layer's opacity, out of 255. A layer listed here is blended with Tiled's rounding.
    pub opacities: Vec<u8>,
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
}

impl Rows for Grid {
    fn size(&self) -> Size {
        Grid::size(self)
    }

    fn row(&self, y: usize, z: usize) -> Vec<u32> {
        Grid::row(self, y, z).to_vec()
    }
}

impl Rows for Output {
    fn size(&self) -> Size {
        Output::size(self)
    }

    fn row(&self, y: usize, z: usize) -> Vec<u32> {
        Output::row(self, y, z)
    }
}
