//! Writes maps as TMX or TMJ: finite, with CSV layer data, which every loader reads.

use std::fmt::Write;

use anyhow::{Result, ensure};

use super::cells::MAX_TILES;
use super::document::{Element, paths, to_json, xml};
use super::{Tileset, layers, orientation};
use crate::Size;
use crate::formats::Format;
use crate::formats::codec::{Export, Files, Notes};
use crate::formats::values::CellShape;

/// A map that is written from scratch, with no sample to copy the layers from.
pub struct NewMap<'a> {
    /// Columns and rows.
    pub size: Size,
    pub cell: CellShape,
    /// The layers' names, from the bottom up.
    pub layers: Vec<String>,
    /// The tile numbers for a layer's index and a row: 0 for empty, else one more than the tile's
    /// id, with any flags from [`super::gid`].
    pub row: &'a dyn Fn(usize, usize) -> Vec<u32>,
}

impl NewMap<'_> {
    pub(super) fn render(&self, tileset: Element, to: Export) -> Result<Vec<u8>> {
        let mut map = Element::new("map").with("version", "1.8");
        orientation::write(&mut map, self.cell.projection);
        let mut map = map
            .with("renderorder", "right-down")
            .with("tilewidth", self.cell.size.0)
            .with("tileheight", self.cell.size.1)
            .with("nextlayerid", self.layers.len() + 1)
            .with("nextobjectid", 1);
        map.children.push(tileset);
        for (index, name) in self.layers.iter().enumerate() {
            map.children.push(Element::new("layer").with("id", index + 1).with("name", name));
        }
        render(map, self.size, self.row, to)
    }
}

/// A map that refers to an existing tile set.
pub fn write_over_tileset(map: &NewMap, tileset: &Tileset, to: Export) -> Result<Files> {
    Ok(vec![(to.path.to_owned(), map.render(tileset.entry(1), to)?)])
}

/// Fails if a map with this many layers would be too large to write, and to read back.
pub fn check_size(size: Size, layers: usize) -> Result<()> {
    let tiles = size.width as u64 * size.height as u64 * layers as u64;
    ensure!(
        tiles <= MAX_TILES,
        "the map would have {tiles} cells in all its layers, over the limit of {MAX_TILES}; lower --size, or make it in pieces with --chunk"
    );
    Ok(())
}

/// Fills the tile layers of `map`, counted from the bottom, and gives the file's contents.
pub(super) fn render(
    mut map: Element,
    size: Size,
    row: &dyn Fn(usize, usize) -> Vec<u32>,
    to: Export,
) -> Result<Vec<u8>> {
    paths::rebase_all(to.assets, &mut map, to.path);
    record(&mut map, to.notes);
    let mut map = map.with("width", size.width).with("height", size.height).with("infinite", 0);
    let mut layers = layers::leaves(&mut map);
    layers.retain(|layer| layer.name == "layer");
    check_size(size, layers.len())?;
    for (index, layer) in layers.into_iter().enumerate() {
        let mut data = Element::new("data").with("encoding", "csv");
        for y in 0..size.height {
            data.text.push('\n');
            for number in row(index, y) {
                write!(data.text, "{number},")?;
            }
        }
        data.text.pop();
        data.text.push('\n');
        layer.children.retain(|child| child.name != "data");
        layer.children.push(data);
        layer.set("width", size.width);
        layer.set("height", size.height);
        // An infinite map's JSON gives these for the chunks.
        layer.remove("startx");
        layer.remove("starty");
    }
    let text = if to.format == Format::Tmj { to_json::write(&map) } else { xml::write(&map) };
    Ok(text.into_bytes())
}

/// Keeps the notes as custom properties, in place of those of a sample that was itself an output.
fn record(map: &mut Element, notes: &Notes) {
    for (keyword, text) in notes {
        let name = format!("wavetile.{}", keyword.to_lowercase());
        let index = map.children.iter().position(|child| child.name == "properties");
        if index.is_none() {
            map.children.insert(0, Element::new("properties"));
        }
        let properties = &mut map.children[index.unwrap_or(0)].children;
        properties.retain(|property| property.label() != name);
        properties.push(Element::new("property").with("name", name).with("value", text));
    }
}
