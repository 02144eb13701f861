//! TIFF, of which the first page is read. The `image` crate has no grey floats, as heights use.

use std::io::{Cursor, Write};

use anyhow::{Result, bail};
use image::metadata::Orientation;
use tiff::ColorType;
use tiff::decoder::{Decoder, Limits};
use tiff::encoder::TiffEncoder;
use tiff::tags::{ExtraSamples, PhotometricInterpretation, SampleFormat, Tag};

use super::{MAX_PIXELS, Opened, PictureFormat, Writer};
use crate::formats::Format;
use crate::formats::assets::Input;
use crate::formats::codec::Notes;
use crate::formats::values::{Depth, Encoding, Picture, Raster};

pub const FORMAT: PictureFormat = PictureFormat {
    format: Format::Tiff,
    is_signature: |start| {
        matches!(start, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
    },
    open,
    writer: Some(Writer { max_side: u32::MAX, max_depth: Depth::Float, write }),
};

fn open(input: Box<dyn Input>) -> Result<Opened> {
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = 4 * MAX_PIXELS;
    let mut decoder = Decoder::new(input)?.with_limits(limits);
    let (pixel, layout) = (decoder.colortype()?, decoder.image_buffer_layout()?);
    let is_known = matches!(
        pixel,
        ColorType::Gray(_)
            | ColorType::RGB(_)
            | ColorType::RGBA(_)
            | ColorType::Multiband { num_samples: 2, .. }
    );
    let depth = match (layout.sample_format, pixel.bit_depth()) {
        (SampleFormat::Uint, 8) if is_known => Depth::Eight,
        (SampleFormat::Uint, 16) if is_known => Depth::Sixteen,
        (SampleFormat::IEEEFP, 32) if is_known => Depth::Float,
        (kind, _) => bail!(
            "its pixels are {pixel:?} of {kind:?}, not grey or RGB of 8 bits, 16 bits or 32-bit floats"
        ),
    };
    let mut encoding = Encoding::direct(pixel.num_samples().into(), depth);
    encoding.color_space.profile = decoder.get_tag_u8_vec(Tag::IccProfile).ok();
    let orientation = decoder.find_tag_unsigned(Tag::Orientation)?.and_then(Orientation::from_exif);
    let extras = decoder.find_tag_unsigned_vec(Tag::ExtraSamples)?.unwrap_or_default();
    let is_premultiplied = extras.first() == Some(&ExtraSamples::AssociatedAlpha.to_u16());
    let mut opened = Opened::new(decoder.dimensions()?, encoding, move |encoding| {
        let plane = layout.complete_len / layout.planes.max(1);
        let planes = layout.planes.min(encoding.channels());
        let mut bytes = vec![0; plane * planes];
        decoder.read_image_bytes(&mut bytes)?;
        if planes > 1 {
            let starts = (0..plane).step_by(depth.bytes());
            let starts = starts.flat_map(|at| (0..planes).map(move |index| index * plane + at));
            bytes = starts.flat_map(|at| &bytes[at..][..depth.bytes()]).copied().collect();
        }
        if is_premultiplied {
            for pixel in std::mem::take(&mut bytes).chunks_exact(encoding.pixel_bytes()) {
                let [red, green, blue, alpha] = encoding.decode(pixel);
                encoding.encode([red / alpha, green / alpha, blue / alpha, alpha], &mut bytes);
            }
        }
        Ok(bytes)
    });
    opened.header.orientation = orientation.unwrap_or(Orientation::NoTransforms);
    Ok(opened)
}

/// Writes one strip without compression, which every reader takes.
fn write(raster: Raster, _: &Notes, out: &mut dyn Write) -> Result<()> {
    use PhotometricInterpretation::{BlackIsZero, RGB};
    let ((width, height), channels) = (raster.dimensions(), raster.encoding.channels());
    let depth = raster.encoding.depth;
    let Picture { encoding, bytes, .. } = raster.convert(channels, depth).into_picture();
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file)?;
    let mut page = encoder.image_directory()?;
    let offset = page.write_data(&bytes[..])?;
    let kind = if depth == Depth::Float { SampleFormat::IEEEFP } else { SampleFormat::Uint };
    page.write_tag(Tag::ImageWidth, width)?;
    page.write_tag(Tag::ImageLength, height)?;
    page.write_tag(Tag::BitsPerSample, &vec![8 * depth.bytes() as u16; channels][..])?;
    page.write_tag(Tag::SampleFormat, &vec![kind.to_u16(); channels][..])?;
    page.write_tag(Tag::SamplesPerPixel, channels as u16)?;
    page.write_tag(
        Tag::PhotometricInterpretation,
        if encoding.is_grey { BlackIsZero } else { RGB },
    )?;
    page.write_tag(Tag::StripOffsets, offset as u32)?;
    page.write_tag(Tag::StripByteCounts, bytes.len() as u32)?;
    page.write_tag(Tag::RowsPerStrip, height)?;
    if encoding.has_alpha {
        page.write_tag(Tag::ExtraSamples, ExtraSamples::UnassociatedAlpha.to_u16())?;
    }
    if let Some(profile) = encoding.profile() {
        page.write_tag(Tag::IccProfile, profile)?;
    }
    page.finish()?;
    Ok(out.write_all(file.get_ref())?)
}
