//! Opens samples, and fills in the learning settings that the user left out.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::error::Error;
use crate::formats::codec::Codec;
use crate::formats::codec::Role;
use crate::formats::picture::Header;
use crate::formats::sliced::SlicedPictures;
use crate::formats::tiled::{self, TiledMaps};
use crate::formats::values::{ColorSpace, Kind, NameLegend, PictureLegend, TextLegend};
use crate::formats::{self, Assets, Format};
use crate::grid::{Axes, Grid, Size, have_levels};
use crate::job::auto::wrapping;
use crate::job::auto::{self, Choice, Departure, Intent, Method};
use crate::job::diagnostic::Diagnostic;
use crate::job::input::{cleaning, features};
use crate::job::settings::LearningSettings;
use crate::job::terms::Terms;
use crate::job::values;
use crate::learning::{Learning, Symmetry};
use crate::limits::{MAX_PATTERNS, MAX_SAMPLE_CELLS};
use crate::model::{Fit, Model, Style};
use crate::options::Edge;

pub struct Samples {
    pub assets: Assets,
    pub paths: Vec<PathBuf>,
    /// The first sample's format.
    pub format: Format,
    pub color_space: ColorSpace,
    pub codec: Box<dyn Codec>,
    pub grids: Vec<Grid>,
    pub method: Method,
    /// Why `auto` left the usual rules, if it did.
    pub departure: Option<Departure>,
    /// The method's model, if choosing has built it and the values have not changed since.
    pub surveyed: Option<Model>,
    /// The settings as they were given.
    pub given: LearningSettings,
    pub intent: Intent,
}

/// An empty codec for files of this format.
pub fn codec_for(format: Format, given: &LearningSettings) -> Result<Box<dyn Codec>> {
    if !given.layer.is_empty() && !matches!(format, Format::Tmx | Format::Tmj) {
        return Err(Diagnostic::usage(format!(
            "--layer picks layers of a Tiled map, and the sample is {format}; leave it out"
        ))
        .into());
    }
    if let Some(tile) = given.tile_size {
        if !format.is_picture() {
            return Err(Diagnostic::usage(format!(
                "--tile-size cuts up pictures, and the sample is {format}; leave it out"
            ))
            .into());
        }
        return Ok(Box::new(SlicedPictures::new(tile)));
    }
    Ok(match format {
        Format::Png | Format::Gif | Format::Bmp | Format::Webp | Format::Jpeg | Format::Vox => {
            Box::new(PictureLegend::default())
        }
        Format::Txt => Box::new(TextLegend::default()),
        Format::Csv | Format::Json => Box::new(NameLegend::default()),
        Format::Tmx | Format::Tmj => Box::new(TiledMaps::new(&given.layer)),
        Format::Svg => {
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
        formats::export_remedy(path).unwrap_or_else(|| format!(
            "cannot tell the format of {}; end its name in .png, .txt, .csv or .tmx, or give --input-format (a tile set goes to `wavetile tiles`)",
            path.display()
        ))
    })
}

impl Samples {
    /// Reads at least one sample.
    pub fn open(
        assets: &Assets,
        paths: &[PathBuf],
        given: &LearningSettings,
        intent: Intent,
    ) -> Result<Self> {
        let first = paths.first().context("no sample was given")?;
        let format = format_of(assets, first, given.input_format)?;
        let mut codec = codec_for(format, given)?;
        let mut grids = Vec::new();
        let mut cells = 0;
        if let Some(cleaned) = given.cleaning.read(
            assets,
            paths,
            format.is_picture() && codec.kind() == Kind::Pixels,
        )? {
            (codec, grids) = (Box::new(cleaned.0), cleaned.1);
        }
        for path in &paths[grids.len()..] {
            let grid = codec.read(
                assets,
                path,
                format_of(assets, path, given.input_format)?,
                Role::Sample,
            )?;
            let (name, size) = (path.display(), grid.size());
            let first = grids.first().map_or(size, Grid::size);
            ensure!(
                (size.depth > 1) == (first.depth > 1),
                "{name} is {size} and the first sample is {first}; give all samples levels, or none"
            );
            cells += size.cells();
            ensure!(
                cells <= MAX_SAMPLE_CELLS,
                "{name} is {size}, which takes the samples over the limit of {MAX_SAMPLE_CELLS} cells; crop it"
            );
            grids.push(grid);
        }
        let is_exact = given.pattern.is_some() && given.fit == Fit::Windows;
        if let Some(palette) = codec.palette().filter(|_| codec.len() > MAX_PATTERNS && !is_exact) {
            let thinned = cleaning::thin(&palette.colors, &grids, MAX_PATTERNS);
            (codec, grids) = (Box::new(thinned.0), thinned.1);
        }
        let Choice { method, departure, model } =
            auto::choose(codec.as_mut(), &grids, given, &intent)?;
        let header = format.is_picture().then(|| Header::read(assets, first)).transpose()?;
        Ok(Self {
            assets: assets.clone(),
            paths: paths.to_vec(),
            format,
            color_space: header.map(|header| header.color_space).unwrap_or_default(),
            codec,
            grids,
            method,
            departure,
            surveyed: model,
            given: given.clone(),
            intent,
        })
    }

    /// Learns the model. Do so before reading a template, whose new values must stay foreign.
    pub fn learn(&self, terms: &Terms) -> Result<Model> {
        let Terms { pattern_size, symmetry, fewer_colors, .. } = terms;
        if let Some(model) = &self.surveyed {
            return Ok(model.clone());
        }
        let Method { learning, fit, likeness } = &self.method;
        let is_plain = *fit == Fit::Windows && *likeness == 0;
        let appearance =
            if is_plain { Default::default() } else { features::of(self.codec.as_ref()) };
        let style = Style { fit: *fit, likeness: *likeness, appearance };
        Model::learn_styled(&self.grids, learning, &style).map_err(|error| match error {
            Error::SampleTooSmall { sample, size, pattern } => anyhow::anyhow!(
                "{} is {size}, smaller than the {pattern} pattern; lower {pattern_size} or draw a larger sample",
                self.paths[sample].display()
            ),
            Error::TooManyPatterns { limit } => anyhow::anyhow!(
                "the sample has more than the limit of {limit} distinct patterns; {}lower {pattern_size} or {symmetry}, or crop the sample",
                if self.codec.kind() == Kind::Pixels { fewer_colors } else { "" }
            ),
            other => other.into(),
        })
    }

    /// Whether the samples are sequences, whose output is one row too.
    pub fn are_rows(&self) -> bool {
        are_rows(&self.grids)
    }

    /// The axes along which a pattern must be able to go on for ever.
    pub fn endless_axes(&self) -> Axes {
        auto::endless_axes(&self.grids, &self.intent.anchored)
    }

    /// The learning flags in force. Given as they are, they choose the same.
    pub fn flags(&self) -> String {
        self.flags_of(&self.method)
    }

    /// One line on what `auto` chose, if that is not the usual.
    pub fn note(&self) -> Option<String> {
        let reasons = &self.departure.as_ref()?.reasons;
        Some(format!(
            "chose {}, since {}; a number after -n turns such choices off",
            self.method.flags(),
            reasons.join(", and ")
        ))
    }

    pub fn flags_of(&self, method: &Method) -> String {
        let mut flags = method.flags() + &self.given.cleaning.flags();
        flags.extend((self.given.tile_size).map(|tile| format!(" --tile-size {tile}")));
        for layer in &self.given.layer {
            flags += &format!(" {}", values::flag("layer", layer));
        }
        flags
    }
}

pub fn are_rows(grids: &[Grid]) -> bool {
    grids.iter().all(|grid| grid.size().height == 1) && !have_levels(grids)
}

/// The settings that are `given`, with the usual ones for this kind of sample.
pub fn learning(
    codec: &mut dyn Codec,
    grids: &[Grid],
    given: &LearningSettings,
    anchored: &[Edge],
) -> Result<Learning> {
    let is_tiles = codec.kind() == Kind::Tiles;
    let side = if is_tiles { 2 } else { 3 };
    let mut pattern = given.pattern.unwrap_or(Size::new(side, side));
    let has_levels = have_levels(grids);
    pattern.depth = given.pattern_depth.unwrap_or(if has_levels { pattern.width } else { 1 });
    ensure!(
        has_levels || (pattern.depth == 1 && given.periodic_input.is_none_or(|axes| !axes.z)),
        Diagnostic::usage(
            "the sample is flat; give -n at most two numbers, and --periodic-input no z"
        )
    );
    if has_levels && given.pattern.is_none() {
        let fit = |Size { width, height, depth }, room: Size| {
            Size::layered(width.min(room.width), height.min(room.height), depth.min(room.depth))
        };
        pattern = grids.iter().map(Grid::size).fold(pattern, fit);
    }
    let tessellation = codec.tessellation();
    if tessellation.stagger().is_some() {
        ensure!(
            pattern.width == pattern.height,
            Diagnostic::usage(format!(
                "a hexagonal or staggered map has no {pattern} patterns, as they are equally wide each way; give -n one number"
            ))
        );
    } else if are_rows(grids) && pattern.width == pattern.height {
        pattern.height = 1;
    }
    let is_square = pattern.width == pattern.height;
    let is_sideways = anchored.contains(&Edge::Left) || anchored.contains(&Edge::Right);
    let symmetry = match given.symmetry {
        Some(symmetry) if symmetry.turns() && !is_square => {
            return Err(Diagnostic::usage(format!(
                "{pattern} patterns cannot turn; use --symmetry mirror or none, or a square -n"
            ))
            .into());
        }
        Some(symmetry) => symmetry,
        None if is_tiles || are_rows(grids) || is_sideways => Symmetry::NONE,
        None if !is_square || !(anchored.is_empty() || has_levels) => Symmetry::MIRROR,
        None => Symmetry::ALL,
    };
    let mut learning = Learning::new(pattern.width);
    (learning.height, learning.depth) = (pattern.height, pattern.depth);
    learning.symmetry = symmetry;
    learning.tessellation = tessellation;
    if symmetry != Symmetry::NONE {
        (codec.check_symmetry(symmetry)).map_err(|error| Diagnostic::usage(error.to_string()))?;
        learning.orientations = codec.orientations();
        learning.barred = codec.barred();
    }
    learning.periodic = given.periodic_input.unwrap_or_else(|| match codec.kind() {
        _ if has_levels => wrapping::natural_axes(grids, &learning),
        Kind::Tiles => Axes::NONE,
        Kind::Pixels => Axes::XY,
        Kind::Characters => wrapping::natural_axes(grids, &learning),
    });
    Ok(learning)
}
