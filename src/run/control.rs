//! Follows a run: counters, progress, cancelling, the timeout and observers.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::frame::Frame;
use super::plan::Plan;
use super::world::Caches;
use crate::error::{Cause, Error, Failure};
use crate::options::Options;
use crate::solver::{Cells, Effort, Monitor};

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
}

pub type OnProgress<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);
pub type OnFrame<'a> = &'a (dyn Fn(&dyn Fn() -> Frame) -> ControlFlow<()> + Sync);

pub struct Control<'a> {
    /// The plan that frames show.
    plan: Mutex<Option<Arc<Plan>>>,
    deadline: Option<Instant>,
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
    stop: OnceLock<Error>,
}

impl Control<'_> {
    pub fn new(options: &Options) -> Self {
        Self {
            plan: Mutex::default(),
            work: 0.into(),
            deadline: options.timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            on_progress: None,
            observer: None,
            threaded: false,
            caches: None,
            choices: 0.into(),
            backtracks: 0.into(),
            repairs: 0.into(),
            choices_at_last_frame: 0.into(),
            phase: Mutex::new((0.0..1.0, 0.0)),
            stop: OnceLock::new(),
        }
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

    /// Stages give [`Error::Cancelled`] for any stop, and cut their explanations short. Either
    /// becomes the reason for the stop.
    pub fn explain(&self, error: Error) -> Error {
        self.stop.get().cloned().unwrap_or(error)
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
        if answer.is_break() {
            self.stop.get_or_init(|| Error::Cancelled);
        }
    }
}

impl Monitor for Control<'_> {
    fn proceed(&self, effort: Effort) -> bool {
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
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.stop.get_or_init(|| Error::GaveUp(Failure::new(Cause::Timeout, None, Vec::new())));
        }
        self.stop.get().is_none()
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

    fn observe(&self, cells: &Cells) -> bool {
        self.choices_at_last_frame.store(self.choices.load(Relaxed), Relaxed);
        // Background tiles and a chunk's surroundings are solved on grids of their own.
        if let Some((_, observer)) = &self.observer
            && let Some(plan) = self.plan.lock().ok().and_then(|plan| plan.clone())
            && cells.field.lattice == plan.lattice
        {
            self.obey(observer(&|| Frame::new(&plan, cells)));
        }
        self.stop.get().is_none()
    }
}
