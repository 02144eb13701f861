//! Solves a job, once or for every variation, and writes all its files or none.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::animate::Recorder;
use super::explain::debug_image;
use super::job::Job;
use super::progress::Bar;
use super::report;
use super::views::{Repeated, Tracked};
use crate::cli::atomic::Transaction;
use crate::formats::contact_sheet::ContactSheet;
use crate::formats::legend::Rows;
use crate::formats::painter::{Painter, write_image_png};
use crate::formats::writer::{MapWriter, enlarge};
use crate::{Error, Options, Output, Stats};

/// What one result took.
pub struct Made {
    pub seed: u64,
    pub stats: Stats,
    pub solving: Duration,
}

struct Production<'a> {
    job: &'a Job,
    writer: &'a MapWriter<'a>,
    files: Transaction,
    /// For the animation or the contact sheet.
    painter: Option<Painter>,
    sheet: Option<Mutex<ContactSheet>>,
    bar: Bar,
    started: Instant,
}

/// Makes and writes every result of the job.
pub fn produce(job: &Job, writer: &MapWriter) -> Result<Vec<Made>> {
    let production = Production::new(job, writer)?;
    let made = match job.destinations.count() {
        1 => production.single().map(|made| vec![made]),
        count => production.variations(count),
    };
    let Production { files, sheet, bar, .. } = production;
    drop(bar);
    let made = made.map_err(|(index, error)| failed(job, index, error))?;
    if let (Some(to), Some(sheet)) = (&job.destinations.contact_sheet, sheet) {
        let sheet = sheet.into_inner().unwrap_or_else(PoisonError::into_inner);
        let notes = job.notes(job.options.seed);
        files.stage(&to.path, |out| write_image_png(&sheet.image, 1, &notes, out))?;
    }
    files.commit()?;
    Ok(made)
}

/// The number of the result that failed, and why.
type Failed = (u32, anyhow::Error);

impl<'a> Production<'a> {
    fn new(job: &'a Job, writer: &'a MapWriter) -> Result<Self> {
        let to = &job.destinations;
        let painter = (to.animation.is_some() || to.contact_sheet.is_some())
            .then(|| Painter::new(job.legend(), job.scale))
            .transpose()?;
        let sheet = (painter.as_ref().filter(|_| to.contact_sheet.is_some()))
            .map(|painter| {
                ContactSheet::new(to.count(), painter.dimensions(job.options.size, false)?)
            })
            .transpose()
            .context("--contact-sheet")?;
        Ok(Self {
            job,
            writer,
            files: Transaction::default(),
            painter,
            sheet: sheet.map(Mutex::new),
            bar: Bar::new(),
            started: Instant::now(),
        })
    }

    fn single(&self) -> Result<Made, Failed> {
        let made = self.solve_single().and_then(|output| {
            let solving = self.started.elapsed();
            self.write(0, &Tracked { map: &output, bar: &self.bar })?;
            Ok(Made { seed: self.job.options.seed, stats: output.stats(), solving })
        });
        made.map_err(|error| (0, error))
    }

    fn solve_single(&self) -> Result<Output> {
        let (model, options) = (&self.job.source.model, &self.job.options);
        let (Some(to), Some(painter)) = (&self.job.destinations.animation, &self.painter) else {
            return Ok(model.generate_with(options, &|progress| {
                self.bar.show("solving", progress.fraction);
                ControlFlow::Continue(())
            })?);
        };
        let mut recorder = Recorder::new(painter, options.size).context("--animate")?;
        let output = recorder.record(model, options)?;
        self.files.stage(&to.path, |out| recorder.write(to.format, out))?;
        Ok(output)
    }

    fn variations(&self, count: u32) -> Result<Vec<Made>, Failed> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.job.options.threads);
        let pool = pool.build().map_err(|error| (0, error.into()))?;
        // A few large outputs are better served by sharing the threads within each.
        let is_side_by_side = count as usize >= pool.current_num_threads();
        // Only later variations stop for a failure, so the one reported is the same in every run.
        let first_failure = AtomicU32::new(u32::MAX);
        let finished = AtomicU32::new(0);
        let make = |index: u32| {
            let is_moot = || first_failure.load(Ordering::Relaxed) < index;
            let made = self.variation(index, usize::from(is_side_by_side), &is_moot);
            if made.is_err() {
                first_failure.fetch_min(index, Ordering::Relaxed);
            }
            let finished = finished.fetch_add(1, Ordering::Relaxed) + 1;
            self.bar.show("solving", f64::from(finished) / f64::from(count));
            made.map_err(|error| (index, error))
        };
        let results: Vec<_> = pool.install(|| {
            if is_side_by_side {
                (0..count).into_par_iter().map(make).collect()
            } else {
                (0..count).map(make).collect()
            }
        });
        results.into_iter().collect()
    }

    fn variation(
        &self,
        index: u32,
        threads: usize,
        is_moot: &(dyn Fn() -> bool + Sync),
    ) -> Result<Made> {
        if is_moot() {
            return Err(Error::Cancelled.into());
        }
        let started = Instant::now();
        let mut options = options_of(self.job, index);
        options.threads = threads;
        // One timeout covers all variations.
        options.timeout =
            (options.timeout).map(|limit| limit.saturating_sub(self.started.elapsed()));
        let output = self.job.source.model.generate_with(&options, &|_| {
            if is_moot() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let solving = started.elapsed();
        self.write(index, &output)?;
        Ok(Made { seed: options.seed, stats: output.stats(), solving })
    }

    fn write(&self, index: u32, map: &dyn Rows) -> Result<()> {
        let (job, to) = (self.job, &self.job.destinations);
        let notes = job.notes(seed_of(job, index));
        let repeated = Repeated { map, axes: job.options.periodic };
        let previews = to.numbered(&to.repeat_preview, index);
        for to in &previews {
            self.writer.write(&repeated, to, &notes, &self.files)?;
        }
        let mut outputs = to.numbered(&to.outputs, index);
        outputs.sort_by_key(|to| to.is_stream());
        for to in &outputs {
            self.writer.write(map, to, &notes, &self.files)?;
        }
        if let (Some(sheet), Some(painter)) = (&self.sheet, &self.painter) {
            let picture = enlarge(&painter.paint(map)?, job.scale);
            (sheet.lock().unwrap_or_else(PoisonError::into_inner)).place(index, &picture);
        }
        Ok(())
    }
}

fn seed_of(job: &Job, index: u32) -> u64 {
    job.options.seed.wrapping_add(index.into())
}

fn options_of(job: &Job, index: u32) -> Options {
    let mut options = job.options.clone();
    options.seed = seed_of(job, index);
    options
}

/// Explains an error of the engine, and writes the debug picture if one was asked for.
fn failed(job: &Job, index: u32, error: anyhow::Error) -> anyhow::Error {
    let Some(engine_error) = error.downcast_ref::<Error>() else {
        return error;
    };
    let options = options_of(job, index);
    let request = job.request(&options);
    let mut problem = request.explain(engine_error);
    if let (Some(to), Error::Impossible(failure) | Error::GaveUp(failure)) =
        (&job.destinations.debug_image, engine_error)
    {
        let written = debug_image(&request, failure, job.scale).and_then(|image| {
            let file = Transaction::default();
            file.stage(&to.path, |out| write_image_png(&image, 1, &[], out))?;
            file.commit()
        });
        let name = to.path.display().to_string();
        match written {
            Ok(()) => {
                problem.message += &format!("\n  see: {name}, where the trouble is framed in red");
                problem.facts.insert("debug_image".into(), name.into());
            }
            Err(error) => {
                report::warning(format_args!("{name} was not written: {}", report::message(&error)))
            }
        }
    }
    problem.into()
}
