//! Reads maps of a set's tiles, and writes them as Tiled maps.

use std::path::Path;

use ahash::AHashMap;
use anyhow::{Result, bail, ensure};

use super::TileLegend;
use super::wang::Terrain;
use crate::formats::codec::{Codec, Export, Files, Role};
use crate::formats::table::{self, Levels};
use crate::formats::tiled::{self, NewMap, Slots, TiledMaps, Tileset, gid};
use crate::formats::values::{Legend, Rows};
use crate::formats::{Assets, Format};
use crate::{Grid, Position, Size};

impl TileLegend {
    /// Reads a map as it stands: a Tiled map's empty cells are blank.
    pub(super) fn read_map(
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

    /// Whether a flat map has empty rows just where the set's levels would part. A spreadsheet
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
        for (value, &glyph) in (0..).zip(&self.looks.glyphs) {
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
                ([], []) => self.stranger(&glyph.to_string(), path),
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
        let mut maps = TiledMaps::new(&[]);
        let stacks = maps.read(assets, path, format, role)?;
        let (drawn, wanted) = (maps.tessellation(), self.tessellation());
        ensure!(
            drawn == wanted,
            "{}: its cells are {drawn}, but the set's are {wanted}; change the map's orientation and stagger",
            path.display()
        );
        let ours: AHashMap<u32, u32> =
            self.set.all_values().map(|value| (self.number(value), value)).collect();
        let sprites = self.looks.sprites()?;
        let slots = Slots::new(self.looks.cell_or_plain().size, &sprites);
        let is_ours = |terrain: &Option<Terrain>, tileset: &Tileset, id: u32| match terrain {
            Some(terrain) => terrain.tileset.is_same(assets, tileset),
            // By name, an atlas still counts after the set's art has been redrawn.
            None => {
                tileset.atlas().is_some_and(tiled::is_atlas_name)
                    || (sprites.get(id as usize)).is_some_and(|sprite| {
                        tileset.image(id).is_ok_and(|picture| slots.shows(&picture, sprite))
                    })
            }
        };
        let mut values = AHashMap::new();
        let Size { width, height, .. } = stacks.size();
        let size = Size::layered(width, height, maps.stack(0).len());
        let map = Grid::from_fn(size, |at| {
            let number = maps.stack(stacks[Position::new(at.x, at.y)])[at.z];
            *values.entry(number).or_insert_with(|| {
                let Some((tileset, id)) = maps.tile(number) else { return self.blank_value() };
                let flips = number & !gid::INDEX;
                let value =
                    ours.get(&((id + 1) | flips)).filter(|_| is_ours(&self.terrain, tileset, id));
                value.copied().unwrap_or_else(|| {
                    let flipped = if flips == 0 { "" } else { ", flipped" };
                    self.stranger(&format!("tile {id} of {}{flipped}", tileset.name()), path)
                })
            })
        });
        self.warnings.extend(maps.warnings());
        Ok(map)
    }

    /// The map with each level's empty cells as that level's air. A column that is empty where it
    /// cannot be air lies outside a mask, and stays blank.
    pub(super) fn with_air(&self, map: &Grid) -> Grid {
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
            self.set.all_values().filter(|&value| self.looks.air[value as usize]).collect();
        (0..depth)
            .map(|z| air.iter().copied().find(|&value| self.set.may_stand(value, z)))
            .collect()
    }

    /// A value's number in a Tiled map.
    fn number(&self, value: u32) -> u32 {
        match &self.terrain {
            _ if value >= self.blank_value() => gid::EMPTY,
            Some(terrain) => terrain.numbers[value as usize],
            None => value + 1,
        }
    }

    pub(super) fn write_tiled(&self, map: &dyn Rows, to: Export) -> Result<Files> {
        let size = map.size();
        let air = self.air_of_levels(size.depth);
        let row = |z: usize, y: usize| {
            let number = |value| {
                if Some(value) == air[z] { gid::EMPTY } else { self.number(value) }
            };
            map.row(y, z).into_iter().map(number).collect()
        };
        let layers = (0..size.depth).map(|z| format!("Level {z}")).collect();
        let new = NewMap { size, cell: self.looks.cell_or_plain(), layers, row: &row };
        match &self.terrain {
            Some(terrain) => tiled::write_over_tileset(&new, &terrain.tileset, to),
            None => tiled::write_with_atlas(&new, &self.looks.sprites()?, to),
        }
    }
}
