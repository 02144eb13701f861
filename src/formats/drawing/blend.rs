//! Draws a map whose cells may be undecided.

use ahash::AHashMap;
use anyhow::Result;
use image::RgbaImage;

use super::{Painter, draw};
use crate::{Position, Size};

/// Blended cells remembered before starting afresh, in pixels.
const REMEMBERED_PIXELS: usize = 1 << 20;

/// How a cell with several options looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undecided {
    /// The mean of its options, by their shares.
    Blended,
    /// Blended too, but black while its options number this many, which is all values.
    BlackAmong(usize),
}

pub struct Blender<'a> {
    painter: &'a Painter,
    undecided: Undecided,
    swatches: AHashMap<u32, RgbaImage>,
    /// Keyed by the options, with each share as its bits. Most open cells have the same ones.
    blends: AHashMap<Vec<(u32, u32)>, RgbaImage>,
}

impl<'a> Blender<'a> {
    pub fn new(painter: &'a Painter, undecided: Undecided) -> Self {
        Self { painter, undecided, swatches: AHashMap::new(), blends: AHashMap::new() }
    }

    /// The picture, before scaling, of a map whose cells have these `options`, such as those of
    /// `Frame::options`. A cell with none stays clear, and a blend is cut to its cell.
    pub fn paint(
        &mut self,
        size: Size,
        options: impl Fn(Position) -> Vec<(u32, f32)>,
    ) -> Result<RgbaImage> {
        let (width, height) = self.painter.dimensions(size, false)?;
        let scale = self.painter.scale();
        let mut canvas = RgbaImage::new(width / scale, height / scale);
        let shape = self.painter.shape();
        let lines = || (0..shape.line_count(size)).flat_map(|line| shape.line(size, line).cells());
        for at in (0..size.depth).flat_map(|z| lines().map(move |at| Position { z, ..at })) {
            let (left, top) = self.painter.corner(size, at);
            match options(at)[..] {
                [] => {}
                [(only, _)] => self.painter.draw(&mut canvas, only, left, top),
                ref several => draw(&mut canvas, self.blend(several), left.into(), top.into()),
            }
        }
        Ok(canvas)
    }

    fn blend(&mut self, options: &[(u32, f32)]) -> &RgbaImage {
        let (width, height) = self.painter.cell();
        if self.blends.len() * (width as usize * height as usize + 64) > REMEMBERED_PIXELS {
            self.blends.clear();
        }
        for &(value, _) in options {
            (self.swatches.entry(value)).or_insert_with(|| self.painter.swatch(value));
        }
        let key = options.iter().map(|&(value, share)| (value, share.to_bits()));
        self.blends.entry(key.collect()).or_insert_with(|| {
            if self.undecided == Undecided::BlackAmong(options.len()) {
                return RgbaImage::from_pixel(width, height, [0, 0, 0, u8::MAX].into());
            }
            let layers: Vec<_> =
                (options.iter()).map(|(value, share)| (&self.swatches[value], *share)).collect();
            RgbaImage::from_fn(width, height, |x, y| {
                mean(layers.iter().map(|(image, share)| (image.get_pixel(x, y).0, *share))).into()
            })
        })
    }
}

/// The mean of colours by their shares. An invisible colour lowers the alpha and adds no tint.
fn mean(colors: impl Iterator<Item = ([u8; 4], f32)>) -> [u8; 4] {
    let mut sums = [0.0; 4];
    for (color, share) in colors {
        let cover = f32::from(color[3]) * share;
        for (sum, channel) in sums.iter_mut().zip([color[0], color[1], color[2], 1]) {
            *sum += f32::from(channel) * cover;
        }
    }
    let [r, g, b, alpha] = sums;
    if alpha == 0.0 {
        return [0; 4];
    }
    [r / alpha, g / alpha, b / alpha, alpha].map(|channel| channel.round() as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_weigh_colours_and_clear_only_thins() {
        let (red, blue) = ([200, 0, 0, 255], [0, 0, 100, 255]);
        assert_eq!(mean([(red, 0.75), (blue, 0.25)].into_iter()), [150, 0, 25, 255]);
        assert_eq!(mean([(red, 0.5), ([0; 4], 0.5)].into_iter()), [200, 0, 0, 128]);
    }
}
