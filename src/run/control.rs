//! Follows a run: counters, progress, cancelling, the timeout and observers.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::frame::Frame;
use super::plan::Plan;
use super::world::Caches;
use crate::error::Error;
use crate::options::Options;
use crate::solver::{Cells, Effort, Monitor};
use crate::stop::Stop;

/// Work between two calls of the progress callback while the fraction stands still: some
/// milliseconds, so that it can cancel promptly.
const WORK_PER_CALL: u64 = 100_000;

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// From 0 to 1. It never falls, and stands still while a hard place is being solved.
    pub fraction: f64,
}

/// Counters of a finished run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Random choices made.
    pub choices: u64,
    /// Choices taken back.
    pub backtracks: u64,
    /// Areas cleared and solved again.
    pub repairs: u64,
    /// Windows that a template exempted from the rules.
    pub exempt_windows: usize,
    /// Occurrences of blocks beyond their `MaxRepeats` limit.
    pub repeats_left: usize,
    /// Whether the search found nothing, so that the output only repeats a sample.
    pub tiled: bool,
    /// Regions that were erased, because nothing could join them.
    pub erased_regions: usize,
    /// Whether a part that was to be made anew came out just as it was.
    pub unchanged: bool,
}

pub type OnProgress<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);
pub type OnFrame<'a> = &'a (dyn Fn(&dyn Fn() -> Frame) -> ControlFlow<()> + Sync);

/// A run's [`Monitor`].
#[derive(Default)]
pub struct Control<'a> {
    /// The plan that frames show.
    plan: Mutex<Option<Arc<Plan>>>,
    stop: Stop,
    /// Whether a callback has cancelled this run. Other runs may share its `stop`.
    is_cancelled: AtomicBool,
    pub on_progress: Option<OnProgress<'a>>,
    /// With the choices from one frame to the next.
    pub observer: Option<(u64, OnFrame<'a>)>,
    pub threaded: bool,
    /// What the endless world has kept from earlier chunks.
    pub(super) caches: Option<Arc<Caches>>,
    work: AtomicU64,
    choices: AtomicU64,
    backtracks: AtomicU64,
    repairs: AtomicU64,
    choices_at_last_frame: AtomicU64,
    /// The range of the whole run's progress that the current phase covers, and the fraction reached.
    phase: Mutex<(Range<f64>, f64)>,
}

impl Options {
    /// Starts the timeout.
    pub(super) fn stop(&self) -> Stop {
        Stop::new(self.timeout, None)
    }
}

impl Control<'_> {
    pub fn new(stop: &Stop) -> Self {
        Self { stop: stop.clone(), phase: Mutex::new((0.0..1.0, 0.0)), ..Self::default() }
    }

    pub fn begin_phase(&self, part: Range<f64>) {
        if let Ok(mut phase) = self.phase.lock() {
            phase.0 = part;
        }
    }

    pub fn follow(&self, plan: &Arc<Plan>) {
        if let Ok(mut followed) = self.plan.lock() {
            *followed = Some(plan.clone());
        }
    }

    /// A stop can cut the explanation of another failure short, so its reason replaces `error`.
    pub fn explain(&self, error: Error) -> Error {
        if self.is_cancelled.load(Relaxed) {
            Error::Cancelled
        } else {
            self.stop.reason().unwrap_or(error)
        }
    }

    pub fn stats(&self) -> Stats {
        Stats {
            choices: self.choices.load(Relaxed),
            backtracks: self.backtracks.load(Relaxed),
            repairs: self.repairs.load(Relaxed),
            ..Stats::default()
        }
    }

    fn obey(&self, answer: ControlFlow<()>) {
        self.is_cancelled.fetch_or(answer.is_break(), Relaxed);
    }

    fn check(&self) -> Result<(), Error> {
        if self.is_cancelled.load(Relaxed) { Err(Error::Cancelled) } else { self.stop.check() }
    }
}

impl Monitor for Control<'_> {
    fn proceed(&self, effort: Effort) -> Result<(), Error> {
        if effort.choices > 0 {
            self.choices.fetch_add(effort.choices, Relaxed);
        }
        if effort.backtracks + effort.repairs > 0 {
            self.backtracks.fetch_add(effort.backtracks, Relaxed);
            self.repairs.fetch_add(effort.repairs, Relaxed);
        }
        if effort.work > 0
            && self.work.fetch_add(effort.work, Relaxed) % WORK_PER_CALL + effort.work
                >= WORK_PER_CALL
        {
            self.advanced(0.0);
        }

        self.check()
    }

    fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    fn advanced(&self, fraction: f64) {
        if let Some(on_progress) = self.on_progress
            && let Ok(mut phase) = self.phase.lock()
        {
            let (part, reached) = &mut *phase;
            *reached = reached.max(part.start + (part.end - part.start) * fraction);
            self.obey(on_progress(Progress { fraction: *reached }));
        }
    }

    fn allows_threads(&self) -> bool {
        self.threaded
    }

    fn choices_to_frame(&self) -> Option<u64> {
        let (every, _) = self.observer.as_ref()?;
        Some(
            every.saturating_sub(
                self.choices.load(Relaxed) - self.choices_at_last_frame.load(Relaxed),
            ),
        )
    }

    fn observe(&self, cells: &Cells) -> Result<(), Error> {
        self.choices_at_last_frame.store(self.choices.load(Relaxed), Relaxed);
        // Background tiles and a chunk's surroundings are solved on grids of their own.
        if let Some((_, observer)) = &self.observer
            && let Some(plan) = self.plan.lock().ok().and_then(|plan| plan.clone())
            && cells.field.lattice == plan.lattice
        {
            self.obey(observer(&|| Frame::new(&plan, cells)));
        }
        self.check()
    }
}
