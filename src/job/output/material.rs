//! Draws the pictures that follow from an output's origins: a material's other maps, and the origins.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::formats::values::{Depth, Encoding, Raster};
use crate::formats::{Format, picture};
use crate::grid::{Position, Size};
use crate::job::input::material::Map;
use crate::job::input::source::Source;
use crate::job::prepared::Prepared;
use crate::model::SampleCell;
use crate::run::Output;

/// In all three channels of `--origins`, for a cell that comes from no sample.
const NO_ORIGIN: u16 = u16::MAX;

/// One such picture.
pub enum Derived<'a> {
    Map(&'a Map, u32),
    Origins,
}

impl Prepared {
    /// The picture that the job writes to `path`, if that is one of these.
    pub(in crate::job) fn derived(&self, path: &Path) -> Option<Derived<'_>> {
        let Source::Samples(samples) = &*self.source else { return None };
        let map = samples.material.maps.iter().find(|map| map.output == path);
        let origins =
            (self.settings.output.origins.as_deref() == Some(path)).then_some(Derived::Origins);
        map.map(|map| Derived::Map(map, self.settings.output.scale())).or(origins)
    }
}

impl Derived<'_> {
    /// Fails unless the job's outputs can be written as this picture, in memory if there is no `format`.
    pub fn check(&self, prepared: &Prepared, path: &Path, format: Option<Format>) -> Result<()> {
        format.map_or(Ok(()), |format| prepared.refuse_loss(path, format))?;
        let size = prepared.size();
        let checked = match self {
            Self::Map(map, scale) => pixels(map, size).and_then(|pixels| {
                let side = |length: usize| u32::try_from(length).ok()?.checked_mul(*scale);
                let sides = side(pixels.width)
                    .zip(side(pixels.height))
                    .context("it would be too large; lower --size")?;
                format.map_or(Ok(()), |it| picture::check(it, sides, &map.pictures[0].encoding))
            }),
            Self::Origins => {
                let sides =
                    prepared.model.0.samples.iter().flat_map(|sample| sample.size().to_array());
                let longest = sides
                    .chain(
                        size.to_array()
                            .into_iter()
                            .filter(|_| prepared.settings.steering.regrow.is_some()),
                    )
                    .max();
                match longest.unwrap_or_default() < usize::from(NO_ORIGIN) && size.depth == 1 {
                    true => Ok(()),
                    false => bail!(
                        "--origins has room for flat samples of up to {} cells a side; leave it out",
                        NO_ORIGIN - 1
                    ),
                }
            }
        };
        checked.with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn raster<'a>(&'a self, output: &'a Output) -> Result<Raster<'a>> {
        let cells = output.size();
        let origins =
            move |y: usize| (0..cells.width).map(move |x| output.origin(Position::new(x, y)));
        let Self::Map(map, scale) = *self else {
            let numbers = |origin: SampleCell| {
                [origin.at[0], origin.at[1], origin.sample].map(|it| it as u16)
            };
            let row = move |y| {
                origins(y)
                    .flat_map(|it| it.map_or([NO_ORIGIN; 3], numbers))
                    .flat_map(u16::to_ne_bytes)
                    .collect()
            };
            let encoding = Encoding::direct(3, Depth::Sixteen);
            return Ok(Raster::new(
                (cells.width as u32, cells.height as u32),
                encoding,
                (0..cells.height).map(row),
            ));
        };
        let (size, encoding) = (pixels(map, cells)?, map.pictures[0].encoding.clone());
        // Finds the cell over the middle of a pixel, and the pixel's place among those of that cell.
        let locate = move |axis: usize, pixel: usize| {
            let [pixels, cells] = map.ratio[axis];
            let cell = (2 * pixel + 1) * cells / (2 * pixels);
            (cell, pixel - map.span(axis, cell).start)
        };
        let (columns, length) =
            (Vec::from_iter((0..size.width).map(|x| locate(0, x))), encoding.pixel_bytes());
        let row = move |y: usize| {
            let (cell, down) = locate(1, y);
            let (origins, mut row) =
                (Vec::from_iter(origins(cell)), Vec::with_capacity(size.width * length));
            for &(cell, across) in &columns {
                match origins[cell] {
                    _ if map.is_flat => row.extend_from_slice(map.pictures[0].pixel(0)),
                    Some(origin) => row.extend_from_slice(pixel_under(map, origin, [across, down])),
                    None => row.resize(row.len() + length, 0),
                }
            }
            row
        };
        let is_photo = output.is_texture() && encoding.palette.is_none() && !map.is_flat;
        let raster = Raster::new(
            (size.width as u32, size.height as u32),
            encoding,
            (0..size.height).map(row),
        );
        Ok(Raster { is_photo, ..raster.scaled(scale) })
    }
}

/// The size of a map for an output of so many cells.
fn pixels(map: &Map, size: Size) -> Result<Size> {
    let [[across, columns], [down, rows]] = map.ratio;
    ensure!(
        size.width.is_multiple_of(columns) && size.height.is_multiple_of(rows),
        "its map is smaller than the sample, and {size} cannot shrink as much; give --size in multiples of {columns}"
    );
    Ok(Size::new(size.width / columns * across, size.height / rows * down))
}

/// One of the pixels that lie under a cell of a sample, counted as the output shows them.
#[inline]
fn pixel_under(map: &Map, origin: SampleCell, within: [usize; 2]) -> &[u8] {
    if map.ratio == [[1; 2]; 2] {
        let picture = &map.pictures[origin.sample];
        return picture.pixel(origin.at[1] * picture.size.width + origin.at[0]);
    }
    let (picture, spans) =
        (&map.pictures[origin.sample], [0, 1].map(|axis| map.span(axis, origin.at[axis])));
    let side = [spans[0].len(), spans[1].len()];
    let within =
        [0, 1].map(|axis| within[axis].min(side[axis ^ usize::from(origin.pose.turns() % 2)] - 1));
    let [x, y] = origin.pose.source(within, side);
    picture.pixel((spans[1].start + y) * picture.size.width + spans[0].start + x)
}
