//! A goal is a constraint on the whole output, such as a count or connectivity. It is met by
//! repair: the goal proposes a block to solve again, and then says what that did to it.

pub mod corridor;
mod domains;
mod proposal;
pub mod regions;
mod site;
pub mod walk;

pub use domains::{Domains, Membership};
pub use proposal::{Block, Keep, Neighbourhood, Proposal, Turn, margin};
pub use site::Site;

use std::fmt;

use super::plan::values::ValueSet;
use crate::error::{Error, Failure};
use crate::solver::{Area, Point};

/// A goal's *violation* is 0 when it is met, and otherwise the lower the nearer.
///
/// Failures do not name the goal's own constraint; the caller knows which goal it asked.
pub trait Goal: Sync {
    /// A proof that no way of deciding the open cells meets the goal. Once all cells are decided,
    /// it must give one whenever the goal is not met.
    fn refute(&self, domains: &Domains) -> Option<Box<Failure>>;

    /// Reads the output and returns the violation. For an edit, it may read less than all of it.
    fn measure(&mut self, site: &Site, edit: Option<Resumed>) -> Result<usize, Error>;

    /// The violation after a change that the field already holds, or `None` to refuse the change.
    fn evaluate(&mut self, site: &Site, change: &Change) -> Option<usize>;

    /// Is called after each [`Goal::evaluate`], to say whether the change was kept.
    fn conclude(&mut self, change: &Change, outcome: Outcome);

    /// A change that may lower the violation.
    fn propose(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal>;

    /// Where and by how much the goal is violated.
    fn failure(&mut self, site: &Site) -> Box<Failure>;

    /// Whether another goal may put one of these values in a cell without harming this one.
    fn tolerates(&self, _at: Point, _values: &ValueSet) -> bool {
        true
    }

    /// Adds pins to another goal's block that keep this goal as it is, if it can tell how.
    fn defend(&self, _site: &Site, _block: &mut Block) {}

    /// A number that a finished output keeps, so that an edit need not measure it again. For a
    /// count it is the total.
    fn memo(&self) -> usize {
        0
    }
}

/// A finished output that is about to be edited. It meets the goal.
#[derive(Clone, Copy)]
pub struct Resumed<'a> {
    pub memo: usize,
    /// No cell outside this area will change.
    pub area: &'a Area,
}

/// What became of a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Undone,
    Kept,
    /// Kept, and it was this goal's own proposal.
    KeptOwn,
}

/// A goal as a plan lists it. Each try at repair makes its own [`Goal`] from it.
pub struct PlannedGoal {
    pub constraint: usize,
    pub rank: Rank,
    /// The values that it adds, moves or removes. Goals that share one may block each other.
    pub placed: Vec<u32>,
    pub make: Box<dyn Fn() -> Box<dyn Goal> + Send + Sync>,
}

impl fmt::Debug for PlannedGoal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "goal of constraint {}", self.constraint)
    }
}

/// Repairing a goal may harm those of later ranks, which are easier to repair again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Regions,
    Cells,
    Gates,
    Paths,
}

impl Rank {
    pub const COUNT: usize = Self::Paths as usize + 1;

    /// Walks are measured over the whole output after each change, so they wait for all else.
    pub fn is_walk(self) -> bool {
        self >= Self::Gates
    }
}

/// What solving some blocks again did to the picture.
#[derive(Default)]
pub struct Change {
    /// In order. A cell in several blocks may change several times.
    pub cells: Vec<Changed>,
    /// The block and its surroundings, if there was only one and a goal follows regions.
    pub view: Option<regions::View>,
    /// Whether a goal that cannot tell from the view should measure the whole output.
    pub is_thorough: bool,
}

#[derive(Clone, Copy)]
pub struct Changed {
    pub at: Point,
    pub before: Option<u32>,
    pub after: Option<u32>,
}

impl Change {
    /// The cells that gain or lose the values, and whether they gain them.
    pub fn flips(&self, values: &ValueSet) -> impl DoubleEndedIterator<Item = (Point, bool)> {
        let flips =
            self.cells.iter().filter(|cell| values.holds(cell.before) != values.holds(cell.after));
        flips.map(|cell| (cell.at, values.holds(cell.after)))
    }
}
