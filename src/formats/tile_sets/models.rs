//! The voxel models of a set's tiles.

use std::path::Path;
use std::sync::Arc;

use ahash::AHashMap;
use anyhow::{Result, ensure};

use crate::formats::values::{Color, Palette, Voxels};
use crate::formats::{Assets, vox};
use crate::grid::{Grid, Position, Size};
use crate::tileset::Pose;

/// The most voxels in one model: 128 cubed.
const MAX_MODEL_VOXELS: usize = 1 << 21;
/// The most voxels in the models of all variants together.
const MAX_VOXELS: usize = 1 << 26;

/// Loads the models of one set. A voxel is an index into one list of colours, where 0 is clear.
pub struct Models {
    /// The size of the first model, which all must share.
    size: Option<Size>,
    colors: Vec<Color>,
    indices: AHashMap<Color, u32>,
    voxels: usize,
}

impl Models {
    pub fn new() -> Self {
        let indices = AHashMap::from([(Color::CLEAR, 0)]);
        Self { size: None, colors: vec![Color::CLEAR], indices, voxels: 0 }
    }

    fn index(&mut self, color: Color) -> u32 {
        *self.indices.entry(color).or_insert_with(|| {
            self.colors.push(color);
            self.colors.len() as u32 - 1
        })
    }

    fn spend(&mut self, size: Size) -> Result<()> {
        self.voxels += size.cells();
        ensure!(
            self.voxels <= MAX_VOXELS,
            "the variants' models go over the limit of {MAX_VOXELS} voxels here; use smaller or fewer ones"
        );
        Ok(())
    }

    /// A file's model in each of these poses, and its commonest colour.
    pub fn load(
        &mut self,
        assets: &Assets,
        path: &Path,
        poses: &[Pose],
    ) -> Result<(Vec<Arc<Grid>>, Color)> {
        let colors = vox::read(assets, path, MAX_MODEL_VOXELS)?.picture.map(|color| color);
        let (name, size) = (path.display(), colors.size());
        let first = *self.size.get_or_insert(size);
        ensure!(
            size == first,
            "{name} is {size}, but the set's first model is {first}; give all the same size"
        );
        ensure!(
            size.width == size.height || poses.iter().all(|pose| pose.turns() % 2 == 0),
            "{name} is {size}, so it cannot turn in its cell; make it as long as it is wide"
        );
        let drawn = colors.map(|&color| self.index(color));
        let mut counts = vec![0; self.colors.len()];
        drawn.cells().iter().for_each(|&index| counts[index as usize] += 1);
        let shown = (1..counts.len()).filter(|&index| counts[index] > 0);
        let commonest = self.colors[shown.max_by_key(|&index| counts[index]).unwrap_or(0)];
        let posed = |&pose: &Pose| {
            self.spend(size)?;
            Ok(Arc::new(Grid::from_fn(size, |at| drawn[source(at, size, pose)])))
        };
        Ok((poses.iter().map(posed).collect::<Result<_>>()?, commonest))
    }

    /// The voxels of all values, and then of an empty one. A value without a model is a block of
    /// its colour. `None` if none has a model.
    pub fn finish(
        mut self,
        models: Vec<Option<Arc<Grid>>>,
        colors: &[Color],
    ) -> Result<Option<Voxels>> {
        let Some(size) = self.size else { return Ok(None) };
        let mut blocks = AHashMap::<u32, Arc<Grid>>::new();
        let mut all = Vec::new();
        for (model, &color) in models.into_iter().zip(colors).chain([(None, &Color::CLEAR)]) {
            let index = self.index(color);
            if model.is_none() && !blocks.contains_key(&index) {
                self.spend(size)?;
                blocks.insert(index, Arc::new(Grid::from_fn(size, |_| index)));
            }
            all.push(model.unwrap_or_else(|| blocks[&index].clone()));
        }
        let palette = Palette { colors: self.colors, ..Palette::default() };
        Ok(Some(Voxels { models: all, ..Voxels::pictured(palette) }))
    }
}

/// Where the voxel was drawn that a pose brings to `at`.
fn source(at: Position, size: Size, pose: Pose) -> Position {
    let (last_x, last_y) = (size.width - 1, size.height - 1);
    let x = if pose.is_mirrored() { last_x - at.x } else { at.x };
    let (x, y) = match pose.turns() {
        0 => (x, at.y),
        1 => (last_y - at.y, x),
        2 => (last_x - x, last_y - at.y),
        _ => (at.y, last_x - x),
    };
    Position { x, y, z: at.z }
}
