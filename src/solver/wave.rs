//! The options of every cell in an area, with the trail that takes changes back.
//!
//! Invariant: a cell with one option has either narrowed its neighbours or is in the queue. Cells
//! with many options may be skipped, which loses foresight but never legality. Undo returns to a
//! moment when the queue was empty, so it keeps the invariant.

use super::{Lattice, Rules, State, bits};
use crate::geometry::Step;

/// A cell that ran out of options.
#[derive(Clone, Debug)]
pub struct Conflict<Place = usize> {
    pub cell: Place,
    /// The neighbour that took the last option; the cell itself if a restriction did.
    pub source: Place,
    /// What the cell had left before that.
    pub options: Vec<u64>,
    /// The neighbour's options, or what the restriction allows.
    pub against: Vec<u64>,
}

/// A step that leaves the area.
#[derive(Clone, Copy)]
pub struct Exit {
    pub cell: usize,
    pub direction: usize,
    /// From the area's origin to the cell outside.
    pub offset: [isize; 3],
}

#[derive(Default)]
pub struct Wave {
    pub shape: Lattice,
    pub words: usize,
    pub directions: usize,
    /// One set a cell. An absent cell's is empty, which no narrowing can change; so is that of
    /// the extra last cell, which stands for everything outside the area.
    pub sets: Vec<u64>,
    /// Empty on a graph.
    pub neighbours: Vec<u32>,
    pub exits: Vec<Exit>,
    pub queue: Queue,
    pub trail: Trail,
    /// Cells with more options than this do not propagate.
    pub threshold: usize,
    pub conflict: Option<Conflict>,
    /// The work done, in units of about one small revision. Budgets count this, never time.
    pub work: u64,
}

/// The cells that have yet to narrow their neighbours, first in, first out.
#[derive(Default)]
pub struct Queue {
    /// A power of two, and longer than there are cells.
    pub ring: Vec<u32>,
    pub head: usize,
    pub tail: usize,
    pub queued: Vec<bool>,
}

impl Queue {
    #[inline(always)]
    pub fn push(&mut self, cell: usize) {
        if !std::mem::replace(&mut self.queued[cell], true) {
            let slot = self.tail & (self.ring.len() - 1);
            self.ring[slot] = cell as u32;
            self.tail += 1;
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        (!self.is_empty()).then(|| {
            let cell = self.ring[self.head & (self.ring.len() - 1)] as usize;
            self.head += 1;
            self.queued[cell] = false;
            cell
        })
    }

    pub fn is_empty(&self) -> bool {
        self.head == self.tail
    }
}

/// Earlier sets, oldest first. The vectors are longer than `len`, so that kernels can write an
/// entry before they know whether to keep it.
#[derive(Default)]
pub struct Trail {
    pub cells: Vec<u32>,
    pub sets: Vec<u64>,
    pub len: usize,
}

impl Trail {
    /// The trail's length decides when old choices are forgotten, so it must always start the same.
    fn reset(&mut self, words: usize) {
        self.len = 0;
        self.resize(1024, words);
    }

    pub fn grow(&mut self, words: usize) {
        self.resize(2 * self.cells.len(), words);
    }

    fn resize(&mut self, entries: usize, words: usize) {
        self.cells.resize(entries, 0);
        self.sets.resize(entries * words, 0);
    }

    #[inline(always)]
    pub fn push(&mut self, cell: usize, set: &[u64]) {
        if self.len == self.cells.len() {
            self.grow(set.len());
        }
        self.cells[self.len] = cell as u32;
        self.sets[self.len * set.len()..][..set.len()].copy_from_slice(set);
        self.len += 1;
    }

    pub fn forget_first(&mut self, count: usize, words: usize) {
        self.cells.copy_within(count..self.len, 0);
        self.sets.copy_within(count * words..self.len * words, 0);
        self.len -= count;
    }
}

impl Wave {
    /// Opens every option of every cell. A wave must always be given the same rules.
    pub fn reset(&mut self, shape: Lattice, rules: &Rules) {
        while self.queue.pop().is_some() {}
        (self.words, self.directions) = (rules.words, rules.steps.len().max(1));
        let cells = shape.cells();
        if shape != self.shape {
            self.shape = shape;
            self.link_neighbours(rules.steps);
            self.queue.ring.resize((cells + 2).next_power_of_two(), 0);
            self.queue.queued.resize(cells + 1, false);
        }
        self.sets.clear();
        self.sets.reserve((cells + 1) * self.words);
        self.sets.extend(&rules.all);
        while self.sets.len() < cells * self.words {
            let missing = cells * self.words - self.sets.len();
            self.sets.extend_from_within(..missing.min(self.sets.len()));
        }
        self.sets.resize((cells + 1) * self.words, 0);
        self.trail.reset(self.words);
        self.conflict = None;
    }

    /// Fills in the table of neighbours, and lists the steps that leave the area.
    fn link_neighbours(&mut self, steps: &[Step]) {
        if steps.is_empty() {
            return;
        }
        let shape = self.shape;
        let [width, height, _] = shape.size;
        self.neighbours.resize(shape.cells() * steps.len(), 0);
        self.exits.clear();
        for (row, neighbours) in self.neighbours.chunks_mut(width * steps.len()).enumerate() {
            let (y, z) = (row % height, row / height);
            for (direction, &step) in steps.iter().enumerate() {
                // Where columns are staggered, even and odd ones lead to different rows.
                let ways = [0, 1].map(|x| {
                    let by = shape.tessellation.offset([x, y, z], step);
                    (by, shape.shift([0, y, z], [0, by[1], by[2]]).map(|at| shape.index(at)))
                });
                for (x, slots) in neighbours.chunks_mut(steps.len()).enumerate() {
                    let ([dx, dy, dz], next_row) = ways[x % 2];
                    let next = next_row.zip(shape.coordinate(0, x as isize + dx));
                    slots[direction] = next.map_or(shape.cells(), |(row, x)| row + x) as u32;
                    if next.is_none() {
                        let offset = [x as isize + dx, y as isize + dy, z as isize + dz];
                        self.exits.push(Exit { cell: row * width + x, direction, offset });
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub fn set(&self, cell: usize) -> &[u64] {
        &self.sets[cell * self.words..][..self.words]
    }

    #[inline(always)]
    pub fn set_mut(&mut self, cell: usize) -> &mut [u64] {
        &mut self.sets[cell * self.words..][..self.words]
    }

    /// Narrows a cell, or notes a conflict and leaves it as it was.
    #[inline]
    pub fn limit(&mut self, cell: usize, allowed: &[u64]) {
        let set = &mut self.sets[cell * self.words..][..self.words];
        if bits::is_subset(set, allowed) {
            return;
        }
        if !bits::intersects(set, allowed) {
            self.conflict.get_or_insert_with(|| Conflict {
                cell,
                source: cell,
                options: set.to_vec(),
                against: allowed.to_vec(),
            });
            return;
        }
        self.trail.push(cell, set);
        set.iter_mut().zip(allowed).for_each(|(word, allowed)| *word &= allowed);
        self.queue.push(cell);
    }

    /// Narrows a cell to one of its options.
    pub fn decide(&mut self, cell: usize, state: State) {
        let set = &mut self.sets[cell * self.words..][..self.words];
        self.trail.push(cell, set);
        set.fill(0);
        bits::insert(set, state.into());
        self.queue.push(cell);
    }

    /// Takes one of several options from a cell.
    pub fn ban(&mut self, cell: usize, state: State) {
        let set = &mut self.sets[cell * self.words..][..self.words];
        self.trail.push(cell, set);
        set[usize::from(state) / 64] &= !(1 << (state % 64));
        self.queue.push(cell);
    }

    /// Returns to when the trail was `mark` long.
    pub fn undo(&mut self, mark: usize) {
        while self.queue.pop().is_some() {}
        for entry in (mark..self.trail.len).rev() {
            let cell = self.trail.cells[entry] as usize;
            let earlier = &self.trail.sets[entry * self.words..][..self.words];
            self.sets[cell * self.words..][..self.words].copy_from_slice(earlier);
        }
        self.trail.len = mark;
    }
}
