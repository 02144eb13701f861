//! A tile set's Wang sets, which Tiled's interface calls terrains.

use anyhow::{Context, Result};

use super::Tileset;
use crate::formats::tiled::document::Element;
use crate::formats::tiled::gid;

pub struct WangSet {
    pub name: String,
    pub kind: WangKind,
    /// Colour `c` of a tile is `colors[c - 1]`.
    pub colors: Vec<WangColor>,
    pub tiles: Vec<WangTile>,
}

/// Which places around a tile carry a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WangKind {
    Corner,
    Edge,
    Mixed,
}

pub struct WangColor {
    pub name: String,
    pub probability: f64,
}

pub struct WangTile {
    /// A tile that the tile set has.
    pub id: u32,
    /// Clockwise from the top, edges and corners in turn. 0 is unset.
    pub colors: [u8; 8],
}

/// What the tile set allows to be done to its tiles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Transformations {
    pub flip_horizontally: bool,
    pub flip_vertically: bool,
    pub rotate: bool,
    pub prefer_untransformed: bool,
}

impl Tileset {
    /// The tile's weight when painting terrain: 1 unless the file says otherwise.
    pub fn probability(&self, id: u32) -> Result<f64> {
        self.tile(id).map_or(Ok(1.0), probability)
    }

    pub fn transformations(&self) -> Transformations {
        let allowed = self.element.child("transformations");
        let flag = |key| allowed.is_some_and(|allowed| allowed.flag(key, false));
        Transformations {
            flip_horizontally: flag("hflip"),
            flip_vertically: flag("vflip"),
            rotate: flag("rotate"),
            prefer_untransformed: flag("preferuntransformed"),
        }
    }

    /// The Wang sets, and the terrain types that Tiled had before them.
    fn wang_elements(&self) -> impl Iterator<Item = &Element> {
        let types =
            self.element.all("terraintypes").filter(|types| types.child("terrain").is_some());
        types.take(1).chain(self.element.all("wangsets").flat_map(|sets| sets.all("wangset")))
    }

    pub fn wang_set_names(&self) -> impl Iterator<Item = &str> {
        self.wang_elements().map(name_of)
    }

    /// The set at this place among [`Tileset::wang_set_names`].
    pub fn wang_set(&self, index: usize) -> Result<WangSet> {
        let set = self.wang_elements().nth(index).context("there is no such Wang set")?;
        let is_old = set.name == "terraintypes";
        let kind = match set.get("type") {
            _ if is_old => WangKind::Corner,
            Some("corner") => WangKind::Corner,
            Some("edge") => WangKind::Edge,
            Some("mixed") | None => WangKind::Mixed,
            _ => {
                return Err(
                    set.error("a Wang set's type must be corner, edge or mixed; correct it")
                );
            }
        };
        let colors = (set.all(if is_old { "terrain" } else { "wangcolor" }))
            .map(|color| {
                Ok(WangColor { name: color.label().to_owned(), probability: probability(color)? })
            })
            .collect::<Result<Vec<_>>>()?;
        let tiles = if is_old {
            let marked = |tile: &&Element| {
                tile.get("terrain").is_some_and(|text| text.contains(|c: char| c.is_ascii_digit()))
            };
            let tiles = self.element.all("tile").filter(marked);
            tiles
                .map(|tile| self.wang_tile(tile, "id", terrain(tile, colors.len())?))
                .collect::<Result<_>>()
        } else {
            let tiles = set.all("wangtile");
            tiles.map(|tile| self.wang_tile(tile, "tileid", wangid(tile, colors.len())?)).collect()
        }?;
        Ok(WangSet { name: name_of(set).to_owned(), kind, colors, tiles })
    }

    fn wang_tile(&self, tile: &Element, id_key: &str, colors: [u8; 8]) -> Result<WangTile> {
        let id = tile.number(id_key)?;
        if id >= gid::INDEX || !self.has(id)? {
            return Err(
                tile.error(format!("the tile set has no tile {id}; remove it from the Wang set"))
            );
        }
        Ok(WangTile { id, colors })
    }
}

fn name_of(set: &Element) -> &str {
    if set.name == "terraintypes" { "Terrains" } else { set.label() }
}

fn wangid(tile: &Element, color_count: usize) -> Result<[u8; 8]> {
    let text = tile.get("wangid").unwrap_or_default();
    colors(text, color_count, |field| field.parse().ok()).ok_or_else(|| {
        tile.error(format!(
            "the wangid {text:?} is not eight numbers from 0 to {color_count}; correct it"
        ))
    })
}

/// A `terrain` lists the corners row by row, counts from 0, and leaves unset ones empty.
fn terrain(tile: &Element, color_count: usize) -> Result<[u8; 8]> {
    let text = tile.get("terrain").unwrap_or_default();
    let color = |field: &str| match field {
        "" | "-1" => Some(0),
        _ => field.parse::<u8>().ok()?.checked_add(1),
    };
    let [top_left, top_right, bottom_left, bottom_right] = colors(text, color_count, color)
        .ok_or_else(|| {
            tile.error(format!(
                "the terrain {text:?} is not four numbers below {color_count}; correct it"
            ))
        })?;
    Ok([0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left])
}

fn colors<const N: usize>(
    text: &str,
    color_count: usize,
    parse: impl Fn(&str) -> Option<u8>,
) -> Option<[u8; N]> {
    let color =
        |field: &str| parse(field.trim()).filter(|&color| usize::from(color) <= color_count);
    text.split(',').map(color).collect::<Option<Vec<u8>>>()?.try_into().ok()
}

fn probability(element: &Element) -> Result<f64> {
    match element.number_or("probability", 1.0_f64)? {
        probability if probability.is_finite() && probability >= 0.0 => Ok(probability),
        other => {
            Err(element.error(format!("{other} cannot be a probability; use a number from 0 up")))
        }
    }
}
