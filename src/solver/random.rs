//! Independent random streams, sampled from ChaCha's raw words so that no library update moves them.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Keeps the streams of one seed apart.
#[derive(Clone, Copy)]
pub enum Purpose {
    Block,
    Rescue,
    Proof,
    Tile,
    Reshuffle,
    Refine,
    Repair,
    Edit,
    Draft,
}

pub struct Random(ChaCha8Rng);

impl Random {
    /// The stream for one piece of work, named by what, when and where it is.
    pub fn new(seed: u64, purpose: Purpose, round: usize, place: [i64; 2]) -> Self {
        // Through `isize`, so that `usize::MAX` names the same stream on a 32-bit machine.
        let round = round as isize as u64;
        let words = [seed, round << 8 | purpose as u64, place[0] as u64, place[1] as u64];
        let mut key = [0; 32];
        key.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A number below `bound`, which is at most 2^32.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    /// A number from 0 up to 1.
    #[inline(always)]
    pub fn fraction(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
