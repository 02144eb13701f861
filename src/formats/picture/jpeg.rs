//! JPEG. The `image` crate's decoder would fill the missing part of a cut file with grey.

use std::io::Write;

use anyhow::{Context, Result};
use image::codecs::jpeg::JpegEncoder;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Opened, PictureFormat, Writer, encode, opaque};
use crate::formats::Format;
use crate::formats::assets::Input;
use crate::formats::codec::Notes;
use crate::formats::values::{Depth, Encoding, Raster};

pub const FORMAT: PictureFormat = PictureFormat {
    format: Format::Jpeg,
    is_signature: |start| start.starts_with(b"\xff\xd8\xff"),
    open,
    // The library that most programs use reads no longer side.
    writer: Some(Writer { max_side: 65_500, max_depth: Depth::Eight, write }),
};

/// Out of 100. At this quality the blocks of 8 pixels do not show, even where a texture wraps.
const QUALITY: u8 = 95;

fn write(raster: Raster, _: &Notes, out: &mut dyn Write) -> Result<()> {
    let channels = if raster.encoding.is_grey { 1 } else { 3 };
    let raster = opaque(raster, Format::Jpeg)?.convert(channels, Depth::Eight);
    encode(JpegEncoder::new_with_quality(out, QUALITY), raster)
}

fn open(input: Box<dyn Input>) -> Result<Opened> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    // Cameras write odd headers that do no harm, so only the pixels are read strictly.
    let mut decoder = JpegDecoder::new_with_options(input, options.set_strict_mode(false));
    decoder.decode_headers()?;
    let (width, height) = decoder.dimensions().context("it states no size")?;
    let is_grey = decoder.input_colorspace() == Some(ColorSpace::Luma);
    let pixel = if is_grey { ColorSpace::Luma } else { ColorSpace::RGB };
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(pixel));
    let mut encoding = Encoding::direct(pixel.num_components(), Depth::Eight);
    encoding.color_space.profile = decoder.icc_profile();
    let exif = decoder.exif().cloned();
    let opened =
        Opened::new((width as u32, height as u32), encoding, move |_| Ok(decoder.decode()?));
    Ok(opened.with_exif(exif.as_deref()))
}
