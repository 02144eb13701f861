//! The flags for trying things out and seeing what happens.

use std::path::PathBuf;

/// The most that `--variations` makes.
const MAX_VARIATIONS: i64 = 100_000;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Exploring")]
pub struct ExtraFlags {
    /// Make K results, from the seed upward, as NAME-0.EXT, NAME-1.EXT and so on
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=MAX_VARIATIONS))]
    pub variations: Option<u32>,

    /// Also draw all variations, numbered, in one picture
    #[arg(long, value_name = "FILE", requires = "variations")]
    pub contact_sheet: Option<PathBuf>,

    /// Also write a wrapping output repeated 3x3, to judge its seams
    #[arg(long, value_name = "FILE", requires = "periodic")]
    pub repeat_preview: Option<PathBuf>,

    /// Record the solve as an animation: .gif, or .png or .apng for APNG
    #[arg(long, value_name = "FILE", conflicts_with_all = ["variations", "chunk"])]
    pub animate: Option<PathBuf>,

    /// If there is no result, draw how far the search got, with the trouble marked
    #[arg(long, value_name = "FILE")]
    pub debug_image: Option<PathBuf>,

    /// Run again, with the same seed, whenever an input is saved; Ctrl-C stops
    #[arg(long)]
    pub watch: bool,
}
