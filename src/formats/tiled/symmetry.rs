//! Turns and mirrors tiles by their flip flags.

use std::collections::BTreeSet;

use ahash::{AHashMap, AHashSet};

use super::tileset::Numbering;
use super::{MAX_TILE_SIDE, gid, objects};
use crate::formats::layered::{Point, units};
use crate::geometry::Pose;

/// Gives one number to all the flips of a tile that look alike. Otherwise plain grass and mirrored
/// plain grass would be two values that never touch, and mirrored patterns could not join the rest.
pub struct Flips {
    /// For a tile with flags, the plainest flags that show the same picture and collision shapes.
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
            // A collision layer's tiles may all look alike, and differ only in their shapes.
            let outline = |shape| objects::shape_of(shape).unwrap_or_default().outline();
            let corners = Vec::from_iter(set.shapes(id).flat_map(outline));
            let look = |flags| {
                (gid::flip_image(&image, flags), flip_points(&corners, image.dimensions(), flags))
            };
            let looks = gid::ALL_FLIPS.map(|flags| (tile | flags, look(flags)));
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

    pub fn apply(&self, stack: &[u32], pose: Pose) -> Vec<u32> {
        let flipped = stack.iter().map(|&number| gid::posed(number, pose));
        flipped.map(|number| self.plainest.get(&number).copied().unwrap_or(number)).collect()
    }
}

/// Points on a tile of `size`, as its flags move them.
fn flip_points(points: &[Point], (width, height): (u32, u32), flags: u32) -> BTreeSet<Point> {
    let swap = |[x, y]: Point| if flags & gid::DIAGONAL == 0 { [x, y] } else { [y, x] };
    let size = swap([width, height].map(|side| units(side.into())));
    let is_flipped = [gid::HORIZONTAL, gid::VERTICAL].map(|flag| flags & flag != 0);
    let flip = |point: Point| {
        [0, 1].map(|axis| if is_flipped[axis] { size[axis] - point[axis] } else { point[axis] })
    };
    points.iter().map(|&point| flip(swap(point))).collect()
}
