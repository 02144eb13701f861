//! Packs loose pictures into an atlas, for maps whose tiles came from no Tiled tile set.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use image::{ImageFormat, RgbaImage, imageops};

use super::element::Element;
use super::paths;
use super::tileset::MAX_TILE_SIDE;
use super::write::NewMap;
use crate::formats::codec::{Export, Files};
use crate::formats::values::Sprite;

/// 8192 squared.
const MAX_ATLAS_PIXELS: u64 = 1 << 26;

const SUFFIX: &str = "-tiles.png";

/// The size of an atlas's tiles, each large enough for all the sprites at their offsets.
pub struct Slots {
    /// From the cell's top left to the slot's.
    left: i64,
    top: i64,
    width: u64,
    height: u64,
}

impl Slots {
    pub fn new(cell: (u32, u32), tiles: &[Sprite]) -> Self {
        let (left, width) =
            extent(cell.0, tiles.iter().map(|tile| (tile.offset.0, tile.image.width())));
        let (top, height) =
            extent(cell.1, tiles.iter().map(|tile| (tile.offset.1, tile.image.height())));
        Self { left, top, width, height }
    }

    /// Whether `picture` is the slot of this sprite.
    pub fn shows(&self, picture: &RgbaImage, tile: &Sprite) -> bool {
        (u64::from(picture.width()), u64::from(picture.height())) == (self.width, self.height) && {
            let mut slot = RgbaImage::new(picture.width(), picture.height());
            self.place(&mut slot, tile, 0, 0);
            slot.pixels().zip(picture.pixels()).all(|(a, b)| a == b || (a[3], b[3]) == (0, 0))
        }
    }

    fn place(&self, atlas: &mut RgbaImage, tile: &Sprite, column: u64, row: u64) {
        let x = (column * self.width) as i64 + i64::from(tile.offset.0) - self.left;
        let y = (row * self.height) as i64 + i64::from(tile.offset.1) - self.top;
        imageops::replace(atlas, &*tile.image, x, y);
    }
}

/// A map, and beside it the atlas `NAME-tiles.png`, in which `tiles[i]` has the number `i + 1`.
///
/// Flip flags suit only atlases whose sprites fill a cell exactly. A sprite's `layer` is not used.
pub fn write_with_atlas(map: &NewMap, tiles: &[Sprite], to: Export) -> Result<Files> {
    let slots = Slots::new(map.cell.size, tiles);
    let Slots { left, top, width, height } = slots;
    let count = tiles.len().max(1) as u64;
    let columns = (count - 1).isqrt() + 1;
    let rows = count.div_ceil(columns);
    ensure!(
        width.max(height) <= MAX_TILE_SIDE.into()
            && (columns * rows).saturating_mul(width * height) <= MAX_ATLAS_PIXELS,
        "an atlas of {count} tiles of {width}x{height} pixels is over the limit of {MAX_ATLAS_PIXELS} pixels, or {MAX_TILE_SIDE} a side for a tile; use fewer or smaller tiles"
    );
    let mut atlas = RgbaImage::new((columns * width) as u32, (rows * height) as u32);
    for (index, tile) in (0..).zip(tiles) {
        slots.place(&mut atlas, tile, index % columns, index / columns);
    }
    let mut png = Cursor::new(Vec::new());
    atlas.write_to(&mut png, ImageFormat::Png)?;

    let name = to.path.file_stem().unwrap_or_default().to_string_lossy();
    let atlas_path = atlas_path(to.path);
    let mut tileset = Element::new("tileset")
        .with("firstgid", 1)
        .with("name", name)
        .with("tilewidth", width)
        .with("tileheight", height)
        .with("margin", 0)
        .with("spacing", 0)
        .with("tilecount", columns * rows)
        .with("columns", columns);
    // Tiled puts a tile's bottom left on its cell's.
    let below = top + height as i64 - i64::from(map.cell.footprint().1);
    if (left, below) != (0, 0) {
        tileset.children.push(Element::new("tileoffset").with("x", left).with("y", below));
    }
    let image = Element::new("image").with("source", paths::spell(&atlas_path));
    tileset.children.push(image.with("width", atlas.width()).with("height", atlas.height()));
    let text = map.render(tileset, to)?;
    Ok(vec![(atlas_path, png.into_inner()), (to.path.to_owned(), text)])
}

/// Where the atlas of the map `destination` goes.
pub fn atlas_path(destination: &Path) -> PathBuf {
    let name = destination.file_stem().unwrap_or_default().to_string_lossy();
    destination.with_file_name(format!("{name}{SUFFIX}"))
}

/// Whether a file is named as the atlases are that we write.
pub fn is_atlas_name(path: &Path) -> bool {
    path.to_string_lossy().ends_with(SUFFIX)
}

/// The start and length that cover a cell and every sprite, along one axis.
fn extent(cell: u32, sprites: impl Iterator<Item = (i32, u32)>) -> (i64, u64) {
    let (start, end) = sprites.fold((0, i64::from(cell)), |(start, end), (offset, length)| {
        let offset = i64::from(offset);
        (offset.min(start), end.max(offset + i64::from(length)))
    });
    (start, end.abs_diff(start))
}
