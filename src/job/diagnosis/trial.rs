//! Judges learning settings: first by counting, which is nearly free, then by generating.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use ahash::AHashSet;

use crate::check::copied_share;
use crate::error::Error;
use crate::formats::stop::Stop;
use crate::grid::{Axes, Grid, Size};
use crate::learning::Learning;
use crate::model::Model;
use crate::options::Options;

/// Healthy pixel art and maps stay well below this share of distinct windows.
const SUSPECT_UNIQUENESS: f64 = 0.5;
/// An output is a copy if more of its blocks than this stand in the sample.
const MAX_COPIED: f64 = 0.5;
/// Trials with more patterns than this take too long for a warning.
const MAX_TRIAL_PATTERNS: usize = 6000;
/// A trial that needs more reports of progress has shown that the settings are no good. They come
/// after a fixed number of choices, each of which costs more in a larger model.
fn patience(patterns: usize) -> usize {
    16 + 20_000 / patterns
}

/// Samples, learned one way.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub grids: &'a [Grid],
    pub learning: &'a Learning,
    pub model: &'a Model,
}

/// What is wrong with the outputs that a candidate gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// No pattern can stand deep inside an output.
    NoOutput,
    /// Only `usable` of the samples' values can.
    Flat { usable: usize, values: usize },
    /// The patterns fit together in hardly any new way.
    Copy,
    /// A trial found no output.
    Stuck,
}

/// What a trial output was like.
#[derive(Clone, Copy, Debug)]
pub struct TrialOutput {
    /// How many of the samples' `values` it shows.
    pub shown: usize,
    pub values: usize,
    /// The share of its blocks that stand in the samples.
    pub copied: f64,
}

impl Candidate<'_> {
    fn are_rows(self) -> bool {
        self.grids.iter().all(|grid| grid.size().height == 1)
    }

    /// For each pattern, whether it can stand deep inside an output.
    pub fn survivors(self) -> Vec<bool> {
        self.model.survivors(if self.are_rows() { Axes::X } else { Axes::XY })
    }

    /// Distinct patterns for each window read. Single cells are no windows, and give 0.
    pub fn uniqueness(self) -> f64 {
        let patterns = self.model.pattern_count();
        let windows: f64 = (0..patterns).map(|index| self.model.weight(index)).sum();
        let has_windows = self.learning.width * self.learning.height > 1;
        f64::from(has_windows) * patterns as f64 / windows
    }

    pub fn is_mostly_unique(self) -> bool {
        self.uniqueness() >= SUSPECT_UNIQUENESS
    }

    fn values(self) -> AHashSet<u32> {
        self.grids.iter().flat_map(Grid::cells).copied().collect()
    }

    /// Generates only if the counts give reason to.
    pub fn fault(self, stop: &Stop) -> Option<Fault> {
        let survivors = self.survivors();
        if let Some(fault) = self.dead_end_fault(&survivors) {
            return Some(fault);
        }
        let weight = |alive: bool| -> f64 {
            let patterns = (0..survivors.len()).filter(|&index| survivors[index] == alive);
            patterns.map(|index| self.model.weight(index)).sum()
        };
        if !self.is_mostly_unique() && weight(true) >= weight(false) {
            return None;
        }
        if survivors.len() > MAX_TRIAL_PATTERNS {
            return (self.uniqueness() >= 0.9).then_some(Fault::Copy);
        }
        self.generate(stop).err()
    }

    /// Generates, unless the counts already condemn the candidate.
    pub fn try_out(self, stop: &Stop) -> Option<TrialOutput> {
        let is_promising = self.model.pattern_count() <= MAX_TRIAL_PATTERNS
            && self.dead_end_fault(&self.survivors()).is_none();
        is_promising.then(|| self.generate(stop).ok())?
    }

    fn dead_end_fault(self, survivors: &[bool]) -> Option<Fault> {
        if !survivors.contains(&false) {
            return None;
        }
        if !survivors.contains(&true) {
            return Some(Fault::NoOutput);
        }
        let alive = (0..survivors.len()).filter(|&index| survivors[index]);
        let usable: AHashSet<u32> = alive.flat_map(|index| self.model.pattern(index)).collect();
        let values = self.values();
        let (usable, values) = (values.intersection(&usable).count(), values.len());
        (2 * usable <= values).then_some(Fault::Flat { usable, values })
    }

    /// Makes one output that is larger than a usual sample.
    fn generate(self, stop: &Stop) -> Result<TrialOutput, Fault> {
        let (size, block) = if self.are_rows() {
            (Size::new(4096, 1), Size::new(16, 1))
        } else {
            (Size::new(64, 64), Size::new(8, 8))
        };
        let mut options = Options::new(size);
        (options.timeout, options.threads) = (stop.remaining(), 1);
        let (reports, allowed) = (AtomicUsize::new(0), patience(self.model.pattern_count()));
        let on_progress = |_| {
            let is_over = reports.fetch_add(1, Ordering::Relaxed) > allowed || stop.is_cancelled();
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let output = match self.model.generate_with(&options, &on_progress) {
            Ok(output) => output.to_grid(),
            Err(Error::Impossible(_)) => return Err(Fault::NoOutput),
            Err(_) => return Err(Fault::Stuck),
        };
        // A block must be well larger than a pattern for a match to mean copying, yet fit a sample.
        let side = |block: usize, pattern: usize, length: fn(Size) -> usize| {
            let longest = self.grids.iter().map(|grid| length(grid.size())).max();
            block.max(2 * pattern).min(longest.unwrap_or(1))
        };
        let block = Size::new(
            side(block.width, self.learning.width, |size| size.width),
            side(block.height, self.learning.height, |size| size.height),
        );
        let copied = copied_share(&output, self.grids, self.learning, block).unwrap_or(0.0);
        let values = self.values();
        let shown = values.intersection(&output.cells().iter().copied().collect()).count();
        let values = values.len();
        // One output leaves out many rare values by chance, so this asks less than the count did.
        if 4 * shown <= values || (shown == 1 && values > 1) {
            return Err(Fault::Flat { usable: shown, values });
        }
        if copied > MAX_COPIED {
            return Err(Fault::Copy);
        }
        Ok(TrialOutput { shown, values, copied })
    }
}
