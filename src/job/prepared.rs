//! A job with its inputs read, its model built and its names turned into constraints.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};

use super::auto::{Departure, Intent};
use super::description::Job;
use super::diagnostic::Diagnostic;
use super::explain::{self, Request};
use super::input::duplicates;
use super::input::guides::Guides;
use super::input::source::Source;
use super::settings::Settings;
use super::steering::Constraints;
use super::terms::{self, Terms};
use super::values;
use super::warnings::{self, Finding};
use crate::error::Error;
use crate::formats::Assets;
use crate::formats::values::Kind;
use crate::grid::{Grid, Size};
use crate::model::Model;
use crate::options::{Heuristic, Options};
use crate::run::{Output, Progress, World};
use crate::stop::Stop;

/// A job that is ready to generate, check and inspect, any number of times and from any thread.
///
/// Clones share the inputs and the model.
#[derive(Clone)]
pub struct Prepared {
    job: Job,
    pub(crate) settings: Settings,
    pub(crate) source: Arc<Source>,
    pub(crate) model: Model,
    /// With the job's own seed, and no timeout.
    pub(crate) options: Arc<Options>,
    pub(super) assets: Assets,
    /// The flags behind `options.constraints`, as typed.
    pub(super) labels: Vec<String>,
    /// The same without file names.
    recorded: Vec<String>,
    /// The quotas of objects that the solver meets, because a flag names them.
    pub(super) steered: Vec<usize>,
    pub(super) findings: Arc<[Finding]>,
    warnings: Vec<Diagnostic>,
    pub(super) terms: &'static Terms,
    cancelled: Option<Arc<AtomicBool>>,
    world: LastWorld,
}

/// The endless world that a chunk was last made of.
type LastWorld = Arc<Mutex<Option<World>>>;

/// The costly part of preparing, which jobs that differ only in size and steering share.
struct Shared {
    source: Arc<Source>,
    model: Model,
    findings: Arc<[Finding]>,
    world: LastWorld,
}

/// What front ends differ in.
pub struct FrontEnd {
    pub terms: &'static Terms,
    /// For a job that names none.
    pub seed: u64,
    /// Whether to look for samples that will give poor outputs.
    pub diagnoses: bool,
    pub cancelled: Option<Arc<AtomicBool>>,
}

impl Default for FrontEnd {
    fn default() -> Self {
        Self { terms: &terms::FLAGS, seed: 0, diagnoses: true, cancelled: None }
    }
}

impl Job {
    /// Reads the inputs and builds the model. The job's `timeout` applies to this, and afresh to
    /// each call that generates or encodes.
    pub fn prepare(&self, assets: &Assets) -> Result<Prepared, Diagnostic> {
        self.prepare_for(assets, FrontEnd::default())
    }

    /// The same. While `cancelled` is true, this and whatever the result is asked to generate or
    /// encode end with [`Code::GaveUp`](crate::Code::GaveUp).
    pub fn prepare_with(
        &self,
        assets: &Assets,
        cancelled: Arc<AtomicBool>,
    ) -> Result<Prepared, Diagnostic> {
        self.prepare_for(assets, FrontEnd { cancelled: Some(cancelled), ..FrontEnd::default() })
    }

    pub(crate) fn prepare_for(
        &self,
        assets: &Assets,
        front_end: FrontEnd,
    ) -> Result<Prepared, Diagnostic> {
        let stop = Stop::new(self.settings()?.solving.timeout, front_end.cancelled.clone());
        // Art is read only when it is first drawn, which may be long after.
        Prepared::new(self, assets, front_end, &stop).inspect(|_| stop.lift())
    }
}

impl Prepared {
    pub(crate) fn new(
        job: &Job,
        assets: &Assets,
        front_end: FrontEnd,
        stop: &Stop,
    ) -> Result<Self, Diagnostic> {
        let settings = job.settings()?;
        let seed = settings.solving.seed.unwrap_or(front_end.seed);
        Self::assemble(job, settings, assets, front_end, stop)
            .map_err(|error| Diagnostic::of_stopped(error, stop, seed))
    }

    fn assemble(
        job: &Job,
        settings: Settings,
        assets: &Assets,
        front_end: FrontEnd,
        stop: &Stop,
    ) -> Result<Self> {
        let (timed, steering) = (assets.until(stop), &settings.steering);
        let mut source = Source::open(&timed, &settings)?;
        let merged = (steering.template.as_deref())
            .and_then(|template| duplicates::merge_for_template(&mut source, template));
        stop.check()?;
        let model = source.model(front_end.terms)?;
        // Before the template is read, whose new values are no part of the samples.
        let findings = match &source {
            Source::Samples(samples) if front_end.diagnoses => warnings::find(samples, &model),
            _ => Vec::new(),
        };
        stop.check()?;

        let room = settings.solving.size.map(|asked| asked.size);
        let guides =
            Guides::read(&timed, steering, &mut source, (room, settings.solving.periodic))?;
        let shared = Shared {
            source: source.into(),
            model,
            findings: findings.into(),
            world: Arc::default(),
        };
        Self::steer(job, settings, assets, front_end, shared, guides, merged)
    }

    fn steer(
        job: &Job,
        settings: Settings,
        assets: &Assets,
        front_end: FrontEnd,
        Shared { source, model, findings, world }: Shared,
        guides: Guides,
        merged: Option<String>,
    ) -> Result<Self> {
        let size = output_size(&settings, &guides, source.default_size())?;
        let guidance = guides.guidance.clone();
        let mut constraints =
            Constraints::new(&settings.steering, guides, &source, size, front_end.terms)?;
        if let Source::Tiles { legend, .. } = &*source {
            constraints.hold_back(legend.on_request());
        }
        let mut options = settings.solving.options(size, front_end.seed);
        (options.constraints, options.guidance) = (constraints.list, guidance);

        let mut warnings =
            Vec::from_iter(source.codec().warnings().into_iter().map(Diagnostic::warning));
        warnings.extend(findings.iter().map(Finding::to_warning));
        let others = tile_set_warnings(&source, &settings).into_iter().chain(merged);
        let others = others.chain(idle_solver_warning(&settings, &model));
        let others = others.chain(constraints.warnings).chain(seed_warning(&settings, &options));
        warnings.extend(others.map(Diagnostic::warning));
        Ok(Self {
            job: job.clone(),
            settings,
            source,
            model,
            options: options.into(),
            assets: assets.clone(),
            labels: constraints.labels,
            recorded: constraints.recorded,
            steered: constraints.steered,
            findings,
            warnings,
            terms: front_end.terms,
            cancelled: front_end.cancelled,
            world,
        })
    }

    /// What `job.prepare` would give with this one's assets, but without reading or learning again
    /// if the jobs differ only in size, solving, output and steering by name, and neither steers
    /// by a file.
    pub fn adapt(&self, job: &Job) -> Result<Self, Diagnostic> {
        let front_end = FrontEnd { cancelled: self.cancelled.clone(), ..FrontEnd::default() };
        if *job == self.job {
            return Ok(self.clone());
        }
        let is_level = matches!(&*self.source, Source::Samples(it) if it.analysis.is_level);
        let may_ground = |settings: &Settings| is_level && Intent::of(settings).may_ground;
        if !job.shares_model_with(&self.job)
            || may_ground(&job.settings()?) != may_ground(&self.settings)
        {
            return job.prepare_for(&self.assets, front_end);
        }
        let Self { source, model, findings, world, assets, .. } = self.clone();
        let shared = Shared { source, model, findings, world };
        Self::steer(job, job.settings()?, &assets, front_end, shared, Guides::default(), None)
            .map_err(Diagnostic::of)
    }

    /// A clone that obeys this flag instead, as [`Job::prepare_with`] describes.
    pub fn cancelled_by(&self, cancelled: Arc<AtomicBool>) -> Self {
        Self { cancelled: Some(cancelled), ..self.clone() }
    }

    /// The job that was prepared.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// What the user should hear before generating.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The learning flags in force, which is what `n = "auto"` chose. Given in its place, they
    /// choose the same.
    pub fn rules(&self) -> String {
        let is_grounded = self.source.intent().is_some_and(|intent| intent.is_auto_grounded);
        self.source.flags() + if is_grounded { " --ground" } else { "" }
    }

    /// One line on why `n = "auto"` left the usual rules, if it did.
    pub fn note(&self) -> Option<String> {
        self.source.departure().map(Departure::note)
    }

    /// The job's `seed`, or 0 if it has none.
    pub fn seed(&self) -> u64 {
        self.options.seed
    }

    /// The size of every output, in cells.
    pub fn size(&self) -> Size {
        self.options.size
    }

    /// What the values are.
    pub fn kind(&self) -> Kind {
        self.source.codec().kind()
    }

    /// The name of each value from 0 up, as a job spells it: a colour, a character, or a tile's
    /// number or id.
    pub fn names(&self) -> Vec<String> {
        let legend = self.source.codec();
        (0..legend.len() as u32).map(|value| legend.name(value)).collect()
    }

    /// How many values there are. A photo can have millions.
    pub fn value_count(&self) -> usize {
        self.source.codec().len()
    }

    /// One of the [`names`](Self::names), if the job has this value.
    pub fn name(&self, value: u32) -> Option<String> {
        ((value as usize) < self.value_count()).then(|| self.source.codec().name(value))
    }

    /// The red, green, blue and alpha of each value, where 1 is full. Empty unless values are colours.
    pub fn colors(&self) -> Vec<[f32; 4]> {
        self.source
            .codec()
            .palette()
            .unwrap_or_default()
            .colors
            .iter()
            .map(|it| it.rgba())
            .collect()
    }

    /// The values that a name stands for: at least one.
    pub fn values(&self, name: &str) -> Result<Vec<u32>, Diagnostic> {
        super::naming::values(self.source.codec(), &self.settings.steering, name)
            .map_err(Diagnostic::of)
    }

    /// The cells of the samples, as they are learned. A tile set has none.
    pub fn samples(&self) -> &[Grid] {
        match &*self.source {
            Source::Samples(samples) => &samples.grids,
            Source::Tiles { .. } => &[],
        }
    }

    /// Starts the job's timeout.
    pub(super) fn stop(&self) -> Stop {
        Stop::new(self.settings.solving.timeout, self.cancelled.clone())
    }

    /// The options of one result.
    pub(super) fn options_for(&self, seed: u64) -> Options {
        Options { seed, ..Options::clone(&self.options) }
    }

    pub(super) fn solve(
        &self,
        options: &Options,
        stop: &Stop,
        on_progress: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Result<Output, Error> {
        stop.check()?;
        let mut output = match options.chunk {
            None => self.model.generate_until(options, stop, on_progress)?,
            Some(_) => self.world(options)?.make(options, stop, Some(on_progress))?,
        };
        self.settle(&mut output, options, None, stop);
        // Settling that was cut short would give another result.
        stop.check().map(|()| output)
    }

    fn world(&self, options: &Options) -> Result<World, Error> {
        let mut last = self.world.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let known = last.take().filter(|world| world.holds(options));
        Ok(last.insert(known.map_or_else(|| self.model.world(options), Ok)?).clone())
    }

    /// Puts the failure of the result with this seed in the job's own words.
    pub(super) fn explain(&self, seed: u64, error: &Error) -> Diagnostic {
        let likely_cause = warnings::likely_cause(&self.findings);
        let request = Request {
            settings: &self.settings,
            source: &self.source,
            options: &self.options_for(seed),
            labels: &self.labels,
            terms: self.terms,
            likely_cause: likely_cause.as_deref(),
        };
        explain::explain(&request, error)
    }

    /// The same for an error that may also come from drawing or writing.
    pub(super) fn explain_any(&self, seed: u64, error: anyhow::Error, stop: &Stop) -> Diagnostic {
        match error.downcast_ref() {
            Some(error) => self.explain(seed, error),
            None => Diagnostic::of_stopped(error, stop, seed),
        }
    }

    /// What a PNG or a Tiled map records: what decides the result, and nothing else, so that equal
    /// results are equal files.
    pub(super) fn notes(&self, seed: u64) -> Vec<(String, String)> {
        let (options, scale) = (&self.options, self.settings.output.scale());
        let mut flags = vec![
            self.source.flags(),
            format!("--size {}", options.size),
            format!("--periodic={}", values::spell_axes(options.periodic)),
            format!("--seed {seed}"),
            format!("--heuristic {}", values::name_of(&values::HEURISTICS, options.heuristic)),
        ];
        flags.extend(options.classic.then(|| "--classic".into()));
        flags.extend((options.refine > 0).then(|| format!("--refine={}", options.refine)));
        flags.extend(options.chunk.map(|(x, y)| format!("--chunk {x},{y}")));
        flags.extend(options.guidance.sketch.as_ref().map(|_| "--sketch FILE".into()));
        flags.extend(self.recorded.iter().cloned());
        flags.extend((scale > 1).then(|| format!("--scale {scale}")));
        vec![
            ("Software".into(), concat!("wavetile ", env!("CARGO_PKG_VERSION")).into()),
            ("Seed".into(), seed.to_string()),
            ("Settings".into(), flags.join(" ").trim_start().into()),
        ]
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Prepared").field("size", &self.size()).finish_non_exhaustive()
    }
}

fn output_size(settings: &Settings, guides: &Guides, default: Size) -> Result<Size> {
    let (asked, guided) = (settings.solving.size, guides.size());
    let mut size = (asked.map(|asked| asked.size)).or(guided).unwrap_or(default);
    let axes = asked.map(|asked| asked.axes);
    if axes == Some(1) && default.height == 1 {
        size.height = 1;
    }
    if axes != Some(3) {
        let levels = guided.map(|size| size.depth).filter(|&depth| depth > 1);
        size.depth = levels.unwrap_or(default.depth);
    }
    if let Some(own) = guided.filter(|&own| settings.steering.regrow.is_some() && own != size) {
        bail!(Diagnostic::usage(format!("--regrow keeps the size of {own}; leave out --size")));
    }
    values::check_cells(size).map_err(Diagnostic::usage)?;
    Ok(size)
}

fn tile_set_warnings(source: &Source, settings: &Settings) -> Vec<String> {
    let Source::Tiles { legend, path, .. } = source else {
        return Vec::new();
    };
    let asked = settings.solving.size.filter(|asked| asked.axes == 3);
    let warnings = legend.set.warnings(asked.map_or(legend.set.depth(), |asked| asked.size.depth));
    warnings.iter().map(|warning| format!("{}: {warning}", path.display())).collect()
}

/// Under `-n soft` the draft makes all the choices.
fn idle_solver_warning(settings: &Settings, model: &Model) -> Option<String> {
    let idle = match settings.output.animate {
        _ if !model.0.rules.is_free || model.0.drafting.is_none() => return None,
        _ if settings.solving.heuristic != Heuristic::default() => "--heuristic orders",
        Some(_) => "--animate shows",
        None => return None,
    };
    Some(format!(
        "{idle} the solver's choices, and under -n soft the draft makes them all; leave it out, or give -n a number"
    ))
}

fn seed_warning(settings: &Settings, options: &Options) -> Option<String> {
    (options.chunk.is_some() && settings.solving.seed.is_none()).then(|| {
        format!(
            "chunks fit together only if they share a seed; give the others --seed {}",
            options.seed
        )
    })
}
