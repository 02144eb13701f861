//! Values that are colours.

use ahash::AHashMap;
use anyhow::{Result, ensure};

use super::{Color, Depth, Kind, Legend, Materials, Palette, Picture, Voxels};
use crate::Grid;
use crate::formats::list_some;

/// One value for each colour. Two entries of an indexed sample's palette stay two values even if
/// they hold the same visible colour, because a palette swap can tell them apart.
#[derive(Default)]
pub struct PictureLegend {
    palette: Palette,
    by_color: AHashMap<Color, u32>,
    by_slot: AHashMap<u8, u32>,
    /// Whether the first sample is a voxel model.
    pub is_voxels: bool,
    pub warnings: Vec<String>,
}

impl PictureLegend {
    /// Copies `other` with one value for each colour, and without its palette. Also returns the new
    /// value of each old one.
    pub fn without_duplicates(other: &dyn Legend) -> (Self, Vec<u32>) {
        let mut legend = Self { is_voxels: other.voxels().is_some(), ..Self::default() };
        let palette = other.palette().unwrap_or_default();
        let values: Vec<u32> =
            palette.colors.iter().map(|&color| legend.add_color(color)).collect();
        for (&old, material) in palette.value_materials.iter().rev() {
            legend.palette.value_materials.insert(values[old as usize], material.clone());
        }
        (legend, values)
    }

    pub fn color(&self, value: u32) -> Color {
        self.palette.colors[value as usize]
    }

    /// The first value that has this colour.
    pub fn find(&self, color: Color) -> Option<u32> {
        self.by_color.get(&color).copied()
    }

    /// Like [`PictureLegend::add`], but duplicate palette entries get one value.
    pub fn add_by_color(&mut self, picture: &Picture) -> Grid {
        self.adopt_palette(picture);
        let mut last = None;
        picture.map(|color| match last {
            Some((same, value)) if same == color => value,
            _ => last.insert((color, self.add_color(color))).1,
        })
    }

    /// Keeps the first picture's palette, if it has one, for outputs.
    fn adopt_palette(&mut self, picture: &Picture) {
        if self.palette.colors.is_empty() {
            self.palette.entries = picture.encoding.palette.clone().unwrap_or_default();
        }
    }

    /// Turns pixels into values.
    pub fn add(&mut self, picture: &Picture) -> Grid {
        let Some(palette) = &picture.encoding.palette else {
            return self.add_by_color(picture);
        };
        self.adopt_palette(picture);
        let mut values = [None; 256];
        let cells = picture.bytes.iter().map(|&slot| {
            let index = usize::from(slot);
            *values[index].get_or_insert_with(|| self.value_of_entry(slot, palette[index]))
        });
        Grid::new(picture.size, cells.collect()).expect("a picture has a pixel for every cell")
    }

    /// Turns voxels into values. A new value keeps the material that it has in this scene.
    pub fn add_voxels(&mut self, scene: &Picture, materials: Materials) -> Grid {
        let (is_first, grid) = (self.palette.colors.is_empty(), self.add(scene));
        let mut seen = [false; 256];
        for (&index, &value) in scene.bytes.iter().zip(grid.cells()) {
            if !std::mem::replace(&mut seen[usize::from(index)], true) {
                let material = materials.by_index.get(&index.into()).cloned().unwrap_or_default();
                self.palette.value_materials.entry(value).or_insert(material);
            }
        }
        if is_first {
            self.palette.materials = materials;
        }
        grid
    }

    fn value_of_entry(&mut self, slot: u8, rgba: [u8; 4]) -> u32 {
        let color = Color::from_rgba8(rgba);
        let is_ours = self.palette.entries.get(usize::from(slot)) == Some(&rgba);
        if !is_ours || (color == Color::CLEAR && self.find(color).is_some()) {
            return self.add_color(color);
        }
        match self.by_slot.get(&slot) {
            Some(&value) => value,
            None => self.push(color, Some(slot)),
        }
    }

    /// The value of this colour, which is added if it is new.
    pub fn add_color(&mut self, color: Color) -> u32 {
        if let Some(value) = self.find(color) {
            return value;
        }
        let slot = (self.palette.entries.iter()).position(|&rgba| Color::from_rgba8(rgba) == color);
        self.push(color, slot.map(|slot| slot as u8))
    }

    /// Adds another value with the colour and the palette entry of this one.
    pub fn repeat(&mut self, value: u32) -> u32 {
        self.palette.colors.push(self.color(value));
        self.palette.slots.push(self.palette.slots[value as usize]);
        self.palette.colors.len() as u32 - 1
    }

    fn push(&mut self, color: Color, slot: Option<u8>) -> u32 {
        let value = self.palette.colors.len() as u32;
        self.palette.colors.push(color);
        self.palette.slots.push(slot);
        self.by_color.entry(color).or_insert(value);
        self.by_slot.extend(slot.map(|slot| (slot, value)));
        value
    }
}

impl Legend for PictureLegend {
    fn kind(&self) -> Kind {
        Kind::Pixels
    }

    fn len(&self) -> usize {
        self.palette.colors.len()
    }

    fn name(&self, value: u32) -> String {
        self.color(value).to_string()
    }

    fn parse(&self, text: &str) -> Result<Vec<u32>> {
        let wanted: Color = text.parse()?;
        let colors = &self.palette.colors;
        let matching = |matches: &dyn Fn(Color) -> bool| -> Vec<u32> {
            (0..colors.len() as u32).filter(|&value| matches(colors[value as usize])).collect()
        };
        let mut values = matching(&|color| color == wanted);
        if values.is_empty() && wanted.depth() == Depth::Eight {
            // Colour pickers show a 16-bit picture in 8 bits.
            values = matching(&|color| color.rgba8() == wanted.rgba8());
        }
        ensure!(
            !values.is_empty(),
            "the sample has no colour {wanted}; it has {}",
            list_some(colors.iter().map(Color::to_string))
        );
        Ok(values)
    }

    fn is_free(&self, value: u32) -> bool {
        self.color(value) == Color::CLEAR
    }

    fn palette(&self) -> Option<Palette> {
        Some(self.palette.clone())
    }

    fn voxels(&self) -> Option<Voxels> {
        self.is_voxels.then(|| Voxels::pictured(self.palette.clone()))
    }
}
