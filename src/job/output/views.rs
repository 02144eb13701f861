//! Maps seen through something, without being copied.

use crate::formats::values::Rows;
use crate::grid::{Axes, Size};
use crate::run::Output;

const REPEATS: usize = 3;

impl Rows for Output {
    fn size(&self) -> Size {
        Output::size(self)
    }

    fn row(&self, y: usize, z: usize) -> Vec<u32> {
        Output::row(self, y, z)
    }

    fn goes_on(&self) -> bool {
        Output::goes_on(self)
    }
}

/// A map three times over along each axis on which it wraps.
pub struct Repeated<'a> {
    pub map: &'a dyn Rows,
    pub axes: Axes,
}

impl Repeated<'_> {
    pub fn size_of(size: Size, axes: Axes) -> Size {
        let times = |wraps| if wraps { REPEATS } else { 1 };
        Size::layered(size.width * times(axes.x), size.height * times(axes.y), size.depth)
    }
}

impl Rows for Repeated<'_> {
    fn size(&self) -> Size {
        Self::size_of(self.map.size(), self.axes)
    }

    fn row(&self, y: usize, z: usize) -> Vec<u32> {
        let size = self.map.size();
        (self.map.row(y % size.height, z)).repeat(self.size().width / size.width)
    }
}

/// A map that tells what share of it a writer has read.
pub struct Tracked<'a> {
    pub map: &'a dyn Rows,
    pub on_row: &'a (dyn Fn(f64) + Sync),
}

impl Rows for Tracked<'_> {
    fn size(&self) -> Size {
        self.map.size()
    }

    fn row(&self, y: usize, z: usize) -> Vec<u32> {
        (self.on_row)(y as f64 / self.size().height as f64);
        self.map.row(y, z)
    }

    fn goes_on(&self) -> bool {
        self.map.goes_on()
    }
}
