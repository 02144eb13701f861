//! `wavetile inspect`: what was learned or declared, and what will cause trouble.

mod advice;
mod learned;
mod pictures;
mod tile_set;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use image::RgbaImage;

use super::rules::{RuleFlags, Rules};
use super::status::{Problem, Status};
use super::{destinations, report};
use crate::cli::atomic::Transaction;
use crate::formats::Assets;
use crate::formats::Format;
use crate::formats::writer::{check_picture, write_image};
use learned::Learned;

const EXAMPLES: &str = "\
Examples:
  wavetile inspect sample.png --sheet patterns.png
  wavetile inspect level.tmx -n 3 --dead-ends marked.png
  wavetile inspect pipes.toml --json";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Samples, or one tile set
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Draw the patterns under their frequencies, or a tile set's variants under their numbers
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// Draw the samples, with the patterns that cannot go on for ever marked in red
    #[arg(long, value_name = "FILE")]
    dead_ends: Option<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let assets = Assets::disk();
    let rules = Rules::open(&assets, &arguments.inputs, &arguments.rules, &[])?;
    let wanted = [&arguments.sheet, &arguments.dead_ends];
    let wanted = wanted.into_iter().flatten().map(PathBuf::as_path);
    for path in wanted.clone() {
        check_picture((1, 1), picture_format(path)?)?;
    }
    let inputs = assets.requested();
    destinations::check(wanted, &inputs)?;

    let files = Transaction::default();
    let draw = |path: &Option<PathBuf>, picture: &dyn Fn() -> Result<RgbaImage>| match path {
        Some(path) => {
            let (image, format) = (picture()?, picture_format(path)?);
            files.stage(path, |out| write_image(&image, 1, format, out))
        }
        None => Ok(()),
    };
    let text = match &rules {
        Rules::Samples(samples) => {
            let learned = Learned::new(samples)?;
            draw(&arguments.sheet, &|| pictures::patterns(&learned))?;
            draw(&arguments.dead_ends, &|| pictures::dead_ends(&learned))?;
            if arguments.json { learned.to_json().to_string() } else { learned.to_text() }
        }
        Rules::Tiles(legend) => {
            ensure!(
                arguments.dead_ends.is_none(),
                Problem::usage(
                    "--dead-ends marks a sample, and this is a tile set; leave it out and read the warnings"
                )
            );
            draw(&arguments.sheet, &|| pictures::variants(legend))?;
            if arguments.json {
                tile_set::to_json(legend)?.to_string()
            } else {
                tile_set::to_text(legend)?
            }
        }
    };
    files.commit()?;
    report::print(text)?;
    Ok(Status::Done)
}

fn picture_format(path: &Path) -> Result<Format> {
    let name = path.display();
    let problem = || Problem::usage(format!("{name} must be a picture; end its name in .png"));
    Ok(Format::of(path).filter(|format| format.is_picture()).ok_or_else(problem)?)
}
