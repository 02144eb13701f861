//! The ways to turn and mirror a tile or a pattern.

use super::Face;

/// A variant number: first the turns anticlockwise, and then their left-right mirrors.
///
/// Its own methods are for a square, which has 0 to 3 and 4 to 7. A [`Ring`] serves any cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pose(pub u8);

impl Pose {
    pub fn new(turns: u8, is_mirrored: bool) -> Self {
        Ring::SQUARE.pose(turns, is_mirrored)
    }

    pub fn turns(self) -> u8 {
        Ring::SQUARE.turns(self)
    }

    pub fn is_mirrored(self) -> bool {
        Ring::SQUARE.is_mirrored(self)
    }

    pub fn heading(self) -> u8 {
        Ring::SQUARE.heading(self)
    }

    /// Where a face of the square as drawn ends up.
    pub fn moves(self, face: Face) -> Face {
        *Face::SIDES.get(Ring::SQUARE.moves(self, face as usize)).unwrap_or(&face)
    }

    /// Returns the cell of a `width` by `height` grid that lies at `[x, y]` once it has this pose.
    #[inline]
    pub fn source(self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> [usize; 2] {
        let posed_width = if self.turns() % 2 == 1 { height } else { width };
        let x = if self.is_mirrored() { posed_width - 1 - x } else { x };
        match self.turns() {
            0 => [x, y],
            1 => [width - 1 - y, x],
            2 => [width - 1 - x, height - 1 - y],
            _ => [y, height - 1 - x],
        }
    }

    pub fn then(self, next: Self) -> Self {
        Ring::SQUARE.then(self, next)
    }
}

/// The sides that a cell turns through, numbered clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ring {
    pub sides: u8,
    /// Whether a corner points up, and side 0 is to its right. Otherwise side 0 is the top.
    pub is_pointed: bool,
}

impl Ring {
    pub const SQUARE: Self = Self { sides: 4, is_pointed: false };

    pub fn pose(self, turns: u8, is_mirrored: bool) -> Pose {
        Pose(turns % self.sides + self.sides * u8::from(is_mirrored))
    }

    pub fn turns(self, pose: Pose) -> u8 {
        pose.0 % self.sides
    }

    pub fn is_mirrored(self, pose: Pose) -> bool {
        pose.0 >= self.sides
    }

    /// The turns that give the same pose when the mirroring comes first.
    pub fn heading(self, pose: Pose) -> u8 {
        let turns = self.turns(pose);
        if self.is_mirrored(pose) { (self.sides - turns) % self.sides } else { turns }
    }

    /// Where a side of the cell as drawn ends up. Faces numbered beyond the ring stay.
    pub fn moves(self, pose: Pose, side: usize) -> usize {
        let sides = usize::from(self.sides);
        if side >= sides {
            return side;
        }
        let turned = (side + sides - usize::from(self.turns(pose))) % sides;
        let mirrored = (sides - usize::from(self.is_pointed) - turned) % sides;
        if self.is_mirrored(pose) { mirrored } else { turned }
    }

    /// `first` followed by `next`.
    pub fn then(self, first: Pose, next: Pose) -> Pose {
        let (turns, is_mirrored) = (self.turns(next), self.is_mirrored(first));
        let added = if is_mirrored { self.sides - turns } else { turns };
        self.pose(self.turns(first) + added, is_mirrored != self.is_mirrored(next))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_poses_in_a_row_move_sides_as_their_sum_does() {
        for (sides, is_pointed) in [(3, false), (4, false), (6, false), (6, true)] {
            let ring = Ring { sides, is_pointed };
            let poses = || (0..2 * sides).map(Pose);
            for (first, next) in poses().flat_map(|first| poses().map(move |next| (first, next))) {
                for side in 0..usize::from(sides) + 1 {
                    let stepwise = ring.moves(next, ring.moves(first, side));
                    assert_eq!(ring.moves(ring.then(first, next), side), stepwise);
                }
            }
        }
    }
}
