//! A feature vector for each state: a few bytes that are close where states look or behave alike.

use super::State;
use crate::distance::squared_distance;

pub const MAX_CHANNELS: usize = 8;

#[derive(Clone, Debug)]
pub struct Features {
    channels: usize,
    bytes: Vec<u8>,
    /// One over the mean squared distance between two cells of the samples.
    unit: f32,
}

impl Features {
    /// `weights` says how common each state is.
    pub fn new(channels: usize, bytes: Vec<u8>, weights: &[f64]) -> Self {
        let total: f64 = weights.iter().sum();
        let variance = |channel: usize| {
            let values = bytes[channel..].iter().step_by(channels).map(|&byte| f64::from(byte));
            let (sum, squares) = values.zip(weights).fold((0.0, 0.0), |sums, (value, weight)| {
                (sums.0 + value * weight / total, sums.1 + value * value * weight / total)
            });
            squares - sum * sum
        };
        let spread = 2.0 * (0..channels).map(variance).sum::<f64>();
        Self { channels, bytes, unit: 1.0 / spread.max(1.0) as f32 }
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    #[inline(always)]
    pub fn of(&self, state: usize) -> &[u8] {
        &self.bytes[state * self.channels..][..self.channels]
    }

    /// Returns 0 for states with equal features, and 1 on average for two random cells of a sample.
    #[inline]
    pub fn dissimilarity(&self, a: State, b: State) -> f32 {
        self.dissimilarity_to(a, self.of(b.into()))
    }

    #[inline]
    pub fn dissimilarity_to(&self, state: State, vector: &[u8]) -> f32 {
        squared_distance(self.of(state.into()), vector) as f32 * self.unit
    }
}
