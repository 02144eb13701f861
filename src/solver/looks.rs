//! A feature vector for each state: a few bytes that are close where states look or behave alike.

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

    /// Returns 0 for states with equal features, and 1 on average for two random cells of a sample.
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
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    let (mut sum, b) = (0_i32, &b[..a.len()]);
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    let (mut sum, a, b) = distance_by_eights(a, &b[..a.len()]);
    for index in 0..a.len() {
        let difference = i32::from(i16::from(a[index]) - i16::from(b[index]));
        sum = sum.wrapping_add(difference.wrapping_mul(difference));
    }
    sum as u32
}

/// Also returns the bytes left over. The module is optimised for size, which vectorises no such loop.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn distance_by_eights<'a>(a: &'a [u8], b: &'a [u8]) -> (i32, &'a [u8], &'a [u8]) {
    use std::arch::wasm32::*;

    let ((a, a_rest), (b, b_rest)) = (a.as_chunks(), b.as_chunks());
    let widen = |bytes: &[u8; 8]| u16x8_extend_low_u8x16(u64x2_splat(u64::from_le_bytes(*bytes)));
    let mut sums = i32x4_splat(0);
    for (a, b) in a.iter().zip(b) {
        let differences = i16x8_sub(widen(a), widen(b));
        sums = i32x4_add(sums, i32x4_dot_i16x8(differences, differences));
    }
    sums = i32x4_add(sums, i32x4_shuffle::<2, 3, 0, 1>(sums, sums));
    (i32x4_extract_lane::<0>(sums).wrapping_add(i32x4_extract_lane::<1>(sums)), a_rest, b_rest)
}
