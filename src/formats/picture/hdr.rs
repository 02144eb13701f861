//! Radiance HDR. A pixel's channels have 8 bits and share an exponent, so most colours are rounded.

use std::io::Write;

use anyhow::Result;
use image::codecs::hdr::{HdrDecoder, HdrEncoder};

use super::{Opened, PictureFormat, Writer, encode, opaque};
use crate::formats::Format;
use crate::formats::codec::Notes;
use crate::formats::values::{Depth, Raster};

pub const FORMAT: PictureFormat = PictureFormat {
    format: Format::Hdr,
    is_signature: |start| start.starts_with(b"#?"),
    // The strict decoder refuses the signature `#?RGBE`, which many programs write.
    open: |input| Ok(Opened::by(HdrDecoder::new_nonstrict(input)?)),
    writer: Some(Writer { max_side: u32::MAX, max_depth: Depth::Float, write }),
};

fn write(raster: Raster, _: &Notes, out: &mut dyn Write) -> Result<()> {
    encode(HdrEncoder::new(out), opaque(raster, Format::Hdr)?.convert(3, Depth::Float))
}
