//! The flags that say what is written.

use std::path::PathBuf;

use crate::formats::Format;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Where to write; the extension picks the format. Repeat it for several files of one
    /// result. '-' is standard output
    #[arg(short, long, value_name = "FILE", required = true)]
    pub output: Vec<PathBuf>,

    /// The format of every -o, whatever its extension
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = crate::cli::flags::values::one_of(&Format::NAMES))]
    pub format: Option<Format>,

    /// Enlarge pictures K times, keeping pixels sharp
    #[arg(long, value_name = "K", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1024))]
    pub scale: u32,

    /// Print one JSON object with the result or the failure
    #[arg(long)]
    pub json: bool,

    /// Leave out the summary line; warnings and errors still show
    #[arg(short, long)]
    pub quiet: bool,
}
