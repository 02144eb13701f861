//! GIF, of which the first frame is read.

use std::io::Write;

use ahash::AHashMap;
use anyhow::{Context, Result, ensure};

use super::{Opened, PictureFormat, Writer};
use crate::formats::Format;
use crate::formats::assets::Input;
use crate::formats::codec::Notes;
use crate::formats::values::{Color, Depth, Encoding, Picture, Raster};

pub const FORMAT: PictureFormat = PictureFormat {
    format: Format::Gif,
    is_signature: |start| start.starts_with(b"GIF8"),
    open,
    writer: Some(Writer { max_side: u16::MAX as u32, max_depth: Depth::Eight, write }),
};

const TOO_MANY_COLORS: &str =
    "GIF holds 256 colours, none partly transparent, and this picture needs more; write .png";

fn open(mut input: Box<dyn Input>) -> Result<Opened> {
    let mut decoder = gif::Decoder::new(&mut input)?;
    let size = (decoder.width(), decoder.height());
    let frame = decoder.next_frame_info()?.context("it has no frame")?.clone();
    let entry = |(index, &[r, g, b]): (u8, &[u8; 3])| {
        [r, g, b, if frame.transparent == Some(index) { 0 } else { u8::MAX }]
    };
    let palette: Vec<_> = (0..=u8::MAX).zip(decoder.palette()?.as_chunks().0).map(entry).collect();
    input.rewind()?;
    // Around a smaller frame the picture is transparent, for which the palette may have no entry.
    if (frame.left, frame.top, (frame.width, frame.height)) != (0, 0, size)
        || frame.transparent.is_some_and(|index| usize::from(index) >= palette.len())
    {
        let mut decoder = image::codecs::gif::GifDecoder::new(input)?;
        image::ImageDecoder::set_limits(&mut decoder, image::Limits::default())?;
        return Ok(Opened::by(decoder));
    }
    let mut decoder = gif::Decoder::new(input)?;
    let mut encoding = Encoding::indexed(palette);
    encoding.color_space.profile = decoder.icc_profile().map(Vec::from);
    Ok(Opened::new((size.0.into(), size.1.into()), encoding, move |_| {
        decoder.next_frame_info()?;
        let mut indices = vec![0; decoder.buffer_size()];
        decoder.read_into_buffer(&mut indices)?;
        Ok(indices)
    }))
}

fn write(raster: Raster, _: &Notes, out: &mut dyn Write) -> Result<()> {
    let (width, height) = raster.dimensions();
    let (palette, mut indices) = indexed(raster.into_picture())?;
    // One entry can be transparent, so it stands for all that are.
    let mut transparent = None;
    for index in &mut indices {
        match palette[usize::from(*index)][3] {
            0 => *index = *transparent.get_or_insert(*index),
            alpha => ensure!(alpha == u8::MAX, TOO_MANY_COLORS),
        }
    }
    let unused_clear = palette.iter().position(|entry| entry[3] == 0).map(|index| index as u8);
    let (width, height, transparent) = (width as u16, height as u16, transparent.or(unused_clear));
    let colors: Vec<u8> = palette.iter().flat_map(|entry| &entry[..3]).copied().collect();
    let mut encoder = gif::Encoder::new(out, width, height, &colors)?;
    encoder.write_frame(&gif::Frame::from_indexed_pixels(width, height, indices, transparent))?;
    Ok(encoder.into_inner().map(drop)?)
}

/// The picture's palette and indices. One without a palette gets its colours in reading order.
fn indexed(picture: Picture) -> Result<(Vec<[u8; 4]>, Vec<u8>)> {
    if let Some(palette) = picture.encoding.palette {
        return Ok((palette, picture.bytes));
    }
    let (mut palette, mut known) = (Vec::new(), AHashMap::new());
    let indices = picture.pixels().map(|pixel| {
        let index =
            known.entry(Color::new(picture.encoding.decode(pixel))).or_insert_with_key(|color| {
                palette.push(color.rgba8());
                palette.len() - 1
            });
        u8::try_from(*index).ok().context(TOO_MANY_COLORS)
    });
    let indices = indices.collect::<Result<_>>()?;
    Ok((palette, indices))
}
