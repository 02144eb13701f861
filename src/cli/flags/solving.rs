//! The flags that say what to generate and how hard to try.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use super::values::{self, SizeFlag};
use crate::limits::DEFAULT_EFFORT;
use crate::{Axes, Heuristic, Options, Size};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Solving")]
pub struct SolvingFlags {
    /// Exact size of the output in pixels or tiles: S, WxH or WxHxD
    /// [default: 48, or the size of the template, layout or mask]
    #[arg(short, long, value_parser = values::size)]
    pub size: Option<SizeFlag>,

    /// The output wraps seamlessly: x, y, xy or none, and z for levels; bare means xy
    #[arg(long, value_name = "AXES", value_parser = values::axes)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "xy")]
    pub periodic: Option<Axes>,

    /// The same seed gives the same output [default: random, and printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Which cell is decided next [default: entropy]
    #[arg(long, value_name = "H", ignore_case = true)]
    #[arg(value_parser = values::one_of(&values::HEURISTICS))]
    pub heuristic: Option<Heuristic>,

    /// Plain weighted choice, with no steering toward the sample's mix
    #[arg(long)]
    pub classic: bool,

    /// Spend more time to match the sample's mix closely: 1 to 5 or max; bare means 2
    #[arg(long, value_name = "EFFORT", value_parser = values::effort, require_equals = true)]
    pub refine: Option<Option<u8>>,

    /// Make this piece, of --size, of the endless world that --seed selects
    #[arg(long, value_name = "X,Y", value_parser = values::chunk, allow_hyphen_values = true)]
    pub chunk: Option<(i64, i64)>,

    /// Changes the speed, never the output [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1024))]
    pub threads: Option<u16>,

    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub timeout: Option<Duration>,
}

impl SolvingFlags {
    /// The options for an output of `size`, without constraints.
    pub fn options(&self, size: Size) -> Options {
        let mut options = Options::new(size);
        options.periodic = self.periodic.unwrap_or_default();
        options.seed = self.seed.unwrap_or_else(random_seed);
        options.heuristic = self.heuristic.unwrap_or_default();
        options.classic = self.classic;
        options.refine = self.refine.map_or(0, |effort| effort.unwrap_or(DEFAULT_EFFORT));
        options.chunk = self.chunk;
        options.threads = self.threads.map_or(0, usize::from);
        options.timeout = self.timeout;
        options
    }
}

/// A seed short enough to type again, and to survive any JSON reader.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}
