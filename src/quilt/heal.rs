//! Moves seams to where they cost less.
//!
//! A move lays a patch over a flaw, and grows it one cell at a time, always across its dearest seam.
//! So it takes in the whole of each thing that it cuts, and stops on open ground. The patch is then
//! shrunk to the size at which the canvas cost least, which may be nothing.

use std::collections::VecDeque;

use super::canvas::{Canvas, Costs};
use super::source::{Origin, Patch, Place, around, moved, places};
use crate::error::Error;
use crate::solver::{Random, State};

/// How often healing goes over all flaws, unless its work runs out.
const ROUNDS: usize = 40;
/// A smaller output gets as much work as one with this many cells.
const MIN_WORK_CELLS: usize = 12_000;
/// A flaw of this cost is tried in every round, and a cheaper one less often.
const SURE_COST: usize = 100;
/// A patch starts as a square that reaches up to this far from the flaw.
const MAX_RADIUS: usize = 2;
/// The patches that are compared at a glance for each one that is grown.
const PROPOSALS: usize = 4;
/// A patch stops growing at this size, or once it costs this much more than at its best.
const MAX_CELLS: usize = 400;
const MAX_LOSS: f32 = 400.0;
/// A move that gains nothing is taken too, so that a flaw can wander to where it can be healed.
const TOLERANCE: f32 = 0.02;
/// The most that a cell costs for a state that is too common, or gains for one that is too rare.
const MAX_PRICE: f32 = 2.0;
/// For each cell of a course. It is so small that no move gains by breaking one.
const COURSE_PRICE: f32 = 0.04;
/// The queue has a bucket for each cost below this. The first cells of a patch go into the last.
const BUCKETS: usize = 64;

/// What healing aims at, besides cheap seams.
#[derive(Clone, Copy)]
pub enum Aim<'a> {
    /// The request's shares of the states.
    Mix,
    /// Fewer cells of the marked states, so that a course that cannot go on draws back to its start.
    Fewer(&'a [bool]),
}

pub fn heal(canvas: &mut Canvas, aim: Aim, random: &mut Random) -> Result<(), Error> {
    let (request, cells) = (canvas.request, canvas.origins.len());
    let mut healer = Healer::new(canvas, aim);
    let mut work_left = request.effort * cells.max(MIN_WORK_CELLS);
    let mut flaws: Vec<(Place, u32)> = Vec::new();
    for round in 0..ROUNDS {
        // New flaws appear only near old ones, so it is enough to look everywhere now and then.
        if round % 4 == 0 {
            flaws.clear();
            for y in 0..canvas.size[1] {
                let row = places([0, y], [canvas.size[0], y + 1]);
                flaws.extend(row.map(|at| (at, flaw(canvas, at))).filter(|flaw| flaw.1 > 0));
                request.monitor.note(canvas.size[0] as u64)?;
            }
            random.shuffle(&mut flaws);
        }
        for &(at, cost) in &flaws {
            if random.below(SURE_COST) >= cost as usize || flaw(canvas, at) == 0 {
                continue;
            }
            let radius = random.below(MAX_RADIUS + 1) as i32;
            let Some(patch) = propose(canvas, at, radius, random) else { continue };
            let work = healer.try_patch(canvas, patch, at, radius);
            request.monitor.note(work as u64)?;
            match work_left.checked_sub(work) {
                Some(left) => work_left = left,
                None => return Ok(()),
            }
        }
    }
    Ok(())
}

fn total(costs: Costs) -> u32 {
    costs.into_iter().map(u32::from).sum()
}

/// The cost around a cell, or 0 if the cell cannot change.
pub fn flaw(canvas: &mut Canvas, at: Place) -> u32 {
    if canvas.cell(at).is_none_or(|cell| canvas.request.demands.fixed(cell).is_some()) {
        return 0;
    }
    total(canvas.costs(&canvas.window(at)))
}

/// Proposes a patch for a flaw: one that lies nearby already, or one that agrees with the cells
/// around the flaw.
fn propose(canvas: &Canvas, at: Place, radius: i32, random: &mut Random) -> Option<Patch> {
    let (source, reach) = (canvas.source, radius + 2);
    let own = canvas.origins[canvas.cell(at)?];
    let is_new = |patch: &Patch| patch.origin(at).is_some_and(|origin| origin != own);
    let nearby = |random: &mut Random| {
        let near = at.map(|along| along - reach + random.below(2 * reach as usize + 1) as i32);
        Some((near, canvas.origins[canvas.cell(near)?]))
    };
    if random.below(3) == 0 {
        return nearby(random).map(|(near, origin)| source.patch(origin, near)).filter(is_new);
    }
    let similar = |_| {
        // A rare state says more about where a patch must lie, unless it occurs only once.
        let rarity = |known: &(Place, Origin)| source.count(source.state(known.1)).wrapping_sub(2);
        let (near, origin) =
            [nearby(random), nearby(random)].into_iter().flatten().min_by_key(rarity)?;
        Some(source.patch(source.any_with(source.state(origin), random)?, near))
    };
    let misses = |patch: &Patch| {
        let ring =
            (-reach..reach).flat_map(|i| [[i, -reach], [reach, i], [-i, reach], [-reach, -i]]);
        let differs = |&near: &Place| {
            let state = patch.origin(near).map(|origin| source.state(origin));
            canvas.cell(near).is_some_and(|cell| state != Some(canvas.state(cell)))
        };
        ring.map(|step| moved(at, step)).filter(differs).count()
    };
    (0..PROPOSALS).filter_map(similar).filter(is_new).min_by_key(misses)
}

struct Healer<'a> {
    aim: Aim<'a>,
    /// For each state, how many more cells hold it than should, and what each such cell adds to its
    /// price.
    excess: Vec<f32>,
    steepness: Vec<f32>,
    /// The cells of the growing patch in order, each with the origin that it had before.
    taken: Vec<(Place, usize, Origin)>,
    is_taken: Vec<bool>,
    /// The places beside the patch, by the cost of their seam with it.
    queue: [VecDeque<Place>; BUCKETS],
    /// One bit for each bucket that holds places.
    waiting: u64,
}

impl<'a> Healer<'a> {
    fn new(canvas: &Canvas, aim: Aim<'a>) -> Self {
        let (cells, shares) = (canvas.origins.len(), canvas.request.shares);
        let mut counts = vec![0u32; shares.len()];
        (0..cells).for_each(|cell| counts[usize::from(canvas.state(cell))] += 1);
        let rarest = 1.0 / canvas.source.origins().len() as f32;
        Self {
            aim,
            excess: counts
                .iter()
                .zip(shares)
                .map(|(&n, share)| n as f32 - share * cells as f32)
                .collect(),
            steepness: shares.iter().map(|share| 1.0 / ((share + rarest) * cells as f32)).collect(),
            taken: Vec::new(),
            is_taken: vec![false; cells],
            queue: std::array::from_fn(|_| Default::default()),
            waiting: 0,
        }
    }

    /// Counts one cell more or less of a state, and returns the price of that state.
    #[inline]
    fn count(&mut self, state: State, change: f32) -> f32 {
        let state = usize::from(state);
        self.excess[state] += change;
        match self.aim {
            Aim::Fewer(is_marked) => COURSE_PRICE * f32::from(is_marked[state]),
            Aim::Mix => {
                let excess = self.excess[state] - change / 2.0;
                MAX_PRICE * (excess * self.steepness[state]).clamp(-1.0, 1.0)
            }
        }
    }

    /// Gives a cell another origin, and returns what that adds to the cost, apart from the seams.
    #[inline]
    fn set(&mut self, canvas: &mut Canvas, cell: usize, origin: Origin) -> f32 {
        let (old, new) = (canvas.state(cell), canvas.source.state(origin));
        canvas.origins[cell] = origin;
        if old == new {
            return 0.0;
        }
        let demands = canvas.request.demands;
        self.count(new, 1.0) - self.count(old, -1.0) + demands.cost(cell, new)
            - demands.cost(cell, old)
    }

    #[inline]
    fn push(&mut self, at: Place, cost: u8) {
        if cost > 0 {
            let bucket = usize::from(cost).min(BUCKETS - 1);
            self.queue[bucket].push_back(at);
            self.waiting |= 1 << bucket;
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<Place> {
        let bucket = self.waiting.checked_ilog2()? as usize;
        let at = self.queue[bucket].pop_front();
        self.waiting ^= u64::from(self.queue[bucket].is_empty()) << bucket;
        at
    }

    /// Makes one move, starting with the cells within `radius` of a place. Returns the work done.
    fn try_patch(&mut self, canvas: &mut Canvas, patch: Patch, start: Place, radius: i32) -> usize {
        around(start, radius).for_each(|at| self.push(at, u8::MAX));
        let toll = canvas.toll(patch);
        let mut first_cells = self.queue[BUCKETS - 1].len();
        let (mut change, mut best) = (0.0, (TOLERANCE, 0));
        while let Some(at) = self.pop() {
            let is_first = first_cells > 0;
            first_cells -= usize::from(is_first);
            let (Some(cell), Some(origin)) = (canvas.cell(at), patch.origin(at)) else { continue };
            if self.is_taken[cell] || !canvas.allows(cell, canvas.source.state(origin)) {
                continue;
            }
            let mut window = canvas.window(at);
            let before = total(canvas.costs(&window));
            if before == 0 && !is_first {
                continue;
            }
            window[4] = origin;
            let after = canvas.costs(&window);
            self.is_taken[cell] = true;
            self.taken.push((at, cell, canvas.origins[cell]));
            let state = canvas.source.state(origin);
            if state != canvas.state(cell) && matches!(self.aim, Aim::Mix) {
                change += toll(state);
            }
            change += self.set(canvas, cell, origin) + total(after) as f32 - before as f32;
            if first_cells == 0 && change < best.0 {
                best = (change, self.taken.len());
            }
            if self.taken.len() >= MAX_CELLS || (first_cells == 0 && change > best.0 + MAX_LOSS) {
                break;
            }
            let [right, left, down, up, up_left, up_right, down_left, down_right] = after;
            self.push(moved(at, [1, 0]), right + up_right.max(down_right));
            self.push(moved(at, [-1, 0]), left + up_left.max(down_left));
            self.push(moved(at, [0, 1]), down + down_left.max(down_right));
            self.push(moved(at, [0, -1]), up + up_left.max(up_right));
            for (step, cost) in [[-1, -1], [1, -1], [-1, 1], [1, 1]].into_iter().zip(&after[4..]) {
                self.push(moved(at, step), cost / 2);
            }
        }
        self.queue.iter_mut().for_each(|bucket| bucket.clear());
        self.waiting = 0;
        let work = 1 + self.taken.len();
        while let Some((at, cell, origin)) = self.taken.pop() {
            self.is_taken[cell] = false;
            if self.taken.len() >= best.1 {
                self.set(canvas, cell, origin);
            } else {
                canvas.count_copy(at, origin, -1.0);
                canvas.count_copy(at, canvas.origins[cell], 1.0);
            }
        }
        work
    }
}
