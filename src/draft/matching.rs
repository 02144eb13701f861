//! The hot loop: each patch of a block in turn becomes the one that its neighbours agree with most.
//!
//! Patches are compared in integers and priced with basic IEEE operations, so every CPU chooses alike.

use std::ops::Range;

use multiversion::multiversion;

use super::canvas::{Canvas, LANES};
use super::layout::Zones;
use super::quota::Quota;
use super::scale::Origin;
use crate::distance::squared_distance;
use crate::solver::{MAX_CHANNELS, Random};

type Sketched<'a> = &'a dyn Fn([i64; 2]) -> Option<&'a [u8]>;

/// What one pass does to each block.
pub struct Matching<'a> {
    pub rounds: usize,
    /// Patches drawn at random for each one that is reconsidered.
    pub draws: usize,
    pub quota: Option<&'a Quota>,
    /// What a lot costs once it has had its share, as a part of the samples' spread.
    pub price: f32,
    /// The biome that the patch at this start must come from, if any.
    pub zone: &'a dyn Fn([i64; 2]) -> Option<(u8, &'a Zones)>,
    /// How much each origin lacks of what is sketched at this start, and the cost of one step of that.
    pub sketched: Option<(Sketched<'a>, f32)>,
    /// The nearest origin that the patch at this start may have.
    pub confine: Option<&'a dyn Fn([i64; 2], Origin) -> Origin>,
}

/// What the user wants a cell of the canvas to look like.
pub struct Pull {
    pub cell: usize,
    pub vector: [u8; MAX_CHANNELS],
    /// From 0 to 1, against the patches.
    pub strength: f32,
}

/// Improves the patches in `free`. The others on the canvas stay, and are what those must fit.
#[multiversion(targets("x86_64+avx2"))]
pub fn improve(
    matching: &Matching,
    canvas: &mut Canvas,
    free: &[Range<usize>; 2],
    pulls: &[Pull],
    random: &mut Random,
) {
    let scale = canvas.scale;
    let patches: Vec<[usize; 2]> =
        free[1].clone().flat_map(|row| free[0].clone().map(move |column| [column, row])).collect();
    let consensus = Consensus::new(canvas, pulls);
    let pulled = pulls.iter().map(|pull| pull.strength).sum::<f32>() / canvas.counts.len() as f32;
    let start = |canvas: &Canvas, patch: [usize; 2]| {
        [0, 1].map(|axis| canvas.corner[axis] + canvas.starts[axis][patch[axis]] as i64)
    };
    let lacks =
        |start: [i64; 2]| matching.sketched.and_then(|(lacks, cost)| Some((lacks(start)?, cost)));
    let sketched = patches.iter().filter(|&&patch| lacks(start(canvas, patch)).is_some()).count();
    // The mix must give way to what the user asks for.
    let asked = pulled + sketched as f32 / patches.len() as f32;
    let mut market = Market::new(matching, (1.0 - 2.0 * asked).max(0.05), patches.len());
    for &patch in &patches {
        market.book(scale.number(canvas.origins[canvas.index(patch)]), 1.0);
    }
    let mut wanted = vec![0; scale.row_bytes() * scale.side[1]];
    let mut candidates = Vec::new();
    let mut order = patches;
    for _ in 0..matching.rounds {
        random.shuffle(&mut order);
        for &patch in &order {
            let present = canvas.origins[canvas.index(patch)];
            market.book(scale.number(present), -1.0);
            consensus.without(canvas, patch, &mut wanted);
            propose(canvas, patch, matching.draws, random, &mut candidates);
            let start = start(canvas, patch);
            if let Some((biome, zones)) = (matching.zone)(start) {
                let patches = &zones.patches[usize::from(biome)];
                for origin in &mut candidates {
                    if zones.of_patch[scale.number(*origin)] != biome {
                        *origin = scale.origin(patches[random.below(patches.len())] as usize);
                    }
                }
            }
            if let Some(confine) = matching.confine {
                candidates.iter_mut().for_each(|origin| *origin = confine(start, *origin));
            }
            let mut best = (f32::INFINITY, present);
            let lacks = lacks(start);
            for &origin in &candidates {
                let number = scale.number(origin);
                let price = market.price(number)
                    + lacks.map_or(0.0, |(lacks, cost)| f32::from(lacks[number]) * cost);
                if price < best.0 {
                    let cost = price + squared_distance(&wanted, scale.patch(origin)) as f32;
                    best = if cost < best.0 { (cost, origin) } else { best };
                }
            }
            market.book(scale.number(best.1), 1.0);
            if best.1 != present {
                canvas.replace(patch, best.1);
            }
        }
    }
}

/// The patch's own origin, those that continue its neighbours, one close by, and some from anywhere.
#[inline(always)]
fn propose(
    canvas: &Canvas,
    patch: [usize; 2],
    draws: usize,
    random: &mut Random,
    candidates: &mut Vec<Origin>,
) {
    let (scale, starts) = (canvas.scale, &canvas.starts);
    let present = canvas.origins[canvas.index(patch)];
    candidates.clear();
    candidates.push(present);
    let around =
        |axis: usize| patch[axis].saturating_sub(1)..starts[axis].len().min(patch[axis] + 2);
    for row in around(1) {
        for column in around(0) {
            let step = |axis: usize, from: usize| {
                starts[axis][patch[axis]] as i32 - starts[axis][from] as i32
            };
            let origin = canvas.origins[canvas.index([column, row])];
            let origin = scale.moved(origin, [step(0, column), step(1, row)]);
            if !candidates.contains(&origin) {
                candidates.push(origin);
            }
        }
    }
    let nudge = random.below(9) as i32;
    candidates.push(scale.moved(present, [nudge % 3 - 1, nudge / 3 - 1]));
    candidates.extend((0..draws).map(|_| scale.origin(random.below(scale.patches))));
}

/// Turns the canvas's sums into what one patch should look like: `offset + (sum - own) * scale`.
struct Consensus {
    /// In 65,536ths, for each channel of each cell.
    scales: Vec<u16>,
    offsets: Vec<u8>,
}

impl Consensus {
    #[inline(always)]
    fn new(canvas: &Canvas, pulls: &[Pull]) -> Self {
        let channels = canvas.scale.channels;
        let mut scales = Vec::with_capacity(canvas.sums.len());
        let mut offsets = vec![0; canvas.sums.len()];
        for (cell, &count) in canvas.counts.iter().enumerate() {
            scales.extend(std::iter::repeat_n(u16::MAX / (count - 1).max(1), channels));
            // A patch that is alone on a cell is held to what it began with.
            if count == 1 {
                let range = cell * channels..(cell + 1) * channels;
                range.for_each(|lane| offsets[lane] = canvas.sums[lane] as u8);
            }
        }
        for pull in pulls {
            for (lane, &vector) in (pull.cell * channels..).zip(&pull.vector[..channels]) {
                let kept = 1.0 - pull.strength;
                scales[lane] = (f32::from(scales[lane]) * kept) as u16;
                offsets[lane] =
                    (f32::from(offsets[lane]) * kept + f32::from(vector) * pull.strength) as u8;
            }
        }
        Self { scales, offsets }
    }

    /// What the other patches show where this one lies.
    #[inline(always)]
    fn without(&self, canvas: &Canvas, patch: [usize; 2], wanted: &mut [u8]) {
        let (scale, bytes) = (canvas.scale, canvas.scale.row_bytes());
        let own = scale.patch(canvas.origins[canvas.index(patch)]).chunks_exact(bytes);
        for (y, (wanted, own)) in wanted.chunks_exact_mut(bytes).zip(own).enumerate() {
            let start = canvas.cell(patch, y) * scale.channels;
            let sums = canvas.sums[start..][..bytes].as_chunks::<LANES>().0;
            let scales = self.scales[start..][..bytes].as_chunks::<LANES>().0;
            let offsets = self.offsets[start..][..bytes].as_chunks::<LANES>().0;
            let own = own.as_chunks::<LANES>().0;
            for (chunk, wanted) in wanted.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let (sums, scales, offsets, own) =
                    (sums[chunk], scales[chunk], offsets[chunk], own[chunk]);
                let mut bytes = [0; LANES];
                for lane in 0..LANES {
                    let others = sums[lane].wrapping_sub(own[lane].into()).wrapping_add(1);
                    let mean = (u32::from(others) * u32::from(scales[lane])) >> 16;
                    bytes[lane] = (mean as u8).saturating_add(offsets[lane]);
                }
                *wanted = bytes;
            }
        }
    }
}

/// The price of each lot within one block.
struct Market<'a> {
    lots: &'a [u32],
    /// How much more than its share each lot is used, and what one more use adds to its price.
    uses: Vec<(f32, f32)>,
}

impl<'a> Market<'a> {
    fn new(matching: &Matching<'a>, weight: f32, patches: usize) -> Self {
        let Some(quota) = matching.quota else { return Self { lots: &[], uses: Vec::new() } };
        // A block with fewer patches than there are lots cannot use them all.
        let patches = patches.max(quota.shares.len()) as f32;
        let rise = |(share, stake): (&f32, &f32)| {
            (0.5 - share * patches, matching.price * weight * stake / (share * patches))
        };
        Self { lots: &quota.lots, uses: quota.shares.iter().zip(&quota.stakes).map(rise).collect() }
    }

    #[inline(always)]
    fn book(&mut self, patch: usize, uses: f32) {
        if let Some(&lot) = self.lots.get(patch) {
            self.uses[lot as usize].0 += uses;
        }
    }

    #[inline(always)]
    fn price(&self, patch: usize) -> f32 {
        self.lots
            .get(patch)
            .map_or(0.0, |&lot| self.uses[lot as usize].0 * self.uses[lot as usize].1)
    }
}
