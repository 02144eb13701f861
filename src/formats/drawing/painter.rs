//! Draws any map as a picture.

use std::io::Write;

use ahash::AHashMap;
use anyhow::{Result, ensure};
use image::RgbaImage;

use super::cubes::Cubes;
use crate::formats::codec::Notes;
use crate::formats::drawing::Sprites;
use crate::formats::picture::png_writer::{Encoding, PngWriter};
use crate::formats::values::{CellShape, Color, ColorSpace, Kind, Legend, Palette, Rows};
use crate::{Position, Size};

/// Pixels along one side of a picture that is written.
const MAX_SIDE: u64 = 1 << 20;
/// Pixels in a PNG, which is streamed: 65536 squared.
const MAX_STREAMED_PIXELS: u64 = 1 << 32;
/// Pixels in a picture or a band that is held in memory: 8192 squared.
pub const MAX_HELD_PIXELS: u64 = 1 << 26;

pub struct Painter {
    look: Look,
    scale: u32,
    color_space: ColorSpace,
}

enum Look {
    /// One pixel a cell.
    Colors(Palette),
    Sprites(Sprites),
    Cubes(Cubes),
}

impl Painter {
    /// Draws the legend's present values, each pixel enlarged to `scale` by `scale`.
    pub fn new(legend: &dyn Legend, scale: u32) -> Result<Self> {
        let look = if let Some(voxels) = legend.voxels().filter(|voxels| voxels.are_pictured) {
            Look::Cubes(Cubes::new(voxels))
        } else if let Some(palette) = legend.palette() {
            Look::Colors(palette)
        } else if let Some(art) = legend.art()? {
            Look::Sprites(Sprites::new(art))
        } else {
            let color = |value| match legend.kind() {
                Kind::Tiles if legend.is_free(value) => Color::CLEAR,
                _ => Color::distinct(value),
            };
            Look::Colors(Palette {
                colors: (0..legend.len() as u32).map(color).collect(),
                ..Palette::default()
            })
        };
        Ok(Self { look, scale, color_space: ColorSpace::default() })
    }

    /// Says in each PNG that its colours are to be shown this way.
    pub fn in_color_space(self, color_space: &ColorSpace) -> Self {
        Self { color_space: color_space.clone(), ..self }
    }

    pub fn has_art(&self) -> bool {
        matches!(self.look, Look::Sprites(_))
    }

    pub fn scale(&self) -> u32 {
        self.scale
    }

    /// A cell's width and height in pixels, before scaling.
    pub fn cell(&self) -> (u32, u32) {
        self.shape().size
    }

    pub fn shape(&self) -> CellShape {
        match &self.look {
            Look::Colors(_) => CellShape::orthogonal((1, 1)),
            Look::Sprites(sprites) => sprites.art.shape(),
            // Rows run from the back to the front, and each cell fills its box.
            Look::Cubes(cubes) => {
                let (width, height) = cubes.extent(Size::new(1, 1));
                CellShape::orthogonal((width as u32, height as u32))
            }
        }
    }

    /// The top left of the box around a cell of a map of `size`, before scaling.
    pub fn corner(&self, size: Size, at: Position) -> (u32, u32) {
        if let Look::Cubes(cubes) = &self.look {
            return cubes.corner(size, at);
        }
        let (left, top) = self.shape().corner(size, at);
        (left as u32, top as u32)
    }

    /// The picture's width and height after scaling, if it is within the limits for a PNG that
    /// is `streamed`, or else for a picture held in memory.
    pub fn dimensions(&self, size: Size, streamed: bool) -> Result<(u32, u32)> {
        let ((width, height), streamed) = match &self.look {
            Look::Cubes(cubes) => (cubes.extent(size), false),
            _ => (self.shape().extent(size), streamed),
        };
        let band = width.saturating_mul(self.cell().1.into());
        let [width, height] = [width, height].map(|side| side.saturating_mul(self.scale.into()));
        let limit = if streamed { MAX_STREAMED_PIXELS } else { MAX_HELD_PIXELS };
        ensure!(
            width.max(height) <= MAX_SIDE && width * height <= limit && band <= MAX_HELD_PIXELS,
            "the picture would be {width}x{height}, over the limit of {limit} pixels or {MAX_SIDE} a side; lower --size or --scale"
        );
        Ok((width as u32, height as u32))
    }

    /// Streams the map as a PNG, with a palette if the colours fit one.
    pub fn write_png(&self, map: &dyn Rows, notes: &Notes, out: &mut dyn Write) -> Result<()> {
        let (width, height) = self.dimensions(map.size(), true)?;
        let unscaled = (width / self.scale, height / self.scale);
        match &self.look {
            Look::Colors(palette) => write_colors(map, palette, |encoding| {
                PngWriter::new(out, unscaled, self.scale, encoding, &self.color_space, notes)
            }),
            Look::Sprites(sprites) => write_sprites(map, sprites, |encoding| {
                PngWriter::new(out, unscaled, self.scale, encoding, &self.color_space, notes)
            }),
            Look::Cubes(_) => write_image_png(&self.paint(map)?, self.scale, notes, out),
        }
    }

    /// The whole picture at 8 bits a channel, before scaling.
    pub fn paint(&self, map: &dyn Rows) -> Result<RgbaImage> {
        let (width, height) = self.dimensions(map.size(), false)?;
        let bytes = match &self.look {
            Look::Cubes(cubes) => {
                let mut canvas = RgbaImage::new(width / self.scale, height / self.scale);
                cubes.draw(&mut canvas, map, (0, 0));
                return Ok(canvas);
            }
            Look::Sprites(sprites) => sprites.bands(map).flat_map(RgbaImage::into_raw).collect(),
            Look::Colors(palette) => (0..map.size().height)
                .flat_map(|y| visible_row(map, y, &palette.colors))
                .flat_map(|value| palette.colors[value as usize].rgba8())
                .collect(),
        };
        let image = RgbaImage::from_raw(width / self.scale, height / self.scale, bytes);
        Ok(image.expect("the bands add up to the picture"))
    }

    /// Draws one value over `canvas`, before scaling, with its cell's top left at `left`, `top`.
    pub fn draw(&self, canvas: &mut RgbaImage, value: u32, left: u32, top: u32) {
        match &self.look {
            Look::Cubes(cubes) => cubes.draw_value(canvas, value, (left, top)),
            Look::Sprites(sprites) => sprites.draw_value(canvas, value, left.into(), top.into()),
            Look::Colors(palette) => {
                let color = palette.colors[value as usize];
                if color != Color::CLEAR {
                    canvas.put_pixel(left, top, color.rgba8().into());
                }
            }
        }
    }

    /// One value in a cell of its own, before scaling.
    pub fn swatch(&self, value: u32) -> RgbaImage {
        match &self.look {
            Look::Sprites(sprites) => sprites.cell(value),
            Look::Cubes(cubes) => {
                let mut canvas = RgbaImage::new(self.cell().0, self.cell().1);
                cubes.draw_value(&mut canvas, value, (0, 0));
                canvas
            }
            Look::Colors(palette) => {
                RgbaImage::from_pixel(1, 1, palette.colors[value as usize].rgba8().into())
            }
        }
    }
}

/// Writes a picture held in memory as a PNG, each pixel enlarged to `scale` by `scale`.
pub fn write_image_png(
    image: &RgbaImage,
    scale: u32,
    notes: &Notes,
    out: &mut dyn Write,
) -> Result<()> {
    let encoding = Encoding::Direct { alpha: true, deep: false };
    let mut png =
        PngWriter::new(out, image.dimensions(), scale, &encoding, &ColorSpace::default(), notes)?;
    for row in image.chunks_exact(image.width() as usize * 4) {
        png.write_row(row)?;
    }
    png.finish()
}

/// The highest value of each column that is not invisible.
fn visible_row(map: &dyn Rows, y: usize, colors: &[Color]) -> Vec<u32> {
    let mut row = map.row(y, 0);
    for z in 1..map.size().depth {
        for (shown, value) in row.iter_mut().zip(map.row(y, z)) {
            if colors[value as usize] != Color::CLEAR {
                *shown = value;
            }
        }
    }
    row
}

/// The values that the picture shows. A legend holds others, such as a template's free marker.
fn shown_values(map: &dyn Rows, colors: &[Color]) -> Vec<usize> {
    let mut shown = vec![false; colors.len()];
    let mut missing = colors.len();
    for y in 0..map.size().height {
        for value in visible_row(map, y, colors) {
            missing -= usize::from(!std::mem::replace(&mut shown[value as usize], true));
        }
        if missing == 0 {
            break;
        }
    }
    (0..colors.len()).filter(|&value| shown[value]).collect()
}

/// The sample's palette followed by any other colours shown, and each value's place in it.
fn fit_palette(palette: &Palette, shown: &[usize]) -> Option<(Vec<[u8; 4]>, Vec<u8>)> {
    let mut entries = palette.entries.clone();
    let mut slots = vec![0; palette.colors.len()];
    for &value in shown {
        let color = palette.colors[value];
        slots[value] = match palette.slots.get(value) {
            Some(&Some(slot)) => slot,
            _ if color.fits_8_bits() => {
                entries.push(color.rgba8());
                u8::try_from(entries.len() - 1).ok()?
            }
            _ => return None,
        };
    }
    Some((entries, slots))
}

fn write_colors<'a>(
    map: &dyn Rows,
    palette: &Palette,
    start: impl FnOnce(&Encoding) -> Result<PngWriter<'a>>,
) -> Result<()> {
    let colors = &palette.colors;
    let shown = shown_values(map, colors);
    let rows = (0..map.size().height).map(|y| visible_row(map, y, colors));
    let mut line = Vec::new();
    if let Some((entries, slots)) = fit_palette(palette, &shown) {
        let mut png = start(&Encoding::Indexed(entries))?;
        for row in rows {
            line.clear();
            line.extend(row.iter().map(|&value| slots[value as usize]));
            png.write_row(&line)?;
        }
        return png.finish();
    }
    let alpha = shown.iter().any(|&value| !colors[value].is_opaque());
    let deep = shown.iter().any(|&value| !colors[value].fits_8_bits());
    let mut png = start(&Encoding::Direct { alpha, deep })?;
    for row in rows {
        line.clear();
        for value in row {
            for channel in &colors[value as usize].rgba16()[..3 + usize::from(alpha)] {
                line.extend(&channel.to_be_bytes()[..1 + usize::from(deep)]);
            }
        }
        png.write_row(&line)?;
    }
    png.finish()
}

fn write_sprites<'a>(
    map: &dyn Rows,
    sprites: &Sprites,
    start: impl FnOnce(&Encoding) -> Result<PngWriter<'a>>,
) -> Result<()> {
    let entries = sprites.palette();
    let slots: Option<AHashMap<[u8; 4], u8>> =
        (entries.as_ref()).map(|entries| entries.iter().copied().zip(0..=u8::MAX).collect());
    let direct = Encoding::Direct { alpha: true, deep: false };
    let mut png = start(&entries.map_or(direct, Encoding::Indexed))?;
    let mut line = Vec::new();
    for band in sprites.bands(map) {
        for row in band.chunks_exact(band.width() as usize * 4) {
            let Some(slots) = &slots else {
                png.write_row(row)?;
                continue;
            };
            line.clear();
            for run in row.as_chunks::<4>().0.chunk_by(PartialEq::eq) {
                line.resize(line.len() + run.len(), slots[&run[0]]);
            }
            png.write_row(&line)?;
        }
    }
    png.finish()
}
