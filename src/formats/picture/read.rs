//! What reading any picture takes: finding its format, applying the limits, and turning it upright.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::ImageDecoder;
use image::metadata::Orientation;

use super::FORMATS;
use crate::formats::Assets;
use crate::formats::codec::MAX_READ_CELLS;
use crate::formats::values::{Depth, Encoding, Picture};
use crate::{Position, Size};

/// Pixels in a picture with 8 bits a channel. Deeper ones are held to as many bytes.
pub const MAX_PIXELS: usize = MAX_READ_CELLS;

/// What a picture says about itself before its pixels.
pub struct Header {
    /// Before `orientation`.
    pub stored_size: Size,
    /// How viewers turn it, as its Exif data asks.
    pub(super) orientation: Orientation,
    pub encoding: Encoding,
}

/// Gives the pixels in the header's encoding, which it may correct.
type Decode = Box<dyn FnOnce(&mut Encoding) -> Result<Vec<u8>>>;

/// A file whose header has been read.
pub(super) struct Opened {
    pub header: Header,
    pub decode: Decode,
}

impl Opened {
    pub fn new(
        (width, height): (u32, u32),
        encoding: Encoding,
        decode: impl FnOnce(&mut Encoding) -> Result<Vec<u8>> + 'static,
    ) -> Self {
        let stored_size = Size::new(width as usize, height as usize);
        let header = Header { stored_size, orientation: Orientation::NoTransforms, encoding };
        Self { header, decode: Box::new(decode) }
    }

    /// Takes the orientation from Exif data. Viewers pass over it if it is damaged.
    pub fn with_exif(mut self, exif: Option<&[u8]>) -> Self {
        let orientation = exif.and_then(Orientation::from_exif_chunk);
        self.header.orientation = orientation.unwrap_or(Orientation::NoTransforms);
        self
    }

    /// Opens a file through a decoder of the `image` crate.
    pub fn by(mut decoder: impl ImageDecoder + 'static) -> Self {
        let (pixel, length) = (decoder.color_type(), decoder.total_bytes());
        let depth = match pixel.bytes_per_pixel() / pixel.channel_count() {
            1 => Depth::Eight,
            2 => Depth::Sixteen,
            _ => Depth::Float,
        };
        let mut encoding = Encoding::direct(pixel.channel_count().into(), depth);
        encoding.color_space.profile = decoder.icc_profile().ok().flatten();
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut opened = Self::new(decoder.dimensions(), encoding, move |_| {
            let mut bytes = vec![0; length as usize];
            decoder.read_image(&mut bytes)?;
            Ok(bytes)
        });
        opened.header.orientation = orientation;
        opened
    }
}

impl Header {
    pub fn read(assets: &Assets, path: &Path) -> Result<Self> {
        Ok(open(assets, path)?.header)
    }

    /// Whether the file starts like a picture in a format that we read.
    pub fn is_known(assets: &Assets, path: &Path) -> Result<bool> {
        let mut input = assets.open(path)?.input;
        let start = input.fill_buf()?;
        Ok(FORMATS.iter().any(|format| (format.is_signature)(start)))
    }

    /// The size at which viewers show it.
    pub fn size(&self) -> Size {
        let Size { width, height, .. } = self.stored_size;
        if self.orientation.to_exif() > 4 { Size::new(height, width) } else { self.stored_size }
    }

    /// Where the file stores the pixel that viewers show at `at`.
    fn stored_at(&self, at: Position) -> Position {
        let (exif, size) = (self.orientation.to_exif(), self.size());
        let x = if matches!(exif, 2 | 3 | 6 | 7) { size.width - 1 - at.x } else { at.x };
        let y = if matches!(exif, 3 | 4 | 7 | 8) { size.height - 1 - at.y } else { at.y };
        if exif > 4 { Position::new(y, x) } else { Position::new(x, y) }
    }
}

impl Picture {
    /// Reads a picture of any format, whatever the file's extension, and turns it as viewers do.
    /// More than `limit` pixels are refused from the header alone.
    pub fn read(assets: &Assets, path: &Path, limit: usize) -> Result<Self> {
        let (picture, header) = decode(assets, path, limit)?;
        if header.orientation == Orientation::NoTransforms {
            return Ok(picture);
        }
        Ok(picture.gather(header.size(), |at| header.stored_at(at)).into_picture())
    }

    /// Reads a picture without turning it, as Tiled does.
    pub fn read_as_stored(assets: &Assets, path: &Path) -> Result<Self> {
        Ok(decode(assets, path, MAX_PIXELS)?.0)
    }
}

fn cannot_decode(path: &Path) -> String {
    format!(
        "cannot decode {}, which may be cut short, damaged or of a rare kind; save it again",
        path.display()
    )
}

fn open(assets: &Assets, path: &Path) -> Result<Opened> {
    let name = path.display();
    let cannot_read = || format!("cannot read {name}; check the path");
    let mut input = assets.open(path).with_context(cannot_read)?.input;
    let start = input.fill_buf().with_context(cannot_read)?;
    let format = FORMATS.iter().find(|format| (format.is_signature)(start)).with_context(|| {
        let known = Vec::from_iter(FORMATS.iter().map(|known| known.format.to_string())).join(", ");
        format!("{name} is not a picture in a format that wavetile reads ({known}); save it as PNG")
    })?;
    (format.open)(input).with_context(|| cannot_decode(path))
}

fn decode(assets: &Assets, path: &Path, limit: usize) -> Result<(Picture, Header)> {
    let Opened { header, decode } = open(assets, path)?;
    let (name, size, mut encoding) = (path.display(), header.size(), header.encoding.clone());
    let limit = limit.min(MAX_PIXELS / encoding.depth.bytes());
    ensure!(
        size.cells() <= limit,
        "{name} is {size}, over the limit of {limit} pixels; crop or shrink it"
    );
    ensure!(size.cells() > 0, "{name} has no pixels; save it again");
    let checked = decode(&mut encoding).and_then(|bytes| {
        ensure!(bytes.len() == size.cells() * encoding.pixel_bytes(), "its pixels do not fill it");
        let is_within = |palette: &Vec<_>| bytes.iter().all(|&at| usize::from(at) < palette.len());
        ensure!(encoding.palette.iter().all(is_within), "a pixel points past its palette's end");
        Ok(bytes)
    });
    let bytes = checked.with_context(|| cannot_decode(path))?;
    Ok((Picture { size: header.stored_size, encoding, bytes }, header))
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
