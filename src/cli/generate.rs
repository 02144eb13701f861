//! The commands that make outputs: `generate`, `tiles` and `run`.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{Flags, TakesKeys};
use super::pipeline;
use super::status::Status;
use crate::job::keys::{EXPLORING, Group, LEARNING, OUTPUT, SOLVING, STEERING, TILE_SET};
use crate::job::{Diagnostic, Job, values};

const GENERATE_EXAMPLES: &str = "\
Examples:
  A larger, seamless material:
    wavetile generate wall.png -o big.png --size 1024 --periodic --with normal.png=big-normal.png
  A photo made seamless, at its own size:
    wavetile generate photo.jpg -o tile.png --regrow edges --even-light
  A Tiled map and its preview:
    wavetile generate town.tmx -o world.tmx -o world.png --size 100x60
  A walled dungeon whose floor is all one region, in the terminal:
    wavetile generate rooms.txt -o - --size 70x24 --border '#' --connect .

-h lists the common flags, and --help all.";

const TILES_EXAMPLES: &str = "\
Examples:
  A picture that wraps, and the same map as tile names:
    wavetile tiles pipes.toml -o map.png -o map.csv --size 32x20 --periodic
  A layered set, as deep as its levels, for Tiled and MagicaVoxel:
    wavetile tiles terrain.toml -o world.tmx -o world.vox --size 64
  A tile set of the original program:
    wavetile tiles Knots.xml --subset Dense -o knots.png
  The terrains of a Tiled tile set:
    wavetile tiles desert.tsx -o desert.tmx --size 100
  The nodes of a graph, and a picture of them:
    wavetile tiles colours.toml --graph provinces.json -o map.json -o map.svg";

const RUN_EXAMPLES: &str = "\
A flag takes the place of the file's key, and of all its values if it repeats.

Examples:
  Keep a recipe, and run it again:
    wavetile generate rooms.png -o level.png --size 64x48 --save-job level.toml
    wavetile run level.toml
  Another level from the same recipe:
    wavetile run level.toml --seed 8 -o other.png";

#[derive(clap::Args)]
#[command(after_help = GENERATE_EXAMPLES)]
pub struct Generate {
    /// Pictures (PNG, JPEG, TGA, TIFF, EXR, Aseprite and more), text, CSV or JSON maps, Tiled maps or LDtk projects
    #[arg(value_name = "SAMPLE", required = true)]
    samples: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags<Self>,
    #[command(flatten)]
    saving: Saving,
}

#[derive(clap::Args)]
#[command(after_help = TILES_EXAMPLES)]
pub struct Tiles {
    /// JSON or TOML, the original program's XML, or a Tiled tile set with Wang sets (TSX, TSJ)
    #[arg(value_name = "TILESET")]
    tile_set: PathBuf,
    #[command(flatten)]
    flags: Flags<Self>,
    #[command(flatten)]
    saving: Saving,
}

#[derive(clap::Args)]
#[command(after_help = RUN_EXAMPLES)]
pub struct Run {
    /// TOML or JSON, whose keys are the long flags and whose paths start at the file
    #[arg(value_name = "JOB")]
    job: PathBuf,
    #[command(flatten)]
    flags: Flags<Self>,
    #[command(flatten)]
    saving: Saving,
}

#[derive(clap::Args)]
struct Saving {
    /// Also keep these settings and the seed as a job for `wavetile run`: .toml or .json
    #[arg(long, value_name = "FILE")]
    save_job: Option<PathBuf>,
}

impl TakesKeys for Generate {
    const GROUPS: &[&Group] = &[&OUTPUT, &SOLVING, &STEERING, &EXPLORING, &LEARNING];
}

impl TakesKeys for Tiles {
    const GROUPS: &[&Group] = &[&TILE_SET, &OUTPUT, &SOLVING, &STEERING, &EXPLORING];
}

impl TakesKeys for Run {
    const GROUPS: &[&Group] = &[&OUTPUT, &SOLVING, &STEERING, &EXPLORING, &LEARNING, &TILE_SET];
    const IS_COMPLETE: bool = false;
}

impl Generate {
    pub fn run(&self) -> Result<Status> {
        refuse_detached_values(&self.samples)?;
        let mut job = self.flags.0.clone();
        for sample in &self.samples {
            job.set("samples", sample)?;
        }
        pipeline::run(&|_| Ok(job.clone()), self.saving.save_job.as_deref())
    }
}

impl Tiles {
    pub fn run(&self) -> Result<Status> {
        let mut job = self.flags.0.clone();
        job.set("tiles", &self.tile_set)?;
        pipeline::run(&|_| Ok(job.clone()), self.saving.save_job.as_deref())
    }
}

impl Run {
    pub fn run(&self) -> Result<Status> {
        let load = |assets: &_| {
            let mut job = Job::load(assets, &self.job)?;
            job.override_with(&self.flags.0);
            Ok(job)
        };
        pipeline::run(&load, self.saving.save_job.as_deref())
    }
}

/// In `--periodic xy` the value is taken for a sample, because these flags may also stand bare.
fn refuse_detached_values(samples: &[PathBuf]) -> Result<(), Diagnostic> {
    let words = samples.iter().filter(|path| !path.exists());
    for word in words.filter_map(|path| path.to_str()) {
        let spelling = match (values::axes(word), values::effort(word)) {
            (Ok(_), _) => format!("--periodic={word} or --periodic-input={word}"),
            (_, Ok(_)) => format!("--refine={word}"),
            _ => continue,
        };
        return Err(Diagnostic::usage(format!(
            "there is no sample \"{word}\"; if it is a flag's value, write {spelling}"
        )));
    }
    Ok(())
}
