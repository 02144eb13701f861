//! Where the windows of an output lie.
//!
//! There are two grids. The picture has the output's cells. The lattice has one point for each
//! window, a place that a pattern can take, and is what the solver fills.
//! A staggered grid has a window around every cell, so those along its edges are cut.

use crate::geometry::Step;
use crate::model::Compiled;
use crate::options::Options;
use crate::solver::{Area, Lattice, Point};

#[derive(Clone, Debug)]
pub struct Windows {
    pub picture: Lattice,
    pub lattice: Lattice,
    stencil: Vec<Step>,
    /// How far a window reaches before its place, and after it.
    before: Point,
    after: Point,
}

impl Windows {
    pub fn new(model: &Compiled, options: &Options) -> Self {
        let wrap = [options.periodic.x, options.periodic.y, options.periodic.z];
        let (tessellation, stencil) = (model.tessellation, model.stencil.clone());
        let picture = Lattice { size: options.size.to_array(), wrap, tessellation };
        let [before, after] = tessellation.reach(&stencil);
        let along = |axis: usize| {
            if wrap[axis] || !model.is_square() {
                picture.size[axis]
            } else {
                picture.size[axis].saturating_sub(after[axis]).max(1)
            }
        };
        let lattice = Lattice { size: [0, 1, 2].map(along), ..picture };
        Self { picture, lattice, stencil, before, after }
    }

    /// The windows over a cell, each with the cell's offset in it.
    pub fn over(&self, at: Point) -> impl Iterator<Item = (Point, usize)> {
        let steps = self.stencil.iter().enumerate();
        steps.filter_map(move |(offset, step)| {
            Some((self.lattice.step(at, step.map(|by| -by))?, offset))
        })
    }

    /// The cells under a window, each with its offset.
    pub fn cells_under(&self, window: Point) -> impl Iterator<Item = (Point, usize)> {
        let steps = self.stencil.iter().enumerate();
        steps.filter_map(move |(offset, &step)| Some((self.picture.step(window, step)?, offset)))
    }

    /// The windows that touch the picture's cells from `low` up to `high`, and `margin` more.
    pub fn touching(&self, low: [isize; 3], high: [isize; 3], margin: usize) -> Area {
        self.lattice.area(
            [0, 1, 2].map(|axis| low[axis] - (self.after[axis] + margin) as isize),
            [0, 1, 2].map(|axis| high[axis] + (self.before[axis] + margin) as isize),
        )
    }

    /// The windows that touch an area of the picture, and `margin` more.
    pub fn over_area(&self, cells: &Area, margin: usize) -> Area {
        let low = cells.origin.map(|coordinate| coordinate as isize);
        self.touching(low, [0, 1, 2].map(|axis| low[axis] + cells.size[axis] as isize), margin)
    }

    /// Whether some window reaches beyond the output's edge.
    pub fn overhang_picture(&self) -> bool {
        let Self { picture, lattice, after, .. } = self;
        (0..3).any(|axis| {
            !picture.wrap[axis] && lattice.size[axis] + after[axis] > picture.size[axis]
        })
    }

    /// The picture's cells under an area of windows.
    pub fn area_under(&self, windows: &Area) -> Area {
        self.picture.stretch(windows, self.before, self.after)
    }
}
