//! Why a model could not be built or a run produced nothing.

use std::fmt;

use crate::grid::{Grid, Position, Size};

/// Everything that can go wrong.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A grid was given too few or too many cells.
    #[error("a {size} grid cannot be made of {found} cells")]
    #[non_exhaustive]
    WrongCellCount {
        /// The size asked for.
        size: Size,
        /// The cells given.
        found: usize,
    },
    /// A number is outside its limits.
    #[error("{parameter} is {value}, but must be from {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// What the number means.
        parameter: &'static str,
        /// The number given.
        value: usize,
        /// The lowest accepted.
        min: usize,
        /// The highest accepted.
        max: usize,
    },
    /// A sample cannot hold one pattern.
    #[error(
        "a {size} sample is smaller than the {pattern} pattern; use a smaller pattern or a larger sample"
    )]
    #[non_exhaustive]
    SampleTooSmall {
        /// The sample's index.
        sample: usize,
        /// The sample's size.
        size: Size,
        /// The pattern's size.
        pattern: Size,
    },
    /// The samples hold more distinct patterns than a model can.
    #[error(
        "there are more than {limit} distinct patterns; use fewer colours, a smaller pattern, less symmetry or a smaller sample"
    )]
    #[non_exhaustive]
    TooManyPatterns {
        /// The most that a model can hold.
        limit: usize,
    },
    /// Settings that cannot be used together, or not with this model.
    #[error("{0}")]
    Incompatible(&'static str),
    /// A constraint does not fit the model, the output or the other settings.
    #[error("constraint {index}: {problem}")]
    #[non_exhaustive]
    InvalidConstraint {
        /// Its index in [`Options::constraints`](crate::Options::constraints).
        index: usize,
        /// What is wrong, and the remedy.
        problem: String,
    },
    /// A tile set is broken.
    #[error("{}{problem}", tile.as_ref().map(|id| format!("tile \"{id}\": ")).unwrap_or_default())]
    #[non_exhaustive]
    InvalidTileSet {
        /// The tile at fault, if it is one tile.
        tile: Option<String>,
        /// What is wrong, and the remedy.
        problem: String,
    },
    /// It is proved that no output satisfies the rules and constraints.
    #[error("impossible: {0}")]
    Impossible(Box<Failure>),
    /// The work budget or the timeout ended the search. An output may exist.
    #[error("gave up: {0}")]
    GaveUp(Box<Failure>),
    /// A callback or a cancel flag asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// The system will not give the memory that an output of this size takes.
    #[error(
        "a {size} output needs {megabytes} MB of memory, which the system refuses; choose a smaller size, or make it in chunks"
    )]
    #[non_exhaustive]
    OutOfMemory {
        /// The size asked for.
        size: Size,
        /// What its cells take, with those of its draft.
        megabytes: usize,
    },
}

impl Error {
    pub(crate) fn check_range(
        parameter: &'static str,
        value: usize,
        min: usize,
        max: usize,
    ) -> Result<(), Self> {
        if (min..=max).contains(&value) {
            Ok(())
        } else {
            Err(Self::OutOfRange { parameter, value, min, max })
        }
    }
}

/// Where and why a search failed, in cells and values.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Failure {
    /// The kind of trouble.
    pub cause: Cause,
    /// The cell in trouble, if the trouble has one place.
    pub at: Option<Position>,
    /// What that cell could still have been, or the values that the cause speaks of.
    pub options: Vec<u32>,
    /// The neighbour that removed its last option.
    pub neighbour: Option<Position>,
    /// Indices of the constraints that led there. Empty if the rules alone did.
    pub constraints: Vec<usize>,
    /// The cells decided so far. Left out for outputs of more than 4096 squared cells.
    pub partial: Option<Grid<Option<u32>>>,
}

/// The kinds of [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The rules left a cell with no option.
    Contradiction,
    /// Constraints demand different values of the same cell.
    Clash,
    /// The failure's cell is not joined to another that must be in the same region.
    Disconnected {
        /// The other cell.
        other: Position,
    },
    /// A count is out of reach.
    Count {
        /// The proved bound, or the closest count reached.
        nearest: usize,
    },
    /// The failure's cell is too near another of its kind.
    #[non_exhaustive]
    Spacing {
        /// The other cell.
        other: Position,
        /// How far apart they are.
        nearest: usize,
    },
    /// The failure's cell is in a line that is too long.
    #[non_exhaustive]
    Run {
        /// The line's length.
        nearest: usize,
    },
    /// The length of a walk is out of reach.
    #[non_exhaustive]
    Path {
        /// The proved bound, or the closest length reached.
        nearest: usize,
    },
    /// No cell holds one of the failure's options, which a path or a gate needs.
    Absent,
    /// No walk that is allowed leads from the failure's cell to one of its options.
    Unreached,
    /// The failure's cell is a goal that can be reached without stepping on a door.
    Unguarded,
    /// Jumps lead no further to the right than the failure's cell.
    Uncrossed,
    /// An endless world needs one wrapping tile, and none was found.
    NoWrappingTile,
    /// Every try gave an output of almost nothing but the failure's one option, unlike the samples.
    Blank,
    /// The work budget ran out.
    WorkBudget,
    /// The timeout passed.
    Timeout,
}

impl Failure {
    pub(crate) fn new(cause: Cause, at: Option<Position>, constraints: Vec<usize>) -> Box<Self> {
        Box::new(Self {
            cause,
            at,
            options: Vec::new(),
            neighbour: None,
            constraints,
            partial: None,
        })
    }
}

/// Leaves out the partial result, which would bury the rest.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Failure")
            .field("cause", &self.cause)
            .field("at", &self.at)
            .field("options", &self.options)
            .field("neighbour", &self.neighbour)
            .field("constraints", &self.constraints)
            .finish_non_exhaustive()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.cause {
            Cause::Contradiction => write!(f, "nothing fits")?,
            Cause::Clash => write!(f, "constraints demand different values")?,
            Cause::Disconnected { other } => write!(f, "no path leads from {other} to the cell")?,
            Cause::Count { nearest } => write!(f, "the count gets no closer than {nearest}")?,
            Cause::Spacing { other, nearest } => {
                write!(f, "{other} is only {nearest} from the cell")?
            }
            Cause::Run { nearest } => write!(f, "{nearest} cells are in a line")?,
            Cause::Path { nearest } => write!(f, "the walk gets no closer than {nearest} steps")?,
            Cause::Absent => write!(f, "none of the values {:?} occurs", self.options)?,
            Cause::Unreached => write!(f, "the values {:?} are out of reach", self.options)?,
            Cause::Unguarded => write!(f, "no door guards the goal")?,
            Cause::Uncrossed => write!(f, "no jump leads on")?,
            Cause::NoWrappingTile => write!(f, "the rules allow no wrapping tile to build on")?,
            Cause::Blank => write!(f, "every try was filled by the value {:?}", self.options)?,
            Cause::WorkBudget => write!(f, "the work budget ran out")?,
            Cause::Timeout => write!(f, "the timeout passed")?,
        }
        if let Some(at) = self.at {
            write!(f, " at {at}")?;
        }
        if let Some(neighbour) = self.neighbour {
            write!(f, " beside {neighbour}")?;
        }
        if !self.constraints.is_empty() {
            write!(f, ", given constraints {:?}", self.constraints)?;
        }
        Ok(())
    }
}
