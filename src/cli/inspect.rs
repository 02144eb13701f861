//! `wavetile inspect`: what was learned or declared, and what will cause trouble.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::atomic::Transaction;
use super::flags::{self, Flags, TakesKeys};
use super::status::Status;
use super::{paths, report};
use crate::formats::values::{Encoding, Raster};
use crate::formats::writer::Sink;
use crate::formats::{Assets, Format, picture};
use crate::job::keys::{Group, LEARNING, TILE_SET};
use crate::job::{Diagnostic, Pixels};

const EXAMPLES: &str = "\
Examples:
  wavetile inspect sample.png --sheet patterns.png
  wavetile inspect level.tmx -n 3 --dead-ends marked.png
  wavetile inspect pipes.toml --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Inspect {
    /// Samples, one tile set, or a job file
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
    flags: Flags<Self>,
}

impl TakesKeys for Inspect {
    const GROUPS: &[&Group] = &[&LEARNING, &TILE_SET];
}

impl Inspect {
    pub fn run(&self) -> Result<Status> {
        let wanted: Vec<PathBuf> = self.sheet.iter().chain(&self.dead_ends).cloned().collect();
        for path in &wanted {
            picture::check(picture_format(path)?, (1, 1), &Encoding::default())?;
        }
        let assets = Assets::disk();
        let prepared =
            flags::with_inputs(&self.flags.0, &assets, &self.inputs)?.prepare(&assets)?;
        paths::check(&wanted, &assets.requested())?;

        let (inspection, files) = (prepared.inspect()?, Transaction::default());
        let draw = |path: &Path, pixels: Pixels| {
            files.file(path, &|out| {
                picture::write(Raster::of(&pixels.0), picture_format(path)?, &[], out)
            })
        };
        if let Some(path) = &self.sheet {
            inspection.sheet_warning().inspect(|warning| report::warning(warning));
            draw(path, inspection.sheet()?)?;
        }
        if let Some(path) = &self.dead_ends {
            draw(path, inspection.dead_ends()?)?;
        }
        files.commit_if(|| {
            if self.json { report::json(&inspection) } else { report::print(&inspection) }
        })?;
        Ok(Status::Done)
    }
}

fn picture_format(path: &Path) -> Result<Format, Diagnostic> {
    let name = path.display();
    let problem = || Diagnostic::usage(format!("{name} must be a picture; end its name in .png"));
    Format::of(path).filter(|format| format.is_picture()).ok_or_else(problem)
}
