//! Keeps a block from using the plain parts of a sample and forgetting the rest.
//!
//! Flat ground matches flat ground best, so without a price on use a map becomes bare floor.
//! Neighbouring patches of a sample form a bin, and each use of a bin makes it dearer.

use super::planes::shrink;
use super::scale::{Scale, patch_means};
use crate::Grid;
use crate::distance::squared_distance;
use crate::solver::State;

/// A bin that should not be used at all still has this part of a fair share, so its price is finite.
const LEAST_SHARE: f32 = 0.02;

pub struct Quota {
    /// Each patch's bin.
    bins: Vec<u32>,
    /// The share of a block's patches that should come from each bin.
    shares: Vec<f32>,
    /// The unit of each bin's price. A bin of high contrast fits badly anywhere, so it needs a larger
    /// discount to be taken.
    units: Vec<f32>,
}

impl Quota {
    /// `favour` is how much more often than in the samples each state should occur.
    pub fn new(scale: &Scale, samples: &[Grid<State>], favour: &[f32], bin_side: usize) -> Self {
        let (mut bins, mut shares) = (Vec::with_capacity(scale.patches), Vec::new());
        let mut units = Vec::new();
        let is_even = favour.iter().all(|favour| (favour - 1.0).abs() < 1e-3);
        for (sheet, sample) in scale.sheets.iter().zip(samples) {
            let full = [sample.size().width, sample.size().height];
            let favours = (!is_even).then(|| {
                let of_cell = |cell: usize| favour[usize::from(sample.cells()[cell])];
                patch_means(
                    &shrink(full, sheet.size, of_cell),
                    sheet.size,
                    sheet.starts,
                    scale.side,
                )
            });
            let count = sheet.starts.map(|starts| starts.div_ceil(bin_side));
            let first = shares.len();
            shares.resize(first + count[0] * count[1], 0.0);
            units.resize(shares.len(), 0.0);
            // Few patches cover the cells at an edge, so those at the edge stand in for the missing.
            let edge_weight = |axis: usize, at: usize| {
                let ends = usize::from(at == 0) + usize::from(at + 1 == sheet.starts[axis]);
                let missing = if scale.wraps[axis] { 0 } else { scale.side[axis] - 1 };
                1.0 + (ends * missing) as f32 / 2.0
            };
            for (x, y) in
                (0..sheet.starts[1]).flat_map(|y| (0..sheet.starts[0]).map(move |x| (x, y)))
            {
                let bin = first
                    + y * count[1] / sheet.starts[1] * count[0]
                    + x * count[0] / sheet.starts[0];
                let number = bins.len();
                let contrast = squared_distance(scale.patch(scale.origin(number)), &scale.mean);
                units[bin] = (scale.spread + contrast as f32) / 2.0;
                let favour = favours.as_ref().map_or(1.0, |favours| favours[number - sheet.first]);
                if scale.ignored.get(number).is_none_or(|&ignored| ignored == 0) {
                    shares[bin] += favour * favour * edge_weight(0, x) * edge_weight(1, y);
                }
                bins.push(bin as u32);
            }
        }
        let total = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let least = LEAST_SHARE / shares.len() as f32;
        shares.iter_mut().for_each(|share| *share = (*share / total).max(least));
        Self { bins, shares, units }
    }
}

/// The price of each bin within one block.
#[derive(Default)]
pub struct Prices<'a> {
    bins: &'a [u32],
    /// How much more than its share each bin is used, and what one more use adds to its price.
    uses: Vec<(f32, f32)>,
}

impl<'a> Prices<'a> {
    /// `price` is what a bin costs, in its unit, once it has had twice its share of the `patches`.
    pub fn new(quota: &'a Quota, price: f32, patches: usize) -> Self {
        // A block with fewer patches than there are bins cannot use them all.
        let patches = patches.max(quota.shares.len()) as f32;
        let start =
            |(share, unit): (&f32, &f32)| (0.5 - share * patches, price * unit / (share * patches));
        Self { bins: &quota.bins, uses: quota.shares.iter().zip(&quota.units).map(start).collect() }
    }

    /// Counts more uses of the patch with this number, or fewer.
    #[inline(always)]
    pub fn count(&mut self, patch: usize, uses: f32) {
        if let Some(&bin) = self.bins.get(patch) {
            self.uses[bin as usize].0 += uses;
        }
    }

    #[inline(always)]
    pub fn of(&self, patch: usize) -> f32 {
        let uses = self.bins.get(patch).map(|&bin| self.uses[bin as usize]);
        uses.map_or(0.0, |(excess, rise)| excess * rise)
    }
}
