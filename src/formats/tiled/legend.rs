//! The legend of Tiled maps. A value is a stack: one tile number for each chosen layer.

use std::path::Path;

use ahash::AHashMap;
use anyhow::{Context, Result, bail, ensure};

use super::document::{self, Element};
use super::form::{Form, quoted};
use super::layers::Layers;
use super::overhang::{self, AllowedFlips};
use super::symmetry::Flips;
use super::tileset::Numbering;
use super::{Tileset, gid, orientation, preview};
use crate::formats::codec::{Codec, Export, Exporter, Files, Role};
use crate::formats::values::{Art, Kind, Legend, Projection, Rows};
use crate::formats::{Assets, Format, table};
use crate::geometry::Tessellation;
use crate::{Grid, Orientation, Size, Symmetry};

/// Different stacks in all the maps of a job.
const MAX_STACKS: usize = 1 << 20;
/// Those stacks times their layers.
const MAX_STACKED_TILES: usize = 1 << 24;

#[derive(Default)]
pub struct TiledMaps {
    /// The names given to `--layer`.
    wanted: Vec<String>,
    /// Has no layers until a map is read.
    form: Form,
    numbering: Numbering,
    stacks: Vec<Vec<u32>>,
    values: AHashMap<Vec<u32>, u32>,
    /// The flips that each value of the samples, and each flip of those, allows.
    allowed_flips: Vec<AllowedFlips>,
    /// What a value becomes in a flip that it does not allow. No map holds or names this.
    barred: Option<u32>,
    warnings: Vec<String>,
}

impl TiledMaps {
    /// Learns the tile layers and groups named in `layers`, or all if there are none.
    pub fn new(layers: &[String]) -> Self {
        Self { wanted: layers.to_vec(), ..Self::default() }
    }

    /// A value's tile numbers, from the bottom layer up.
    pub fn stack(&self, value: u32) -> &[u32] {
        &self.stacks[value as usize]
    }

    /// The tile set and id of a number in a stack, unless it is empty.
    pub fn tile(&self, number: u32) -> Option<(&Tileset, u32)> {
        self.numbering.tile(number)
    }

    fn add_barred(&mut self) -> u32 {
        *self.barred.get_or_insert_with(|| {
            self.stacks.push(vec![gid::EMPTY; self.form.layers.len()]);
            self.stacks.len() as u32 - 1
        })
    }

    fn value(&mut self, stack: &[u32]) -> u32 {
        if let Some(&value) = self.values.get(stack) {
            return value;
        }
        let value = self.stacks.len() as u32;
        self.stacks.push(stack.to_vec());
        self.values.insert(stack.to_vec(), value);
        value
    }

    /// A file may be read twice, as sample and as template.
    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn read_map(&mut self, assets: &Assets, path: &Path, role: Role) -> Result<Grid> {
        let map = document::load(assets, path, &["map"])?;
        let projection = orientation::read(&map)?;
        let layers = Layers::find(&map, &self.wanted)?;
        let is_first = self.form.layers.is_empty();
        let absent = self.wanted.iter().find(|name| !layers.names.contains(&name.as_str()));
        if let Some(name) = absent.filter(|_| is_first || layers.chosen.is_empty()) {
            bail!(
                "{} has no tile layer or group {name:?}; give --layer one of {}",
                path.display(),
                quoted(layers.names.iter().copied())
            );
        }
        ensure!(
            !layers.chosen.is_empty(),
            "{} has no tile layer to learn from; add one, or pick another with --layer",
            path.display()
        );
        if is_first {
            self.form = Form::new(&map, &layers)?;
        }
        let places = self.form.align(&map, &layers)?;
        let local = self.numbering.add(assets, &map)?;
        let bits = self.form.number_bits();
        let (mut grids, (mut left, mut top)) =
            layers.read(&map, role, |number| self.numbering.renumber(&local, number & bits))?;
        if let Some(axis) = self.stagger_to_swap(&map, projection, role, [left, top])? {
            let padding = (role == Role::Template).then_some(gid::EMPTY);
            grids = grids.iter().map(|grid| orientation::restagger(grid, axis, padding)).collect();
            let line = ["column", "row"][axis];
            ensure!(
                grids[0].size().cells() > 0,
                "{} is a single {line}; draw more",
                path.display()
            );
            match padding {
                Some(_) => *[&mut left, &mut top][axis] -= 1,
                None => self.warn(format!(
                    "{}: its first {line} is left out, so that the same {line}s are shifted as in the output",
                    path.display()
                )),
            }
        }
        if role == Role::Template && (left, top) != (0, 0) {
            self.warn(format!(
                "{}: it has tiles at negative coordinates, so its cell {left},{top} is the output's 0,0",
                path.display()
            ));
        }
        if !layers.others.is_empty() {
            self.warn(format!(
                "{}: object and image layers are not learned or carried over: {}",
                path.display(),
                quoted(layers.others.iter().map(|layer| layer.label()))
            ));
        }

        let size = grids[0].size();
        let mut stack = vec![gid::EMPTY; self.form.layers.len()];
        let limit = MAX_STACKS.min(MAX_STACKED_TILES / stack.len());
        let mut cells = Vec::with_capacity(size.cells());
        for cell in 0..size.cells() {
            for (grid, &place) in grids.iter().zip(&places) {
                stack[place] = grid.cells()[cell];
            }
            cells.push(self.value(&stack));
            ensure!(
                self.len() <= limit,
                "{} has more than {limit} different stacks of tiles; pick fewer layers with --layer",
                path.display()
            );
        }
        let grid = Grid::new(size, cells)?;
        if role == Role::Sample {
            let allowed_flips =
                overhang::allowed_flips(&grid, &self.stacks, &self.numbering, self.form.cell);
            self.allowed_flips.resize(allowed_flips.len(), AllowedFlips::default());
            for (known, here) in self.allowed_flips.iter_mut().zip(allowed_flips) {
                known.mirrors |= here.mirrors;
                known.turns |= here.turns;
            }
        }
        Ok(grid)
    }

    /// The axis along which a map that starts at `origin` shifts the other lines than ours. Fails
    /// if it is on another grid, or is to be taken cell for cell.
    fn stagger_to_swap(
        &self,
        map: &Element,
        projection: Projection,
        role: Role,
        origin: [i64; 2],
    ) -> Result<Option<usize>> {
        let (own, ours) = (projection.tessellation(), self.tessellation());
        let swapped = ours.counted_from([1, 1]);
        if own != ours && (own != swapped || role != Role::Sample) {
            return Err(map.error(format!(
                "its cells are {own}, but the first map's are {ours}; give both one orientation, stagger axis and stagger index"
            )));
        }
        Ok(ours.stagger().filter(|_| own.counted_from(origin) != ours).map(|stagger| stagger.axis))
    }

    /// The stack that [`Legend::name`] spells this way. An empty cell may also be blank or `?`.
    fn stack_named(&self, text: &str) -> Result<Vec<u32>> {
        let layers = self.form.layers.len();
        if matches!(text.trim(), "" | "?" | "0") {
            return Ok(vec![gid::EMPTY; layers]);
        }
        let stack =
            text.split('+').map(|number| self.tile_number(number)).collect::<Result<Vec<_>>>()?;
        ensure!(
            stack.len() == layers,
            "{text:?} does not have one tile for each of the layers {}; join that many numbers with +",
            self.form.layer_names()
        );
        Ok(stack)
    }

    fn tile_number(&self, text: &str) -> Result<u32> {
        let number: u32 = (text.trim().parse().ok())
            .with_context(|| format!("{text:?} is not a tile number; count from the tile set's firstgid, with 0 for empty"))?;
        ensure!(
            number == gid::EMPTY || self.numbering.tile(number).is_some(),
            "no tile set of the sample has tile number {number}; count from the tile set's firstgid, with 0 for empty"
        );
        Ok(number & self.form.number_bits())
    }

    /// Which stacks a VALUE means. A number without flags means that tile however it is flipped.
    fn selector(&self, text: &str) -> Result<impl Fn(&[u32]) -> bool> {
        let is = |wanted: u32, number: u32| wanted == number || wanted == number & gid::INDEX;
        let layers = 0..self.form.layers.len();
        // Any of the alternatives, each a list of layers with the tile that they must hold.
        let alternatives: Vec<Vec<(usize, u32)>> = if let Some((name, tile)) = text.rsplit_once(':')
        {
            let named: Vec<_> = layers.filter(|&layer| self.form.layers[layer].0 == name).collect();
            ensure!(
                !named.is_empty(),
                "there is no layer {name:?}; use one of {}",
                self.form.layer_names()
            );
            let tile = self.tile_number(tile)?;
            named.into_iter().map(|layer| vec![(layer, tile)]).collect()
        } else if text.contains('+') || text == "0" {
            vec![layers.zip(self.stack_named(text)?).collect()]
        } else {
            let tile = self.tile_number(text)?;
            layers.map(|layer| vec![(layer, tile)]).collect()
        };
        Ok(move |stack: &[u32]| {
            alternatives
                .iter()
                .any(|tiles| tiles.iter().all(|&(layer, tile)| is(tile, stack[layer])))
        })
    }
}

impl Legend for TiledMaps {
    fn kind(&self) -> Kind {
        Kind::Tiles
    }

    fn len(&self) -> usize {
        self.stacks.len()
    }

    fn name(&self, value: u32) -> String {
        let numbers: Vec<_> = self.stacks[value as usize].iter().map(u32::to_string).collect();
        numbers.join("+")
    }

    fn parse(&self, text: &str) -> Result<Vec<u32>> {
        let selects = self.selector(text)?;
        let values: Vec<_> = (0..)
            .zip(&self.stacks)
            .filter(|&(value, stack)| selects(stack) && Some(value) != self.barred)
            .map(|(value, _)| value)
            .collect();
        ensure!(
            !values.is_empty(),
            "the sample does not use tile {text}; a tile's number is its ID in Tiled plus its tile set's firstgid, usually 1"
        );
        Ok(values)
    }

    fn is_free(&self, value: u32) -> bool {
        self.stacks[value as usize].iter().all(|&number| number == gid::EMPTY)
    }

    fn art(&self) -> Result<Option<Art>> {
        preview::art(&self.form, &self.numbering, &self.stacks).map(Some)
    }
}

impl Codec for TiledMaps {
    fn read(&mut self, assets: &Assets, path: &Path, format: Format, role: Role) -> Result<Grid> {
        match format {
            Format::Tmx | Format::Tmj => self.read_map(assets, path, role),
            Format::Csv | Format::Json if !self.form.layers.is_empty() => {
                table::read_flat(assets, path, format, role, |text| {
                    let stack = self.stack_named(text)?;
                    Ok(self.value(&stack))
                })
            }
            _ => bail!(
                "{} cannot be read as tiles of a Tiled map; use a .tmx, .tmj, .csv or .json file",
                path.display()
            ),
        }
    }

    fn blank(&mut self) -> u32 {
        self.value(&vec![gid::EMPTY; self.form.layers.len()])
    }

    fn tessellation(&self) -> Tessellation {
        self.form.projection.tessellation()
    }

    fn check_symmetry(&self, symmetry: Symmetry) -> Result<()> {
        ensure!(
            self.form.projection == Projection::Orthogonal && !self.form.is_skewed,
            "flip flags do not follow the axes of {} maps; use --symmetry none",
            if self.form.is_skewed { "oblique" } else { self.form.projection.name() }
        );
        gid::check_turnable(self.form.cell, symmetry)
    }

    fn orientations(&mut self) -> Vec<Orientation> {
        let flips = Flips::new(&self.numbering, self.stacks.iter().flatten().copied());
        let drawn = self.stacks.len();
        let mut orientations = Vec::new();
        let mut allowed_flips = std::mem::take(&mut self.allowed_flips);
        // The list grows until it holds every flip of every stack.
        while let Some(stack) = self.stacks.get(orientations.len()).cloned() {
            let allowed = allowed_flips.get(orientations.len()).copied().unwrap_or_default();
            let mut flip = |is_allowed: bool, flip: fn(u32) -> u32| {
                let value = if is_allowed {
                    self.value(&flips.apply(&stack, flip))
                } else {
                    self.add_barred()
                };
                allowed_flips
                    .resize(self.len(), if is_allowed { allowed } else { AllowedFlips::default() });
                value
            };
            let (turned, mirrored) =
                (flip(allowed.turns, gid::turned), flip(allowed.mirrors, gid::mirrored));
            orientations.push(Orientation { value: orientations.len() as u32, turned, mirrored });
        }
        self.allowed_flips = allowed_flips;
        let joins = |o: &Orientation| o.turned.min(o.mirrored) < drawn as u32;
        if !orientations[..drawn].iter().any(joins) {
            self.warn(
                "no cell of the sample looks like a flip of itself or of another, so flipped patterns cannot join those as drawn and the whole output will face one way; make the plainest tile symmetrical, or use --symmetry none".to_owned(),
            );
        }
        orientations
    }

    fn barred(&self) -> Option<u32> {
        self.barred
    }

    fn stacks(&self) -> Vec<Vec<u32>> {
        self.stacks.clone()
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn exporter(&self, format: Format) -> Option<&dyn Exporter> {
        matches!(format, Format::Tmx | Format::Tmj).then_some(self)
    }
}

impl Exporter for TiledMaps {
    fn check_size(&self, size: Size, _format: Format) -> Result<()> {
        super::check_size(size, self.form.layers.len())
    }

    fn export(&self, map: &dyn Rows, to: Export) -> Result<Files> {
        let row = |layer: usize, y| {
            map.row(y, 0).iter().map(|&value| self.stacks[value as usize][layer]).collect()
        };
        Ok(vec![(to.path.to_owned(), self.form.render(&self.numbering, map.size(), &row, to)?)])
    }
}
