//! The legend of LDtk levels. A value is a stack: what a cell holds on each layer, and entities.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;
use serde_json::Value;

use super::defs::{LayerDef, LayerType};
use super::project::{Level, Project, entities_of, text};
use crate::formats::codec::{Codec, Exporter, Role};
use crate::formats::layered::{Stacks, quoted};
use crate::formats::values::{Art, Kind, Legend, MapPainter, Rows};
use crate::formats::{Assets, Format, table};
use crate::geometry::Pose;
use crate::{Grid, Orientation, Symmetry};

/// A tile's number is one more than its id, with LDtk's flips from this bit up.
pub const FLIP_SHIFT: u32 = 30;

/// What a layer holds in one of our cells: for each of its own cells there, row by row, the IntGrid
/// value or the numbers of the stacked tiles.
pub type Contents = Vec<Vec<u32>>;

#[derive(Clone, Default)]
pub struct LdtkLevels {
    pub(super) wanted_layers: Vec<String>,
    pub(super) wanted_levels: Vec<String>,
    pub(super) stacks: Stacks,
    /// For each layer of the stacks, the index of its definition.
    pub(super) layers: Vec<usize>,
    /// The side of a cell in pixels, which holds whole cells of each of those layers.
    pub(super) cell: usize,
    /// A layer's number in a stack is one more than an index into this, or 0 for nothing.
    contents: IndexSet<Contents, ahash::RandomState>,
    /// For each look of an entity, its layer and what its copies are made from.
    pub(super) bodies: Vec<(usize, Value)>,
    /// The first level that was read, and the latest after it.
    pub(super) files: [Option<(Arc<Project>, usize)>; 2],
}

impl LdtkLevels {
    /// Learns the named layers of the named levels. No names stand for all.
    pub fn new(layers: &[String], levels: &[String]) -> Self {
        Self { wanted_layers: layers.to_vec(), wanted_levels: levels.to_vec(), ..Self::default() }
    }

    /// The level that outputs change, or else that new ones take their settings from.
    pub(super) fn model(&self) -> (&Project, &Level) {
        let latest = self.files[1]
            .as_ref()
            .filter(|_| self.stacks.base.as_ref().is_some_and(|base| !base.is_first));
        let (project, index) = latest.or(self.files[0].as_ref()).expect("a sample is read first");
        (project, &project.levels[*index])
    }

    pub(super) fn is_wanted(&self, def: &LayerDef) -> bool {
        self.wanted_layers.is_empty() || self.wanted_layers.contains(&def.identifier)
    }

    pub(super) fn def(&self, layer: usize) -> &LayerDef {
        &self.model().0.defs.layers[self.layers[layer]]
    }

    /// How many of a layer's own cells lie along one side of ours.
    pub(super) fn split(&self, layer: usize) -> usize {
        self.cell / usize::from(self.def(layer).grid_size)
    }

    pub(super) fn contents(&self, number: u32) -> &[Vec<u32>] {
        self.contents.get_index((number as usize).wrapping_sub(1)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn number(&mut self, contents: Contents) -> u32 {
        if contents.iter().all(Vec::is_empty) {
            0
        } else {
            self.contents.insert_full(contents).0 as u32 + 1
        }
    }

    /// The stack that [`Legend::name`] spells this way, if it has the right number of parts.
    fn stack_named(&self, name: &str) -> Option<Vec<Contents>> {
        if matches!(name.trim(), "" | "?" | "0") {
            return Some(vec![Vec::new(); self.layers.len()]);
        }
        let cell = |text: &str| {
            text.split('&').filter(|it| it.trim() != "0").map(|it| it.trim().parse().ok()).collect()
        };
        let stack: Vec<Contents> = name
            .split('+')
            .map(|part| part.split('/').map(cell).collect())
            .collect::<Option<_>>()?;
        let fits = |(layer, contents): (usize, &Contents)| {
            contents.len() == self.split(layer).pow(2) || contents[..] == [Vec::<u32>::new()]
        };
        (stack.len() == self.layers.len() && stack.iter().enumerate().all(fits)).then_some(stack)
    }

    /// Whether a number of a layer is what `name` says: a number, or an IntGrid value's identifier. As
    /// a property, `name` may also be that of the value's group, or a tag of the tile.
    fn is_called(&self, layer: usize, number: u32, name: &str, is_property: bool) -> bool {
        let (def, (project, level), plain) =
            (self.def(layer), self.model(), number % (1 << FLIP_SHIFT));
        let is_name = |identifier: &Option<String>| identifier.as_deref() == Some(name);
        let value = def.int_grid_values.iter().find(|value| value.value == number);
        let tags = project
            .tileset(level.layers[self.layers[layer]].tileset)
            .map_or(&[][..], |set| &set.enum_tags);
        match value {
            Some(value) if is_name(&value.identifier) => true,
            _ if !is_property => {
                name.parse().is_ok_and(|wanted: u32| wanted == number || wanted == plain)
            }
            Some(value) => def
                .int_grid_values_groups
                .iter()
                .any(|group| group.uid == value.group_uid && is_name(&group.identifier)),
            None => tags.iter().any(|tag| {
                tag.enum_value_id == name && tag.tile_ids.contains(&plain.wrapping_sub(1))
            }),
        }
    }
}

impl Legend for LdtkLevels {
    fn kind(&self) -> Kind {
        Kind::Tiles
    }

    fn len(&self) -> usize {
        self.stacks.len()
    }

    /// `+` parts the layers, `/` the cells of a finer layer, and `&` stacked tiles.
    fn name(&self, value: u32) -> String {
        let join = |parts: Vec<String>, mark| {
            if parts.is_empty() { "0".to_owned() } else { parts.join(mark) }
        };
        let cell = |numbers: &Vec<u32>| join(numbers.iter().map(u32::to_string).collect(), "&");
        let layer = |&number: &u32| join(self.contents(number).iter().map(cell).collect(), "/");
        join(self.stacks.tiles(value).iter().map(layer).collect(), "+")
    }

    fn parse(&self, text: &str) -> Result<Vec<u32>> {
        let (property, all) =
            (self.stacks.after("property", text), Vec::from_iter(0..self.layers.len()));
        let (layers, name) = match text.rsplit_once(':') {
            Some((layer, name)) if property.is_none() => (self.stacks.layers_named(layer)?, name),
            _ => (all, property.unwrap_or(text)),
        };
        let values = self.stacks.select(|value| {
            let tiles = self.stacks.tiles(value);
            let holds = |&layer: &usize| {
                self.contents(tiles[layer])
                    .iter()
                    .flatten()
                    .any(|&number| self.is_called(layer, number, name, property.is_some()))
            };
            self.name(value) == text
                || if name == "0" {
                    layers.iter().all(|&layer| tiles[layer] == 0)
                } else {
                    layers.iter().any(holds)
                }
        });
        let known = (0..self.layers.len())
            .flat_map(|layer| &self.def(layer).int_grid_values)
            .filter_map(|value| value.identifier.as_ref());
        ensure!(
            !values.is_empty(),
            "no cell of the sample is {text}; give an IntGrid value by its number or name ({}), or a tile by its id plus 1",
            quoted(known)
        );
        Ok(values)
    }

    fn is_free(&self, value: u32) -> bool {
        self.stacks.is_empty(value)
    }

    fn art(&self) -> Result<Option<Art>> {
        self.swatches().map(Some)
    }

    fn map_painter(&self) -> Option<MapPainter> {
        let levels = self.clone();
        Some(Box::new(move |map| levels.paint(map)))
    }
}

impl Codec for LdtkLevels {
    fn read(&mut self, assets: &Assets, path: &Path, format: Format, role: Role) -> Result<Grid> {
        match format {
            Format::Ldtk => {
                self.read_levels(assets, path, role)?.pop().context("no level was read")
            }
            Format::Csv | Format::Json if self.files[0].is_some() => {
                self.files[1] = None;
                self.stacks.forget_latest();
                table::read_flat(assets, path, format, role, |name| {
                    let stack = self.stack_named(name).with_context(|| {
                        format!(
                            "{name:?} is not a number for each of the layers {}; join them with +",
                            quoted(&self.stacks.layers)
                        )
                    })?;
                    let numbers =
                        Vec::from_iter(stack.into_iter().map(|contents| self.number(contents)));
                    Ok(self.stacks.add(&numbers))
                })
            }
            _ => bail!(
                "{} cannot be read as an LDtk level; use a .ldtk, .csv or .json file",
                path.display()
            ),
        }
    }

    fn read_samples(&mut self, assets: &Assets, path: &Path, format: Format) -> Result<Vec<Grid>> {
        match format {
            Format::Ldtk => self.read_levels(assets, path, Role::Sample),
            _ => Ok(vec![self.read(assets, path, format, Role::Sample)?]),
        }
    }

    fn blank(&mut self) -> u32 {
        self.stacks.add(&vec![0; self.layers.len()])
    }

    fn check_symmetry(&self, symmetry: Symmetry) -> Result<()> {
        ensure!(
            !symmetry.turns(),
            "LDtk cannot turn tiles and entities; use --symmetry mirror or none"
        );
        Ok(())
    }

    fn orientations(&mut self) -> Vec<Orientation> {
        let mut orientations = Vec::new();
        // The list grows until it holds the mirror image of every stack.
        while orientations.len() < self.len() {
            let value = orientations.len() as u32;
            let mut tiles = self.stacks.tiles(value).to_vec();
            for (layer, number) in tiles.iter_mut().enumerate() {
                let (mut contents, flip) = (
                    self.contents(*number).to_vec(),
                    u32::from(self.def(layer).r#type == LayerType::Tiles),
                );
                contents.chunks_mut(self.split(layer)).for_each(<[_]>::reverse);
                contents.iter_mut().flatten().for_each(|tile| *tile ^= flip << FLIP_SHIFT);
                *number = self.number(contents);
            }
            let mirrored = self.stacks.add_posed(value, &tiles, Pose::new(0, true));
            orientations.push(Orientation { value, turned: value, mirrored });
        }
        orientations
    }

    fn layered(&self) -> Option<&Stacks> {
        Some(&self.stacks)
    }

    fn layered_mut(&mut self) -> Option<&mut Stacks> {
        Some(&mut self.stacks)
    }

    fn objects(&self, map: &dyn Rows) -> Vec<Value> {
        let (project, _) = self.model();
        let level = self.placed_level(map, &mut super::write::Ids::new(project, &[]));
        let with_layer = |(layer, entity): (usize, &Value)| {
            let mut entity = entity.clone();
            entity["layer"] = project.defs.layers[layer].identifier.as_str().into();
            entity
        };
        entities_of(&level).map(with_layer).collect()
    }

    fn warnings(&self) -> Vec<String> {
        let (project, mut warnings) = (self.model().0, self.stacks.warnings());
        let limited = project
            .defs
            .entities
            .iter()
            .filter(|def| def.max_count > 0 && def.limit_scope == "PerWorld");
        let is_used = |name: &&String| {
            self.bodies.iter().any(|(_, body)| text(&body["__identifier"]) == *name)
        };
        for name in limited
            .map(|def| &def.identifier)
            .filter(is_used)
            .filter(|_| self.stacks.base.is_none())
        {
            warnings.push(format!(
                "the project limits {name} per world, so a new level has one only if a flag asks, such as --count object:{name}=1"
            ));
        }
        warnings
    }

    fn exporter(&self, format: Format) -> Option<&dyn Exporter> {
        (format == Format::Ldtk).then_some(self)
    }
}
