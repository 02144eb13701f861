//! The input of the commands that take either samples or a tile set.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::flags::LearningFlags;
use super::pipeline::Origin;
use super::samples::Samples;
use super::status::Problem;
use super::tiles;
use crate::Edge;
use crate::formats::Assets;
use crate::formats::codec::Codec;
use crate::formats::tile_sets::{self, TileLegend};

#[derive(clap::Args, Debug)]
pub struct RuleFlags {
    #[command(flatten)]
    learning: LearningFlags,
    #[command(flatten)]
    selection: tiles::SelectionFlags,
}

pub enum Rules {
    Samples(Box<Samples>),
    Tiles(Box<TileLegend>),
}

impl Rules {
    /// Refuses the flags that belong to the other kind of input.
    pub fn open(
        assets: &Assets,
        paths: &[PathBuf],
        flags: &RuleFlags,
        anchored: &[Edge],
    ) -> Result<Self> {
        let is_tile_set = |path: &&PathBuf| {
            flags.learning.input_format.is_none() && tile_sets::is_tile_set(assets, path)
        };
        let Some(path) = paths.iter().find(is_tile_set) else {
            let selection = tiles::settings(&flags.selection.get());
            ensure!(
                selection.is_empty(),
                Problem::usage(format!(
                    "{selection} is for tile sets, and these are samples; leave it out"
                ))
            );
            let samples = Samples::open(assets, paths, &flags.learning, anchored)?;
            return Ok(Self::Samples(Box::new(samples)));
        };
        let name = path.display();
        ensure!(
            paths.len() == 1,
            Problem::usage(format!(
                "{name} is a tile set, which cannot be combined with other inputs; give it alone"
            ))
        );
        let legend = tile_sets::open(assets, path, &flags.selection.get())?;
        ensure!(
            flags.learning == LearningFlags::default(),
            Problem::usage(format!(
                "{name} is a tile set, whose rules are not learned; leave out the learning flags"
            ))
        );
        Ok(Self::Tiles(Box::new(legend)))
    }

    pub fn origin(&self) -> Origin {
        match self {
            Self::Samples(samples) => samples.origin(),
            Self::Tiles(legend) => Origin::Tiles(legend.set.clone()),
        }
    }

    pub fn legend(&self) -> &dyn Codec {
        match self {
            Self::Samples(samples) => samples.legend.as_ref(),
            Self::Tiles(legend) => legend.as_ref(),
        }
    }

    pub fn legend_mut(&mut self) -> &mut dyn Codec {
        match self {
            Self::Samples(samples) => samples.legend.as_mut(),
            Self::Tiles(legend) => legend.as_mut(),
        }
    }
}
