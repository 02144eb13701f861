//! Packs loose pictures into an atlas, for maps whose tiles came from no Tiled tile set.

use std::io::{BufRead, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use image::{ImageFormat, RgbaImage, imageops};

use super::document::{Element, paths};
use super::tileset::{MAX_TILE_SIDE, Tileset};
use super::write::NewMap;
use crate::formats::codec::{Export, Files};
use crate::formats::values::{Raster, Sprite};
use crate::formats::{Assets, Format, picture};

/// 8192 squared.
const MAX_ATLAS_PIXELS: u64 = 1 << 26;
/// The PNG text chunk that holds a checksum of the pixels as we wrote them.
const CHECKSUM_KEYWORD: &str = "wavetile atlas";
/// The custom property that holds a tile's name in its tile set.
const NAME_PROPERTY: &str = "wavetile.tile";

/// The size of an atlas's tiles, each large enough for all the sprites at their offsets.
struct Slots {
    /// From the cell's top left to the slot's.
    left: i64,
    top: i64,
    width: u64,
    height: u64,
}

impl Slots {
    fn new(cell: (u32, u32), tiles: &[Sprite]) -> Self {
        let (left, width) =
            extent(cell.0, tiles.iter().map(|tile| (tile.offset.0, tile.image.width())));
        let (top, height) =
            extent(cell.1, tiles.iter().map(|tile| (tile.offset.1, tile.image.height())));
        Self { left, top, width, height }
    }

    /// Whether `picture` is the slot of this sprite.
    fn shows(&self, picture: &RgbaImage, tile: &Sprite) -> bool {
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

/// Finds the tiles of a map among the sprites that [`write_with_atlas`] would pack.
pub struct AtlasIndex {
    slots: Slots,
    sprites: Vec<Sprite>,
}

impl AtlasIndex {
    pub fn new(cell: (u32, u32), sprites: Vec<Sprite>) -> Self {
        Self { slots: Slots::new(cell, &sprites), sprites }
    }

    /// The name that a map of ours records for a tile.
    pub fn recorded_name(tileset: &Tileset, id: u32) -> Option<&str> {
        tileset.property(id, NAME_PROPERTY)
    }

    /// The index of the sprite that a tile shows. Equal sprites are told apart by their position,
    /// but only if the whole atlas is unchanged.
    pub fn find(&self, tileset: &Tileset, id: u32) -> Option<u32> {
        let picture = tileset.image(id).ok()?;
        let indexed = || (0..).zip(&self.sprites);
        let equal = indexed().filter(|(_, sprite)| self.slots.shows(&picture, sprite));
        let is_in_place =
            |(id, sprite)| tileset.image(id).is_ok_and(|slot| self.slots.shows(&slot, sprite));
        match Vec::from_iter(equal.map(|(index, _)| index))[..] {
            [only] => Some(only),
            ref several => (several.contains(&id) && indexed().all(is_in_place)).then_some(id),
        }
    }
}

/// Writes a map, and beside it the atlas `NAME-tiles.png`, in which `tiles[i]` has the number
/// `i + 1` and the name `names[i]`, if it has one. Fails if that would replace someone's picture.
///
/// Flip flags suit only atlases whose sprites fill a cell exactly. A sprite's `layer` is not used.
pub fn write_with_atlas(
    map: &NewMap,
    tiles: &[Sprite],
    names: &[String],
    to: Export,
) -> Result<Files> {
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
    let (atlas_path, mut png) = (atlas_path(to.path), Vec::new());
    ensure!(
        may_replace(&to.assets.unrecorded(), &atlas_path, &atlas),
        "the atlas of {} would replace {}, which wavetile did not write or which has been edited; choose another output name, or move that file away",
        to.path.display(),
        atlas_path.display()
    );
    let notes = [(CHECKSUM_KEYWORD.to_owned(), checksum(&atlas))];
    picture::write(Raster::of(&atlas), Format::Png, &notes, &mut png)?;

    let name = to.path.file_stem().unwrap_or_default().to_string_lossy();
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
    for (id, name) in names.iter().enumerate() {
        let property = Element::new("property").with("name", NAME_PROPERTY).with("value", name);
        let properties = Element::new("properties").with_child(property);
        tileset.children.push(Element::new("tile").with("id", id).with_child(properties));
    }
    let text = map.render(tileset, to)?;
    Ok(vec![(atlas_path, png), (to.path.to_owned(), text)])
}

/// Where the atlas of the map `destination` goes.
pub fn atlas_path(destination: &Path) -> PathBuf {
    let name = destination.file_stem().unwrap_or_default().to_string_lossy();
    destination.with_file_name(format!("{name}-tiles.png"))
}

/// Whether nothing is lost if `atlas` is written to `path`: there is no such file, or it is an
/// unedited atlas of ours, or it has the same pixels.
fn may_replace(assets: &Assets, path: &Path, atlas: &RgbaImage) -> bool {
    let is_ours = || {
        let old = image::load(assets.open(path).ok()?.input, ImageFormat::Png).ok()?;
        let old = old.as_rgba8()?;
        Some(old == atlas || recorded_checksum(assets.open(path).ok()?.input)? == checksum(old))
    };
    !assets.exists(path) || (assets.is_file(path) && is_ours() == Some(true))
}

fn recorded_checksum(png: impl BufRead + Seek) -> Option<String> {
    let reader = png::Decoder::new(png).read_info().ok()?;
    let mut chunks = reader.info().uncompressed_latin1_text.iter();
    Some(chunks.find(|chunk| chunk.keyword == CHECKSUM_KEYWORD)?.text.clone())
}

fn checksum(atlas: &RgbaImage) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(atlas);
    format!("{:08x}", crc.sum())
}

/// The start and length that cover a cell and every sprite, along one axis.
fn extent(cell: u32, sprites: impl Iterator<Item = (i32, u32)>) -> (i64, u64) {
    let (start, end) = sprites.fold((0, i64::from(cell)), |(start, end), (offset, length)| {
        let offset = i64::from(offset);
        (offset.min(start), end.max(offset + i64::from(length)))
    });
    (start, end.abs_diff(start))
}
