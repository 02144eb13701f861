//! The image files of tile sets, each decoded at most once and only if a tile of it is drawn.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ahash::AHashMap;
use anyhow::{Context, Result};
use image::{ImageReader, Rgba, RgbaImage};

use super::element::{Element, Place};
use crate::formats::stop::Stop;
use crate::formats::{Assets, picture};

/// The colour that stands for transparent.
type ColorKey = Option<[u8; 4]>;

#[derive(Default)]
pub struct ImageFiles(AHashMap<(PathBuf, ColorKey), Arc<ImageFile>>);

pub struct ImageFile {
    pub path: PathBuf,
    pub size: (u32, u32),
    assets: Assets,
    key: ColorKey,
    named_at: Place,
    pixels: OnceLock<RgbaImage>,
}

impl ImageFiles {
    /// The file that an `<image>` names.
    pub fn open(&mut self, assets: &Assets, image: &Element) -> Result<Arc<ImageFile>> {
        let path = Path::new(image.get("source").unwrap_or_default());
        if path.as_os_str().is_empty() {
            return Err(image
                .error("the image names no file; save it as a PNG and give that as its source"));
        }
        let name = path.display();
        if !assets.is_file(path) {
            return Err(image
                .error(format!("the image {name} is missing; put it there or correct the path")));
        }
        let key = image.color("trans")?;
        let identity = (assets.real(path), key);
        if let Some(known) = self.0.get(&identity) {
            return Ok(known.clone());
        }
        let measure = || {
            anyhow::Ok(
                ImageReader::new(assets.open(path)?.input)
                    .with_guessed_format()?
                    .into_dimensions()?,
            )
        };
        let size = measure().map_err(|cause| {
            image.error(format!("cannot read the image {name} ({cause}); save it as a PNG"))
        })?;
        let file = Arc::new(ImageFile {
            path: path.to_owned(),
            size,
            // Decoding may come long after the reading whose time was limited.
            assets: assets.until(&Stop::default()),
            key,
            named_at: image.place.clone(),
            pixels: OnceLock::new(),
        });
        self.0.insert(identity, file.clone());
        Ok(file)
    }
}

impl ImageFile {
    pub fn pixels(&self) -> Result<&RgbaImage> {
        if let Some(pixels) = self.pixels.get() {
            return Ok(pixels);
        }
        let mut pixels = picture::read_rgba(&self.assets, &self.path)
            .with_context(|| self.named_at.to_string())?;
        for pixel in pixels.pixels_mut().filter(|pixel| Some(pixel.0) == self.key) {
            *pixel = Rgba([0; 4]);
        }
        Ok(self.pixels.get_or_init(|| pixels))
    }
}
