//! Which patterns may be neighbours, in time linear in their number.

use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::patterns::Turner;
use crate::geometry::Face;
use crate::grid::{Grid, Position, Size};
use crate::learning::Learning;
use crate::solver::{Contacts, State};

/// Two patterns fit when the strips in which they overlap are equal, so a strip is a class.
pub fn overlapping(patterns: &[u32], width: usize, height: usize) -> Vec<Contacts> {
    let across = [(1..width, 0..height), (0..width - 1, 0..height)];
    let down = [(0..width, 1..height), (0..width, 0..height - 1)];
    let mut contacts = Vec::new();
    for sides in [across, down] {
        let mut numbers: AHashMap<Box<[u32]>, u32> = AHashMap::new();
        let mut strip = Vec::new();
        let [forward, backward] = sides.map(|(columns, rows): (Range<usize>, Range<usize>)| {
            let number = |pattern: &[u32]| {
                strip.clear();
                rows.clone().for_each(|y| strip.extend(&pattern[y * width..][columns.clone()]));
                let next = numbers.len() as u32;
                numbers
                    .get(&strip[..])
                    .copied()
                    .unwrap_or_else(|| *numbers.entry(strip[..].into()).or_insert(next))
            };
            patterns.chunks(width * height).map(number).collect::<Vec<u32>>()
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
pub fn touching(samples: &[Grid], learning: &Learning, values: &[u32]) -> Vec<Contacts> {
    let mut pairs = AHashSet::new();
    for sample in samples {
        let Size { width, height, .. } = sample.size();
        for at in sample.size().positions() {
            if at.x + 1 < width || learning.periodic.x {
                pairs.insert((
                    sample[at],
                    Face::East,
                    sample[Position { x: (at.x + 1) % width, ..at }],
                ));
            }
            if at.y + 1 < height || learning.periodic.y {
                pairs.insert((
                    sample[at],
                    Face::South,
                    sample[Position { y: (at.y + 1) % height, ..at }],
                ));
            }
        }
    }

    let turner = Turner::new(learning);
    let mut partners = vec![vec![Vec::new(); values.len()]; 4];
    for (from, face, to) in pairs {
        for pose in learning.symmetry.orientations() {
            let face = pose.moves(face);
            let [from, to] = [from, to].map(|value| turner.value(value, pose));
            if learning.bars(&[from, to]) {
                continue;
            }
            let state = |value| values.partition_point(|&other| other < value);
            partners[face.direction()][state(from)].push(state(to) as State);
            partners[face.opposite().direction()][state(to)].push(state(from) as State);
        }
    }
    for list in partners.iter_mut().flatten() {
        list.sort_unstable();
        list.dedup();
    }
    let class_of: Vec<u32> = (0..values.len() as u32).collect();
    partners.into_iter().map(|partners| Contacts { class_of: class_of.clone(), partners }).collect()
}
