//! The seed of a run that was given none.

use std::hash::{BuildHasher, RandomState};

/// Short enough to type again, and to survive any JSON reader.
pub fn random() -> u64 {
    RandomState::new().hash_one(()) >> 32
}
