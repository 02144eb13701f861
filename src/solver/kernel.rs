//! Propagation: the hot loop. One pass over a cell's options narrows all its neighbours.

use std::array::from_fn;

use super::wave::{Conflict, Wave};
use super::{Rules, State, bits};
use crate::geometry::Links;

/// The result for a set with more options than this is cached, as open neighbours tend to be equal.
const WIDE: usize = 24;

/// The work after which the kernel for large models returns, so that a run can be stopped.
const MAX_BURST: u64 = 200_000;

/// Why a kernel returned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Settled,
    Conflict,
    /// The trail is full, or `MAX_BURST` work is done.
    Unfinished,
}

impl Wave {
    /// Propagates by table, for sets of `W` words and `D` directions.
    ///
    /// Whether a neighbour changes is a coin toss, so nothing branches on it: the trail and the
    /// queue are always written, and their ends move by 0 or 1.
    #[inline(always)]
    pub fn propagate_tabled<const W: usize, const D: usize>(&mut self, rules: &Rules) -> Halt {
        let rows = rules.rows.as_chunks::<W>().0.as_chunks::<D>().0;
        let sets = self.sets.as_chunks_mut::<W>().0;
        let queued = &mut self.queue.queued[..sets.len()];
        let neighbours = self.neighbours.as_chunks::<D>().0;
        let trail_cells = &mut self.trail.cells[..];
        let trail_sets = &mut self.trail.sets.as_chunks_mut::<W>().0[..trail_cells.len()];
        let ring = &mut self.queue.ring[..];
        assert!(!ring.is_empty());
        let ring_mask = ring.len() - 1;
        let (mut head, mut tail, mut trail_len) =
            (self.queue.head, self.queue.tail, self.trail.len);
        let threshold = self.threshold;
        let mut work = 0;
        let mut last_wide = None;

        let (halt, source) = loop {
            if head == tail {
                break (Halt::Settled, 0);
            }
            if trail_len + D > trail_cells.len() {
                break (Halt::Unfinished, 0);
            }
            let cell = ring[head & ring_mask] as usize;
            head += 1;
            queued[cell] = false;

            let set = sets[cell];
            let options = bits::count(&set);
            work += 1 + options * W / 32;
            let allowed = if options <= WIDE {
                allowed_beside(&set, rows)
            } else {
                match last_wide {
                    Some((wide, allowed)) if wide == set => allowed,
                    _ => last_wide.insert((set, allowed_beside(&set, rows))).1,
                }
            };

            let mut emptied = false;
            for (&neighbour, allowed) in neighbours[cell].iter().zip(&allowed) {
                let at = neighbour as usize;
                let old = sets[at];
                let new: [u64; W] = from_fn(|word| old[word] & allowed[word]);
                let changed = !bits::is_subset(&old, allowed);
                let left = bits::count(&new);
                sets[at] = new;
                trail_cells[trail_len] = neighbour;
                trail_sets[trail_len] = old;
                trail_len += usize::from(changed);
                let joins = changed & (left <= threshold) & !queued[at];
                ring[tail & ring_mask] = neighbour;
                tail += usize::from(joins);
                queued[at] |= joins;
                emptied |= changed & (left == 0);
            }
            if emptied {
                break (Halt::Conflict, cell);
            }
        };
        (self.queue.head, self.queue.tail, self.trail.len) = (head, tail, trail_len);
        self.work += work as u64;
        if halt == Halt::Conflict {
            self.note_conflict(source);
        }
        halt
    }

    /// Propagates through contact classes, for any number of states and directions.
    #[inline(always)]
    pub fn propagate_classed(&mut self, rules: &Rules, scratch: &mut Scratch) -> Halt {
        let (words, directions) = (self.words, self.directions);
        let max_work = self.work + MAX_BURST;
        while self.trail.len + directions <= self.trail.cells.len() && self.work < max_work {
            let Some(cell) = self.queue.pop() else {
                return Halt::Settled;
            };
            if rules.is_free {
                continue;
            }
            let options = scratch.load(self.set(cell), rules);
            self.work += (2 + words / 2) as u64;
            for direction in 0..directions {
                let neighbour = self.neighbours[cell * directions + direction] as usize;
                // A decided neighbour has narrowed this cell or is about to, so it can be skipped. If
                // both are decided, each would skip the other, so they are compared.
                if options > 1 && !bits::has_several(self.set(neighbour)) {
                    continue;
                }
                self.work += options as u64 / 2;
                if !self.narrow(neighbour, scratch.beside(direction, rules), cell) {
                    return Halt::Conflict;
                }
            }
        }
        Halt::Unfinished
    }

    /// Propagates along a graph's links, of which a node may have any number.
    pub fn propagate_linked(
        &mut self,
        rules: &Rules,
        links: &Links,
        scratch: &mut Scratch,
    ) -> Halt {
        let words = self.words;
        let max_work = self.work + MAX_BURST;
        while self.trail.len < self.trail.cells.len() && self.work < max_work {
            let Some(cell) = self.queue.pop() else {
                return Halt::Settled;
            };
            self.work += 1;
            for alike in links.of(cell).chunk_by(|a, b| a.direction == b.direction) {
                let options = scratch.load_one(self.set(cell), alike[0].direction.into(), rules);
                self.work += ((options + alike.len()) * words / 4) as u64;
                for neighbour in alike.iter().map(|link| link.node as usize) {
                    if !self.narrow(neighbour, &scratch.allowed, cell) {
                        return Halt::Conflict;
                    }
                }
            }
        }
        Halt::Unfinished
    }

    /// Narrows a neighbour of `source`, and returns whether it has an option left.
    #[inline(always)]
    fn narrow(&mut self, neighbour: usize, allowed: &[u64], source: usize) -> bool {
        let set = &mut self.sets[neighbour * self.words..][..self.words];
        if bits::is_subset(set, allowed) {
            return true;
        }
        self.trail.push(neighbour, set);
        set.iter_mut().zip(allowed).for_each(|(word, allowed)| *word &= allowed);
        let left = bits::count(set);
        if left == 0 {
            self.note_conflict(source);
        } else if left <= self.threshold {
            self.queue.push(neighbour);
        }
        left > 0
    }

    /// Finds the neighbour that `source` has just emptied, at the end of the trail.
    #[cold]
    fn note_conflict(&mut self, source: usize) {
        let mut entries =
            (0..self.trail.len).rev().map(|entry| (entry, self.trail.cells[entry] as usize));
        self.conflict =
            entries.find(|&(_, cell)| bits::count(self.set(cell)) == 0).map(|(entry, cell)| {
                let options = self.trail.sets[entry * self.words..][..self.words].to_vec();
                Conflict { cell, source, options, against: self.set(source).to_vec() }
            });
    }
}

#[inline(always)]
fn allowed_beside<const W: usize, const D: usize>(
    set: &[u64; W],
    rows: &[[[u64; W]; D]],
) -> [[u64; W]; D] {
    let mut allowed = [[0; W]; D];
    bits::for_each(
        set,
        #[inline(always)]
        |state| {
            let row = rows[state].as_flattened();
            allowed.as_flattened_mut().iter_mut().zip(row).for_each(|(word, row)| *word |= row);
        },
    );
    allowed
}

/// Caches the sets allowed beside the set that [`Wave::propagate_classed`] saw last.
#[derive(Default)]
pub struct Scratch {
    set: Vec<u64>,
    members: Vec<usize>,
    classes: Vec<u32>,
    seen: Vec<bool>,
    allowed: Vec<u64>,
    /// A bit for each direction in which `allowed` is worked out.
    known: u32,
}

impl Scratch {
    /// Fills `allowed` for `set` in one direction only, and counts its options.
    fn load_one(&mut self, set: &[u64], direction: usize, rules: &Rules) -> usize {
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

    /// Makes `set` the current one, and counts its options.
    #[inline(always)]
    fn load(&mut self, set: &[u64], rules: &Rules) -> usize {
        if self.set != set {
            set.clone_into(&mut self.set);
            self.members.clear();
            bits::for_each(
                set,
                #[inline(always)]
                |state| self.members.push(state),
            );
            self.allowed.resize(rules.words * rules.contacts.len(), 0);
            self.known = 0;
        }
        self.members.len()
    }

    /// The states allowed in one direction from the set that was loaded.
    #[inline(always)]
    fn beside(&mut self, direction: usize, rules: &Rules) -> &[u64] {
        let allowed = &mut self.allowed[direction * rules.words..][..rules.words];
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
            allowed.fill(0);
            for &class in &self.classes[..count] {
                self.seen[class as usize] = false;
                for &(index, word) in rules.packed[direction].of(class as usize) {
                    allowed[index as usize] |= word;
                }
            }
        }
        allowed
    }
}
