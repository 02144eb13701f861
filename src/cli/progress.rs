//! A progress bar that appears only on a terminal and once a run proves long, and a run's totals.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::job::production::Observer;
use crate::run::Stats;

const PATIENCE: Duration = Duration::from_millis(400);
const STEPS: u64 = 1000;

pub struct Bar {
    /// When to appear; never, off a terminal.
    due: Option<Instant>,
    shown: OnceLock<ProgressBar>,
}

impl Bar {
    pub fn new() -> Self {
        Self {
            due: (std::io::stderr().is_terminal()).then(|| Instant::now() + PATIENCE),
            shown: OnceLock::new(),
        }
    }

    /// Shows that `fraction`, from 0 to 1, of the `task` is done.
    pub fn show(&self, task: &'static str, fraction: f64) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        let bar = self.shown.get_or_init(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
            ProgressBar::new(STEPS).with_style(style.expect("the template is valid"))
        });
        bar.set_message(task);
        bar.set_position((fraction * STEPS as f64) as u64);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(bar) = self.shown.get() {
            bar.finish_and_clear();
        }
    }
}

/// Shows a production's progress, and adds up what its results took.
pub struct Meter {
    bar: Bar,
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
    pub fn new() -> Self {
        Self { bar: Bar::new(), totals: Mutex::default() }
    }

    /// Clears the bar, and gives the solver's counters and time.
    pub fn finish(self) -> (Stats, Duration) {
        let totals = self.totals.into_inner().unwrap_or_else(PoisonError::into_inner);
        (totals.stats, totals.solving)
    }
}

impl Observer for Meter {
    fn progress(&self, task: &'static str, fraction: f64) {
        self.bar.show(task, fraction);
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
    }
}
