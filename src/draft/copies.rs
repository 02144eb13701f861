//! Keeps a picture from being its sample repeated.
//!
//! Patches that continue each other have no seams at all, so a draft would gladly copy the whole sample
//! in one piece. Such patches share their shift from the sample to the output, and each use of a shift
//! past an allowance makes it dearer.

use super::canvas::Canvas;
use super::scale::{Origin, Scale};

/// One piece may copy this share of a sample at no cost, or else this many patches.
const FREE_SHARE: f32 = 0.45;
const MIN_FREE_PATCHES: f32 = 20.0;
/// What a patch costs, in spreads, once its piece has twice that size.
const COST: f32 = 0.5;

pub struct Copies<'a> {
    scale: &'a Scale,
    /// The patches that have each shift. A shift is numbered like the patch that it puts at 0,0.
    uses: Vec<f32>,
    free_uses: f32,
}

impl<'a> Copies<'a> {
    /// Counts the patches of a canvas at these `places`.
    pub fn new(canvas: &Canvas<'a>, places: impl Iterator<Item = [usize; 2]>) -> Self {
        let (scale, [width, height]) = (canvas.scale, canvas.scale.sheets[0].size);
        let patches_per_cell = [0, 1].map(|axis| {
            let starts = &canvas.starts[axis];
            (starts.len() - 1).max(1) as f32 / starts[starts.len() - 1].max(1) as f32
        });
        let patches = (width * height) as f32 * patches_per_cell[0] * patches_per_cell[1];
        let free_uses = (FREE_SHARE * patches).max(MIN_FREE_PATCHES);
        let mut copies = Self { scale, uses: vec![0.0; scale.patches], free_uses };
        places.for_each(|place| copies.count(canvas, place, canvas.origin(place), 1.0));
        copies
    }

    /// Counts more uses of an origin at a place, or fewer.
    #[inline(always)]
    pub fn count(&mut self, canvas: &Canvas, place: [usize; 2], origin: Origin, uses: f32) {
        let shift = self.shift(canvas, place, origin);
        self.uses[shift] += uses;
    }

    #[inline(always)]
    pub fn price(&self, canvas: &Canvas, place: [usize; 2], origin: Origin) -> f32 {
        let excess = self.uses[self.shift(canvas, place, origin)] / self.free_uses - 1.0;
        COST * self.scale.spread * excess.max(0.0)
    }

    #[inline(always)]
    fn shift(&self, canvas: &Canvas, place: [usize; 2], origin: Origin) -> usize {
        let starts = self.scale.sheets[origin.sheet as usize].starts;
        let along = |axis: usize| {
            (origin.at[axis] - canvas.starts[axis][place[axis]] as i32)
                .rem_euclid(starts[axis] as i32)
        };
        self.scale.number(Origin { at: [along(0), along(1)], ..origin })
    }
}
