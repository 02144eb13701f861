//! The image files of tile sets, each decoded at most once and only if a tile of it is drawn.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ahash::AHashMap;
use anyhow::{Context, Result};
use image::{Rgba, RgbaImage};

use crate::formats::Assets;
use crate::formats::picture::{Header, Picture, PixelBudget};
use crate::formats::tiled::document::{Element, Place};
use crate::stop::Stop;

/// The colour that stands for transparent.
pub type ColorKey = Option<[u8; 4]>;

#[derive(Default)]
pub struct ImageFiles {
    files: AHashMap<(PathBuf, ColorKey), Arc<ImageFile>>,
    decoded: Arc<Mutex<PixelBudget>>,
}

pub struct ImageFile {
    pub path: PathBuf,
    pub size: (u32, u32),
    /// What makes two images the same: the real path and the colour key.
    pub identity: (PathBuf, ColorKey),
    assets: Assets,
    named_at: Place,
    pixels: OnceLock<RgbaImage>,
    decoded: Arc<Mutex<PixelBudget>>,
}

impl ImageFiles {
    /// The file that an `<image>` names.
    pub fn open(
        &mut self,
        assets: &Assets,
        image: &Element,
        key: ColorKey,
    ) -> Result<Arc<ImageFile>> {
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
        let identity = (assets.real(path), key);
        if let Some(known) = self.files.get(&identity) {
            return Ok(known.clone());
        }
        let size = match (Header::read(assets, path), image.number("width"), image.number("height"))
        {
            (Ok(Header { stored_size: size, .. }), ..) => (size.width as u32, size.height as u32),
            // Tiled reads more formats, such as SVG. Only drawing needs their pixels.
            (_, Ok(width), Ok(height)) if !Header::is_known(assets, path)? => (width, height),
            (Err(cause), ..) => Err(image.error(format!("{cause:#}")))?,
        };
        let file = Arc::new(ImageFile {
            path: path.to_owned(),
            size,
            // The image is decoded when it is first drawn, so the timeout for reading does not apply.
            assets: assets.until(&Stop::default()),
            identity: identity.clone(),
            named_at: image.place.clone(),
            pixels: OnceLock::new(),
            decoded: self.decoded.clone(),
        });
        self.files.insert(identity, file.clone());
        Ok(file)
    }
}

impl ImageFile {
    pub fn pixels(&self) -> Result<&RgbaImage> {
        if let Some(pixels) = self.pixels.get() {
            return Ok(pixels);
        }
        let affordable =
            self.decoded.lock().unwrap_or_else(PoisonError::into_inner).spend(self.size);
        let mut pixels = affordable
            .and_then(|()| Picture::read_as_stored(&self.assets, &self.path))
            .with_context(|| self.named_at.to_string())?
            .into_rgba();
        for pixel in pixels.pixels_mut().filter(|pixel| Some(pixel.0) == self.identity.1) {
            *pixel = Rgba([0; 4]);
        }
        Ok(self.pixels.get_or_init(|| pixels))
    }
}
