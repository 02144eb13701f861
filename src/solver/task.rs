//! What a search is asked to do with one window, and what it answers.

use super::{Area, Conflict, Point, State};

/// A window to solve, and how.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub mode: Mode,
    pub window: Area,
    /// The part of the window that must be decided. The rest only looks ahead.
    pub target: Area,
    /// The target is decided in squares of this side, in reading order. Small squares leave no
    /// holes to fill, but begin to streak.
    pub stage: usize,
    /// With one stage, up to this many cells beyond the target are decided too, along a ragged
    /// line. A straight one would show in the mix. It must fit in the window.
    pub fringe: usize,
    /// Propagate from every cell, however many options it has.
    pub eager: bool,
    /// A state that the middle cell of the window must take.
    pub sown: Option<State>,
    pub budget: u64,
}

impl Task {
    /// All of `window` in one stage.
    pub fn new(mode: Mode, window: Area, budget: u64) -> Self {
        Self {
            mode,
            window,
            target: window,
            stage: usize::MAX,
            eager: mode == Mode::Prove,
            fringe: 0,
            sown: None,
            budget,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Keeps the window's solved cells, except where a repair clears them.
    Extend,
    /// Solves the window afresh within its surroundings.
    Replace,
    /// Ignores the surroundings and only backtracks, so the search is complete.
    Prove,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Solved,
    /// The window has no solution even without surroundings, so the field has none.
    Impossible(Box<Conflict<Point>>),
    /// No solution was found. The last trouble was here.
    Stuck(Point),
    /// The monitor ended the run.
    Stopped,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub choices: u64,
    pub backtracks: u64,
    pub repairs: u64,
}
