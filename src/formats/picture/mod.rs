//! Decodes picture files.

pub mod animation;
pub mod png_writer;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use image::metadata::Orientation;
use image::{ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use crate::formats::assets::{Assets, Input};
use crate::formats::codec::MAX_READ_CELLS;
use crate::formats::values::{Color, ColorSpace};
use crate::{Grid, Position, Size};

/// Pixels in a picture that is read.
pub const MAX_PIXELS: usize = MAX_READ_CELLS;

/// What a picture says about itself before its pixels.
pub struct Header {
    /// Before `orientation`.
    pub stored_size: Size,
    /// How viewers turn it, as its Exif data asks.
    orientation: Orientation,
    /// RGBA, if the picture is indexed.
    pub palette: Option<Vec<[u8; 4]>>,
    pub color_space: ColorSpace,
}

impl Header {
    pub fn read(assets: &Assets, path: &Path) -> Result<Self> {
        Ok(open(assets, path)?.0)
    }

    /// As viewers show it.
    pub fn size(&self) -> Size {
        let Size { width, height, .. } = self.stored_size;
        let [is_transposed, ..] = flips(self.orientation);
        if is_transposed { Size::new(height, width) } else { self.stored_size }
    }
}

/// A decoded picture, in the most compact form that loses nothing.
pub enum Picture {
    Indexed {
        /// RGBA, in the file's order.
        palette: Vec<[u8; 4]>,
        indices: Grid<u8>,
    },
    Direct(Grid<Color>),
}

impl Picture {
    /// Reads PNG, GIF (the first frame), BMP, WebP or JPEG, whatever the file's extension, and
    /// turns it as viewers do. More than `limit` pixels are refused from the header alone.
    pub fn read(assets: &Assets, path: &Path, limit: usize) -> Result<Self> {
        let (picture, orientation) = decode(assets, path, limit)?;
        Ok(match picture {
            _ if orientation == Orientation::NoTransforms => picture,
            Self::Direct(colors) => Self::Direct(oriented(&colors, orientation)),
            Self::Indexed { palette, indices } => {
                Self::Indexed { palette, indices: oriented(&indices, orientation) }
            }
        })
    }

    /// The same, but not turned, as Tiled reads it.
    pub fn read_as_stored(assets: &Assets, path: &Path) -> Result<Self> {
        Ok(decode(assets, path, MAX_PIXELS)?.0)
    }

    pub fn map<T>(&self, convert: impl Fn(Color) -> T) -> Grid<T> {
        match self {
            Self::Indexed { palette, indices } => {
                indices.map(|&index| convert(Color::from_rgba8(palette[usize::from(index)])))
            }
            Self::Direct(colors) => colors.map(|&color| convert(color)),
        }
    }

    /// At 8 bits a channel.
    pub fn into_rgba(self) -> RgbaImage {
        let pixels = self.map(Color::rgba8);
        let Size { width, height, .. } = pixels.size();
        RgbaImage::from_raw(width as u32, height as u32, pixels.into_cells().into_flattened())
            .expect("a grid has a value for every cell")
    }
}

/// Whether rows become columns, and then whether the result is read from the right and the bottom.
fn flips(orientation: Orientation) -> [bool; 3] {
    let exif = orientation.to_exif();
    [exif > 4, matches!(exif, 2 | 3 | 6 | 7), matches!(exif, 3 | 4 | 7 | 8)]
}

fn oriented<T: Copy>(stored: &Grid<T>, orientation: Orientation) -> Grid<T> {
    let [is_transposed, from_right, from_bottom] = flips(orientation);
    let swapped = |x: usize, y: usize| if is_transposed { (y, x) } else { (x, y) };
    let (width, height) = swapped(stored.size().width, stored.size().height);
    Grid::from_fn(Size::new(width, height), |at| {
        let x = if from_right { width - 1 - at.x } else { at.x };
        let (x, y) = swapped(x, if from_bottom { height - 1 - at.y } else { at.y });
        stored[Position::new(x, y)]
    })
}

/// Counts the pixels of a job's sprites, of which a short file can ask for any number.
#[derive(Default)]
pub struct PixelBudget(u64);

impl PixelBudget {
    pub fn spend(&mut self, (width, height): (u32, u32)) -> Result<()> {
        self.0 += u64::from(width) * u64::from(height);
        ensure!(
            self.0 <= MAX_PIXELS as u64,
            "the tiles' images and their variants have over {MAX_PIXELS} pixels; use fewer or smaller ones"
        );
        Ok(())
    }
}

enum Decoder {
    Png(Box<png::Reader<Box<dyn Input>>>),
    Other(Box<dyn ImageDecoder>),
}

fn cannot_decode(path: &Path) -> String {
    format!("cannot decode {}; save it again as PNG", path.display())
}

fn open(assets: &Assets, path: &Path) -> Result<(Header, Decoder)> {
    let name = path.display();
    let cannot_read = || format!("cannot read {name}; check the path");
    let file = assets.open(path).with_context(cannot_read)?;
    let reader = ImageReader::new(file.input).with_guessed_format().with_context(cannot_read)?;
    let opened = match reader.format() {
        Some(ImageFormat::Png) => open_png(reader.into_inner()),
        Some(_) => open_other(reader),
        None => bail!("{name} is not a PNG, GIF, BMP, WebP or JPEG picture; save it as PNG"),
    };
    opened.with_context(|| cannot_decode(path))
}

fn open_png(file: Box<dyn Input>) -> Result<(Header, Decoder)> {
    let mut decoder = png::Decoder::new(file);
    if decoder.read_header_info()?.color_type != png::ColorType::Indexed {
        decoder.set_transformations(png::Transformations::EXPAND);
    }
    let reader = decoder.read_info()?;
    let info = reader.info();
    let alphas = info.trns.as_deref().unwrap_or_default();
    let alphas = alphas.iter().copied().chain(std::iter::repeat(u8::MAX));
    let palette = info.palette.as_deref().filter(|_| info.color_type == png::ColorType::Indexed);
    let entry = |(rgb, alpha): (&[u8], u8)| [rgb[0], rgb[1], rgb[2], alpha];
    let header = Header {
        stored_size: Size::new(info.width as usize, info.height as usize),
        orientation: (info.exif_metadata.as_deref().and_then(Orientation::from_exif_chunk))
            .unwrap_or(Orientation::NoTransforms),
        palette: palette.map(|rgb| rgb.chunks_exact(3).take(256).zip(alphas).map(entry).collect()),
        color_space: ColorSpace {
            gamma: info.gama_chunk,
            primaries: info.chrm_chunk,
            srgb: info.srgb,
            profile: info.icc_profile.as_deref().map(<[u8]>::to_vec),
        },
    };
    Ok((header, Decoder::Png(Box::new(reader))))
}

fn open_other(reader: ImageReader<Box<dyn Input>>) -> Result<(Header, Decoder)> {
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    // Viewers pass over damaged metadata.
    let header = Header {
        stored_size: Size::new(width as usize, height as usize),
        orientation: decoder.orientation().unwrap_or(Orientation::NoTransforms),
        palette: None,
        color_space: ColorSpace {
            profile: decoder.icc_profile().ok().flatten(),
            ..ColorSpace::default()
        },
    };
    Ok((header, Decoder::Other(Box::new(decoder))))
}

fn decode(assets: &Assets, path: &Path, limit: usize) -> Result<(Picture, Orientation)> {
    let (header, decoder) = open(assets, path)?;
    let (name, size) = (path.display(), header.size());
    let is_deep =
        matches!(&decoder, Decoder::Png(png) if png.info().bit_depth == png::BitDepth::Sixteen);
    // Either is held twice at eight bytes a pixel.
    let is_costly = is_deep || header.orientation != Orientation::NoTransforms;
    let limit = limit.min(if is_costly { MAX_PIXELS / 2 } else { MAX_PIXELS });
    ensure!(
        size.cells() <= limit,
        "{name} is {size}, over the limit of {limit} pixels; crop or shrink it"
    );
    let picture = match decoder {
        _ if size.cells() == 0 => Err(anyhow!("it has no pixels")),
        Decoder::Png(reader) => decode_png(*reader, header.palette, header.stored_size),
        Decoder::Other(decoder) => decode_other(decoder, header.stored_size),
    };
    Ok((picture.with_context(|| cannot_decode(path))?, header.orientation))
}

fn decode_png(
    mut reader: png::Reader<Box<dyn Input>>,
    palette: Option<Vec<[u8; 4]>>,
    size: Size,
) -> Result<Picture> {
    let mut bytes = vec![0; reader.output_buffer_size().context("it is too large")?];
    let frame = reader.next_frame(&mut bytes)?;
    ensure!(
        Size::new(frame.width as usize, frame.height as usize) == size,
        "its first frame does not fill it"
    );
    if frame.color_type == png::ColorType::Indexed {
        let palette = palette.context("its palette is missing")?;
        return unpack_indices(palette, &bytes, &frame, size);
    }
    let channel_bytes = frame.bit_depth as usize / 8;
    let pixels = bytes.chunks_exact(frame.color_type.samples() * channel_bytes);
    let colors = pixels.map(|pixel| {
        // An 8-bit channel repeats its byte, which widens it exactly.
        let channel = |i: usize| {
            u16::from_be_bytes([pixel[i * channel_bytes], pixel[(i + 1) * channel_bytes - 1]])
        };
        Color::from_rgba16(match frame.color_type.samples() {
            1 => [channel(0), channel(0), channel(0), u16::MAX],
            2 => [0, 0, 0, 1].map(channel),
            3 => [channel(0), channel(1), channel(2), u16::MAX],
            _ => [0, 1, 2, 3].map(channel),
        })
    });
    Ok(Picture::Direct(Grid::new(size, colors.collect())?))
}

fn unpack_indices(
    palette: Vec<[u8; 4]>,
    bytes: &[u8],
    frame: &png::OutputInfo,
    size: Size,
) -> Result<Picture> {
    let (bits, line) = (frame.bit_depth as usize, frame.line_size);
    let indices = Grid::from_fn(size, |at| {
        let bit = at.x * bits;
        (bytes[at.y * line + bit / 8] << (bit % 8)) >> (8 - bits)
    });
    ensure!(
        (indices.cells().iter()).all(|&index| usize::from(index) < palette.len()),
        "a pixel points past the end of its palette"
    );
    Ok(Picture::Indexed { palette, indices })
}

fn decode_other(decoder: Box<dyn ImageDecoder>, size: Size) -> Result<Picture> {
    let image = image::DynamicImage::from_decoder(decoder)?.into_rgba8();
    let colors = image.pixels().map(|pixel| Color::from_rgba8(pixel.0));
    Ok(Picture::Direct(Grid::new(size, colors.collect())?))
}
