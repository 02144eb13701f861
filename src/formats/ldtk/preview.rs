//! Draws levels. Auto-layer tiles depend on the cells around them, so a map is drawn as a whole.

use std::sync::Arc;

use anyhow::Result;
use image::{Rgba, RgbaImage, imageops};
use serde_json::Value;

use super::defs::Layer;
use super::legend::LdtkLevels;
use super::project::{text, whole};
use crate::formats::drawing;
use crate::formats::layered::{Shape, units};
use crate::formats::picture::PixelBudget;
use crate::formats::values::{Art, Color, Drawing, Rows, Sprite};
use crate::{Grid, Size};

/// An entity without a picture is a box in its colour that lets the tiles show through.
const BOX_OPACITY: f64 = 0.6;
/// An entity is drawn with at most this many pixels a side.
const MAX_ENTITY_SIDE: f64 = 2048.0;

fn color(text: &str) -> Rgba<u8> {
    text.parse().map_or([0; 4], Color::rgba8).into()
}

/// Draws a picture over `canvas` with its top left at `at`.
fn blend(canvas: &mut RgbaImage, mut image: RgbaImage, [left, top]: [i64; 2], opacity: f64) {
    image.pixels_mut().for_each(|pixel| pixel[3] = (f64::from(pixel[3]) * opacity).round() as u8);
    drawing::draw(canvas, &image, left, top);
}

fn crop(atlas: &RgbaImage, rectangle: [i64; 4]) -> RgbaImage {
    let [x, y, width, height] = rectangle.map(|it| it.clamp(0, u32::MAX.into()) as u32);
    imageops::crop_imm(atlas, x, y, width, height).to_image()
}

impl LdtkLevels {
    /// Each value alone, with IntGrid values in their colours.
    pub(super) fn swatches(&self) -> Result<Art> {
        let (side, mut budget, mut sprites) =
            (self.cell as u32, PixelBudget::default(), Vec::new());
        self.check_cells(self.model().0, Size::new(1, 1))?;
        for value in 0..self.stacks.len() as u32 {
            budget.spend((side, side))?;
            let (mut image, layers) = (
                RgbaImage::new(side, side),
                self.drawn_layers(&Grid::from_fn(Size::new(1, 1), |_| value)),
            );
            let entities = Vec::from_iter(
                self.stacks.standing_on(value).map(|(look, shape)| (look, shape.clone())),
            );
            self.draw(&mut image, &layers, &entities, true)?;
            sprites.push(vec![Sprite { image: Arc::new(image), offset: (0, 0), layer: 0 }]);
        }
        Ok(Art { cell: (side, side), sprites, drawing: Drawing::default() })
    }

    pub(super) fn paint(&self, map: &dyn Rows) -> Result<RgbaImage> {
        let ((project, model), size) = (self.model(), map.size());
        self.check_cells(project, size)?;
        let [width, height] = [size.width, size.height].map(|side| (side * self.cell) as u32);
        let mut canvas =
            RgbaImage::from_pixel(width, height, color(text(&model.json["__bgColor"])));
        let entities = Vec::from_iter(
            self.stacks.place(map).into_iter().map(|object| (object.look, object.shape)),
        );
        self.draw(&mut canvas, &self.finished_layers(map)?, &entities, false)?;
        Ok(canvas)
    }

    /// `entities` are looks and shapes. A swatch shows hidden layers too.
    fn draw(
        &self,
        canvas: &mut RgbaImage,
        layers: &[Layer],
        entities: &[(usize, Shape)],
        is_swatch: bool,
    ) -> Result<()> {
        let (project, model) = self.model();
        for (index, (layer, def)) in layers.iter().zip(&project.defs.layers).enumerate().rev() {
            let json = &model.json["layerInstances"][index];
            if json["visible"] == false && !is_swatch {
                continue;
            }
            let (opacity, grid) =
                (json["__opacity"].as_f64().unwrap_or(1.0), i64::from(def.grid_size));
            let at = |[x, y]: [i64; 2]| {
                [x.saturating_add(def.px_offset_x.into()), y.saturating_add(def.px_offset_y.into())]
                    .map(|it| i64::from(it as i32))
            };
            let columns = i64::from(layer.columns).max(1);
            for (cell, value) in
                (0..).zip(&layer.int_grid_csv).filter(|_| is_swatch || layer.tileset.is_none())
            {
                let Some(known) = def.int_grid_values.iter().find(|known| known.value == *value)
                else {
                    continue;
                };
                let square = RgbaImage::from_pixel(grid as u32, grid as u32, color(&known.color));
                blend(canvas, square, at([cell % columns * grid, cell / columns * grid]), opacity);
            }
            for tile in layer.auto_layer_tiles.iter().chain(&layer.grid_tiles) {
                let Some((set, atlas)) =
                    project.tileset(layer.tileset).zip(project.atlas(layer.tileset)?)
                else {
                    break;
                };
                let side = i64::from(set.tile_grid_size);
                let mut image = crop(&atlas, [tile.src[0], tile.src[1], side, side]);
                (tile.f & 1 != 0).then(|| imageops::flip_horizontal_in_place(&mut image));
                (tile.f & 2 != 0).then(|| imageops::flip_vertical_in_place(&mut image));
                let ([x, y], slack) = (at(tile.px), |pivot: f64| {
                    (pivot.clamp(0.0, 1.0) * (grid - side) as f64) as i64
                });
                blend(
                    canvas,
                    image,
                    [x + slack(def.tile_pivot_x), y + slack(def.tile_pivot_y)],
                    opacity * tile.a.as_f64().unwrap_or(1.0),
                );
            }
            for (look, shape) in entities.iter().filter(|(look, _)| self.bodies[*look].0 == index) {
                self.draw_entity(
                    canvas,
                    &self.bodies[*look].1,
                    &shape.moved(at([0; 2]).map(|it| units(it as f64))),
                    opacity,
                )?;
            }
        }
        Ok(())
    }

    fn draw_entity(
        &self,
        canvas: &mut RgbaImage,
        body: &Value,
        shape: &Shape,
        opacity: f64,
    ) -> Result<()> {
        let (tile, mut shape) =
            (&body["__tile"], Shape { points: Vec::new(), is_mirrored: false, ..shape.clone() });
        shape.size = shape.size.map(|side| side.min(units(MAX_ENTITY_SIDE)));
        let picture = self
            .model()
            .0
            .atlas(tile["tilesetUid"].as_i64())?
            .map(|atlas| crop(&atlas, ["x", "y", "w", "h"].map(|key| whole(&tile[key]))));
        let opacity = if picture.is_some() { opacity } else { opacity * BOX_OPACITY };
        let picture = picture
            .unwrap_or_else(|| RgbaImage::from_pixel(1, 1, color(text(&body["__smartColor"]))));
        let (left, top) = shape.pixel_box().0;
        blend(canvas, shape.draw(&picture), [left.into(), top.into()], opacity);
        Ok(())
    }
}
