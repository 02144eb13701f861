//! The windows that a mask or a template takes out of the rules, and what that leaves behind.

use ahash::AHashMap;
use bitvec::vec::BitVec;

use super::cell_limits::CellLimits;
use super::windows::Windows;
use crate::model::Compiled;
use crate::solver::{Lattice, Point};

#[derive(Debug, Default)]
pub struct Exemptions {
    /// For each window, whether it is solved. Empty if all are.
    present: BitVec,
    /// Windows that share a free cell, with no chain of neighbours to make them agree on it.
    pub links: Vec<[(Point, usize); 2]>,
    /// Free cells that lie under no window, and the values given to them.
    unruled: AHashMap<Point, u32>,
    /// Windows, or pairs of tiles, that the template exempts.
    pub count: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Outside,
    Free,
    Kept,
    /// Kept, with a value that the model lacks.
    Foreign,
}

impl Exemptions {
    pub fn find(model: &Compiled, windows: &Windows, limits: &CellLimits) -> Self {
        let mut found = Self::default();
        if limits.template.is_none() && limits.mask.is_none() {
            return found;
        }
        let mut roles = Vec::with_capacity(windows.picture.cells());
        windows.picture.for_each(&windows.picture.whole(), |at| {
            roles.push(match limits.kept(at) {
                _ if !limits.is_inside(at) => Role::Outside,
                None => Role::Free,
                Some(value) if model.find(value).is_some() => Role::Kept,
                Some(_) => Role::Foreign,
            });
        });
        let role = |at: Point| roles[windows.picture.index(at)];

        windows.lattice.for_each(&windows.lattice.whole(), |window| {
            let mut holds = [false; 4];
            windows.cells_under(window).for_each(|(at, _)| holds[role(at) as usize] = true);
            let [_, free, kept, foreign] = holds;
            found.present.push(free && !foreign);
            found.count += if model.span() == 1 {
                let is_exempt = |next: &Point| match [role(window), role(*next)] {
                    pair if pair.contains(&Role::Outside) => false,
                    pair => pair.contains(&Role::Foreign) || !pair.contains(&Role::Free),
                };
                let forward = model.rules.steps.iter().step_by(2);
                forward
                    .filter_map(|&step| windows.lattice.step(window, step))
                    .filter(is_exempt)
                    .count()
            } else {
                usize::from(foreign || (kept && !free))
            };
        });
        if model.span() > 1 && roles.contains(&Role::Foreign) {
            let by_frequency = values_by_frequency(model);
            windows.picture.for_each(&windows.picture.whole(), |at| {
                if role(at) == Role::Free && !found.link_windows_over(model, windows, at) {
                    let value = by_frequency.iter().find(|&&value| limits.permits(at, value));
                    found.unruled.extend(value.map(|&value| (at, value)));
                }
            });
        }
        found
    }

    #[inline]
    pub fn is_present(&self, lattice: &Lattice, window: Point) -> bool {
        self.present.is_empty() || self.present[lattice.index(window)]
    }

    pub fn are_none(&self) -> bool {
        self.present.is_empty()
    }

    pub fn unruled_value(&self, at: Point) -> Option<u32> {
        self.unruled.get(&at).copied()
    }

    /// Links the groups of neighbouring windows over a cell. Returns whether there is any.
    fn link_windows_over(&mut self, model: &Compiled, windows: &Windows, at: Point) -> bool {
        let width = model.width;
        let mut rest: Vec<_> = windows
            .over(at)
            .filter(|&(window, _)| self.is_present(&windows.lattice, window))
            .collect();
        let Some(&first) = rest.last() else {
            return false;
        };
        if rest.len() == model.span() {
            return true;
        }
        while let Some(seed) = rest.pop() {
            if seed != first {
                self.links.push([first, seed]);
            }
            let mut group = vec![seed.1];
            while let Some(offset) = group.pop() {
                let steps = |other: usize| {
                    (other % width).abs_diff(offset % width)
                        + (other / width).abs_diff(offset / width)
                };
                group.extend(rest.extract_if(.., |other| steps(other.1) == 1).map(|other| other.1));
            }
        }
        true
    }
}

fn values_by_frequency(model: &Compiled) -> Vec<u32> {
    let mut totals: Vec<_> = model.values.iter().map(|&value| (0.0, value)).collect();
    for (state, weight) in model.weights.iter().enumerate() {
        model.find(model.pattern(state)[0]).into_iter().for_each(|index| totals[index].0 += weight);
    }
    totals.sort_by(|a: &(f64, u32), b| b.0.total_cmp(&a.0));
    totals.into_iter().map(|(_, value)| value).collect()
}
