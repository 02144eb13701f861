//! A picture, handed over without the types of an image library.

use image::RgbaImage;

/// A picture of 8 bits a channel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels(pub(crate) RgbaImage);

impl Pixels {
    /// In pixels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Red, green, blue and alpha of every pixel, row by row from the top left.
    pub fn rgba(&self) -> &[u8] {
        &self.0
    }

    /// The same, without a copy.
    pub fn into_rgba(self) -> Vec<u8> {
        self.0.into_raw()
    }
}
