//! A cell's faces, and the eight ways in which a tile or a pattern can lie.

use std::fmt;

/// A side of a cell. North is toward row 0, and down is toward level 0.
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
}

impl Face {
    /// The four sides, clockwise from the north.
    pub const SIDES: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub(crate) const ALL: [Self; 6] =
        [Self::North, Self::East, Self::South, Self::West, Self::Up, Self::Down];

    /// The faces by *direction*, the number by which tables are indexed. A flat grid has the first
    /// four, and direction `d` runs along axis `d / 2`.
    pub(crate) const BY_DIRECTION: [Self; 6] =
        [Self::East, Self::West, Self::South, Self::North, Self::Up, Self::Down];

    pub(crate) fn direction(self) -> usize {
        Self::BY_DIRECTION.into_iter().take_while(|&face| face != self).count()
    }

    /// The neighbour's face that touches this one.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            side => Self::SIDES[(side as usize + 2) % 4],
        }
    }

    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }
}

/// From a cell to its neighbour, by direction.
pub(crate) const STEPS: [[isize; 3]; 6] =
    [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

/// The direction that leads back.
#[inline]
pub(crate) fn reverse(direction: usize) -> usize {
    direction ^ 1
}

/// The letter that tile set files use.
impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["N", "E", "S", "W", "U", "D"][*self as usize])
    }
}

/// A variant number: 0 to 3 quarter turns anticlockwise, and 4 to 7 their left-right mirrors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pose(pub u8);

impl Pose {
    pub fn new(turns: u8, is_mirrored: bool) -> Self {
        Self(turns % 4 + 4 * u8::from(is_mirrored))
    }

    pub fn turns(self) -> u8 {
        self.0 % 4
    }

    pub fn is_mirrored(self) -> bool {
        self.0 >= 4
    }

    /// The turns that give the same pose when the mirroring comes first.
    pub fn heading(self) -> u8 {
        if self.is_mirrored() { (4 - self.turns()) % 4 } else { self.turns() }
    }

    /// Where a face of the tile as drawn ends up.
    pub fn moves(self, face: Face) -> Face {
        if face.is_vertical() {
            return face;
        }
        let turned = (face as usize + 4 - usize::from(self.turns())) % 4;
        Face::SIDES[if self.is_mirrored() { (4 - turned) % 4 } else { turned }]
    }

    /// This pose followed by `next`.
    pub fn then(self, next: Self) -> Self {
        let added = if self.is_mirrored() { 4 - next.turns() } else { next.turns() };
        Self((self.turns() + added) % 4 + ((self.0 ^ next.0) & 4))
    }
}
