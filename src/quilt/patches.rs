//! Fills the canvas with square patches of the samples, in reading order.
//! Each is the best of some candidates: it agrees with the cells around it, and brings what
//! the output lacks so far.

use ahash::AHashSet;

use super::canvas::{BARE, Canvas, scrambled};
use super::source::{Origin, Patch, Place, moved, places};
use crate::error::Error;
use crate::solver::{Random, State};

/// A patch's side as a share of the sample's, and its bounds. Larger patches leave fewer seams, but
/// recombine less.
const SIDE_SHARE: f32 = 0.3;
const MIN_SIDE: usize = 6;
const MAX_SIDE: usize = 12;
/// A patch is compared with the cells this far around its block.
const OVERLAP: i32 = 3;
/// The patches proposed for a block. More find little that is better.
const CANDIDATES: usize = 400;
/// A random cost up to this breaks ties. The first block gets more, or every output would start with
/// the sample's own corner.
const NOISE: f32 = 6.0;
const FIRST_NOISE: f32 = 100.0;
/// For each time that a cell of the samples has been copied more often than the average one.
const OVERUSE_COST: f32 = 0.25;
/// For a cell that will have to be replaced, because a course or a limit rules its state out.
const MISS_COST: f32 = 1.5;
/// How much the cost of an edge counts beside that of the overlap.
const EDGE_WEIGHT: f32 = 0.7;

/// The side of a patch for samples of this side. The usual likeness is 3.
pub fn side(sample_side: usize, likeness: u8) -> usize {
    let usual = ((sample_side as f32 * SIDE_SHARE) as usize).clamp(MIN_SIDE, MAX_SIDE);
    (usual * (usize::from(likeness) + 1) / 4).min(sample_side * 2 / 3)
}

/// `is_course` marks the states that must not be sought for the sake of the mix. It may be empty.
pub fn fill(
    canvas: &mut Canvas,
    side: usize,
    is_course: &[bool],
    random: &mut Random,
) -> Result<(), Error> {
    let (size, request) = (canvas.size, canvas.request);
    let counts = size.map(|length| (length as usize).div_ceil(side) as i32);
    let corner = |block: Place| {
        [0, 1].map(|axis| {
            (i64::from(block[axis]) * i64::from(size[axis]) / i64::from(counts[axis])) as i32
        })
    };
    let mut filler = Filler::new(canvas, is_course);
    for block in places([0; 2], counts) {
        let work = filler.fill(canvas, corner(block), corner(moved(block, [1, 1])), random);
        request.monitor.note(work as u64)?;
    }
    Ok(())
}

/// A box of the output, and what its patch must agree with.
struct Block {
    low: Place,
    high: Place,
    /// The filled cells around it.
    ring: Vec<(Place, Origin)>,
    /// The cells in and around it that a course, a limit or a sketch has a say in.
    steered: Vec<(Place, usize)>,
    /// For each direction, whether the output ends there.
    ends: [bool; 4],
}

struct Filler<'a> {
    is_course: &'a [bool],
    /// For each state, bytes that stand for its layers, so that two are quick to compare.
    signatures: Vec<u64>,
    /// How many cells are filled, and how many of them with each state and from each origin.
    filled: f32,
    state_uses: Vec<f32>,
    origin_uses: Vec<f32>,
    /// What one more cell of each state costs.
    prices: Vec<f32>,
    /// The candidates for the current block so far.
    tried: AHashSet<Patch>,
}

impl<'a> Filler<'a> {
    fn new(canvas: &Canvas, is_course: &'a [bool]) -> Self {
        let layers = &canvas.seams.layers;
        let signature = |stack: &Vec<u32>| {
            // Terrain counts twice, since healing can move a seam round a thing but not round a road.
            let tiles = stack.iter().zip(layers).flat_map(|(&tile, layer)| {
                std::iter::repeat_n(tile, if layer.is_sparse { 1 } else { 2 })
            });
            tiles.fold(0u64, |bytes, tile| bytes.rotate_left(8) ^ scrambled(tile.into()) >> 56)
        };
        let states = canvas.seams.stacks.len();
        Self {
            is_course,
            signatures: canvas.seams.stacks.iter().map(signature).collect(),
            filled: 0.0,
            state_uses: vec![0.0; states],
            origin_uses: vec![0.0; canvas.source.origins().len()],
            prices: vec![0.0; states],
            tried: AHashSet::new(),
        }
    }

    /// Fills one box, and returns the work that it took.
    fn fill(&mut self, canvas: &mut Canvas, low: Place, high: Place, random: &mut Random) -> usize {
        let (source, demands) = (canvas.source, canvas.request.demands);
        let block = Block::new(canvas, low, high);
        let cells: Vec<(Place, usize)> =
            places(low, high).filter_map(|at| Some((at, canvas.cell(at)?))).collect();
        let is_drawn = block.steered.len() >= cells.len()
            && block.steered.iter().all(|&(_, cell)| demands.fixed(cell).is_some());
        let candidates = if is_drawn { 0 } else { CANDIDATES };
        self.set_prices(canvas);
        self.tried.clear();
        let mut best: (f32, Option<Patch>) = (f32::MAX, None);
        for _ in 0..candidates {
            let Some(patch) = block.candidate(canvas, random) else { continue };
            if !self.tried.insert(patch) {
                continue;
            }
            let noise = random.fraction() * if block.ring.is_empty() { FIRST_NOISE } else { NOISE };
            let cost = noise + self.cost(canvas, &block, patch, best.0 - noise);
            if cost < best.0 {
                best = (cost, Some(patch));
            }
        }
        for &(at, cell) in &cells {
            let copied = best.1.and_then(|patch| patch.origin(at));
            let origin = copied.filter(|&origin| canvas.allows(cell, source.state(origin)));
            let origin = origin.unwrap_or_else(|| stand_in(canvas, cell, random));
            canvas.origins[cell] = origin;
            self.state_uses[usize::from(source.state(origin))] += 1.0;
            self.origin_uses[origin as usize] += 1.0;
            canvas.count_copy(at, origin, 1.0);
        }
        self.filled += cells.len() as f32;
        (1 + candidates / 16) * cells.len()
    }

    /// A state's price is its excess so far, in units of the excess that chance would give.
    fn set_prices(&mut self, canvas: &Canvas) {
        let sample_cells = self.origin_uses.len() as f32;
        let spread = (sample_cells * (self.filled + sample_cells)).sqrt();
        for (state, &share) in canvas.request.shares.iter().enumerate() {
            let excess = self.state_uses[state] - share * self.filled;
            let lowest = if self.is_course.get(state) == Some(&true) { 0.0 } else { -1.0 };
            self.prices[state] = match share > 0.0 {
                true => (excess / (share * spread)).clamp(lowest, 1.0),
                false => 1.0,
            };
        }
    }

    /// Returns what a patch costs in a block, or any sum above `bound` once that is certain.
    fn cost(&self, canvas: &Canvas, block: &Block, patch: Patch, bound: f32) -> f32 {
        let (source, toll, mut cost) = (canvas.source, canvas.toll(patch), 0.0);
        let origin_at = |at: Place| patch.sheet.nearest(moved(at, patch.shift));
        let fair_uses = self.filled / self.origin_uses.len() as f32;
        // Every other row and column is enough to price a patch.
        for y in (block.low[1]..block.high[1]).step_by(2) {
            for x in (block.low[0]..block.high[0]).step_by(2) {
                let origin = origin_at([x, y]);
                let state = source.state(origin);
                cost += 4.0 * (self.prices[usize::from(state)] + toll(state));
                if state != source.ground {
                    let overuse = self.origin_uses[origin as usize] - fair_uses;
                    cost += 4.0 * OVERUSE_COST * overuse.clamp(-1.0, 3.0);
                }
            }
        }
        for &(at, origin) in &block.ring {
            let [a, b] = [origin, origin_at(at)].map(|origin| usize::from(source.state(origin)));
            cost += different_bytes(self.signatures[a], self.signatures[b]) as f32;
            if cost > bound {
                return cost;
            }
        }
        for &(at, cell) in &block.steered {
            let state = source.state(origin_at(at));
            cost += canvas.request.demands.cost(cell, state);
            cost += if canvas.allows(cell, state) { 0.0 } else { MISS_COST };
            if cost > bound {
                return cost;
            }
        }
        for direction in (0..4).filter(|&direction| block.ends[direction]) {
            let (axis, mut low, mut high) = (direction / 2, block.low, block.high);
            low[axis] = if direction % 2 == 0 { high[axis] - 1 } else { low[axis] };
            high[axis] = low[axis] + 1;
            let edge = |at| f32::from(canvas.seams.edges[origin_at(at) as usize][direction]);
            cost += EDGE_WEIGHT * places(low, high).map(edge).sum::<f32>();
        }
        cost
    }
}

impl Block {
    fn new(canvas: &Canvas, low: Place, high: Place) -> Self {
        let demands = canvas.request.demands;
        let is_steered =
            canvas.courses.is_some() || !demands.set_of.is_empty() || !demands.paints.is_empty();
        let (mut ring, mut steered) = (Vec::new(), Vec::new());
        let overlap = OVERLAP;
        for at in places(moved(low, [-overlap; 2]), moved(high, [overlap; 2])) {
            match canvas.cell(at) {
                Some(cell) if canvas.origins[cell] != BARE => ring.push((at, canvas.origins[cell])),
                Some(cell) if is_steered => steered.push((at, cell)),
                _ => {}
            }
        }
        let beyond =
            [[high[0], low[1]], [low[0] - 1, low[1]], [low[0], high[1]], [low[0], low[1] - 1]];
        Self { low, high, ring, steered, ends: beyond.map(|at| canvas.cell(at).is_none()) }
    }

    /// Proposes a patch that covers the block. Most agree with some cell that is known already.
    fn candidate(&self, canvas: &Canvas, random: &mut Random) -> Option<Patch> {
        let source = canvas.source;
        let anywhere = |random: &mut Random| random.below(source.origins().len()) as Origin;
        let known = random.below(self.ring.len() + self.steered.len() / 4 + 1);
        let (at, origin) = match self.ring.get(known) {
            Some(&known) => known,
            None => match self.steered.get(random.below(self.steered.len())) {
                Some(&(at, cell)) => (at, stand_in(canvas, cell, random)),
                None => (self.low, anywhere(random)),
            },
        };
        let origin = match random.below(8) {
            0 => origin,
            1 | 2 => anywhere(random),
            _ => source.any_with(source.state(origin), random)?,
        };
        let mut patch = source.patch(origin, at);
        for axis in 0..2 {
            let (first, last) = (-self.low[axis], patch.sheet.size[axis] - self.high[axis]);
            patch.shift[axis] = match [self.ends[2 * axis], self.ends[2 * axis + 1]] {
                _ if last < first => return None,
                [true, _] if random.below(2) == 0 => last,
                [_, true] if random.below(2) == 0 => first,
                _ => patch.shift[axis].clamp(first, last),
            };
        }
        Some(patch)
    }
}

/// Picks an origin for a cell by what is asked of that cell alone.
fn stand_in(canvas: &Canvas, cell: usize, random: &mut Random) -> Origin {
    let (source, demands) = (canvas.source, canvas.request.demands);
    let laid = canvas.courses.as_ref().map_or(source.ground, |courses| courses.state(cell));
    let state = match demands.fixed(cell) {
        Some(state) => state,
        None if canvas.allows(cell, laid) => laid,
        None => {
            let states =
                (0..source.origins_of.len() as State).filter(|&it| demands.allow(cell, it));
            let rank = |&state: &State| (canvas.allows(cell, state), source.count(state));
            states.max_by_key(rank).unwrap_or(laid)
        }
    };
    source.any_with(state, random).unwrap_or(0)
}

#[inline]
fn different_bytes(a: u64, b: u64) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    let bits = a ^ b;
    // Adding 127 to the low seven bits of a byte carries into its top bit unless they are all 0.
    let tops = (bits | ((bits & (127 * ONES)) + 127 * ONES)) >> 7 & ONES;
    tops.wrapping_mul(ONES) >> 56
}
