//! Where the windows of an output lie.
//!
//! There are two grids. The picture has the output's cells. The lattice has one point for each
//! window, a place that a pattern can take, and is what the solver fills.

use crate::model::Compiled;
use crate::options::Options;
use crate::solver::{Area, Lattice, Point};

#[derive(Clone, Copy, Debug)]
pub struct Windows {
    pub picture: Lattice,
    pub lattice: Lattice,
    /// How far a window reaches beyond its first cell.
    overhang: Point,
}

impl Windows {
    pub fn new(model: &Compiled, options: &Options) -> Self {
        let wrap = [options.periodic.x, options.periodic.y, options.periodic.z];
        let picture = Lattice { size: options.size.to_array(), wrap };
        let overhang = [model.width - 1, model.height - 1, 0];
        let along = |axis: usize| {
            if wrap[axis] {
                picture.size[axis]
            } else {
                picture.size[axis].saturating_sub(overhang[axis]).max(1)
            }
        };
        Self { picture, lattice: Lattice { size: [0, 1, 2].map(along), wrap }, overhang }
    }

    /// The windows over a cell, each with the cell's offset in it.
    pub fn over(&self, at: Point) -> impl Iterator<Item = (Point, usize)> {
        self.offsets()
            .filter_map(move |(offset, [x, y])| Some((self.lattice.step(at, [-x, -y, 0])?, offset)))
    }

    /// The cells under a window, each with its offset.
    pub fn cells_under(&self, window: Point) -> impl Iterator<Item = (Point, usize)> {
        self.offsets().filter_map(move |(offset, [x, y])| {
            Some((self.picture.step(window, [x, y, 0])?, offset))
        })
    }

    /// The windows that touch the picture's cells from `low` up to `high`, and `margin` more.
    pub fn touching(&self, low: [isize; 3], high: [isize; 3], margin: usize) -> Area {
        let low = [0, 1, 2].map(|axis| low[axis] - (self.overhang[axis] + margin) as isize);
        self.lattice.area(low, high.map(|end| end + margin as isize))
    }

    /// The windows that touch an area of the picture, and `margin` more.
    pub fn over_area(&self, cells: &Area, margin: usize) -> Area {
        let low = cells.origin.map(|coordinate| coordinate as isize);
        self.touching(low, [0, 1, 2].map(|axis| low[axis] + cells.size[axis] as isize), margin)
    }

    /// Whether the output is shorter than a window.
    pub fn overhang_picture(&self) -> bool {
        (0..2)
            .any(|axis| !self.picture.wrap[axis] && self.picture.size[axis] <= self.overhang[axis])
    }

    /// The picture's cells under an area of windows.
    pub fn area_under(&self, windows: &Area) -> Area {
        self.picture.stretch(windows, [0; 3], self.overhang)
    }

    fn offsets(&self) -> impl Iterator<Item = (usize, [isize; 2])> + use<> {
        let (width, height) = (self.overhang[0] + 1, self.overhang[1] + 1);
        (0..width * height)
            .map(move |offset| (offset, [(offset % width) as isize, (offset / width) as isize]))
    }
}
