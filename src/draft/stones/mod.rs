//! Keeps stones whole: cobbles, scales, cells, or whatever else a picture's outlines enclose.
//!
//! Patches cannot always close an outline, or keep a stone one colour. So a picture that consists of
//! stones is cut into them. The patches then only say which stone goes where, and each is stretched a
//! little to meet its neighbours.

mod drawing;
mod paving;
mod segments;

pub use paving::Paving;
use segments::{NO_SEGMENT, Segments, Shape};

use super::samples::Samples;

/// Outlines are found in a picture of about this breadth. In a larger one the grain would drown them.
const BREADTH: f64 = 256.0;
/// With fewer whole stones, or smaller ones, patches do better.
const MIN_STONES: usize = 8;
const MIN_RADIUS: f32 = 3.0;
/// A stone spans at most this share of its sample's side, or it is rather the ground.
const MAX_SPAN: f32 = 0.6;
/// Longer pieces are bricks or boards, whose straight sides would bend if they were stretched.
const MAX_ELONGATION: f32 = 3.0;
/// A stone that an ignored part cuts off is taken to reach this share of the typical radius into it.
const GROWTH: f32 = 0.6;
/// How often the distances to an outline are smoothed, so that its steps do not show in a stretched stone.
const SMOOTHINGS: usize = 3;

/// Lengths are in *blocks*, which are squares of `block` cells, unless said otherwise.
#[derive(Debug)]
pub struct Stones {
    block: usize,
    /// Each sample's segments, and the number of its first stone.
    segments: Vec<(Segments, usize)>,
    stones: Vec<Stone>,
    /// The radius of a circle as large as the stone in which a typical cell lies.
    radius: f32,
}

#[derive(Debug)]
struct Stone {
    sample: usize,
    /// Where its box starts in the sample. The box has a margin, and may cross an edge.
    corner: [i64; 2],
    size: [usize; 2],
    /// Its blocks, within the box. Those past the first `shown` reach into an ignored part.
    blocks: Vec<[u16; 2]>,
    shown: usize,
    /// For each block of the box, the distance to the outline: positive inside, and negative outside.
    depths: Vec<f32>,
    /// The deepest block.
    middle: [u16; 2],
    /// Whether an edge of the sample or an ignored part cuts it off.
    is_cut: bool,
}

impl Stones {
    /// Returns the stones of pictures that consist of nothing else.
    pub fn find(samples: &Samples, breadth: f64, wraps: [bool; 2]) -> Option<Self> {
        let block = (breadth / BREADTH).round().max(1.0) as usize;
        let segments =
            (0..samples.planes.len()).map(|sample| Segments::find(samples, sample, block, wraps));
        let mut segments: Vec<Segments> = segments.collect::<Option<_>>()?;
        let shapes = Vec::from_iter(segments.iter().map(Segments::shapes));
        let areas = Vec::from_iter(
            shapes
                .iter()
                .flatten()
                .filter(|shape| !shape.is_cut)
                .map(|shape| shape.blocks.len() as f32),
        );
        let area = areas.iter().map(|area| area * area).sum::<f32>() / areas.iter().sum::<f32>();
        let radius = (area / std::f32::consts::PI).sqrt();
        (areas.len() >= MIN_STONES && radius >= MIN_RADIUS).then_some(())?;

        let (mut stones, mut firsts) = (Vec::new(), Vec::new());
        for (sample, (segments, drawn)) in segments.iter_mut().zip(shapes).enumerate() {
            firsts.push(stones.len());
            let grown = (!samples.substitutes[sample].is_empty())
                .then(|| segments.grown(&drawn, (radius * GROWTH) as usize));
            for (shape, drawn) in grown.as_ref().unwrap_or(&drawn).iter().zip(&drawn) {
                let bounds = [0, 1].map(|axis| bounds(shape.blocks.iter().map(|at| at[axis])));
                let is_small = |axis: usize| {
                    (bounds[axis][1] - bounds[axis][0]) as f32
                        <= MAX_SPAN * segments.size[axis] as f32
                };
                (is_small(0) && is_small(1)).then_some(())?;
                stones.push(Stone::new(sample, [drawn, shape], bounds, radius as i64 + 2));
            }
        }
        let mut lengths =
            Vec::from_iter(stones.iter().filter(|it| !it.is_cut).map(Stone::elongation));
        lengths.sort_unstable_by(f32::total_cmp);
        (lengths[lengths.len() / 2] <= MAX_ELONGATION).then_some(())?;
        Some(Self { block, segments: segments.into_iter().zip(firsts).collect(), stones, radius })
    }

    /// Whether the first sample has ignored parts, all too narrow for a stone. Patches heal those better.
    pub fn has_only_scratches(&self, samples: &Samples) -> bool {
        !samples.substitutes[0].is_empty() && !self.segments[0].0.numbers.contains(&NO_SEGMENT)
    }

    /// Returns the stone over a cell of a sample, and how many cells into its box that lies.
    fn at(&self, samples: &Samples, sample: usize, cell: [i64; 2]) -> Option<(usize, [i64; 2])> {
        let ((segments, first), size) = (&self.segments[sample], samples.planes[sample].size);
        let [x, y] = [0, 1].map(|axis| cell[axis] as usize % size[axis] / self.block);
        let number = first
            + Some(segments.numbers[y * segments.size[0] + x]).filter(|&it| it != NO_SEGMENT)?
                as usize;
        let (corner, margin) = (self.stones[number].corner, self.radius as i64 * self.block as i64);
        let within = |axis: usize| {
            (cell[axis] - corner[axis] * self.block as i64 - margin).rem_euclid(size[axis] as i64)
                + margin
        };
        Some((number, [within(0), within(1)]))
    }
}

impl Stone {
    /// `drawn` is what the sample shows of it, and `grown` includes that.
    fn new(sample: usize, [drawn, grown]: [&Shape; 2], bounds: [[i64; 2]; 2], margin: i64) -> Self {
        let corner = bounds.map(|[low, _]| low - margin);
        let size = bounds.map(|[low, high]| (high - low + 1 + 2 * margin) as usize);
        let blocks = Vec::from_iter(
            grown.blocks.iter().map(|at| [0, 1].map(|axis| (at[axis] - corner[axis]) as u16)),
        );
        let mut inside = vec![false; size[0] * size[1]];
        blocks.iter().for_each(|&[x, y]| inside[usize::from(y) * size[0] + usize::from(x)] = true);
        let mut depths = signed_distances(&inside, size[0]);
        for step in [1, size[0]].repeat(SMOOTHINGS) {
            let before = depths.clone();
            let around = before.iter().zip(&before[step..]).zip(&before[2 * step..]);
            depths[step..]
                .iter_mut()
                .zip(around)
                .for_each(|(depth, ((a, b), c))| *depth = (a + 2.0 * b + c) / 4.0);
        }
        let depth = |&[x, y]: &[u16; 2]| depths[usize::from(y) * size[0] + usize::from(x)];
        let middle =
            blocks.iter().copied().max_by(|a, b| depth(a).total_cmp(&depth(b))).unwrap_or_default();
        Self {
            sample,
            corner,
            size,
            blocks,
            shown: drawn.blocks.len(),
            depths,
            middle,
            is_cut: drawn.is_cut,
        }
    }

    /// The depth of its middle.
    fn deepest(&self) -> f32 {
        self.depths[usize::from(self.middle[1]) * self.size[0] + usize::from(self.middle[0])]
    }

    /// Its area, against that of the largest circle in it. Smoothing has taken about a block off that.
    fn elongation(&self) -> f32 {
        let radius = self.deepest() + 1.0;
        self.blocks.len() as f32 / (std::f32::consts::PI * radius * radius)
    }

    /// The depth at any point, in blocks from the middle of the box's first block.
    #[inline]
    fn depth(&self, point: [f32; 2]) -> f32 {
        let [(x, right), (y, down)] = [0, 1].map(|axis| split(point[axis], self.size[axis]));
        let row = |y: usize| {
            mix(self.depths[y * self.size[0] + x], self.depths[y * self.size[0] + x + 1], right)
        };
        mix(row(y), row(y + 1), down)
    }
}

/// Numbers a place in a grid of `size`, unless it lies beyond an edge that does not wrap.
#[inline]
fn index(at: [i64; 2], size: [i64; 2], wraps: [bool; 2]) -> Option<usize> {
    let along = |axis: usize| match (0..size[axis]).contains(&at[axis]) {
        true => Some(at[axis]),
        false => wraps[axis].then(|| at[axis].rem_euclid(size[axis])),
    };
    Some((along(1)? * size[0] + along(0)?) as usize)
}

/// Splits a position among `count` values into the index of the one before it, and the rest.
#[inline]
fn split(position: f32, count: usize) -> (usize, f32) {
    let index = (position as i32).clamp(0, count as i32 - 2);
    (index as usize, (position - index as f32).clamp(0.0, 1.0))
}

#[inline]
fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

fn bounds(values: impl Iterator<Item = i64>) -> [i64; 2] {
    values.fold([i64::MAX, i64::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

/// Returns each cell's distance to the border of the marked cells, negative for the others. The
/// distances are those of a walk by straight and diagonal steps.
fn signed_distances(inside: &[bool], width: usize) -> Vec<f32> {
    let differs = |cell: usize, step: usize| {
        [cell.wrapping_sub(step), cell + step]
            .iter()
            .any(|&next| inside.get(next).is_some_and(|&it| it != inside[cell]))
    };
    let start = |cell: usize| if differs(cell, 1) || differs(cell, width) { 0.5 } else { f32::MAX };
    let mut distances = Vec::from_iter((0..inside.len()).map(start));
    let diagonal = std::f32::consts::SQRT_2;
    for _ in 0..2 {
        for cell in width + 1..distances.len() {
            let above = &distances[cell - width - 1..];
            let nearest =
                (above[0].min(above[2]) + diagonal).min(above[1].min(distances[cell - 1]) + 1.0);
            distances[cell] = distances[cell].min(nearest);
        }
        distances.reverse();
    }
    let limit = width as f32;
    distances
        .iter()
        .zip(inside)
        .map(|(&distance, &inside)| if inside { distance } else { -distance.min(limit) })
        .collect()
}
