//! The stages of a run, in order.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::context::Run;
use super::control::{Control, Progress, Stats};
use super::frame::Frame;
use super::mender::Mender;
use super::output::Output;
use super::plan::Plan;
use super::starts::{Bands, Starts};
use super::{chunk, explain, mend, refute, repeats};
use crate::error::Error;
use crate::model::Model;
use crate::options::Options;
use crate::solver::{self, Field, Monitor, Problem, Purpose, Random, Restrictions, Trouble};

/// Below this side there is only one block, and nothing for a second thread to do.
const MIN_THREADED_SIDE: usize = 128;
/// Below this side, a tile would be no easier than the whole.
const MIN_TILED_SIDE: usize = 48;

impl Model {
    /// Makes one output. The same model, options and version always give the same one.
    pub fn generate(&self, options: &Options) -> Result<Output, Error> {
        let plan = Arc::new(Plan::new(&self.0, options)?);
        run_on_threads(&plan, Control::new(&plan))
    }

    /// Makes the same output, telling `progress` now and then. It may cancel the run.
    pub fn generate_with(
        &self,
        options: &Options,
        progress: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Result<Output, Error> {
        let plan = Arc::new(Plan::new(&self.0, options)?);
        let mut control = Control::new(&plan);
        control.on_progress = Some(progress);
        run_on_threads(&plan, control)
    }

    /// Makes the same output on one thread, showing `observer` a frame after every `every` choices.
    /// It may cancel the run. A chunk is made without frames.
    pub fn observe(
        &self,
        options: &Options,
        every: usize,
        observer: &mut (dyn FnMut(Frame) -> ControlFlow<()> + Send),
    ) -> Result<Output, Error> {
        self.observe_lazily(options, every, &mut |frame| observer(frame()))
    }

    /// Leaves it to the observer whether a frame is worth making.
    pub(super) fn observe_lazily(
        &self,
        options: &Options,
        every: usize,
        observer: &mut (dyn FnMut(&dyn Fn() -> Frame) -> ControlFlow<()> + Send),
    ) -> Result<Output, Error> {
        Error::check_range("the choices between frames", every, 1, usize::MAX)?;
        let plan = Arc::new(Plan::new(&self.0, options)?);
        let observer = Mutex::new(observer);
        let show = |frame: &dyn Fn() -> Frame| {
            observer.lock().map_or(ControlFlow::Break(()), |mut observer| observer(frame))
        };
        let mut control = Control::new(&plan);
        control.observer = Some((every as u64, &show));
        Run::start(&plan, &control)
    }
}

fn run_on_threads(plan: &Arc<Plan>, mut control: Control) -> Result<Output, Error> {
    let threads = plan.options.threads;
    let is_large = plan.options.chunk.is_some()
        || plan.lattice.cells() >= MIN_THREADED_SIDE * MIN_THREADED_SIDE;
    let pool = (is_large && threads > 1)
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
    // Threads change only the speed, so a system that has none to give is no reason to fail.
    let pool = pool.and_then(Result::ok);
    control.threaded = pool.is_some() || (is_large && threads == 0);
    match pool {
        Some(pool) => pool.install(|| Run::start(plan, &control)),
        None => Run::start(plan, &control),
    }
}

/// The work that may go into places that resist: about half a second for a tiny output, some
/// seconds for an ordinary one, and beyond that a share for each cell.
fn spare_work(cells: usize) -> u64 {
    let cells = cells as u64;
    // The share for each cell is some ten solves of it, so a large run cannot cost much more
    // for failing than for succeeding.
    (20_000_000 + cells * 50_000).min(160_000_000) + cells * 800
}

impl<'a> Run<'a> {
    fn start(plan: &Arc<Plan>, control: &Control) -> Result<Output, Error> {
        let bands = Bands::new(plan);
        let field = Field::new(plan.lattice);
        let run = Run { plan, control, starts: &Starts::new(plan, &bands), field: &field };
        let (counts, regions, repeats_left) = {
            let mut mender = run.fill()?;
            let repeats_left = repeats::reduce(&mut mender)?;
            (
                mender.counts,
                mender.regions.iter().map(|regions| regions.count).collect(),
                repeats_left,
            )
        };
        control.begin_phase(0.0..1.0);
        control.advanced(1.0);
        let stats = Stats { repeats_left, ..control.stats() };
        Ok(Output { plan: plan.clone(), field, counts, regions, stats })
    }

    /// Fills the field so that every rule and constraint holds.
    fn fill(self) -> Result<Mender<'a>, Error> {
        let seed = self.plan.options.seed;
        if let Some(place) = self.plan.options.chunk {
            chunk::fill(&self, place)?;
            return Ok(Mender::survey(self, seed));
        }
        explain::find_clash(&self)?;
        refute::at_start(&self)?;

        // Repair nearly always meets counts and connectivity. When it stalls on a small map, a
        // complete search may still settle the matter, and so may a fresh start.
        let mut spare = spare_work(self.field.lattice.cells()) / 2;
        let mut round = 0;
        loop {
            let seed = if round == 0 {
                seed
            } else {
                Random::new(seed, Purpose::Mend, round, [-1; 2]).seed()
            };
            self.solve(seed).map_err(|trouble| explain::trouble(&self, trouble))?;
            // Doubling means that all the earlier rounds together cost less than the last.
            let patience = 400_000 << round.min(6);
            let mut mender = Mender::survey(self, seed);
            if mend::meet_goals(&mut mender, patience)? {
                return Ok(mender);
            }
            let failure = explain::unmet_goal(&mut mender);
            if refute::by_search(&self, seed, patience)? {
                let found = Mender::survey(self, seed);
                if found.is_content() {
                    return Ok(found);
                }
            }
            // A solve takes about a quarter of its budget, and each step of refining three solves.
            let solving = self.problem().budget(self.field.lattice.cells()) / 4
                * (1 + 3 * u64::from(self.plan.options.refine));
            spare = spare.saturating_sub(mender.work + patience + solving);
            if spare == 0 {
                return Err(Error::GaveUp(failure));
            }
            self.field.clear();
            round += 1;
        }
    }

    /// Fills the field so that the rules and the limits on single cells hold.
    fn solve(&self, seed: u64) -> Result<(), Trouble> {
        let problem = Problem { seed, ..self.problem() };
        let effort = self.plan.options.refine;
        // Refining takes about as many solves as its effort squared.
        let solved = 0.99 / (1.0 + f64::from(effort * effort));
        self.control.begin_phase(0.0..solved);
        self.sweep(&problem)?;
        if effort > 0 || self.needs_touching_up() {
            self.control.begin_phase(solved..0.99);
            solver::refine(&problem, effort)?;
        }
        Ok(())
    }

    /// Single choices seldom start a lake or a building. A weight needs whole blocks redone to
    /// show, and so do the features of a sample whose dead ends skew its mix.
    fn needs_touching_up(&self) -> bool {
        let Plan { model, options, mix, .. } = &**self.plan;
        let is_skewed = model.rules.has_dead_ends || mix.is_weighted;
        is_skewed && model.is_learned() && !options.classic
    }

    /// Sweeps the field. Rules so rigid that the sweep jams are laid out from wrapping tiles: soon
    /// on a large field, where a jam is likely to recur, and as a last resort on a small one.
    fn sweep(&self, problem: &Problem) -> Result<(), Trouble> {
        let lattice = self.field.lattice;
        let spare = spare_work(lattice.cells());
        let side = lattice.size[0].max(lattice.size[1]);
        if side < MIN_TILED_SIDE
            || self.plan.limits.vary()
            || self.starts.binds_whole_axis() == [true; 2]
        {
            return solver::sweep(problem, spare);
        }
        let is_large = side >= MIN_THREADED_SIDE;
        let jam = match solver::sweep(problem, if is_large { spare / 16 } else { spare / 2 }) {
            Err(jam @ Trouble::Stuck(_)) => jam,
            result => return result,
        };
        match solver::fill_from_tiles(problem) {
            Ok(()) => solver::reshuffle(problem, [0; 2], &lattice.whole()),
            Err(Trouble::Stopped) => Err(Trouble::Stopped),
            Err(_) if is_large => {
                self.field.clear();
                solver::sweep(problem, spare)
            }
            Err(_) => Err(jam),
        }
    }
}
