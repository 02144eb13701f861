//! Draws maps from sprites, one band of cells at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ahash::AHashSet;
use image::RgbaImage;

use super::legend::{Art, Drawing, Rows, Sprite};
use super::tiled;
use crate::{Grid, Position, Size};

pub struct Sprites {
    pub art: Art,
    /// For each layer in use, how many lines below their own cells its sprites may show. A line
    /// is the cells that stand equally high: a row, or a diagonal of an isometric map.
    reaches: BTreeMap<usize, BTreeSet<i64>>,
}

impl Sprites {
    pub fn new(art: Art) -> Self {
        let (height, lines) = (i64::from(art.cell.1), lines_in_band(&art));
        let span = |sprite: &Sprite| {
            let top = i64::from(sprite.offset.1);
            let bottom = top + i64::from(sprite.image.height()) - 1;
            let [first, last] = [top, bottom].map(|y| y.div_euclid(height) * lines);
            (sprite.layer, first - (lines - 1)..=last + (lines - 1))
        };
        let spans: AHashSet<_> = art.sprites.iter().flatten().map(span).collect();
        let mut reaches = BTreeMap::<_, BTreeSet<_>>::new();
        for (layer, lines) in spans {
            reaches.entry(layer).or_default().extend(lines);
        }
        Self { art, reaches }
    }

    /// The width and height of a map's picture.
    pub fn extent(&self, size: Size) -> (u64, u64) {
        let (width, height) = (u64::from(self.art.cell.0), u64::from(self.art.cell.1));
        let (columns, rows) = (size.width as u64, size.height as u64);
        if self.art.drawing.is_isometric {
            ((columns + rows) * width / 2, (columns + rows) * height / 2)
        } else {
            (columns * width, rows * height)
        }
    }

    /// The top left of the box around a cell.
    pub fn corner(&self, size: Size, at: Position) -> (i64, i64) {
        let step = |x: i64, y: i64| self.art.drawing.step(self.art.cell, (x, y));
        let (x, y) = (at.x as i64, at.y as i64);
        // The last row starts at the left edge.
        (step(x, y - (size.height as i64 - 1)).0, step(x, y).1)
    }

    /// The picture from the top, in bands as high as a cell.
    pub fn bands(&self, map: &dyn Rows) -> impl Iterator<Item = RgbaImage> {
        let size = map.size();
        // A diagonal crosses many rows.
        let whole =
            (self.art.drawing.is_isometric).then(|| Grid::from_rows(size, |y, z| map.row(y, z)));
        let count = self.extent(size).1.div_ceil(self.art.cell.1.into());
        (0..count as i64).map(move |index| match &whole {
            Some(whole) => self.band(size, index, |line, z| diagonal(whole, line, z)),
            None => self.band(size, index, |y, z| (Position::new(0, y), map.row(y, z))),
        })
    }

    /// `line` gives the first cell and the values of a line on a level.
    fn band(&self, size: Size, index: i64, line: impl Fn(usize, usize) -> Line) -> RgbaImage {
        let Drawing { is_isometric, from_right, from_bottom, .. } = self.art.drawing;
        let ((width, height), cell) = (self.extent(size), self.art.cell);
        let band_top = index * i64::from(cell.1);
        let mut band = RgbaImage::new(width as u32, cell.1.min((height - band_top as u64) as u32));
        let own = index * lines_in_band(&self.art);
        let last = (size.height - 1 + if is_isometric { size.width - 1 } else { 0 }) as i64;
        for z in 0..size.depth {
            for (&layer, reaches) in &self.reaches {
                let sources: Vec<i64> =
                    reaches.range(own - last..=own).rev().map(|reach| own - reach).collect();
                for source in in_order(0..sources.len(), from_bottom) {
                    let (first, values) = line(sources[source] as usize, z);
                    let (left, top) = self.corner(size, first);
                    for x in in_order(0..values.len(), from_right) {
                        if let Some(sprite) = self.on_layer(values[x], layer) {
                            let left = left + x as i64 * i64::from(cell.0);
                            self.draw_sprite(&mut band, sprite, left, top - band_top);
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
    pub fn palette(&self) -> Option<Vec<[u8; 4]>> {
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

    fn on_layer(&self, value: u32, layer: usize) -> Option<&Sprite> {
        let sprites = self.of(value);
        sprites
            .binary_search_by_key(&layer, |sprite| sprite.layer)
            .ok()
            .map(|index| &sprites[index])
    }

    fn draw_sprite(&self, canvas: &mut RgbaImage, sprite: &Sprite, left: i64, top: i64) {
        let (left, top) = (left + i64::from(sprite.offset.0), top + i64::from(sprite.offset.1));
        match self.art.drawing.opacities.get(sprite.layer) {
            None => draw(canvas, &sprite.image, left, top),
            Some(&opacity) => draw_with(canvas, &sprite.image, left, top, |above, below| {
                tiled::over(above, below, opacity)
            }),
        }
    }
}

/// The leftmost cell of a line, and its values.
type Line = (Position, Vec<u32>);

fn lines_in_band(art: &Art) -> i64 {
    if art.drawing.is_isometric { 2 } else { 1 }
}

/// The cells whose x and y add up to `sum`.
fn diagonal(map: &Grid, sum: usize, z: usize) -> Line {
    let Size { width, height, .. } = map.size();
    let columns = sum.saturating_sub(height - 1)..=sum.min(width - 1);
    let cell = |x| Position { x, y: sum - x, z };
    (cell(*columns.start()), columns.map(|x| map[cell(x)]).collect())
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
