//! Reads pictures, voxel scenes and tables of colours into a legend of colours.

use std::path::Path;

use anyhow::{Result, bail};

use crate::Grid;
use crate::formats::codec::{Codec, Role};
use crate::formats::table::{self, Levels};
use crate::formats::values::{Color, Legend, Picture, PictureLegend};
use crate::formats::{Assets, Format, vox};

impl Codec for PictureLegend {
    fn read(&mut self, assets: &Assets, path: &Path, format: Format, role: Role) -> Result<Grid> {
        let name = path.display();
        match format {
            _ if format.is_picture() && self.is_voxels && role == Role::Finished => bail!(
                "{name} is a view of voxels, which hides most of them; use the .vox, .csv or .json file"
            ),
            _ if format.is_picture() => {
                Ok(self.add(&Picture::read(assets, path, role.max_cells())?))
            }
            Format::Vox => {
                let scene = vox::read(assets, path, role.max_cells())?;
                self.is_voxels |= self.len() == 0;
                self.warnings.extend(scene.warning);
                Ok(self.add_voxels(&scene.picture, scene.materials))
            }
            Format::Csv | Format::Json => {
                let levels = if self.is_voxels { Levels::Any } else { Levels::One };
                let value_of = |name: &str| match name.trim() {
                    "" => Ok(self.blank()),
                    name => Ok(self.add_color(name.parse()?)),
                };
                Ok(table::read(assets, path, format, (role, levels), value_of)?.0)
            }
            _ => bail!(
                "{name} is {format}, but the sample is {kind}; use {kind} here too",
                kind = if self.is_voxels { "a voxel model" } else { "a picture" }
            ),
        }
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn marker(&mut self) -> u32 {
        self.add_color(Color::MARKER)
    }

    fn twin(&mut self, value: u32) -> u32 {
        self.repeat(value)
    }

    fn blank(&mut self) -> u32 {
        self.add_color(Color::CLEAR)
    }
}
