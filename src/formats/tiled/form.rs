//! What the first map of a job decides: the layers, the cell size and the form of the output.

use ahash::AHashMap;
use anyhow::Result;

use super::document::Element;
use super::layers::{LayerStyle, Layers};
use super::tileset::MAX_TILE_SIDE;
use super::tileset::Numbering;
use super::{gid, orientation, write};
use crate::Size;
use crate::formats::codec::Export;
use crate::formats::drawing::qt_blending;
use crate::formats::values::{CellShape, Drawing, Projection};

#[derive(Default)]
pub struct Form {
    /// The map without tile sets and cells.
    outline: Element,
    /// Width and height of a cell in pixels.
    pub cell: (u32, u32),
    pub projection: Projection,
    pub is_skewed: bool,
    /// The chosen layers, from the bottom up.
    pub layers: Vec<(String, LayerStyle)>,
}

impl Form {
    pub fn new(map: &Element, layers: &Layers) -> Result<Self> {
        Ok(Self {
            outline: layers.outline.clone(),
            cell: cell_size(map)?,
            projection: orientation::read(map)?,
            is_skewed: orientation::is_skewed(map),
            layers: (layers.chosen.iter())
                .map(|(layer, style)| (layer.label().to_owned(), *style))
                .collect(),
        })
    }

    pub fn shape(&self) -> CellShape {
        CellShape { size: self.cell, projection: self.projection }
    }

    /// The bits of a tile number that mean something on this grid.
    pub fn number_bits(&self) -> u32 {
        if matches!(self.projection, Projection::Hexagonal(..)) {
            u32::MAX
        } else {
            !gid::THIRD_TURN
        }
    }

    pub fn drawing(&self) -> Drawing {
        // Tiled draws the other grids in one order only.
        let order =
            self.outline.get("renderorder").filter(|_| self.projection == Projection::Orthogonal);
        let order = order.unwrap_or_default();
        Drawing {
            projection: self.projection,
            from_right: order.starts_with("left"),
            from_bottom: order.ends_with("up"),
            opacities: self
                .layers
                .iter()
                .map(|(_, style)| qt_blending::opacity_byte(style.opacity))
                .collect(),
        }
    }

    /// For each of a map's chosen layers, which of ours it is: the one of the same name or, if the
    /// map has as many layers and only some are renamed, the one in the same place.
    pub fn align(&self, map: &Element, layers: &Layers) -> Result<Vec<usize>> {
        let cell = cell_size(map)?;
        if cell != self.cell {
            return Err(map.error(format!(
                "its cells are {}x{} pixels, but {}x{} in the first map; use maps with one cell size",
                cell.0, cell.1, self.cell.0, self.cell.1
            )));
        }
        let mut unclaimed = AHashMap::<&str, Vec<usize>>::new();
        for (index, (name, _)) in self.layers.iter().enumerate().rev() {
            unclaimed.entry(name).or_default().push(index);
        }
        let places: Vec<Option<usize>> = (layers.chosen.iter())
            .map(|(layer, _)| unclaimed.get_mut(layer.label())?.pop())
            .collect();
        let in_order = places.len() == self.layers.len()
            && places
                .iter()
                .enumerate()
                .all(|(index, place)| place.is_none_or(|place| place == index));
        (places.iter().zip(&layers.chosen).enumerate())
            .map(|(index, (place, (layer, _)))| {
                place.or(in_order.then_some(index)).ok_or_else(|| {
                    layer.error(format!(
                        "layer {:?} is not in the first map, which has {}; rename it, list this map first, or pick layers with --layer",
                        layer.label(),
                        self.layer_names()
                    ))
                })
            })
            .collect()
    }

    pub fn layer_names(&self) -> String {
        quoted(self.layers.iter().map(|(name, _)| name.as_str()))
    }

    /// A map of this form; `row` gives the tile numbers for a layer's index and a row.
    pub fn render(
        &self,
        numbering: &Numbering,
        size: Size,
        row: &dyn Fn(usize, usize) -> Vec<u32>,
        to: Export,
    ) -> Result<Vec<u8>> {
        let mut map = self.outline.clone();
        let after_properties = map.all("properties").count();
        let entries = numbering.sets.iter().map(|(first, set)| set.entry(*first));
        map.children.splice(after_properties..after_properties, entries);
        write::render(map, size, row, to)
    }
}

pub fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
}

pub fn cell_size(map: &Element) -> Result<(u32, u32)> {
    Ok((map.extent("tilewidth", MAX_TILE_SIDE)?, map.extent("tileheight", MAX_TILE_SIDE)?))
}
