//! Draws maps from sprites, one band of cells at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ahash::{AHashMap, AHashSet};
use image::RgbaImage;

use super::qt_blending;
use crate::formats::values::{
    Art, Depth, Drawing, Encoding, Line, Projection, Raster, Rows, Sprite,
};
use crate::{Grid, Position, Size};

pub struct Sprites {
    pub art: Art,
    /// For each layer in use, how many lines below their own cells its sprites may show.
    reaches: BTreeMap<usize, BTreeSet<i64>>,
}

impl Sprites {
    pub fn new(art: Art) -> Self {
        let (lines, height) = art.shape().line_pitch();
        let span = |sprite: &Sprite| {
            let top = i64::from(sprite.offset.1);
            let bottom = top + i64::from(sprite.image.height()) - 1;
            let [first, last] = [top, bottom].map(|y| y.div_euclid(height.into()) * lines);
            (sprite.layer, first - (lines - 1)..=last + (lines - 1))
        };
        let spans: AHashSet<_> = art.sprites.iter().flatten().map(span).collect();
        let mut reaches = BTreeMap::<_, BTreeSet<_>>::new();
        for (layer, lines) in spans {
            reaches.entry(layer).or_default().extend(lines);
        }
        Self { art, reaches }
    }

    /// The picture as RGBA, or with a palette if its colours fit one and `wants_palette`.
    pub fn raster<'a>(&'a self, map: &'a dyn Rows, wants_palette: bool) -> Raster<'a> {
        let (width, height) = self.art.shape().extent(map.size());
        let size = (width as u32, height as u32);
        let rows = self.bands(map).flat_map(move |band| {
            Vec::from_iter(band.chunks_exact(width as usize * 4).map(<[u8]>::to_vec))
        });
        let Some(entries) = wants_palette.then(|| self.palette()).flatten() else {
            return Raster::new(size, Encoding::direct(4, Depth::Eight), rows);
        };
        let indices: AHashMap<[u8; 4], u8> = entries.iter().copied().zip(0..=u8::MAX).collect();
        let rows = rows.map(move |row| {
            let mut indexed = Vec::new();
            for run in row.as_chunks::<4>().0.chunk_by(PartialEq::eq) {
                indexed.resize(indexed.len() + run.len(), indices[&run[0]]);
            }
            indexed
        });
        Raster::new(size, Encoding::indexed(entries), rows)
    }

    /// The picture from the top, in bands no higher than a cell.
    fn bands(&self, map: &dyn Rows) -> impl Iterator<Item = RgbaImage> {
        let (size, shape) = (map.size(), self.art.shape());
        // A diagonal crosses many rows.
        let whole = (shape.projection == Projection::Isometric)
            .then(|| Grid::from_rows(size, |y, z| map.row(y, z)));
        let count = shape.extent(size).1.div_ceil(shape.line_pitch().1.into());
        (0..count as i64).map(move |index| {
            self.band(size, index, |line, z| match &whole {
                Some(whole) => line.cells().map(|at| whole[Position { z, ..at }]).collect(),
                None => map
                    .row(line.first.y, z)
                    .into_iter()
                    .skip(line.first.x)
                    .step_by(line.step.0)
                    .collect(),
            })
        })
    }

    /// Draws one band. `values` gives the values of a line of cells on a level.
    fn band(&self, size: Size, index: i64, values: impl Fn(&Line, usize) -> Vec<u32>) -> RgbaImage {
        let (Drawing { from_right, from_bottom, .. }, shape) =
            (&self.art.drawing, self.art.shape());
        let ((width, height), (lines, pitch)) = (shape.extent(size), shape.line_pitch());
        let band_top = index * i64::from(pitch);
        let mut band = RgbaImage::new(width as u32, pitch.min((height - band_top as u64) as u32));
        let (own, last) = (index * lines, shape.line_count(size) as i64 - 1);
        for z in 0..size.depth {
            for (&layer, reaches) in &self.reaches {
                let sources: Vec<i64> =
                    reaches.range(own - last..=own).rev().map(|reach| own - reach).collect();
                for source in in_order(0..sources.len(), *from_bottom) {
                    let line = shape.line(size, sources[source] as usize);
                    let (values, (left, top)) = (values(&line, z), shape.corner(size, line.first));
                    let stride = shape.offset((line.step.0 as i64, line.step.1 as i64)).0
                        - shape.offset((0, 0)).0;
                    for x in in_order(0..values.len(), *from_right) {
                        for sprite in self.on_layer(values[x], layer) {
                            self.draw_sprite(
                                &mut band,
                                sprite,
                                left + x as i64 * stride,
                                top - band_top,
                            );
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
        for sprite in self.of(value) {
            self.draw_sprite(canvas, sprite, left, top);
        }
    }

    /// Every colour that a band can hold, if none comes from blending and a palette holds them.
    fn palette(&self) -> Option<Vec<[u8; 4]>> {
        if self.art.drawing.opacities.iter().any(|&opacity| opacity != u8::MAX) {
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

    fn on_layer(&self, value: u32, layer: usize) -> impl Iterator<Item = &Sprite> {
        let sprites = self.of(value);
        let first = sprites.partition_point(|sprite| sprite.layer < layer);
        sprites[first..].iter().take_while(move |sprite| sprite.layer == layer)
    }

    fn draw_sprite(&self, canvas: &mut RgbaImage, sprite: &Sprite, left: i64, top: i64) {
        let (left, top) = (left + i64::from(sprite.offset.0), top + i64::from(sprite.offset.1));
        match self.art.drawing.opacities.get(sprite.layer) {
            None => draw(canvas, &sprite.image, left, top),
            Some(&opacity) => draw_with(canvas, &sprite.image, left, top, |above, below| {
                qt_blending::over(above, below, opacity)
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
