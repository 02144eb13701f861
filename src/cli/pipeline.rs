//! From a model to written files: all that `generate` and `tiles` have in common.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{OutputFlags, SolvingFlags, SteeringFlags, values};
use super::plans::Plans;
use super::status::{Problem, Status};
use super::steering::Steering;
use super::{destinations, explain, report};
use crate::formats::Format;
use crate::formats::atomic::Transaction;
use crate::formats::legend::{Kind, Legend};
use crate::formats::writer::MapWriter;
use crate::{Model, Size};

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
}

/// Rules, and what their values mean.
pub struct Source {
    pub legend: Box<dyn Legend>,
    pub model: Model,
    /// The samples' format; `None` for a tile set.
    pub format: Option<Format>,
    /// The size without `--size` or a plan. Its depth also completes a flat `--size`, and a
    /// height of 1 keeps the output of `--size S` one row.
    pub default_size: Size,
    /// The flags that shaped the model, without paths, for the record that a PNG keeps.
    pub settings: String,
    /// What to tell the user before solving, besides the legend's own warnings.
    pub warnings: Vec<String>,
}

/// Loads the `inputs` by calling `load`, solves, and writes every output.
pub fn run(
    flags: &RunFlags,
    inputs: &[PathBuf],
    load: &dyn Fn() -> Result<Source>,
) -> Result<Status> {
    let mut source = load()?;
    let sample_format = source.format.unwrap_or(Format::Csv);
    let plans = Plans::read(&flags.steering, source.legend.as_mut(), sample_format)?;
    let size = output_size(flags, &plans, source.default_size)?;
    let steering = Steering::new(&flags.steering, plans, source.legend.as_mut(), size)?;
    let legend = source.legend.as_ref();
    let outputs = destinations::outputs(&flags.output, text_format(&source))?;
    let writer = MapWriter::new(legend, size, flags.output.scale, &outputs)?;
    let mut inputs = inputs.to_vec();
    inputs.extend(flags.steering.files().map(PathBuf::from));
    inputs.extend(legend.dependencies());
    let atlases = destinations::companions(&outputs, legend);
    let written = outputs.iter().map(|to| &to.path).chain(&atlases);
    destinations::check(written.map(PathBuf::as_path), &inputs)?;
    for warning in [legend.warnings(), source.warnings, steering.warnings].concat() {
        report::warning(warning);
    }
    let mut options = flags.solving.options(size);
    options.constraints = steering.constraints;
    let output = (source.model.generate(&options))
        .map_err(|error| explain::explain(&error, legend, &options, &steering.labels))?;
    let files = Transaction::default();
    writer.stage(&output, &outputs, &[], &files)?;
    files.commit()?;
    report::note(format_args!("{size}, seed {}", options.seed));
    Ok(Status::Done)
}

fn output_size(flags: &RunFlags, plans: &Plans, default: Size) -> Result<Size> {
    let planned = plans.size(&flags.steering);
    let mut size = (flags.solving.size.map(|flag| flag.size))
        .or(planned)
        .unwrap_or(default);
    let axes = flags.solving.size.map(|flag| flag.axes);
    if axes == Some(1) && default.height == 1 {
        size.height = 1;
    }
    if axes != Some(3) {
        size.depth =
            (planned.map(|size| size.depth).filter(|&depth| depth > 1)).unwrap_or(default.depth);
    }
    values::check_cells(size).map_err(Problem::usage)?;
    Ok(size)
}

/// The format of `-o -`.
fn text_format(source: &Source) -> Option<Format> {
    let legend = source.legend.as_ref();
    let has_glyph = |value| legend.glyph(value).is_some() || legend.is_free(value);
    match legend.kind() {
        Kind::Pixels => None,
        Kind::Characters => Some(Format::Txt),
        Kind::Tiles if source.format.is_none() && (0..legend.len() as u32).all(has_glyph) => {
            Some(Format::Txt)
        }
        Kind::Tiles => Some(Format::Csv),
    }
}
