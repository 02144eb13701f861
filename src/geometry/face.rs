//! The sides of a cell.

use std::fmt;

/// A side of a cell. North is toward row 0, and down is toward level 0.
///
/// A hexagon has the four slanted faces, and either east and west or north and south.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Face {
    /// Toward the previous row.
    North,
    /// Toward the next column.
    East,
    /// Toward the next row.
    South,
    /// Toward the previous column.
    West,
    /// Toward the next level.
    Up,
    /// Toward the previous level.
    Down,
    /// A hexagon's upper right.
    NorthEast,
    /// A hexagon's lower right.
    SouthEast,
    /// A hexagon's lower left.
    SouthWest,
    /// A hexagon's upper left.
    NorthWest,
}

impl Face {
    /// The four sides of a square, clockwise from the north.
    pub const SIDES: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The neighbour's face that touches this one.
    pub(crate) fn opposite(self) -> Self {
        use Face::*;
        [South, West, North, East, Down, Up, SouthWest, NorthWest, NorthEast, SouthEast]
            [self as usize]
    }

    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    /// As tile set files spell it.
    pub(crate) fn name(self) -> &'static str {
        ["N", "E", "S", "W", "U", "D", "NE", "SE", "SW", "NW"][self as usize]
    }
}

/// The letters that tile set files use.
impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
