//! `wavetile check`: is this output legal, and how close to the sample is it.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use super::flags::{self, Flags, TakesKeys};
use super::report;
use super::status::Status;
use crate::formats::Assets;
use crate::job::keys::{Group, LEARNING, STEERING, TILE_SET};
use crate::job::values;

const EXAMPLES: &str = "\
Give the flags that the output was made with, or its job file.

Examples:
  wavetile check texture.png --against sample.png --periodic
  wavetile check world.tmx --against level.tmx -n 2
  wavetile check map.csv --against dungeon.json --connect FLOOR --count DOOR=2..4";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// The picture or map to check
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The samples, one tile set, or the job file that made it
    #[arg(long, value_name = "INPUT", required = true, num_args = 1..)]
    against: Vec<PathBuf>,
    /// The output must wrap seamlessly: x, y, xy or none, and z for levels; bare means xy
    #[arg(long, value_name = "AXES", value_parser = flags::parser_of("periodic"))]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "xy")]
    periodic: Option<String>,
    /// The output is this piece of an endless world, whose cells the pins name
    #[arg(long, value_name = "X,Y", value_parser = flags::parser_of("chunk"), allow_hyphen_values = true)]
    chunk: Option<String>,
    /// The format of OUT, whatever its extension
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(values::names(&values::readable_formats())))]
    format: Option<String>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags<Self>,
}

impl TakesKeys for Check {
    const GROUPS: &[&Group] = &[&LEARNING, &TILE_SET, &STEERING];
}

impl Check {
    pub fn run(&self) -> Result<Status> {
        let assets = Assets::disk();
        let mut job = flags::with_inputs(&self.flags.0, &assets, &self.against)?;
        for (key, value) in
            [("periodic", &self.periodic), ("chunk", &self.chunk), ("format", &self.format)]
        {
            if let Some(value) = value {
                job.set(key, value)?;
            }
        }
        let verdict = job.check(&assets, &self.output)?;
        verdict.warnings().iter().for_each(report::warning);
        if self.json { report::json(&verdict) } else { report::print(&verdict) }?;
        Ok(if verdict.is_legal() { Status::Done } else { Status::Violations })
    }
}
