//! WebP, which is written without loss.

use std::io::Write;

use anyhow::Result;
use image::codecs::webp::{WebPDecoder, WebPEncoder};

use super::{Opened, PictureFormat, Writer, encode};
use crate::formats::Format;
use crate::formats::codec::Notes;
use crate::formats::values::{Depth, Raster};

pub const FORMAT: PictureFormat = PictureFormat {
    format: Format::Webp,
    is_signature: |start| start.get(8..12) == Some(b"WEBP"),
    open: |input| Ok(Opened::by(WebPDecoder::new(input)?)),
    writer: Some(Writer { max_side: 1 << 14, max_depth: Depth::Eight, write }),
};

fn write(raster: Raster, _: &Notes, out: &mut dyn Write) -> Result<()> {
    // The format has no grey.
    let channels = 3 + usize::from(raster.encoding.has_alpha);
    encode(WebPEncoder::new_lossless(out), raster.convert(channels, Depth::Eight))
}
