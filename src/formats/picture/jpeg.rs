//! JPEG. The `image` crate's decoder would fill the missing part of a cut file with grey.

use anyhow::{Context, Result};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Opened, PictureFormat};
use crate::formats::Format;
use crate::formats::assets::Input;
use crate::formats::values::{Depth, Encoding};

pub const FORMAT: PictureFormat = PictureFormat {
    format: Format::Jpeg,
    is_signature: |start| start.starts_with(b"\xff\xd8\xff"),
    open,
    writer: None,
};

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
