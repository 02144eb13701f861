//! Hides the seams in a smooth height map, where any step would show as a crease under light.
//!
//! The patches over a cell are blended, which gives a smooth height. Pixels are only ever copied, so
//! the cell then takes a pixel of the samples whose height is as near to that as can be found.

use super::Draft;
use super::pass::{Choices, Pass, Ranges};
use super::samples::{CellNumber, Samples};

/// A map is smooth if its slope changes from cell to cell by less than this share of itself. In a
/// photo it changes by more than the whole slope.
const MAX_BEND: f64 = 0.7;
/// How many cells an origin may be moved in search of the right height, if other maps go with it.
const MAX_STEPS: usize = 4;

/// A height map by itself is blended over this share of the samples' breadth, each way. With other
/// maps, or cells to join, it must stay close to the patches, and is blended only within them.
const REACH: f64 = 0.1;

#[derive(Debug)]
pub struct Heights {
    channel: usize,
    /// A step as small as this is lost among the map's own changes of slope.
    tolerance: f32,
    /// For each height, a cell that comes nearest to it. Empty if other maps must be kept in step.
    by_height: Vec<CellNumber>,
}

impl Heights {
    /// Finds the first map of the samples that is grey and smooth.
    pub fn find(samples: &Samples) -> Option<Self> {
        let planes = &samples.planes[0];
        let (channel, bend) = samples.maps().iter().find_map(|group| {
            let channels = &planes.channels[group.channels.clone()];
            let is_flat = |plane: &[u16]| plane.iter().all(|&value| value == plane[0]);
            let is_grey =
                channels.iter().skip(1).all(|plane| *plane == channels[0] || is_flat(plane));
            let (mut slope, mut bend, mut count) = (0.0, 0.0, 0.0);
            for row in channels[0].chunks_exact(planes.size[0]).step_by(planes.size[1].div_ceil(64))
            {
                for cells in row.windows(3) {
                    let [a, b, c] = [0, 1, 2].map(|at| f64::from(cells[at]));
                    (slope, bend, count) =
                        (slope + (b - a).abs(), bend + (a - 2.0 * b + c).abs(), count + 1.0);
                }
            }
            (is_grey && bend < MAX_BEND * slope).then_some((group.channels.start, bend / count))
        })?;
        let by_height =
            if samples.maps().len() == 1 { nearest_cells(samples, channel) } else { Vec::new() };
        Some(Self { channel, tolerance: bend as f32 / 2.0, by_height })
    }

    pub(super) fn blending<'a>(&'a self, draft: &'a Draft) -> Blending<'a> {
        let is_alone = !self.by_height.is_empty() && draft.request.hints.is_none();
        let reach = if is_alone { (draft.pyramid.breadth * REACH) as i64 } else { 0 };
        Blending { heights: self, samples: &draft.pyramid.samples, reach, stretch: None }
    }

    /// Returns `cell` if its height is near enough to `wanted`, and else one whose height is nearer.
    fn toward(&self, samples: &Samples, cell: CellNumber, wanted: f32) -> CellNumber {
        let (sample, mut at) = samples.locate(cell);
        let (plane, width) =
            (&samples.planes[sample].channels[self.channel], samples.planes[sample].size[0]);
        let miss = |at: usize| (f32::from(plane[at]) - wanted).abs();
        if miss(at) <= self.tolerance.max(0.5) {
            return cell;
        } else if let Some(&nearest) = self.by_height.get((wanted + 0.5) as usize) {
            return nearest;
        }
        for _ in 0..MAX_STEPS {
            let (left, right) = (usize::from(at % width > 0), usize::from(at % width + 1 < width));
            let rows = [
                at,
                at.checked_sub(width).unwrap_or(at),
                Some(at + width).filter(|&it| it < plane.len()).unwrap_or(at),
            ];
            let around = rows.into_iter().flat_map(|row| [row, row - left, row + right]);
            let usable = around.filter(|&next| !samples.is_ignored(sample, next));
            let best = usable.min_by(|&a, &b| miss(a).total_cmp(&miss(b))).unwrap_or(at);
            if std::mem::replace(&mut at, best) == best || miss(at) <= self.tolerance {
                break;
            }
        }
        samples.firsts[sample] + at as CellNumber
    }
}

/// How one draft blends its heights.
pub struct Blending<'a> {
    heights: &'a Heights,
    samples: &'a Samples,
    /// How many cells each patch is continued past its edges.
    pub reach: i64,
    /// The ranges of the blended heights, and of those that they become.
    stretch: Option<[HeightRange; 2]>,
}

impl Blending<'_> {
    /// Gives the output the samples' range. Patches seldom hold the highest peak, and blending lowers it.
    pub fn with_range(mut self, pass: &Pass, choices: &Choices, patches: &Ranges) -> Self {
        if self.reach == 0 {
            return self;
        }
        let [columns, rows] = [0, 1].map(|axis| {
            let cells = pass.axes[axis].cells_under(&patches[axis]);
            cells.start + self.reach + pass.axes[axis].side
                ..cells.end - self.reach - pass.axes[axis].side
        });
        let step = (self.reach as usize / 4).max(2);
        let rows = rows
            .step_by(step)
            .filter(|_| !columns.is_empty())
            .map(|y| self.blend(pass, choices, &[columns.clone(), y..y + 1]));
        let made = Vec::from_iter(rows.flat_map(|row| row.into_iter().step_by(step)));
        let planes =
            self.samples.planes.iter().flat_map(|planes| &planes.channels[self.heights.channel]);
        let drawn = Vec::from_iter(planes.map(|&height| f32::from(height)).step_by(step + 1));
        // A small output shows only a part of the landscape, and should not hold all its range.
        if made.len() * step * step >= self.samples.planes[0].cells() {
            self.stretch = Some([made, drawn].map(HeightRange::of));
        }
        self
    }

    /// Moves the `origins` of a piece to heights that join its patches smoothly.
    pub fn smooth_seams(
        &self,
        pass: &Pass,
        choices: &Choices,
        piece: &Ranges,
        origins: &mut [CellNumber],
    ) {
        for (cell, mut height) in origins.iter_mut().zip(self.blend(pass, choices, piece)) {
            if let Some([made, drawn]) = &self.stretch {
                height = drawn.height_at(made.place_of(height));
            }
            *cell = self.heights.toward(self.samples, *cell, height);
        }
    }

    /// Returns the weighted mean of the patches over each cell of a piece, row by row.
    fn blend(&self, pass: &Pass, choices: &Choices, piece: &Ranges) -> Vec<f32> {
        let (reach, width) = (self.reach, (piece[0].end - piece[0].start) as usize);
        let patches = [0, 1].map(|axis| {
            pass.axes[axis].patches_over(piece[axis].start - reach..piece[axis].end + reach)
        });
        // Wide patches overlap so much that a few of them are enough.
        let is_used = |axis: usize, patch: i64| {
            let patch = pass.axes[axis].within_turn(patch);
            patch % (reach / 8 + 1) == 0 || patch + 1 == pass.axes[axis].patches
        };
        let mut blends = vec![(0.0, 0.0); super::pass::count(piece)];
        for row in patches[1].clone().filter(|&row| is_used(1, row)) {
            let origins = pass.inherit((pass, choices), &[patches[0].clone(), row..row + 1]);
            for (column, origin) in
                patches[0].clone().zip(origins).filter(|&(column, _)| is_used(0, column))
            {
                let planes = &self.samples.planes[origin.sheet as usize];
                // Each cell's place in the piece and in the sample, and its weight.
                let [across, down] = [0, 1].map(|axis| {
                    let (start, side) = (
                        pass.axes[axis].start([column, row][axis]),
                        pass.axes[axis].side + 2 * reach,
                    );
                    let cells = piece[axis].start.max(start - reach)
                        ..piece[axis].end.min(start - reach + side);
                    Vec::from_iter(cells.map(|cell| {
                        let (from, length) =
                            (i64::from(origin.at[axis]) + cell - start, planes.size[axis] as i64);
                        let wraps = pass.scale.wraps[axis];
                        let trust = if wraps { 1.0 } else { trust(from, length, reach) };
                        let weight = fade(cell - start + reach, side) * trust;
                        ((cell - piece[axis].start) as usize, folded(from, length, wraps), weight)
                    }))
                });
                for &(y, from_y, share) in &down {
                    let (blends, heights) = (
                        &mut blends[y * width..],
                        &planes.channels[self.heights.channel][from_y * planes.size[0]..],
                    );
                    for &(x, from_x, weight) in &across {
                        blends[x] = (
                            blends[x].0 + f32::from(heights[from_x]) * weight * share,
                            blends[x].1 + weight * share,
                        );
                    }
                }
            }
        }
        blends.into_iter().map(|(sum, total): (f32, f32)| sum / total).collect()
    }
}

/// A weight that falls toward the ends of `length` cells, with no kink there.
fn fade(at: i64, length: i64) -> f32 {
    let parabola = ((2 * at + 1) * (2 * (length - at) - 1)) as f32 / (length * length) as f32;
    parabola * parabola
}

/// A weight that falls to almost nothing over the last `reach` cells of a sample, because the mirror
/// image beyond its edge would make a crease.
fn trust(at: i64, length: i64, reach: i64) -> f32 {
    let inside = ((at.min(length - 1 - at) + 1) as f32 / (reach + 1) as f32).clamp(0.0, 1.0);
    inside * inside * (3.0 - 2.0 * inside) + 1e-4
}

/// Brings a place beyond a sample's edge back into it: around if it wraps, and else as in a mirror.
fn folded(at: i64, length: i64, wraps: bool) -> usize {
    let at = at.rem_euclid(if wraps { length } else { 2 * length });
    at.min(2 * length - 1 - at) as usize
}

/// The lowest and highest of some heights, and a smooth curve between them that puts their median half
/// way. A curve with corners would draw a crease around every hill.
struct HeightRange {
    low: f32,
    span: f32,
    /// How many times as far the median is from the top as from the bottom.
    skew: f32,
}

impl HeightRange {
    fn of(mut heights: Vec<f32>) -> Self {
        heights.sort_unstable_by(f32::total_cmp);
        let [low, median, high] = [0, 1, 2].map(|half| heights[half * (heights.len() - 1) / 2]);
        let skew = ((high - median + 1.0) / (median - low + 1.0)).clamp(0.1, 10.0);
        Self { low, span: (high - low).max(1.0), skew }
    }

    /// From 0 at the bottom to 1 at the top.
    fn place_of(&self, height: f32) -> f32 {
        skewed((height - self.low) / self.span, self.skew)
    }

    fn height_at(&self, place: f32) -> f32 {
        self.low + self.span * skewed(place, 1.0 / self.skew)
    }
}

/// Multiplies the odds of a share by `factor`.
fn skewed(share: f32, factor: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * factor / (share * factor + 1.0 - share)
}

/// For each 16-bit height, finds a cell of the samples that comes nearest to it.
fn nearest_cells(samples: &Samples, channel: usize) -> Vec<CellNumber> {
    let mut exact = vec![None; 1 << 16];
    for (sample, planes) in samples.planes.iter().enumerate() {
        for (cell, &height) in planes.channels[channel].iter().enumerate() {
            if !samples.is_ignored(sample, cell) {
                exact[usize::from(height)]
                    .get_or_insert(samples.firsts[sample] + cell as CellNumber);
            }
        }
    }
    let known = Vec::from_iter(
        exact.iter().enumerate().filter_map(|(height, cell)| Some((height, (*cell)?))),
    );
    let mut nearest = Vec::with_capacity(exact.len());
    for (index, &(height, cell)) in known.iter().enumerate() {
        nearest.resize(
            known.get(index + 1).map_or(exact.len(), |next| (height + next.0) / 2 + 1),
            cell,
        );
    }
    nearest
}
