//! Turns pictures that are not clean pixel art into samples: `--downscale`, `--even-light` and
//! `--colors`.

pub mod palette;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::formats::Assets;
use crate::formats::picture::{Header, MAX_PIXELS, Picture};
use crate::formats::values::{Color, Encoding, Legend, PictureLegend};
use crate::grid::{Grid, Position, Size};
use crate::job::analysis::Light;
use crate::job::diagnostic::Diagnostic;
use crate::job::settings::Cleaning;
use crate::limits::MAX_SAMPLE_CELLS;

impl Cleaning {
    /// The flags that were given, each after a space.
    pub fn flags(&self) -> String {
        let flags = [("downscale", self.downscale), ("colors", self.colors)];
        let flags =
            flags.into_iter().filter_map(|(name, value)| Some(format!(" --{name} {}", value?)));
        flags.chain(self.even_light.then(|| " --even-light".into())).collect()
    }

    /// The cleaned samples, or `None` if no cleaning was asked for.
    pub fn read(
        &self,
        assets: &Assets,
        paths: &[PathBuf],
        are_pixels: bool,
    ) -> Result<Option<(PictureLegend, Vec<Grid>)>> {
        let flags = self.flags();
        if flags.is_empty() {
            return Ok(None);
        }
        ensure!(
            are_pixels,
            Diagnostic::usage(format!(
                "{} is for pictures learned pixel by pixel, and this sample is made of tiles, characters or voxels; leave it out",
                flags.trim()
            ))
        );
        let factor = self.downscale.map_or(1, usize::from);
        let (mut legend, mut grids, mut cells) = (PictureLegend::default(), Vec::new(), 0);
        for path in paths {
            let (name, size) = (path.display(), Header::read(assets, path)?.size());
            ensure!(
                size.width % factor == 0 && size.height % factor == 0,
                "{name} is {size}, which --downscale {factor} does not divide; crop it to whole blocks, or use another factor"
            );
            cells += size.cells() / (factor * factor);
            ensure!(
                cells <= MAX_SAMPLE_CELLS,
                "{name} is {size}, which takes the samples over the limit of {MAX_SAMPLE_CELLS} cells; crop it or raise --downscale"
            );
            let picture = downscale(&Picture::read(assets, path, MAX_PIXELS)?, factor);
            grids.push(legend.add(&if self.even_light { evenly_lit(&picture) } else { picture }));
        }
        Ok(Some(match self.colors.map(usize::from) {
            Some(limit) if legend.len() > limit => {
                let colors = legend.palette().unwrap_or_default().colors;
                reduce(&colors, &grids, limit)
            }
            _ => (legend, grids),
        }))
    }
}

/// Gives each old value the colour that `colors` has for it.
fn recolor(colors: &[Color], grids: &[Grid]) -> (PictureLegend, Vec<Grid>) {
    let mut legend = PictureLegend::default();
    let mut value_of = |&value: &u32| legend.add_color(colors[value as usize]);
    let grids = grids.iter().map(|grid| grid.map(&mut value_of)).collect();
    (legend, grids)
}

/// Takes the middle of each block, which a soft enlargement leaves the most intact.
pub fn downscale(picture: &Picture, factor: usize) -> Picture {
    let size = Size::new(picture.size.width / factor, picture.size.height / factor);
    let middle = |block: usize| block * factor + factor / 2;
    picture.gather(size, |at| Position::new(middle(at.x), middle(at.y))).into_picture()
}

/// Divides each pixel by the light that falls on it, and keeps the picture's mean colour.
fn evenly_lit(picture: &Picture) -> Picture {
    let colors = picture.map(|color| color);
    let light = Light::of(picture.size, |at| colors[at]);
    let (encoding, mut bytes) =
        (Encoding { palette: None, ..picture.encoding.clone() }, Vec::new());
    for at in picture.size.positions() {
        let (mut rgba, light) = (colors[at].rgba(), light.at(at));
        rgba.iter_mut().zip(light).for_each(|(channel, light)| *channel /= light);
        encoding.encode(rgba, &mut bytes);
    }
    Picture { size: picture.size, encoding, bytes }
}

/// Each value's colour and number of pixels.
fn census(colors: &[Color], grids: &[Grid]) -> Vec<(palette::Rgba, u64)> {
    let mut census: Vec<_> = colors.iter().map(|color| (color.rgba8(), 0)).collect();
    for &value in grids.iter().flat_map(Grid::cells) {
        census[value as usize].1 += 1;
    }
    census
}

/// The same pictures in at most `limit` colours. `colors` holds each value's.
fn reduce(colors: &[Color], grids: &[Grid], limit: usize) -> (PictureLegend, Vec<Grid>) {
    let reduced = palette::reduce(&census(colors, grids), limit);
    recolor(&Vec::from_iter(reduced.into_iter().map(Color::from_rgba8)), grids)
}
