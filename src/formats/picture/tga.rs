//! TGA, which is written without compression because some engines read no other kind.

use std::io::Write;

use anyhow::Result;
use image::codecs::tga::{TgaDecoder, TgaEncoder};

use super::{Opened, PictureFormat, Writer, encode};
use crate::formats::Format;
use crate::formats::codec::Notes;
use crate::formats::values::{Depth, Raster};

pub const FORMAT: PictureFormat = PictureFormat {
    format: Format::Tga,
    // The format has no signature. These bytes say whether it has a palette, and what kind it is.
    is_signature: |start| matches!(start, [_, 0 | 1, 1..=3 | 9..=11, ..]),
    open: |input| Ok(Opened::by(TgaDecoder::new(input)?)),
    writer: Some(Writer { max_side: u16::MAX as u32, max_depth: Depth::Eight, write }),
};

fn write(raster: Raster, _: &Notes, out: &mut dyn Write) -> Result<()> {
    let channels = raster.encoding.channels();
    encode(TgaEncoder::new(out).disable_rle(), raster.convert(channels, Depth::Eight))
}
