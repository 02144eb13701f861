//! Grids of values, and the small types that describe them.

use std::fmt;
use std::ops::{Index, IndexMut};

use crate::error::Error;

/// The extent of a grid, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// Columns.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// Levels; 1 for a flat grid.
    pub depth: usize,
}

impl Size {
    /// A flat grid.
    pub const fn new(width: usize, height: usize) -> Self {
        Self::layered(width, height, 1)
    }

    /// A grid of `depth` levels.
    pub const fn layered(width: usize, height: usize, depth: usize) -> Self {
        Self { width, height, depth }
    }

    pub(crate) fn cells(self) -> usize {
        self.width.saturating_mul(self.height).saturating_mul(self.depth)
    }

    pub(crate) fn contains(self, at: Position) -> bool {
        at.x < self.width && at.y < self.height && at.z < self.depth
    }

    /// Whether a box of size `inner` fits inside when it starts at `origin`.
    pub(crate) fn holds(self, origin: Position, inner: Self) -> bool {
        let (outer, origin, inner) = (self.to_array(), origin.to_array(), inner.to_array());
        (0..3).all(|axis| origin[axis] < outer[axis] && inner[axis] <= outer[axis] - origin[axis])
    }

    pub(crate) fn to_array(self) -> [usize; 3] {
        [self.width, self.height, self.depth]
    }

    /// Every position, in the order in which a [`Grid`] stores them.
    pub(crate) fn positions(self) -> impl Iterator<Item = Position> {
        (0..self.depth).flat_map(move |z| {
            (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Position { x, y, z }))
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)?;
        if self.depth != 1 {
            write!(f, "x{}", self.depth)?;
        }
        Ok(())
    }
}

/// A cell's place. 0,0 is top left and level 0 is the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// Column.
    pub x: usize,
    /// Row.
    pub y: usize,
    /// Level.
    pub z: usize,
}

impl Position {
    /// A cell on level 0.
    pub const fn new(x: usize, y: usize) -> Self {
        Self { x, y, z: 0 }
    }

    pub(crate) fn from_array([x, y, z]: [usize; 3]) -> Self {
        Self { x, y, z }
    }

    pub(crate) fn to_array(self) -> [usize; 3] {
        [self.x, self.y, self.z]
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)?;
        if self.z != 0 {
            write!(f, ",{}", self.z)?;
        }
        Ok(())
    }
}

/// The axes along which a grid wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axes {
    /// The right edge meets the left.
    pub x: bool,
    /// The bottom edge meets the top.
    pub y: bool,
    /// The highest level meets the lowest.
    pub z: bool,
}

impl Axes {
    /// No wrapping.
    pub const NONE: Self = Self { x: false, y: false, z: false };
    /// Wrapping left to right.
    pub const X: Self = Self { x: true, ..Self::NONE };
    /// Wrapping top to bottom.
    pub const Y: Self = Self { y: true, ..Self::NONE };
    /// Wrapping both ways, as a seamless texture does.
    pub const XY: Self = Self { x: true, ..Self::Y };
}

/// A box of cells, stored row by row and level by level.
///
/// Values are opaque: packed colours, characters and tile numbers all work.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T = u32> {
    size: Size,
    cells: Vec<T>,
}

pub(crate) fn have_levels(samples: &[Grid]) -> bool {
    samples.iter().any(|sample| sample.size.depth > 1)
}

impl<T> Grid<T> {
    /// Wraps `cells`, or fails with [`Error::WrongCellCount`] if they do not fill `size` exactly.
    pub fn new(size: Size, cells: Vec<T>) -> Result<Self, Error> {
        if cells.len() != size.cells() {
            return Err(Error::WrongCellCount { size, found: cells.len() });
        }
        Ok(Self { size, cells })
    }

    /// Asks `value` for every cell, in storage order.
    pub fn from_fn(size: Size, value: impl FnMut(Position) -> T) -> Self {
        Self { size, cells: size.positions().map(value).collect() }
    }

    pub(crate) fn from_rows(size: Size, row: impl Fn(usize, usize) -> Vec<T>) -> Self {
        let mut cells = Vec::with_capacity(size.cells());
        for z in 0..size.depth {
            (0..size.height).for_each(|y| cells.extend(row(y, z)));
        }
        Self { size, cells }
    }

    /// The grid's extent.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every cell, in storage order.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    pub(crate) fn into_cells(self) -> Vec<T> {
        self.cells
    }

    pub(crate) fn row(&self, y: usize, z: usize) -> &[T] {
        &self.cells[(z * self.size.height + y) * self.size.width..][..self.size.width]
    }

    /// The cell that lies at `at` when the grid starts at `origin`.
    #[inline]
    pub(crate) fn placed(&self, origin: Position, at: Position) -> Option<&T> {
        let within = Position {
            x: at.x.checked_sub(origin.x)?,
            y: at.y.checked_sub(origin.y)?,
            z: at.z.checked_sub(origin.z)?,
        };
        self.size.contains(within).then(|| &self[within])
    }

    pub(crate) fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { size: self.size, cells: self.cells.iter().map(convert).collect() }
    }

    fn offset(&self, at: Position) -> usize {
        assert!(self.size.contains(at), "{at} is outside a {} grid", self.size);
        (at.z * self.size.height + at.y) * self.size.width + at.x
    }
}

/// Panics outside the grid, as a slice does.
impl<T> Index<Position> for Grid<T> {
    type Output = T;

    fn index(&self, at: Position) -> &T {
        &self.cells[self.offset(at)]
    }
}

impl<T> IndexMut<Position> for Grid<T> {
    fn index_mut(&mut self, at: Position) -> &mut T {
        let offset = self.offset(at);
        &mut self.cells[offset]
    }
}
