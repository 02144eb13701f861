//! A bounded cache for parts of an endless world. Each part follows from its key alone, so dropping
//! one costs only time.

use std::sync::{Arc, Mutex};

use ahash::AHashMap;

/// The bytes in each of the two generations.
const GENERATION_BYTES: usize = 8 << 20;

/// The number of a pass, and a place in the world.
type Key = (usize, [i64; 2]);

#[derive(Debug, Default)]
pub struct Cache<T>(Mutex<Generations<T>>);

/// An entry moves to the young generation when it is used. When that is full, the old one is dropped.
#[derive(Debug, Default)]
struct Generations<T> {
    young: AHashMap<Key, Arc<[T]>>,
    old: AHashMap<Key, Arc<[T]>>,
    young_bytes: usize,
}

impl<T> Cache<T> {
    pub fn get(&self, key: Key) -> Option<Arc<[T]>> {
        let mut generations = self.0.lock().ok()?;
        if let Some(piece) = generations.old.remove(&key) {
            generations.insert(key, piece);
        }
        generations.young.get(&key).cloned()
    }

    pub fn insert(&self, key: Key, piece: &Arc<[T]>) {
        if let Ok(mut generations) = self.0.lock() {
            generations.insert(key, piece.clone());
        }
    }
}

impl<T> Generations<T> {
    fn insert(&mut self, key: Key, piece: Arc<[T]>) {
        if self.young_bytes >= GENERATION_BYTES {
            (self.old, self.young_bytes) = (std::mem::take(&mut self.young), 0);
        }
        self.young_bytes += size_of_val(&*piece) + 64;
        self.young.insert(key, piece);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_in_use_is_kept() {
        let (cache, piece) = (Cache::default(), Arc::from(vec![0_u8; GENERATION_BYTES / 4]));
        for x in 0..40 {
            cache.insert((0, [x, 0]), &piece);
            assert!(cache.get((0, [0, 0])).is_some());
        }
        assert!(cache.get((0, [1, 0])).is_none());
        assert!(Arc::strong_count(&piece) <= 9);
    }
}
