//! From a model to written files: all that `generate` and `tiles` have in common.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::flags::{ExtraFlags, OutputFlags, SolvingFlags, SteeringFlags, random_seed};
use super::job::Job;
use super::production::produce;
use super::status::Status;
use super::summary::Summary;
use super::{report, watch};
use crate::formats::Assets;
use crate::formats::Format;
use crate::formats::codec::Codec;
use crate::{Learning, Model, Size, TileSet};

/// The side of an output whose size nothing else decides.
pub const DEFAULT_SIDE: usize = 48;

#[derive(clap::Args, Clone, Debug)]
pub struct RunFlags {
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub solving: SolvingFlags,
    #[command(flatten)]
    pub steering: SteeringFlags,
    #[command(flatten)]
    pub extras: ExtraFlags,
}

/// Where rules come from.
pub enum Origin {
    Samples { format: Format, learning: Learning },
    Tiles(Arc<TileSet>),
}

impl Origin {
    pub fn tile_set(&self) -> Option<&TileSet> {
        match self {
            Self::Samples { .. } => None,
            Self::Tiles(set) => Some(set),
        }
    }

    /// The format of a template whose name does not tell.
    pub fn format(&self) -> Format {
        match self {
            Self::Samples { format, .. } => *format,
            Self::Tiles(_) => Format::Csv,
        }
    }
}

/// Rules, and what their values mean.
pub struct Source {
    pub assets: Assets,
    pub on_request: Vec<u32>,
    pub legend: Box<dyn Codec>,
    pub model: Model,
    pub origin: Origin,
    /// The size without `--size` or a plan. Its depth also completes a flat `--size`, and a
    /// height of 1 keeps the output of `--size S` one row.
    pub default_size: Size,
    /// The flags that shaped the model, without paths, for the record that a PNG keeps.
    pub settings: String,
    /// What to tell the user before solving, besides the legend's own warnings.
    pub warnings: Vec<String>,
    /// The warning to repeat if the search fails.
    pub likely_cause: Option<String>,
}

/// Loads the `inputs` by calling `load`, solves, and writes every output.
pub fn run(
    flags: &RunFlags,
    inputs: &[PathBuf],
    load: &dyn Fn() -> Result<Source>,
) -> Result<Status> {
    let mut inputs = inputs.to_vec();
    inputs.extend(flags.steering.files().map(PathBuf::from));
    if !flags.extras.watch {
        return run_once(flags, &mut inputs, load).map(|()| Status::Done);
    }
    // A fixed seed shows what an edit changed, and nothing else.
    let mut flags = flags.clone();
    flags.solving.seed.get_or_insert_with(random_seed);
    // Saving a file cannot mend the flags, nor a path that was mistyped.
    let mut is_first = true;
    watch::repeat(inputs, |inputs| {
        let is_first = std::mem::take(&mut is_first);
        match run_once(&flags, inputs, load) {
            Err(error)
                if is_first
                    && (Status::of(&error) == Status::BadUsage
                        || !inputs.iter().all(|path| path.exists())) =>
            {
                return Err(error);
            }
            Err(error) => _ = report::failure(&error, flags.output.json),
            Ok(()) => {}
        }
        Ok(())
    })
}

/// Adds the files that the `inputs` refer to.
fn run_once(
    flags: &RunFlags,
    inputs: &mut Vec<PathBuf>,
    load: &dyn Fn() -> Result<Source>,
) -> Result<()> {
    let started = Instant::now();
    let job = Job::new(flags, load()?)?;
    for path in job.source.assets.requested() {
        if !inputs.contains(&path) {
            inputs.push(path);
        }
    }
    let writer = job.writer(inputs)?;
    job.warnings.iter().for_each(report::warning);
    let loading = started.elapsed();
    let made = produce(&job, &writer)?;
    let summary = Summary { job: &job, made: &made, loading, total: started.elapsed() };
    if !flags.output.quiet {
        report::note(summary.line());
    }
    if flags.output.json {
        report::json(&summary.object())?;
    }
    Ok(())
}
