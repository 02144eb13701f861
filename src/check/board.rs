//! The neighbours of a cell on each kind of grid, worked out afresh from the rules that Tiled documents.

use crate::error::Error;
use crate::geometry::{Face, Tessellation};
use crate::grid::{Axes, Position, Size};

#[derive(Clone, Copy)]
pub struct Board {
    pub size: Size,
    pub periodic: Axes,
    pub tessellation: Tessellation,
}

impl Board {
    pub fn validate(self) -> Result<(), Error> {
        let (size, wraps) = (self.size.to_array(), [self.periodic.x, self.periodic.y]);
        match self.tessellation.stagger() {
            Some(_) if self.size.depth > 1 || self.periodic.z => {
                Err(Error::Incompatible("a staggered grid has no levels; check one at a time"))
            }
            Some(stagger) if wraps[stagger.axis] && size[stagger.axis] % 2 == 1 => {
                Err(Error::Incompatible(
                    "an odd number of shifted rows or columns cannot wrap; do not wrap across them",
                ))
            }
            _ => Ok(()),
        }
    }

    /// The column, row and level against a face, on a grid without end.
    pub fn across(self, [x, y, z]: [isize; 3], face: Face) -> [isize; 3] {
        let [dx, dy, dz] = match face {
            Face::North => [0, -1, 0],
            Face::East => [1, 0, 0],
            Face::South => [0, 1, 0],
            Face::West => [-1, 0, 0],
            Face::Up => [0, 0, 1],
            Face::Down => [0, 0, -1],
            Face::NorthEast => [1, -1, 0],
            Face::SouthEast => [1, 1, 0],
            Face::SouthWest => [-1, 1, 0],
            Face::NorthWest => [-1, -1, 0],
        };
        let Some(stagger) = self.tessellation.stagger().filter(|_| dx != 0 && dy != 0) else {
            return [x + dx, y + dy, z + dz];
        };
        // A shifted line reaches the cell after its own in the next line, any other the one before.
        let is_shifted = ([x, y][stagger.axis] % 2 == 0) == stagger.is_even;
        let slanted = |by: isize| if is_shifted { by.max(0) } else { by.min(0) };
        if stagger.axis == 1 { [x + slanted(dx), y + dy, z] } else { [x + dx, y + slanted(dy), z] }
    }

    /// Where a cell of the endless grid lands after wrapping, if it is on the board at all.
    pub fn place(self, [x, y, z]: [isize; 3]) -> Option<Position> {
        let along = |at: isize, length: usize, wraps: bool| match usize::try_from(at) {
            Ok(at) if at < length => Some(at),
            _ => wraps.then(|| at.rem_euclid(length as isize) as usize),
        };
        Some(Position {
            x: along(x, self.size.width, self.periodic.x)?,
            y: along(y, self.size.height, self.periodic.y)?,
            z: along(z, self.size.depth, self.periodic.z)?,
        })
    }

    pub fn beside(self, at: Position, face: Face) -> Option<Position> {
        self.place(self.across(at.to_array().map(|at| at as isize), face))
    }

    pub fn neighbours(self, at: Position) -> impl Iterator<Item = Position> {
        self.tessellation.faces().iter().filter_map(move |&face| self.beside(at, face))
    }

    /// Half of a cell's neighbours, so that each pair is met from one of its cells.
    pub fn onward(self, at: Position) -> impl Iterator<Item = (Face, Position)> {
        let faces = self.tessellation.faces().iter().step_by(2);
        faces.filter_map(move |&face| Some((face, self.beside(at, face)?)))
    }
}
