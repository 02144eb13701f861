//! Tile numbers as maps store them: an index in the low 28 bits and flip flags above it.
//!
//! The diagonal flip applies first, then the other two.

use anyhow::{Result, ensure};
use image::{ImageBuffer, Pixel, imageops};

use crate::Symmetry;
use crate::geometry::Pose;

pub const EMPTY: u32 = 0;
pub const HORIZONTAL: u32 = 1 << 31;
pub const VERTICAL: u32 = 1 << 30;
pub const DIAGONAL: u32 = 1 << 29;
pub const FLIPS: u32 = HORIZONTAL | VERTICAL | DIAGONAL;
/// Turns a hexagon by 120 degrees clockwise, as the diagonal flag does by 60.
pub const THIRD_TURN: u32 = 1 << 28;
pub const INDEX: u32 = (1 << 28) - 1;

/// Every combination of flags, the plainest first.
pub const ALL_FLIPS: [u32; 8] = [
    0,
    HORIZONTAL,
    VERTICAL,
    HORIZONTAL | VERTICAL,
    DIAGONAL,
    DIAGONAL | HORIZONTAL,
    DIAGONAL | VERTICAL,
    FLIPS,
];

/// The tile with left and right swapped.
pub fn mirrored(gid: u32) -> u32 {
    if gid == EMPTY { gid } else { gid ^ HORIZONTAL }
}

/// The tile after a quarter turn anticlockwise.
pub fn turned(gid: u32) -> u32 {
    if gid == EMPTY {
        return gid;
    }
    let horizontal = if gid & VERTICAL != 0 { HORIZONTAL } else { 0 };
    let vertical = if gid & HORIZONTAL == 0 { VERTICAL } else { 0 };
    (gid & (INDEX | DIAGONAL)) ^ DIAGONAL | horizontal | vertical
}

/// The tile in a pose, which turns it first and then mirrors it.
pub fn posed(gid: u32, pose: Pose) -> u32 {
    let turned = (0..pose.turns()).fold(gid, |gid, _| turned(gid));
    if pose.is_mirrored() { mirrored(turned) } else { turned }
}

/// The sixths by which a hexagon turns clockwise, after its other two flips.
pub fn sixths(gid: u32) -> usize {
    usize::from(gid & DIAGONAL != 0) + 2 * usize::from(gid & THIRD_TURN != 0)
}

/// Fails if `symmetry` turns cells that would then not fit their grid.
pub fn check_turnable((width, height): (u32, u32), symmetry: Symmetry) -> Result<()> {
    ensure!(
        width == height || !symmetry.turns(),
        "tiles of {width}x{height} pixels cannot turn; use --symmetry mirror or none"
    );
    Ok(())
}

type Image<P> = ImageBuffer<P, Vec<<P as Pixel>::Subpixel>>;

/// A tile's picture as the flags of `gid` show it.
pub fn flip_image<P: Pixel + 'static>(image: &Image<P>, gid: u32) -> Image<P> {
    let mut image = if gid & DIAGONAL != 0 {
        Image::from_fn(image.height(), image.width(), |x, y| image[(y, x)])
    } else {
        image.clone()
    };
    if gid & HORIZONTAL != 0 {
        imageops::flip_horizontal_in_place(&mut image);
    }
    if gid & VERTICAL != 0 {
        imageops::flip_vertical_in_place(&mut image);
    }
    image
}

#[cfg(test)]
mod tests {
    use image::RgbaImage;

    use super::*;

    #[test]
    fn flags_follow_the_picture() {
        let image = RgbaImage::from_fn(3, 2, |x, y| [x as u8, y as u8, 0, 255].into());
        for gid in ALL_FLIPS.map(|flags| flags | 7) {
            let shown = flip_image(&image, gid);
            assert_eq!(flip_image(&image, turned(gid)), imageops::rotate270(&shown));
            assert_eq!(flip_image(&image, mirrored(gid)), imageops::flip_horizontal(&shown));
            assert_eq!(turned(gid) & INDEX, 7);
        }
    }
}
