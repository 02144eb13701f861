//! `wavetile generate`: learn from samples, make more of the same.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{LearningFlags, values};
use super::pipeline::{self, DEFAULT_SIDE, RunFlags, Source};
use super::samples::Samples;
use super::status::{Problem, Status};
use super::{diagnosis, terms, twins};
use crate::Size;
use crate::formats::Assets;
use crate::formats::Format;

const EXAMPLES: &str = "\
Examples:
  A seamless texture:
    wavetile generate sample.png -o texture.png --size 256 --periodic
  A Tiled map and its preview:
    wavetile generate level.tmx -o world.tmx -o world.png --size 100x60
  A walled dungeon whose floor is all one region, in the terminal:
    wavetile generate rooms.txt -o - --size 70x24 --border '#' --connect .
  Fill the transparent holes of a picture:
    wavetile generate sample.png -o mended.png --template holes.png";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Pictures (PNG, GIF, BMP, WebP, JPEG), text maps, CSV or JSON grids, or Tiled maps
    #[arg(value_name = "SAMPLE", required = true)]
    samples: Vec<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    learning: LearningFlags,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    refuse_detached_values(&arguments.samples)?;
    pipeline::run(&arguments.run, &arguments.samples, &|| load(arguments))
}

/// In `--periodic xy` the value is taken for a sample, because these flags may also stand bare.
fn refuse_detached_values(samples: &[PathBuf]) -> Result<(), Problem> {
    let words = samples.iter().filter(|path| !path.exists());
    for word in words.filter_map(|path| path.to_str()) {
        let spelling = match (values::axes(word), values::effort(word)) {
            (Ok(_), _) => format!("--periodic={word} or --periodic-input={word}"),
            (_, Ok(_)) => format!("--refine={word}"),
            _ => continue,
        };
        return Err(Problem::usage(format!(
            "there is no sample \"{word}\"; if it is a flag's value, write {spelling}"
        )));
    }
    Ok(())
}

fn load(arguments: &Arguments) -> Result<Source> {
    let mut flags = arguments.learning.clone();
    if arguments.samples.iter().all(|path| Format::of(path).is_none()) {
        flags.input_format = flags.input_format.or(arguments.run.output.format);
    }
    let anchored = arguments.run.steering.anchored_edges();
    let mut samples = Samples::open(&Assets::disk(), &arguments.samples, &flags, &anchored)?;
    let merged = arguments.run.steering.template.as_deref().and_then(|template| {
        let color = twins::merge_for(&mut samples, template)?;
        Some(format!(
            "{} lacks the sample's palette, which has {color} more than once, so those entries count as one and the output gets a new palette; to keep it, save the template as an indexed PNG with that palette",
            template.display()
        ))
    });
    let model = samples.learn(&terms::FLAGS)?;
    let findings = diagnosis::diagnose(&samples, &model);
    let height = if samples.are_rows() { 1 } else { DEFAULT_SIDE };
    Ok(Source {
        model,
        origin: samples.origin(),
        default_size: Size::new(DEFAULT_SIDE, height),
        settings: samples.settings(),
        likely_cause: diagnosis::likely_cause(&findings),
        warnings: findings.into_iter().map(|found| found.message).chain(merged).collect(),
        assets: samples.assets,
        on_request: Vec::new(),
        legend: samples.legend,
    })
}
