//! `wavetile tiles`: fill a grid from a tile set's rules.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::pipeline::{self, DEFAULT_SIDE, Origin, RunFlags, Source};
use super::status::Status;
use crate::formats::Assets;
use crate::formats::tile_sets::{self, Selection};
use crate::{Model, Size};

const EXAMPLES: &str = "\
Examples:
  A picture that wraps, and the same map as tile names:
    wavetile tiles pipes.toml -o map.png -o map.csv --size 32x20 --periodic
  A layered set, as deep as its levels, for Tiled and MagicaVoxel:
    wavetile tiles terrain.toml -o world.tmx -o world.vox --size 64
  A tile set of the original program:
    wavetile tiles Knots.xml --subset Dense -o knots.png
  The terrains of a Tiled tile set:
    wavetile tiles desert.tsx -o desert.tmx --size 100";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// JSON or TOML, the original program's XML, or a Tiled tile set with Wang sets (TSX, TSJ)
    #[arg(value_name = "TILESET")]
    tile_set: PathBuf,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    run: RunFlags,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let inputs = std::slice::from_ref(&arguments.tile_set);
    pipeline::run(&arguments.run, inputs, &|| load(arguments))
}

fn load(arguments: &Arguments) -> Result<Source> {
    let Arguments { tile_set, selection, run } = arguments;
    let (assets, selection) = (Assets::disk(), &selection.get());
    let mut legend = tile_sets::open(&assets, tile_set, selection)?;
    for marker in &run.steering.free {
        legend.expect_marker(marker);
    }
    let set = &legend.set;
    let asked = run.solving.size.filter(|flag| flag.axes == 3);
    let warnings = set.warnings(asked.map_or(set.depth(), |flag| flag.size.depth));
    let file = tile_set.display();
    Ok(Source {
        model: Model::from_tiles(set).with_context(|| file.to_string())?,
        origin: Origin::Tiles(set.clone()),
        default_size: Size::layered(DEFAULT_SIDE, DEFAULT_SIDE, set.depth()),
        settings: settings(selection),
        warnings: warnings.iter().map(|warning| format!("{file}: {warning}")).collect(),
        likely_cause: None,
        on_request: legend.on_request(),
        assets,
        legend: Box::new(legend),
    })
}

/// The selection, as flags.
pub fn settings(selection: &Selection) -> String {
    let flags = [("subset", &selection.subset), ("wang-set", &selection.wang_set)];
    let given = flags
        .into_iter()
        .filter_map(|(name, value)| Some(super::steering::flag(name, value.as_ref()?)));
    given.collect::<Vec<_>>().join(" ")
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Tile set")]
pub struct SelectionFlags {
    /// Use only this subset of a classic XML tile set
    #[arg(long, value_name = "NAME")]
    subset: Option<String>,

    /// The Wang set (terrain set) to use, if a Tiled tile set has several
    #[arg(long, value_name = "NAME")]
    wang_set: Option<String>,
}

impl SelectionFlags {
    pub fn get(&self) -> Selection {
        Selection { subset: self.subset.clone(), wang_set: self.wang_set.clone() }
    }
}
