//! Decodes picture files.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::assets::{Assets, Input};
use super::color::Color;
use crate::{Grid, Size};

/// Pixels in a picture that is read: 16384 squared, so that large outputs can be checked.
pub const MAX_PIXELS: usize = 1 << 28;

/// A decoded picture, in the most compact form that loses nothing.
pub enum Picture {
    Indexed {
        /// RGBA, in the file's order.
        palette: Vec<[u8; 4]>,
        indices: Grid<u8>,
    },
    Direct(Grid<Color>),
}

impl Picture {
    /// Reads PNG, GIF (the first frame), BMP, WebP or JPEG, whatever the file's extension.
    pub fn read(assets: &Assets, path: &Path) -> Result<Self> {
        Self::read_within(assets, path, MAX_PIXELS)
    }

    /// The same, but refuses more than `limit` pixels, from the header alone.
    pub fn read_within(assets: &Assets, path: &Path, limit: usize) -> Result<Self> {
        let name = path.display();
        let cannot_read = || format!("cannot read {name}; check the path");
        let file = assets.open(path).with_context(cannot_read)?;
        let reader =
            ImageReader::new(file.input).with_guessed_format().with_context(cannot_read)?;
        let decoded = match reader.format() {
            Some(ImageFormat::Png) => decode_png(reader.into_inner(), limit),
            Some(_) => decode_other(reader, limit),
            None => {
                anyhow::bail!("{name} is not a PNG, GIF, BMP, WebP or JPEG picture; save it as PNG")
            }
        };
        decoded.map_err(|error| match error.downcast::<Oversized>() {
            Ok(Oversized(size)) => anyhow::anyhow!(
                "{name} is {size}, over the limit of {limit} pixels; crop or shrink it"
            ),
            Err(error) => error.context(format!("cannot decode {name}; save it again as PNG")),
        })
    }

    pub fn size(&self) -> Size {
        match self {
            Self::Indexed { indices, .. } => indices.size(),
            Self::Direct(colors) => colors.size(),
        }
    }

    pub fn into_colors(self) -> Grid<Color> {
        match self {
            Self::Indexed { palette, indices } => {
                indices.map(|&index| Color::from_rgba8(palette[usize::from(index)]))
            }
            Self::Direct(colors) => colors,
        }
    }
}

/// Reads an atlas or a sprite, at 8 bits a channel.
pub fn read_rgba(assets: &Assets, path: &Path) -> Result<RgbaImage> {
    let colors = Picture::read(assets, path)?.into_colors();
    let Size { width, height, .. } = colors.size();
    Ok(RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        colors.row(y as usize, 0)[x as usize].rgba8().into()
    }))
}

/// Counts the pixels of a job's sprites, of which a short file can ask for any number.
#[derive(Default)]
pub struct PixelBudget(u64);

impl PixelBudget {
    pub fn spend(&mut self, (width, height): (u32, u32)) -> Result<()> {
        self.0 += u64::from(width) * u64::from(height);
        ensure!(
            self.0 <= MAX_PIXELS as u64,
            "the tiles' images and their variants have over {MAX_PIXELS} pixels; use fewer or smaller ones"
        );
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("it is {0}")]
struct Oversized(Size);

fn checked_size(width: u32, height: u32, limit: usize) -> Result<Size> {
    let size = Size::new(width as usize, height as usize);
    ensure!(size.cells() <= limit, Oversized(size));
    ensure!(size.cells() > 0, "it has no pixels");
    Ok(size)
}

fn decode_png(file: Box<dyn Input>, limit: usize) -> Result<Picture> {
    let mut decoder = png::Decoder::new(file);
    let header = decoder.read_header_info()?;
    let size = checked_size(header.width, header.height, limit)?;
    if header.color_type != png::ColorType::Indexed {
        decoder.set_transformations(png::Transformations::EXPAND);
    }
    let mut reader = decoder.read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().context("it is too large")?];
    let frame = reader.next_frame(&mut bytes)?;
    ensure!(
        Size::new(frame.width as usize, frame.height as usize) == size,
        "its first frame does not fill it"
    );
    if frame.color_type == png::ColorType::Indexed {
        return unpack_indices(reader.info(), &bytes, frame.line_size, size);
    }
    let channel_bytes = frame.bit_depth as usize / 8;
    let pixels = bytes.chunks_exact(frame.color_type.samples() * channel_bytes);
    let colors = pixels.map(|pixel| {
        // An 8-bit channel repeats its byte, which widens it exactly.
        let channel = |i: usize| {
            u16::from_be_bytes([pixel[i * channel_bytes], pixel[(i + 1) * channel_bytes - 1]])
        };
        Color::from_rgba16(match frame.color_type.samples() {
            1 => [channel(0), channel(0), channel(0), u16::MAX],
            2 => [0, 0, 0, 1].map(channel),
            3 => [channel(0), channel(1), channel(2), u16::MAX],
            _ => [0, 1, 2, 3].map(channel),
        })
    });
    Ok(Picture::Direct(Grid::new(size, colors.collect())?))
}

fn unpack_indices(info: &png::Info, bytes: &[u8], line: usize, size: Size) -> Result<Picture> {
    let alphas = info.trns.as_deref().unwrap_or_default();
    let alphas = alphas.iter().copied().chain(std::iter::repeat(u8::MAX));
    let palette: Vec<[u8; 4]> = (info.palette.as_deref())
        .context("its palette is missing")?
        .chunks_exact(3)
        .take(256)
        .zip(alphas)
        .map(|(rgb, alpha)| [rgb[0], rgb[1], rgb[2], alpha])
        .collect();
    let bits = info.bit_depth as usize;
    let indices = Grid::from_fn(size, |at| {
        let bit = at.x * bits;
        (bytes[at.y * line + bit / 8] << (bit % 8)) >> (8 - bits)
    });
    ensure!(
        (indices.cells().iter()).all(|&index| usize::from(index) < palette.len()),
        "a pixel points past the end of its palette"
    );
    Ok(Picture::Indexed { palette, indices })
}

fn decode_other(reader: ImageReader<Box<dyn Input>>, limit: usize) -> Result<Picture> {
    let decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    let size = checked_size(width, height, limit)?;
    let image = image::DynamicImage::from_decoder(decoder)?.into_rgba8();
    let colors = image.pixels().map(|pixel| Color::from_rgba8(pixel.0));
    Ok(Picture::Direct(Grid::new(size, colors.collect())?))
}
