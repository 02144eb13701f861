//! The sprites that draw a map as Tiled does.

use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use anyhow::{Result, bail, ensure};
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::form::Form;
use super::tileset::Numbering;
use super::{Tileset, gid};
use crate::formats::drawing::hexagon;
use crate::formats::picture::PixelBudget;
use crate::formats::values::{Art, Projection, Sprite};

pub fn art(form: &Form, numbering: &Numbering, stacks: &[Vec<u32>]) -> Result<Art> {
    ensure!(
        !form.is_skewed,
        "wavetile cannot draw an oblique map; write .tmx, and open it in Tiled"
    );
    let mut layers = form.layers.iter();
    if let Some((name, _)) = layers.find(|(_, style)| style.visible && style.has_blend_mode) {
        bail!(
            "wavetile cannot draw the blend mode of layer {name:?}; write .tmx, hide the layer, or pick the others with --layer"
        );
    }
    let mut seen = AHashSet::new();
    let mut budget = PixelBudget::default();
    let mut needed = Vec::new();
    let is_hexagonal = matches!(form.projection, Projection::Hexagonal(..));
    let sixths = |number| if is_hexagonal { gid::sixths(number) } else { 0 };
    for (layer, number) in stacks.iter().flat_map(|stack| stack.iter().copied().enumerate()) {
        if let Some((set, id)) = numbering.tile(number)
            && form.layers[layer].1.visible
            && seen.insert((layer, number))
        {
            let id = set.first_frame(id).unwrap_or(id);
            let size = set.drawn_size(id, form.cell)?;
            let room = if sixths(number) > 0 { hexagon::room(size) } else { size };
            budget.spend(room).map_err(|error| set.element.error(error))?;
            needed.push((layer, number, set, id, size));
        }
    }

    let (drawing, shape) = (form.drawing(), form.shape());
    let mut made = AHashMap::new();
    for (layer, number, set, id, size) in needed {
        let style = form.layers[layer].1;
        let flips = if is_hexagonal { number & !gid::DIAGONAL } else { number };
        let mut image = gid::flip_image(&picture(set, id, size)?, flips);
        tint(&mut image, style.tint);
        // A tile stands on its cell's bottom left corner.
        let rise = shape.footprint().1 as i32 - image.height() as i32;
        let (image, (left, top)) = match sixths(number) {
            0 => (image, (0, 0)),
            sixths => hexagon::turn(&image, sixths),
        };
        let [moved, home] =
            [style.position, (0, 0)].map(|(x, y)| shape.offset((x.into(), y.into())));
        let (right, down) = (moved.0 - home.0, moved.1 - home.1);
        let offset = (
            set.offset.0 + style.offset.0.round() as i32 + right as i32 + left,
            set.offset.1 + style.offset.1.round() as i32 + down as i32 + rise + top,
        );
        made.insert((layer, number), Sprite { image: Arc::new(image), offset, layer });
    }
    let sprites_of = |stack: &Vec<u32>| {
        stack.iter().copied().enumerate().filter_map(|key| made.get(&key).cloned()).collect()
    };
    Ok(Art { cell: form.cell, sprites: stacks.iter().map(sprites_of).collect(), drawing })
}

fn picture(set: &Tileset, id: u32, size: (u32, u32)) -> Result<RgbaImage> {
    let image = set.image(id)?;
    if image.dimensions() == size {
        return Ok(image);
    }
    Ok(imageops::resize(&image, size.0, size.1, FilterType::Nearest))
}

/// Multiplies by a layer's tint colour.
fn tint(image: &mut RgbaImage, factors: [f64; 4]) {
    for pixel in image.pixels_mut() {
        for (channel, factor) in pixel.0.iter_mut().zip(factors) {
            *channel = (f64::from(*channel) * factor).round() as u8;
        }
    }
}
