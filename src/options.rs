//! What to generate, and how to steer it.

use std::sync::Arc;
use std::time::Duration;

use crate::grid::{Axes, Grid, Position, Size};
pub use crate::solver::Heuristic;

/// The settings of one run. All but `threads` and `timeout` decide the result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The exact size of the output.
    pub size: Size,
    /// The axes along which the output wraps without a seam.
    pub periodic: Axes,
    /// Selects one of the legal outputs.
    pub seed: u64,
    /// Which cell is decided next.
    pub heuristic: Heuristic,
    /// Plain weighted choice, with no steering toward the sample's mix.
    pub classic: bool,
    /// Extra effort spent on matching the sample's mix, from 0 (none) to 5.
    pub refine: u8,
    /// Threads to use; 0 means rayon's current pool.
    pub threads: usize,
    /// Gives up after this long.
    pub timeout: Option<Duration>,
    /// Makes this piece, of `size`, of the seed's endless world.
    pub chunk: Option<(i64, i64)>,
    /// Steering. Errors name a constraint by its index here.
    pub constraints: Vec<Constraint>,
    pub(crate) guidance: Arc<Guidance>,
}

impl Options {
    /// An output of `size` with seed 0, no wrapping and no constraints.
    pub fn new(size: Size) -> Self {
        Self {
            size,
            periodic: Axes::NONE,
            seed: 0,
            heuristic: Heuristic::Entropy,
            classic: false,
            refine: 0,
            threads: 0,
            timeout: None,
            chunk: None,
            constraints: Vec::new(),
            guidance: Arc::default(),
        }
    }
}

/// A side of the output. If the samples have levels, the top is the highest and the bottom the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// Row 0.
    Top,
    /// The last row.
    Bottom,
    /// Column 0.
    Left,
    /// The last column.
    Right,
}

/// One way of steering the output. A list of values means "any of these".
///
/// Grids have the output's size. In a layered output, a flat mask covers every level, while a
/// border or a flat `Allow` covers the levels on which at least one of its values may stand.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Constraint {
    /// The windows along this edge are among the sample's windows along it, as drawn or flipped
    /// along the edge. Windows that exist only across that seam of the sample occur only across
    /// the output's.
    Anchor(Edge),
    /// Every outermost cell, of the mask if there is one. An axis one cell long has no ends.
    Border(Vec<u32>),
    /// One cell.
    Pin {
        /// The cell.
        at: Position,
        /// What it may hold.
        values: Vec<u32>,
    },
    /// One cell of an endless world, for options with a `chunk`. Give every chunk the same ones.
    WorldPin {
        /// The cell's column and row, counted from the first cell of chunk 0,0.
        at: (i64, i64),
        /// The cell's level.
        level: usize,
        /// What it may hold.
        values: Vec<u32>,
    },
    /// Keeps the `Some` cells of a template and fills all others. Windows with no free cell, or
    /// with a value that the model lacks, are exempt from the rules.
    TemplateAt {
        /// Where its first cell goes.
        origin: Position,
        /// The template, which must fit in the output there.
        cells: Grid<Option<u32>>,
    },
    /// Generates only inside an outline. Windows that cross it match a pattern on the inside, and
    /// no other constraint applies outside.
    Mask {
        /// The cells to generate.
        inside: Grid<bool>,
        /// The value given to all others.
        outside: u32,
    },
    /// Limits the marked cells of a layout.
    Allow {
        /// The marked cells.
        cells: Grid<bool>,
        /// What they may hold.
        values: Vec<u32>,
    },
    /// Multiplies the odds of these values. With factor 0 they occur only where a pin, a border or
    /// the template names them, or where an `Allow` leaves nothing else.
    Weight {
        /// The values.
        values: Vec<u32>,
        /// Zero or more.
        factor: f64,
    },
    /// The cells holding these values form at most one region, joined face to face, across a
    /// wrapping seam too.
    Connect(Vec<u32>),
    /// The number of cells holding these values.
    Count {
        /// The values.
        values: Vec<u32>,
        /// At least this many.
        min: usize,
        /// At most this many.
        max: usize,
    },
    /// Any two cells holding these values are at least `distance` apart along x or along y,
    /// across a wrapping seam too.
    Spacing {
        /// The values.
        values: Vec<u32>,
        /// 1 or more.
        distance: usize,
    },
    /// No row or column has more than `length` of these values in a line, across a wrapping seam
    /// too.
    MaxRun {
        /// The values.
        values: Vec<u32>,
        /// 1 or more.
        length: usize,
    },
    /// Both ends occur, and the shortest walk from any of the one to any of the other has this
    /// many steps. Steps go face to face.
    Path {
        /// One end.
        from: Vec<u32>,
        /// The other end.
        to: Vec<u32>,
        /// What else can be walked on.
        walkable: Vec<u32>,
        /// At least this many steps.
        min: usize,
        /// At most this many steps.
        max: usize,
    },
    /// All four occur. From every start, a key can be reached without stepping on a door, and a
    /// goal can be reached, but none without stepping on a door.
    Gate {
        /// Where a player begins.
        start: Vec<u32>,
        /// What opens the doors.
        key: Vec<u32>,
        /// What shuts the goal off. It shares no value with the other three.
        door: Vec<u32>,
        /// What the doors guard.
        goal: Vec<u32>,
        /// What else can be walked on.
        walkable: Vec<u32>,
    },
    /// A footing in the last column can be reached from one in the first. A move goes straight up,
    /// then sideways, then down onto a solid cell. Above the output is air, and below it is death.
    Jump {
        /// What carries and blocks the player.
        solid: Vec<u32>,
        /// The most cells that a move goes up.
        height: usize,
        /// The most cells that it goes sideways.
        width: usize,
    },
    /// Redoes blocks that occur too often, as far as the rules allow. Blocks are counted at every
    /// position of every level; single-valued, fully pinned and partly masked ones are not.
    MaxRepeats {
        /// Block width.
        width: usize,
        /// Block height.
        height: usize,
        /// How often one block may occur.
        limit: usize,
    },
}

impl Constraint {
    /// The origin and the cells, if this is a template.
    pub(crate) fn template(&self) -> Option<(Position, &Grid<Option<u32>>)> {
        match self {
            Self::TemplateAt { origin, cells } => Some((*origin, cells)),
            _ => None,
        }
    }

    /// The values that it tells from all others. A template only keeps its own.
    pub(crate) fn values(&self) -> Vec<u32> {
        use Constraint::*;
        match self {
            Anchor(_) | TemplateAt { .. } | Mask { .. } | MaxRepeats { .. } => Vec::new(),
            Border(values)
            | Connect(values)
            | Pin { values, .. }
            | WorldPin { values, .. }
            | Allow { values, .. }
            | Weight { values, .. }
            | Count { values, .. }
            | Spacing { values, .. }
            | Jump { solid: values, .. }
            | MaxRun { values, .. } => values.clone(),
            Path { from, to, walkable, .. } => [&from[..], to, walkable].concat(),
            Gate { start, key, door, goal, walkable } => {
                [&start[..], key, door, goal, walkable].concat()
            }
        }
    }
}

/// Hints for a draft. They are no constraints, so nothing checks them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Guidance {
    /// A rough picture of any size, stretched over the output.
    pub sketch: Option<Grid<Option<u32>>>,
    /// Values that the model lacks, in rising order, each with the one that looks most like it.
    pub stand_ins: Vec<(u32, u32)>,
    pub regrowth: Option<Regrowth>,
}

/// Says that the output is an earlier picture or map with a part made anew. The job's template says
/// which part.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Regrowth {
    /// The picture or map as it was. It fills whatever the template does not cover.
    pub before: Grid,
    /// Whether the template is the first sample, cell for cell.
    pub is_sample: bool,
    /// Along these axes the part is the seam, and there is no template: the run finds its width.
    pub seams: [bool; 2],
}

impl Guidance {
    pub fn stand_in(&self, value: u32) -> u32 {
        let found = self.stand_ins.binary_search_by_key(&value, |pair| pair.0);
        found.map_or(value, |index| self.stand_ins[index].1)
    }

    /// The sketch's value for a cell of an output of `size`.
    pub fn sketched(&self, at: [usize; 3], size: [usize; 3]) -> Option<u32> {
        let sketch = self.sketch.as_ref()?;
        let lengths = sketch.size().to_array();
        let [x, y] = [0, 1].map(|axis| {
            ((2 * at[axis] + 1) as u64 * lengths[axis] as u64 / (2 * size[axis]) as u64) as usize
        });
        sketch[Position::new(x, y)]
    }
}
