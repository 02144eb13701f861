//! JSON and TOML tile sets. The library reads the rules, and this module the art.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use image::RgbaImage;

use super::art::{SetArt, VariantArt};
use super::legend::TileLegend;
use super::models::Models;
use super::pictures::{Pictures, standing};
use crate::formats::syntax::{Document, Step, Syntax};
use crate::formats::values::{CellShape, Projection, Sprite, Voxels};
use crate::formats::{Assets, table, text_file};
use crate::geometry::Stagger;
use crate::tileset::Pose;
use crate::tileset::file::{ImageSource, SetEntry, TileEntry, TileSize};

/// A cell's side in pixels, and how far an image may be moved from its cell.
const MAX_CELL_SIDE: u32 = 4096;
/// The cell of hexagons without images, for each stagger axis.
const PLAIN_HEXAGONS: [(u32, u32); 2] = [(16, 14), (14, 16)];

pub fn read(
    assets: &Assets,
    path: &Path,
    syntax: Syntax,
    is_for_graph: bool,
) -> Result<TileLegend> {
    let text = text_file::read(assets, path)?;
    let document = Document { path, text: &text, syntax };
    let place = |tile: Option<usize>, key: &str| match tile {
        None => document.place(&[&[Step::Key(key)]]),
        Some(index) => {
            let [own, id] =
                [key, "id"].map(|key| [Step::Key("tiles"), Step::Index(index), Step::Key(key)]);
            document.place(&[&own, &id])
        }
    };
    let file: SetEntry = document.parse()?;
    let mut builder =
        file.rules().map_err(|(key, problem)| anyhow!("{}: {problem}", place(None, key)))?;
    builder.is_for_graph |= is_for_graph;
    let set = (builder.resolve())
        .map_err(|error| anyhow!("{}: {}", place(error.tile, error.key), error.error))?;
    let cell = file.tile_size.map(|size| match size {
        TileSize::Square(side) => (side, side),
        TileSize::Oblong([width, height]) => (width, height),
    });
    ensure!(
        cell.is_none_or(
            |(width, height)| width.min(height) > 0 && width.max(height) <= MAX_CELL_SIDE
        ),
        "{}: tile_size must be from 1 to {MAX_CELL_SIDE}",
        place(None, "tile_size"),
    );
    let stagger = set.tessellation().stagger();
    ensure!(
        stagger.is_some() || file.side_length.is_none(),
        "{}: side_length is for hexagons; add \"grid\": \"hex\", or remove it",
        place(None, "side_length"),
    );
    let mut loader = SpriteLoader {
        folder: path.parent().unwrap_or(Path::new("")),
        atlas: file.atlas.as_deref(),
        declared_cell: cell,
        stagger,
        side_length: file.side_length,
        cell,
        pictures: Pictures::new(assets),
    };
    let mut art = Vec::with_capacity(set.variant_count());
    let (mut models, mut posed) = (Models::new(), Vec::new());
    for (index, tile) in file.tiles.iter().enumerate() {
        // A node has no shape for an image to turn in.
        let pose = |&value: &u32| Pose(if set.needs_graph() { 0 } else { set.variant(value) });
        let poses: Vec<Pose> = set.values(&tile.id).iter().map(pose).collect();
        let at = |key| format!("{}: tile \"{}\"", place(Some(index), key), tile.id);
        let image_key = if tile.images.is_some() { "images" } else { "image" };
        let sprites = loader.sprites(tile, &poses).with_context(|| at(image_key))?;
        let glyphs = glyphs(tile.glyph.as_deref(), poses.len()).with_context(|| at("glyph"))?;
        let color = tile.color.as_deref().map(str::parse);
        let mut color = color.transpose().with_context(|| at("color"))?;
        if let Some(name) = &tile.model {
            ensure!(
                !tile.air && stagger.is_none() && !set.needs_graph(),
                "{}: only a square tile that is not air has a voxel model; remove it",
                at("model")
            );
            let (own, commonest) =
                models.load(assets, &loader.path(name), &poses).with_context(|| at("model"))?;
            posed.extend(own.into_iter().map(Some));
            color = color.or(sprites[0].is_none().then_some(commonest));
        }
        posed.resize(art.len() + poses.len(), None);
        let air = tile.air;
        art.extend(sprites.into_iter().zip(glyphs).map(|(sprite, glyph)| VariantArt {
            sprite,
            color,
            glyph,
            air,
        }));
    }
    let cell = loader.cell.or(stagger.map(|stagger| PLAIN_HEXAGONS[stagger.axis]));
    let shape = cell.map(|cell| loader.shape(cell)).transpose();
    let has_images = art.iter().any(|variant| variant.sprite.is_some());
    let mut art = SetArt::new(&set, art, shape.with_context(|| place(None, "side_length"))?);
    let voxels = models.finish(posed, &art.colors).with_context(|| path.display().to_string())?;
    art.voxels = voxels.map(|voxels| Voxels { are_pictured: !has_images, ..voxels });
    Ok(TileLegend::new(set, art, None))
}

fn glyphs(text: Option<&str>, variants: usize) -> Result<Vec<Option<char>>> {
    let Some(text) = text else {
        return Ok(vec![None; variants]);
    };
    let count = text.chars().count();
    ensure!(
        (count == 1 || count == variants) && text.chars().all(table::is_cell),
        "glyph is {text:?}, but must be one visible character, or one for each variant ({variants})"
    );
    Ok(text.chars().cycle().take(variants).map(Some).collect())
}

/// Makes the sprites of one set.
struct SpriteLoader<'a> {
    folder: &'a Path,
    atlas: Option<&'a str>,
    declared_cell: Option<(u32, u32)>,
    /// The declared size, or else that of the first image.
    cell: Option<(u32, u32)>,
    /// `None` for squares.
    stagger: Option<Stagger>,
    side_length: Option<u32>,
    pictures: Pictures,
}

impl SpriteLoader<'_> {
    fn shape(&self, size: (u32, u32)) -> Result<CellShape> {
        let Some(stagger) = self.stagger else {
            return Ok(CellShape::orthogonal(size));
        };
        let length = [size.0, size.1][stagger.axis];
        // About half, which leaves the two slopes equal.
        let side = self.side_length.unwrap_or(length - (length + 1) / 4 * 2);
        ensure!(side <= length, "side_length is more than the {length} pixels of a cell; lower it");
        Ok(CellShape { size, projection: Projection::Hexagonal(stagger, side) })
    }

    fn sprites(&mut self, tile: &TileEntry, poses: &[Pose]) -> Result<Vec<Option<Sprite>>> {
        ensure!(
            !tile.air || (tile.image.is_none() && tile.images.is_none() && tile.color.is_none()),
            "an air tile is invisible; remove its image and colour, or air"
        );
        match (&tile.image, &tile.images) {
            (Some(_), Some(_)) => bail!("it has both image and images; keep one"),
            (Some(source), None) => {
                let (drawn, cell) = self.sprite(tile, source)?;
                let shape = self.shape(cell)?;
                poses
                    .iter()
                    .map(|&pose| self.pictures.pose(&drawn, pose, shape).map(Some))
                    .collect()
            }
            (None, Some(sources)) => {
                ensure!(
                    sources.len() == poses.len(),
                    "images lists {}, but must list one for each variant ({})",
                    sources.len(),
                    poses.len(),
                );
                sources.iter().map(|source| Ok(Some(self.sprite(tile, source)?.0))).collect()
            }
            (None, None) => {
                ensure!(
                    tile.offset.is_none() && tile.atlas.is_none(),
                    "it has an offset or an atlas but no image; add one"
                );
                Ok(vec![None; poses.len()])
            }
        }
    }

    /// The sprite as drawn, and the size of a cell.
    fn sprite(&mut self, tile: &TileEntry, source: &ImageSource) -> Result<(Sprite, (u32, u32))> {
        let image = self.image(tile, source)?;
        let cell = *self.cell.get_or_insert(image.dimensions());
        let mut sprite = standing(image, cell);
        if let Some([x, y]) = tile.offset {
            ensure!(
                x.unsigned_abs().max(y.unsigned_abs()) <= MAX_CELL_SIDE,
                "the offset must be within {MAX_CELL_SIDE} pixels"
            );
            sprite.offset = (x, y);
        }
        Ok((sprite, cell))
    }

    fn image(&mut self, tile: &TileEntry, source: &ImageSource) -> Result<Arc<RgbaImage>> {
        let rectangle = match *source {
            ImageSource::File(ref name) => return self.pictures.load(&self.path(name)),
            ImageSource::Rectangle(rectangle) => rectangle,
            ImageSource::Cell([column, row]) => {
                let (width, height) = self
                    .declared_cell
                    .context("[column, row] needs the set's tile_size; add it")?;
                [column.saturating_mul(width), row.saturating_mul(height), width, height]
            }
        };
        let atlas = tile.atlas.as_deref().or(self.atlas);
        let atlas = atlas
            .context("its image is part of an atlas, but none is named; add atlas to the set")?;
        self.pictures.cut(&self.path(atlas), rectangle)
    }

    /// Sets written on Windows separate folders with backslashes.
    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name.replace('\\', "/"))
    }
}
