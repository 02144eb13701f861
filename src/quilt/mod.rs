//! Drafts a tile map from large pieces of the samples, joined along seams that do not show.
//!
//! 1. The *courses*, such as rivers and a shore, are laid across the whole output.
//! 2. Square patches fill the rest, each chosen to agree with those around it.
//! 3. Healing moves the seams until they run between things, and no longer through them.
//!
//! All costs share one unit, which is about one tile that disagrees with the cell it overlaps.
//! A quilt is nearly legal. The solver decides the few cells where it is not.

mod canvas;
mod courses;
mod demands;
mod heal;
mod patches;
mod seams;
mod source;
mod things;
mod walk;

use canvas::Canvas;
use courses::Courses;
pub use demands::Demands;
use seams::Seams;
use source::Source;

use crate::error::Error;
use crate::grid::Grid;
use crate::solver::{Lattice, Monitor, Purpose, Random, Rules, State};

/// A smaller sample has no pieces that are worth copying.
const MIN_SAMPLE_SIDE: usize = 12;
/// Learning keeps some hundred bytes for each cell and layer of the samples.
const MAX_SAMPLE_TILES: usize = 1 << 19;

/// What is learned of the samples for quilting.
#[derive(Debug)]
pub struct Quilt {
    source: Source,
    seams: Seams,
    courses: Option<Courses>,
    patch_side: usize,
}

/// One output to quilt.
pub struct Request<'a> {
    pub seed: u64,
    pub lattice: Lattice,
    pub rules: &'a Rules,
    /// Whether the rules judge only pairs of neighbours, and no larger windows.
    pub has_pair_rules: bool,
    /// The share of the cells that each state should have.
    pub shares: &'a [f32],
    /// Marks the states of shapes that the rules cannot close, so that they must leave by an edge.
    pub is_endless: &'a [bool],
    /// The cells that healing may visit for each cell of the output.
    pub effort: usize,
    pub demands: &'a Demands,
    /// Whether the output is the first sample with a part made anew.
    pub regrows: bool,
    pub monitor: &'a dyn Monitor,
}

impl Quilt {
    /// `stacks` has the tile of each state on each layer, and `wraps` the axes on which the samples
    /// have no edges. Returns `None` if the samples are too small or too large.
    pub fn new(
        samples: &[Grid<State>],
        stacks: Vec<Vec<u32>>,
        wraps: [bool; 2],
        likeness: u8,
    ) -> Option<Self> {
        let side = samples.iter().map(|grid| grid.size().width.min(grid.size().height)).max()?;
        let cells: usize = samples.iter().map(|grid| grid.cells().len()).sum();
        if side < MIN_SAMPLE_SIDE || cells * stacks[0].len() > MAX_SAMPLE_TILES {
            return None;
        }
        let source = Source::new(samples, stacks.len());
        let seams = Seams::new(&source, stacks, wraps);
        let courses = Courses::find(&source, &seams, wraps);
        Some(Self { source, seams, courses, patch_side: patches::side(side, likeness) })
    }

    pub fn has_courses(&self) -> bool {
        self.courses.is_some()
    }

    /// Whether the samples show each tile of a state on their edge in `direction`.
    pub fn suits_edge(&self, state: State, direction: usize) -> bool {
        let origins = &self.source.origins_of[usize::from(state)];
        origins.iter().any(|&origin| self.seams.suits_edge(origin, direction))
    }

    /// Returns the state of each cell, row by row.
    pub fn draft(&self, request: &Request) -> Result<Vec<State>, Error> {
        let random = &mut Random::new(request.seed, Purpose::Draft, 0, [-1; 2]);
        let courses = self.courses.as_ref().filter(|_| request.demands.leave_room_for_courses());
        let mut canvas = Canvas::new(&self.source, &self.seams, request);
        canvas.courses = courses.map(|it| it.lay(&self.source, request, random)).transpose()?;
        let is_course = self.courses.as_ref().map_or(&[][..], |courses| &courses.is_course);
        patches::fill(&mut canvas, self.patch_side, is_course, random)?;
        heal::heal(&mut canvas, heal::Aim::Mix, random)?;
        Ok(canvas.origins.iter().map(|&origin| self.source.state(origin)).collect())
    }
}
