//! Rectangles of a world, and fields that hold them.

use std::ops::Range;
use std::sync::Arc;

use crate::solver::{Area, Cache, Field, Lattice, Point, Purpose, Random, State, Trouble};

/// A rectangle of the world, as ranges of columns and rows. It includes all levels.
pub type Rect = [Range<i64>; 2];

/// The shape of a world.
#[derive(Clone, Copy)]
pub struct WorldShape {
    /// The lattice of one chunk. A bounded world is as high as that, and endless only sideways.
    pub lattice: Lattice,
    pub is_bounded: bool,
}

pub struct Fragment {
    pub corner: [i64; 2],
    pub field: Field,
}

/// A division of the world into squares, or of a bounded world into columns.
#[derive(Clone, Copy)]
pub struct Partition {
    /// The key under which a cache stores the squares.
    pub key: usize,
    pub pitch: i64,
    pub offset: i64,
    /// With a seed, rows are of uneven height, and each is moved sideways by chance.
    pub uneven: Option<u64>,
}

impl WorldShape {
    pub fn rows(&self, rows: Range<i64>) -> Range<i64> {
        if self.is_bounded { 0..self.lattice.size[1] as i64 } else { rows }
    }

    pub fn grow(&self, [columns, rows]: &Rect, by: i64) -> Rect {
        [columns.start - by..columns.end + by, self.rows(rows.start - by..rows.end + by)]
    }

    pub fn fragment(&self, rect: &Rect) -> Fragment {
        let corner = corner(rect);
        let [width, height] = rect.each_ref().map(|range| (range.end - range.start) as usize);
        let tessellation = self.lattice.tessellation.counted_from(corner);
        let size = [width, height, self.lattice.size[2]];
        Fragment { corner, field: Field::new(Lattice { size, tessellation, ..self.lattice }) }
    }

    pub fn squares_over(&self, squares: Partition, [columns, rows]: &Rect) -> Vec<Rect> {
        let Partition { pitch, offset, uneven, .. } = squares;
        // The top of a row, and where one of its squares starts.
        let start = |row: i64| {
            let mut random =
                uneven.map(|seed| Random::new(seed, Purpose::Tile, squares.key, [row, i64::MIN]));
            let mut shift = |range: i64| {
                random.as_mut().map_or(0, |random| random.below(range as usize) as i64 - range / 2)
            };
            (offset + row * pitch + shift(pitch / 2), offset + shift(pitch))
        };
        let numbers = match self.is_bounded {
            true => 0..=0,
            false => {
                (rows.start - offset).div_euclid(pitch) - 1
                    ..=(rows.end - offset).div_euclid(pitch) + 1
            }
        };
        let mut squares = Vec::new();
        for number in numbers {
            let (top, left) = start(number);
            let row = self.rows(top..start(number + 1).0);
            if row.start < rows.end && rows.start < row.end {
                let first = columns.start - (columns.start - left).rem_euclid(pitch);
                let lefts = (first..columns.end).step_by(pitch as usize);
                squares.extend(lefts.map(|left| [left..left + pitch, row.clone()]));
            }
        }
        squares
    }

    /// Puts a rectangle together from squares. Those that are not in `cache` are given to `make`, with
    /// a rectangle around them all.
    pub fn assemble(
        &self,
        (cache, squares): (&Cache<State>, Partition),
        rect: &Rect,
        make: impl FnOnce(&Rect, &[Rect]) -> Result<Fragment, Trouble>,
    ) -> Result<Fragment, Trouble> {
        let (mut held, mut missing) = (Vec::new(), Vec::new());
        for square in self.squares_over(squares, rect) {
            match cache.get((squares.key, corner(&square))) {
                Some(states) => held.push((square, states)),
                None => missing.push(square),
            }
        }
        if let Some(around) = missing.iter().cloned().reduce(|a, b| hull(&a, &b)) {
            let made = make(&around, &missing)?;
            for square in missing {
                let states = made.read(&square);
                cache.insert((squares.key, corner(&square)), &states);
                held.push((square, states));
            }
        }
        let fragment = self.fragment(rect);
        held.iter().for_each(|(square, states)| fragment.write(square, states));
        Ok(fragment)
    }
}

impl Fragment {
    /// The part of a rectangle that lies in the fragment.
    pub fn area(&self, rect: &Rect) -> Area {
        let lattice = self.field.lattice;
        let local = |axis: usize, at: i64| {
            (at - self.corner[axis]).clamp(0, lattice.size[axis] as i64) as isize
        };
        let low = [local(0, rect[0].start), local(1, rect[1].start), 0];
        lattice.area(low, [local(0, rect[0].end), local(1, rect[1].end), lattice.size[2] as isize])
    }

    pub fn place(&self, [x, y, z]: Point) -> [i64; 3] {
        [self.corner[0] + x as i64, self.corner[1] + y as i64, z as i64]
    }

    pub fn read(&self, rect: &Rect) -> Arc<[State]> {
        let area = self.area(rect);
        let mut states = Vec::with_capacity(area.cells());
        self.field
            .lattice
            .for_each(&area, |at| states.push(self.field.get(at).unwrap_or_default()));
        states.into()
    }

    /// `states` has one for each cell of the rectangle, which may reach beyond the fragment.
    pub fn write(&self, rect: &Rect, states: &[State]) {
        let [width, height] = rect.each_ref().map(|range| range.end - range.start);
        self.field.lattice.for_each(&self.area(rect), |at| {
            let [x, y, z] = self.place(at);
            let index = (z * height + y - rect[1].start) * width + x - rect[0].start;
            self.field.set(at, Some(states[index as usize]));
        });
    }
}

pub fn corner(rect: &Rect) -> [i64; 2] {
    [rect[0].start, rect[1].start]
}

pub fn hull(a: &Rect, b: &Rect) -> Rect {
    [0, 1].map(|axis| a[axis].start.min(b[axis].start)..a[axis].end.max(b[axis].end))
}

pub fn overlap(a: &Rect, b: &Rect) -> bool {
    (0..2).all(|axis| a[axis].start < b[axis].end && b[axis].start < a[axis].end)
}
