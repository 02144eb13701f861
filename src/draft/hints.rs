//! What the user wants some cells to look like, and how that pulls on the patches over them.

use std::ops::Range;

use super::Draft;
use super::axis::{Axis, scaled};
use super::canvas::Canvas;
use super::samples::{CellNumber, Samples};
use crate::solver::MAX_CHANNELS;

/// At a coarse scale, no more rows and columns under a cell than this are asked for their hints.
const MAX_PROBES: usize = 6;

/// What one cell of the output should look like.
#[derive(Clone, Copy, Debug)]
pub enum Hint {
    /// A feature vector, which for a pixel is its colour.
    Features([u8; MAX_CHANNELS]),
    /// A cell of the samples, in all its channels.
    Cell(CellNumber),
}

impl Hint {
    /// Returns one channel, if the hint says anything about it.
    #[inline]
    pub(super) fn channel(&self, samples: &Samples, channel: usize) -> Option<u16> {
        match *self {
            Self::Features(bytes) => {
                let is_known =
                    samples.groups.first().is_none_or(|colour| colour.channels.contains(&channel));
                is_known.then(|| u16::from(bytes[channel]) * 257)
            }
            Self::Cell(cell) => {
                let (sample, cell) = samples.locate(cell);
                Some(samples.planes[sample].channels[channel][cell])
            }
        }
    }
}

/// The mean of the hints under one cell of a canvas.
pub struct Pull {
    pub cell: usize,
    pub vector: [u8; MAX_CHANNELS],
    /// The share of the cell that has hints. The patches decide the rest.
    pub strength: f32,
}

/// Averages the hints under each cell of a canvas.
pub fn pulls(draft: &Draft, axes: &[Axis; 2], canvas: &Canvas) -> Vec<Pull> {
    let Some(hints) = draft.request.hints else { return Vec::new() };
    let [columns, rows] = [0, 1].map(|axis| {
        let (cells, full) = (axes[axis].cells, draft.extent[axis]);
        let under = |cell: i64| {
            let cell = (canvas.corner[axis] + cell).rem_euclid(cells);
            probes(scaled(cell, full, cells)..scaled(cell + 1, full, cells))
        };
        (0..canvas.size[axis] as i64).map(under).collect::<Vec<_>>()
    });
    let (samples, projection, size) =
        (&draft.pyramid.samples, &canvas.scale.projection, draft.request.size);
    let (mut pulls, mut sums) = (Vec::new(), projection.means.clone());
    let cells = rows.iter().flat_map(|down| columns.iter().map(move |across| (across, down)));
    for (cell, (across, down)) in cells.enumerate() {
        let mut count = 0.0;
        sums.fill(0.0);
        let places = down.iter().flat_map(|&y| across.iter().map(move |&x| [x, y]));
        for hint in places.filter(|&[x, y]| x < size[0] && y < size[1]).filter_map(hints) {
            count += 1.0;
            for (channel, (sum, &mean)) in sums.iter_mut().zip(&projection.means).enumerate() {
                *sum += hint.channel(samples, channel).map_or(mean, f32::from);
            }
        }
        if count > 0.0 {
            sums.iter_mut().for_each(|sum| *sum /= count);
            let strength = count / (across.len() * down.len()) as f32;
            pulls.push(Pull { cell, vector: projection.of_cell(&sums), strength });
        }
    }
    pulls
}

/// Picks a few of `cells`, evenly spread.
fn probes(cells: Range<i64>) -> Vec<i64> {
    let (length, count) =
        (cells.end - cells.start, (cells.end - cells.start).min(MAX_PROBES as i64));
    (0..count).map(|probe| cells.start + (2 * probe + 1) * length / (2 * count)).collect()
}
