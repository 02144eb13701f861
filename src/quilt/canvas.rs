//! The output while it is quilted: an origin for each cell, and what the seams between them cost.

use ahash::AHashMap;

use super::Request;
use super::courses::Laid;
use super::seams::Seams;
use super::source::{Origin, Patch, Place, STEPS, Source, around, moved};
use crate::solver::State;

/// The origin of a cell that nothing has been copied to yet.
pub const BARE: Origin = Origin::MAX;
/// For two neighbours that the rules forbid. The solver would have to invent something there.
const ILLEGAL_COST: u8 = 50;
/// One patch may copy this share of what the samples show. Beyond that its cells cost more and more,
/// or the output would be the sample repeated.
const FREE_SHARE: f32 = 0.3;
const COPY_COST: f32 = 8.0;
/// An output with fewer times the cells of the samples than this lets a patch copy less.
const ROOMY: f32 = 3.0;
/// For a cell of an endless shape, unless its patch lies along an edge as the sample does.
const ENDLESS_COST: f32 = 3.0;
/// For a cell of a regrown part that is copied from its own place. That fits best, but is nothing new.
const UNCHANGED_COST: f32 = 3.0;
/// A copy from up to this many cells away counts as one from its own place.
const UNCHANGED_REACH: i32 = 4;
/// Costs are remembered in a table of two to the power of this many entries.
const MEMO_BITS: u32 = 16;

/// The costs around one cell: its four sides in the order of `STEPS`, then its corners in reading
/// order.
pub type Costs = [u8; 8];

/// Remembers the cost of recent seams, since most recur.
struct Memo(Vec<(u64, u8)>);

impl Memo {
    fn new() -> Self {
        Self(vec![(u64::MAX, 0); 1 << MEMO_BITS])
    }

    #[inline]
    fn get(&mut self, key: u64, cost: impl FnOnce() -> u8) -> u8 {
        let entry = &mut self.0[(scrambled(key) >> (64 - MEMO_BITS)) as usize];
        if entry.0 != key {
            *entry = (key, cost());
        }
        entry.1
    }
}

/// Fibonacci hashing: every bit of the key reaches the high bits of the result.
#[inline]
pub fn scrambled(key: u64) -> u64 {
    key.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

pub struct Canvas<'a> {
    pub source: &'a Source,
    pub seams: &'a Seams,
    pub request: &'a Request<'a>,
    pub size: Place,
    pub origins: Vec<Origin>,
    /// The courses that the cells must keep.
    pub courses: Option<Laid<'a>>,
    /// Whether neighbours that the rules forbid cost extra.
    pub obeys_rules: bool,
    /// How many cells other than ground each patch has given.
    copied: AHashMap<Patch, f32>,
    between: Memo,
    corners: Memo,
}

impl<'a> Canvas<'a> {
    pub fn new(source: &'a Source, seams: &'a Seams, request: &'a Request<'a>) -> Self {
        Self {
            source,
            seams,
            request,
            size: [0, 1].map(|axis| request.lattice.size[axis] as i32),
            origins: vec![BARE; request.lattice.cells()],
            courses: None,
            obeys_rules: true,
            copied: AHashMap::new(),
            between: Memo::new(),
            corners: Memo::new(),
        }
    }

    /// The cell at a place, unless that is beyond an edge that does not wrap.
    #[inline]
    pub fn cell(&self, [x, y]: Place) -> Option<usize> {
        let lattice = &self.request.lattice;
        Some(
            lattice.coordinate(1, y as isize)? * lattice.size[0]
                + lattice.coordinate(0, x as isize)?,
        )
    }

    #[inline]
    pub fn state(&self, cell: usize) -> State {
        self.source.state(self.origins[cell])
    }

    /// Notes that a place has gained the copy of an origin, or with a `change` of -1 lost it.
    pub fn count_copy(&mut self, at: Place, origin: Origin, change: f32) {
        if self.source.state(origin) != self.source.ground {
            let at = [0, 1].map(|axis| at[axis].rem_euclid(self.size[axis]));
            *self.copied.entry(self.source.patch(origin, at)).or_default() += change;
        }
    }

    /// Returns what it costs to copy one more cell of each state with a patch.
    pub fn toll(&self, patch: Patch) -> impl Fn(State) -> f32 + use<'a> {
        let (source, request) = (self.source, self.request);
        let sample_cells = source.origins().len();
        let drawn = (sample_cells - source.count(source.ground)).max(1) as f32;
        let share = self.copied.get(&patch).map_or(0.0, |cells| cells / drawn);
        let room = (self.origins.len() as f32 / (ROOMY * sample_cells as f32)).min(1.0);
        let for_copying = COPY_COST * (share / room - FREE_SHARE).max(0.0);
        let is_flush = (0..2).any(|axis| {
            let far = patch.sheet.size[axis] - self.size[axis];
            !request.lattice.wrap[axis] && [0, far].contains(&patch.shift[axis])
        });
        let for_endless = if is_flush || self.courses.is_some() { 0.0 } else { ENDLESS_COST };
        let is_in_place = request.regrows
            && patch.shift.iter().all(|shift| shift.abs() <= UNCHANGED_REACH)
            && patch.sheet == source.sheets[0];
        let for_patch = for_copying + if is_in_place { UNCHANGED_COST } else { 0.0 };
        move |state| match state == source.ground {
            true => 0.0,
            false => for_patch + for_endless * f32::from(request.is_endless[usize::from(state)]),
        }
    }

    /// Whether the demands and the courses let a cell hold a state. A demand overrules a course.
    #[inline]
    pub fn allows(&self, cell: usize, state: State) -> bool {
        let demands = self.request.demands;
        demands.allow(cell, state)
            && (demands.suit_sketch(cell, state) || demands.fixed(cell).is_some())
            && self.courses.as_ref().is_none_or(|courses| {
                courses.allow(cell, state) || !demands.allow(cell, courses.state(cell))
            })
    }

    /// The cost of `next` one step along `axis` from `origin`.
    #[inline]
    pub fn between(&mut self, origin: Origin, axis: usize, next: Origin) -> u8 {
        if self.source.continues(origin, axis, next) {
            return 0;
        }
        let (direction, classes) = (2 * axis, &self.seams.classes);
        let own = u64::from(classes[direction][origin as usize]);
        let other = u64::from(classes[direction + 1][next as usize]);
        let key = own << 33 | other << 1 | axis as u64;
        self.between.get(key, || {
            let (state, next_state) = (self.source.state(origin), self.source.state(next));
            match self.obeys_rules && !self.request.rules.allows(state, direction, next_state) {
                true => ILLEGAL_COST,
                false => self.seams.between(origin, direction, next),
            }
        })
    }

    /// The cost of four origins that meet, in reading order. Window rules see to corners themselves.
    #[inline]
    pub fn corner(&mut self, origins @ [a, b, c, d]: [Origin; 4]) -> u8 {
        let source = self.source;
        let is_drawn = source.continues(a, 1, c) && source.continues(a, 0, b) && d == c + 1;
        if is_drawn || (self.obeys_rules && !self.request.has_pair_rules) {
            return 0;
        }
        let states = origins.map(|origin| self.source.state(origin));
        let key = states.iter().fold(0, |key, &state| key << 16 | u64::from(state));
        self.corners.get(key, || self.seams.corner(states))
    }

    /// The origins of a cell and its eight neighbours, row by row.
    #[inline]
    pub fn window(&self, at @ [x, y]: Place) -> [Origin; 9] {
        let ([width, height], mut window) = (self.size, [BARE; 9]);
        if x > 0 && y > 0 && x + 1 < width && y + 1 < height {
            for (row, y) in window.chunks_exact_mut(3).zip(y - 1..) {
                row.copy_from_slice(&self.origins[(y * width + x - 1) as usize..][..3]);
            }
        } else {
            for (origin, near) in window.iter_mut().zip(around(at, 1)) {
                *origin = self.cell(near).map_or(BARE, |cell| self.origins[cell]);
            }
        }
        window
    }

    /// The costs around the middle of a window of a canvas that has no bare cells.
    #[inline]
    pub fn costs(&mut self, window: &[Origin; 9]) -> Costs {
        let (own, mut costs) = (window[4], [0; 8]);
        for (direction, step) in STEPS.into_iter().enumerate() {
            let [x, y] = moved([1, 1], step);
            costs[direction] = match window[(3 * y + x) as usize] {
                BARE => self.seams.edges[own as usize][direction],
                next if direction % 2 == 0 => self.between(own, direction / 2, next),
                next => self.between(next, direction / 2, own),
            };
        }
        for (cost, first) in costs[4..].iter_mut().zip([0, 1, 3, 4]) {
            let corner = [window[first], window[first + 1], window[first + 3], window[first + 4]];
            if corner[0] != BARE && corner[3] != BARE {
                *cost = self.corner(corner);
            }
        }
        costs
    }
}
