//! Keeps a regular pattern, such as a tiled floor, in step across the whole output.

use super::axis::{Axis, FINE, scaled};
use super::scale::{Scale, Sheet};
use super::{Pyramid, Request};
use crate::distance::squared_distance;
use crate::grid::{Grid, Position};

const MAX_PERIOD: usize = 256;
/// Against two cells taken at random: how unlike cells may be a period apart, and must be somewhere
/// before that. Rough brickwork is less regular, and looks better free.
const ALIKE: f64 = 0.1;
const UNLIKE: f64 = 0.5;
/// The pairs of cells that are compared, and how many of them must differ to say anything.
const PAIRS: usize = 2048;
const LEAST_DIFFERENT: usize = 32;
/// The cells of an output that are asked for a hint, and the most hints that are used.
const ASKED: usize = 1 << 14;
const MAX_HINTS: usize = 256;

/// The width and height after which a sample repeats itself nearly exactly, if it does both ways.
pub fn period_of<T: Copy>(sample: &Grid<T>, apart: impl Fn(T, T) -> u32) -> Option<[usize; 2]> {
    let size = [sample.size().width, sample.size().height];
    let cells = Vec::from_iter(scattered(size).take(PAIRS));
    let gap = |[x, y]: [usize; 2], other: [usize; 2]| {
        f64::from(apart(sample[Position::new(x, y)], sample[Position::new(other[0], other[1])]))
    };
    let random =
        (0..cells.len()).map(|index| gap(cells[index], cells[index * index % cells.len()]));
    let spread: f64 = random.clone().sum();
    if random.filter(|&gap| gap > 0.0).count() < LEAST_DIFFERENT {
        return None;
    }
    let unlikeness_within = |axis: usize, step: usize, limit: f64| {
        cells.iter().try_fold(0.0, |sum, &(mut cell)| {
            cell[axis] %= size[axis] - step;
            let mut other = cell;
            other[axis] += step;
            Some(sum + gap(cell, other) / spread).filter(|&sum| sum <= limit)
        })
    };
    let along = |axis: usize| {
        let steps = 1..=MAX_PERIOD.min(size[axis] / 2);
        let mut best = None::<(usize, f64)>;
        for step in steps.skip_while(|&step| unlikeness_within(axis, step, UNLIKE).is_some()) {
            let Some(found) = unlikeness_within(axis, step, ALIKE) else { continue };
            // A multiple of the period fits as well as the period, give or take the noise.
            let is_better = |(before, least): (usize, f64)| {
                found < if step == before + 1 { least } else { least / 2.0 }
            };
            if best.is_none_or(is_better) {
                best = Some((step, found));
            }
        }
        best.map(|(step, _)| step)
    };
    Some([along(0)?, along(1)?])
}

/// Every cell of a box once, in an order that no period is in step with.
fn scattered([width, height]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
    const PRIME: u64 = 2_654_435_761;
    let cells = width as u64 * height as u64;
    (0..cells)
        .map(move |index| (index * PRIME % cells) as usize)
        .map(move |at| [at % width, at / width])
}

/// Which part of the period belongs at each place of one draft.
pub struct Phase {
    period: [i64; 2],
    sample: [i64; 2],
    /// The cells of the pattern that the draft spans. Where it wraps, that is a whole number of
    /// periods, and so the pattern may be stretched a little.
    spanned: [i64; 2],
    offset: [i64; 2],
}

impl Phase {
    /// The pattern starts as the sample does, unless another start suits the hints better.
    pub fn new(pyramid: &Pyramid, request: &Request) -> Option<Self> {
        let (period, sample) = (pyramid.period?.map(|length| length as i64), &pyramid.samples[0]);
        let extent = [0, 1].map(|axis| pyramid.extent(request, axis));
        let spanned = [0, 1].map(|axis| match request.wraps[axis] {
            true => ((extent[axis] + period[axis] / 2) / period[axis]).max(1) * period[axis],
            false => extent[axis],
        });
        let mut hints = Vec::new();
        if let Some(hint) = request.hints {
            let asked = scattered(request.size.map(|length| length as usize)).take(ASKED);
            let hinted = asked.map(|cell| cell.map(|at| at as i64)).filter_map(|cell| {
                let along =
                    |axis: usize| scaled(2 * cell[axis] + 1, spanned[axis], 2 * extent[axis]);
                Some(([along(0), along(1)], hint(cell)?))
            });
            hints.extend(hinted.take(MAX_HINTS));
        }
        let misfit = |offset: &[i64; 2]| -> u32 {
            let misfits = hints.iter().map(|(cell, hint)| {
                let [x, y] =
                    [0, 1].map(|axis| ((cell[axis] + offset[axis]) % period[axis]) as usize);
                squared_distance(pyramid.features.of(sample[Position::new(x, y)].into()), hint)
            });
            misfits.sum()
        };
        let offsets = (0..period[1]).flat_map(|y| (0..period[0]).map(move |x| [x, y]));
        let offset = offsets.min_by_key(misfit)?;
        let sample = [sample.size().width as i64, sample.size().height as i64];
        Some(Self { period, sample, spanned, offset })
    }

    /// The start in `sheet` nearest to `near` that is in step with the patch at `start` of `on`.
    pub fn in_step(
        &self,
        (scale, sheet): (&Scale, &Sheet),
        (axis, on): (usize, &Axis),
        start: i64,
        near: i32,
    ) -> i32 {
        let (period, half) = (self.period[axis] * FINE, on.side * FINE / 2);
        let middle = scaled(start * FINE + half, self.spanned[axis], on.cells);
        let phase = (middle + self.offset[axis] * FINE).rem_euclid(period);
        let shrunk = |fine: i64| fine * sheet.size[axis] as i64 / self.sample[axis];
        let (first, pitch) = (shrunk(phase) - half, shrunk(period).max(1));
        let nth = |turn: i64| (first + turn * pitch + FINE / 2).div_euclid(FINE);
        let turn = (i64::from(near) * FINE - first + pitch / 2).div_euclid(pitch);
        let starts = sheet.starts[axis] as i64;
        let at = match nth(turn) {
            at if scale.wraps[axis] => at.rem_euclid(starts),
            ..0 => nth(turn + 1),
            at if at >= starts => nth(turn - 1),
            at => at,
        };
        at.clamp(0, starts - 1) as i32
    }
}
