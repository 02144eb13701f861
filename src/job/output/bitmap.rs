//! Hands over a result's pictures as numbers, in their own depth and channels.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::formats::drawing::{MAX_HELD_PIXELS, Painter};
use crate::formats::values::Raster;
use crate::job::diagnostic::Diagnostic;
use crate::job::output::generated::Generated;
use crate::job::output::material::Derived;

/// A picture in its own depth and channels.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bitmap {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// From 1 to 4: grey, grey and alpha, RGB, or RGBA.
    pub channels: usize,
    /// The bits of a channel: 8 or 16 for whole numbers, or 32 for floats.
    pub bits: usize,
    /// The pixels row by row from the top left, in the machine's byte order.
    pub bytes: Vec<u8>,
}

impl Bitmap {
    fn of(raster: Raster) -> Result<Self> {
        let ((width, height), channels, depth) =
            (raster.dimensions(), raster.encoding.channels(), raster.encoding.depth);
        ensure!(
            u64::from(width) * u64::from(height) <= MAX_HELD_PIXELS,
            "{width}x{height} is over the limit of {MAX_HELD_PIXELS} pixels in memory; encode it as PNG"
        );
        let bytes = raster.convert(channels, depth).into_picture().bytes;
        Ok(Self {
            width: width as usize,
            height: height as usize,
            channels,
            bits: 8 * depth.bytes(),
            bytes,
        })
    }
}

impl Generated {
    /// The picture at the job's `scale`, or the `map` that the job names as the output of a `with`.
    pub fn bitmap(&self, map: Option<&Path>) -> Result<Bitmap, Diagnostic> {
        let prepared = &self.prepared;
        prepared.refuse_graph()?;
        let draw = || {
            let Some(path) = map else {
                let style = prepared.source.picture_style(&prepared.settings);
                let painter = Painter::new(prepared.source.codec(), style.scale)?;
                return Bitmap::of(painter.raster(&self.output, &style.sample, false)?);
            };
            let unknown =
                || format!("the job has no map {}; give the OUT of a `with`", path.display());
            self.derive(
                &prepared.derived(path).with_context(|| Diagnostic::usage(unknown()))?,
                path,
            )
        };
        draw().map_err(Diagnostic::of)
    }

    /// Where each cell came from: x, y and the sample's number, in 16 bits each. All three are 65535
    /// for a cell that came from no sample.
    pub fn origins(&self) -> Result<Bitmap, Diagnostic> {
        if self.prepared.source.tile_set().is_some() {
            return Err(Diagnostic::usage(
                "origins are places in a sample, and a tile set has none; use the cells",
            ));
        }
        self.derive(&Derived::Origins, Path::new("the origins")).map_err(Diagnostic::of)
    }

    fn derive(&self, derived: &Derived, path: &Path) -> Result<Bitmap> {
        derived.check(&self.prepared, path, None)?;
        Bitmap::of(derived.raster(&self.output)?)
    }
}
