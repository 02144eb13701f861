//! The flags that say how samples are read and cut into patterns.

use super::values;
use crate::cli::cleaning::CleaningFlags;
use crate::formats::Format;
use crate::{Axes, Size, Symmetry};

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Learning")]
pub struct LearningFlags {
    /// Pattern size, N or WxH; 1 learns only which values touch [default: 3; for tiles 2]
    #[arg(short = 'n', long = "pattern-size", value_name = "N", value_parser = values::pattern_size)]
    pub pattern: Option<Size>,

    /// Turned and mirrored copies to learn too: 1 to 8, none, mirror, rotate or all
    /// [default: all; with --ground, mirror; for tiles, none]
    #[arg(long, value_name = "S", value_parser = values::symmetry)]
    pub symmetry: Option<Symmetry>,

    /// The sample wraps: x, y, xy or none [default: xy; for text, where its edges fit; for
    /// tiles, none]
    #[arg(long, value_name = "AXES", value_parser = values::flat_axes)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "xy")]
    pub periodic_input: Option<Axes>,

    /// Cut pictures into tiles of this size, S or WxH, and learn over the tiles
    #[arg(long, value_name = "WxH", value_parser = values::tile_size)]
    pub tile_size: Option<Size>,

    /// Learn only this tile layer or group of a Tiled map; repeat it for several [default: all]
    #[arg(long, value_name = "NAME")]
    pub layer: Vec<String>,

    #[command(flatten)]
    pub cleaning: CleaningFlags,

    /// The samples' format, whatever their extension
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    #[arg(value_parser = crate::cli::flags::values::one_of(&Format::NAMES))]
    pub input_format: Option<Format>,
}
