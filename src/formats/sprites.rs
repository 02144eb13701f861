//! Draws maps from sprites, one band of cells at a time.

use std::ops::Range;

use ahash::AHashSet;
use image::RgbaImage;

use super::legend::{Art, Drawing, Rows, Sprite};
use super::tiled;

pub struct Sprites {
    pub art: Art,
    drawing: Drawing,
    /// The layers in use, lowest first.
    layers: Vec<usize>,
    /// How many rows of cells a sprite reaches above and below its own.
    reach: (usize, usize),
}

impl Sprites {
    pub fn new(art: Art, drawing: Drawing) -> Self {
        let all = || art.sprites.iter().flatten();
        let mut layers: Vec<usize> = all().map(|sprite| sprite.layer).collect();
        layers.sort_unstable();
        layers.dedup();
        let cell_height = i64::from(art.cell.1);
        let rows = |overhang: &dyn Fn(&Sprite) -> i64| {
            let pixels = all().map(overhang).max().unwrap_or(0).max(0);
            (pixels as usize).div_ceil(cell_height as usize)
        };
        let reach = (
            rows(&|sprite| -i64::from(sprite.offset.1)),
            rows(&|s| i64::from(s.offset.1) + i64::from(s.image.height()) - cell_height),
        );
        Self { art, drawing, layers, reach }
    }

    /// The pixels of row `y` of the map.
    pub fn band(&self, map: &dyn Rows, y: usize) -> RgbaImage {
        let size = map.size();
        let (cell_width, cell_height) = self.art.cell;
        let mut band = RgbaImage::new(size.width as u32 * cell_width, cell_height);
        let sources = y.saturating_sub(self.reach.1)..size.height.min(y + self.reach.0 + 1);
        for z in 0..size.depth {
            let rows = in_order(sources.clone(), self.drawing.from_bottom);
            let rows: Vec<_> = rows.map(|y| (y, map.row(y, z))).collect();
            for &layer in &self.layers {
                for &(source, ref row) in &rows {
                    let top = (source as i64 - y as i64) * i64::from(cell_height);
                    for x in in_order(0..row.len(), self.drawing.from_right) {
                        let left = x as i64 * i64::from(cell_width);
                        for sprite in self.of(row[x]).iter().filter(|s| s.layer == layer) {
                            self.draw_sprite(&mut band, sprite, left, top);
                        }
                    }
                }
            }
        }
        band
    }

    /// One value alone, cut off at its cell's edges.
    pub fn cell(&self, value: u32) -> RgbaImage {
        let mut cell = RgbaImage::new(self.art.cell.0, self.art.cell.1);
        self.draw_value(&mut cell, value, 0, 0);
        cell
    }

    /// Draws all of a value's sprites, with its cell's top left at `left`, `top`.
    pub fn draw_value(&self, canvas: &mut RgbaImage, value: u32, left: i64, top: i64) {
        let mut sprites: Vec<&Sprite> = self.of(value).iter().collect();
        sprites.sort_by_key(|sprite| sprite.layer);
        for sprite in sprites {
            self.draw_sprite(canvas, sprite, left, top);
        }
    }

    /// Every colour that a band can hold, if none comes from blending and a palette holds them.
    pub fn palette(&self) -> Option<Vec<[u8; 4]>> {
        if self.drawing.opacities.iter().any(|&opacity| opacity != u8::MAX) {
            return None;
        }
        let mut entries = vec![[0; 4]];
        let mut seen_colors = AHashSet::new();
        let mut seen_images = AHashSet::new();
        for sprite in self.art.sprites.iter().flatten() {
            if !seen_images.insert(sprite.image.as_ptr()) {
                continue;
            }
            for pixel in sprite.image.pixels().filter(|pixel| pixel[3] != 0) {
                if seen_colors.insert(pixel.0) {
                    entries.push(pixel.0);
                    if pixel[3] != u8::MAX || entries.len() > 256 {
                        return None;
                    }
                }
            }
        }
        Some(entries)
    }

    fn of(&self, value: u32) -> &[Sprite] {
        self.art.sprites.get(value as usize).map_or(&[], Vec::as_slice)
    }

    fn draw_sprite(&self, canvas: &mut RgbaImage, sprite: &Sprite, left: i64, top: i64) {
        let (left, top) = (left + i64::from(sprite.offset.0), top + i64::from(sprite.offset.1));
        match self.drawing.opacities.get(sprite.layer) {
            None => draw(canvas, &sprite.image, left, top),
            Some(&opacity) => draw_with(canvas, &sprite.image, left, top, |above, below| {
                tiled::over(above, below, opacity)
            }),
        }
    }
}

fn in_order(range: Range<usize>, reversed: bool) -> impl Iterator<Item = usize> {
    let Range { start, end } = range;
    range.map(move |index| if reversed { start + end - 1 - index } else { index })
}

/// Lays `image` over `canvas`, in whole numbers so that every CPU agrees.
pub fn draw(canvas: &mut RgbaImage, image: &RgbaImage, left: i64, top: i64) {
    draw_with(canvas, image, left, top, over);
}

fn draw_with(
    canvas: &mut RgbaImage,
    image: &RgbaImage,
    left: i64,
    top: i64,
    over: impl Fn([u8; 4], [u8; 4]) -> [u8; 4],
) {
    let (canvas_width, image_width) = (i64::from(canvas.width()), i64::from(image.width()));
    let columns = left.max(0)..(left + image_width).min(canvas_width);
    let rows = top.max(0)..(top + i64::from(image.height())).min(canvas.height().into());
    if columns.is_empty() {
        return;
    }
    let count = (columns.end - columns.start) as usize;
    let (below, _) = canvas.as_chunks_mut::<4>();
    let (above, _) = image.as_chunks::<4>();
    for y in rows {
        let below = &mut below[(y * canvas_width + columns.start) as usize..][..count];
        let above = &above[((y - top) * image_width + columns.start - left) as usize..];
        for (below, &above) in below.iter_mut().zip(above) {
            *below = over(above, *below);
        }
    }
}

fn over(above: [u8; 4], below: [u8; 4]) -> [u8; 4] {
    match above[3] {
        0 => below,
        u8::MAX => above,
        alpha => {
            let upper = u32::from(alpha) * 255;
            let lower = u32::from(below[3]) * u32::from(255 - alpha);
            let total = upper + lower;
            let mix = |i: usize| {
                (u32::from(above[i]) * upper + u32::from(below[i]) * lower + total / 2) / total
            };
            [mix(0), mix(1), mix(2), (total + 127) / 255].map(|channel| channel as u8)
        }
    }
}
