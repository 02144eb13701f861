//! OpenEXR, of which the first part is read. The `image` crate has no grey and no half floats.

use std::io::{Cursor, Write};

use anyhow::{Context, Result, ensure};
use exr::block::reader::ChunksReader;
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, SampleType, WritableImage, f16};

use super::{MAX_PIXELS, Opened, PictureFormat, Writer};
use crate::formats::assets::Input;
use crate::formats::codec::Notes;
use crate::formats::values::{Depth, Encoding, Raster};
use crate::formats::{Format, list_some};

pub const FORMAT: PictureFormat = PictureFormat {
    format: Format::Exr,
    is_signature: |start| start.starts_with(b"\x76\x2f\x31\x01"),
    open,
    writer: Some(Writer { max_side: 1 << 20, max_depth: Depth::Float, write }),
};

/// The names of 1 to 4 channels.
const NAMES: [&[&str]; 4] = [&["Y"], &["Y", "A"], &["R", "G", "B"], &["R", "G", "B", "A"]];

fn open(input: Box<dyn Input>) -> Result<Opened> {
    let reader = exr::block::read(input, false)?;
    let header = reader.headers().first().context("it has no picture")?.clone();
    let is_plain = !header.deep && header.max_block_byte_size() <= MAX_PIXELS;
    ensure!(is_plain, "it has deep pixels, or blocks of over {MAX_PIXELS} bytes");
    let names = Vec::from_iter(header.channels.list.iter().map(|channel| channel.name.to_string()));
    let find = |name: &&str| names.iter().position(|own| own == name);
    let named = NAMES.iter().rev().find_map(|names| names.iter().map(find).collect());
    let chosen: Vec<usize> = named.or((names.len() == 1).then(|| vec![0])).with_context(|| {
        format!("its channels are {}, not R, G and B, or one alone", list_some(names.clone()))
    })?;
    let (size, encoding) = (header.layer_size, Encoding::direct(chosen.len(), Depth::Float));
    Ok(Opened::new((size.0 as u32, size.1 as u32), encoding, move |_| {
        let mut numbers = vec![[0; 4]; size.area() * chosen.len()];
        let blocks = reader.filter_chunks(false, |_, tile, block| {
            block.layer == 0 && tile.is_largest_resolution_level()
        })?;
        blocks.decompress_sequential(false, |_, block| {
            for line in block.lines(&header.channels) {
                let (at, channel) = (line.location.position, line.location.channel);
                let Some(slot) = chosen.iter().position(|&index| index == channel) else {
                    continue;
                };
                let values: Result<Vec<f32>, _> = match header.channels.list[channel].sample_type {
                    SampleType::F16 => line.read_samples().map(|it| it.map(f16::to_f32)).collect(),
                    SampleType::F32 => line.read_samples().collect(),
                    SampleType::U32 => {
                        line.read_samples().map(|it| it.map(|it: u32| it as f32)).collect()
                    }
                };
                let pixels = numbers.chunks_exact_mut(chosen.len()).skip(at.1 * size.0 + at.0);
                pixels.zip(values?).for_each(|(pixel, value)| pixel[slot] = value.to_ne_bytes());
            }
            Ok(())
        })?;
        Ok(numbers.into_flattened())
    }))
}

/// Writes half floats if they hold every number exactly, as they do for a sample of half floats.
fn write(raster: Raster, _: &Notes, out: &mut dyn Write) -> Result<()> {
    let channels = raster.encoding.channels();
    let picture = raster.convert(channels, Depth::Float).into_picture();
    let numbers = || picture.bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes));
    let is_half = numbers().all(|number| f16::from_f32(number).to_f32() == number);
    let planes = NAMES[channels - 1].iter().enumerate().map(|(index, &name)| {
        let plane = numbers().skip(index).step_by(channels);
        match is_half {
            true => AnyChannel::new(name, FlatSamples::F16(plane.map(f16::from_f32).collect())),
            false => AnyChannel::new(name, FlatSamples::F32(plane.collect())),
        }
    });
    let (size, mut file) = ((picture.size.width, picture.size.height), Cursor::new(Vec::new()));
    let packing = exr::image::Encoding::SMALL_LOSSLESS;
    let image = Image::from_encoded_channels(size, packing, AnyChannels::sort(planes.collect()));
    image.write().non_parallel().to_buffered(&mut file)?;
    Ok(out.write_all(file.get_ref())?)
}
