//! The sprites that draw a map as Tiled does.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use ahash::AHashMap;
use anyhow::{Result, bail, ensure};
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::layers::{Layer, Layers};
use super::{TiledMaps, Tileset, gid};
use crate::formats::drawing::{hexagon, qt_blending};
use crate::formats::layered::{Shape, pixels, units};
use crate::formats::picture::PixelBudget;
use crate::formats::values::{Art, Drawing, Projection, Sprite};

pub fn art(maps: &TiledMaps) -> Result<Art> {
    let TiledMaps { form, stacks, .. } = maps;
    ensure!(
        !form.is_skewed,
        "wavetile cannot draw an oblique map; write .tmx, and open it in Tiled"
    );
    let layers = Layers::of(&form.outline)?;
    let mut all = Vec::from_iter(layers.tiles.iter().chain(&layers.objects));
    all.sort_by_key(|layer| layer.height);
    if let Some(layer) = all.iter().find(|layer| layer.style.visible && layer.style.has_blend_mode)
    {
        bail!(
            "wavetile cannot draw the blend mode of layer {:?}; write .tmx, hide the layer, or pick the others with --layer",
            layer.element.label()
        );
    }

    // All sizes are counted before any picture is decoded.
    let (mut budget, mut indices, mut needed) =
        (PixelBudget::default(), AHashMap::new(), Vec::new());
    let mut shown = Vec::new();
    for value in 0..stacks.len() as u32 {
        let tiles = layers
            .tiles
            .iter()
            .zip(stacks.tiles(value))
            .map(|(layer, &number)| (layer, number, None));
        let objects = stacks
            .standing_on(value)
            .filter(|&(look, _)| maps.bodies[look].is_visible)
            .filter_map(|(look, shape)| {
                let layer = layers
                    .objects
                    .iter()
                    .find(|layer| layer.path == stacks.objects.looks[look].layer)?;
                Some((layer, maps.bodies[look].tile, Some(shape)))
            });
        let mut own =
            Vec::from_iter(tiles.chain(objects).filter(|(layer, ..)| layer.style.visible));
        own.sort_by_key(|(layer, _, shape)| (layer.height, shape.map(|shape| shape.origin[1])));
        let mut list = Vec::new();
        for (layer, number, shape) in own {
            let Some((set, id)) = maps.tile(number) else { continue };
            list.push(match indices.entry((layer.height, number, shape)) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    let tile = Tile {
                        maps,
                        layer,
                        number,
                        set,
                        id: set.first_frame(id).unwrap_or(id),
                        shape,
                    };
                    budget.spend(tile.room()?).map_err(|error| set.element.error(error))?;
                    needed.push(tile);
                    *entry.insert(needed.len() - 1)
                }
            });
        }
        shown.push(list);
    }
    let made = needed.iter().map(Tile::sprite).collect::<Result<Vec<_>>>()?;

    // Tiled draws the other grids in one order only.
    let order =
        form.outline.get("renderorder").filter(|_| form.projection == Projection::Orthogonal);
    let drawing = Drawing {
        projection: form.projection,
        from_right: order.is_some_and(|order| order.starts_with("left")),
        from_bottom: order.is_some_and(|order| order.ends_with("up")),
        opacities: all.iter().map(|layer| qt_blending::opacity_byte(layer.style.opacity)).collect(),
    };
    let sprites = shown.iter().map(|list| list.iter().map(|&index| made[index].clone()).collect());
    Ok(Art { cell: form.cell, sprites: sprites.collect(), drawing })
}

/// A tile to draw, in a cell or as an object.
struct Tile<'a> {
    maps: &'a TiledMaps,
    layer: &'a Layer<'a>,
    number: u32,
    set: &'a Tileset,
    id: u32,
    /// That of the object.
    shape: Option<&'a Shape>,
}

impl Tile<'_> {
    fn is_hexagon(&self) -> bool {
        matches!(self.maps.form.projection, Projection::Hexagonal(..))
    }

    /// The size of its sprite.
    fn room(&self) -> Result<(u32, u32)> {
        if let Some(shape) = self.shape {
            return Ok(shape.pixel_box().1);
        }
        let size = self.set.drawn_size(self.id, self.maps.form.cell)?;
        Ok(if self.is_hexagon() && gid::sixths(self.number) > 0 {
            hexagon::room(size)
        } else {
            size
        })
    }

    fn sprite(&self) -> Result<Sprite> {
        let (set, style) = (self.set, self.layer.style);
        let (mut image, (left, top)) =
            self.shape.map_or_else(|| self.in_cell(), |shape| self.as_object(shape))?;
        for pixel in image.pixels_mut() {
            for (channel, factor) in pixel.0.iter_mut().zip(style.tint) {
                *channel = (f64::from(*channel) * factor).round() as u8;
            }
        }
        let offset = (
            left.saturating_add(set.offset.0 + style.offset.0.round() as i32),
            top.saturating_add(set.offset.1 + style.offset.1.round() as i32),
        );
        Ok(Sprite { image: Arc::new(image), offset, layer: self.layer.height })
    }

    fn in_cell(&self) -> Result<(RgbaImage, (i32, i32))> {
        let (shape, mut image) = (self.maps.form.shape(), self.set.image(self.id)?);
        let size = self.set.drawn_size(self.id, shape.size)?;
        if image.dimensions() != size {
            image = imageops::resize(&image, size.0, size.1, FilterType::Nearest);
        }
        let image = gid::flip_image(
            &image,
            if self.is_hexagon() { self.number & !gid::DIAGONAL } else { self.number },
        );
        // A tile stands on its cell's bottom left corner.
        let rise = shape.footprint().1 as i32 - image.height() as i32;
        let (image, (left, top)) = match gid::sixths(self.number) {
            sixths @ 1.. if self.is_hexagon() => hexagon::turn(&image, sixths),
            _ => (image, (0, 0)),
        };
        let [moved, home] =
            [self.layer.style.position, (0, 0)].map(|(x, y)| shape.offset((x.into(), y.into())));
        Ok((image, (left + (moved.0 - home.0) as i32, top + rise + (moved.1 - home.1) as i32)))
    }

    fn as_object(&self, shape: &Shape) -> Result<(RgbaImage, (i32, i32))> {
        let (image, mut shape) =
            (gid::flip_image(&self.set.image(self.id)?, self.number), shape.clone());
        let form = &self.maps.form;
        if form.projection == Projection::Isometric {
            let ([x, y], (width, height)) = (shape.origin.map(pixels), form.cell);
            let across = f64::from(width) / 2.0 * (1.0 + (x - y) / f64::from(height));
            shape.origin = [across, (x + y) / 2.0].map(units);
        }
        Ok((shape.draw(&image), shape.pixel_box().0))
    }
}
