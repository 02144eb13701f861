//! Turns pictures that are not clean pixel art into samples: `--downscale` and `--colors`.

pub mod palette;

use std::path::PathBuf;

use ahash::AHashMap;
use anyhow::{Result, ensure};

use crate::formats::Assets;
use crate::formats::picture::{Header, MAX_PIXELS, Picture};
use crate::formats::values::{Color, Legend, PictureLegend};
use crate::grid::{Grid, Position, Size};
use crate::job::diagnostic::Diagnostic;
use crate::job::settings::Cleaning;
use crate::limits::MAX_SAMPLE_CELLS;

impl Cleaning {
    /// The flags that were given, each after a space.
    pub fn flags(&self) -> String {
        let flags = [("downscale", self.downscale), ("colors", self.colors)];
        (flags.into_iter())
            .filter_map(|(name, value)| Some(format!(" --{name} {}", value?)))
            .collect()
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
            grids.push(legend.add(&downscale(&Picture::read(assets, path, MAX_PIXELS)?, factor)));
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
fn downscale(picture: &Picture, factor: usize) -> Picture {
    let size = Size::new(picture.size.width / factor, picture.size.height / factor);
    let middle = |block: usize| block * factor + factor / 2;
    picture.gather(size, |at| Position::new(middle(at.x), middle(at.y))).into_picture()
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

/// The same pictures in at most `limit` colours, all of them their own: the commonest of each small
/// range of shades stands for the others. Quick for any number.
pub fn thin(colors: &[Color], grids: &[Grid], limit: usize) -> (PictureLegend, Vec<Grid>) {
    let census = census(colors, grids);
    let mut order: Vec<usize> = (0..colors.len()).collect();
    order.sort_by_key(|&value| std::cmp::Reverse(census[value].1));
    let merged = |dropped_bits: u8| {
        let (mut ranges, mut merged) = (AHashMap::new(), colors.to_vec());
        for &value in &order {
            let range = census[value].0.map(|channel| channel >> dropped_bits);
            merged[value] = *ranges.entry(range).or_insert(colors[value]);
        }
        (ranges.len() <= limit).then_some(merged)
    };
    let merged = (0..8).find_map(merged).unwrap_or_else(|| colors.to_vec());
    recolor(&merged, grids)
}
