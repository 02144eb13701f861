//! Cuts a picture along its outlines, by a watershed: the outlines are ridges, and the stones basins.

use crate::draft::planes::shrink;
use crate::draft::samples::Samples;

pub const NO_SEGMENT: u32 = u32::MAX;

/// Heights run from the level that this share of the picture lies below, to that of the next share.
/// Anything lower is the inside of a stone, whatever its colour.
const FLOOR_AND_RIDGE: [f32; 2] = [0.4, 0.97];
/// The height of a typical ridge.
const RIDGE: f32 = 128.0;
/// Two basins are one stone if the lowest pass between them is less than this above either.
const MIN_PASS: u8 = 32;
/// In a picture of stones, the borders of basins have at least this mean height and their insides at
/// most this. Bark and gravel have low borders and rough insides.
const MIN_BORDER: f32 = 0.58 * RIDGE;
const MAX_INSIDE: f32 = 0.14 * RIDGE;

#[derive(Debug)]
pub struct Segments {
    pub size: [usize; 2],
    /// Each block's segment, or `NO_SEGMENT` if it is ignored.
    pub numbers: Vec<u32>,
    pub wraps: [bool; 2],
}

#[derive(Clone, Default)]
pub struct Shape {
    /// They are counted on across a seam that wraps.
    pub blocks: Vec<[i64; 2]>,
    /// Whether it touches an ignored block, or an edge that does not wrap.
    pub is_cut: bool,
}

impl Segments {
    /// Returns the segments of a sample in blocks of `block` cells a side, if clear outlines enclose them.
    pub fn find(samples: &Samples, sample: usize, block: usize, wraps: [bool; 2]) -> Option<Self> {
        let planes = &samples.planes[sample];
        let size = planes.size.map(|length| length.div_ceil(block));
        let [red, green, blue] = [0, 1, 2].map(|channel| &planes.channels[channel]);
        let brightness = |cell: usize| {
            f32::from(red[cell]) + 2.0 * f32::from(green[cell]) + f32::from(blue[cell])
        };
        let mut segments = Self { size, numbers: vec![NO_SEGMENT; size[0] * size[1]], wraps };
        let heights = segments.heights(&shrink(planes.size, size, brightness))?;
        let cell_of = |at: usize| at / size[0] * block * planes.size[0] + at % size[0] * block;
        segments.flood(&heights, |at| !samples.is_ignored(sample, cell_of(at)));

        let (mut border, mut inside) = ([0.0; 2], [0.0; 2]);
        let on_border = Vec::from_iter((0..heights.len()).map(|at| {
            segments.beside(at).any(|next| segments.numbers[next] != segments.numbers[at])
        }));
        for (at, &height) in
            heights.iter().enumerate().filter(|&(at, _)| segments.numbers[at] != NO_SEGMENT)
        {
            let sums = match on_border[at] {
                true => &mut border,
                false if segments.beside(at).any(|next| on_border[next]) => continue,
                false => &mut inside,
            };
            *sums = [sums[0] + f32::from(height), sums[1] + 1.0];
        }
        (border[0] > MIN_BORDER * border[1] && inside[0] < MAX_INSIDE * inside[1])
            .then_some(segments)
    }

    /// Returns how far each block stands out from its surroundings, in the way that the outlines do.
    fn heights(&self, brightness: &[f32]) -> Option<Vec<u8>> {
        let near = self.blurred(brightness, 1);
        let far = self.blurred(brightness, (self.size[0].min(self.size[1]) / 16).max(4));
        let mut relief = Vec::from_iter(
            near.iter()
                .zip(brightness)
                .zip(&far)
                .map(|((near, own), far)| (2.0 * near + own) / 3.0 - far),
        );
        // Outlines are thin, so they make the longer tail: darker than the stones, or lighter.
        if relief.iter().map(|&it| f64::from(it) * f64::from(it * it)).sum::<f64>() < 0.0 {
            relief.iter_mut().for_each(|height| *height = -*height);
        }
        let mut sorted = Vec::from_iter(relief.iter().copied().step_by((relief.len() >> 12) | 1));
        sorted.sort_unstable_by(f32::total_cmp);
        let [floor, ridge] =
            FLOOR_AND_RIDGE.map(|share| sorted[(share * sorted.len() as f32) as usize]);
        (ridge > floor).then(|| {
            relief.iter().map(|height| ((height - floor) / (ridge - floor) * RIDGE) as u8).collect()
        })
    }

    /// Averages over a square that reaches `reach` blocks each way.
    fn blurred(&self, plane: &[f32], reach: usize) -> Vec<f32> {
        let mut plane = plane.to_vec();
        for axis in 0..2 {
            let (length, step, line_step) =
                (self.size[axis] as i64, [1, self.size[0]][axis], [self.size[0], 1][axis]);
            let fold = |at: i64| if self.wraps[axis] { at.rem_euclid(length) } else { at.clamp(0, length - 1) } as usize * step;
            let reads = Vec::from_iter((-(reach as i64)..=length + reach as i64).map(fold));
            let before = plane.clone();
            for first in (0..self.size[1 - axis]).map(|line| line * line_step) {
                let mut sum: f32 =
                    reads[..=2 * reach].iter().map(|read| before[first + read]).sum();
                for at in 0..length as usize {
                    plane[first + at * step] = sum / (2 * reach + 1) as f32;
                    sum += before[first + reads[at + 2 * reach + 1]] - before[first + reads[at]];
                }
            }
        }
        plane
    }

    /// Lets the water rise, and numbers the basins that stay apart.
    fn flood(&mut self, heights: &[u8], is_used: impl Fn(usize) -> bool) {
        let mut levels = vec![Vec::new(); 256];
        (0..heights.len())
            .filter(|&at| is_used(at))
            .for_each(|at| levels[usize::from(heights[at])].push(at));
        // A forest in which each basin's root is its lowest block.
        let mut parents = vec![usize::MAX; heights.len()];
        let root = |parents: &mut [usize], mut at: usize| {
            while parents[at] != at {
                parents[at] = parents[parents[at]];
                at = parents[at];
            }
            at
        };
        for &at in levels.iter().flatten() {
            let lowest = self
                .beside(at)
                .filter(|&next| parents[next] != usize::MAX)
                .min_by_key(|&next| heights[next]);
            parents[at] = lowest.unwrap_or(at);
            for next in self.beside(at) {
                if parents[next] != usize::MAX {
                    let mut roots = [root(&mut parents, at), root(&mut parents, next)];
                    roots.sort_unstable_by_key(|&root| heights[root]);
                    if heights[at] - heights[roots[1]] < MIN_PASS {
                        parents[roots[1]] = roots[0];
                    }
                }
            }
        }
        let mut count = 0;
        for &at in levels.iter().flatten() {
            let root = root(&mut parents, at);
            if self.numbers[root] == NO_SEGMENT {
                (self.numbers[root], count) = (count, count + 1);
            }
            self.numbers[at] = self.numbers[root];
        }
    }

    /// Lets the segments grow `steps` blocks into what is ignored, and returns their `shapes` with the
    /// new blocks at the end.
    pub fn grown(&mut self, shapes: &[Shape], steps: usize) -> Vec<Shape> {
        let (mut shapes, mut done) = (shapes.to_vec(), vec![0; shapes.len()]);
        for _ in 0..steps {
            for (number, Shape { blocks, .. }) in shapes.iter_mut().enumerate() {
                for index in std::mem::replace(&mut done[number], blocks.len())..blocks.len() {
                    for next in around(blocks[index]) {
                        if let Some(at) =
                            self.index(next).filter(|&at| self.numbers[at] == NO_SEGMENT)
                        {
                            self.numbers[at] = number as u32;
                            blocks.push(next);
                        }
                    }
                }
            }
        }
        shapes
    }

    /// Returns each segment's shape.
    pub fn shapes(&self) -> Vec<Shape> {
        let (mut shapes, mut seen) = (Vec::new(), vec![false; self.numbers.len()]);
        for (first, &number) in self.numbers.iter().enumerate() {
            if number == NO_SEGMENT || std::mem::replace(&mut seen[first], true) {
                continue;
            }
            let (mut blocks, mut is_cut, mut done) =
                (vec![[first % self.size[0], first / self.size[0]].map(|it| it as i64)], false, 0);
            while let Some(&at) = blocks.get(done) {
                done += 1;
                for next in around(at) {
                    match self.index(next).filter(|&at| self.numbers[at] != NO_SEGMENT) {
                        Some(at)
                            if self.numbers[at] == number
                                && !std::mem::replace(&mut seen[at], true) =>
                        {
                            blocks.push(next)
                        }
                        found => is_cut |= found.is_none(),
                    }
                }
            }
            shapes.resize(shapes.len().max(number as usize + 1), Shape::default());
            shapes[number as usize] = Shape { blocks, is_cut };
        }
        shapes
    }

    #[inline]
    fn index(&self, at: [i64; 2]) -> Option<usize> {
        super::index(at, self.size.map(|length| length as i64), self.wraps)
    }

    #[inline]
    fn beside(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let at = [at as u32 % self.size[0] as u32, at as u32 / self.size[0] as u32].map(i64::from);
        around(at).map(|next| self.index(next)).into_iter().flatten()
    }
}

#[inline]
fn around([x, y]: [i64; 2]) -> [[i64; 2]; 4] {
    [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
}
