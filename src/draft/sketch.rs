//! Draws each patch toward the parts of the samples that are rich in what a sketch shows there.
//!
//! Matching the sketch's colours would not do: the open sea may be nearer to a forest's green than
//! any island is, with its bright beaches.

use super::planes::shrink;
use super::scale::Scale;
use crate::grid::Grid;
use crate::solver::{Features, MAX_CHANNELS, State};

/// How fast a state stops counting as what was sketched, as it looks less like it.
const FALLOFF: f32 = 8.0;

pub struct Sketch<'a> {
    /// The looks that the sketch is painted in.
    pub paints: Vec<[u8; MAX_CHANNELS]>,
    /// The number of the paint on a cell of the output.
    pub paint_at: &'a (dyn Fn([i64; 2]) -> Option<u8> + Sync),
}

impl Sketch<'_> {
    /// For each paint and each patch: 0 for the patch that has most of it, and 255 for none at all.
    pub fn lacks(
        &self,
        scale: &Scale,
        samples: &[Grid<State>],
        features: &Features,
    ) -> Vec<Vec<u8>> {
        let lack = |paint: &[u8; MAX_CHANNELS]| {
            let mut shares = Vec::with_capacity(scale.patches);
            for (sheet, sample) in scale.sheets.iter().zip(samples) {
                let full = [sample.size().width, sample.size().height];
                let plane = shrink(full, sheet.size, |cell| {
                    let root = 1.0
                        / (1.0 + FALLOFF * features.dissimilarity_to(sample.cells()[cell], paint));
                    root * root
                });
                for start in
                    (0..sheet.starts[1]).flat_map(|y| (0..sheet.starts[0]).map(move |x| [x, y]))
                {
                    let probe = |sixths: [usize; 2]| {
                        let [x, y] = [0, 1].map(|axis| {
                            (start[axis] + scale.side[axis] * sixths[axis] / 6) % sheet.size[axis]
                        });
                        plane[y * sheet.size[0] + x]
                    };
                    shares.push(
                        [[1, 1], [5, 1], [3, 3], [1, 5], [5, 5]].map(probe).iter().sum::<f32>(),
                    );
                }
            }
            let most = shares.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            shares.iter().map(|share| (255.0 * (1.0 - (share / most).sqrt())) as u8).collect()
        };
        self.paints.iter().map(lack).collect()
    }
}
