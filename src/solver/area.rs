//! The shape of a grid that may wrap, and boxes of cells within it.

use std::array::from_fn;

use crate::error::Error;
use crate::geometry::{Stagger, Step, Tessellation};

/// Coordinates or lengths along x, y and z.
pub type Point = [usize; 3];

/// The shape of a whole grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lattice {
    pub size: Point,
    pub wrap: [bool; 3],
    pub tessellation: Tessellation,
}

impl Lattice {
    pub fn cells(&self) -> usize {
        self.size.iter().product()
    }

    #[inline]
    pub fn index(&self, [x, y, z]: Point) -> usize {
        (z * self.size[1] + y) * self.size[0] + x
    }

    pub fn point(&self, index: usize) -> Point {
        let [width, height, _] = self.size;
        [index % width, index / width % height, index / (width * height)]
    }

    pub fn whole(&self) -> Area {
        Area { origin: [0; 3], size: self.size }
    }

    /// Wraps a coordinate. Returns `None` beyond an edge that does not wrap.
    #[inline]
    pub fn coordinate(&self, axis: usize, at: isize) -> Option<usize> {
        if (at as usize) < self.size[axis] {
            Some(at as usize)
        } else {
            self.wrap[axis].then(|| at.rem_euclid(self.size[axis] as isize) as usize)
        }
    }

    /// Fails if the shifted lines would not alternate across a seam.
    pub fn check_seam(&self, Stagger { axis, .. }: Stagger) -> Result<(), Error> {
        const REFUSALS: [&str; 2] = [
            "every other column is shifted, so only an even number of them can wrap; make the width even, or do not wrap in x",
            "every other row is shifted, so only an even number of them can wrap; make the height even, or do not wrap in y",
        ];
        let is_broken = self.wrap[axis] && self.size[axis] % 2 == 1;
        if is_broken { Err(Error::Incompatible(REFUSALS[axis])) } else { Ok(()) }
    }

    /// The step from a cell to its neighbour in each direction.
    pub fn steps(&self) -> &'static [Step] {
        self.tessellation.steps()
    }

    #[inline]
    pub fn step(&self, from: Point, step: Step) -> Option<Point> {
        self.shift(from, self.tessellation.offset(from, step))
    }

    /// The cell that lies `by` columns, rows and levels away.
    #[inline]
    pub fn shift(&self, from: Point, by: [isize; 3]) -> Option<Point> {
        let along = |axis: usize| self.coordinate(axis, from[axis] as isize + by[axis]);
        Some([along(0)?, along(1)?, along(2)?])
    }

    /// The box from `low` up to `high`, cut off at edges and wrapped at seams.
    pub fn area(&self, low: [isize; 3], high: [isize; 3]) -> Area {
        let span = |axis: usize| {
            let length = self.size[axis] as isize;
            let (low, high) = (low[axis], high[axis]);
            if self.wrap[axis] {
                (low.rem_euclid(length) as usize, (high - low).min(length) as usize)
            } else {
                let (low, high) = (low.clamp(0, length), high.clamp(0, length));
                (low as usize, (high - low) as usize)
            }
        };
        let spans: [_; 3] = from_fn(span);
        Area { origin: spans.map(|span| span.0), size: spans.map(|span| span.1) }
    }

    /// `area` with `before` and `after` more cells at its two ends of each axis.
    pub fn stretch(&self, area: &Area, before: Point, after: Point) -> Area {
        let whole = |axis: usize| area.size[axis] == self.size[axis];
        let low = |axis: usize| {
            area.origin[axis] as isize - (before[axis] * usize::from(!whole(axis))) as isize
        };
        let high = |axis: usize| (area.origin[axis] + area.size[axis] + after[axis]) as isize;
        self.area(from_fn(low), from_fn(high))
    }

    pub fn grow(&self, area: &Area, margin: usize) -> Area {
        self.stretch(area, [margin; 3], [margin; 3])
    }

    /// `area` as a grid of its own, which wraps where it goes all the way round.
    pub fn within(&self, area: &Area) -> Lattice {
        let wrap = from_fn(|axis| self.wrap[axis] && area.size[axis] == self.size[axis]);
        let tessellation =
            self.tessellation.counted_from([0, 1].map(|axis| area.origin[axis] as i64));
        Lattice { size: area.size, wrap, tessellation }
    }

    /// Converts a point relative to `area`'s origin into a point of the grid.
    #[inline]
    pub fn global(&self, area: &Area, local: Point) -> Point {
        from_fn(|axis| {
            let at = area.origin[axis] + local[axis];
            if at < self.size[axis] { at } else { at - self.size[axis] }
        })
    }

    /// The inverse of [`Lattice::global`], for points inside `area`.
    #[inline]
    pub fn local(&self, area: &Area, global: Point) -> Option<Point> {
        let local: Point = from_fn(|axis| self.distance(axis, area.origin[axis], global[axis]));
        (0..3).all(|axis| local[axis] < area.size[axis]).then_some(local)
    }

    pub fn overlap(&self, a: &Area, b: &Area) -> bool {
        (0..3).all(|axis| {
            self.distance(axis, a.origin[axis], b.origin[axis]) < a.size[axis]
                || self.distance(axis, b.origin[axis], a.origin[axis]) < b.size[axis]
        })
    }

    /// Every point of `area`, row by row.
    pub fn points(&self, area: &Area) -> Vec<Point> {
        let mut points = Vec::with_capacity(area.cells());
        self.for_each(area, |at| points.push(at));
        points
    }

    /// Visits every point of `area`, row by row.
    #[inline]
    pub fn for_each(&self, area: &Area, mut visit: impl FnMut(Point)) {
        for z in 0..area.size[2] {
            for y in 0..area.size[1] {
                let [mut x, y, z] = self.global(area, [0, y, z]);
                for _ in 0..area.size[0] {
                    visit([x, y, z]);
                    x = if x + 1 == self.size[0] { 0 } else { x + 1 };
                }
            }
        }
    }

    /// Counts the steps forward from one coordinate to another, across the seam if necessary.
    #[inline]
    fn distance(&self, axis: usize, from: usize, to: usize) -> usize {
        if to >= from { to - from } else { to + self.size[axis] - from }
    }
}

/// A box of cells. It may run over a wrapping seam, but never onto itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    pub origin: Point,
    pub size: Point,
}

impl Area {
    pub fn cell(at: Point) -> Self {
        Self { origin: at, size: [1; 3] }
    }

    pub fn cells(&self) -> usize {
        self.size.iter().product()
    }
}
