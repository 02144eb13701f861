//! How like the samples an output looks in blocks that are larger than a window.

use super::drafting::posed;
use super::{Appearance, embedding};
use crate::distance::squared_distance;
use crate::grid::Grid;
use crate::learning::Learning;

const BLOCK: usize = 8;
/// Blocks of each picture that look for their match in the other.
const PROBES: usize = 64;
/// Blocks that each is compared with, at most.
const MAX_CANDIDATES: usize = 1 << 16;

/// 1 if every block of the output is in the samples and every block of those in the output, and 0
/// if the best match is no better than any. `None` if a picture is smaller than a block.
pub fn likeness(
    output: &Grid,
    samples: &[Grid],
    learning: &Learning,
    appearance: &Appearance,
) -> Option<f64> {
    let samples = posed(samples, learning);
    let mut values: Vec<u32> = samples.iter().flat_map(Grid::cells).copied().collect();
    values.sort_unstable();
    values.dedup();
    let (channels, features) = embedding::embed(&samples, &values, appearance);
    let bytes = |grid: &Grid, side: usize| {
        let [width, height] =
            [grid.size().width, grid.size().height].map(|length| length.min(side));
        let cells = (0..height).flat_map(|y| &grid.row(y, 0)[..width]);
        // A value that the samples lack looks like nothing of theirs.
        let vector = |value| {
            values
                .binary_search(value)
                .map_or(&[0; 8][..channels], |index| &features[index * channels..][..channels])
        };
        FeatureImage { width, height, channels, bytes: cells.flat_map(vector).copied().collect() }
    };
    let made = [bytes(output, MAX_CANDIDATES.isqrt())];
    let drawn: Vec<FeatureImage> = samples
        .iter()
        .map(|sample| bytes(sample, (MAX_CANDIDATES / samples.len()).isqrt().max(BLOCK)))
        .collect();
    Some(1.0 - (unlikeness(&made, &drawn)? + unlikeness(&drawn, &made)?) / 2.0)
}

struct FeatureImage {
    width: usize,
    height: usize,
    channels: usize,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Crop<'a>(&'a FeatureImage, usize, usize);

impl<'a> Crop<'a> {
    fn all(images: &'a [FeatureImage]) -> Vec<Self> {
        let starts = |length: usize| 0..(length + 1).saturating_sub(BLOCK);
        let of = |image: &'a FeatureImage| {
            starts(image.height)
                .flat_map(move |y| starts(image.width).map(move |x| Self(image, x, y)))
        };
        images.iter().flat_map(of).collect()
    }

    fn row(self, row: usize) -> &'a [u8] {
        let Self(image, x, y) = self;
        &image.bytes[((y + row) * image.width + x) * image.channels..][..BLOCK * image.channels]
    }

    /// Returns the distance between two crops, capped at `limit`.
    fn distance(self, other: Self, limit: u32) -> u32 {
        let add = |sum: u32, row| {
            Some(sum + squared_distance(self.row(row), other.row(row))).filter(|&sum| sum < limit)
        };
        (0..BLOCK).try_fold(0, add).unwrap_or(limit)
    }
}

/// Divides the distance to the best match by that to an average one. Blocks of high contrast count
/// most.
fn unlikeness(probed: &[FeatureImage], searched: &[FeatureImage]) -> Option<f64> {
    let (probes, candidates) = (Crop::all(probed), Crop::all(searched));
    let (mut best, mut usual) = (0.0, 0.0);
    if probes.is_empty() || candidates.is_empty() {
        return None;
    }
    // The golden ratio spreads them over rows and columns alike.
    let spread = |length: usize| {
        (0..PROBES)
            .map(move |index| ((index as f64 * 0.618_033_988_75).fract() * length as f64) as usize)
    };
    for probe in spread(probes.len()).map(|index| probes[index]) {
        let root = |distance: u32| f64::from(distance).sqrt();
        best +=
            root(candidates.iter().fold(u32::MAX, |least, &other| probe.distance(other, least)));
        let others =
            spread(candidates.len()).map(|index| root(probe.distance(candidates[index], u32::MAX)));
        usual += others.sum::<f64>() / PROBES as f64;
    }
    Some(if usual > 0.0 { (best / usual).min(1.0) } else { 0.0 })
}
