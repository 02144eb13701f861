//! Writes a map in any format that its legend allows.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use image::{ImageFormat, RgbaImage};

use super::atomic::Transaction;
use super::legend::{Legend, Rows};
use super::painter::{Notes, Painter, write_image_png};
use super::{Format, list_some, table};
use crate::Size;

/// A file to write. The path `-` is standard output.
#[derive(Clone, Debug)]
pub struct Destination {
    pub path: PathBuf,
    pub format: Format,
}

impl Destination {
    pub fn is_stdout(&self) -> bool {
        self.path == Path::new("-")
    }
}

pub struct MapWriter<'a> {
    legend: &'a dyn Legend,
    /// Made only for pictures, because it loads the art.
    painter: Option<Painter>,
}

impl<'a> MapWriter<'a> {
    /// Fails unless a map of `size` can be written to all `destinations`: call it before solving.
    pub fn new(
        legend: &'a dyn Legend,
        size: Size,
        scale: u32,
        destinations: &[Destination],
    ) -> Result<Self> {
        let is_painted = |to: &Destination| to.format.is_picture() && !legend.exports(to.format);
        let painter = (destinations.iter().any(is_painted))
            .then(|| Painter::new(legend, scale))
            .transpose()?;
        let writer = Self { legend, painter };
        for destination in destinations {
            (writer.check(size, destination.format))
                .with_context(|| format!("cannot write {}", destination.path.display()))?;
        }
        Ok(writer)
    }

    /// Fails unless a map of `size` can be written in `format`.
    pub fn check(&self, size: Size, format: Format) -> Result<()> {
        let legend = self.legend;
        match format {
            _ if legend.exports(format) => legend.check_export(size, format)?,
            Format::Csv | Format::Json => {}
            Format::Txt => {
                let lacks_glyph =
                    |&value: &u32| legend.glyph(value).is_none() && !legend.is_free(value);
                let lacking: Vec<u32> = (0..legend.len() as u32).filter(lacks_glyph).collect();
                ensure!(
                    lacking.is_empty(),
                    "a text map has one character a cell, and there is none for {}; write .csv or .png instead",
                    list_some(lacking.iter().map(|&value| legend.name(value)))
                );
            }
            Format::Tmx | Format::Tmj => bail!(
                "a Tiled map needs tiles with pictures; start from a Tiled map, a tile set or --tile-size, or write .csv"
            ),
            Format::Vox => bail!("only `wavetile tiles` writes VOX; write .json instead"),
            Format::Png | Format::Gif | Format::Bmp | Format::Webp | Format::Jpeg => {
                let painter = self.painter()?;
                check_picture(painter.dimensions(size, format == Format::Png)?, format)?;
            }
        }
        Ok(())
    }

    fn painter(&self) -> Result<&Painter> {
        (self.painter.as_ref()).context("no picture was among the destinations")
    }

    /// Adds the map's files to `files`. Standard output is written at once, but last.
    pub fn stage(
        &self,
        map: &dyn Rows,
        destinations: &[Destination],
        notes: &Notes,
        files: &Transaction,
    ) -> Result<()> {
        let (streams, paths): (Vec<_>, Vec<_>) = destinations.iter().partition(|to| to.is_stdout());
        for to in paths {
            match self.legend.export(map, to.format, &to.path)? {
                None => files.stage(&to.path, |out| self.write(map, to, notes, out))?,
                Some(exported) => {
                    for (path, bytes) in exported {
                        files.stage(&path, |out| Ok(out.write_all(&bytes)?))?;
                    }
                }
            }
        }
        for to in streams {
            let exported = self.legend.export(map, to.format, &to.path)?;
            to_stdout(|out| match exported.as_deref() {
                None => self.write(map, to, notes, out),
                Some([(_, bytes)]) => Ok(out.write_all(bytes)?),
                Some(_) => bail!("this map is several {} files; give -o a file name", to.format),
            })?;
        }
        Ok(())
    }

    fn write(
        &self,
        map: &dyn Rows,
        to: &Destination,
        notes: &Notes,
        out: &mut dyn Write,
    ) -> Result<()> {
        let is_tsv = (to.path.extension()).is_some_and(|end| end.eq_ignore_ascii_case("tsv"));
        match to.format {
            Format::Txt => table::write_text(map, self.legend, out),
            Format::Csv => table::write_csv(map, self.legend, if is_tsv { "\t" } else { "," }, out),
            Format::Json => table::write_json(map, self.legend, out),
            Format::Png => self.painter()?.write_png(map, notes, out),
            format => {
                let painter = self.painter()?;
                write_image(&painter.paint(map)?, painter.scale(), format, out)
            }
        }
    }
}

/// Lets `write` fill standard output. A reader that stops early, as `head` does, is no error.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let result = write(&mut out).and_then(|()| Ok(out.flush()?));
    let is_closed = |cause: &(dyn std::error::Error + 'static)| {
        let io_error = match cause.downcast_ref() {
            Some(png::EncodingError::IoError(error)) => Some(error),
            _ => cause.downcast_ref::<std::io::Error>(),
        };
        io_error.is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    };
    match result {
        Err(error) if error.chain().any(is_closed) => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Fails unless `format` can hold a picture of this width and height exactly.
pub fn check_picture((width, height): (u32, u32), format: Format) -> Result<()> {
    let max_side = match format {
        Format::Png | Format::Bmp => u32::MAX,
        Format::Gif => u16::MAX.into(),
        Format::Webp => 1 << 14,
        Format::Jpeg => bail!("JPEG would blur the colours and so break the rules; write .png"),
        _ => bail!("{format} is not a picture format; write .png"),
    };
    ensure!(
        width.max(height) <= max_side,
        "{format} holds at most {max_side} pixels a side, not {width}x{height}; write .png"
    );
    Ok(())
}

/// Writes a picture held in memory, each pixel enlarged to `scale` by `scale`.
pub fn write_image(
    image: &RgbaImage,
    scale: u32,
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    let (width, height) = (image.width() * scale, image.height() * scale);
    check_picture((width, height), format)?;
    let encoding = match format {
        Format::Bmp => ImageFormat::Bmp,
        Format::Webp => ImageFormat::WebP,
        Format::Gif => {
            let colors: ahash::AHashSet<[u8; 4]> = image.pixels().map(|pixel| pixel.0).collect();
            ensure!(
                colors.len() <= 256 && colors.iter().all(|color| matches!(color[3], 0 | 255)),
                "GIF holds 256 colours, none partly transparent, and this picture needs more; write .png"
            );
            ImageFormat::Gif
        }
        _ => return write_image_png(image, scale, &[], out),
    };
    let mut bytes = Cursor::new(Vec::new());
    enlarge(image, scale).write_to(&mut bytes, encoding)?;
    Ok(out.write_all(bytes.get_ref())?)
}

pub fn enlarge(image: &RgbaImage, scale: u32) -> RgbaImage {
    RgbaImage::from_fn(image.width() * scale, image.height() * scale, |x, y| {
        *image.get_pixel(x / scale, y / scale)
    })
}
