//! Reduces the art of each value to a few mean colours, by which drafts and sketches compare values.

use ahash::AHashMap;
use image::RgbaImage;

use crate::formats::codec::Codec;
use crate::formats::drawing::Painter;
use crate::formats::values::Kind;
use crate::job::input::samples::Samples;
use crate::limits::MAX_PATTERNS;
use crate::model::Appearance;

/// Art that cannot be read is left out: it stops only a job that draws it.
pub fn of(codec: &dyn Codec) -> Appearance {
    let quarters = match codec.palette() {
        Some(palette) => palette.colors.iter().map(|color| [weighted(color.rgba8()); 4]).collect(),
        None => match Painter::new(codec, 1).ok().filter(Painter::has_art) {
            Some(painter) => (0..codec.len().min(MAX_PATTERNS) as u32)
                .map(|value| quarters(&painter.swatch(value)))
                .collect(),
            None => Vec::new(),
        },
    };
    Appearance {
        is_pixels: codec.kind() == Kind::Pixels,
        quarters,
        stacks: codec.stacks(),
        has_objects: codec.layered().is_some_and(|stacks| !stacks.objects.looks.is_empty()),
        maps: Vec::new(),
    }
}

/// The colour multiplied by its alpha, so that all invisible colours are near each other.
pub fn weighted([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let dim = |channel: u8| (u16::from(channel) * u16::from(alpha) / 255) as u8;
    [dim(red), dim(green), dim(blue), alpha]
}

fn quarters(image: &RgbaImage) -> [[u8; 4]; 4] {
    let half = |length: u32, half: u32| half * length / 2..((half + 1) * length).div_ceil(2);
    [(0, 0), (1, 0), (0, 1), (1, 1)]
        .map(|(across, down)| mean(image, half(image.width(), across), half(image.height(), down)))
}

fn mean(image: &RgbaImage, columns: std::ops::Range<u32>, rows: std::ops::Range<u32>) -> [u8; 4] {
    let (mut sums, count) = ([0_u64; 4], (columns.len() * rows.len()).max(1) as u64);
    for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
        sums.iter_mut()
            .zip(weighted(image.get_pixel(x, y).0))
            .for_each(|(sum, byte)| *sum += u64::from(byte));
    }
    sums.map(|sum| (sum / count) as u8)
}

/// Finds the sample's value that a colour stands for.
pub struct Matcher {
    painter: Painter,
    /// Each value with its mean colour, and a cost that grows with its rarity.
    candidates: Vec<(u32, [u8; 4], f32)>,
    found: AHashMap<[u8; 4], u32>,
}

impl Matcher {
    pub fn new(Samples { codec, analysis, .. }: &Samples) -> anyhow::Result<Self> {
        /// The colour distance that is added each time a tile is half as common. Blue should mean
        /// the water, and not the one blue flower.
        const RARITY: f32 = 8.0;
        let painter = Painter::new(codec.as_ref(), 1)?;
        let rarity = if codec.kind() == Kind::Pixels { 0.0 } else { RARITY };
        let mut matcher = Self { painter, candidates: Vec::new(), found: AHashMap::new() };
        for &(value, count) in analysis.counts() {
            let color = matcher.color(value);
            // Of the many shades of a photo, the commonest of each kind is enough.
            if *matcher.found.entry(coarse(color)).or_insert(value) == value {
                matcher.candidates.push((value, color, -rarity * libm::log2f(count as f32)));
            }
        }
        Ok(matcher)
    }

    /// The mean colour in which any value of the legend is drawn.
    pub fn color(&self, value: u32) -> [u8; 4] {
        let swatch = self.painter.swatch(value);
        mean(&swatch, 0..swatch.width(), 0..swatch.height())
    }

    /// Returns the value that best matches `color`, which must be [`weighted`].
    pub fn nearest(&mut self, color: [u8; 4]) -> u32 {
        let cost = |&(value, own, rarity): &(u32, [u8; 4], f32)| {
            ((crate::distance::squared_distance(&own, &color) as f32).sqrt() + rarity, value)
        };
        let search = || {
            self.candidates
                .iter()
                .map(cost)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(0, |best| best.1)
        };
        *self.found.entry(coarse(color)).or_insert_with(search)
    }
}

fn coarse(color: [u8; 4]) -> [u8; 4] {
    color.map(|channel| channel >> 3)
}
