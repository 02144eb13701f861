//! A few bytes for each state, close together where states look or behave alike.

use super::State;

pub const MAX_CHANNELS: usize = 8;

#[derive(Clone, Debug)]
pub struct Looks {
    channels: usize,
    bytes: Vec<u8>,
    /// One over the mean squared distance between two cells of the samples.
    unit: f32,
}

impl Looks {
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

    /// 0 for states that look the same, and 1 on average for two cells taken at random.
    #[inline]
    pub fn unlikeness(&self, a: State, b: State) -> f32 {
        self.unlikeness_to(a, self.of(b.into()))
    }

    #[inline]
    pub fn unlikeness_to(&self, state: State, look: &[u8]) -> f32 {
        distance(self.of(state.into()), look) as f32 * self.unit
    }
}

/// The sum of squared differences.
#[inline(always)]
pub fn distance(a: &[u8], b: &[u8]) -> u32 {
    let (mut sum, b) = (0_i32, &b[..a.len()]);
    for index in 0..a.len() {
        let difference = i32::from(i16::from(a[index]) - i16::from(b[index]));
        sum = sum.wrapping_add(difference.wrapping_mul(difference));
    }
    sum as u32
}
