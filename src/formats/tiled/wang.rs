//! A tile set's Wang sets, which Tiled's interface calls terrains.

use anyhow::Result;

use super::Tileset;
use super::element::Element;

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

    pub fn wang_sets(&self) -> Result<Vec<WangSet>> {
        let sets = self.element.all("wangsets").flat_map(|sets| sets.all("wangset"));
        sets.map(|set| self.wang_set(set)).collect()
    }

    fn wang_set(&self, set: &Element) -> Result<WangSet> {
        let kind = match set.get("type") {
            Some("corner") => WangKind::Corner,
            Some("edge") => WangKind::Edge,
            Some("mixed") => WangKind::Mixed,
            _ => return Err(set.error("a Wang set's type must be corner, edge or mixed; save the tile set again from Tiled 1.5 or later")),
        };
        let colors = (set.all("wangcolor"))
            .map(|color| {
                Ok(WangColor { name: color.label().to_owned(), probability: probability(color)? })
            })
            .collect::<Result<Vec<_>>>()?;
        let tiles = set
            .all("wangtile")
            .map(|tile| self.wang_tile(tile, colors.len()))
            .collect::<Result<_>>()?;
        Ok(WangSet { name: set.label().to_owned(), kind, colors, tiles })
    }

    fn wang_tile(&self, tile: &Element, color_count: usize) -> Result<WangTile> {
        let id = tile.number("tileid")?;
        if !self.has(id) {
            return Err(
                tile.error(format!("the tile set has no tile {id}; remove it from the Wang set"))
            );
        }
        let text = tile.get("wangid").unwrap_or_default();
        let color = |field: &str| {
            field.trim().parse().ok().filter(|&color: &u8| usize::from(color) <= color_count)
        };
        let colors: Option<Vec<u8>> = text.split(',').map(color).collect();
        let colors = colors.and_then(|colors| colors.try_into().ok()).ok_or_else(|| {
            tile.error(format!(
                "the wangid {text:?} is not eight numbers from 0 to {color_count}; correct it"
            ))
        })?;
        Ok(WangTile { id, colors })
    }
}

pub(super) fn probability(element: &Element) -> Result<f64> {
    match element.number_or("probability", 1.0_f64)? {
        probability if probability.is_finite() && probability >= 0.0 => Ok(probability),
        other => {
            Err(element.error(format!("{other} cannot be a probability; use a number from 0 up")))
        }
    }
}
