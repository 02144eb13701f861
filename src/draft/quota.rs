//! Keeps a block from using the plain parts of a sample and forgetting the rest.
//!
//! Flat ground matches flat ground best, so without a price on use a map becomes bare floor.
//! Neighbouring patches of a sample form a lot, and each use of a lot makes it dearer.

use super::scale::{Scale, shrink};
use crate::Grid;
use crate::distance::squared_distance;
use crate::solver::State;

/// A lot that should not be used at all still has this share of a fair one, so its price is finite.
const LEAST_SHARE: f32 = 0.02;

pub struct Quota {
    /// Each patch's lot.
    pub lots: Vec<u32>,
    /// The share of a block's patches that should come from each lot.
    pub shares: Vec<f32>,
    /// What each lot's price is measured in. A vivid lot fits badly anywhere, so it must pay more
    /// to be taken.
    pub stakes: Vec<f32>,
}

impl Quota {
    /// `favour` is how much more often than in the samples each state should occur.
    pub fn new(scale: &Scale, samples: &[Grid<State>], favour: &[f32], lot_side: usize) -> Self {
        let (mut lots, mut shares) = (Vec::with_capacity(scale.patches), Vec::new());
        let mut stakes = Vec::new();
        for (sheet, sample) in scale.sheets.iter().zip(samples) {
            let full = [sample.size().width, sample.size().height];
            let favour =
                shrink(full, sheet.size, 1, |cell, _| favour[usize::from(sample.cells()[cell])]);
            let count = sheet.starts.map(|starts| starts.div_ceil(lot_side));
            let first = shares.len();
            shares.resize(first + count[0] * count[1], 0.0);
            stakes.resize(shares.len(), 0.0);
            // Few patches cover the cells at an edge, so those at the edge stand in for the missing.
            let edge_weight = |axis: usize, at: usize| {
                let ends = usize::from(at == 0) + usize::from(at + 1 == sheet.starts[axis]);
                let missing = if scale.wraps[axis] { 0 } else { scale.side[axis] - 1 };
                1.0 + (ends * missing) as f32 / 2.0
            };
            for y in 0..sheet.starts[1] {
                for x in 0..sheet.starts[0] {
                    let lot = first
                        + y * count[1] / sheet.starts[1] * count[0]
                        + x * count[0] / sheet.starts[0];
                    let mut sum = 0.0;
                    for row in (y..y + scale.side[1]).map(|row| row % sheet.size[1]) {
                        for column in (x..x + scale.side[0]).map(|column| column % sheet.size[0]) {
                            sum += favour[row * sheet.size[0] + column];
                        }
                    }
                    let mean = sum / (scale.side[0] * scale.side[1]) as f32;
                    let vividness =
                        squared_distance(scale.patch(scale.origin(lots.len())), &scale.mean) as f32;
                    stakes[lot] = (scale.spread + vividness) / 2.0;
                    lots.push(lot as u32);
                    shares[lot] += mean * mean * edge_weight(0, x) * edge_weight(1, y);
                }
            }
        }
        let total = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let least = LEAST_SHARE / shares.len() as f32;
        shares.iter_mut().for_each(|share| *share = (*share / total).max(least));
        Self { lots, shares, stakes }
    }
}
