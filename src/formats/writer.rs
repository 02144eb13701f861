//! Writes a map in any format that its legend allows.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::codec::{Codec, Export, MapFormat, Notes};
use super::drawing::Painter;
use super::values::{Depth, Encoding, Rows};
use super::{Assets, Format, picture};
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

    /// Writes a file that is already in memory.
    fn bytes(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.file(path, &|out| Ok(out.write_all(bytes)?))
    }
}

/// How maps are written as pictures.
#[derive(Clone, Debug)]
pub struct PictureStyle {
    /// Each pixel is enlarged to a square with this side.
    pub scale: u32,
    /// The first sample's, which pictures keep. The default if that is no picture.
    pub sample: Encoding,
}

pub struct MapWriter<'a> {
    assets: &'a Assets,
    codec: &'a dyn Codec,
    style: PictureStyle,
    /// Made only for pictures, because it loads the art.
    painter: Option<Painter>,
}

impl<'a> MapWriter<'a> {
    /// Fails unless a map of `size` can be written to all `destinations`: call it before solving.
    pub fn new(
        assets: &'a Assets,
        codec: &'a dyn Codec,
        size: Size,
        style: PictureStyle,
        destinations: &[Destination],
    ) -> Result<Self> {
        let has_picture = destinations.iter().any(|to| to.format.is_picture());
        let painter = has_picture.then(|| Painter::new(codec, style.scale)).transpose()?;
        let writer = Self { assets, codec, style, painter };
        for destination in destinations {
            (writer.check(size, destination.format))
                .with_context(|| format!("cannot write {}", destination.path.display()))?;
        }
        Ok(writer)
    }

    /// Fails unless a map of `size` can be written in `format`.
    pub fn check(&self, size: Size, format: Format) -> Result<()> {
        if let Some(exporter) = self.codec.exporter(format) {
            return exporter.check_size(size, format);
        }
        if !format.is_picture() {
            return (map_format(format)?.check)(self.codec, size);
        }
        let painter = self.painter()?;
        let dimensions = painter.dimensions(size, format == Format::Png)?;
        picture::check(format, dimensions, &painter.encoding(&self.style.sample))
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
        self.write_all(&[map], to, notes, sink)
    }

    /// The same for all the maps that one file gathers.
    pub fn write_all(
        &self,
        maps: &[&dyn Rows],
        to: &Destination,
        notes: &Notes,
        sink: &dyn Sink,
    ) -> Result<()> {
        let Some(exporter) = self.codec.exporter(to.format) else {
            return sink.file(&to.path, &|out| self.encode(maps[0], to, notes, out));
        };
        let export = Export { assets: self.assets, path: &to.path, format: to.format, notes };
        let files = exporter.export_all(maps, export)?;
        ensure!(
            files.len() == 1 || !to.is_stream(),
            "this map is several {} files; give the output a file name",
            to.format
        );
        files.iter().try_for_each(|(path, bytes)| sink.bytes(path, bytes))
    }

    fn encode(
        &self,
        map: &dyn Rows,
        to: &Destination,
        notes: &Notes,
        out: &mut dyn Write,
    ) -> Result<()> {
        if !to.format.is_picture() {
            return (map_format(to.format)?.write)(map, self.codec, &to.path, out);
        }
        let sample = &self.style.sample;
        // A palette makes a PNG smaller, but would change a grey or deep sample's kind.
        let is_plain_color = !sample.is_grey && sample.depth == Depth::Eight;
        let wants_palette =
            sample.palette.is_some() || (to.format == Format::Png && is_plain_color);
        picture::write(self.painter()?.raster(map, sample, wants_palette)?, to.format, notes, out)
    }
}

/// The writer of a format that is no picture, and that the codec has no exporter for.
fn map_format(format: Format) -> Result<MapFormat> {
    format.map_format().with_context(|| match format {
        Format::Tmx | Format::Tmj => {
            "a Tiled map needs tiles with pictures; start from a Tiled map, a tile set or a picture cut with --tile-size, or write .csv".into()
        }
        Format::Ldtk => "an LDtk project is written from an LDtk project; give one as the sample".into(),
        Format::Svg => "SVG draws a graph, and this is a grid; give --graph, or write .png".into(),
        _ => format!("this map cannot be written as {format}; write .png or .json"),
    })
}
