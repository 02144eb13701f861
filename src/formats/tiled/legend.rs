//! The legend of Tiled maps. A value is a stack: one tile number for each chosen layer, and objects.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::document::{self, Element};
use super::form::{self, Form};
use super::layers::{self, Layers};
use super::objects::{Body, Reader};
use super::overhang::{self, AllowedFlips};
use super::symmetry::Flips;
use super::tileset::{LocalNumbers, Numbering};
use super::{Tileset, gid, orientation, preview};
use crate::formats::codec::{Codec, Exporter, Role};
use crate::formats::layered::{LayerPath, Map, Stacks, corner_of, quoted};
use crate::formats::values::{Art, CellShape, Kind, Legend, Projection, Rows};
use crate::formats::{Assets, Format, table};
use crate::geometry::{Pose, Tessellation};
use crate::{Grid, Orientation, Symmetry};

#[derive(Default)]
pub struct TiledMaps {
    /// The names given to `--layer`.
    wanted: Vec<String>,
    skips_objects: bool,
    pub(super) form: Form,
    pub(super) numbering: Numbering,
    /// Has no layers until a map is read.
    pub(super) stacks: Stacks,
    /// For each look of an object.
    pub(super) bodies: Vec<Body>,
    /// The first map that was read, and the latest after it.
    pub(super) files: [Option<MapFile>; 2],
    /// The flips that each value of the samples, and each flip of those, allows.
    allowed_flips: Vec<AllowedFlips>,
}

pub(super) struct MapFile {
    /// Its learned tile layers have the paths of the first map's.
    pub root: Element,
    pub local: LocalNumbers,
    /// The map's coordinates of its grid's first cell.
    pub corner: [i64; 2],
}

impl TiledMaps {
    /// Learns the layers and groups named in `layers`, or all if there are none.
    pub fn new(layers: &[String]) -> Self {
        Self { wanted: layers.to_vec(), ..Self::default() }
    }

    /// For a legend that takes only the tiles of a map.
    pub fn without_objects() -> Self {
        Self { skips_objects: true, ..Self::default() }
    }

    /// A value's tile numbers, from the bottom layer up.
    pub fn stack(&self, value: u32) -> &[u32] {
        self.stacks.tiles(value)
    }

    /// The tile set and id of a number in a stack, unless it is empty.
    pub fn tile(&self, number: u32) -> Option<(&Tileset, u32)> {
        self.numbering.tile(number)
    }

    /// Leaves a path only to the layers that are learned, and gives tile layers that of their match.
    fn choose_layers(&mut self, map: &mut Element, file: &Path, role: Role) -> Result<()> {
        let (file, is_first) = (file.display(), self.stacks.layers.is_empty());
        layers::name_all(map);
        let (mut paths, mut skipped) = (Vec::new(), Vec::new());
        for layer in layers::leaves(map) {
            let Some(path) = layer.path.take() else { continue };
            if self.skips_objects && layer.name != "layer" {
                skipped.push(path);
                continue;
            }
            let is_wanted =
                self.wanted.is_empty() || self.wanted.iter().any(|name| path.is_named(name));
            layer.path = is_wanted.then(|| path.clone());
            paths.push(path);
        }
        if !skipped.is_empty() {
            self.stacks.warn(format!(
                "{file}: object and image layers are not carried over: {}",
                quoted(&skipped)
            ));
        }
        let tiles = Layers::of(map)?.tiles;
        let absent = self.wanted.iter().find(|name| !paths.iter().any(|path| path.is_named(name)));
        if let Some(name) = absent.filter(|_| is_first || tiles.is_empty()) {
            bail!("{file} has no layer or group {name:?}; give --layer one of {}", quoted(&paths));
        }
        ensure!(
            !tiles.is_empty(),
            "{file} has no tile layer to learn from; add one, or pick another with --layer"
        );
        if is_first {
            self.stacks.layers = tiles.iter().map(|layer| layer.path.clone()).collect();
        }
        let places = form::align(&self.stacks.layers, &tiles);
        for (layer, _) in tiles.iter().zip(&places).filter(|(_, place)| place.is_none()) {
            let problem = format!(
                "layer {:?} is not in the first map, which has {}",
                layer.path.to_string(),
                quoted(&self.stacks.layers)
            );
            if role == Role::Sample || places.iter().all(Option::is_none) {
                return Err(layer.element.error(
                    problem + "; rename it, list this map first, or pick layers with --layer",
                ));
            }
            self.stacks.warn(format!("{file}: {problem}, so it is left as it is"));
        }
        let chosen = layers::leaves(map)
            .into_iter()
            .filter(|layer| layer.name == "layer" && layer.path.is_some());
        for (layer, place) in chosen.zip(places) {
            layer.path = place.map(|place| self.stacks.layers[place].clone());
        }
        Ok(())
    }

    fn read_map(&mut self, assets: &Assets, path: &Path, role: Role) -> Result<Grid> {
        let (mut map, name) = (document::load(assets, path, &["map"])?, path.display().to_string());
        self.choose_layers(&mut map, path, role)?;
        let form = Form::new(&map)?;
        let (is_first, (width, height), projection) =
            (self.files[0].is_none(), form.cell, form.projection);
        if is_first {
            self.form = form;
        } else if form.cell != self.form.cell {
            return Err(map.error(format!(
                "its cells are {width}x{height} pixels, but {}x{} in the first map; use maps with one cell size",
                self.form.cell.0, self.form.cell.1
            )));
        } else if role == Role::Sample {
            layers::graft(&mut self.form.outline, &form.outline, &|layer| {
                layer.name == "objectgroup"
            });
        }
        let (layers, local, bits) =
            (Layers::of(&map)?, self.numbering.add(assets, &map)?, self.form.number_bits());
        let (mut grids, mut corner) =
            layers.read(&map, role, |number| self.numbering.renumber(&local, number & bits))?;
        if let Some(axis) = self.stagger_to_swap(&map, projection, role, corner)? {
            let padding = (role == Role::Template).then_some(gid::EMPTY);
            grids = grids.iter().map(|grid| orientation::restagger(grid, axis, padding)).collect();
            let line = ["column", "row"][axis];
            ensure!(grids[0].size().cells() > 0, "{name} is a single {line}; draw more");
            corner[axis] += if padding.is_some() { -1 } else { 1 };
            if padding.is_none() {
                self.stacks.warn(format!(
                    "{name}: its first {line} is left out, so that the same {line}s are shifted as in the output"
                ));
            }
        }
        if role == Role::Template && corner != [0; 2] {
            self.stacks.warn(format!(
                "{name}: it has tiles at negative coordinates, so its cell {},{} is the output's 0,0",
                corner[0], corner[1]
            ));
        }

        let cell = self.form.object_cell();
        let own = if projection == Projection::Isometric {
            cell
        } else {
            CellShape { projection, ..cell }
        };
        let shift = [0, 1].map(|axis| corner_of([0; 2], cell)[axis] - corner_of(corner, own)[axis]);
        let mut reader = Reader {
            assets,
            numbering: &mut self.numbering,
            local: &local,
            cell: self.form.shape(),
            shift,
        };
        let objects =
            reader.read((&map, &layers.objects), &mut self.stacks.objects, &mut self.bodies)?;
        let grid_of = |path: &LayerPath| {
            layers.tiles.iter().position(|layer| layer.path == *path).map(|at| &grids[at])
        };
        let (size, is_sample) = (grids[0].size(), role == Role::Sample);
        let layers = self.stacks.layers.iter().map(grid_of).collect();
        let grid = self.stacks.add_map(&Map { name, size, cell, layers, objects, is_sample })?;
        if is_sample {
            let allowed_flips =
                overhang::allowed_flips(&grid, &self.stacks, &self.numbering, self.form.cell);
            self.allowed_flips.resize(allowed_flips.len(), AllowedFlips::default());
            for (known, here) in self.allowed_flips.iter_mut().zip(allowed_flips) {
                known.mirrors |= here.mirrors;
                known.turns |= here.turns;
            }
            // The ground under an object that occurs once flips as it does with the object.
            for value in 0..self.len() as u32 {
                let allowed = self.allowed_flips[value as usize];
                let ground = &mut self.allowed_flips[self.stacks.ground(value) as usize];
                *ground = if *ground == AllowedFlips::default() { allowed } else { *ground };
            }
        }
        self.files[usize::from(!is_first)] = Some(MapFile { root: map, local, corner });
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
        let layers = self.stacks.layers.len();
        if matches!(text.trim(), "" | "?" | "0") {
            return Ok(vec![gid::EMPTY; layers]);
        }
        let stack =
            text.split('+').map(|number| self.tile_number(number)).collect::<Result<Vec<_>>>()?;
        ensure!(
            stack.len() == layers,
            "{text:?} does not have one tile for each of the layers {}; join that many numbers with +",
            quoted(&self.stacks.layers)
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
        let layers = 0..self.stacks.layers.len();
        // Any of the alternatives, each a list of layers with the tile that they must hold.
        let alternatives: Vec<Vec<(usize, u32)>> = if let Some((name, tile)) = text.rsplit_once(':')
        {
            let named = self.stacks.layers_named(name)?;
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
        Vec::from_iter(self.stack(value).iter().map(u32::to_string)).join("+")
    }

    fn parse(&self, text: &str) -> Result<Vec<u32>> {
        if let Some(name) = self.stacks.after("property", text) {
            let is_marked =
                |number| self.tile(number).is_some_and(|(set, id)| set.is_marked(id, name));
            let values = self.stacks.select(|value| {
                let objects = self.stacks.looks(value).map(|look| self.bodies[look].tile);
                self.stack(value).iter().copied().chain(objects).any(is_marked)
            });
            ensure!(
                !values.is_empty(),
                "no tile of the sample has the class {name:?}, or such a property that is true; set it in the tile set"
            );
            return Ok(values);
        }
        let selects = self.selector(text)?;
        let values = self.stacks.select(|value| selects(self.stack(value)));
        ensure!(
            !values.is_empty(),
            "the sample does not use tile {text}; a tile's number is its ID in Tiled plus its tile set's firstgid, usually 1"
        );
        Ok(values)
    }

    fn is_free(&self, value: u32) -> bool {
        self.stacks.is_empty(value)
    }

    fn art(&self) -> Result<Option<Art>> {
        preview::art(self).map(Some)
    }
}

impl Codec for TiledMaps {
    fn read(&mut self, assets: &Assets, path: &Path, format: Format, role: Role) -> Result<Grid> {
        match format {
            Format::Tmx | Format::Tmj => self.read_map(assets, path, role),
            Format::Csv | Format::Json if !self.stacks.layers.is_empty() => {
                self.files[1] = None;
                self.stacks.forget_latest();
                table::read_flat(assets, path, format, role, |text| {
                    let stack = self.stack_named(text)?;
                    Ok(self.stacks.add(&stack))
                })
            }
            _ => bail!(
                "{} cannot be read as tiles of a Tiled map; use a .tmx, .tmj, .csv or .json file",
                path.display()
            ),
        }
    }

    fn blank(&mut self) -> u32 {
        self.stacks.add(&vec![gid::EMPTY; self.stacks.layers.len()])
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
        let drawn = self.stacks.len();
        let flips = Flips::new(
            &self.numbering,
            (0..drawn as u32).flat_map(|value| self.stack(value)).copied(),
        );
        let mut orientations = Vec::new();
        let mut allowed_flips = std::mem::take(&mut self.allowed_flips);
        // The list grows until it holds every flip of every stack.
        while orientations.len() < self.len() {
            let own = orientations.len() as u32;
            let allowed = allowed_flips.get(orientations.len()).copied().unwrap_or_default();
            let mut flip = |is_allowed: bool, pose: Pose| {
                let value = if is_allowed {
                    self.stacks.add_posed(own, &flips.apply(self.stack(own), pose), pose)
                } else {
                    self.stacks.add_barred()
                };
                allowed_flips
                    .resize(self.len(), if is_allowed { allowed } else { AllowedFlips::default() });
                value
            };
            let (turned, mirrored) = (
                flip(allowed.turns, Pose::new(1, false)),
                flip(allowed.mirrors, Pose::new(0, true)),
            );
            orientations.push(Orientation { value: own, turned, mirrored });
        }
        self.allowed_flips = allowed_flips;
        let joins = |o: &Orientation| o.turned.min(o.mirrored) < drawn as u32;
        if !orientations[..drawn].iter().any(joins) {
            self.stacks.warn(
                "no cell of the sample looks like a flip of itself or of another, so flipped patterns cannot join those as drawn and the whole output will face one way; make the plainest tile symmetrical, or use --symmetry none".to_owned(),
            );
        }
        orientations
    }

    fn barred(&self) -> Option<u32> {
        self.stacks.barred()
    }

    fn layered(&self) -> Option<&Stacks> {
        Some(&self.stacks)
    }

    fn layered_mut(&mut self) -> Option<&mut Stacks> {
        Some(&mut self.stacks)
    }

    fn objects(&self, map: &dyn Rows) -> Vec<serde_json::Value> {
        self.objects_json(map)
    }

    fn warnings(&self) -> Vec<String> {
        self.stacks.warnings()
    }

    fn exporter(&self, format: Format) -> Option<&dyn Exporter> {
        matches!(format, Format::Tmx | Format::Tmj).then_some(self)
    }
}
