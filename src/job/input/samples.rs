//! Reads samples, and learns a model from them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::error::Error;
use crate::formats::codec::Codec;
use crate::formats::ldtk::{self, LdtkLevels};
use crate::formats::picture::Header;
use crate::formats::sliced::SlicedPictures;
use crate::formats::tiled::{self, TiledMaps};
use crate::formats::values::{Encoding, Kind, NameLegend, PictureLegend};
use crate::formats::{self, Assets, Format};
use crate::grid::{Axes, Grid, have_levels};
use crate::job::analysis::{self, Analysis};
use crate::job::auto::{self, Departure, Intent, Method};
use crate::job::diagnostic::Diagnostic;
use crate::job::input::material::Material;
use crate::job::input::{features, ignoring};
use crate::job::settings::{LearningSettings, SteeringSettings};
use crate::job::steering::regrow::{Part, Region};
use crate::job::terms::Terms;
use crate::job::values;
use crate::learning::Symmetry;
use crate::limits::MAX_SAMPLE_CELLS;
use crate::model::{Appearance, Fit, Model, Style};
use crate::options::Edge;

pub struct Samples {
    pub assets: Assets,
    /// The file of each grid.
    pub paths: Vec<PathBuf>,
    /// The first sample's format.
    pub format: Format,
    /// How the first sample stores its pixels, if it is a picture.
    pub encoding: Encoding,
    pub codec: Box<dyn Codec>,
    pub grids: Arc<[Grid]>,
    pub material: Material,
    /// The first sample as it was read, if a part of it is to be regrown. The guides take it.
    pub part: Option<Part>,
    pub analysis: Analysis,
    pub method: Method,
    /// Why `auto` left the usual rules, if it did.
    pub departure: Option<Departure>,
    /// The settings as they were given.
    pub given: LearningSettings,
    pub intent: Intent,
}

/// An empty codec for files of this format.
pub fn codec_for(format: Format, given: &LearningSettings) -> Result<Box<dyn Codec>> {
    ensure!(
        given.layer.is_empty() || matches!(format, Format::Tmx | Format::Tmj | Format::Ldtk),
        Diagnostic::usage(format!(
            "--layer picks layers of a Tiled map or an LDtk project, and the sample is {format}; leave it out"
        ))
    );
    ensure!(
        given.level.is_empty() || format == Format::Ldtk,
        Diagnostic::usage(format!(
            "--level picks levels of an LDtk project, and the sample is {format}; leave it out"
        ))
    );
    if let Some(tile) = given.tile_size {
        ensure!(
            format.is_picture(),
            Diagnostic::usage(format!(
                "--tile-size cuts up pictures, and the sample is {format}; leave it out"
            ))
        );
        return Ok(Box::new(SlicedPictures::new(tile)));
    }
    Ok(match format {
        _ if format.is_picture() || format == Format::Vox => Box::new(PictureLegend::default()),
        Format::Txt => Box::new(NameLegend::new(Kind::Characters)),
        Format::Csv | Format::Json => Box::new(NameLegend::new(Kind::Tiles)),
        Format::Tmx | Format::Tmj => Box::new(TiledMaps::new(&given.layer)),
        Format::Ldtk => Box::new(LdtkLevels::new(&given.layer, &given.level)),
        _ => {
            bail!("{format} cannot be a sample; use a picture, text, CSV or a Tiled map")
        }
    })
}

/// The format of an input: the one `given` by a flag, or else its extension's.
pub fn format_of(assets: &Assets, path: &Path, given: Option<Format>) -> Result<Format> {
    ensure!(!assets.is_folder(path), "{} is a folder; name the files in it", path.display());
    let named = || match Format::of(path) {
        Some(Format::Json) if tiled::is_json_map(assets, path) => Some(Format::Tmj),
        Some(Format::Json) if ldtk::is_project(assets, path) => Some(Format::Ldtk),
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
        (given, steering): (&LearningSettings, &SteeringSettings),
        mut intent: Intent,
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
        let mut files = paths[..grids.len()].to_vec();
        for path in &paths[grids.len()..] {
            for grid in
                codec.read_samples(assets, path, format_of(assets, path, given.input_format)?)?
            {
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
                files.push(path.clone());
            }
        }
        ensure!(
            given.with.is_empty() || steering.template.is_none(),
            Diagnostic::usage(
                "--with has no maps for the cells of a --template; give that picture as the sample, and use --regrow"
            )
        );
        let material = Material::read(assets, given, codec.as_mut(), &mut grids)?;
        let region = steering.regrow.as_ref().filter(|_| steering.template.is_none());
        let part = region.map(|region| {
            Part::new(assets, region, grids[0].clone(), codec.as_ref(), steering.is_local)
        });
        let part = part.transpose()?;
        let ignored =
            ignoring::mark(&mut grids, codec.as_mut(), (&given.ignore, steering), part.as_ref())?;
        let grids: Arc<[Grid]> = grids.into();
        let is_cropped = part.as_ref().is_some_and(|part| part.marked.size() != part.before.size());
        let is_map = codec.kind() != Kind::Pixels && codec.tessellation().stagger().is_none();
        let is_plain = is_map && ignored.is_none() && !have_levels(&grids);
        let is_level = is_plain && analysis::is_level(&grids, &codec.stacks());
        intent.is_auto_grounded = is_level && intent.may_ground && !is_cropped;
        intent.anchored.extend(intent.is_auto_grounded.then_some(Edge::Bottom));
        let mut analysis = Analysis::new(grids.clone(), codec.as_ref(), &intent.anchored, ignored);
        analysis.is_level = is_level;

        let mut settings = given.clone();
        if !given.with.is_empty() {
            settings.symmetry.get_or_insert(Symmetry::NONE);
        }
        if is_cropped {
            settings.periodic_input = Some(Axes::NONE);
        } else if region == Some(&Region::Edges) {
            settings.periodic_input.get_or_insert(analysis.wrapping());
        }
        let (method, departure) = auto::choose(codec.as_mut(), &analysis, &settings, &intent)?;
        let header = format.is_picture().then(|| Header::read(assets, first)).transpose()?;
        Ok(Self {
            assets: assets.clone(),
            paths: files,
            format,
            encoding: header.map(|header| header.encoding).unwrap_or_default(),
            codec,
            grids,
            material,
            part,
            method,
            departure,
            analysis,
            given: given.clone(),
            intent,
        })
    }

    /// Learns the model. Do so before reading a template, whose new values must not be learned.
    pub fn learn(&self, terms: &Terms) -> Result<Model> {
        let Terms { pattern_size, symmetry, fewer_colors, .. } = terms;
        let Method { learning, fit, likeness } = &self.method;
        let is_plain = *fit == Fit::Windows && *likeness == 0;
        if let Some(model) = self.analysis.take_model(learning).filter(|_| is_plain) {
            return Ok(model);
        }
        let codec = self.codec.as_ref();
        let is_texture = *fit == Fit::Soft && *likeness > 0 && codec.kind() == Kind::Pixels;
        let appearance = match codec.palette().filter(|_| is_texture) {
            Some(palette) => Appearance {
                maps: self.material.channels(&palette.colors),
                ..Appearance::default()
            },
            None if is_plain => Appearance::default(),
            None => features::of(codec),
        };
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

    /// The learning flags in force. Passing them gives the same rules again.
    pub fn flags(&self) -> String {
        self.flags_of(&self.method)
    }

    pub fn flags_of(&self, method: &Method) -> String {
        let mut flags = method.flags() + &self.given.cleaning.flags();
        flags.extend((self.given.tile_size).map(|tile| format!(" --tile-size {tile}")));
        for (key, names) in [
            ("level", &self.given.level),
            ("layer", &self.given.layer),
            ("ignore", &self.given.ignore),
        ] {
            flags.extend(names.iter().map(|name| format!(" {}", values::flag(key, name))));
        }
        flags
    }
}
