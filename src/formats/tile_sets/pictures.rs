//! Loads, cuts and turns the images of one tile set.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use image::{RgbaImage, imageops};

use crate::formats::Assets;
use crate::formats::drawing::hexagon;
use crate::formats::picture::{Header, MAX_PIXELS, Picture, PixelBudget};
use crate::formats::values::{CellShape, Projection, Sprite};
use crate::tileset::Pose;

pub struct Pictures {
    assets: Assets,
    files: BTreeMap<PathBuf, Arc<RgbaImage>>,
    budget: PixelBudget,
}

impl Pictures {
    pub fn new(assets: &Assets) -> Self {
        Self { assets: assets.clone(), files: BTreeMap::new(), budget: PixelBudget::default() }
    }

    pub fn load(&mut self, path: &Path) -> Result<Arc<RgbaImage>> {
        if let Some(image) = self.files.get(path) {
            return Ok(image.clone());
        }
        let size = Header::read(&self.assets, path)?.size();
        self.budget
            .spend((size.width as u32, size.height as u32))
            .with_context(|| path.display().to_string())?;
        let image = Arc::new(Picture::read(&self.assets, path, MAX_PIXELS)?.into_rgba());
        self.files.insert(path.to_owned(), image.clone());
        Ok(image)
    }

    /// The rectangle `[x, y, width, height]` of a file.
    pub fn cut(&mut self, path: &Path, [x, y, width, height]: [u32; 4]) -> Result<Arc<RgbaImage>> {
        let atlas = self.load(path)?;
        let fits =
            |start: u32, length: u32, end: u32| length > 0 && start.saturating_add(length) <= end;
        ensure!(
            fits(x, width, atlas.width()) && fits(y, height, atlas.height()),
            "{width}x{height} pixels at {x},{y} are not inside {}, which is {}x{}; columns and rows count from 0",
            path.display(),
            atlas.width(),
            atlas.height(),
        );
        self.budget.spend((width, height))?;
        Ok(Arc::new(imageops::crop_imm(&*atlas, x, y, width, height).to_image()))
    }

    /// The sprite turned and mirrored about the middle of its cell.
    pub fn pose(&mut self, sprite: &Sprite, pose: Pose, shape: CellShape) -> Result<Sprite> {
        if pose == Pose(0) {
            return Ok(sprite.clone());
        } else if let Projection::Hexagonal(..) = shape.projection {
            return self.pose_hexagon(sprite, pose, shape);
        }
        let cell = shape.size;
        ensure!(
            pose.turns() == 0 || cell.0 == cell.1,
            "an image cannot turn in cells of {}x{} pixels; use square cells, or give an image for each variant",
            cell.0,
            cell.1,
        );
        self.budget.spend(sprite.image.dimensions())?;
        let (mut image, (mut x, mut y)) = ((*sprite.image).clone(), sprite.offset);
        let gap_on_the_right = |x: i32, image: &RgbaImage| cell.0 as i32 - x - image.width() as i32;
        for _ in 0..pose.turns() {
            (x, y) = (y, gap_on_the_right(x, &image));
            image = imageops::rotate270(&image);
        }
        if pose.is_mirrored() {
            x = gap_on_the_right(x, &image);
            imageops::flip_horizontal_in_place(&mut image);
        }
        Ok(Sprite { image: Arc::new(image), offset: (x, y), layer: 0 })
    }

    fn pose_hexagon(&mut self, sprite: &Sprite, pose: Pose, shape: CellShape) -> Result<Sprite> {
        let (turns, is_mirrored) = (usize::from(pose.0 % 6), pose.0 >= 6);
        let (mut image, (mut x, y)) = if turns == 0 {
            self.budget.spend(sprite.image.dimensions())?;
            ((*sprite.image).clone(), sprite.offset)
        } else {
            ensure!(
                (0.25..=4.0).contains(&hexagon::stretch(shape)),
                "an image cannot turn in so flat a hexagon; give an image for each variant"
            );
            self.budget.spend(hexagon::room(sprite.image.dimensions()))?;
            hexagon::turn_in_cell(&sprite.image, sprite.offset, 6 - turns, shape)
        };
        if is_mirrored {
            x = shape.footprint().0 as i32 - x - image.width() as i32;
            imageops::flip_horizontal_in_place(&mut image);
        }
        Ok(Sprite { image: Arc::new(image), offset: (x, y), layer: 0 })
    }
}

/// An image centred in its cell and standing on the cell's bottom edge.
pub fn standing(image: Arc<RgbaImage>, cell: (u32, u32)) -> Sprite {
    let spare = |cell: u32, image: u32| cell as i32 - image as i32;
    let offset = (spare(cell.0, image.width()) / 2, spare(cell.1, image.height()));
    Sprite { image, offset, layer: 0 }
}
