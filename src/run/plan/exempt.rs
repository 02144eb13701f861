//! The windows that a mask or a template takes out of the rules, and the free cells that
//! this leaves under no window.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ahash::AHashMap;
use bitvec::vec::BitVec;

use super::cell_limits::CellLimits;
use super::cuts::Cuts;
use super::windows::Windows;
use crate::error::Error;
use crate::model::Compiled;
use crate::solver::{Area, Lattice, Monitor, Point};

#[derive(Debug, Default)]
pub struct Exemptions {
    /// The windows that may be exempt, and for each of them whether it is solved.
    area: Area,
    present: BitVec,
    /// Windows that share a free cell, with no chain of neighbours to make them agree on it.
    pub links: Vec<[(Point, usize); 2]>,
    /// Free cells that lie under no window, and their values. Only the repair of goals changes those.
    uncovered: AHashMap<Point, AtomicU32>,
    /// What such cells take if nothing names their value, the best first.
    fillers: Vec<u32>,
    /// Windows, or pairs of tiles, that the template exempts.
    pub count: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CellRole {
    Outside,
    Free,
    Kept,
    /// Kept, with a value that the model lacks.
    Foreign,
}

impl Exemptions {
    pub fn find(
        model: &Compiled,
        windows: &Windows,
        limits: &CellLimits,
        cuts: &Cuts,
        monitor: &dyn Monitor,
    ) -> Result<Self, Error> {
        let (picture, lattice) = (windows.picture, windows.lattice);
        let waives_cuts = matches!(cuts, Cuts::Waived);
        let area = match &limits.template {
            _ if model.links.is_some() => return Ok(Self::default()),
            _ if limits.mask.is_some() || waives_cuts => lattice.whole(),
            Some(template) => windows.over_area(&template.area(), 1),
            None => return Ok(Self::default()),
        };
        let role = |at: Point| match limits.kept(at) {
            _ if !limits.is_inside(at) => CellRole::Outside,
            None => CellRole::Free,
            Some(value) if model.find(value).is_some() => CellRole::Kept,
            Some(_) => CellRole::Foreign,
        };
        let mut found = Self { area, ..Self::default() };
        let mut has_gaps = false;
        monitor.scan(&lattice, &area, |window| {
            let mut held = [0; 4];
            windows.cells_under(window).for_each(|(at, _)| held[role(at) as usize] += 1);
            let [_, free, kept, foreign] = held;
            let is_waived = foreign > 0 || (waives_cuts && free + kept < model.span());
            found.present.push(free > 0 && !is_waived);
            has_gaps |= free > 0 && is_waived;
            found.count += if model.span() == 1 {
                let is_exempt = |next: &Point| match [role(window), role(*next)] {
                    pair if pair.contains(&CellRole::Outside) => false,
                    pair => pair.contains(&CellRole::Foreign) || !pair.contains(&CellRole::Free),
                };
                let forward = model.rules.steps.iter().step_by(2);
                forward.filter_map(|&step| lattice.step(window, step)).filter(is_exempt).count()
            } else {
                usize::from(foreign > 0 || (kept > 0 && free == 0))
            };
        })?;
        if has_gaps {
            found.fillers = fillers(model, limits);
            monitor.scan(&picture, &windows.area_under(&area), |at| {
                if role(at) == CellRole::Free && !found.link_windows_over(model, windows, at) {
                    let value = found.choices(limits, at).next();
                    found.uncovered.extend(value.map(|value| (at, value.into())));
                }
            })?;
        }
        Ok(found)
    }

    #[inline]
    pub fn is_present(&self, lattice: &Lattice, window: Point) -> bool {
        self.are_none()
            || lattice
                .local(&self.area, window)
                .is_none_or(|local| self.present[lattice.within(&self.area).index(local)])
    }

    #[inline]
    pub fn are_none(&self) -> bool {
        self.present.is_empty()
    }

    /// Whether some window of `area` may be exempt.
    pub fn reach(&self, lattice: &Lattice, area: &Area) -> bool {
        !self.are_none() && lattice.overlap(&self.area, area)
    }

    pub fn uncovered_value(&self, at: Point) -> Option<u32> {
        self.uncovered.get(&at).map(|value| value.load(Relaxed))
    }

    pub fn set_uncovered(&self, at: Point, value: u32) {
        self.uncovered.get(&at).inspect(|cell| cell.store(value, Relaxed));
    }

    /// The values that a free cell under no window may take, the best first.
    pub fn choices<'a>(
        &'a self,
        limits: &'a CellLimits,
        at: Point,
    ) -> impl Iterator<Item = u32> + 'a {
        let mut named = Vec::new();
        limits.on(at, |limit| named.extend(limit.values.members().unwrap_or_default()));
        self.fillers.iter().copied().chain(named).filter(move |&value| limits.permits(at, value))
    }

    /// Links the groups of neighbouring windows over a cell. Returns whether there is any.
    fn link_windows_over(&mut self, model: &Compiled, windows: &Windows, at: Point) -> bool {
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
                let is_beside = |other: usize| {
                    let apart = [0, 1, 2]
                        .map(|axis| model.stencil[other][axis] - model.stencil[offset][axis]);
                    model.rules.steps.contains(&apart)
                };
                group.extend(rest.extract_if(.., |other| is_beside(other.1)).map(|other| other.1));
            }
        }
        true
    }
}

/// The model's values, the most frequent first, and then the template's own.
fn fillers(model: &Compiled, limits: &CellLimits) -> Vec<u32> {
    let mut totals: Vec<_> = model.values.iter().map(|&value| (0.0, value)).collect();
    for (state, weight) in model.weights.iter().enumerate() {
        model.find(model.pattern(state)[0]).into_iter().for_each(|index| totals[index].0 += weight);
    }
    totals.sort_by(|a: &(f64, u32), b| b.0.total_cmp(&a.0));
    let drawn = limits.template.iter().flat_map(|template| template.cells.cells()).flatten();
    let foreign: BTreeSet<u32> =
        drawn.copied().filter(|&value| model.find(value).is_none()).collect();
    totals.into_iter().map(|(_, value)| value).chain(foreign).collect()
}
