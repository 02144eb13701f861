//! A tile set, embedded or in its own file: which tiles it has and what they look like.
//!
//! As in Tiled, a missing or unreadable file matters only once one of its tiles is used.

mod images;
mod numbering;
mod wang;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, anyhow};
use image::{RgbaImage, imageops};

use super::document::{self, Element, paths};
use super::gid;
use crate::formats::Assets;
use images::ImageFile;
pub use images::ImageFiles;
pub use numbering::{LocalNumbers, Numbering};
pub use wang::{Transformations, WangKind, WangSet, WangTile};

/// Pixels along one side of a tile.
pub const MAX_TILE_SIDE: u32 = 4096;
/// How far a layer or tile set may shift its pictures, in pixels.
pub const MAX_OFFSET: f64 = 65_536.0;

pub struct Tileset {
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
    Atlas { picture: Arc<ImageFile>, grid: AtlasGrid, columns: u32, count: u32 },
    Collection(BTreeMap<u32, Result<Arc<ImageFile>>>),
    Unusable(Error),
}

/// How an atlas is divided, in pixels.
#[derive(Clone, Copy, PartialEq)]
struct AtlasGrid {
    tile: (u32, u32),
    margin: u32,
    spacing: u32,
}

impl Pictures {
    fn atlas(
        assets: &Assets,
        set: &Element,
        image: &Element,
        images: &mut ImageFiles,
    ) -> Result<Self> {
        let tile =
            (set.extent("tilewidth", MAX_TILE_SIDE)?, set.extent("tileheight", MAX_TILE_SIDE)?);
        let picture = images.open(assets, image, image.color("trans")?)?;
        let margin = u32::from(set.number_or("margin", 0_u16)?);
        let spacing = u32::from(set.number_or("spacing", 0_u16)?);
        let fitting = |side: u32, tile: u32| {
            side.saturating_add(spacing).saturating_sub(margin) / (tile + spacing)
        };
        let columns = fitting(picture.size.0, tile.0);
        let count = columns.saturating_mul(fitting(picture.size.1, tile.1)).min(gid::INDEX);
        Ok(Self::Atlas { picture, grid: AtlasGrid { tile, margin, spacing }, columns, count })
    }
}

impl Tileset {
    /// The tile set that a map's `<tileset>` holds or names.
    pub(super) fn from_map(
        assets: &Assets,
        entry: &Element,
        images: &mut ImageFiles,
    ) -> Result<Self> {
        let Some(source) = entry.get("source").filter(|source| !source.is_empty()).map(Path::new)
        else {
            return Self::new(assets, entry.clone(), None, images);
        };
        let file = Some(source.to_owned());
        let element = if assets.is_file(source) {
            document::load(assets, source, &["tileset"])
        } else {
            Err(entry.error(format!(
                "the tile set {} is missing; put it there or correct the path",
                source.display()
            )))
        };
        match element {
            Ok(element) => Self::new(assets, element, file, images),
            Err(error) => Ok(Self {
                offset: (0, 0),
                file,
                element: entry.without_contents(),
                described: BTreeMap::new(),
                pictures: Pictures::Unusable(error),
            }),
        }
    }

    pub(super) fn new(
        assets: &Assets,
        mut element: Element,
        file: Option<PathBuf>,
        images: &mut ImageFiles,
    ) -> Result<Self> {
        let mut described = BTreeMap::new();
        for (index, tile) in
            element.children.iter().enumerate().filter(|(_, child)| child.name == "tile")
        {
            described.insert(tile.number::<u32>("id")?, index);
        }
        let pictures = match element.child("image") {
            Some(image) => {
                Pictures::atlas(assets, &element, image, images).unwrap_or_else(Pictures::Unusable)
            }
            // Tiled applies a colour key only to atlases.
            None => Pictures::Collection(
                (described.iter())
                    .filter_map(|(&id, &index)| Some((id, element.children[index].child("image")?)))
                    .map(|(id, image)| (id, images.open(assets, image, None)))
                    .collect(),
            ),
        };
        if let Pictures::Atlas { grid: AtlasGrid { margin, spacing, .. }, columns, count, .. } =
            pictures
        {
            // Old files leave these out, and game engines' loaders need them.
            for (key, number) in [
                ("margin", margin),
                ("spacing", spacing),
                ("columns", columns),
                ("tilecount", count),
            ] {
                element.set(key, number);
            }
        }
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
        Ok(Self { offset, file, element, described, pictures })
    }

    /// One more than the highest tile id.
    pub(super) fn span(&self) -> u32 {
        match &self.pictures {
            Pictures::Atlas { count, .. } => *count,
            Pictures::Collection(pictures) => {
                pictures.keys().next_back().map_or(0, |id| id.saturating_add(1))
            }
            Pictures::Unusable(_) => 0,
        }
    }

    /// Whether the set has this tile. Fails if its file or image could not be read.
    pub(super) fn has(&self, id: u32) -> Result<bool> {
        match &self.pictures {
            Pictures::Atlas { count, .. } => Ok(id < *count),
            Pictures::Collection(pictures) => match pictures.get(&id) {
                Some(Err(error)) => Err(anyhow!("{error:#}")),
                picture => Ok(picture.is_some()),
            },
            Pictures::Unusable(error) => Err(anyhow!("{error:#}")),
        }
    }

    /// Why no tile of the set can be used.
    pub(super) fn load_error(&self) -> Option<&Error> {
        if let Pictures::Unusable(error) = &self.pictures { Some(error) } else { None }
    }

    pub fn name(&self) -> &str {
        self.element.label()
    }

    fn tile(&self, id: u32) -> Option<&Element> {
        Some(&self.element.children[*self.described.get(&id)?])
    }

    /// The text of one of a tile's custom properties.
    pub fn property(&self, id: u32, name: &str) -> Option<&str> {
        let properties = self.tile(id)?.child("properties")?;
        properties.all("property").find(|property| property.label() == name)?.get("value")
    }

    /// The tile's class, which some versions of Tiled call its type.
    pub fn class(&self, id: u32) -> Option<&str> {
        let tile = self.tile(id)?;
        tile.get("type").or(tile.get("class")).filter(|class| !class.is_empty())
    }

    /// Whether a tile has this class, or a property of this name that is true.
    pub(super) fn is_marked(&self, id: u32, name: &str) -> bool {
        self.class(id) == Some(name) || self.property(id, name).is_some_and(document::is_true)
    }

    /// A tile's collision shapes.
    pub(super) fn shapes(&self, id: u32) -> impl Iterator<Item = &Element> {
        self.tile(id)
            .and_then(|tile| tile.child("objectgroup"))
            .into_iter()
            .flat_map(|it| it.all("object"))
    }

    /// Where a tile object has its position, as shares of its width and height.
    pub(super) fn pivot(&self, is_isometric: bool) -> [f64; 2] {
        let usual = if is_isometric { "bottom" } else { "bottomleft" };
        let name = self
            .element
            .get("objectalignment")
            .filter(|&name| name != "unspecified")
            .unwrap_or(usual);
        [["left", "right"], ["top", "bottom"]].map(|ends| {
            ends.iter().position(|end| name.contains(end)).map_or(0.5, |end| end as f64)
        })
    }

    /// The tile shown first, if this one is animated.
    pub(super) fn first_frame(&self, id: u32) -> Option<u32> {
        let frame = self.tile(id)?.child("animation")?.child("frame")?;
        frame.number("tileid").ok().filter(|&frame| self.has(frame).unwrap_or(false))
    }

    /// A tile's picture, with the colour key made transparent.
    pub fn image(&self, id: u32) -> Result<RgbaImage> {
        let (picture, [x, y, width, height]) = self.rectangle(id)?;
        Ok(imageops::crop_imm(picture.pixels()?, x, y, width, height).to_image())
    }

    /// The size of [`Tileset::image`], found without decoding it.
    pub fn image_size(&self, id: u32) -> Result<(u32, u32)> {
        let (picture, [x, y, width, height]) = self.rectangle(id)?;
        Ok((width.min(picture.size.0 - x), height.min(picture.size.1 - y)))
    }

    /// A tile's file, and its rectangle `[x, y, width, height]`, which starts inside that file.
    fn rectangle(&self, id: u32) -> Result<(&ImageFile, [u32; 4])> {
        Ok(match (&self.pictures, self.tile(id)) {
            (Pictures::Atlas { picture, grid, columns, count }, _) if id < *count => {
                let AtlasGrid { tile: (width, height), margin, spacing } = *grid;
                let x = margin + id % columns * (width + spacing);
                let y = margin + id / columns * (height + spacing);
                (picture, [x, y, width, height])
            }
            (Pictures::Collection(pictures), Some(tile)) if pictures.contains_key(&id) => {
                let picture = pictures[&id].as_ref().map_err(|error| anyhow!("{error:#}"))?;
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

    /// The size at which a map with such cells draws a tile.
    pub(super) fn drawn_size(&self, id: u32, cell: (u32, u32)) -> Result<(u32, u32)> {
        let is_stretched = self.element.get("tilerendersize") == Some("grid");
        if is_stretched { Ok(cell) } else { self.image_size(id) }
    }

    /// Whether two maps mean the same tiles: by file, or for an embedded set by its pictures.
    pub fn is_same(&self, assets: &Assets, other: &Self) -> bool {
        if let (Some(file), Some(other_file)) = (&self.file, &other.file) {
            return assets.real(file) == assets.real(other_file);
        }
        let has_same_pictures = match (&self.pictures, &other.pictures) {
            (
                Pictures::Atlas { picture, grid, .. },
                Pictures::Atlas { picture: theirs, grid: their_grid, .. },
            ) => picture.identity == theirs.identity && grid == their_grid,
            (Pictures::Collection(ours), Pictures::Collection(theirs)) => {
                let source = |set: &Self, id| {
                    set.rectangle(id).ok().map(|(picture, area)| (picture.identity.clone(), area))
                };
                ours.keys().eq(theirs.keys())
                    && ours.keys().all(|&id| source(self, id) == source(other, id))
            }
            (Pictures::Unusable(_), Pictures::Unusable(_)) => self.name() == other.name(),
            _ => false,
        };
        has_same_pictures && self.offset == other.offset
    }

    /// The `<tileset>` that gives this set to a map.
    pub(super) fn entry(&self, first_gid: u32) -> Element {
        match &self.file {
            Some(file) => Element::new("tileset")
                .with("firstgid", first_gid)
                .with("source", paths::spell(file)),
            None => self.element.clone().with("firstgid", first_gid),
        }
    }
}
