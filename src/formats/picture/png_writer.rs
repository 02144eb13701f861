//! Writes a PNG a row at a time.

use std::io::Write;

use anyhow::Result;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use png::{BitDepth, ColorType};

use crate::formats::values::ColorSpace;

/// Compressed bytes gathered before they are written as one chunk.
const CHUNK_BYTES: usize = 1 << 16;
/// Pictures with more raw bytes than this are compressed for speed rather than for size.
const THOROUGH_BYTES: usize = 1 << 16;
const FILTER_NONE: u8 = 0;
const FILTER_UP: u8 = 2;

/// How the rows given to a [`PngWriter`] hold their pixels.
pub enum Encoding {
    /// One byte a pixel, which points into these RGBA entries.
    Indexed(Vec<[u8; 4]>),
    /// RGB or RGBA; `deep` channels have two bytes, the high one first.
    Direct { alpha: bool, deep: bool },
}

pub struct PngWriter<'a> {
    // The `png` crate's own stream drops the error of its last write, so we fill the chunks.
    file: png::Writer<&'a mut dyn Write>,
    stream: ZlibEncoder<Vec<u8>>,
    pixel_bits: usize,
    scale: usize,
    line: Vec<u8>,
}

impl<'a> PngWriter<'a> {
    /// Starts a picture of `width` by `height` before scaling. `notes` become text chunks.
    pub fn new(
        out: &'a mut dyn Write,
        (width, height): (u32, u32),
        scale: u32,
        encoding: &Encoding,
        color_space: &ColorSpace,
        notes: &[(String, String)],
    ) -> Result<Self> {
        let mut encoder = encoder(out, (width * scale, height * scale), color_space)?;
        let (color, depth) = match *encoding {
            Encoding::Indexed(ref entries) => {
                (ColorType::Indexed, set_palette(&mut encoder, entries))
            }
            Encoding::Direct { alpha, deep } => (
                if alpha { ColorType::Rgba } else { ColorType::Rgb },
                if deep { BitDepth::Sixteen } else { BitDepth::Eight },
            ),
        };
        encoder.set_color(color);
        encoder.set_depth(depth);
        for (keyword, text) in notes.iter().cloned() {
            if text.is_ascii() {
                encoder.add_text_chunk(keyword, text)?;
            } else {
                encoder.add_itxt_chunk(keyword, text)?;
            }
        }
        let pixel_bits = color.samples() * depth as usize;
        let scale = scale as usize;
        let raw_bytes = width as usize * height as usize * scale * pixel_bits / 8;
        let level = if raw_bytes > THOROUGH_BYTES { 2 } else { 6 };
        Ok(Self {
            file: encoder.write_header()?,
            stream: ZlibEncoder::new(Vec::new(), Compression::new(level)),
            pixel_bits,
            scale,
            line: Vec::new(),
        })
    }

    /// Adds one row, enlarged both ways by the scale.
    pub fn write_row(&mut self, pixels: &[u8]) -> Result<()> {
        // Predicting filters only hide the exact repeats that tiles and pixel art are made of.
        self.line.clear();
        self.line.push(FILTER_NONE);
        if self.scale == 1 {
            self.line.extend(pixels);
        } else {
            for pixel in pixels.chunks_exact(self.pixel_bits.div_ceil(8)) {
                (0..self.scale).for_each(|_| self.line.extend(pixel));
            }
        }
        match self.pixel_bits {
            1 => pack::<8>(&mut self.line),
            2 => pack::<4>(&mut self.line),
            4 => pack::<2>(&mut self.line),
            _ => {}
        }
        self.stream.write_all(&self.line)?;
        if self.scale > 1 {
            self.line.fill(0);
            self.line[0] = FILTER_UP;
            for _ in 1..self.scale {
                self.stream.write_all(&self.line)?;
            }
        }
        let compressed = self.stream.get_mut();
        if compressed.len() >= CHUNK_BYTES {
            self.file.write_chunk(png::chunk::IDAT, compressed)?;
            compressed.clear();
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.file.write_chunk(png::chunk::IDAT, &self.stream.finish()?)?;
        Ok(self.file.finish()?)
    }
}

fn encoder<'a, W: Write>(
    out: W,
    (width, height): (u32, u32),
    color_space: &'a ColorSpace,
) -> Result<png::Encoder<'a, W>> {
    let mut info = png::Info::with_size(width, height);
    info.source_gamma = color_space.gamma;
    info.source_chromaticities = color_space.primaries;
    info.icc_profile = color_space.rgb_profile().map(Into::into);
    info.srgb = color_space.srgb.filter(|_| info.icc_profile.is_none());
    Ok(png::Encoder::with_info(out, info)?)
}

/// Returns the least depth that reaches every entry.
fn set_palette(encoder: &mut png::Encoder<&mut dyn Write>, entries: &[[u8; 4]]) -> BitDepth {
    let rgb: Vec<u8> = entries.iter().flat_map(|entry| &entry[..3]).copied().collect();
    encoder.set_palette(rgb);
    if let Some(last) = entries.iter().rposition(|entry| entry[3] != u8::MAX) {
        encoder.set_trns(entries[..=last].iter().map(|entry| entry[3]).collect::<Vec<_>>());
    }
    match entries.len() {
        ..=2 => BitDepth::One,
        3..=4 => BitDepth::Two,
        5..=16 => BitDepth::Four,
        _ => BitDepth::Eight,
    }
}

/// Packs the indices that follow a line's filter byte, in place.
fn pack<const PER_BYTE: usize>(line: &mut Vec<u8>) {
    let bytes = (line.len() - 1).div_ceil(PER_BYTE);
    line.resize(1 + bytes * PER_BYTE, 0);
    for byte in 0..bytes {
        let indices = &line[1 + byte * PER_BYTE..][..PER_BYTE];
        line[1 + byte] = (indices.iter()).fold(0, |packed, index| packed << (8 / PER_BYTE) | index);
    }
    line.truncate(1 + bytes);
}
