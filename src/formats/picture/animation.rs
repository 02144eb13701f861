//! Writes a series of pictures as a looping GIF or APNG.

use std::io::Write;

use anyhow::{Context, Result};
use image::RgbaImage;

use crate::formats::Format;
use crate::formats::drawing::enlarge;
use crate::formats::values::{Encoding, Raster};

/// In hundredths of a second.
const FRAME_DELAY: u16 = 5;
const LAST_FRAME_DELAY: u16 = 200;
/// How many pixels GIF's colour reduction skips between those that it learns from.
const QUANTIZER_STRIDE: i32 = 10;

/// Writes equally large `frames`, each pixel enlarged to `scale` by `scale`: a GIF if that is the
/// `format`, and otherwise an APNG.
pub fn write(frames: &[RgbaImage], scale: u32, format: Format, out: &mut dyn Write) -> Result<()> {
    let first = frames.first().context("there is no frame")?;
    let (width, height) = (first.width() * scale, first.height() * scale);
    let delay = |index: usize| {
        if index + 1 == frames.len() { LAST_FRAME_DELAY } else { FRAME_DELAY }
    };
    if format == Format::Gif {
        let mut encoder = gif::Encoder::new(out, width.try_into()?, height.try_into()?, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        for (index, image) in frames.iter().enumerate() {
            encoder.write_frame(&gif_frame(image, scale as u16, delay(index)))?;
        }
        encoder.into_inner()?;
        return Ok(());
    }
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::Up);
    encoder.set_animated(frames.len() as u32, 0)?;
    let mut writer = encoder.write_header()?;
    for (index, image) in frames.iter().enumerate() {
        writer.set_frame_delay(delay(index), 100)?;
        writer.write_image_data(&enlarge(image, scale))?;
    }
    Ok(writer.finish()?)
}

fn gif_frame(image: &RgbaImage, scale: u16, delay: u16) -> gif::Frame<'static> {
    let (width, height) = (image.width() as u16, image.height() as u16);
    let mut pixels = image.to_vec();
    // GIF has no partial transparency.
    for pixel in pixels.chunks_exact_mut(4).filter(|pixel| pixel[3] < 128) {
        pixel.fill(0);
    }
    let mut frame = gif::Frame::from_rgba_speed(width, height, &mut pixels, QUANTIZER_STRIDE);
    let (size, indices) = ((width.into(), height.into()), std::mem::take(&mut frame.buffer));
    let rows = indices.chunks_exact(width.into()).map(<[u8]>::to_vec);
    let raster = Raster::new(size, Encoding::indexed(Vec::new()), rows).scaled(scale.into());
    frame.buffer = raster.into_picture().bytes.into();
    (frame.width, frame.height) = (width * scale, height * scale);
    frame.delay = delay;
    frame.dispose = gif::DisposalMethod::Background;
    frame
}
