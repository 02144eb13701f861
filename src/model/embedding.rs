//! Gives each value a feature vector, by which a draft compares it with others.
//!
//! A pixel's is its colour. Any other value's is the principal components of its picture, its identity
//! and its usual neighbours, so that variants of one tile end up close.

use super::Appearance;
use crate::draft::dot;
use crate::grid::Grid;
use crate::solver::{MAX_CHANNELS, Purpose, Random};

/// The dimensions of a value's random signature.
const SIGNATURE: usize = 12;
const PICTURE: usize = 16;
/// The picture, the value's signature, and the mean signature on each of its four sides.
const DIMENSIONS: usize = PICTURE + 5 * SIGNATURE;

type Descriptor = [f64; DIMENSIONS];

/// Returns the number of channels, and that many bytes for each of `values`, which must be sorted.
pub fn embed(samples: &[Grid], values: &[u32], appearance: &Appearance) -> (usize, Vec<u8>) {
    if appearance.is_pixels {
        return (
            4,
            values.iter().flat_map(|&value| appearance.colour(value).unwrap_or_default()).collect(),
        );
    }
    let (mut descriptors, counts) = describe(samples, values, appearance);
    // Rare things count for more than their share, or they would all look the same.
    let weights: Vec<f64> = counts.iter().map(|count| count.sqrt()).collect();
    let parts = [
        (0..PICTURE, 1.0),
        (PICTURE..PICTURE + SIGNATURE, 0.1),
        (PICTURE + SIGNATURE..DIMENSIONS, 0.3),
    ];
    for (dimensions, variance) in parts {
        standardise(&mut descriptors, &weights, dimensions, variance);
    }
    let axes = principal_axes(&descriptors, &weights);
    let scores: Vec<f64> = descriptors
        .iter()
        .flat_map(|descriptors| axes.iter().map(|axis| dot(descriptors, axis)))
        .collect();
    let largest = scores.iter().fold(f64::MIN_POSITIVE, |largest, score| largest.max(score.abs()));
    (MAX_CHANNELS, scores.iter().map(|score| (128.0 + score / largest * 127.0) as u8).collect())
}

/// Returns each value's descriptor, and how often the value occurs.
fn describe(
    samples: &[Grid],
    values: &[u32],
    appearance: &Appearance,
) -> (Vec<Descriptor>, Vec<f64>) {
    let mut random = Random::new(0, Purpose::Draft, 0, [0; 2]);
    let signature = |_| std::array::from_fn(|_| f64::from(random.fraction()));
    let signatures: Vec<[f64; SIGNATURE]> = values.iter().map(signature).collect();
    let mut descriptors = vec![[0.0; DIMENSIONS]; values.len()];
    let mut counts = vec![0.0; values.len()];
    for sample in samples {
        let indices =
            sample.map(|value| values.partition_point(|other| other < value).min(values.len() - 1));
        let (width, height) = (sample.size().width, sample.size().height);
        for (cell, &index) in indices.cells().iter().enumerate() {
            let (x, y) = (cell % width, cell / width);
            let around = [
                cell,
                cell - usize::from(x > 0),
                cell + usize::from(x + 1 < width),
                cell - width * usize::from(y > 0),
                cell + width * usize::from(y + 1 < height),
            ];
            let signatures = around.iter().flat_map(|&cell| &signatures[indices.cells()[cell]]);
            descriptors[index][PICTURE..]
                .iter_mut()
                .zip(signatures)
                .for_each(|(sum, part)| *sum += part);
            counts[index] += 1.0;
        }
    }
    for ((descriptors, count), &value) in descriptors.iter_mut().zip(&counts).zip(values) {
        descriptors.iter_mut().for_each(|entry| *entry /= f64::max(*count, 1.0));
        let quarters = appearance.quarters.get(value as usize).copied().unwrap_or_default();
        descriptors
            .iter_mut()
            .zip(quarters.as_flattened())
            .for_each(|(entry, &byte)| *entry = byte.into());
    }
    (descriptors, counts)
}

/// Centres some dimensions, and scales them together to a total variance.
fn standardise(
    descriptors: &mut [Descriptor],
    weights: &[f64],
    dimensions: std::ops::Range<usize>,
    variance: f64,
) {
    let total: f64 = weights.iter().sum();
    let mut found = 0.0;
    for dimension in dimensions.clone() {
        let mean = descriptors
            .iter()
            .zip(weights)
            .map(|(one, weight)| one[dimension] * weight)
            .sum::<f64>()
            / total;
        for (one, weight) in descriptors.iter_mut().zip(weights) {
            one[dimension] -= mean;
            found += one[dimension] * one[dimension] * weight / total;
        }
    }
    let scale = if found > 1e-9 { (variance / found).sqrt() } else { 0.0 };
    descriptors
        .iter_mut()
        .for_each(|one| one[dimensions.clone()].iter_mut().for_each(|entry| *entry *= scale));
}

/// The directions in which the descriptors vary most.
fn principal_axes(descriptors: &[Descriptor], weights: &[f64]) -> Vec<Vec<f64>> {
    let mut covariance = vec![[0.0; DIMENSIONS]; DIMENSIONS];
    for (one, weight) in descriptors.iter().zip(weights) {
        for (row, factor) in covariance.iter_mut().zip(one) {
            row.iter_mut().zip(one).for_each(|(sum, other)| *sum += factor * weight * other);
        }
    }
    let covariance = Vec::from_iter(covariance.iter().map(|row| row.to_vec()));
    crate::draft::principal_axes(&covariance, MAX_CHANNELS)
}
