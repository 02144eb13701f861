//! Draws any map as a picture.

use anyhow::{Result, ensure};
use image::RgbaImage;

use super::color_rows;
use super::cubes::Cubes;
use super::sprites::Sprites;
use crate::formats::values::{
    CellShape, Color, Depth, Encoding, Kind, Legend, MapPainter, Palette, Raster, Rows, Voxels,
};
use crate::{Position, Size};

/// Pixels along one side of a picture that is written.
const MAX_SIDE: u64 = 1 << 20;
/// Pixels in a PNG, which is streamed: 65536 squared.
const MAX_STREAMED_PIXELS: u64 = 1 << 32;
/// Pixels in a picture or a band that is held in memory: 8192 squared.
pub const MAX_HELD_PIXELS: u64 = 1 << 26;

pub struct Painter {
    look: Look,
    /// The exact pixels of the values, if the sprites are blocks cut from a picture.
    blocks: Option<Voxels>,
    whole: Option<MapPainter>,
    scale: u32,
}

enum Look {
    /// One pixel a cell.
    Colors(Voxels),
    Sprites(Sprites),
    Cubes(Cubes),
}

impl Painter {
    /// Draws the legend's present values, each pixel enlarged to `scale` by `scale`.
    pub fn new(legend: &dyn Legend, scale: u32) -> Result<Self> {
        let look = if let Some(voxels) = legend.voxels().filter(|voxels| voxels.are_pictured) {
            Look::Cubes(Cubes::new(voxels))
        } else if let Some(palette) = legend.palette() {
            Look::Colors(Voxels { palette, ..Voxels::default() })
        } else if let Some(art) = legend.art()? {
            Look::Sprites(Sprites::new(art))
        } else {
            let color = |value| match legend.kind() {
                Kind::Tiles if legend.is_free(value) => Color::CLEAR,
                _ => Color::distinct(value),
            };
            let colors = (0..legend.len() as u32).map(color).collect();
            Look::Colors(Voxels::pictured(Palette { colors, ..Palette::default() }))
        };
        Ok(Self { look, blocks: legend.pixel_blocks(), whole: legend.map_painter(), scale })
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
            _ => (self.shape().extent(size), streamed && self.whole.is_none()),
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

    /// The values' exact colours, unless they are drawn from sprites or as cubes.
    fn exact_colors(&self) -> Option<&Voxels> {
        match &self.look {
            Look::Colors(colors) => Some(colors),
            _ => self.blocks.as_ref(),
        }
    }

    /// The widest encoding that [`Painter::raster`] may give a map.
    pub fn encoding(&self, sample: &Encoding) -> Encoding {
        match self.exact_colors() {
            Some(exact) => color_rows::widened(sample, exact.palette.colors.iter().copied()),
            None => Encoding::direct(4, Depth::Eight),
        }
    }

    /// The picture of a map, in the encoding of the `sample` as far as that can hold it. It has a
    /// palette if its colours fit one and `wants_palette`.
    pub fn raster<'a>(
        &'a self,
        map: &'a dyn Rows,
        sample: &Encoding,
        wants_palette: bool,
    ) -> Result<Raster<'a>> {
        let (width, _) = self.dimensions(map.size(), true)?;
        let raster = match (self.exact_colors(), &self.look) {
            (Some(exact), _) => color_rows::raster(map, exact, sample, wants_palette),
            (None, Look::Sprites(sprites)) if self.whole.is_none() => {
                sprites.raster(map, wants_palette)
            }
            _ => {
                let (image, length) = (self.paint(map)?, (width / self.scale) as usize * 4);
                let size = image.dimensions();
                let row = move |y| image.as_raw()[y as usize * length..][..length].to_vec();
                Raster::new(size, Encoding::direct(4, Depth::Eight), (0..size.1).map(row))
            }
        };
        Ok(raster.scaled(self.scale))
    }

    /// The whole picture at 8 bits a channel, before scaling.
    pub fn paint(&self, map: &dyn Rows) -> Result<RgbaImage> {
        let (width, height) = self.dimensions(map.size(), false)?;
        let (width, height) = (width / self.scale, height / self.scale);
        if let Some(paint) = &self.whole {
            return paint(map);
        }
        let bytes = match &self.look {
            Look::Cubes(cubes) => {
                let mut canvas = RgbaImage::new(width, height);
                cubes.draw(&mut canvas, map, (0, 0));
                return Ok(canvas);
            }
            Look::Sprites(sprites) => sprites.raster(map, false).into_picture().bytes,
            Look::Colors(colors) => (0..map.size().height)
                .flat_map(|y| color_rows::visible_row(map, colors, y))
                .flat_map(|value| colors.palette.colors[value as usize].rgba8())
                .collect(),
        };
        let image = RgbaImage::from_raw(width, height, bytes);
        Ok(image.expect("the rows add up to the picture"))
    }

    /// Draws one value over `canvas`, before scaling, with its cell's top left at `left`, `top`.
    pub fn draw(&self, canvas: &mut RgbaImage, value: u32, left: u32, top: u32) {
        match &self.look {
            Look::Cubes(cubes) => cubes.draw_value(canvas, value, (left, top)),
            Look::Sprites(sprites) => sprites.draw_value(canvas, value, left.into(), top.into()),
            Look::Colors(colors) => {
                let color = colors.palette.colors[value as usize];
                if color != Color::CLEAR {
                    canvas.put_pixel(left, top, color.rgba8().into());
                }
            }
        }
    }

    /// Draws one value in a cell of its own, before scaling.
    pub fn swatch(&self, value: u32) -> RgbaImage {
        let mut canvas = RgbaImage::new(self.cell().0, self.cell().1);
        self.draw(&mut canvas, value, 0, 0);
        canvas
    }
}

/// Enlarges each pixel to `scale` by `scale`.
pub fn enlarge(image: &RgbaImage, scale: u32) -> RgbaImage {
    let bytes = Raster::of(image).scaled(scale).into_picture().bytes;
    RgbaImage::from_raw(image.width() * scale, image.height() * scale, bytes)
        .expect("the rows add up to the picture")
}
