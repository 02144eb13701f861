//! Shows a production's progress, and adds up what its results took.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::progress::Progress;
use crate::job::output::production::Observer;
use crate::run::Stats;

pub struct Meter {
    progress: Progress,
    totals: Mutex<Totals>,
}

#[derive(Default)]
struct Totals {
    /// When each result that is being solved was begun.
    begun: BTreeMap<u32, Instant>,
    stats: Stats,
    solving: Duration,
}

impl Meter {
    pub fn new(is_quiet: bool) -> Self {
        Self { progress: Progress::new(is_quiet), totals: Mutex::default() }
    }

    /// Clears the bar, and gives the solver's counters and time.
    pub fn finish(self) -> (Stats, Duration) {
        let totals = self.totals.into_inner().unwrap_or_else(PoisonError::into_inner);
        (totals.stats, totals.solving)
    }
}

impl Observer for Meter {
    fn progress(&self, task: &'static str, fraction: f64) {
        self.progress.set(task, fraction);
    }

    fn solving(&self, index: u32) {
        let mut totals = self.totals.lock().unwrap_or_else(PoisonError::into_inner);
        totals.begun.insert(index, Instant::now());
    }

    fn solved(&self, index: u32, stats: Stats) {
        let totals = &mut *self.totals.lock().unwrap_or_else(PoisonError::into_inner);
        totals.solving += totals.begun.remove(&index).map_or(Duration::ZERO, |at| at.elapsed());
        totals.stats.choices += stats.choices;
        totals.stats.backtracks += stats.backtracks;
        totals.stats.repairs += stats.repairs;
        totals.stats.exempt_windows += stats.exempt_windows;
        totals.stats.repeats_left += stats.repeats_left;
        totals.stats.erased_regions += stats.erased_regions;
        totals.stats.tiled |= stats.tiled;
        totals.stats.unchanged |= stats.unchanged;
    }
}
