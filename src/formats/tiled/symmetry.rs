//! Turns and mirrors tiles by their flip flags.

use ahash::{AHashMap, AHashSet};

use super::tileset::Numbering;
use super::{MAX_TILE_SIDE, gid};

/// Gives one number to all the flips of a tile that look alike. Otherwise plain grass and mirrored
/// plain grass would be two values that never touch, and mirrored patterns could not join the rest.
pub struct Flips {
    /// For a tile with flags, the plainest flags that show the same picture.
    plainest: AHashMap<u32, u32>,
}

impl Flips {
    /// `drawn` has every tile number of the maps.
    pub fn new(numbering: &Numbering, drawn: impl Iterator<Item = u32>) -> Self {
        let drawn: AHashSet<u32> = drawn.collect();
        let tiles: AHashSet<u32> = drawn.iter().map(|number| number & gid::INDEX).collect();
        let mut plainest = AHashMap::new();
        for tile in tiles {
            let Some((set, id)) = numbering.tile(tile) else {
                continue;
            };
            // Eight copies of a backdrop would fill the memory.
            if !set.image_size(id).is_ok_and(|(width, height)| width.max(height) <= MAX_TILE_SIDE) {
                continue;
            }
            // An animation's other frames may differ. A damaged image is reported when painting.
            let (None, Ok(image)) = (set.first_frame(id), set.image(id)) else {
                continue;
            };
            let looks = gid::ALL_FLIPS.map(|flags| (tile | flags, gid::flip_image(&image, flags)));
            let pairs = looks.each_ref().map(|(number, look)| {
                let first = looks.iter().find(|(_, other)| other == look);
                (*number, first.map_or(*number, |(plain, _)| *plain))
            });
            // Flips that the maps tell apart stay apart.
            if pairs.iter().all(|(number, plain)| number == plain || !drawn.contains(number)) {
                plainest.extend(pairs);
            }
        }
        Self { plainest }
    }

    pub fn apply(&self, stack: &[u32], flip: fn(u32) -> u32) -> Vec<u32> {
        let flipped = stack.iter().map(|&number| flip(number));
        flipped.map(|number| self.plainest.get(&number).copied().unwrap_or(number)).collect()
    }
}
