//! Samples for the library.

use std::path::Path;

use anyhow::{Context, Result};
use wavetile::{Grid, Size};

/// Each pixel as 0xRRGGBBAA, and invisible ones as 0.
pub fn load(path: &Path) -> Result<Grid> {
    let image = image::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let size = Size::new(image.width() as usize, image.height() as usize);
    let pack = |pixel: &image::Rgba<u8>| match pixel.0 {
        [_, _, _, 0] => 0,
        channels => u32::from_be_bytes(channels),
    };
    Ok(Grid::new(size, image.into_rgba8().pixels().map(pack).collect())?)
}
