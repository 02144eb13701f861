//! A sample as planes of numbers, one for each channel, and how they are shrunk.

use std::ops::Range;

/// All channels of one sample, at one size. Each plane holds its cells row by row.
#[derive(Clone, Debug)]
pub struct Planes {
    pub size: [usize; 2],
    pub channels: Vec<Vec<u16>>,
}

/// The channels that belong together, such as those of one colour or of one normal.
#[derive(Clone, Debug)]
pub struct Group {
    pub channels: Range<usize>,
    /// The variance of its channels together, in the samples at full size.
    pub variance: f64,
}

impl Planes {
    pub fn cells(&self) -> usize {
        self.size[0] * self.size[1]
    }

    pub fn shrunk(&self, size: [usize; 2]) -> Self {
        let channel = |plane: &Vec<u16>| {
            let means = shrink(self.size, size, |cell| plane[cell].into());
            means.into_iter().map(|mean| (mean + 0.5) as u16).collect()
        };
        Self { size, channels: self.channels.iter().map(channel).collect() }
    }
}

/// Averages a plane of `full` cells down to `size`. `value` takes a cell's number.
#[inline(always)]
pub fn shrink(full: [usize; 2], size: [usize; 2], value: impl Fn(usize) -> f32) -> Vec<f32> {
    // Lists the cells that each small cell covers, with the share that they have in it.
    let [columns, rows] = [0, 1].map(|axis| {
        let (from, to) = (full[axis], size[axis]);
        let cover = |small: usize| {
            let (low, high) = (small * from, (small + 1) * from);
            let share = |cell: usize| (high.min((cell + 1) * to) - low.max(cell * to)) as f32;
            (low / to..high.div_ceil(to)).map(|cell| (cell, share(cell) / from as f32)).collect()
        };
        (0..to).map(cover).collect::<Vec<Vec<_>>>()
    });
    let (mut plane, mut line) = (Vec::with_capacity(size[0] * size[1]), vec![0.0; full[0]]);
    for covered in &rows {
        line.fill(0.0);
        for &(y, share) in covered {
            line.iter_mut().zip(y * full[0]..).for_each(|(sum, cell)| *sum += value(cell) * share);
        }
        let mean = |covered: &Vec<(usize, f32)>| -> f32 {
            covered.iter().map(|&(x, share)| line[x] * share).sum()
        };
        plane.extend(columns.iter().map(mean));
    }
    plane
}

/// Returns every number below `count` once, in an order that no period is in step with.
pub fn scattered(count: usize) -> impl Iterator<Item = usize> + Clone {
    const PRIME: u64 = 2_654_435_761;
    (0..count as u64).map(move |index| (index * PRIME % count as u64) as usize)
}

/// Returns the mean of each channel and the covariance of each pair, from some thousands of cells.
pub fn moments(sheets: &[&Planes]) -> (Vec<f64>, Vec<Vec<f64>>) {
    const PROBES: usize = 4096;
    let count = sheets[0].channels.len();
    let (mut means, mut products) = (vec![0.0; count], vec![vec![0.0; count]; count]);
    let (mut probes, mut values) = (0.0, Vec::new());
    for sheet in sheets {
        for cell in scattered(sheet.cells()).take(PROBES.div_ceil(sheets.len())) {
            values.clear();
            values.extend(sheet.channels.iter().map(|plane| f64::from(plane[cell])));
            for ((mean, products), value) in means.iter_mut().zip(&mut products).zip(&values) {
                *mean += value;
                products.iter_mut().zip(&values).for_each(|(sum, other)| *sum += value * other);
            }
            probes += 1.0;
        }
    }
    means.iter_mut().for_each(|mean| *mean /= probes);
    for (products, mean) in products.iter_mut().zip(&means) {
        products
            .iter_mut()
            .zip(&means)
            .for_each(|(sum, other)| *sum = *sum / probes - mean * other);
    }
    (means, products)
}
