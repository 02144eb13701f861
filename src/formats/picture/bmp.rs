//! BMP.

use std::io::{Cursor, Read, Write};

use anyhow::{Context, Result};
use image::ImageDecoder;
use image::codecs::bmp::{BmpDecoder, BmpEncoder};

use super::{Opened, PictureFormat, Writer, color_type};
use crate::formats::Format;
use crate::formats::assets::Input;
use crate::formats::codec::Notes;
use crate::formats::values::{Depth, Encoding, Picture, Raster};

pub const FORMAT: PictureFormat = PictureFormat {
    format: Format::Bmp,
    is_signature: |start| start.starts_with(b"BM"),
    open,
    // A BMP can state a longer side, but few readers accept it, and ours does not.
    writer: Some(Writer { max_side: u16::MAX as u32, max_depth: Depth::Eight, write }),
};

const FILE_HEADER_BYTES: usize = 14;
/// The length of OS/2's second header, after which a palette entry has three bytes and not four.
const CORE_HEADER_BYTES: usize = 12;

fn open(mut input: Box<dyn Input>) -> Result<Opened> {
    let decoder = BmpDecoder::new(&mut input)?;
    let (size, colors) = (decoder.dimensions(), decoder.get_palette().map(<[_]>::to_vec));
    input.rewind()?;
    let Some(colors) = colors else {
        return Ok(Opened::by(BmpDecoder::new(input)?));
    };
    // The decoder gives colours and not indices, which differ where the palette has duplicates.
    // So it gets a file whose palette has each entry's index as its colour.
    let start = input.fill_buf()?;
    let number = |at: usize| Some(u32::from_le_bytes(*start.get(at..)?.first_chunk()?) as usize);
    let (pixels_at, header) = number(10).zip(number(14)).context("its header is cut short")?;
    let entry_bytes = if header == CORE_HEADER_BYTES { 3 } else { 4 };
    let palette_at = FILE_HEADER_BYTES + header;
    let count = (pixels_at.saturating_sub(palette_at) / entry_bytes).min(colors.len());
    let palette = colors[..count].iter().map(|&[r, g, b]| [r, g, b, u8::MAX]).collect();
    Ok(Opened::new(size, Encoding::indexed(palette), move |_| {
        let mut file = Vec::new();
        input.read_to_end(&mut file)?;
        let entries = file[palette_at..].chunks_exact_mut(entry_bytes).take(count);
        entries.zip(0..=u8::MAX).for_each(|(entry, index)| entry.fill(index));
        let image = image::DynamicImage::from_decoder(BmpDecoder::new(Cursor::new(file))?)?;
        Ok(image.into_rgb8().pixels().map(|pixel| pixel[0]).collect())
    }))
}

fn write(mut raster: Raster, _: &Notes, mut out: &mut dyn Write) -> Result<()> {
    // Only RGBA holds transparency.
    if raster.encoding.has_alpha {
        raster = raster.convert(4, Depth::Eight);
    }
    let (width, height) = raster.dimensions();
    let Picture { encoding, bytes, .. } = raster.into_picture();
    let pixel = color_type(&encoding);
    let palette: Option<Vec<_>> =
        encoding.palette.map(|entries| entries.iter().map(|&[r, g, b, _]| [r, g, b]).collect());
    let mut file = std::io::BufWriter::new(&mut out);
    BmpEncoder::new(&mut file).encode_with_palette(
        &bytes,
        width,
        height,
        pixel,
        palette.as_deref(),
    )?;
    Ok(file.flush()?)
}
