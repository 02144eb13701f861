//! Which patterns may be neighbours, in time linear in their number.

use ahash::{AHashMap, AHashSet};

use super::patterns::Turner;
use super::staggered;
use crate::geometry::{Step, reverse};
use crate::grid::{Grid, Position};
use crate::learning::Learning;
use crate::solver::{Contacts, State};

/// Two patterns fit when the strips in which they overlap are equal, so each distinct strip is a
/// class.
pub fn overlapping(patterns: &[u32], stencil: &[Step], steps: &[Step]) -> Vec<Contacts> {
    let offsets: AHashMap<Step, usize> = stencil.iter().copied().zip(0..).collect();
    let mut contacts = Vec::new();
    for step in steps.iter().step_by(2) {
        // The cells that a window shares with the next, by their offsets in the one and the other.
        let shared = stencil.iter().enumerate().filter_map(|(far, cell)| {
            Some((*offsets.get(&[0, 1, 2].map(|axis| cell[axis] + step[axis]))?, far))
        });
        let sides: [Vec<usize>; 2] = <(_, _)>::into(shared.unzip());
        let mut numbers: AHashMap<Box<[u32]>, u32> = AHashMap::new();
        let mut strip = Vec::new();
        let [forward, backward] = sides.map(|side| {
            let number = |pattern: &[u32]| {
                strip.clear();
                strip.extend(side.iter().map(|&offset| pattern[offset]));
                let next = numbers.len() as u32;
                numbers
                    .get(&strip[..])
                    .copied()
                    .unwrap_or_else(|| *numbers.entry(strip[..].into()).or_insert(next))
            };
            patterns.chunks(stencil.len()).map(number).collect::<Vec<u32>>()
        });
        let holders = |strips: &[u32]| {
            let mut holders = vec![Vec::new(); numbers.len()];
            strips
                .iter()
                .zip(0..State::MAX)
                .for_each(|(&strip, state)| holders[strip as usize].push(state));
            holders
        };
        let (after, before) = (holders(&backward), holders(&forward));
        contacts.push(Contacts { class_of: forward, partners: after });
        contacts.push(Contacts { class_of: backward, partners: before });
    }
    contacts
}

/// Single values fit where they touch in a sample. `values` is in rising order.
pub fn touching(
    samples: &[Grid],
    learning: &Learning,
    values: &[u32],
    steps: &[Step],
) -> Vec<Contacts> {
    let tessellation = learning.tessellation;
    let mut pairs = AHashSet::new();
    for sample in samples {
        let lattice = staggered::lattice(sample, learning);
        for at in sample.size().positions() {
            for direction in (0..steps.len()).step_by(2) {
                let next = lattice.step(at.to_array(), steps[direction]).map(Position::from_array);
                pairs.extend(next.map(|next| (sample[at], direction, sample[next])));
            }
        }
    }

    let turner = Turner::new(learning);
    let mut partners = vec![vec![Vec::new(); values.len()]; steps.len()];
    for (from, direction, to) in pairs {
        for pose in learning.symmetry.orientations() {
            let direction = tessellation.direction(pose.moves(tessellation.faces()[direction]));
            let [from, to] = [from, to].map(|value| turner.value(value, pose));
            if learning.bars(&[from, to]) {
                continue;
            }
            let state = |value| values.partition_point(|&other| other < value);
            partners[direction][state(from)].push(state(to) as State);
            partners[reverse(direction)][state(to)].push(state(from) as State);
        }
    }
    for list in partners.iter_mut().flatten() {
        list.sort_unstable();
        list.dedup();
    }
    let class_of: Vec<u32> = (0..values.len() as u32).collect();
    partners.into_iter().map(|partners| Contacts { class_of: class_of.clone(), partners }).collect()
}

/// Every state fits every other.
pub fn any(states: usize, directions: usize) -> Vec<Contacts> {
    let side =
        |_| Contacts { class_of: vec![0; states], partners: vec![(0..states as State).collect()] };
    (0..directions).map(side).collect()
}
