//! The hot loop: each patch of a block in turn becomes the one that its neighbours agree with most.
//!
//! Patches are compared in integers and priced with basic IEEE operations, so every CPU chooses alike.

use multiversion::multiversion;

use super::canvas::{Canvas, LANES};
use super::confinement::Confinement;
use super::echoes::Echoes;
use super::hints::Pull;
use super::layout::Zones;
use super::quota::{Prices, Quota};
use super::scale::Origin;
use crate::distance::squared_distance;
use crate::solver::Random;

/// What a patch costs that is wholly ignored, in spreads. One ignored cell outweighs a poor match.
const IGNORED_COST: f32 = 32.0;

/// What one pass does to each block.
pub struct Matching<'a> {
    pub rounds: usize,
    /// The random candidates for each patch.
    pub draws: usize,
    pub quota: Option<&'a Quota>,
    /// How hard the quota presses.
    pub price: f32,
    /// Whether it costs extra to repeat a sample.
    pub avoids_echoes: bool,
    pub confinement: &'a Confinement,
    /// Runs of patches that span one course, each of which must come from one place.
    pub spans: &'a [Vec<[usize; 2]>],
}

/// A patch that may change, with what the request asks of it.
#[derive(Clone, Copy)]
pub struct FreePatch<'a> {
    /// Its column and row on the canvas.
    pub place: [usize; 2],
    /// The biome that it must come from.
    pub biome: Option<(u8, &'a Zones)>,
    /// How much each origin lacks of what is sketched here, and the cost of one step of that.
    pub sketched: Option<(&'a [u8], f32)>,
    /// An origin that it must not have, because that would bring back what is being regrown.
    pub barred: Option<Origin>,
}

/// Improves the `free` patches. The others on the canvas stay, and are what those must fit.
#[multiversion(targets("x86_64+avx2"))]
pub fn improve(
    matching: &Matching,
    canvas: &mut Canvas,
    free: &mut [FreePatch],
    pulls: &[Pull],
    random: &mut Random,
) {
    let scale = canvas.scale;
    let consensus = Consensus::new(canvas, pulls);
    let pulled = pulls.iter().map(|pull| pull.strength).sum::<f32>() / canvas.counts.len() as f32;
    let sketched = free.iter().filter(|patch| patch.sketched.is_some()).count();
    // The mix must give way to what the user asks for.
    let asked = pulled + sketched as f32 / free.len().max(1) as f32;
    let price = matching.price * (1.0 - 2.0 * asked).max(0.05);
    let mut prices =
        matching.quota.map(|quota| Prices::new(quota, price, free.len())).unwrap_or_default();
    for patch in free.iter() {
        prices.count(scale.number(canvas.origin(patch.place)), 1.0);
    }
    let mut echoes = matching.avoids_echoes.then(|| Echoes::new(canvas));
    let ignored_cost = |number: usize| {
        scale
            .ignored
            .get(number)
            .map_or(0.0, |&share| f32::from(share) * IGNORED_COST / 255.0 * scale.spread)
    };
    let mut wanted = vec![0; scale.row_bytes() * scale.side[1]];
    let mut candidates = Vec::new();
    for _ in 0..matching.rounds {
        random.shuffle(free);
        for &FreePatch { place, biome, sketched, barred } in free.iter() {
            let present = canvas.origin(place);
            continuations(canvas, place, matching.confinement, &mut candidates);
            let is_settled =
                candidates.len() == 1 && pulls.is_empty() && !scale.is_at_edge(present);
            if scale.is_fine && is_settled && ignored_cost(scale.number(present)) == 0.0 {
                continue;
            }
            let nudge = random.below(9) as i32;
            let nudged = scale.moved(present, [nudge % 3 - 1, nudge / 3 - 1]);
            candidates.push(matching.confinement.apply(place, nudged));
            for _ in 0..matching.draws {
                candidates.push(matching.confinement.apply(place, scale.draw(random)));
            }
            if let Some((biome, zones)) = biome {
                let patches = &zones.patches[usize::from(biome)];
                for origin in &mut candidates {
                    if zones.of_patch[scale.number(*origin)] != biome {
                        *origin = scale.origin(patches[random.below(patches.len())] as usize);
                    }
                }
            }
            prices.count(scale.number(present), -1.0);
            echoes.iter_mut().for_each(|echoes| echoes.move_to(canvas, place));
            consensus.without(canvas, place, &mut wanted);
            let mut best = (f32::INFINITY, present);
            for &origin in candidates.iter().filter(|&&origin| Some(origin) != barred) {
                let number = scale.number(origin);
                let price = prices.of(number)
                    + echoes.as_ref().map_or(0.0, |echoes| echoes.price(origin))
                    + ignored_cost(number)
                    + sketched.map_or(0.0, |(lacks, cost)| f32::from(lacks[number]) * cost);
                if price < best.0 {
                    let cost = price + squared_distance(&wanted, scale.patch(origin)) as f32;
                    best = if cost < best.0 { (cost, origin) } else { best };
                }
            }
            prices.count(scale.number(best.1), 1.0);
            if best.1 != present {
                canvas.replace(place, best.1);
            }
        }
        for span in matching.spans {
            unite(canvas, span, matching.confinement, &consensus, &ignored_cost);
        }
    }
}

/// Gives the patches across one course the origin of one of them, whichever fits best. No single
/// patch could finish a joint that ends half way, or remove it.
#[inline(always)]
fn unite(
    canvas: &mut Canvas,
    span: &[[usize; 2]],
    confinement: &Confinement,
    consensus: &Consensus,
    price: &impl Fn(usize) -> f32,
) {
    let scale = canvas.scale;
    let follow = |leader: [usize; 2]| {
        let origins =
            span.iter().map(|&patch| confinement.apply(patch, canvas.continuation(leader, patch)));
        Vec::from_iter(origins)
    };
    let mut choices = Vec::from_iter(span.iter().map(|&leader| follow(leader)));
    choices.dedup();
    let (mut costs, mut wanted) = (vec![0.0; choices.len()], vec![0; scale.mean.len()]);
    for (index, &patch) in span.iter().enumerate().filter(|_| choices.len() > 1) {
        consensus.without(canvas, patch, &mut wanted);
        for (cost, origin) in costs.iter_mut().zip(choices.iter().map(|origins| origins[index])) {
            *cost +=
                price(scale.number(origin)) + squared_distance(&wanted, scale.patch(origin)) as f32;
        }
    }
    let best = (0..costs.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or_default();
    for (&patch, &origin) in span.iter().zip(&choices[best]) {
        if canvas.origin(patch) != origin {
            canvas.replace(patch, origin);
        }
    }
}

/// Lists a patch's own origin, and then those that would continue each of its neighbours.
#[inline(always)]
fn continuations(
    canvas: &Canvas,
    patch: [usize; 2],
    confinement: &Confinement,
    origins: &mut Vec<Origin>,
) {
    let starts = &canvas.starts;
    origins.clear();
    origins.push(canvas.origin(patch));
    let around =
        |axis: usize| patch[axis].saturating_sub(1)..starts[axis].len().min(patch[axis] + 2);
    for row in around(1) {
        for column in around(0) {
            let origin = confinement.apply(patch, canvas.continuation([column, row], patch));
            if !origins.contains(&origin) {
                origins.push(origin);
            }
        }
    }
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
        let own = scale.patch(canvas.origin(patch)).chunks_exact(bytes);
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
