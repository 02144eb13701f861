//! What a search is asked to do with one area, and what it answers.

use super::{Area, Conflict, Point, State};
use crate::error::Error;

/// An area to solve, and how.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub mode: Mode,
    pub area: Area,
    /// The part of the area that must be decided. The rest is only propagated into, to look ahead.
    pub core: Area,
    /// The core is decided in stages: squares of this side, in reading order. Small squares leave no
    /// holes to fill, but cause streaks.
    pub stage_side: usize,
    /// With one stage, up to this many cells beyond the core are decided too, along a ragged line. A
    /// straight edge would be visible in the output. The fringe must fit in the area.
    pub fringe: usize,
    /// Propagate from every cell, however many options it has.
    pub eager: bool,
    /// A state that the middle cell of the area must take.
    pub seeded: Option<State>,
    /// The work after which a contradiction ends the search.
    pub budget: u64,
}

impl Task {
    /// All of `area` in one stage.
    pub fn new(mode: Mode, area: Area, budget: u64) -> Self {
        Self {
            mode,
            area,
            core: area,
            stage_side: usize::MAX,
            eager: mode == Mode::Prove,
            fringe: 0,
            seeded: None,
            budget,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Keeps the area's solved cells, except where a repair clears them.
    Extend,
    /// Solves the area afresh within its surroundings.
    Replace,
    /// Ignores the surroundings and only backtracks, so the search is complete.
    Prove,
}

/// Why an area or a field was not solved.
#[derive(Clone, Debug)]
pub enum Trouble {
    /// This area has no solution even without surroundings, so the field has none.
    Impossible(Area, Box<Conflict<Point>>),
    /// No solution was found. The last contradiction was here.
    Stuck(Point),
    /// The monitor ended the run, for this reason.
    Stopped(Error),
}

impl From<Error> for Trouble {
    fn from(reason: Error) -> Self {
        Self::Stopped(reason)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub choices: u64,
    pub backtracks: u64,
    pub repairs: u64,
    /// In the units of a budget.
    pub work: u64,
}
