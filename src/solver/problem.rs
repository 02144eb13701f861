//! What the solver is asked, and the hooks through which the layers above take part.

use std::sync::Mutex;

use rayon::prelude::*;

use super::{
    Area, Cells, Effort, Features, Field, Heuristic, Lattice, Point, Rules, Search, State,
    TargetMix,
};
use crate::error::Error;

/// The work of a long try, which is about a quarter of a second.
const LONG_TRY: u64 = 10_000_000;

/// Everything that stays the same from one area to the next.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub rules: &'a Rules,
    pub field: &'a Field,
    pub restrictions: &'a dyn Restrictions,
    pub target_mix: &'a TargetMix,
    pub monitor: &'a dyn Monitor,
    pub heuristic: Heuristic,
    pub seed: u64,
    pub draft: Option<Draft<'a>>,
}

/// A target state for each cell. Targets only bias choices, so they need not be legal and never rule
/// out a solution.
#[derive(Clone, Copy)]
pub struct Draft<'a> {
    pub targets: &'a dyn Targets,
    pub features: &'a Features,
}

pub trait Targets: Sync {
    fn at(&self, at: Point) -> Option<State>;
}

impl Targets for Field {
    fn at(&self, at: Point) -> Option<State> {
        self.get(at)
    }
}

impl<F: Fn(Point) -> Option<State> + Sync> Targets for F {
    fn at(&self, at: Point) -> Option<State> {
        self(at)
    }
}

impl Problem<'_> {
    /// Returns the work that one try at this many cells may take. That is several times what an easy
    /// try needs, with a smaller factor for tries that are long anyway.
    pub fn budget(&self, cells: usize) -> u64 {
        let per_word = if self.rules.rows.is_empty() { 128 } else { 64 };
        let ample = (cells as u64 + 64) * per_word * (2 + self.rules.words as u64) / 3;
        ample.min(LONG_TRY.max(ample / 6))
    }

    /// How far a search may pass its budget without a contradiction. With thousands of states,
    /// propagating from every cell can take a minute and never meet one.
    pub fn overrun(&self, cells: usize) -> u64 {
        self.budget(cells).max(LONG_TRY)
    }

    /// Runs jobs that touch separate areas, on several threads if the monitor allows it. `idle` holds
    /// searches to reuse.
    pub fn each<J: Sync, R: Send, E: Send + From<Error>>(
        &self,
        idle: &Mutex<Vec<Search>>,
        jobs: &[J],
        work: impl Fn(&mut Search, &J) -> Result<R, E> + Sync,
    ) -> Vec<Result<R, E>> {
        let run = |job| {
            self.monitor.note(0)?;
            let spare = idle.lock().ok().and_then(|mut idle| idle.pop());
            let mut search = spare.unwrap_or_default();
            let result = work(&mut search, job);
            if let Ok(mut idle) = idle.lock() {
                idle.push(search);
            }
            result
        };
        if jobs.len() > 1 && self.monitor.allows_threads() {
            jobs.par_iter().with_max_len(1).map(run).collect()
        } else {
            jobs.iter().map(run).collect()
        }
    }
}

/// Limits on cells beyond those that their neighbours set.
pub trait Restrictions: Sync {
    /// Sets the starting options of an area, and removes the cells that are absent.
    fn start(&self, cells: &mut Cells);

    /// The work that [`Restrictions::revise`] takes in this area; 0 if it has nothing to say.
    fn revise_cost(&self, _window: &Area) -> u64 {
        0
    }

    /// Narrows or rejects the area after each propagation. It must keep no state of its own, because
    /// backtracking would not undo that.
    fn revise(&self, _cells: &mut Cells) {}

    /// For x and y, whether an edge limits what may stand at any distance from it. Blocks then
    /// span that axis, since a block that cannot see the edge starts shapes that never fit it.
    fn binds_whole_axis(&self) -> [bool; 2] {
        [false; 2]
    }

    /// For x and y, whether to sweep from the far edge. Shapes that stand on an edge must grow
    /// from it, or they start in mid-air and run all the way there.
    fn sweeps_backward(&self) -> [bool; 2] {
        [false; 2]
    }

    /// How far beyond an area it reads the field.
    fn reach(&self) -> usize {
        1
    }
}

/// Receives a run's progress, and says when it must stop.
pub trait Monitor: Sync {
    /// Takes note of work done, and fails if the run must stop.
    fn proceed(&self, effort: Effort) -> Result<(), Error>;

    /// All the work noted so far. Threads do not change it, if it is read between their jobs.
    fn work(&self) -> u64;

    /// Reports the share of the current phase that is done.
    fn advanced(&self, fraction: f64);

    fn allows_threads(&self) -> bool;

    /// The choices left until [`Monitor::observe`] is due, if anyone observes.
    fn choices_to_frame(&self) -> Option<u64>;

    /// Shows the area being solved, and fails if the run must stop.
    fn observe(&self, cells: &Cells) -> Result<(), Error>;
}

/// Cells that a scan visits between two reports: a few milliseconds.
const CELLS_PER_REPORT: usize = 1 << 14;

impl dyn Monitor + '_ {
    /// Takes note of work that made no choices.
    pub fn note(&self, work: u64) -> Result<(), Error> {
        self.proceed(Effort { work, ..Effort::default() })
    }

    /// Visits every point of `area`, row by row, unless the run is stopped.
    #[inline]
    pub fn scan(
        &self,
        lattice: &Lattice,
        area: &Area,
        mut visit: impl FnMut(Point),
    ) -> Result<(), Error> {
        let [width, height, depth] = area.size;
        let rows = (CELLS_PER_REPORT / width.max(1)).max(1);
        for z in 0..depth {
            for y in (0..height).step_by(rows) {
                let band = Area {
                    origin: lattice.global(area, [0, y, z]),
                    size: [width, rows.min(height - y), 1],
                };
                lattice.for_each(&band, &mut visit);
                self.note(band.cells() as u64)?;
            }
        }
        Ok(())
    }
}
