//! The ways to start a run, and what it falls back on.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::blank;
use super::constraints::max_repeats;
use super::context::Run;
use super::control::{Control, OnProgress, Progress, Stats};
use super::fill::{Filled, MIN_THREADED_SIDE};
use super::frame::Frame;
use super::output::Output;
use super::plan::Plan;
use super::plan::cuts::Cuts;
use super::plan::starts::{Bands, Starts};
use super::regrow::regrow;
use crate::error::Error;
use crate::grid::Position;
use crate::limits::MAX_THREADS;
use crate::model::{Compiled, Model};
use crate::options::Options;
use crate::solver::{Monitor, State};
use crate::stop::Stop;

impl Model {
    /// Makes one output. The same model, options and version always give the same one.
    pub fn generate(&self, options: &Options) -> Result<Output, Error> {
        run_on_threads(
            &self.0.suited_to(&options.constraints)?,
            options,
            Control::new(&options.stop()),
        )
    }

    /// Makes the same output, telling `progress` now and then. It may cancel the run.
    pub fn generate_with(
        &self,
        options: &Options,
        progress: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Result<Output, Error> {
        self.generate_until(options, &options.stop(), progress)
    }

    /// The same under the caller's `stop`, in place of the options' timeout.
    pub(crate) fn generate_until(
        &self,
        options: &Options,
        stop: &Stop,
        progress: OnProgress,
    ) -> Result<Output, Error> {
        let mut control = Control::new(stop);
        control.on_progress = Some(progress);
        run_on_threads(&self.0.suited_to(&options.constraints)?, options, control)
    }

    /// Makes the same output on one thread, showing `observer` a frame after every `every` choices.
    /// It may cancel the run. A chunk is made without frames.
    pub fn observe(
        &self,
        options: &Options,
        every: usize,
        observer: &mut (dyn FnMut(Frame) -> ControlFlow<()> + Send),
    ) -> Result<Output, Error> {
        self.observe_until(options, &options.stop(), every, &mut |frame| observer(frame()))
    }

    /// The same under the caller's `stop`. A frame is made only if the observer asks for it.
    pub(crate) fn observe_until(
        &self,
        options: &Options,
        stop: &Stop,
        every: usize,
        observer: &mut (dyn FnMut(&dyn Fn() -> Frame) -> ControlFlow<()> + Send),
    ) -> Result<Output, Error> {
        Error::check_range("the choices between frames", every, 1, usize::MAX)?;
        let observer = Mutex::new(observer);
        let show = |frame: &dyn Fn() -> Frame| {
            observer.lock().map_or(ControlFlow::Break(()), |mut observer| observer(frame))
        };
        let mut control = Control::new(stop);
        control.observer = Some((every as u64, &show));
        start(&self.0.suited_to(&options.constraints)?, options, &control)
    }
}

/// `model` must be suited to the options' constraints.
pub(super) fn run_on_threads(
    model: &Arc<Compiled>,
    options: &Options,
    mut control: Control,
) -> Result<Output, Error> {
    let threads = options.threads.min(MAX_THREADS);
    let is_large =
        options.chunk.is_some() || options.size.cells() >= MIN_THREADED_SIDE * MIN_THREADED_SIDE;
    let pool = (is_large && threads > 1)
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
    // Threads change only the speed, so a system that has none to give is no reason to fail.
    let pool = pool.and_then(Result::ok);
    control.threaded = pool.is_some() || (is_large && threads == 0);
    match pool {
        Some(pool) => pool.install(|| start(model, options, &control)),
        None => start(model, options, &control),
    }
}

fn start(model: &Arc<Compiled>, options: &Options, control: &Control) -> Result<Output, Error> {
    let run =
        |options: &Options| run(model, options, control).map_err(|error| control.explain(error));
    match &options.guidance.regrowth {
        Some(regrowth) => regrow(model, (options, regrowth), &run),
        None => run(options),
    }
}

/// Searches under the plan, then under a looser one, and at last repeats a sample.
fn run(model: &Arc<Compiled>, options: &Options, control: &Control) -> Result<Output, Error> {
    let plan = Arc::new(Plan::new(model, options, control)?);
    let mut error = match finish(&plan, control, Method::Search) {
        Err(error @ (Error::Impossible(_) | Error::GaveUp(_))) if options.chunk.is_none() => error,
        result => return result,
    };
    if let Some(loose) = plan.loosened(options, control)? {
        let loose = Arc::new(loose);
        error = match (finish(&loose, control, Method::Search), error) {
            (Ok(_), Error::Impossible(failure) | Error::GaveUp(failure))
                if matches!(loose.cuts, Cuts::Waived) =>
            {
                Error::GaveUp(failure)
            }
            (Err(error), _) => error,
            (output, _) => return output,
        };
    }
    if matches!(error, Error::GaveUp(_)) && plan.model.is_learned() {
        return finish(&plan, control, Method::Tiling(error));
    }
    Err(error)
}

/// Where the cells of a run come from.
enum Method {
    Search,
    /// With the error to give if no sample can be repeated.
    Tiling(Error),
}

/// Asks for the memory of the output and its draft once in a way that may fail. Later on, a refusal
/// would abort the program.
fn check_memory(plan: &Plan) -> Result<(), Error> {
    let has_targets = plan.model.drafting.is_some() && !plan.model.rules.is_free;
    // An origin takes as much room as two states.
    let planes = if plan.model.texture().is_some() { 3 } else { 1 + usize::from(has_targets) };
    let cells = plan.lattice.cells() * planes;
    let mut trial = Vec::<State>::new();
    let outcome = trial.try_reserve_exact(cells);
    // The compiler may assume that memory which is never used was granted.
    std::hint::black_box(trial);
    let megabytes = cells / (1_000_000 / size_of::<State>());
    outcome.map_err(|_| Error::OutOfMemory { size: plan.options.size, megabytes })
}

fn finish(plan: &Arc<Plan>, control: &Control, method: Method) -> Result<Output, Error> {
    check_memory(plan)?;
    control.follow(plan);
    let bands = Bands::new(plan);
    let field = plan.new_field(plan.lattice);
    let run =
        Run { plan, control, starts: &Starts::new(plan, &bands), field: &field, targets: &field };
    let tiled = matches!(method, Method::Tiling(_));
    let Filled { mut repairer, erased_regions } = match method {
        Method::Search => run.fill()?,
        Method::Tiling(error) => run.tile()?.ok_or(error)?,
    };
    // A chunk may show a bare part of a varied world, so worlds judge themselves.
    if plan.options.chunk.is_none() {
        blank::refuse(plan, blank::flooding_value(plan, &field))?;
    }
    let repeats_left = max_repeats::reduce(&mut repairer)?;
    let memos = repairer.memos();
    drop(repairer);
    control.begin_phase(0.0..1.0);
    control.advanced(1.0);
    let exempt_windows = plan.exemptions.count;
    let stats = Stats { exempt_windows, repeats_left, tiled, erased_regions, ..control.stats() };
    Ok(Output {
        plan: plan.clone(),
        field,
        corner: Position::default(),
        memos,
        stats,
        changes: Default::default(),
    })
}
