//! Many equally large pictures side by side, each under its number.

use anyhow::{Result, ensure};
use image::{Rgba, RgbaImage};

use super::{MAX_HELD_PIXELS, draw};

const PAPER: Rgba<u8> = Rgba([40, 42, 54, 255]);
const INK: Rgba<u8> = Rgba([230, 230, 235, 255]);
const GAP: u32 = 6;
/// Digits of 3 by 5 dots: one octal digit a row, from the top.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
/// Pixels along a dot.
const DOT: u32 = 2;
const DIGIT_ADVANCE: u32 = 4 * DOT;
const LABEL_HEIGHT: u32 = 6 * DOT;

pub struct ContactSheet {
    pub image: RgbaImage,
    columns: u32,
    /// From one picture to the next, across and down.
    pitch: (u32, u32),
}

impl ContactSheet {
    /// An empty sheet for `count` pictures.
    pub fn new(count: u32, picture: (u32, u32)) -> Result<Self> {
        Self::labelled(count, count, picture)
    }

    /// An empty sheet with room for numbers up to `highest`.
    pub fn labelled(count: u32, highest: u32, (width, height): (u32, u32)) -> Result<Self> {
        let columns = (count - 1).isqrt() + 1;
        let label_width = highest.to_string().len() as u32 * DIGIT_ADVANCE;
        let pitch = (width.max(label_width) + GAP, height + LABEL_HEIGHT + GAP);
        let side =
            |pictures: u32, pitch: u32| u64::from(pictures) * u64::from(pitch) + u64::from(GAP);
        let (width, height) = (side(columns, pitch.0), side(count.div_ceil(columns), pitch.1));
        ensure!(
            width * height <= MAX_HELD_PIXELS,
            "the sheet would be {width}x{height}, over the limit of {MAX_HELD_PIXELS} pixels; lower --variations, --size or --scale"
        );
        let image = RgbaImage::from_pixel(width as u32, height as u32, PAPER);
        Ok(Self { image, columns, pitch })
    }

    pub fn place(&mut self, index: u32, picture: &RgbaImage) {
        self.place_as(index, index, picture);
    }

    /// Places a picture under a number other than its index.
    pub fn place_as(&mut self, index: u32, label: u32, picture: &RgbaImage) {
        let left = GAP + index % self.columns * self.pitch.0;
        let top = GAP + index / self.columns * self.pitch.1;
        for (place, digit) in (0..).zip(label.to_string().bytes()) {
            let dots = DIGITS[usize::from(digit - b'0')];
            let glyph = RgbaImage::from_fn(3 * DOT, 5 * DOT, |x, y| {
                if dots >> (14 - y / DOT * 3 - x / DOT) & 1 == 1 { INK } else { PAPER }
            });
            draw(&mut self.image, &glyph, (left + place * DIGIT_ADVANCE).into(), top.into());
        }
        draw(&mut self.image, picture, left.into(), (top + LABEL_HEIGHT).into());
    }
}
