//! Reduces a sample's channels to the few bytes by which cells are compared at one scale.

use super::planes::{Group, Planes, moments};
use crate::solver::MAX_CHANNELS;

/// The bytes that describe a cell of a picture.
const PICTURE_BYTES: usize = 4;
/// A group whose variance has fallen to this share of what it is at full size counts half. Without
/// that, the last trace of a fine grain would be blown up to compete with the real shapes.
const FADED: f64 = 0.05;
/// A byte spans at most this many standard deviations each way, whatever outliers there are.
const MAX_DEVIATIONS: f64 = 5.0;
/// Weaker components, such as a change of hue, are raised by up to this factor. The eye sees a stone
/// that changes its hue half way, though brightness varies far more.
const MAX_BOOST: f64 = 2.5;

/// Each byte is `offset` plus a weighted sum of the channels.
#[derive(Debug)]
pub struct Projection {
    /// Each channel's mean, which stands in for a channel that a hint lacks.
    pub means: Vec<f32>,
    offsets: Vec<f32>,
    weights: Vec<Vec<f32>>,
}

impl Projection {
    /// Keeps each channel's high byte.
    pub fn identity(channels: usize) -> Self {
        let row = |byte| (0..channels).map(|channel| f32::from(channel == byte) / 257.0).collect();
        let weights = (0..channels).map(row).collect();
        Self { means: vec![0.0; channels], offsets: vec![0.5; channels], weights }
    }

    /// Keeps the principal components, after scaling each group to the variance in `importance`.
    pub fn principal(sheets: &[&Planes], groups: &[Group], importance: &[f64]) -> Self {
        let (means, mut covariance) = moments(sheets);
        let mut gains = vec![0.0; means.len()];
        for (group, importance) in groups.iter().zip(importance) {
            let variance: f64 = group.channels.clone().map(|it| covariance[it][it]).sum();
            let gain = (importance / (variance + FADED * group.variance).max(1.0)).sqrt();
            gains[group.channels.clone()].fill(gain);
        }
        for (row, gain) in covariance.iter_mut().zip(&gains) {
            row.iter_mut().zip(&gains).for_each(|(cell, other)| *cell *= gain * other);
        }
        let axes = principal_axes(&covariance, PICTURE_BYTES);
        let deviation = |axis: &[f64]| {
            let spread = Vec::from_iter(covariance.iter().map(|row| dot(row, axis)));
            dot(&spread, axis).max(1e-9).sqrt()
        };
        let largest = deviation(&axes[0]);
        let (mut offsets, mut weights) = (Vec::new(), Vec::new());
        for axis in axes {
            let boost = (largest / deviation(&axis)).sqrt().min(MAX_BOOST);
            let steps = 127.0 * boost / (MAX_DEVIATIONS * largest);
            let row: Vec<f64> =
                axis.iter().zip(&gains).map(|(part, gain)| part * gain * steps).collect();
            offsets.push((128.5 - dot(&row, &means)) as f32);
            weights.push(row.into_iter().map(|weight| weight as f32).collect());
        }
        Self { means: means.into_iter().map(|mean| mean as f32).collect(), offsets, weights }
    }

    pub fn bytes(&self) -> usize {
        self.offsets.len()
    }

    /// Projects one cell.
    pub fn of_cell(&self, channels: &[f32]) -> [u8; MAX_CHANNELS] {
        let mut bytes = [0; MAX_CHANNELS];
        for ((byte, offset), weights) in bytes.iter_mut().zip(&self.offsets).zip(&self.weights) {
            let terms = weights.iter().zip(channels);
            *byte = terms.fold(*offset, |sum, (weight, value)| sum + weight * value) as u8;
        }
        bytes
    }

    /// Projects every cell, and returns their bytes cell by cell.
    pub fn of_planes(&self, planes: &Planes) -> Vec<u8> {
        let (width, count) = (planes.size[0], self.bytes());
        let (mut bytes, mut sums) = (vec![0; planes.cells() * count], vec![0.0; width]);
        for (y, row) in bytes.chunks_exact_mut(width * count).enumerate() {
            for (byte, (&offset, weights)) in self.offsets.iter().zip(&self.weights).enumerate() {
                sums.fill(offset);
                for (plane, &weight) in
                    planes.channels.iter().zip(weights).filter(|it| *it.1 != 0.0)
                {
                    let terms = sums.iter_mut().zip(&plane[y * width..]);
                    terms.for_each(|(sum, &value)| *sum += weight * f32::from(value));
                }
                row.chunks_exact_mut(count)
                    .zip(&sums)
                    .for_each(|(cell, &sum)| cell[byte] = sum as u8);
            }
        }
        bytes
    }
}

/// Finds the `count` directions of most variance by power iteration. One with no variance is zero.
pub fn principal_axes(covariance: &[Vec<f64>], count: usize) -> Vec<Vec<f64>> {
    let mut axes: Vec<Vec<f64>> = Vec::new();
    for number in 0..count {
        let arbitrary = |index: usize| ((index * (number + 2)) % 11) as f64 - 4.5;
        let mut axis: Vec<f64> = (0..covariance.len()).map(arbitrary).collect();
        for _ in 0..24 {
            axis = covariance.iter().map(|row| dot(row, &axis)).collect();
            for earlier in &axes {
                let along = dot(&axis, earlier);
                axis.iter_mut().zip(earlier).for_each(|(part, earlier)| *part -= along * earlier);
            }
            let length = dot(&axis, &axis).sqrt();
            axis.iter_mut()
                .for_each(|part| *part = if length > 1e-9 { *part / length } else { 0.0 });
        }
        axes.push(axis);
    }
    axes
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
