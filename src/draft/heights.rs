//! Hides the seams in a smooth height map, where any step would show as a crease under light.
//!
//! The patches over a cell are blended, which gives a smooth height. Pixels are only ever copied, so
//! the cell then takes a pixel of the samples whose height is as near to that as can be found.

use super::Pyramid;
use super::canvas::Canvas;
use super::pick::cells_of_patch;
use super::samples::{CellNumber, Samples};

/// A map is smooth if its slope changes from cell to cell by less than this share of itself. In a
/// photo it changes by more than the whole slope.
const MAX_BEND: f64 = 0.7;
/// How many cells an origin may be moved in search of the right height, if other maps go with it.
const MAX_STEPS: usize = 4;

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

    /// Moves the `picked` origins of a canvas to heights that join its patches smoothly.
    pub fn smooth_seams(&self, canvas: &Canvas, pyramid: &Pyramid, picked: &mut [CellNumber]) {
        let ([width, height], samples) = (canvas.scale.side, &pyramid.samples);
        // A patch fades out toward its edges, with no kink where it ends.
        let fade = |at: usize, length: usize| {
            let parabola =
                ((2 * at + 1) * (2 * (length - at) - 1)) as f32 / (length * length) as f32;
            parabola * parabola
        };
        let weights = Vec::from_iter(
            (0..width * height).map(|at| fade(at % width, width) * fade(at / width, height)),
        );
        let (mut blends, mut cells) = (vec![(0.0, 0.0); picked.len()], vec![0; width * height]);
        for patch in canvas.patches() {
            cells_of_patch(canvas, patch, pyramid, &mut cells);
            let sheet = canvas.origin(patch).sheet as usize;
            let (plane, first) =
                (&samples.planes[sheet].channels[self.channel], samples.firsts[sheet]);
            for (y, (cells, weights)) in
                cells.chunks_exact(width).zip(weights.chunks_exact(width)).enumerate()
            {
                for (((sum, total), cell), weight) in
                    blends[canvas.cell(patch, y)..].iter_mut().zip(cells).zip(weights)
                {
                    (*sum, *total) = (
                        *sum + f32::from(plane[(cell - first) as usize]) * weight,
                        *total + weight,
                    );
                }
            }
        }
        for (cell, (sum, total)) in picked.iter_mut().zip(blends) {
            *cell = self.toward(samples, *cell, sum / total);
        }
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
