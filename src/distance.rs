//! The distance between two colours, or any two vectors of bytes.

/// The sum of squared differences.
#[inline(always)]
pub fn squared_distance(a: &[u8], b: &[u8]) -> u32 {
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
