//! The legend of `--tile-size`: a picture is cut into tiles, and equal tiles are one value.
//!
//! Tiles are numbered from 1 in reading order, and 0 is the transparent tile. One that only
//! symmetry produces has the number of its original with Tiled's flip flags.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ahash::AHashMap;
use anyhow::{Context, Result, ensure};
use image::{ImageBuffer, Luma, RgbaImage};

use super::codec::{Codec, Export, Exporter, Files, Role};
use super::drawing::Sprites;
use super::picture::Picture;
use super::tiled::{self, NewMap, TiledMaps, gid};
use super::values::{
    Art, CellShape, Color, Drawing, Kind, Legend, PictureLegend, Rows, Sprite, Voxels,
};
use super::{Assets, Format, table};
use crate::{Grid, Orientation, Position, Size, Symmetry};

/// Different tiles in all the pictures of a job.
const MAX_TILES: usize = 1 << 18;

/// A tile's pixels as values of [`SlicedPictures::colors`], which keeps them exact at any depth.
type Tile = ImageBuffer<Luma<u32>, Vec<u32>>;

pub struct SlicedPictures {
    colors: PictureLegend,
    /// Width and height of a tile in pixels.
    cell: (u32, u32),
    /// Each value's number and picture.
    tiles: Vec<(u32, Arc<Tile>)>,
    values: AHashMap<Arc<Tile>, u32>,
    /// The tiles as drawn: number `n` is `atlas[n - 1]`.
    atlas: Vec<Arc<Tile>>,
    /// The first picture as values, in which `@X,Y` is looked up.
    first_picture: Option<Grid>,
}

impl SlicedPictures {
    pub fn new(tile: Size) -> Self {
        Self {
            colors: PictureLegend::default(),
            cell: (tile.width as u32, tile.height as u32),
            tiles: Vec::new(),
            values: AHashMap::new(),
            atlas: Vec::new(),
            first_picture: None,
        }
    }

    /// The value of a tile. A new tile gets `number`, or else the next number in the atlas.
    fn value(&mut self, image: Tile, number: Option<u32>) -> u32 {
        if let Some(&value) = self.values.get(&image) {
            return value;
        }
        let image = Arc::new(image);
        let number = match number {
            Some(number) => number,
            None if image.iter().all(|&pixel| self.colors.is_free(pixel)) => gid::EMPTY,
            None => {
                self.atlas.push(image.clone());
                self.atlas.len() as u32
            }
        };
        let value = self.tiles.len() as u32;
        self.tiles.push((number, image.clone()));
        self.values.insert(image, value);
        value
    }

    fn image_of(&self, number: u32) -> Option<Tile> {
        if number == gid::EMPTY {
            let clear = self.colors.find(Color::CLEAR)?;
            return Some(Tile::from_pixel(self.cell.0, self.cell.1, Luma([clear])));
        }
        let drawn = self.atlas.get(((number & gid::INDEX) as usize).checked_sub(1)?)?;
        Some(gid::flip_image(drawn, number)).filter(|image| image.dimensions() == self.cell)
    }

    fn numbered(&self, text: &str) -> Result<(u32, Tile)> {
        let number = text.trim().parse().ok();
        (number.and_then(|number| Some((number, self.image_of(number)?)))).with_context(|| {
            format!(
                "there is no tile {text:?}; the sample's are numbered from 1 to {} in reading order",
                self.atlas.len()
            )
        })
    }

    fn read_picture(&mut self, assets: &Assets, path: &Path, role: Role) -> Result<Grid> {
        let (width, height) = self.cell;
        let limit = role.max_cells().saturating_mul(width as usize * height as usize);
        let pixels = self.colors.add_by_color(&Picture::read(assets, path, limit)?);
        // Tile 0 is transparent, whether or not the picture shows it.
        self.colors.add_color(Color::CLEAR);
        let Size { width: columns, height: rows, .. } = pixels.size();
        let picture = Tile::from_raw(columns as u32, rows as u32, pixels.into_cells())
            .expect("a grid has a value for every cell");
        ensure!(
            picture.width().is_multiple_of(width) && picture.height().is_multiple_of(height),
            "{} is {}x{}, which tiles of {width}x{height} do not divide: {} columns and {} rows of pixels are left over; correct --tile-size, or crop the picture to whole tiles",
            path.display(),
            picture.width(),
            picture.height(),
            picture.width() % width,
            picture.height() % height
        );
        let size =
            Size::new((picture.width() / width) as usize, (picture.height() / height) as usize);
        let mut cells = Vec::with_capacity(size.cells());
        for at in size.positions() {
            let tile = image::imageops::crop_imm(
                &picture,
                at.x as u32 * width,
                at.y as u32 * height,
                width,
                height,
            );
            cells.push(self.value(tile.to_image(), None));
            ensure!(
                self.len() <= MAX_TILES,
                "{} has more than {MAX_TILES} different tiles; use a lossless picture whose tiles repeat exactly",
                path.display()
            );
        }
        let grid = Grid::new(size, cells)?;
        self.first_picture.get_or_insert_with(|| grid.clone());
        Ok(grid)
    }

    /// A Tiled map's cells count by how they look, whatever their numbers.
    fn read_map(
        &mut self,
        assets: &Assets,
        path: &Path,
        format: Format,
        role: Role,
    ) -> Result<Grid> {
        let mut map = TiledMaps::without_objects();
        let grid = map.read(assets, path, format, role)?;
        let art = map
            .art()?
            .filter(|art| art.shape() == CellShape::orthogonal(self.cell))
            .with_context(|| {
                format!(
                    "{} is not an orthogonal map with cells of {}x{}; correct --tile-size",
                    path.display(),
                    self.cell.0,
                    self.cell.1
                )
            })?;
        let sprites = Sprites::new(Art { drawing: Drawing::default(), ..art });
        // An atlas has 8 bits a channel, so a deeper tile is recognised by its 8-bit picture.
        let known: AHashMap<RgbaImage, u32> = (0..self.len() as u32)
            .rev()
            .map(|value| (self.rgba(&self.tiles[value as usize].1), value))
            .collect();
        let value_of = |image: RgbaImage| {
            known.get(&image).copied().unwrap_or_else(|| {
                let tile = Tile::from_fn(image.width(), image.height(), |x, y| {
                    Luma([self.colors.add_color(Color::from_rgba8(image[(x, y)].0))])
                });
                self.value(tile, None)
            })
        };
        let values =
            Vec::from_iter((0..map.len() as u32).map(|value| sprites.cell(value)).map(value_of));
        Ok(grid.map(|&value| values[value as usize]))
    }

    /// The value in column X and row Y of the first picture, for the text `X,Y`.
    fn value_at(&self, text: &str) -> Option<u32> {
        let (grid, (x, y)) = (self.first_picture.as_ref()?, text.split_once(',')?);
        let at = Position::new(x.trim().parse().ok()?, y.trim().parse().ok()?);
        grid.size().contains(at).then(|| grid[at])
    }

    fn rgba(&self, tile: &Tile) -> RgbaImage {
        let pixel = |x, y| self.colors.color(tile[(x, y)][0]).rgba8().into();
        RgbaImage::from_fn(tile.width(), tile.height(), pixel)
    }

    fn sprite(&self, tile: &Tile) -> Sprite {
        Sprite { image: Arc::new(self.rgba(tile)), offset: (0, 0), layer: 0 }
    }
}

impl Legend for SlicedPictures {
    fn kind(&self) -> Kind {
        Kind::Tiles
    }

    fn len(&self) -> usize {
        self.tiles.len()
    }

    fn name(&self, value: u32) -> String {
        self.tiles[value as usize].0.to_string()
    }

    /// A number without flags means that tile however symmetry has flipped it.
    fn parse(&self, text: &str) -> Result<Vec<u32>> {
        let (wanted, image) = match text.strip_prefix('@') {
            None => self.numbered(text)?,
            Some(place) => {
                let value = self.value_at(place).with_context(|| {
                    format!("the sample has no tile at {place}; write @X,Y, counting tiles from 0,0 at the top left")
                })?;
                self.numbered(&self.name(value))?
            }
        };
        let is_wanted =
            |(number, look): &(u32, Arc<Tile>)| number & gid::INDEX == wanted || **look == image;
        let values: Vec<_> = (0..)
            .zip(&self.tiles)
            .filter(|(_, tile)| is_wanted(tile))
            .map(|(value, _)| value)
            .collect();
        ensure!(
            !values.is_empty(),
            "the sample does not use tile {text}; pick one by its place, as in @0,0"
        );
        Ok(values)
    }

    fn is_free(&self, value: u32) -> bool {
        self.tiles[value as usize].0 == gid::EMPTY
    }

    fn pixel_blocks(&self) -> Option<Voxels> {
        let size = Size::new(self.cell.0 as usize, self.cell.1 as usize);
        let block =
            |(_, tile): &(u32, Arc<Tile>)| Grid::new(size, tile.to_vec()).ok().map(Arc::new);
        let models = self.tiles.iter().map(block).collect::<Option<_>>()?;
        Some(Voxels { palette: self.colors.palette()?, models, ..Voxels::default() })
    }

    fn art(&self) -> Result<Option<Art>> {
        let sprites = self.tiles.iter().map(|(_, image)| vec![self.sprite(image)]).collect();
        Ok(Some(Art { cell: self.cell, sprites, drawing: Drawing::default() }))
    }
}

impl Codec for SlicedPictures {
    fn read(&mut self, assets: &Assets, path: &Path, format: Format, role: Role) -> Result<Grid> {
        match format {
            Format::Tmx | Format::Tmj => self.read_map(assets, path, format, role),
            _ if format.is_picture() => self.read_picture(assets, path, role),
            _ => table::read_flat(assets, path, format, role, |text| {
                if matches!(text.trim(), "" | "?") {
                    return Ok(self.blank());
                }
                let (number, image) = self.numbered(text)?;
                Ok(self.value(image, Some(number)))
            }),
        }
    }

    fn blank(&mut self) -> u32 {
        let clear = Luma([self.colors.add_color(Color::CLEAR)]);
        self.value(Tile::from_pixel(self.cell.0, self.cell.1, clear), None)
    }

    fn check_symmetry(&self, symmetry: Symmetry) -> Result<()> {
        gid::check_turnable(self.cell, symmetry)
    }

    fn orientations(&mut self) -> Vec<Orientation> {
        let mut orientations = Vec::new();
        // The list grows until it holds every flip of every tile.
        while let Some(&(number, _)) = self.tiles.get(orientations.len()) {
            let value = orientations.len() as u32;
            let [turned, mirrored] = [gid::turned(number), gid::mirrored(number)].map(|number| {
                (self.image_of(number)).map_or(value, |image| self.value(image, Some(number)))
            });
            orientations.push(Orientation { value, turned, mirrored });
        }
        orientations
    }

    fn exporter(&self, format: Format) -> Option<&dyn Exporter> {
        matches!(format, Format::Tmx | Format::Tmj).then_some(self)
    }
}

impl Exporter for SlicedPictures {
    fn check_size(&self, size: Size, _format: Format) -> Result<()> {
        tiled::check_size(size, 1)
    }

    fn companions(&self, _format: Format, path: &Path, _count: usize) -> Vec<PathBuf> {
        vec![tiled::atlas_path(path)]
    }

    fn export(&self, map: &dyn Rows, to: Export) -> Result<Files> {
        let map = NewMap {
            size: map.size(),
            cell: CellShape::orthogonal(self.cell),
            layers: vec!["Tiles".to_owned()],
            row: &|_, y| map.row(y, 0).iter().map(|&value| self.tiles[value as usize].0).collect(),
        };
        let atlas: Vec<_> = self.atlas.iter().map(|tile| self.sprite(tile)).collect();
        tiled::write_with_atlas(&map, &atlas, &[], to)
    }
}
