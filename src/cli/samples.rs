//! Opens samples, and fills in the learning settings that the user left out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::flags::{LearningFlags, values};
use super::pipeline::Origin;
use super::status::Problem;
use super::terms::Terms;
use super::{steering, wrapping};
use crate::formats::Assets;
use crate::formats::Format;
use crate::formats::codec::Codec;
use crate::formats::codec::Role;
use crate::formats::legend::Kind;
use crate::formats::name_legend::NameLegend;
use crate::formats::picture_legend::PictureLegend;
use crate::formats::sliced::SlicedPictures;
use crate::formats::text_legend::TextLegend;
use crate::formats::tiled::{self, TiledMaps};
use crate::limits::MAX_SAMPLE_CELLS;
use crate::{Axes, Edge, Error, Grid, Learning, Model, Size, Symmetry};

pub struct Samples {
    pub assets: Assets,
    pub paths: Vec<PathBuf>,
    /// The first sample's format.
    pub format: Format,
    pub legend: Box<dyn Codec>,
    pub grids: Vec<Grid>,
    pub learning: Learning,
    /// The flags as they were given.
    pub flags: LearningFlags,
}

/// An empty legend for files of this format.
pub fn legend_for(format: Format, flags: &LearningFlags) -> Result<Box<dyn Codec>> {
    if !flags.layer.is_empty() && !matches!(format, Format::Tmx | Format::Tmj) {
        return Err(Problem::usage(format!(
            "--layer picks layers of a Tiled map, and the sample is {format}; leave it out"
        ))
        .into());
    }
    if let Some(tile) = flags.tile_size {
        if !format.is_picture() {
            return Err(Problem::usage(format!(
                "--tile-size cuts up pictures, and the sample is {format}; leave it out"
            ))
            .into());
        }
        return Ok(Box::new(SlicedPictures::new(tile)));
    }
    Ok(match format {
        Format::Png | Format::Gif | Format::Bmp | Format::Webp | Format::Jpeg => {
            Box::new(PictureLegend::default())
        }
        Format::Txt => Box::new(TextLegend::default()),
        Format::Csv | Format::Json => Box::new(NameLegend::default()),
        Format::Tmx | Format::Tmj => Box::new(TiledMaps::new(&flags.layer)),
        Format::Vox => {
            bail!("{format} cannot be a sample; use a picture, text, CSV or a Tiled map")
        }
    })
}

/// The format of an input: the one `given` by a flag, or else its extension's.
pub fn format_of(assets: &Assets, path: &Path, given: Option<Format>) -> Result<Format> {
    ensure!(!assets.is_folder(path), "{} is a folder; name the files in it", path.display());
    let named = || match Format::of(path) {
        Some(Format::Json) if tiled::is_json_map(assets, path) => Some(Format::Tmj),
        named => named,
    };
    given.or_else(named).with_context(|| {
        format!(
            "cannot tell the format of {}; end its name in .png, .txt, .csv or .tmx, or give --input-format (a tile set goes to `wavetile tiles`)",
            path.display()
        )
    })
}

impl Samples {
    /// Reads at least one sample. `anchored` edges limit the default symmetry.
    pub fn open(
        assets: &Assets,
        paths: &[PathBuf],
        flags: &LearningFlags,
        anchored: &[Edge],
    ) -> Result<Self> {
        let first = paths.first().context("no sample was given")?;
        let format = format_of(assets, first, flags.input_format)?;
        let mut legend = legend_for(format, flags)?;
        let mut grids = Vec::new();
        let mut cells = 0;
        if let Some(cleaned) = flags.cleaning.read(assets, paths, legend.kind() == Kind::Pixels)? {
            (legend, grids) = (Box::new(cleaned.0), cleaned.1);
        }
        for path in &paths[grids.len()..] {
            let grid = legend.read(
                assets,
                path,
                format_of(assets, path, flags.input_format)?,
                Role::Sample,
            )?;
            let (name, size) = (path.display(), grid.size());
            ensure!(
                size.depth == 1,
                "{name} has {} levels, but a sample must be flat; keep one",
                size.depth
            );
            cells += size.cells();
            ensure!(
                cells <= MAX_SAMPLE_CELLS,
                "{name} is {size}, which takes the samples over the limit of {MAX_SAMPLE_CELLS} cells; crop it"
            );
            grids.push(grid);
        }
        let learning = learning(legend.as_mut(), &grids, flags, anchored)?;
        Ok(Self {
            assets: assets.clone(),
            paths: paths.to_vec(),
            format,
            legend,
            grids,
            learning,
            flags: flags.clone(),
        })
    }

    /// Learns the model. Do so before reading a template, whose new values must stay foreign.
    pub fn learn(&self, terms: &Terms) -> Result<Model> {
        let Terms { pattern_size, symmetry, fewer_colors, .. } = terms;
        Model::learn(&self.grids, &self.learning).map_err(|error| match error {
            Error::SampleTooSmall { sample, size, pattern } => anyhow::anyhow!(
                "{} is {size}, smaller than the {pattern} pattern; lower {pattern_size} or draw a larger sample",
                self.paths[sample].display()
            ),
            Error::TooManyPatterns { limit } => anyhow::anyhow!(
                "the sample has more than the limit of {limit} distinct patterns; {}lower {pattern_size} or {symmetry}, or crop the sample",
                if self.legend.kind() == Kind::Pixels { fewer_colors } else { "" }
            ),
            other => other.into(),
        })
    }

    pub fn origin(&self) -> Origin {
        Origin::Samples { format: self.format, learning: self.learning.clone() }
    }

    /// Whether the samples are sequences, whose output is one row too.
    pub fn are_rows(&self) -> bool {
        are_rows(&self.grids)
    }

    /// The learning settings, as flags.
    pub fn settings(&self) -> String {
        let Learning { width, height, symmetry, periodic, .. } = self.learning;
        let mut settings = format!(
            "-n {width}x{height} --symmetry {} --periodic-input={}{}",
            values::spell_symmetry(symmetry),
            values::spell_axes(periodic),
            self.flags.cleaning.settings()
        );
        settings.extend((self.flags.tile_size).map(|tile| format!(" --tile-size {tile}")));
        for layer in &self.flags.layer {
            settings += &format!(" {}", steering::flag("layer", layer));
        }
        settings
    }
}

fn are_rows(grids: &[Grid]) -> bool {
    grids.iter().all(|grid| grid.size().height == 1)
}

/// The settings that `flags` give, with the defaults for this kind of sample.
pub fn learning(
    legend: &mut dyn Codec,
    grids: &[Grid],
    flags: &LearningFlags,
    anchored: &[Edge],
) -> Result<Learning> {
    let is_tiles = legend.kind() == Kind::Tiles;
    let side = if is_tiles { 2 } else { 3 };
    let mut pattern = flags.pattern.unwrap_or(Size::new(side, side));
    if are_rows(grids) && pattern.width == pattern.height {
        pattern.height = 1;
    }
    let is_square = pattern.width == pattern.height;
    let is_sideways = anchored.contains(&Edge::Left) || anchored.contains(&Edge::Right);
    let symmetry = match flags.symmetry {
        Some(symmetry) if symmetry.turns() && !is_square => {
            return Err(Problem::usage(format!(
                "{pattern} patterns cannot turn; use --symmetry mirror or none, or a square -n"
            ))
            .into());
        }
        Some(symmetry) => symmetry,
        None if is_tiles || are_rows(grids) || is_sideways => Symmetry::NONE,
        None if !is_square || !anchored.is_empty() => Symmetry::MIRROR,
        None => Symmetry::ALL,
    };
    let mut learning = Learning::new(pattern.width);
    learning.height = pattern.height;
    learning.symmetry = symmetry;
    if symmetry != Symmetry::NONE {
        (legend.check_symmetry(symmetry)).map_err(|error| Problem::usage(error.to_string()))?;
        learning.orientations = legend.orientations();
    }
    learning.periodic = flags.periodic_input.unwrap_or_else(|| match legend.kind() {
        Kind::Tiles => Axes::NONE,
        Kind::Pixels => Axes::XY,
        Kind::Characters => wrapping::natural_axes(grids, &learning),
    });
    Ok(learning)
}
