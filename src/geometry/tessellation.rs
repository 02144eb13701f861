//! How cells fill a grid, which decides their neighbours.
//!
//! Every grid is stored in rows and columns, as Tiled stores it. In a staggered grid every other row,
//! or every other column, is shifted by half a cell.

use std::fmt;

use super::Face::{self, *};

/// A move along x, y and z that has the same shape wherever it starts. Along the shifted lines of
/// a staggered grid it counts half cells.
pub type Step = [isize; 3];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tessellation {
    /// Squares, and with levels cubes.
    #[default]
    Square,
    Hex(Stagger),
    /// Squares that stand on a corner.
    Diamond(Stagger),
}

/// Describes the cells, in the plural.
impl fmt::Display for Tessellation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (cells, Stagger { axis, is_even }) = match *self {
            Self::Square => return f.write_str("squares"),
            Self::Hex(stagger) => ("hexagons", stagger),
            Self::Diamond(stagger) => ("diamonds", stagger),
        };
        let index = if is_even { "even" } else { "odd" };
        write!(f, "{cells} with the {index} {} shifted", ["columns", "rows"][axis])
    }
}

/// Which lines of a grid are shifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stagger {
    /// The axis that numbers the lines: 1 if rows are shifted right, 0 if columns are shifted down.
    pub axis: usize,
    /// Whether the shifted lines are 0, 2, 4 and so on.
    pub is_even: bool,
}

impl Stagger {
    /// The half cells by which a line is shifted: 0 or 1.
    #[inline]
    pub fn shift(self, line: isize) -> isize {
        (line & 1) ^ isize::from(self.is_even)
    }
}

const CUBE_FACES: [Face; 6] = [East, West, South, North, Up, Down];
const CUBE_STEPS: [Step; 6] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
/// For each stagger axis. A diamond has the first four.
const HEX_FACES: [[Face; 6]; 2] = [
    [SouthEast, NorthWest, SouthWest, NorthEast, South, North],
    [SouthEast, NorthWest, SouthWest, NorthEast, East, West],
];
const HEX_STEPS: [[Step; 6]; 2] = [
    [[1, 1, 0], [-1, -1, 0], [-1, 1, 0], [1, -1, 0], [0, 2, 0], [0, -2, 0]],
    [[1, 1, 0], [-1, -1, 0], [-1, 1, 0], [1, -1, 0], [2, 0, 0], [-2, 0, 0]],
];

/// The direction that leads back.
#[inline]
pub fn reverse(direction: usize) -> usize {
    direction ^ 1
}

impl Tessellation {
    #[inline]
    pub fn stagger(self) -> Option<Stagger> {
        match self {
            Self::Square => None,
            Self::Hex(stagger) | Self::Diamond(stagger) => Some(stagger),
        }
    }

    /// The faces by *direction*, the number by which tables are indexed. Opposite faces are side by
    /// side, and those between levels come last.
    pub fn faces(self) -> &'static [Face] {
        match self {
            Self::Square => &CUBE_FACES,
            Self::Hex(stagger) => &HEX_FACES[stagger.axis],
            Self::Diamond(stagger) => &HEX_FACES[stagger.axis][..4],
        }
    }

    /// From a cell to its neighbour, by direction.
    #[inline]
    pub fn steps(self) -> &'static [Step] {
        match self {
            Self::Square => &CUBE_STEPS,
            Self::Hex(stagger) => &HEX_STEPS[stagger.axis],
            Self::Diamond(stagger) => &HEX_STEPS[stagger.axis][..4],
        }
    }

    /// The steps that stay on one level.
    pub fn flat_steps(self) -> &'static [Step] {
        if self == Self::Square { &CUBE_STEPS[..4] } else { self.steps() }
    }

    /// The direction of one of its faces.
    pub fn direction(self, face: Face) -> usize {
        self.faces().iter().take_while(|&&other| other != face).count()
    }

    /// The columns, rows and levels that a step from a cell moves by.
    #[inline]
    pub fn offset(self, from: [usize; 3], mut step: Step) -> [isize; 3] {
        if let Some(stagger @ Stagger { axis, .. }) = self.stagger() {
            let line = from[axis] as isize;
            let halves = step[1 - axis] + stagger.shift(line) - stagger.shift(line + step[axis]);
            step[1 - axis] = halves >> 1;
        }
        step
    }

    /// Whether a cell stands in a shifted line.
    #[inline]
    pub fn is_shifted(self, at: [i64; 2]) -> bool {
        self.stagger().is_some_and(|stagger| stagger.shift((at[stagger.axis] & 1) as isize) == 1)
    }

    /// The cell to read in place of `from` when a box of a grid of `size` is copied. Moved by an odd
    /// number of lines, a box keeps its shapes only if it also moves by half a cell.
    #[inline]
    pub fn copied(self, mut from: [usize; 2], lands_shifted: bool, size: [usize; 3]) -> [usize; 2] {
        if let Some(Stagger { axis, .. }) = self.stagger()
            && lands_shifted
            && !self.is_shifted(from.map(|at| at as i64))
        {
            from[1 - axis] = (from[1 - axis] + 1).min(size[1 - axis] - 1);
        }
        from
    }

    /// The same grid, with its rows and columns counted from another cell.
    #[inline]
    pub fn counted_from(mut self, origin: [i64; 2]) -> Self {
        if let Self::Hex(stagger) | Self::Diamond(stagger) = &mut self {
            stagger.is_even ^= origin[stagger.axis] & 1 == 1;
        }
        self
    }
}
