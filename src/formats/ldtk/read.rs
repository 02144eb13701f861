//! Picks the levels and layers of a project, and reads them as stacks.

use std::path::Path;
use std::sync::Arc;

use ahash::AHashSet;
use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;
use serde_json::Value;

use super::defs::{Layer, LayerDef};
use super::entities;
use super::legend::{FLIP_SHIFT, LdtkLevels};
use super::level::MAX_CELLS;
use super::project::{Level, Project, entities_of};
use crate::formats::Assets;
use crate::formats::codec::Role;
use crate::formats::layered::{Map, quoted};
use crate::formats::values::CellShape;
use crate::{Grid, Size};

/// The most cells of a layer's own along one side of ours.
const MAX_SPLIT: usize = 16;

impl LdtkLevels {
    /// The indices of the levels to learn from.
    fn pick_levels(&self, project: &Project) -> Result<Vec<usize>> {
        let (all, mut picked) =
            (0..project.levels.len(), IndexSet::<_, ahash::RandomState>::default());
        for name in &self.wanted_levels {
            let is_named =
                |level: &Level| level.name() == name || project.world(level)["identifier"] == *name;
            let named =
                Vec::from_iter(all.clone().filter(|&index| is_named(&project.levels[index])));
            ensure!(
                !named.is_empty(),
                "{} has no level or world {name:?}; give --level one of {}",
                project.path.display(),
                quoted(project.levels.iter().map(Level::name))
            );
            picked.extend(named);
        }
        let is_drawn = |&index: &usize| project.levels[index].layers.iter().any(has_cells);
        let picked = if self.wanted_levels.is_empty() {
            all.filter(is_drawn).collect()
        } else {
            Vec::from_iter(picked)
        };
        ensure!(
            !picked.is_empty(),
            "{}: nothing is drawn on an IntGrid or tile layer; draw a level first",
            project.path.display()
        );
        Ok(picked)
    }

    /// Decides the layers and the size of a cell.
    fn start(&mut self, project: &Arc<Project>, picked: &[usize]) -> Result<()> {
        let (name, defs) = (project.path.display(), &project.defs.layers);
        if let Some(absent) =
            self.wanted_layers.iter().find(|&name| defs.iter().all(|def| def.identifier != *name))
        {
            bail!(
                "{name} has no layer {absent:?}; give --layer one of {}",
                quoted(defs.iter().map(|def| &def.identifier))
            );
        }
        let is_drawn = |layer: usize| {
            picked.iter().any(|&level| has_cells(&project.levels[level].layers[layer]))
        };
        self.layers = (0..defs.len())
            .rev()
            .filter(|&layer| self.is_wanted(&defs[layer]) && is_drawn(layer))
            .collect();
        let grids =
            Vec::from_iter(self.layers.iter().map(|&layer| usize::from(defs[layer].grid_size)));
        let finest = grids.iter().min().with_context(|| format!("{name}: nothing is drawn on the chosen layers and levels; pick others with --layer or --level"))?;
        let mut sides = (1..=MAX_SPLIT).map(|split| split * finest);
        self.cell = sides.find(|side| grids.iter().all(|grid| side % grid == 0)).with_context(|| {
            format!("{name}: layers with grids of {grids:?} pixels share no cell of up to {MAX_SPLIT} times the finest; pick some with --layer")
        })?;
        self.stacks.layers =
            self.layers.iter().map(|&layer| entities::path_of(&defs[layer].identifier)).collect();
        for def in project.defs.entities.iter().filter(|def| def.max_count > 0) {
            let most = if def.limit_scope == "PerWorld" { 0 } else { def.max_count };
            self.stacks.objects.limit(&def.identifier, usize::from(most == 1)..=most);
        }
        self.files[0] = Some((project.clone(), picked[0]));
        Ok(())
    }

    pub(super) fn read_levels(
        &mut self,
        assets: &Assets,
        path: &Path,
        role: Role,
    ) -> Result<Vec<Grid>> {
        let project = Arc::new(Project::load(assets, path)?);
        let mut picked = if role == Role::Sample {
            self.pick_levels(&project)?
        } else {
            vec![self.made_in(&project)]
        };
        if self.files[0].is_none() {
            self.start(&project, &picked)?;
        }
        let (first, model) = self.files[0].clone().expect("it has just been set");
        let (ours, theirs) = (&first.defs, &project.defs);
        let key = |def: &LayerDef| (def.uid, def.grid_size, def.r#type);
        ensure!(
            ours.layers.iter().map(key).eq(theirs.layers.iter().map(key)),
            "{} defines other layers than {}; use levels of one project",
            path.display(),
            first.path.display()
        );
        let has_other_tiles = |&level: &usize| {
            let differs = |own: &Layer, model: &Layer| {
                own.tileset != model.tileset && !own.grid_tiles.is_empty()
            };
            self.layers.iter().any(|&layer| {
                differs(&project.levels[level].layers[layer], &first.levels[model].layers[layer])
            })
        };
        for level in Vec::from_iter(
            picked.extract_if(.., |level| role == Role::Sample && has_other_tiles(level)),
        ) {
            self.stacks.warn(format!(
                "{}: level {:?} is not learned, because it has another tile set than the first; pick it with --level",
                path.display(),
                project.levels[level].name()
            ));
        }
        let (needed, mut cells) = (entities::needed(&project), 0);
        let read = |index: usize| {
            self.files[1] = Some((project.clone(), index));
            self.read_level(&project, &project.levels[index], role, (&needed, &mut cells))
        };
        picked.into_iter().map(read).collect()
    }

    /// The level that stands for a whole project as a template or an output: the last that the
    /// samples' project lacks, or else the first sample.
    fn made_in(&self, project: &Project) -> usize {
        let Some((first, model)) = &self.files[0] else { return 0 };
        let is_new =
            |level: &Level| first.levels.iter().all(|old| old.json["iid"] != level.json["iid"]);
        let is_model = |level: &Level| level.json["iid"] == first.levels[*model].json["iid"];
        project
            .levels
            .iter()
            .rposition(is_new)
            .or(project.levels.iter().position(is_model))
            .unwrap_or(0)
    }

    /// The columns and rows of our cells that a level has.
    pub(super) fn size_of(&self, level: &Level) -> Size {
        let side = |side: fn(&Layer) -> u16| {
            let cells = |(layer, &index): (usize, &usize)| {
                usize::from(side(&level.layers[index])).div_ceil(self.split(layer))
            };
            self.layers.iter().enumerate().map(cells).max().unwrap_or(0)
        };
        Size::new(side(|layer| layer.columns), side(|layer| layer.rows))
    }

    /// `cells` counts those that have been read of the project.
    fn read_level(
        &mut self,
        project: &Project,
        level: &Level,
        role: Role,
        (needed, cells): (&AHashSet<String>, &mut usize),
    ) -> Result<Grid> {
        let (name, size) =
            (format!("{}, level {:?}", project.path.display(), level.name()), self.size_of(level));
        *cells = cells.saturating_add(self.own_cells(size));
        ensure!(
            size.cells() > 0 && *cells <= MAX_CELLS,
            "{name} is {size}, but the levels must have from 1 to {} cells in all their layers; pick some with --level",
            MAX_CELLS
        );
        let mut grids = Vec::new();
        for layer in 0..self.layers.len() {
            let (own, split) = (&level.layers[self.layers[layer]], self.split(layer));
            let mut contents = vec![vec![Vec::new(); split * split]; size.cells()];
            let values =
                own.int_grid_csv.iter().copied().enumerate().filter(|&(_, value)| value != 0);
            let tiles = own.grid_tiles.iter().filter_map(|tile| {
                Some((
                    *tile.d.first()? as usize,
                    (tile.t % (1 << (FLIP_SHIFT - 1)) + 1) | (u32::from(tile.f) << FLIP_SHIFT),
                ))
            });
            let columns = usize::from(own.columns);
            for (cell, number) in
                values.chain(tiles).filter(|&(cell, _)| cell < columns * usize::from(own.rows))
            {
                let (x, y) = (cell % columns, cell / columns);
                contents[y / split * size.width + x / split][y % split * split + x % split]
                    .push(number);
            }
            grids.push(Grid::new(
                size,
                contents.into_iter().map(|contents| self.number(contents)).collect(),
            )?);
        }
        let learned = self.entities(project, level);
        let objects =
            entities::read(project, &learned, needed, (&mut self.stacks.objects, &mut self.bodies));
        let (cell, layers) = (
            CellShape::orthogonal((self.cell as u32, self.cell as u32)),
            grids.iter().map(Some).collect(),
        );
        self.stacks.add_map(&Map {
            name,
            size,
            cell,
            layers,
            objects,
            is_sample: role == Role::Sample,
        })
    }

    /// The entities of the chosen layers, each with the index of its layer.
    pub(super) fn entities<'a>(
        &self,
        project: &Project,
        level: &'a Level,
    ) -> Vec<(usize, &'a Value)> {
        entities_of(&level.json)
            .filter(|&(layer, _)| self.is_wanted(&project.defs.layers[layer]))
            .collect()
    }
}

fn has_cells(layer: &Layer) -> bool {
    !layer.grid_tiles.is_empty() || layer.int_grid_csv.iter().any(|&value| value != 0)
}
