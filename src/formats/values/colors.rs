//! Values that are colours.

use std::path::Path;

use ahash::AHashMap;
use anyhow::{Result, bail, ensure};

use super::Voxels;
use crate::Grid;
use crate::formats::codec::{Codec, Role};
use crate::formats::picture::Picture;
use crate::formats::table::{self, Levels};
use crate::formats::values::{Color, Kind, Legend, Palette};
use crate::formats::vox;
use crate::formats::{Assets, Format, list_some};

/// One value for each colour. Two entries of an indexed sample's palette stay two values even if
/// they hold the same visible colour, because a palette swap can tell them apart.
#[derive(Default)]
pub struct PictureLegend {
    palette: Palette,
    by_color: AHashMap<Color, u32>,
    by_slot: AHashMap<u8, u32>,
    /// Whether the first sample is a voxel model.
    is_voxels: bool,
    warnings: Vec<String>,
}

impl PictureLegend {
    /// An empty legend for the same kind of sample as `other`.
    pub fn like(other: &dyn Legend) -> Self {
        Self { is_voxels: other.voxels().is_some(), ..Self::default() }
    }

    /// Turns pixels into values. The first picture's palette, if it has one, is kept for outputs.
    pub fn add(&mut self, picture: &Picture) -> Grid {
        match picture {
            Picture::Direct(colors) => {
                let mut last = None;
                colors.map(|&color| match last {
                    Some((same, value)) if same == color => value,
                    _ => last.insert((color, self.value_of_color(color))).1,
                })
            }
            Picture::Indexed { palette, indices } => {
                if self.palette.colors.is_empty() {
                    self.palette.entries.clone_from(palette);
                }
                let mut values = [None; 256];
                indices.map(|&slot| {
                    let index = usize::from(slot);
                    *values[index].get_or_insert_with(|| self.value_of_entry(slot, palette[index]))
                })
            }
        }
    }

    fn value_of_entry(&mut self, slot: u8, rgba: [u8; 4]) -> u32 {
        let color = Color::from_rgba8(rgba);
        let is_ours = self.palette.entries.get(usize::from(slot)) == Some(&rgba);
        if !is_ours || (color == Color::CLEAR && self.by_color.contains_key(&color)) {
            return self.value_of_color(color);
        }
        match self.by_slot.get(&slot) {
            Some(&value) => value,
            None => self.push(color, Some(slot)),
        }
    }

    fn value_of_color(&mut self, color: Color) -> u32 {
        if let Some(&value) = self.by_color.get(&color) {
            return value;
        }
        let slot = (self.palette.entries.iter()).position(|&rgba| Color::from_rgba8(rgba) == color);
        self.push(color, slot.map(|slot| slot as u8))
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
        self.palette.colors[value as usize].to_string()
    }

    fn parse(&self, text: &str) -> Result<Vec<u32>> {
        let wanted: Color = text.parse()?;
        let colors = &self.palette.colors;
        let matching = |matches: &dyn Fn(Color) -> bool| -> Vec<u32> {
            (0..colors.len() as u32).filter(|&value| matches(colors[value as usize])).collect()
        };
        let mut values = matching(&|color| color == wanted);
        if values.is_empty() && wanted.fits_8_bits() {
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
        self.palette.colors[value as usize] == Color::CLEAR
    }

    fn palette(&self) -> Option<Palette> {
        Some(self.palette.clone())
    }

    fn voxels(&self) -> Option<Voxels> {
        self.is_voxels.then(|| Voxels::pictured(self.palette.clone()))
    }
}

impl Codec for PictureLegend {
    fn read(&mut self, assets: &Assets, path: &Path, format: Format, role: Role) -> Result<Grid> {
        match format {
            _ if format.is_picture() && self.is_voxels && role == Role::Finished => bail!(
                "{} is a view of voxels, which hides most of them; use the .vox, .csv or .json file",
                path.display()
            ),
            _ if format.is_picture() => {
                Ok(self.add(&Picture::read(assets, path, role.max_cells())?))
            }
            Format::Vox => {
                let scene = vox::read(assets, path, role.max_cells())?;
                if self.palette.colors.is_empty() {
                    (self.is_voxels, self.palette.materials) = (true, scene.materials);
                }
                self.warnings.extend(scene.warning);
                Ok(self.add(&scene.picture))
            }
            Format::Csv | Format::Json => {
                let levels = if self.is_voxels { Levels::Any } else { Levels::One };
                let value_of = |name: &str| {
                    Ok(self.value_of_color(match name.trim() {
                        "" => Color::CLEAR,
                        name => name.parse()?,
                    }))
                };
                Ok(table::read(assets, path, format, (role, levels), value_of)?.0)
            }
            _ => bail!(
                "{} is {format}, but the sample is {kind}; use {kind} here too",
                path.display(),
                kind = if self.is_voxels { "a voxel model" } else { "a picture" }
            ),
        }
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn blank(&mut self) -> u32 {
        self.value_of_color(Color::CLEAR)
    }
}
