//! Builds a level from an output: its layers with their auto-layer tiles, and its entities.

use ahash::AHashSet;
use anyhow::Result;
use serde_json::{Value, json};

use super::defs::{Layer, LayerType, Tile, opaque};
use super::legend::{FLIP_SHIFT, LdtkLevels};
use super::project::{items, text};
use super::write::Ids;
use super::{entities, rules};
use crate::Size;
use crate::formats::values::Rows;

/// The cells in all layers of a level, or of the levels that are learned.
pub const MAX_CELLS: usize = 1 << 22;
/// A rule sees this many cells to each side.
const RULE_REACH: i64 = 4;

impl LdtkLevels {
    /// The cells that the learned layers have in a level of `size`.
    pub(super) fn own_cells(&self, size: Size) -> usize {
        size.cells()
            .saturating_mul((0..self.layers.len()).map(|layer| self.split(layer).pow(2)).sum())
    }

    /// Whether a map of this size is the model level with a part changed, and not a new level.
    pub(super) fn replaces_model(&self, size: Size) -> bool {
        self.has_base() && self.size_of(self.model().1) == size
    }

    pub(super) fn has_base(&self) -> bool {
        self.stacks.base.as_ref().is_some_and(|base| base.is_first || self.files[1].is_some())
    }

    /// The columns and rows of a layer in a level of `size`.
    fn extent(&self, index: usize, size: Size) -> [u16; 2] {
        let ((project, model), sides) = (self.model(), [size.width, size.height]);
        if self.replaces_model(size) {
            return [model.layers[index].columns, model.layers[index].rows];
        }
        sides.map(|side| {
            (side * self.cell)
                .div_ceil(project.defs.layers[index].grid_size.into())
                .min(u16::MAX.into()) as u16
        })
    }

    /// The IntGrid values and tiles of a map, in the order of the definitions.
    pub(super) fn drawn_layers(&self, map: &dyn Rows) -> Vec<Layer> {
        let ((project, model), size) = (self.model(), map.size());
        let layer = |(index, old): (usize, &Layer)| {
            let ([columns, rows], def) = (self.extent(index, size), &project.defs.layers[index]);
            let mut layer = Layer {
                columns,
                rows,
                tileset: old.tileset,
                seed: old.seed,
                optional_rules: old.optional_rules.clone(),
                ..Layer::default()
            };
            if def.r#type == LayerType::IntGrid {
                layer.int_grid_csv = vec![0; usize::from(columns) * usize::from(rows)];
            }
            if self.replaces_model(size) {
                layer.auto_layer_tiles.clone_from(&old.auto_layer_tiles);
                if !self.layers.contains(&index) {
                    (layer.int_grid_csv, layer.grid_tiles) =
                        (old.int_grid_csv.clone(), old.grid_tiles.clone());
                }
            }
            layer
        };
        let mut layers = Vec::from_iter(model.layers.iter().enumerate().map(layer));
        for (own, &index) in self.layers.iter().enumerate() {
            let (layer, split, grid) =
                (&mut layers[index], self.split(own), i64::from(self.def(own).grid_size));
            let tileset = project.tileset(layer.tileset);
            for y in 0..usize::from(layer.rows).min(size.height * split) {
                let row = map.row(y / split, 0);
                for x in 0..usize::from(layer.columns).min(size.width * split) {
                    let contents = self.contents(self.stacks.tiles(row[x / split])[own]);
                    let cell = y * usize::from(layer.columns) + x;
                    for &number in contents.get(y % split * split + x % split).into_iter().flatten()
                    {
                        if let Some(value) = layer.int_grid_csv.get_mut(cell) {
                            *value = number;
                            continue;
                        }
                        let (t, f) = (
                            (number % (1 << FLIP_SHIFT)).saturating_sub(1),
                            (number >> FLIP_SHIFT) as u8,
                        );
                        let (px, src) = (
                            [x, y].map(|it| it as i64 * grid),
                            tileset.map_or([-1; 2], |set| set.source(t)),
                        );
                        layer.grid_tiles.push(Tile {
                            px,
                            src,
                            f,
                            t,
                            d: vec![cell as i64],
                            a: opaque(),
                        });
                    }
                }
            }
        }
        layers
    }

    /// The same with auto-layer tiles. A level that is changed keeps those far from any change.
    pub(super) fn finished_layers(&self, map: &dyn Rows) -> Result<Vec<Layer>> {
        let ((project, model), mut layers) = (self.model(), self.drawn_layers(map));
        let is_new = !self.replaces_model(map.size());
        for (index, def) in project
            .defs
            .layers
            .iter()
            .enumerate()
            .filter(|(_, def)| !def.auto_rule_groups.is_empty())
        {
            let source = project.layer(def.auto_source_layer_def_uid).unwrap_or(index);
            let mut due = AHashSet::new();
            for read in [Some(source), project.layer(def.auto_tiles_killed_by_other_layer_uid)]
                .into_iter()
                .flatten()
                .filter(|_| !is_new)
            {
                let [old, new] = [&model.layers[read], &layers[read]].map(|layer| {
                    let tiles = layer
                        .grid_tiles
                        .iter()
                        .filter_map(|tile| Some((i64::from(*tile.d.first()? as i32), 0)));
                    AHashSet::from_iter((0..).zip(layer.int_grid_csv.iter().copied()).chain(tiles))
                });
                let (columns, reach) =
                    (i64::from(layers[read].columns).max(1), -RULE_REACH..=RULE_REACH);
                for (cell, _) in old.symmetric_difference(&new) {
                    due.extend(reach.clone().flat_map(|y| {
                        reach.clone().map(move |x| [cell % columns + x, cell / columns + y])
                    }));
                }
            }
            layers[index].auto_layer_tiles =
                rules::auto_tiles(project, (&model.json, &layers), index, &|at| {
                    is_new || due.contains(&at)
                })?;
        }
        Ok(layers)
    }

    /// The model level with the map's size and entities, and new ids unless it replaces that level.
    pub(super) fn placed_level(&self, map: &dyn Rows, ids: &mut Ids) -> Value {
        let ((project, model), size) = (self.model(), map.size());
        let (mut level, is_new) = (model.json.clone(), !self.replaces_model(size));
        if is_new {
            (level["iid"], level["uid"]) = (ids.iid().into(), ids.uid().into());
            (level["pxWid"], level["pxHei"]) =
                ((size.width * self.cell).into(), (size.height * self.cell).into());
        }
        for (index, def) in project.defs.layers.iter().enumerate() {
            let (uid, [columns, rows]) = (level["uid"].clone(), self.extent(index, size));
            let layer = &mut level["layerInstances"][index];
            if is_new {
                let own = json!({
                    "iid": ids.iid(), "levelId": uid, "__cWid": columns, "__cHei": rows, "pxOffsetX": 0, "pxOffsetY": 0,
                    "__pxTotalOffsetX": def.px_offset_x, "__pxTotalOffsetY": def.px_offset_y,
                });
                own.as_object()
                    .into_iter()
                    .flatten()
                    .for_each(|(key, value)| layer[key] = value.clone());
            }
            if is_new || self.is_wanted(def) {
                layer["entityInstances"] = json!([]);
            }
        }

        let (placed, originals) = (
            self.stacks.place(map),
            if is_new { Vec::new() } else { self.entities(project, model) },
        );
        let (mut made, mut references) = (Vec::new(), Vec::new());
        for object in &placed {
            let original = object.original.and_then(|index| originals.get(index));
            let (layer, body) = &self.bodies[object.look];
            let mut entity = original.map_or(body, |(_, entity)| entity).clone();
            let (grid, cells) = (
                project.defs.layers[*layer].grid_size.into(),
                self.extent(*layer, size).map(i64::from),
            );
            entities::reshape(&mut entity, &object.shape, grid, cells);
            let is_inside = (0..2).all(|axis| {
                entity["px"][axis].as_i64().is_some_and(|px| (0..=cells[axis] * grid).contains(&px))
            });
            if original.is_none() {
                entity["iid"] = ids.iid().into();
            }
            references.push((original.is_some() || is_inside).then(|| {
                json!({
                    "entityIid": entity["iid"], "layerIid": level["layerInstances"][*layer]["iid"],
                    "levelIid": level["iid"], "worldIid": project.world_iid(model),
                })
            }));
            made.push((*layer, entity));
        }
        let learned = AHashSet::from_iter(originals.iter().map(|(_, entity)| text(&entity["iid"])));
        for ((object, (layer, mut entity)), _) in
            placed.iter().zip(made).zip(&references).filter(|(_, it)| it.is_some())
        {
            let mut links = object.links.iter();
            entities::change_fields(&mut entity, "EntityRef", &mut |old| {
                if *old != true && !learned.contains(text(&old["entityIid"])) {
                    return old.clone();
                }
                links.next().and_then(|&target| references[target?].clone()).unwrap_or_default()
            });
            if let Some(list) = level["layerInstances"][layer]["entityInstances"].as_array_mut() {
                list.push(entity);
            }
        }
        level
    }

    /// The whole level.
    pub(super) fn level(&self, map: &dyn Rows, ids: &mut Ids) -> Result<Value> {
        let mut level = self.placed_level(map, ids);
        for (index, layer) in self.finished_layers(map)?.into_iter().enumerate() {
            let json = &mut level["layerInstances"][index];
            json["intGridCsv"] = layer.int_grid_csv.into();
            for (key, tiles) in
                [("gridTiles", layer.grid_tiles), ("autoLayerTiles", layer.auto_layer_tiles)]
            {
                json[key] = serde_json::to_value(tiles)?;
            }
            // A project may ask for its cells in the form of LDtk 0.7 as well.
            if json["intGrid"].is_array() {
                let cells = items(&json["intGridCsv"])
                    .iter()
                    .enumerate()
                    .filter_map(|(cell, value)| Some((cell, value.as_u64()?.checked_sub(1)?)));
                json["intGrid"] =
                    cells.map(|(cell, value)| json!({ "coordId": cell, "v": value })).collect();
            }
        }
        Ok(level)
    }
}
