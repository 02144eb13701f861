//! Reads maps of a set's tiles, and writes them as Tiled maps.

use std::path::{Path, PathBuf};

use ahash::AHashMap;
use anyhow::{Result, bail, ensure};

use super::legend::TileLegend;
use super::on_graph;
use crate::formats::codec::{Codec, Export, Exporter, Files, Role};
use crate::formats::table::{self, Levels};
use crate::formats::tiled::{self, AtlasIndex, NewMap, TiledMaps, gid};
use crate::formats::values::{Legend, Rows};
use crate::formats::{Assets, Format};
use crate::geometry::Tessellation;
use crate::{Grid, Position, Size};

impl TileLegend {
    /// Reads a map as it stands: a Tiled map's empty cells are blank.
    fn read_map(
        &mut self,
        assets: &Assets,
        path: &Path,
        format: Format,
        role: Role,
    ) -> Result<Grid> {
        match format {
            Format::Csv | Format::Json => {
                let (map, _) = table::read(assets, path, format, (role, self.levels()), |name| {
                    Ok(self.value_of(name, path))
                })?;
                if format == Format::Csv && self.may_hide_levels(&map) {
                    self.warnings.push(format!(
                        "{}: rows of empty fields are read as cells of level 0; if they separate levels, make them blank lines",
                        path.display()
                    ));
                }
                Ok(map)
            }
            Format::Txt => self.read_glyphs(assets, path, role),
            Format::Tmx | Format::Tmj => self.read_tiled(assets, path, format, role),
            _ => bail!(
                "{} is {format}, which does not name its tiles; use .csv, .json, .txt or .tmx",
                path.display()
            ),
        }
    }

    /// A blank line starts a level only if the set can have levels.
    fn levels(&self) -> Levels {
        if self.set.has_levels() { Levels::Any } else { Levels::One }
    }

    /// Whether a flat map has empty rows just where the set's levels would be separated. A spreadsheet
    /// saves a blank line that way.
    fn may_hide_levels(&self, map: &Grid) -> bool {
        let (size, levels) = (map.size(), self.set.depth());
        let step = (size.height + 1) / levels;
        let is_empty = |y: usize| map.row(y, 0).iter().all(|&value| self.is_free(value));
        (size.depth == 1 && levels > 1 && step > 1 && step * levels == size.height + 1)
            && (1..levels).all(|level| is_empty(level * step - 1))
    }

    /// Tiles on different levels may share a glyph.
    fn read_glyphs(&mut self, assets: &Assets, path: &Path, role: Role) -> Result<Grid> {
        let (drawn, _) = table::read(assets, path, Format::Txt, (role, self.levels()), |cell| {
            Ok(cell.parse::<char>()?.into())
        })?;
        let mut owners = AHashMap::<u32, Vec<u32>>::new();
        for (value, &glyph) in (0..).zip(&self.art.glyphs) {
            owners.entry(glyph.into()).or_default().push(value);
        }
        let mut known = AHashMap::new();
        let mut cells = Vec::with_capacity(drawn.cells().len());
        for at in drawn.size().positions() {
            let code = drawn[at];
            if let Some(&value) = known.get(&(code, at.z)) {
                cells.push(value);
                continue;
            }
            let glyph = char::from_u32(code).unwrap_or_default();
            let owners = owners.get(&code).map_or(&[][..], Vec::as_slice);
            let standing: Vec<u32> =
                owners.iter().copied().filter(|&value| self.set.may_stand(value, at.z)).collect();
            let value = match (&standing[..], owners) {
                ([], _) if glyph == ' ' => self.blank_value(),
                ([], []) => self.unknown_value(&glyph.to_string(), path),
                (&[value], _) | ([], &[value, ..]) => value,
                (&[first, second, ..], _) => bail!(
                    "{}: '{glyph}' at {at} may be \"{}\" or \"{}\"; write the map as .csv or .json, which name every tile",
                    path.display(),
                    self.name(first),
                    self.name(second),
                ),
            };
            known.insert((code, at.z), value);
            cells.push(value);
        }
        Ok(Grid::new(drawn.size(), cells)?)
    }

    fn read_tiled(
        &mut self,
        assets: &Assets,
        path: &Path,
        format: Format,
        role: Role,
    ) -> Result<Grid> {
        let mut maps = TiledMaps::without_objects();
        let stacks = maps.read(assets, path, format, role)?;
        let (drawn, wanted) = (maps.tessellation(), self.tessellation());
        ensure!(
            drawn == wanted,
            "{}: its cells are {drawn}, but the set's are {wanted}; change the map's orientation and stagger",
            path.display()
        );
        let index = AtlasIndex::new(self.art.cell_or_plain().size, self.art.sprites()?);
        let mut values = AHashMap::from([(gid::EMPTY, self.blank_value())]);
        for &number in (0..maps.len() as u32).flat_map(|value| maps.stack(value)) {
            let Some((tileset, id)) = maps.tile(number).filter(|_| !values.contains_key(&number))
            else {
                continue;
            };
            let (flips, recorded) = (number & !gid::INDEX, AtlasIndex::recorded_name(tileset, id));
            let value = match (&self.wang, recorded) {
                (Some(wang), _) if wang.tileset.is_same(assets, tileset) => {
                    self.set.all_values().find(|&value| self.number(value) == (id + 1) | flips)
                }
                (None, Some(name)) if flips == 0 => self.named_value(name),
                (None, None) if flips == 0 => index.find(tileset, id),
                _ => None,
            };
            let name = recorded.map_or(format!("tile {id} of {}", tileset.name()), str::to_owned);
            let name = name + if flips == 0 { "" } else { ", flipped" };
            // No output could hold such a tile, so a template would lose it.
            ensure!(
                value.is_some() || role != Role::Template || self.is_marker(&name),
                "{}: \"{name}\" is not a tile of the set; erase it there, or add it to the set",
                path.display()
            );
            values.insert(number, value.unwrap_or_else(|| self.unknown_value(&name, path)));
        }
        let Size { width, height, .. } = stacks.size();
        let size = Size::layered(width, height, maps.stack(0).len());
        let map =
            Grid::from_fn(size, |at| values[&maps.stack(stacks[Position::new(at.x, at.y)])[at.z]]);
        self.warnings.extend(maps.warnings());
        Ok(map)
    }

    /// The map with each level's empty cells as that level's air. A column that is empty where it
    /// cannot be air lies outside a mask, and stays blank.
    fn with_air(&self, map: &Grid) -> Grid {
        let blank = self.blank_value();
        let air = self.air_of_levels(map.size().depth);
        let solid = air.iter().position(Option::is_none);
        let is_outside = |at| solid.is_some_and(|z| map[Position { z, ..at }] == blank);
        Grid::from_fn(map.size(), |at| match map[at] {
            value if value == blank && !is_outside(at) => air[at.z].unwrap_or(blank),
            value => value,
        })
    }

    /// The air that each level of a Tiled map leaves empty. Any other air there is a transparent
    /// tile, so that the map reads back exactly.
    fn air_of_levels(&self, depth: usize) -> Vec<Option<u32>> {
        let air: Vec<u32> =
            self.set.all_values().filter(|&value| self.art.air[value as usize]).collect();
        (0..depth)
            .map(|z| air.iter().copied().find(|&value| self.set.may_stand(value, z)))
            .collect()
    }

    /// A value's number in a Tiled map.
    fn number(&self, value: u32) -> u32 {
        match &self.wang {
            _ if value >= self.blank_value() => gid::EMPTY,
            Some(wang) => wang.numbers[value as usize],
            None => value + 1,
        }
    }

    fn write_tiled(&self, map: &dyn Rows, to: Export) -> Result<Files> {
        let size = map.size();
        let air = self.air_of_levels(size.depth);
        let row = |z: usize, y: usize| {
            let number = |value| {
                if Some(value) == air[z] { gid::EMPTY } else { self.number(value) }
            };
            map.row(y, z).into_iter().map(number).collect()
        };
        let layers = (0..size.depth).map(|z| format!("Level {z}")).collect();
        let new = NewMap { size, cell: self.art.cell_or_plain(), layers, row: &row };
        match &self.wang {
            Some(wang) => tiled::write_over_tileset(&new, &wang.tileset, to),
            None => {
                let names = Vec::from_iter(self.set.all_values().map(|value| self.name(value)));
                tiled::write_with_atlas(&new, &self.art.sprites()?, &names, to)
            }
        }
    }
}

impl Codec for TileLegend {
    fn read(&mut self, assets: &Assets, path: &Path, format: Format, role: Role) -> Result<Grid> {
        if let Some(graph) = self.graph.clone() {
            return self.read_nodes(&graph, assets, path, format, role);
        }
        let grid = self.read_map(assets, path, format, role)?;
        let hides_air = role != Role::Template && self.exporter(format).is_some();
        Ok(if hides_air { self.with_air(&grid) } else { grid })
    }

    fn blank(&mut self) -> u32 {
        self.blank_value()
    }

    fn tessellation(&self) -> Tessellation {
        self.set.tessellation()
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn exporter(&self, format: Format) -> Option<&dyn Exporter> {
        (self.graph.is_some() || matches!(format, Format::Tmx | Format::Tmj)).then_some(self)
    }
}

impl Exporter for TileLegend {
    fn check_size(&self, size: Size, format: Format) -> Result<()> {
        if let Some(graph) = &self.graph {
            return on_graph::check_format(graph, format);
        }
        tiled::check_size(size, size.depth)
    }

    fn companions(&self, _: Format, path: &Path, _count: usize) -> Vec<PathBuf> {
        Vec::from_iter(
            (self.wang.is_none() && self.graph.is_none()).then(|| tiled::atlas_path(path)),
        )
    }

    fn export(&self, map: &dyn Rows, to: Export) -> Result<Files> {
        if let Some(graph) = &self.graph {
            return Ok(vec![(
                to.path.to_owned(),
                self.write_nodes(graph, &map.row(0, 0), to.format)?,
            )]);
        }
        self.write_tiled(map, to)
    }
}
