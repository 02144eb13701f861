//! Blends colours with the rounding of Qt, which draws Tiled's maps.
//!
//! Qt keeps a tile premultiplied by its alpha at 8 bits a channel, and blends at 16.

const FULL: u32 = u16::MAX as u32;
/// Widens 8 bits to 16.
const WIDEN: u32 = 257;

/// A layer's opacity as Qt uses it: cut down to 256ths, and that again to 255ths.
pub fn opacity_byte(opacity: f64) -> u8 {
    (((opacity * 256.0) as u32 * 255) >> 8) as u8
}

pub fn over(above: [u8; 4], below: [u8; 4], opacity: u8) -> [u8; 4] {
    match (above[3], opacity) {
        (0, _) | (_, 0) => return below,
        (u8::MAX, u8::MAX) => return above,
        _ => {}
    }
    let (above, below) = (above.map(u32::from), below.map(|channel| u32::from(channel) * WIDEN));
    let upper = premultiplied(above, times_8)
        .map(|channel| times_16(channel * WIDEN, u32::from(opacity) * WIDEN));
    let lower = premultiplied(below, times_16).map(|channel| times_16(channel, FULL - upper[3]));
    let [red, green, blue, alpha] = std::array::from_fn(|channel| upper[channel] + lower[channel]);
    let straight = |channel: u32| (channel * 255 + alpha / 2) / alpha;
    [straight(red), straight(green), straight(blue), (alpha + WIDEN / 2) / WIDEN]
        .map(|channel| channel as u8)
}

fn premultiplied([red, green, blue, alpha]: [u32; 4], times: fn(u32, u32) -> u32) -> [u32; 4] {
    [times(red, alpha), times(green, alpha), times(blue, alpha), alpha]
}

/// The product of two fractions of 255.
fn times_8(a: u32, b: u32) -> u32 {
    (a * b + ((a * b) >> 8) + 0x80) >> 8
}

/// The product of two fractions of 65535.
fn times_16(a: u32, b: u32) -> u32 {
    (a * b + ((a * b) >> 16) + 0x8000) >> 16
}
