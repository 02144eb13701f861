//! A job's values, parsed. The keys say how each is spelled and what it means.

use std::path::PathBuf;
use std::time::Duration;

use super::steering::pin::Pin;
use super::steering::regrow::Region;
use super::values::{self, SizeSetting, Spelled};
use crate::formats::Format;
use crate::formats::tile_sets::Selection;
use crate::grid::{Axes, Position, Size};
use crate::learning::Symmetry;
use crate::model::Fit;
use crate::options::{Edge, Heuristic, Options};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub samples: Vec<PathBuf>,
    pub tiles: Option<PathBuf>,
    pub selection: Selection,
    pub learning: LearningSettings,
    pub solving: SolvingSettings,
    pub steering: SteeringSettings,
    pub output: OutputSettings,
    /// The first key that is only for the other kind of input.
    pub misplaced_key: Option<&'static str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LearningSettings {
    /// `None` is `auto`.
    pub pattern: Option<Size>,
    /// With levels, `None` makes the pattern a cube.
    pub pattern_depth: Option<usize>,
    pub fit: Fit,
    pub likeness: Option<u8>,
    pub symmetry: Option<Symmetry>,
    pub periodic_input: Option<Axes>,
    pub tile_size: Option<Size>,
    pub layer: Vec<String>,
    pub level: Vec<String>,
    /// The other maps of a material: each file to read, and the one to write.
    pub with: Vec<[PathBuf; 2]>,
    pub ignore: Vec<String>,
    pub cleaning: Cleaning,
    pub input_format: Option<Format>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cleaning {
    pub colors: Option<u16>,
    pub downscale: Option<u16>,
    pub even_light: bool,
}

#[derive(Clone, Debug, Default)]
pub struct SolvingSettings {
    pub size: Option<SizeSetting>,
    pub periodic: Axes,
    pub seed: Option<u64>,
    pub heuristic: Heuristic,
    pub classic: bool,
    pub refine: u8,
    pub chunk: Option<(i64, i64)>,
    pub threads: usize,
    pub timeout: Option<Duration>,
}

impl SolvingSettings {
    /// The options for an output of `size`, without constraints.
    pub fn options(&self, size: Size, default_seed: u64) -> Options {
        let mut options = Options::new(size);
        options.periodic = self.periodic;
        options.seed = self.seed.unwrap_or(default_seed);
        options.heuristic = self.heuristic;
        options.classic = self.classic;
        options.refine = self.refine;
        options.chunk = self.chunk;
        options.threads = self.threads;
        options
    }
}

#[derive(Clone, Debug, Default)]
pub struct SteeringSettings {
    /// Names and their members.
    pub group: Vec<Spelled<(String, String)>>,
    pub ground: bool,
    pub anchor: Vec<Edge>,
    pub border: Vec<String>,
    pub pin: Vec<Spelled<Pin>>,
    /// Whether pins name cells of an endless world.
    pub is_in_world: bool,
    pub regrow: Option<Region>,
    /// Whether no key speaks of places or of the whole output, so a small region can be regrown alone.
    pub is_local: bool,
    pub template: Option<PathBuf>,
    pub template_at: Option<Position>,
    pub free: Vec<String>,
    pub only_layer: Vec<String>,
    pub mask: Option<PathBuf>,
    pub layout: Option<PathBuf>,
    pub sketch: Option<PathBuf>,
    pub allow: Vec<Spelled<(char, String)>>,
    pub weight: Vec<Spelled<(String, f64)>>,
    pub connect: Vec<String>,
    pub network: Vec<String>,
    /// The height and width of a jump.
    pub jump: Option<[usize; 2]>,
    pub solid: Vec<String>,
    pub count: Vec<Spelled<(String, usize, usize)>>,
    pub spacing: Vec<Spelled<(String, usize)>>,
    pub max_run: Vec<Spelled<(String, usize)>>,
    pub path: Vec<Spelled<([String; 2], usize, usize)>>,
    pub gate: Vec<Spelled<[String; 4]>>,
    pub max_repeats: Vec<Spelled<(Size, usize)>>,
}

impl SteeringSettings {
    /// The edges of `ground` and `anchor`, each once.
    pub fn anchored_edges(&self) -> Vec<Edge> {
        let is_anchored =
            |edge: &Edge| self.anchor.contains(edge) || (self.ground && *edge == Edge::Bottom);
        (values::EDGES.iter().map(|named| named.1).filter(is_anchored)).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct OutputSettings {
    pub files: Vec<PathBuf>,
    pub format: Option<Format>,
    pub scale: Option<u32>,
    pub variations: Option<u32>,
    pub origins: Option<PathBuf>,
    pub contact_sheet: Option<PathBuf>,
    pub repeat_preview: Option<PathBuf>,
    pub animate: Option<PathBuf>,
    pub debug_image: Option<PathBuf>,
    pub json: bool,
    pub quiet: bool,
    pub watch: bool,
}

impl OutputSettings {
    pub fn scale(&self) -> u32 {
        self.scale.unwrap_or(1)
    }
}
