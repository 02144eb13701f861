//! PNG, which is written a row at a time.

use std::cell::RefCell;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use png::{BitDepth, ColorType};

use super::{Opened, PictureFormat, Writer};
use crate::formats::Format;
use crate::formats::assets::Input;
use crate::formats::codec::Notes;
use crate::formats::values::{ColorSpace, Depth, Encoding, Raster, widen};

pub const FORMAT: PictureFormat = PictureFormat {
    format: Format::Png,
    is_signature: |start| start.starts_with(b"\x89PNG"),
    open,
    writer: Some(Writer { max_side: u32::MAX, max_depth: Depth::Sixteen, write }),
};

/// Compressed bytes gathered before they are written as one chunk.
const CHUNK_BYTES: usize = 1 << 16;
/// Pictures with more raw bytes than this are compressed for speed rather than for size.
const THOROUGH_BYTES: usize = 1 << 16;
const FILTER_NONE: u8 = 0;
const FILTER_UP: u8 = 2;
const FILTER_AVERAGE: u8 = 3;

fn open(input: Box<dyn Input>) -> Result<Opened> {
    let mut decoder = png::Decoder::new(input);
    if decoder.read_header_info()?.color_type != ColorType::Indexed {
        decoder.set_transformations(png::Transformations::EXPAND);
    }
    let mut reader = decoder.read_info()?;
    let (info, (pixel, bits)) = (reader.info(), reader.output_color_type());
    let encoding = if pixel == ColorType::Indexed {
        let colors = info.palette.as_deref().context("its palette is missing")?.as_chunks().0;
        let alphas = info.trns.iter().flat_map(|alphas| alphas.iter().copied());
        let entries = colors.iter().zip(alphas.chain(std::iter::repeat(u8::MAX))).take(256);
        Encoding::indexed(entries.map(|(&[r, g, b], alpha)| [r, g, b, alpha]).collect())
    } else {
        let depth = if bits == BitDepth::Sixteen { Depth::Sixteen } else { Depth::Eight };
        Encoding::direct(pixel.samples(), depth)
    };
    let encoding = encoding.in_color_space(ColorSpace {
        gamma: info.gama_chunk,
        primaries: info.chrm_chunk,
        srgb: info.srgb,
        profile: info.icc_profile.as_deref().map(<[u8]>::to_vec),
    });
    let (size, exif) = (info.size(), info.exif_metadata.clone());
    let decode = move |_: &mut Encoding| {
        let mut bytes = vec![0; reader.output_buffer_size().context("it is too large")?];
        let frame = reader.next_frame(&mut bytes)?;
        ensure!((frame.width, frame.height) == size, "its first frame does not fill it");
        match bits as usize {
            16 => swap_with_big_endian(&mut bytes),
            8 => {}
            bits => {
                let rows = bytes.chunks_exact(frame.line_size);
                bytes = rows.flat_map(|row| unpack(row, bits).take(size.0 as usize)).collect();
            }
        }
        Ok(bytes)
    };
    Ok(Opened::new(size, encoding, decode).with_exif(exif.as_deref()))
}

/// Converts 16-bit channels from the file's byte order to the machine's, or back.
fn swap_with_big_endian(bytes: &mut [u8]) {
    for channel in bytes.as_chunks_mut().0 {
        *channel = u16::from_be_bytes(*channel).to_ne_bytes();
    }
}

/// Splits bytes into indices of so many `bits`.
fn unpack(row: &[u8], bits: usize) -> impl Iterator<Item = u8> {
    (0..row.len() * 8).step_by(bits).map(move |bit| (row[bit / 8] << (bit % 8)) >> (8 - bits))
}

/// Joins a row's indices into bytes, in place.
fn pack<const PER_BYTE: usize>(row: &mut Vec<u8>) {
    let bytes = row.len().div_ceil(PER_BYTE);
    row.resize(bytes * PER_BYTE, 0);
    for byte in 0..bytes {
        let indices = &row[byte * PER_BYTE..][..PER_BYTE];
        row[byte] = (indices.iter()).fold(0, |packed, index| packed << (8 / PER_BYTE) | index);
    }
    row.truncate(bytes);
}

fn write(raster: Raster, notes: &Notes, out: &mut dyn Write) -> Result<()> {
    let info = describe(&raster);
    let (bits, raw_bytes) = (info.bit_depth, info.raw_row_length() * raster.size.1 as usize);
    let mut encoder = png::Encoder::with_info(out, info)?;
    for (keyword, text) in notes.iter().cloned() {
        if text.is_ascii() {
            encoder.add_text_chunk(keyword, text)?;
        } else {
            encoder.add_itxt_chunk(keyword, text)?;
        }
    }
    // The `png` crate's own stream drops the error of its last write, so we fill the chunks.
    let mut file = encoder.write_header()?;
    let (pending, length) = (RefCell::default(), raster.encoding.pixel_bytes());
    let mut stream = match raster.is_photo && raster.scale == 1 {
        true => Stream::Photo(fdeflate::Compressor::new(Pending(&pending))?, Vec::new()),
        false => {
            let level = if raw_bytes > THOROUGH_BYTES { 2 } else { 6 };
            Stream::Art(ZlibEncoder::new(Pending(&pending), Compression::new(level)))
        }
    };
    for row in raster.rows {
        let mut row = widen(row, length, raster.scale);
        match bits {
            BitDepth::One => pack::<8>(&mut row),
            BitDepth::Two => pack::<4>(&mut row),
            BitDepth::Four => pack::<2>(&mut row),
            BitDepth::Eight => {}
            BitDepth::Sixteen => swap_with_big_endian(&mut row),
        }
        match &mut stream {
            Stream::Photo(stream, above) => {
                stream.write_data(&averaged(&row, above, length))?;
                *above = row;
            }
            Stream::Art(stream) => {
                row.insert(0, FILTER_NONE);
                stream.write_all(&row)?;
                row.fill(0);
                row[0] = FILTER_UP;
                (1..raster.scale).try_for_each(|_| stream.write_all(&row))?;
            }
        }
        if pending.borrow().len() >= CHUNK_BYTES {
            file.write_chunk(png::chunk::IDAT, &pending.take())?;
        }
    }
    match stream {
        Stream::Photo(stream, _) => stream.finish()?,
        Stream::Art(stream) => stream.finish()?,
    };
    file.write_chunk(png::chunk::IDAT, &pending.take())?;
    Ok(file.finish()?)
}

enum Stream<'a> {
    /// Codes how each pixel differs from its neighbours, and keeps the row above for that.
    Photo(fdeflate::Compressor<Pending<'a>>, Vec<u8>),
    /// Looks for the exact repeats that tiles and pixel art are made of. A filter would hide them.
    Art(ZlibEncoder<Pending<'a>>),
}

/// Compressed bytes that wait for their chunk.
struct Pending<'a>(&'a RefCell<Vec<u8>>);

impl Write for Pending<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Applies PNG's "average" filter to a row whose pixels have `length` bytes.
fn averaged(row: &[u8], above: &mut Vec<u8>, length: usize) -> Vec<u8> {
    above.resize(row.len(), 0);
    let mut filtered = vec![FILTER_AVERAGE];
    filtered
        .extend(row[..length].iter().zip(&*above).map(|(own, above)| own.wrapping_sub(above / 2)));
    let around = row[length..].iter().zip(row).zip(&above[length..]);
    filtered.extend(around.map(|((own, &left), &above)| own.wrapping_sub(left.midpoint(above))));
    filtered
}

fn describe(raster: &Raster) -> png::Info<'static> {
    use ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
    let (encoding, (width, height)) = (&raster.encoding, raster.dimensions());
    let mut info = png::Info::with_size(width, height);
    info.source_gamma = encoding.color_space.gamma;
    info.source_chromaticities = encoding.color_space.primaries;
    info.icc_profile = encoding.profile().map(|profile| profile.to_vec().into());
    info.srgb = encoding.color_space.srgb.filter(|_| info.icc_profile.is_none());
    info.color_type = [Grayscale, GrayscaleAlpha, Rgb, Rgba][encoding.channels() - 1];
    info.bit_depth = match encoding.palette.as_ref().map(Vec::len) {
        Some(..=2) => BitDepth::One,
        Some(..=4) => BitDepth::Two,
        Some(..=16) => BitDepth::Four,
        None if encoding.depth == Depth::Sixteen => BitDepth::Sixteen,
        _ => BitDepth::Eight,
    };
    if let Some(entries) = &encoding.palette {
        info.color_type = Indexed;
        info.palette = Some(entries.iter().flat_map(|entry| &entry[..3]).copied().collect());
        let last = entries.iter().rposition(|entry| entry[3] != u8::MAX);
        info.trns = last.map(|last| entries[..=last].iter().map(|entry| entry[3]).collect());
    }
    info
}
