//! What the values of a map are as voxels.

use std::sync::Arc;

use super::{Color, Legend, Palette, Rows};
use crate::grid::{Grid, Size};

/// The names by which a text or a table says that nothing is there.
const AIR: [&str; 5] = ["", " ", ".", "0", "-1"];

#[derive(Clone, Default)]
pub struct Voxels {
    /// A transparent colour is empty space.
    pub palette: Palette,
    /// Each value's voxels, as indices into `palette.colors`. All have one size. If there are no
    /// models, each value is one voxel of its own colour.
    pub models: Vec<Arc<Grid>>,
    /// Whether a map is drawn as cubes, and not from the legend's colours or art.
    pub are_pictured: bool,
}

impl Voxels {
    /// One voxel for each value, drawn as a cube.
    pub fn pictured(palette: Palette) -> Self {
        Self { palette, models: Vec::new(), are_pictured: true }
    }

    /// Picks colours for values that have only names.
    pub fn of_names(legend: &dyn Legend) -> Self {
        let color = |value| match legend.name(value) {
            name if AIR.contains(&name.as_str()) => Color::CLEAR,
            name if name.starts_with('#') => name.parse().unwrap_or(Color::distinct(value)),
            _ => Color::distinct(value),
        };
        let colors = (0..legend.len() as u32).map(color).collect();
        Self::pictured(Palette { colors, ..Palette::default() })
    }

    /// The size of one cell in voxels.
    pub fn cell(&self) -> Size {
        self.models.first().map_or(Size::new(1, 1), |model| model.size())
    }

    /// The size in voxels of a map with this many cells.
    pub fn size(&self, map: Size) -> Size {
        let cell = self.cell();
        Size::layered(map.width * cell.width, map.height * cell.height, map.depth * cell.depth)
    }

    /// A row of a map's voxels, as indices into `palette.colors`.
    pub fn row(&self, map: &dyn Rows, y: usize, z: usize) -> Vec<u32> {
        let Size { height, depth, .. } = self.cell();
        let values = map.row(y / height, z / depth);
        if self.models.is_empty() {
            return values;
        }
        let part = |value: u32| self.models[value as usize].row(y % height, z % depth);
        values.into_iter().flat_map(part).copied().collect()
    }
}
