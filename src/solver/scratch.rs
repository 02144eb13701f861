//! The working memory of the kernels that have no table: those for large models and for graphs.

use super::kernel::WIDE;
use super::{Rules, State, bits};

#[derive(Default)]
pub struct Scratch {
    pub counts: Counts,
    /// What [`Scratch::load_one`] found.
    pub allowed: Vec<u64>,
    /// The set that was loaded last, if it is wide, and its members in any case.
    set: Vec<u64>,
    members: Vec<usize>,
    classes: Vec<u32>,
    seen: Vec<bool>,
    /// The states allowed beside that set, and a bit for each direction in which they are worked out.
    beside: Vec<SparseSet>,
    known: u32,
}

/// A set that also lists its words that are not 0.
#[derive(Default)]
pub struct SparseSet {
    pub words: Vec<u64>,
    /// Longer than `words`, so that an index can be written before it is known to be new.
    indices: Vec<u32>,
    len: usize,
}

impl SparseSet {
    #[inline(always)]
    fn clear(&mut self, words: usize) {
        self.indices[..self.len].iter().for_each(|&index| self.words[index as usize] = 0);
        self.words.resize(words, 0);
        self.indices.resize(words + 1, 0);
        self.len = 0;
    }

    #[inline(always)]
    fn add(&mut self, index: u32, word: u64) {
        self.indices[self.len] = index;
        self.len += usize::from(self.words[index as usize] == 0);
        self.words[index as usize] |= word;
    }

    /// How many of its states `set` has too.
    #[inline(always)]
    pub fn count_in(&self, set: &[u64]) -> usize {
        let shared = |&index: &u32| set[index as usize] & self.words[index as usize];
        self.indices[..self.len].iter().map(|index| shared(index).count_ones() as usize).sum()
    }
}

/// How many options the cells have that one propagation has looked at.
#[derive(Default)]
pub struct Counts {
    known: Vec<Option<u16>>,
    cells: Vec<usize>,
}

impl Counts {
    #[inline(always)]
    pub fn forget(&mut self, cells: usize) {
        self.cells.drain(..).for_each(|cell| self.known[cell] = None);
        self.known.resize(cells, None);
    }

    #[inline(always)]
    pub fn of(&mut self, cell: usize, set: &[u64]) -> usize {
        if let Some(count) = self.known[cell] {
            return count.into();
        }
        let count = bits::count(set);
        self.cells.push(cell);
        self.correct(cell, count);
        count
    }

    /// Changes the count of a cell that was counted before.
    #[inline(always)]
    pub fn correct(&mut self, cell: usize, count: usize) {
        self.known[cell] = Some(count as u16);
    }
}

impl Scratch {
    /// Fills `allowed` for `set` in one direction only, and counts its options.
    pub fn load_one(&mut self, set: &[u64], direction: usize, rules: &Rules) -> usize {
        self.allowed.clear();
        self.allowed.resize(rules.words, 0);
        let mut options = 0;
        bits::for_each(set, |state| {
            let beside = rules.beside(state as State, direction, &mut self.set);
            self.allowed.iter_mut().zip(beside).for_each(|(word, beside)| *word |= beside);
            options += 1;
        });
        options
    }

    /// Makes the `set` of a cell the current one, and counts its options.
    #[inline(always)]
    pub fn load(&mut self, set: &[u64], cell: usize, rules: &Rules) -> usize {
        let options = self.counts.of(cell, set);
        if options > WIDE && self.set == set {
            return options;
        }
        self.set.clear();
        self.set.extend(if options > WIDE { set } else { &[] });
        self.members.clear();
        bits::for_each(
            set,
            #[inline(always)]
            |state| self.members.push(state),
        );
        self.beside.resize_with(rules.contacts.len(), SparseSet::default);
        self.known = 0;
        options
    }

    /// The states allowed in one direction from the set that was loaded.
    #[inline(always)]
    pub fn beside(&mut self, direction: usize, rules: &Rules) -> &SparseSet {
        let allowed = &mut self.beside[direction];
        if self.known >> direction & 1 == 0 {
            self.known |= 1 << direction;
            let side = &rules.contacts[direction];
            self.seen.resize(self.seen.len().max(side.partners.len()), false);
            self.classes.resize(self.members.len(), 0);
            let mut count = 0;
            for &state in &self.members {
                let class = side.class_of[state];
                self.classes[count] = class;
                count += usize::from(!std::mem::replace(&mut self.seen[class as usize], true));
            }
            allowed.clear(rules.words);
            for &class in &self.classes[..count] {
                self.seen[class as usize] = false;
                for &(index, word) in rules.packed[direction].of(class as usize) {
                    allowed.add(index, word);
                }
            }
        }
        allowed
    }
}
