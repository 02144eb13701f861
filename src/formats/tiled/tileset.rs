//! A tile set, embedded or in its own file: which tiles it has and what they look like.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use image::{RgbaImage, imageops};

use super::element::Element;
use super::gid;
use super::images::{ImageFile, ImageFiles};
use super::layers::MAX_OFFSET;
use crate::formats::Assets;

/// Pixels along one side of a tile.
pub const MAX_TILE_SIDE: u32 = 4096;

pub struct Tileset {
    /// Width and height of a tile in pixels; in an image collection, of the largest.
    pub tile_size: (u32, u32),
    /// How far right and down its tiles are drawn.
    pub offset: (i32, i32),
    /// Its own file, unless it is embedded in a map.
    file: Option<PathBuf>,
    pub(super) element: Element,
    /// The tiles that the file says something about, as indices of the element's children.
    described: BTreeMap<u32, usize>,
    pictures: Pictures,
}

enum Pictures {
    Atlas { picture: Arc<ImageFile>, margin: u32, spacing: u32, columns: u32, count: u32 },
    Collection(BTreeMap<u32, Arc<ImageFile>>),
}

impl Tileset {
    /// Reads a TSX or TSJ file. Its images must exist, but are decoded only when needed.
    pub fn load(assets: &Assets, path: &Path) -> Result<Self> {
        Self::from_file(assets, path, &mut ImageFiles::default())
    }

    fn from_file(assets: &Assets, path: &Path, images: &mut ImageFiles) -> Result<Self> {
        Self::new(assets, Element::load(assets, path, "tileset")?, Some(path.to_owned()), images)
    }

    /// The tile set that a map's `<tileset>` holds or names.
    pub(super) fn from_map(
        assets: &Assets,
        entry: &Element,
        images: &mut ImageFiles,
    ) -> Result<Self> {
        match entry.get("source").map(Path::new) {
            None => Self::new(assets, entry.clone(), None, images),
            Some(source) if assets.is_file(source) => Self::from_file(assets, source, images),
            Some(source) => Err(entry.error(format!(
                "the tile set {} is missing; put it there or correct the path",
                source.display()
            ))),
        }
    }

    fn new(
        assets: &Assets,
        mut element: Element,
        file: Option<PathBuf>,
        images: &mut ImageFiles,
    ) -> Result<Self> {
        let tile_size = (
            element.extent("tilewidth", MAX_TILE_SIDE)?,
            element.extent("tileheight", MAX_TILE_SIDE)?,
        );
        let mut described = BTreeMap::new();
        for (index, tile) in
            element.children.iter().enumerate().filter(|(_, child)| child.name == "tile")
        {
            described.insert(tile.number::<u32>("id")?, index);
        }
        let pictures = match element.child("image") {
            Some(image) => {
                let picture = images.open(assets, image)?;
                let margin = u32::from(element.number_or("margin", 0_u16)?);
                let spacing = u32::from(element.number_or("spacing", 0_u16)?);
                let fitting = |side: u32, tile: u32| {
                    side.saturating_add(spacing).saturating_sub(margin) / (tile + spacing)
                };
                let columns = fitting(picture.size.0, tile_size.0);
                let count =
                    columns.saturating_mul(fitting(picture.size.1, tile_size.1)).min(gid::INDEX);
                // Old files leave these out, and game engines' loaders need them.
                for (key, number) in [
                    ("margin", margin),
                    ("spacing", spacing),
                    ("columns", columns),
                    ("tilecount", count),
                ] {
                    element.set(key, number);
                }
                Pictures::Atlas { picture, margin, spacing, columns, count }
            }
            None => Pictures::Collection(
                (described.iter())
                    .filter_map(|(&id, &index)| Some((id, element.children[index].child("image")?)))
                    .map(|(id, image)| Ok((id, images.open(assets, image)?)))
                    .collect::<Result<_>>()?,
            ),
        };
        let shift = |key| match element.child("tileoffset") {
            Some(offset) => match offset.number_or(key, 0)? {
                shift if f64::from(shift).abs() <= MAX_OFFSET => Ok(shift),
                shift => Err(offset.error(format!(
                    "an offset of {shift} is past the limit of {MAX_OFFSET} pixels; reduce it"
                ))),
            },
            None => Ok(0),
        };
        let offset = (shift("x")?, shift("y")?);
        Ok(Self { tile_size, offset, file, element, described, pictures })
    }

    /// One more than the highest tile id.
    pub(super) fn span(&self) -> u32 {
        match &self.pictures {
            Pictures::Atlas { count, .. } => *count,
            Pictures::Collection(pictures) => {
                pictures.keys().next_back().map_or(0, |id| id.saturating_add(1))
            }
        }
    }

    pub fn has(&self, id: u32) -> bool {
        match &self.pictures {
            Pictures::Atlas { count, .. } => id < *count,
            Pictures::Collection(pictures) => pictures.contains_key(&id),
        }
    }

    fn tile(&self, id: u32) -> Option<&Element> {
        Some(&self.element.children[*self.described.get(&id)?])
    }

    /// The tile's weight when painting terrain: 1 unless the file says otherwise.
    pub fn probability(&self, id: u32) -> Result<f64> {
        self.tile(id).map_or(Ok(1.0), super::wang::probability)
    }

    /// The tile's class, which some versions of Tiled call its type.
    pub fn class(&self, id: u32) -> Option<&str> {
        let tile = self.tile(id)?;
        tile.get("type").or(tile.get("class")).filter(|class| !class.is_empty())
    }

    /// The tile shown first, if this one is animated.
    pub(super) fn first_frame(&self, id: u32) -> Option<u32> {
        let frame = self.tile(id)?.child("animation")?.child("frame")?;
        frame.number("tileid").ok().filter(|&frame| self.has(frame))
    }

    /// A tile's picture, with the colour key made transparent.
    pub fn image(&self, id: u32) -> Result<RgbaImage> {
        let (picture, [x, y, width, height]) = self.cut(id)?;
        Ok(imageops::crop_imm(picture.pixels()?, x, y, width, height).to_image())
    }

    /// The size of [`Tileset::image`], found without decoding it.
    pub fn image_size(&self, id: u32) -> Result<(u32, u32)> {
        let (picture, [x, y, width, height]) = self.cut(id)?;
        Ok((width.min(picture.size.0 - x), height.min(picture.size.1 - y)))
    }

    /// A tile's file, and its rectangle `[x, y, width, height]`, which starts inside that file.
    fn cut(&self, id: u32) -> Result<(&ImageFile, [u32; 4])> {
        Ok(match (&self.pictures, self.tile(id)) {
            (Pictures::Atlas { picture, margin, spacing, columns, count }, _) if id < *count => {
                let (width, height) = self.tile_size;
                let x = margin + id % columns * (width + spacing);
                let y = margin + id / columns * (height + spacing);
                (picture, [x, y, width, height])
            }
            (Pictures::Collection(pictures), Some(tile)) if pictures.contains_key(&id) => {
                let picture = &pictures[&id];
                let (x, y) = (tile.number_or("x", 0)?, tile.number_or("y", 0)?);
                let width = tile.number_or("width", picture.size.0)?;
                let height = tile.number_or("height", picture.size.1)?;
                if width == 0 || height == 0 || x >= picture.size.0 || y >= picture.size.1 {
                    return Err(tile.error(format!(
                        "{width}x{height} pixels at {x},{y} show nothing of {}; correct the tile's image rectangle",
                        picture.path.display()
                    )));
                }
                (picture, [x, y, width, height])
            }
            _ => {
                return Err(self.element.error(format!(
                    "the tile set has no tile {id}; check its image and tile size"
                )));
            }
        })
    }

    fn all_pictures(&self) -> Box<dyn Iterator<Item = (u32, &Arc<ImageFile>)> + '_> {
        match &self.pictures {
            Pictures::Atlas { picture, .. } => Box::new([(0, picture)].into_iter()),
            Pictures::Collection(pictures) => {
                Box::new(pictures.iter().map(|(&id, picture)| (id, picture)))
            }
        }
    }

    /// Whether two maps mean the same tiles: by file, or for an embedded set by its pictures.
    /// Both must have been opened through the same [`ImageFiles`].
    pub(super) fn is_same(&self, assets: &Assets, other: &Self) -> bool {
        if let (Some(file), Some(other_file)) = (&self.file, &other.file) {
            return assets.real(file) == assets.real(other_file);
        }
        let cut = |set: &Self| match set.pictures {
            Pictures::Atlas { margin, spacing, .. } => Some((margin, spacing, set.tile_size)),
            Pictures::Collection(_) => None,
        };
        let identity = |(id, picture): (u32, &Arc<ImageFile>)| (id, Arc::as_ptr(picture));
        (cut(self), self.offset) == (cut(other), other.offset)
            && self.all_pictures().map(identity).eq(other.all_pictures().map(identity))
    }

    /// The `<tileset>` that gives this set to a map.
    pub(super) fn entry(&self, first_gid: u32) -> Element {
        match &self.file {
            Some(file) => {
                Element::new("tileset").with("firstgid", first_gid).with("source", file.display())
            }
            None => self.element.clone().with("firstgid", first_gid),
        }
    }
}
