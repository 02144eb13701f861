//! The flags that restrict the output.

use std::path::{Path, PathBuf};

use super::values::{self, Spelled};
use crate::{Edge, Position, Size};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(
    next_help_heading = "Steering (a VALUE is '#rrggbb', a character, or a tile's number, id or type)"
)]
pub struct SteeringFlags {
    /// Keep the sample's bottom at the output's bottom
    #[arg(long)]
    pub ground: bool,

    /// The same for any edge
    #[arg(long, value_name = "EDGE", ignore_case = true)]
    #[arg(value_parser = values::one_of(&values::EDGES))]
    pub anchor: Vec<Edge>,

    /// Every outermost cell is VALUE; repeat it to allow several
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    pub border: Vec<String>,

    /// Fix one cell; 0,0 is top left. Z defaults to the lowest level that VALUE may stand on
    #[arg(long, value_name = "X,Y[,Z]=VALUE", value_parser = values::pin)]
    pub pin: Vec<Spelled<values::Pin>>,

    /// Keep what is drawn and fill the rest: transparent pixels, '?', empty fields or empty tiles
    #[arg(long, value_name = "FILE")]
    pub template: Option<PathBuf>,

    /// Where a template smaller than --size goes [default: 0,0]
    #[arg(long, value_name = "X,Y", value_parser = values::position, requires = "template")]
    pub template_at: Option<Position>,

    /// What marks the template's free cells instead
    #[arg(long, value_name = "VALUE", requires = "template", allow_negative_numbers = true)]
    pub free: Vec<String>,

    /// Generate only inside this file's opaque or non-blank cells
    #[arg(long, value_name = "FILE")]
    pub mask: Option<PathBuf>,

    /// A text plan whose cells --allow restricts
    #[arg(long, value_name = "FILE", requires = "allow")]
    pub layout: Option<PathBuf>,

    /// The layout's cells marked CHAR take only the allowed values
    #[arg(long, value_name = "CHAR=VALUE", value_parser = values::allow, requires = "layout")]
    #[arg(allow_hyphen_values = true)]
    pub allow: Vec<Spelled<(char, String)>>,

    /// More or less of VALUE; 0 means only where pinned
    #[arg(long, value_name = "VALUE=FACTOR", value_parser = values::weight)]
    #[arg(allow_hyphen_values = true)]
    pub weight: Vec<Spelled<(String, f64)>>,

    /// All cells holding these values form one region; repeat it for each value
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    pub connect: Vec<String>,

    /// How many cells hold VALUE; one number means exactly, and either bound may be left out
    #[arg(long, value_name = "VALUE=MIN..MAX", value_parser = values::count)]
    #[arg(allow_hyphen_values = true)]
    pub count: Vec<Spelled<(String, usize, usize)>>,

    /// Redo blocks that occur more than K times, as far as the rules allow
    #[arg(long, value_name = "WxH=K", value_parser = values::max_repeats)]
    pub max_repeats: Vec<Spelled<(Size, usize)>>,
}

impl SteeringFlags {
    /// The edges of `--ground` and `--anchor`, each once.
    pub fn anchored_edges(&self) -> Vec<Edge> {
        let is_anchored =
            |edge: &Edge| self.anchor.contains(edge) || (self.ground && *edge == Edge::Bottom);
        (values::EDGES.iter().map(|named| named.1).filter(is_anchored)).collect()
    }

    /// The files that these flags name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.template, &self.mask, &self.layout].into_iter().filter_map(Option::as_deref)
    }
}
