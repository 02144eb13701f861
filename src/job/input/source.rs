//! Where a job's rules come from: samples, or a tile set.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::formats::codec::Codec;
use crate::formats::graph::GraphFile;
use crate::formats::tile_sets::{self, Selection, TileLegend};
use crate::formats::writer::PictureStyle;
use crate::formats::{Assets, Format};
use crate::grid::{Position, Size};
use crate::job::auto::{Departure, Intent};
use crate::job::description::Job;
use crate::job::diagnostic::Diagnostic;
use crate::job::input::samples::Samples;
use crate::job::settings::Settings;
use crate::job::terms::Terms;
use crate::job::values::flag;
use crate::model::Model;
use crate::options::Edge;
use crate::tileset::TileSet;

/// The side of an output whose size nothing else decides. A sample that is this long is doubled.
const DEFAULT_SIDE: usize = 48;

pub enum Source {
    Samples(Box<Samples>),
    Tiles { legend: Box<TileLegend>, path: PathBuf, selection: Selection },
}

impl Source {
    /// Refuses the keys that belong to the other kind of input.
    pub fn open(assets: &Assets, settings: &Settings) -> Result<Self> {
        match &settings.tiles {
            Some(path) => Self::open_tiles(assets, path, settings),
            None => Self::open_samples(assets, settings),
        }
    }

    fn open_samples(assets: &Assets, settings: &Settings) -> Result<Self> {
        ensure!(
            !settings.samples.is_empty(),
            Diagnostic::usage("the job has no input; give it \"samples\" or \"tiles\"")
        );
        if let Some(key) = settings.misplaced_key {
            bail!(Diagnostic::usage(format!(
                "--{key} is for tile sets, and these are samples; leave it out"
            )));
        }
        let mut learning = settings.learning.clone();
        if settings.samples.iter().all(|path| Format::of(path).is_none()) {
            learning.input_format = learning.input_format.or(settings.output.format);
        }
        Ok(Self::Samples(Box::new(Samples::open(
            assets,
            &settings.samples,
            (&learning, &settings.steering),
            Intent::of(settings),
        )?)))
    }

    fn open_tiles(assets: &Assets, path: &Path, settings: &Settings) -> Result<Self> {
        let name = path.display();
        ensure!(
            settings.samples.is_empty(),
            Diagnostic::usage(format!(
                "{name} is a tile set, which cannot be combined with other inputs; give it alone"
            ))
        );
        let selection = settings.selection.clone();
        let legend = tile_sets::open(assets, path, &selection);
        ensure!(
            legend.is_ok() || Job::load(assets, path).is_err(),
            "{name} is a job, not a tile set; give it to `wavetile run`"
        );
        let mut legend = legend?;
        ensure!(
            settings.misplaced_key.is_none(),
            Diagnostic::usage(format!(
                "{name} is a tile set, whose rules are not learned; leave out the learning flags"
            ))
        );
        settings.steering.free.iter().for_each(|marker| legend.expect_marker(marker));
        Ok(Self::Tiles { legend: Box::new(legend), path: path.to_owned(), selection })
    }

    pub fn model(&self, terms: &Terms) -> Result<Model> {
        match self {
            Self::Samples(samples) => samples.learn(terms),
            Self::Tiles { legend, path, .. } => {
                let model = match &legend.graph {
                    Some(file) => Model::from_graph(&legend.set, &file.graph),
                    None => Model::from_tiles(&legend.set),
                };
                model.with_context(|| path.display().to_string())
            }
        }
    }

    pub fn codec(&self) -> &dyn Codec {
        match self {
            Self::Samples(samples) => samples.codec.as_ref(),
            Self::Tiles { legend, .. } => legend.as_ref(),
        }
    }

    pub fn codec_mut(&mut self) -> &mut dyn Codec {
        match self {
            Self::Samples(samples) => samples.codec.as_mut(),
            Self::Tiles { legend, .. } => legend.as_mut(),
        }
    }

    /// How `auto` left the usual rules, if it did.
    pub fn departure(&self) -> Option<&Departure> {
        match self {
            Self::Samples(samples) => samples.departure.as_ref(),
            Self::Tiles { .. } => None,
        }
    }

    /// What the samples were learned for.
    pub fn intent(&self) -> Option<&Intent> {
        if let Self::Samples(samples) = self { Some(&samples.intent) } else { None }
    }

    pub fn tile_set(&self) -> Option<&TileSet> {
        match self {
            Self::Samples(_) => None,
            Self::Tiles { legend, .. } => Some(&legend.set),
        }
    }

    /// How its maps are written as pictures.
    pub fn picture_style(&self, settings: &Settings) -> PictureStyle {
        let sample = match self {
            Self::Samples(samples) => samples.encoding.clone(),
            Self::Tiles { .. } => Default::default(),
        };
        PictureStyle { scale: settings.output.scale(), sample }
    }

    pub fn graph(&self) -> Option<&GraphFile> {
        match self {
            Self::Samples(_) => None,
            Self::Tiles { legend, .. } => legend.graph.as_deref(),
        }
    }

    /// A cell or a node, as messages name it.
    pub fn place(&self, at: Position) -> String {
        self.graph().map_or_else(|| at.to_string(), |graph| format!("node \"{}\"", graph.ids[at.x]))
    }

    /// A size, as messages give it.
    pub fn extent(&self, size: Size) -> String {
        match (self.graph(), size.width) {
            (None, _) => size.to_string(),
            (_, 1) => "1 node".into(),
            (_, nodes) => format!("{nodes} nodes"),
        }
    }

    /// The format of a template whose name does not tell.
    pub fn format(&self) -> Format {
        match self {
            Self::Samples(samples) => samples.format,
            Self::Tiles { .. } if self.graph().is_some() => Format::Json,
            Self::Tiles { .. } => Format::Csv,
        }
    }

    /// The size if neither `size` nor a guide gives one. Its depth also completes a flat size, and
    /// a height of 1 keeps the output one row when `size` is a single number.
    pub fn default_size(&self) -> Size {
        if let Some(graph) = self.graph() {
            return Size::new(graph.ids.len(), 1);
        }
        match self {
            Self::Samples(samples) => {
                let longest = |axis: usize| {
                    samples.grids.iter().map(|grid| grid.size().to_array()[axis]).max().unwrap_or(1)
                };
                let side = |axis: usize| match longest(axis) {
                    length @ DEFAULT_SIDE.. => 2 * length,
                    _ => DEFAULT_SIDE,
                };
                let is_side_view = samples.intent.anchored.contains(&Edge::Bottom)
                    && !samples.analysis.has_levels();
                let keeps_height = is_side_view || samples.analysis.are_rows();
                Size::layered(side(0), if keeps_height { longest(1) } else { side(1) }, longest(2))
            }
            Self::Tiles { legend, .. } => {
                Size::layered(DEFAULT_SIDE, DEFAULT_SIDE, legend.set.depth())
            }
        }
    }

    /// The flags that shape the model, without paths.
    pub fn flags(&self) -> String {
        match self {
            Self::Samples(samples) => samples.flags(),
            Self::Tiles { selection, .. } => spell(selection),
        }
    }
}

fn spell(selection: &Selection) -> String {
    let keys = [("subset", &selection.subset), ("wang-set", &selection.wang_set)];
    let given = keys.into_iter().filter_map(|(name, value)| Some(flag(name, value.as_ref()?)));
    let given = given.chain(selection.graph.as_ref().map(|_| "--graph FILE".into()));
    given.collect::<Vec<_>>().join(" ")
}
