//! The samples at one scale, laid out so that every patch is one run of bytes.

use super::planes::{Planes, shrink};
use super::projection::Projection;
use super::samples::Samples;
use crate::solver::Random;

/// Where a patch is taken from: its top left cell in a sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub sheet: u32,
    pub at: [i32; 2],
}

/// One sample in one pose, at one scale.
#[derive(Debug)]
pub struct Sheet {
    pub size: [usize; 2],
    /// The number of places along each axis at which a patch can start.
    pub starts: [usize; 2],
    /// The number of its first patch among those of all sheets.
    pub first: usize,
    /// For each starting column, a strip one patch wide and the whole sheet high.
    strips: Vec<u8>,
}

#[derive(Debug)]
pub struct Scale {
    /// The size of the sheets, as a share of the samples' size.
    pub factor: [f64; 2],
    /// The cells along a patch.
    pub side: [usize; 2],
    pub wraps: [bool; 2],
    /// Whether coarser scales have placed every shape, so that only the seams are left to refine.
    pub is_fine: bool,
    pub projection: Projection,
    /// The bytes of a cell.
    pub channels: usize,
    pub sheets: Vec<Sheet>,
    pub patches: usize,
    /// For each patch, how much of it is ignored, out of 255. Empty if nothing is.
    pub ignored: Vec<u8>,
    /// A patch of the mean cell.
    pub mean: Vec<u8>,
    /// The mean squared distance of a patch from that.
    pub spread: f32,
}

impl Scale {
    /// `shrunk` holds the planes of each sample at this scale.
    pub fn new(
        samples: &Samples,
        shrunk: &[&Planes],
        projection: Projection,
        (side, wraps): ([usize; 2], [bool; 2]),
        is_fine: bool,
    ) -> Self {
        let channels = projection.bytes();
        let (mut sheets, mut patches, mut ignored) = (Vec::new(), 0, Vec::new());
        let mut moments = vec![[0.0; 3]; channels];
        let ignores = samples.substitutes.iter().any(|cells| !cells.is_empty());
        for (sample, planes) in shrunk.iter().enumerate() {
            let (bytes, size) = (projection.of_planes(planes), planes.size);
            let every = (planes.cells() >> 14) | 1;
            for cell in bytes.chunks_exact(channels).step_by(every) {
                for ([count, sum, squares], value) in moments.iter_mut().zip(cell) {
                    let value = f64::from(*value);
                    (*count, *sum, *squares) =
                        (*count + 1.0, *sum + value, *squares + value * value);
                }
            }
            let starts =
                [0, 1].map(|axis| size[axis] - if wraps[axis] { 0 } else { side[axis] - 1 });
            let strips = strips(&bytes, size, starts, side);
            if ignores {
                let is_ignored = |cell| f32::from(samples.is_ignored(sample, cell));
                let shares = shrink(samples.planes[sample].size, size, is_ignored);
                let shares = patch_means(&shares, size, starts, side);
                ignored.extend(shares.iter().map(|share| (share * 255.0).ceil() as u8));
            }
            sheets.push(Sheet { size, starts, first: patches, strips });
            patches += starts[0] * starts[1];
        }
        let variance = |&[count, sum, squares]: &[f64; 3]| (squares - sum * sum / count) / count;
        let spread = moments.iter().map(variance).sum::<f64>() * (side[0] * side[1]) as f64;
        let mean: Vec<u8> = moments.iter().map(|[count, sum, _]| (sum / count) as u8).collect();
        let factor =
            [0, 1].map(|axis| shrunk[0].size[axis] as f64 / samples.planes[0].size[axis] as f64);
        Self {
            factor,
            side,
            wraps,
            is_fine,
            projection,
            channels,
            sheets,
            patches,
            ignored,
            mean: mean.repeat(side[0] * side[1]),
            spread: spread.max(1.0) as f32,
        }
    }

    /// The bytes in one row of a patch.
    pub fn row_bytes(&self) -> usize {
        self.side[0] * self.channels
    }

    #[inline(always)]
    pub fn patch(&self, origin: Origin) -> &[u8] {
        let sheet = &self.sheets[origin.sheet as usize];
        let row =
            origin.at[0] as usize * (sheet.starts[1] + self.side[1] - 1) + origin.at[1] as usize;
        &sheet.strips[row * self.row_bytes()..][..self.side[1] * self.row_bytes()]
    }

    /// Moves an origin, and stops it at an edge that does not wrap.
    #[inline(always)]
    pub fn moved(&self, origin: Origin, by: [i32; 2]) -> Origin {
        let starts = self.sheets[origin.sheet as usize].starts;
        let along = |axis: usize| {
            let (at, starts) = (origin.at[axis] + by[axis], starts[axis] as i32);
            match at {
                _ if (0..starts).contains(&at) => at,
                _ if self.wraps[axis] => at.rem_euclid(starts),
                _ => at.clamp(0, starts - 1),
            }
        };
        Origin { at: [along(0), along(1)], ..origin }
    }

    /// Whether a patch touches an edge of its sheet that does not wrap.
    #[inline(always)]
    pub fn is_at_edge(&self, origin: Origin) -> bool {
        let starts = self.sheets[origin.sheet as usize].starts;
        (0..2).any(|axis| {
            !self.wraps[axis] && [0, starts[axis] as i32 - 1].contains(&origin.at[axis])
        })
    }

    /// Picks any patch, each with the same chance.
    #[inline(always)]
    pub fn draw(&self, random: &mut Random) -> Origin {
        self.origin(random.below(self.patches))
    }

    /// Numbers a patch among those of all sheets.
    #[inline(always)]
    pub fn number(&self, origin: Origin) -> usize {
        let sheet = &self.sheets[origin.sheet as usize];
        sheet.first + origin.at[1] as usize * sheet.starts[0] + origin.at[0] as usize
    }

    /// The inverse of [`Scale::number`].
    #[inline(always)]
    pub fn origin(&self, number: usize) -> Origin {
        let sheet = self.sheets.partition_point(|sheet| sheet.first <= number) - 1;
        let Sheet { first, starts: [columns, _], .. } = self.sheets[sheet];
        let (number, columns) = ((number - first) as u32, columns as u32);
        Origin { sheet: sheet as u32, at: [(number % columns) as i32, (number / columns) as i32] }
    }
}

/// Rearranges a sheet's bytes as [`Sheet::strips`].
fn strips(bytes: &[u8], size: [usize; 2], starts: [usize; 2], side: [usize; 2]) -> Vec<u8> {
    let (channels, rows) = (bytes.len() / (size[0] * size[1]), starts[1] + side[1] - 1);
    let lines: Vec<&[u8]> = bytes.chunks_exact(size[0] * channels).cycle().take(rows).collect();
    let mut strips = Vec::with_capacity(starts[0] * rows * side[0] * channels);
    for x in 0..starts[0] {
        let inside = side[0].min(size[0] - x);
        for line in &lines {
            strips.extend_from_slice(&line[x * channels..][..inside * channels]);
            if inside < side[0] {
                strips.extend_from_slice(&line[..(side[0] - inside) * channels]);
            }
        }
    }
    strips
}

/// Averages a plane under each patch of a sheet, row by row.
pub fn patch_means(
    plane: &[f32],
    size: [usize; 2],
    starts: [usize; 2],
    side: [usize; 2],
) -> Vec<f32> {
    let (mut means, mut columns) = (Vec::new(), vec![0.0; starts[0] + side[0] - 1]);
    for top in 0..starts[1] {
        columns.fill(0.0);
        for row in (top..top + side[1]).map(|y| &plane[y % size[1] * size[0]..][..size[0]]) {
            columns.iter_mut().zip(row.iter().cycle()).for_each(|(sum, value)| *sum += value);
        }
        let sums = columns.windows(side[0]).map(|columns| columns.iter().sum::<f32>());
        means.extend(sums.map(|sum| sum / (side[0] * side[1]) as f32));
    }
    means
}
