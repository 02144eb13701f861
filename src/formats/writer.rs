//! Writes a map in any format that its legend allows.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use image::{ImageFormat, RgbaImage};

use super::codec::{Codec, Export, Notes};
use super::drawing::{Painter, write_image_png};
use super::values::{ColorSpace, Rows, Voxels};
use super::{Assets, Format, list_some, table, vox};
use crate::Size;

/// A file to write.
#[derive(Clone, Debug)]
pub struct Destination {
    pub path: PathBuf,
    pub format: Format,
}

impl Destination {
    /// Whether this is `-`, which has no folder to hold other files.
    pub fn is_stream(&self) -> bool {
        self.path == Path::new("-")
    }
}

/// Takes the files that are written, so that large ones need not be held in memory.
pub trait Sink: Sync {
    /// Lets `fill` write the file `path`.
    fn file(&self, path: &Path, fill: &dyn Fn(&mut dyn Write) -> Result<()>) -> Result<()>;
}

pub struct MapWriter<'a> {
    assets: &'a Assets,
    codec: &'a dyn Codec,
    /// Made only for pictures, because it loads the art.
    painter: Option<Painter>,
}

impl<'a> MapWriter<'a> {
    /// Fails unless a map of `size` can be written to all `destinations`: call it before solving.
    pub fn new(
        assets: &'a Assets,
        codec: &'a dyn Codec,
        size: Size,
        (scale, color_space): (u32, &ColorSpace),
        destinations: &[Destination],
    ) -> Result<Self> {
        let is_painted = |to: &Destination| to.format.is_picture();
        let painter = (destinations.iter().any(is_painted))
            .then(|| anyhow::Ok(Painter::new(codec, scale)?.in_color_space(color_space)))
            .transpose()?;
        let writer = Self { assets, codec, painter };
        for destination in destinations {
            (writer.check(size, destination.format))
                .with_context(|| format!("cannot write {}", destination.path.display()))?;
        }
        Ok(writer)
    }

    /// Fails unless a map of `size` can be written in `format`.
    pub fn check(&self, size: Size, format: Format) -> Result<()> {
        let legend = self.codec;
        if let Some(exporter) = self.codec.exporter(format) {
            return exporter.check_size(size, format);
        }
        match format {
            Format::Json => {}
            Format::Csv => table::check_csv(legend)?,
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
            Format::Svg => bail!("SVG draws a --graph, and this is a grid; write .png instead"),
            Format::Vox => vox::check_size(size, &self.voxels()?)?,
            Format::Png | Format::Gif | Format::Bmp | Format::Webp | Format::Jpeg => {
                let painter = self.painter()?;
                check_picture(painter.dimensions(size, format == Format::Png)?, format)?;
            }
        }
        Ok(())
    }

    fn voxels(&self) -> Result<Voxels> {
        self.codec.voxels().context(
            "VOX holds cubes, so it needs a sample with levels or a tile set, and no hexagons; write .png or .json",
        )
    }

    fn painter(&self) -> Result<&Painter> {
        (self.painter.as_ref()).context("no picture was among the destinations")
    }

    /// Gives the map's files to `sink`.
    pub fn write(
        &self,
        map: &dyn Rows,
        to: &Destination,
        notes: &Notes,
        sink: &dyn Sink,
    ) -> Result<()> {
        let Some(exporter) = self.codec.exporter(to.format) else {
            return sink.file(&to.path, &|out| self.encode(map, to, notes, out));
        };
        let export = Export { assets: self.assets, path: &to.path, format: to.format, notes };
        let files = exporter.export(map, export)?;
        ensure!(
            files.len() == 1 || !to.is_stream(),
            "this map is several {} files; give -o a file name",
            to.format
        );
        files.iter().try_for_each(|(path, bytes)| sink.file(path, &|out| Ok(out.write_all(bytes)?)))
    }

    fn encode(
        &self,
        map: &dyn Rows,
        to: &Destination,
        notes: &Notes,
        out: &mut dyn Write,
    ) -> Result<()> {
        let is_tsv = (to.path.extension()).is_some_and(|end| end.eq_ignore_ascii_case("tsv"));
        match to.format {
            Format::Txt => table::write_text(map, self.codec, out),
            Format::Csv => table::write_csv(map, self.codec, if is_tsv { "\t" } else { "," }, out),
            Format::Json => table::write_json(map, self.codec, out),
            Format::Vox => Ok(out.write_all(&vox::encode(map, &self.voxels()?)?)?),
            Format::Png => self.painter()?.write_png(map, notes, out),
            format => {
                let painter = self.painter()?;
                write_image(&painter.paint(map)?, painter.scale(), format, out)
            }
        }
    }
}

/// Fails unless `format` can hold a picture of this width and height exactly.
pub fn check_picture((width, height): (u32, u32), format: Format) -> Result<()> {
    let max_side = match format {
        Format::Png => u32::MAX,
        // A BMP can state more, but few readers accept it, and ours does not.
        Format::Gif | Format::Bmp => u16::MAX.into(),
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
    if scale == 1 {
        return image.clone();
    }
    RgbaImage::from_fn(image.width() * scale, image.height() * scale, |x, y| {
        *image.get_pixel(x / scale, y / scale)
    })
}
