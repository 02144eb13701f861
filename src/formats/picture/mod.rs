//! Picture files. Each format has a module with a [`PictureFormat`], and a line in [`FORMATS`].

pub mod animation;
mod bmp;
mod codec;
mod gif;
mod jpeg;
mod png;
mod read;
mod webp;

use std::io::Write;

use anyhow::{Context, Result, ensure};
use image::ExtendedColorType;

pub use read::{Header, MAX_PIXELS, PixelBudget};

use super::Format;
use super::assets::Input;
use super::codec::Notes;
pub use super::values::Picture;
use super::values::{Depth, Encoding, Raster};
use read::Opened;

const FORMATS: &[PictureFormat] =
    &[png::FORMAT, gif::FORMAT, bmp::FORMAT, webp::FORMAT, jpeg::FORMAT];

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
    ensure!(
        format != Format::Jpeg,
        "JPEG would blur the colours and so break the rules; write .png"
    );
    let picture = FORMATS.iter().find(|picture| picture.format == format);
    let writer = (picture.and_then(|picture| picture.writer.as_ref()))
        .with_context(|| format!("wavetile does not write pictures as {format}; write .png"))?;
    let Writer { max_side, max_depth, .. } = *writer;
    ensure!(
        width.max(height) <= max_side,
        "{format} holds at most {max_side} pixels a side, not {width}x{height}; write .png"
    );
    ensure!(
        encoding.depth <= max_depth,
        "{format} holds {max_depth}, and this picture has {}; write .png",
        encoding.depth
    );
    Ok(writer)
}

/// The `image` crate's name for the pixels of a picture with 8 bits a channel.
fn color_type(encoding: &Encoding) -> ExtendedColorType {
    use ExtendedColorType::{L8, La8, Rgb8, Rgba8};
    [L8, La8, Rgb8, Rgba8][encoding.pixel_bytes() - 1]
}

/// Writes a picture with 8 bits a channel through an encoder of the `image` crate.
fn encode(mut encoder: impl image::ImageEncoder, raster: Raster) -> Result<()> {
    let (width, height) = raster.dimensions();
    let Picture { encoding, bytes, .. } = raster.into_picture();
    if let Some(profile) = encoding.profile() {
        // The encoders of formats that have no place for a profile decline it.
        _ = encoder.set_icc_profile(profile.to_vec());
    }
    Ok(encoder.write_image(&bytes, width, height, color_type(&encoding))?)
}
