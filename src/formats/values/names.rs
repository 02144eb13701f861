//! Values that are text: the characters of a text map, or the tile numbers and names of a table.

use ahash::AHashMap;
use anyhow::{Result, bail, ensure};

use super::{Kind, Legend, Voxels};
use crate::formats::list_some;

/// What Tiled's CSV export writes for an empty cell.
const TILED_EMPTY: &str = "-1";

pub struct NameLegend {
    kind: Kind,
    names: Vec<String>,
    values: AHashMap<String, u32>,
    /// Whether the samples have several levels. `None` until one has been read.
    pub has_levels: Option<bool>,
    pub warnings: Vec<String>,
}

impl NameLegend {
    /// An empty legend of [`Kind::Characters`] or [`Kind::Tiles`].
    pub fn new(kind: Kind) -> Self {
        let (names, values, warnings) = Default::default();
        Self { kind, names, values, has_levels: None, warnings }
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.values.get(name).copied()
    }

    /// The value of this name, which is added if it is new.
    pub fn add(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| {
            let value = self.names.len() as u32;
            self.names.push(name.to_owned());
            self.values.insert(name.to_owned(), value);
            value
        })
    }

    /// The value of an empty cell, which is added if it is new.
    pub fn add_empty(&mut self) -> u32 {
        match self.kind {
            Kind::Characters => self.add(" "),
            _ => self.find(TILED_EMPTY).unwrap_or_else(|| self.add("")),
        }
    }
}

/// Whether a character can be a cell: it is no control, and does not just alter the one before it.
pub fn is_cell(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{300}'..='\u{36f}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
}

impl Legend for NameLegend {
    fn kind(&self) -> Kind {
        self.kind
    }

    fn len(&self) -> usize {
        self.names.len()
    }

    fn name(&self, value: u32) -> String {
        self.names[value as usize].clone()
    }

    fn parse(&self, text: &str) -> Result<Vec<u32>> {
        let is_text = self.kind == Kind::Characters;
        ensure!(
            !is_text || text.chars().count() == 1,
            "\"{text}\" is not one character; repeat the flag to give several"
        );
        let (noun, mark) = if is_text { ("", '\'') } else { ("tile ", '"') };
        match self.find(text).or(self.find(text.trim())) {
            Some(value) => Ok(vec![value]),
            None => bail!(
                "the sample has no {noun}{mark}{text}{mark}; it has {}",
                list_some(self.names.iter().map(|name| format!("{mark}{name}{mark}")))
            ),
        }
    }

    fn voxels(&self) -> Option<Voxels> {
        (self.has_levels == Some(true)).then(|| Voxels::of_names(self))
    }

    fn is_free(&self, value: u32) -> bool {
        ["", "?", TILED_EMPTY].contains(&self.names[value as usize].as_str())
    }

    fn glyph(&self, value: u32) -> Option<char> {
        match self.names[value as usize].as_str() {
            "" => Some(' '),
            name => name.parse().ok().filter(|&glyph| self.kind != Kind::Tiles || is_cell(glyph)),
        }
    }
}
