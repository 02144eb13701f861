//! The samples as one list of cells. An *origin* is an index into that list.

use std::hash::Hash;
use std::ops::Range;

use ahash::AHashMap;

use crate::grid::Grid;
use crate::solver::{Random, State};

pub type Origin = u32;
/// A column and a row. On a wrapping output they may lie beyond its size.
pub type Place = [i32; 2];

/// The step in each direction. Opposite directions differ in the lowest bit.
pub const STEPS: [Place; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

pub fn moved([x, y]: Place, [dx, dy]: Place) -> Place {
    [x + dx, y + dy]
}

/// The places from `low` up to `high`, row by row.
pub fn places(low: Place, high: Place) -> impl Iterator<Item = Place> + Clone {
    (low[1]..high[1]).flat_map(move |y| (low[0]..high[0]).map(move |x| [x, y]))
}

/// The places within `reach` of one, itself included.
pub fn around(at: Place, reach: i32) -> impl Iterator<Item = Place> + Clone {
    places(moved(at, [-reach; 2]), moved(at, [reach + 1; 2]))
}

/// Numbers the keys from 0, so that equal keys get equal numbers.
pub fn numbered<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<u32> {
    let mut numbers = AHashMap::new();
    let number = |key| {
        let next = numbers.len() as u32;
        *numbers.entry(key).or_insert(next)
    };
    keys.map(number).collect()
}

/// One sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sheet {
    start: Origin,
    pub size: Place,
}

impl Sheet {
    #[inline]
    pub fn origin(self, [x, y]: Place) -> Option<Origin> {
        let is_inside = (x as u32) < self.size[0] as u32 && (y as u32) < self.size[1] as u32;
        is_inside.then(|| self.start + (y * self.size[0] + x) as Origin)
    }

    #[inline]
    pub fn nearest(self, [x, y]: Place) -> Origin {
        let [width, height] = self.size;
        self.start + (y.clamp(0, height - 1) * width + x.clamp(0, width - 1)) as Origin
    }
}

/// A sample, laid over the output.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Patch {
    pub sheet: Sheet,
    /// From a place of the output to the place of the sample that lies on it.
    pub shift: Place,
}

impl Patch {
    #[inline]
    pub fn origin(self, at: Place) -> Option<Origin> {
        self.sheet.origin(moved(at, self.shift))
    }
}

#[derive(Debug)]
pub struct Source {
    pub sheets: Vec<Sheet>,
    states: Vec<State>,
    /// For each origin, those to its right and below it. At an edge it is the origin itself.
    nexts: Vec<[Origin; 2]>,
    /// Where the samples show each state.
    pub origins_of: Vec<Vec<Origin>>,
    /// The commonest state.
    pub ground: State,
}

impl Source {
    pub fn new(samples: &[Grid<State>], state_count: usize) -> Self {
        let (mut sheets, mut states) = (Vec::new(), Vec::new());
        let mut nexts = Vec::new();
        for sample in samples {
            let size = [sample.size().width as i32, sample.size().height as i32];
            let sheet = Sheet { start: states.len() as Origin, size };
            let next = |at| [[1, 0], [0, 1]].map(|step| sheet.nearest(moved(at, step)));
            nexts.extend(places([0; 2], size).map(next));
            sheets.push(sheet);
            states.extend_from_slice(sample.cells());
        }
        let mut origins_of = vec![Vec::new(); state_count];
        for (&state, origin) in states.iter().zip(0..) {
            origins_of[usize::from(state)].push(origin);
        }
        let ground = (0..state_count).max_by_key(|&state| origins_of[state].len()).unwrap_or(0);
        Self { sheets, states, nexts, origins_of, ground: ground as State }
    }

    pub fn origins(&self) -> Range<Origin> {
        0..self.states.len() as Origin
    }

    #[inline]
    pub fn state(&self, origin: Origin) -> State {
        self.states[origin as usize]
    }

    /// Whether a sample has `next` one step along `axis` from `origin`.
    #[inline]
    pub fn continues(&self, origin: Origin, axis: usize, next: Origin) -> bool {
        self.nexts[origin as usize][axis] == next && next != origin
    }

    /// How many cells of the samples hold a state.
    pub fn count(&self, state: State) -> usize {
        self.origins_of[usize::from(state)].len()
    }

    /// Picks one of the cells that hold a state.
    pub fn any_with(&self, state: State, random: &mut Random) -> Option<Origin> {
        self.origins_of[usize::from(state)].get(random.below(self.count(state))).copied()
    }

    pub fn locate(&self, origin: Origin) -> (Sheet, Place) {
        let sheet = self.sheets[self.sheets.partition_point(|sheet| sheet.start <= origin) - 1];
        let index = (origin - sheet.start) as i32;
        (sheet, [index % sheet.size[0], index / sheet.size[0]])
    }

    /// The cell that lies `step` away, or the nearest one if that is beyond the sample's edge.
    pub fn beside(&self, origin: Origin, step: Place) -> Origin {
        let (sheet, at) = self.locate(origin);
        sheet.nearest(moved(at, step))
    }

    /// The patch that puts `origin` on a place of the output.
    pub fn patch(&self, origin: Origin, [x, y]: Place) -> Patch {
        let (sheet, at) = self.locate(origin);
        Patch { sheet, shift: moved(at, [-x, -y]) }
    }

    /// Groups the cells that are `inside` into pieces whose neighbouring cells are `linked`.
    pub fn pieces(
        &self,
        inside: impl Fn(Origin) -> bool,
        linked: impl Fn(Origin, Origin) -> bool,
    ) -> Vec<Piece> {
        let (mut is_taken, mut pieces) = (vec![false; self.states.len()], Vec::new());
        for first in self.origins().filter(|&origin| inside(origin)) {
            if std::mem::replace(&mut is_taken[first as usize], true) {
                continue;
            }
            let (sheet, start) = self.locate(first);
            let (mut cells, mut low, mut high, mut done) = (vec![first], start, start, 0);
            while let Some(&cell) = cells.get(done) {
                done += 1;
                let at = self.locate(cell).1;
                low = [0, 1].map(|axis| low[axis].min(at[axis]));
                high = [0, 1].map(|axis| high[axis].max(at[axis]));
                for next in STEPS.into_iter().filter_map(|step| sheet.origin(moved(at, step))) {
                    if !is_taken[next as usize] && inside(next) && linked(cell, next) {
                        is_taken[next as usize] = true;
                        cells.push(next);
                    }
                }
            }
            let size = [0, 1].map(|axis| high[axis] - low[axis] + 1);
            pieces.push(Piece { sheet, cells, low, size });
        }
        pieces
    }
}

/// Connected cells of one sample, and the box around them.
pub struct Piece {
    pub sheet: Sheet,
    pub cells: Vec<Origin>,
    pub low: Place,
    pub size: Place,
}

impl Piece {
    pub fn touches_edge(&self) -> bool {
        (0..2).any(|axis| {
            self.low[axis] == 0 || self.low[axis] + self.size[axis] == self.sheet.size[axis]
        })
    }
}
