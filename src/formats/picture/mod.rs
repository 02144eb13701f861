//! Picture files. Each format has a module with a [`PictureFormat`], and a line in [`FORMATS`].

pub mod animation;
mod aseprite;
mod bmp;
mod codec;
#[cfg(feature = "deep-pictures")]
mod exr;
mod gif;
#[cfg(feature = "deep-pictures")]
mod hdr;
mod jpeg;
mod png;
mod read;
mod tga;
#[cfg(feature = "deep-pictures")]
mod tiff;
mod webp;

use std::io::Write;

use anyhow::{Context, Result, ensure};
use image::ExtendedColorType;

pub use read::{Header, MAX_PIXELS, PixelBudget};

use super::Format;
use super::assets::Input;
use super::codec::Notes;
use super::drawing::MAX_HELD_PIXELS;
pub use super::values::Picture;
use super::values::{Depth, Encoding, Raster};
use read::Opened;

/// Those whose signatures could occur by chance come last.
const FORMATS: &[PictureFormat] = &[
    png::FORMAT,
    gif::FORMAT,
    webp::FORMAT,
    jpeg::FORMAT,
    #[cfg(feature = "deep-pictures")]
    tiff::FORMAT,
    #[cfg(feature = "deep-pictures")]
    exr::FORMAT,
    aseprite::FORMAT,
    #[cfg(feature = "deep-pictures")]
    hdr::FORMAT,
    bmp::FORMAT,
    tga::FORMAT,
];

struct PictureFormat {
    format: Format,
    /// Whether a file that starts with these bytes is of this format.
    is_signature: fn(&[u8]) -> bool,
    /// Reads as far as the pixels.
    open: fn(Box<dyn Input>) -> Result<Opened>,
    /// `None` for a format that is only read.
    writer: Option<Writer>,
}

struct Writer {
    max_side: u32,
    max_depth: Depth,
    write: fn(Raster, &Notes, &mut dyn Write) -> Result<()>,
}

impl Format {
    pub fn is_picture(self) -> bool {
        FORMATS.iter().any(|picture| picture.format == self)
    }

    /// Whether writing it changes colours.
    pub fn is_lossy(self) -> bool {
        match self {
            #[cfg(feature = "deep-pictures")]
            Self::Hdr => true,
            other => other == Self::Jpeg,
        }
    }
}

/// Fails unless `format` can hold a picture of this width, height and encoding.
pub fn check(format: Format, dimensions: (u32, u32), encoding: &Encoding) -> Result<()> {
    writer(format, dimensions, encoding).map(drop)
}

/// Writes a picture in its own depth and channels, as far as the format has them. Only a PNG is
/// streamed, and holds the `notes`.
pub fn write(raster: Raster, format: Format, notes: &Notes, out: &mut dyn Write) -> Result<()> {
    (writer(format, raster.dimensions(), &raster.encoding)?.write)(raster, notes, out)
}

fn writer(
    format: Format,
    (width, height): (u32, u32),
    encoding: &Encoding,
) -> Result<&'static Writer> {
    let picture = FORMATS.iter().find(|picture| picture.format == format);
    let writer = (picture.and_then(|picture| picture.writer.as_ref()))
        .with_context(|| format!("wavetile does not write pictures as {format}; write .png"))?;
    let Writer { max_side, max_depth, .. } = *writer;
    ensure!(
        width.max(height) <= max_side,
        "{format} holds at most {max_side} pixels a side, not {width}x{height}; write .png"
    );
    ensure!(
        format == Format::Png || u64::from(width) * u64::from(height) <= MAX_HELD_PIXELS,
        "{format} is written up to {MAX_HELD_PIXELS} pixels, not {width}x{height}; write .png"
    );
    let deeper = if encoding.depth == Depth::Float { ".exr or .tiff" } else { ".png" };
    ensure!(
        encoding.depth <= max_depth,
        "{format} holds {max_depth}, and this picture has {}; write {deeper}",
        encoding.depth
    );
    Ok(writer)
}

/// Fails if a pixel is transparent, for a `format` that has no alpha.
fn opaque(raster: Raster, format: Format) -> Result<Raster> {
    let (encoding, rows) = (raster.encoding, Vec::from_iter(raster.rows));
    let mut pixels = rows.iter().flat_map(|row| row.chunks_exact(encoding.pixel_bytes()));
    ensure!(
        !encoding.has_alpha || pixels.all(|pixel| encoding.decode(pixel)[3] == 1.0),
        "{format} holds no transparency, and this picture has some; write .png or .tiff"
    );
    Ok(Raster::new(raster.size, encoding, rows.into_iter()).scaled(raster.scale))
}

/// The `image` crate's name for pixels of 8 bits a channel, or of three floats.
fn color_type(encoding: &Encoding) -> ExtendedColorType {
    use ExtendedColorType::{L8, La8, Rgb8, Rgb32F, Rgba8};
    *[L8, La8, Rgb8, Rgba8].get(encoding.pixel_bytes() - 1).unwrap_or(&Rgb32F)
}

/// Writes a picture through an encoder of the `image` crate.
fn encode(mut encoder: impl image::ImageEncoder, raster: Raster) -> Result<()> {
    let (width, height) = raster.dimensions();
    let Picture { encoding, bytes, .. } = raster.into_picture();
    if let Some(profile) = encoding.profile() {
        // The encoders of formats that have no place for a profile decline it.
        _ = encoder.set_icc_profile(profile.to_vec());
    }
    Ok(encoder.write_image(&bytes, width, height, color_type(&encoding))?)
}
