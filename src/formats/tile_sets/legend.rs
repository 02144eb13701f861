//! The legend of a tile set.
//!
//! The set's own values come first, then the blank, then names that were read but are no tile.

use std::path::Path;
use std::sync::Arc;

use ahash::AHashMap;
use anyhow::{Result, ensure};

use super::art::SetArt;
use crate::TileSet;
use crate::formats::graph::GraphFile;
use crate::formats::list_some;
use crate::formats::tiled::Tileset;
use crate::formats::values::{Art, Color, Drawing, Kind, Legend, Palette, Voxels};
use crate::geometry::Tessellation;

/// The most warnings about unknown names.
pub(super) const MAX_WARNINGS: usize = 8;

/// The tile set behind a Wang set, which maps refer to instead of an atlas of their own.
pub struct WangSource {
    pub tileset: Tileset,
    /// Each value's number in a map, flags included.
    pub numbers: Vec<u32>,
    /// The values that Tiled would not paint, which stand only where they are asked for.
    pub on_request: Vec<u32>,
}

pub struct TileLegend {
    pub set: Arc<TileSet>,
    /// What the tiles fill in place of a grid.
    pub graph: Option<Arc<GraphFile>>,
    pub(super) art: SetArt,
    pub(super) wang: Option<WangSource>,
    /// The names of the values beyond the set's, the blank first.
    extras: Vec<String>,
    extra_values: AHashMap<String, u32>,
    pub(super) warnings: Vec<String>,
}

impl TileLegend {
    pub(super) fn new(set: TileSet, art: SetArt, wang: Option<WangSource>) -> Self {
        let blank = set.variant_count() as u32;
        Self {
            set: Arc::new(set),
            graph: None,
            art,
            wang,
            extras: vec![String::new()],
            // Tiled's CSV export writes -1 for an empty cell.
            extra_values: ["", "?", "-1"]
                .map(|name| (name.to_owned(), blank))
                .into_iter()
                .collect(),
            warnings: Vec::new(),
        }
    }

    /// Lets a template hold this name, which is no tile, without a warning.
    pub fn expect_marker(&mut self, name: &str) {
        if self.parse(name).is_err() {
            self.extra(name);
        }
    }

    /// The values that may stand only where a pin, a border or a template names them.
    pub fn on_request(&self) -> Vec<u32> {
        (self.wang.as_ref()).map_or(Vec::new(), |wang| wang.on_request.clone())
    }

    pub(super) fn blank_value(&self) -> u32 {
        self.set.variant_count() as u32
    }

    /// Whether this name is no tile, but is a template's free marker or has been read from a map.
    pub(super) fn is_marker(&self, name: &str) -> bool {
        self.extra_values.contains_key(name)
    }

    /// The variant that a cell's name stands for. A bare id means the tile as drawn.
    pub(super) fn named_value(&self, name: &str) -> Option<u32> {
        match *self.set.values(name) {
            [first, ref others @ ..] if others.is_empty() || self.set.id(first) == name => {
                Some(first)
            }
            _ => None,
        }
    }

    /// The value of a cell's name, whether or not the set has it.
    pub(super) fn value_of(&mut self, name: &str, path: &Path) -> u32 {
        self.named_value(name).unwrap_or_else(|| self.unknown_value(name, path))
    }

    /// The value of something in a map that is no single tile of the set.
    pub(super) fn unknown_value(&mut self, name: &str, path: &Path) -> u32 {
        if !self.is_marker(name) && self.warnings.len() < MAX_WARNINGS {
            let hint = self.set.suggest(name);
            self.warnings
                .push(format!("{}: \"{name}\" is not a tile of the set{hint}", path.display()));
        }
        self.extra(name)
    }

    fn extra(&mut self, name: &str) -> u32 {
        let next = self.len() as u32;
        *self.extra_values.entry(name.to_owned()).or_insert_with(|| {
            self.extras.push(name.to_owned());
            next
        })
    }

    /// The likely typo, or else some of the ids.
    fn hint(&self, name: &str) -> String {
        let typo = self.set.suggest(name);
        if !typo.is_empty() {
            return typo;
        }
        let ids = self.set.values_as_drawn().map(|value| self.set.id(value).to_owned());
        format!("; its ids are {}", list_some(ids))
    }

    fn colors(&self) -> Vec<Color> {
        let mut colors = self.art.colors.clone();
        colors.resize(self.len(), Color::CLEAR);
        colors
    }
}

impl Legend for TileLegend {
    fn kind(&self) -> Kind {
        Kind::Tiles
    }

    fn len(&self) -> usize {
        self.set.variant_count() + self.extras.len()
    }

    fn name(&self, value: u32) -> String {
        match value.checked_sub(self.blank_value()) {
            None => self.set.name(value),
            Some(extra) => self.extras[extra as usize].clone(),
        }
    }

    fn parse(&self, text: &str) -> Result<Vec<u32>> {
        let name = text.trim();
        let mut values = self.set.values(name).to_vec();
        // Only symbols: a mistyped letter or number must not pass as some tile's default glyph.
        let symbol = text.parse::<char>().ok().filter(|glyph| !glyph.is_alphanumeric());
        if let Some(glyph) = symbol.filter(|_| values.is_empty()) {
            values.extend(
                self.set.all_values().filter(|&value| self.art.glyphs[value as usize] == glyph),
            );
        }
        if values.is_empty() {
            values.extend(self.extra_values.get(text));
        }
        ensure!(!values.is_empty(), "the set has no id or type \"{name}\"{}", self.hint(name));
        Ok(values)
    }

    fn is_free(&self, value: u32) -> bool {
        value == self.blank_value()
    }

    fn glyph(&self, value: u32) -> Option<char> {
        let own = self.art.glyphs.get(value as usize).copied();
        own.or_else(|| (!self.is_free(value)).then(|| self.name(value).parse().unwrap_or('?')))
    }

    fn palette(&self) -> Option<Palette> {
        self.art.cell.is_none().then(|| Palette { colors: self.colors(), ..Palette::default() })
    }

    fn voxels(&self) -> Option<Voxels> {
        if self.graph.is_some() || self.set.tessellation() != Tessellation::Square {
            return None;
        }
        let Some(mut voxels) = self.art.voxels.clone() else {
            let palette = Palette { colors: self.colors(), ..Palette::default() };
            return Some(Voxels { palette, ..Voxels::default() });
        };
        voxels.models.resize(self.len(), voxels.models[self.blank_value() as usize].clone());
        Some(voxels)
    }

    fn art(&self) -> Result<Option<Art>> {
        let shown = self.art.sprites()?.into_iter().zip(&self.art.air);
        let mut sprites: Vec<_> =
            shown.map(|(sprite, &air)| if air { Vec::new() } else { vec![sprite] }).collect();
        sprites.resize(self.len(), Vec::new());
        // Levels and terrains blend as in Tiled. A flat set keeps the exact pixels of its images,
        // which Tiled's rounding would change where they are partly transparent.
        let as_tiled = self.set.has_levels() || self.wang.is_some();
        let drawing = Drawing {
            projection: self.art.cell_or_plain().projection,
            opacities: Vec::from_iter(as_tiled.then_some(u8::MAX)),
            ..Drawing::default()
        };
        Ok(Some(Art { cell: self.art.cell_or_plain().size, sprites, drawing }))
    }
}
