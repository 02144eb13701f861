//! The sprites that draw a map as Tiled does.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use ahash::AHashMap;
use anyhow::Result;
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::form::Form;
use super::numbering::Numbering;
use super::{Tileset, gid};
use crate::formats::legend::{Art, Sprite};

pub fn art(form: &Form, numbering: &Numbering, stacks: &[Vec<u32>]) -> Result<Art> {
    let mut made: AHashMap<(usize, u32), Sprite> = AHashMap::new();
    let mut sprites = vec![Vec::new(); stacks.len()];
    for (stack, sprites) in stacks.iter().zip(&mut sprites) {
        for (layer, (&number, (_, look))) in stack.iter().zip(&form.layers).enumerate() {
            let Some((set, id)) = numbering.tile(number).filter(|_| look.visible) else {
                continue;
            };
            let sprite = match made.entry((layer, number)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let mut image = gid::flip_image(&picture(set, id, form.cell)?, number);
                    tint(&mut image, look.tint);
                    // A tile stands on its cell's bottom left corner.
                    let rise = form.cell.1 as i32 - image.height() as i32;
                    let offset = (
                        set.offset.0 + look.offset.0.round() as i32,
                        set.offset.1 + look.offset.1.round() as i32 + rise,
                    );
                    new.insert(Sprite { image: Arc::new(image), offset, layer })
                }
            };
            sprites.push(sprite.clone());
        }
    }
    Ok(Art { cell: form.cell, sprites })
}

fn picture(set: &Tileset, id: u32, cell: (u32, u32)) -> Result<RgbaImage> {
    let image = set.image(set.first_frame(id).unwrap_or(id))?;
    Ok(match set.element.get("tilerendersize") {
        Some("grid") => imageops::resize(&image, cell.0, cell.1, FilterType::Nearest),
        _ => image,
    })
}

/// Multiplies by a layer's tint colour.
fn tint(image: &mut RgbaImage, factors: [f64; 4]) {
    for pixel in image.pixels_mut() {
        for (channel, factor) in pixel.0.iter_mut().zip(factors) {
            *channel = (f64::from(*channel) * factor).round() as u8;
        }
    }
}
