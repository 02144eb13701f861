//! What the checker found.

use crate::grid::Position;

/// The most misfits that a report lists.
const LISTED: usize = 100;

/// How a goal is broken, if it is: the `at` and `found` of a [`BrokenConstraint`].
pub type Breach = Option<(Option<Position>, usize)>;

/// The verdict on one output.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Windows compared with the rules; for tile sets and 1x1 patterns, touching pairs.
    pub checked: usize,
    /// How many windows, pairs or cells break the rules.
    pub misfit_count: usize,
    /// The first hundred of them.
    pub misfits: Vec<Misfit>,
    /// The constraints that do not hold, in their order.
    pub broken: Vec<BrokenConstraint>,
    /// Total variation from the samples' pattern mix, or from a tile set's weights averaged over
    /// the levels: 0 is the same mix and 1 is nothing shared. `None` if there is nothing to count.
    pub distance: Option<f64>,
    /// The share of 8x8 windows that stand in a sample, in any orientation of the symmetry.
    /// `None` for tile sets, and for outputs with no such window.
    pub verbatim: Option<f64>,
    /// Windows or pairs that a template exempts from the rules.
    pub exempt_windows: usize,
    /// Occurrences of blocks beyond their `MaxRepeats` limit. They are no violation.
    pub repeats_left: usize,
}

/// A place where the output breaks the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Misfit {
    /// A window's top left cell (its middle on a staggered grid), a pair's first cell, or a cell
    /// whose value cannot stand there.
    pub at: Position,
    /// A pair's second cell: on a square grid to the right, below or one level up.
    pub neighbour: Option<Position>,
}

/// A constraint that does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BrokenConstraint {
    /// Its index in [`Options::constraints`](crate::Options::constraints).
    pub index: usize,
    /// The first cell or window at fault; for `Connect`, a cell of the second region. A `Count`
    /// has no place, nor has a `Path` with no walk, nor a `Gate` that lacks one of its four.
    pub at: Option<Position>,
    /// The cells or windows at fault; for `Connect` the regions, and for `Count` the count. For
    /// `Spacing`, `MaxRun` and `Path` it is the distance, the length and the steps. For `Gate` it
    /// is which of the four, from 0, is absent, is out of reach or, as the door, fails to guard.
    pub found: usize,
}

impl Report {
    /// Whether every rule and every constraint holds.
    pub fn is_legal(&self) -> bool {
        self.misfit_count == 0 && self.broken.is_empty()
    }

    pub(super) fn add_misfit(&mut self, at: Position, neighbour: Option<Position>) {
        self.misfit_count += 1;
        if self.misfits.len() < LISTED {
            self.misfits.push(Misfit { at, neighbour });
        }
    }

    pub(super) fn add_breach(&mut self, index: usize, at: Position) {
        self.add_broken(BrokenConstraint { index, at: Some(at), found: 1 });
    }

    pub(super) fn add_found(&mut self, index: usize, breach: Breach) {
        if let Some((at, found)) = breach {
            self.add_broken(BrokenConstraint { index, at, found });
        }
    }

    fn add_broken(&mut self, new: BrokenConstraint) {
        match self.broken.binary_search_by_key(&new.index, |b| b.index) {
            Ok(known) => self.broken[known].found += new.found,
            Err(place) => self.broken.insert(place, new),
        }
    }

    /// Adds the counts and places of a later part of the output.
    pub(super) fn append(&mut self, later: Self) {
        self.checked += later.checked;
        self.exempt_windows += later.exempt_windows;
        self.misfit_count += later.misfit_count;
        self.misfits.extend(later.misfits);
        self.misfits.truncate(LISTED);
        for broken in later.broken {
            self.add_broken(broken);
        }
    }
}

/// Total variation between two histograms. `strays` counts what was found but has no bin.
pub(super) fn distance(found: &[usize], strays: usize, wanted: &[f64]) -> Option<f64> {
    let found_total = (found.iter().sum::<usize>() + strays) as f64;
    let wanted_total: f64 = wanted.iter().sum();
    (found_total > 0.0 && wanted_total > 0.0).then(|| {
        let gaps = found
            .iter()
            .zip(wanted)
            .map(|(&found, wanted)| (found as f64 / found_total - wanted / wanted_total).abs());
        (gaps.sum::<f64>() + strays as f64 / found_total) / 2.0
    })
}
