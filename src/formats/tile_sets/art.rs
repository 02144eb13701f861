//! How a set's variants are shown: sprites, colours and glyphs, with defaults for what is left out.

use std::sync::Arc;

use ahash::AHashSet;
use image::RgbaImage;

use crate::TileSet;
use crate::formats::picture::PixelBudget;
use crate::formats::table;
use crate::formats::values::{CellShape, Color, Sprite, Voxels};

/// A cell's side in a Tiled map of a set that has no images.
const PLAIN_CELL: u32 = 16;

/// What a file says about one variant.
#[derive(Default)]
pub struct VariantArt {
    pub sprite: Option<Sprite>,
    pub color: Option<Color>,
    pub glyph: Option<char>,
    pub air: bool,
}

/// Each list has one entry for each value of the set.
pub struct SetArt {
    /// `None` for squares without images or a size.
    pub cell: Option<CellShape>,
    sprites: Vec<Option<Sprite>>,
    /// Clear for air, and for an image with nothing in it.
    pub colors: Vec<Color>,
    pub glyphs: Vec<char>,
    /// Only the glyphs that the file gives, which label the nodes of a graph.
    pub labels: Vec<Option<char>>,
    pub air: Vec<bool>,
    /// If some tile has a model: those of all values, and then the blank's.
    pub voxels: Option<Voxels>,
}

impl SetArt {
    pub fn new(set: &TileSet, art: Vec<VariantArt>, cell: Option<CellShape>) -> Self {
        let mut averages = ahash::AHashMap::new();
        let color = |(value, variant): (u32, &VariantArt)| match (variant.color, &variant.sprite) {
            _ if variant.air => Color::CLEAR,
            (Some(color), _) => color,
            (None, Some(Sprite { image, .. })) => {
                *averages.entry(Arc::as_ptr(image)).or_insert_with(|| average(image))
            }
            (None, None) => Color::distinct(set.tile_index(value) as u32),
        };
        Self {
            cell,
            colors: (0..).zip(&art).map(color).collect(),
            glyphs: glyphs(set, &art),
            labels: art.iter().map(|variant| variant.glyph).collect(),
            air: art.iter().map(|variant| variant.air).collect(),
            voxels: None,
            sprites: art.into_iter().map(|variant| variant.sprite).collect(),
        }
    }

    pub fn cell_or_plain(&self) -> CellShape {
        self.cell.unwrap_or(CellShape::orthogonal((PLAIN_CELL, PLAIN_CELL)))
    }

    /// Each value's image, or else a cell filled with its colour.
    pub fn sprites(&self) -> anyhow::Result<Vec<Sprite>> {
        let shape = self.cell_or_plain();
        let (width, height) = shape.size;
        let mut budget = PixelBudget::default();
        let mut plain = ahash::AHashMap::<Color, Arc<RgbaImage>>::new();
        let sprite = |(sprite, &color): (&Option<Sprite>, &Color)| {
            if let Some(sprite) = sprite {
                return Ok(sprite.clone());
            }
            if !plain.contains_key(&color) {
                budget.spend((width, height))?;
            }
            let pixel = |x: u32, y: u32| {
                if shape.covers(x.into(), y.into()) { color } else { Color::CLEAR }.rgba8().into()
            };
            let fill = || Arc::new(RgbaImage::from_fn(width, height, pixel));
            let image = plain.entry(color).or_insert_with(fill).clone();
            Ok(Sprite { image, offset: (0, 0), layer: 0 })
        };
        self.sprites.iter().zip(&self.colors).map(sprite).collect()
    }
}

/// The mean of the visible pixels, made opaque.
fn average(image: &RgbaImage) -> Color {
    let (mut sums, mut total) = ([0_u64; 3], 0);
    for pixel in image.pixels() {
        let alpha = u64::from(pixel[3]);
        total += alpha;
        for (sum, channel) in sums.iter_mut().zip(pixel.0) {
            *sum += alpha * u64::from(channel);
        }
    }
    if total == 0 {
        return Color::CLEAR;
    }
    let [red, green, blue] = sums.map(|sum| (sum / total) as u8);
    Color::from_rgba8([red, green, blue, u8::MAX])
}

/// Gives each variant without a glyph one of its own, so that a text map can be read back.
fn glyphs(set: &TileSet, art: &[VariantArt]) -> Vec<char> {
    let mut taken: AHashSet<char> = art.iter().filter_map(|variant| variant.glyph).collect();
    let is_plain = |character: &char| character.is_alphanumeric() && table::is_cell(*character);
    let mut spare = ('0'..=char::MAX).filter(is_plain);
    let glyph = |(value, variant): (u32, &VariantArt)| {
        variant.glyph.or(variant.air.then_some(' ')).unwrap_or_else(|| {
            let own = set.id(value).chars().filter(is_plain);
            let free = own.chain(&mut spare).find(|&character| taken.insert(character));
            free.unwrap_or(char::REPLACEMENT_CHARACTER)
        })
    };
    (0..).zip(art).map(glyph).collect()
}
