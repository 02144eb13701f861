//! Which cell to decide next: a bucket queue by entropy, with ties broken at random.

use crate::solver::{Heuristic, Random, bits};

const BUCKETS: usize = 128;
const BATCH: usize = 32;
const UNRANKED: u8 = u8::MAX;
/// Cells with more options than this are ranked by their rough count: they are never the lowest
/// for long, and their entropy would cost more than their propagation.
const MAX_EXACT_OPTIONS: usize = 12;
const STEPS_PER_BIT: f32 = 16.0;
/// Above every exact rank, with room for the 17 powers of two of a count.
const FIRST_ROUGH_RANK: u32 = 96;

pub struct Order {
    buckets: [Vec<u32>; BUCKETS],
    occupied: u128,
    /// Whether every cell is ranked by its rough count. That is faster, and leaves more of the mix to
    /// choices that can be steered, but meets more contradictions.
    pub is_rough: bool,
    ranks: Vec<u8>,
    slots: Vec<u32>,
}

impl Default for Order {
    fn default() -> Self {
        Self {
            buckets: [const { Vec::new() }; BUCKETS],
            occupied: 0,
            is_rough: false,
            ranks: Vec::new(),
            slots: Vec::new(),
        }
    }
}

impl Order {
    pub fn reset(&mut self, cells: usize) {
        while self.occupied != 0 {
            self.buckets[self.occupied.trailing_zeros() as usize].clear();
            self.occupied &= self.occupied - 1;
        }
        self.ranks.clear();
        self.ranks.resize(cells, UNRANKED);
        self.slots.resize(cells, 0);
    }

    /// Ranks undecided cells anew. `terms` holds each state's `w` and `w log2 w`.
    #[inline(always)]
    pub fn rank_all(
        &mut self,
        cells: &[u32],
        sets: &[u64],
        words: usize,
        heuristic: Heuristic,
        terms: &[[f32; 2]],
    ) {
        if heuristic == Heuristic::Scanline {
            return;
        }
        // A rank takes long to compute, so a batch is computed before any of it is branched on.
        for batch in cells.chunks(BATCH) {
            let mut ranks = [0; BATCH];
            for (rank, &cell) in ranks.iter_mut().zip(batch) {
                let set = &sets[cell as usize * words..][..words];
                let options = bits::count(set);
                *rank = match heuristic {
                    // Cells with two to five options are all alike.
                    _ if self.is_rough || options > MAX_EXACT_OPTIONS => {
                        (FIRST_ROUGH_RANK + (options + 2).ilog2()) as u8
                    }
                    Heuristic::Entropy => (entropy(set, terms) * STEPS_PER_BIT) as u8,
                    _ => options as u8,
                };
            }
            for (rank, &cell) in ranks.into_iter().zip(batch) {
                self.rank(cell as usize, rank);
            }
        }
    }

    #[inline(always)]
    fn rank(&mut self, cell: usize, rank: u8) {
        if self.ranks[cell] == rank {
            return;
        }
        self.remove(cell);
        let bucket = &mut self.buckets[usize::from(rank) % BUCKETS];
        (self.ranks[cell], self.slots[cell]) = (rank, bucket.len() as u32);
        bucket.push(cell as u32);
        self.occupied |= 1 << rank;
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: usize) {
        let rank = std::mem::replace(&mut self.ranks[cell], UNRANKED);
        let Some(bucket) = self.buckets.get_mut(usize::from(rank)) else {
            return;
        };
        let slot = self.slots[cell];
        self.slots[bucket[bucket.len() - 1] as usize] = slot;
        bucket.swap_remove(slot as usize);
        self.occupied ^= u128::from(bucket.is_empty()) << rank;
    }

    /// One of the cells of the highest rank.
    pub fn highest(&self, random: &mut Random) -> Option<usize> {
        let bucket = &self.buckets[self.occupied.checked_ilog2()? as usize];
        Some(bucket[random.below(bucket.len())] as usize)
    }

    /// One of the cells of the lowest rank. It stays in the queue until it is removed.
    #[inline(always)]
    pub fn lowest(&self, random: &mut Random) -> Option<usize> {
        let bucket = self.buckets.get(self.occupied.trailing_zeros() as usize)?;
        Some(bucket[random.below(bucket.len())] as usize)
    }
}

/// Weighted Shannon entropy, in bits.
#[inline(always)]
fn entropy(set: &[u64], terms: &[[f32; 2]]) -> f32 {
    let (mut total, mut weighted_logs) = (0.0, 0.0);
    bits::for_each(
        set,
        #[inline(always)]
        |state| {
            total += terms[state][0];
            weighted_logs += terms[state][1];
        },
    );
    log2(total) - weighted_logs / total
}

/// Approximates log2 within 0.01, using operations that round the same on every CPU.
#[inline(always)]
fn log2(value: f32) -> f32 {
    let raw = value.to_bits();
    let fraction = (raw & 0x7f_ffff) as f32 / 0x80_0000 as f32;
    ((raw >> 23) as i32 - 127) as f32 + fraction * (1.3466 - 0.3466 * fraction)
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    #[test]
    fn log2_is_close() {
        for value in (1..2000).map(|step| step as f32 / 37.0) {
            assert_abs_diff_eq!(super::log2(value), libm::log2f(value), epsilon = 0.01);
        }
    }
}
