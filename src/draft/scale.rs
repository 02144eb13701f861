//! The samples at one scale, laid out so that every patch is one run of bytes.

use crate::Grid;
use crate::solver::{Features, State};

/// Where a patch is taken from: its top left cell in a sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub sheet: u32,
    pub at: [i32; 2],
}

/// One sample, in one orientation.
#[derive(Debug)]
pub struct Sheet {
    pub size: [usize; 2],
    /// The places at which a patch can start.
    pub starts: [usize; 2],
    /// The number of its first patch among those of all sheets.
    pub first: usize,
    /// For each starting column, a strip one patch wide and the whole sheet high.
    strips: Vec<u8>,
}

#[derive(Debug)]
pub struct Scale {
    pub factor: [f64; 2],
    pub side: [usize; 2],
    pub wraps: [bool; 2],
    pub channels: usize,
    pub sheets: Vec<Sheet>,
    pub patches: usize,
    /// A patch of the mean cell.
    pub mean: Vec<u8>,
    /// The mean squared distance of a patch from that.
    pub spread: f32,
}

impl Scale {
    pub fn new(
        samples: &[Grid<State>],
        wraps: [bool; 2],
        features: &Features,
        side: [usize; 2],
        factor: [f64; 2],
    ) -> Self {
        let channels = features.channels();
        let (mut sheets, mut patches) = (Vec::new(), 0);
        let mut moments = vec![[0.0; 3]; channels];
        for sample in samples {
            let full = [sample.size().width, sample.size().height];
            let size = [0, 1].map(|axis| (full[axis] as f64 * factor[axis]).round() as usize);
            let plane = shrink(full, size, channels, |cell, channel| {
                features.of(sample.cells()[cell].into())[channel].into()
            });
            let plane: Vec<u8> = plane.into_iter().map(|value| (value + 0.5) as u8).collect();
            for (index, value) in plane.iter().map(|&value| f64::from(value)).enumerate() {
                let [count, sum, squares] = moments[index % channels];
                moments[index % channels] = [count + 1.0, sum + value, squares + value * value];
            }
            let starts =
                [0, 1].map(|axis| size[axis] - if wraps[axis] { 0 } else { side[axis] - 1 });
            let rows = starts[1] + side[1] - 1;
            let mut strips = Vec::with_capacity(starts[0] * rows * side[0] * channels);
            for x in 0..starts[0] {
                for y in 0..rows {
                    let row = &plane[y % size[1] * size[0] * channels..][..size[0] * channels];
                    let inside = side[0].min(size[0] - x);
                    strips.extend(&row[x * channels..][..inside * channels]);
                    strips.extend(&row[..(side[0] - inside) * channels]);
                }
            }
            sheets.push(Sheet { size, starts, first: patches, strips });
            patches += starts[0] * starts[1];
        }
        let variance = |&[count, sum, squares]: &[f64; 3]| (squares - sum * sum / count) / count;
        let spread = moments.iter().map(variance).sum::<f64>() * (side[0] * side[1]) as f64;
        let mean: Vec<u8> = moments.iter().map(|[count, sum, _]| (sum / count) as u8).collect();
        let mean = mean.repeat(side[0] * side[1]);
        Self {
            factor,
            side,
            wraps,
            channels,
            sheets,
            patches,
            mean,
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

    /// The origin so far from `origin`, stopping at an edge that does not wrap.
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

/// Averages a plane of `full` cells down to `size`. `value` takes a cell's number and a channel.
pub fn shrink(
    full: [usize; 2],
    size: [usize; 2],
    channels: usize,
    value: impl Fn(usize, usize) -> f32,
) -> Vec<f32> {
    // The cells that each small cell covers, with the share that they have in it.
    let [columns, rows] = [0, 1].map(|axis| {
        let (from, to) = (full[axis], size[axis]);
        let cover = |small: usize| {
            let (low, high) = (small * from, (small + 1) * from);
            let share = |cell: usize| (high.min((cell + 1) * to) - low.max(cell * to)) as f32;
            (low / to..high.div_ceil(to)).map(|cell| (cell, share(cell) / from as f32)).collect()
        };
        (0..to).map(cover).collect::<Vec<Vec<_>>>()
    });
    let mut plane = vec![0.0; size[0] * size[1] * channels];
    for (index, sums) in plane.chunks_mut(channels).enumerate() {
        for &(y, down) in &rows[index / size[0]] {
            for &(x, across) in &columns[index % size[0]] {
                for (channel, sum) in sums.iter_mut().enumerate() {
                    *sum += value(y * full[0] + x, channel) * down * across;
                }
            }
        }
    }
    plane
}
