//! Runs a job on the disk, once or whenever an input is saved, and tells how it went.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;

use super::atomic::Transaction;
use super::deadline::Deadline;
use super::meter::Meter;
use super::paths;
use super::status::Status;
use super::summary::Summary;
use super::watch::Watcher;
use super::{random_seed, report};
use crate::formats::Assets;
use crate::formats::writer::Sink;
use crate::job::keys::{self, Setter};
use crate::job::output::generated::last_resorts;
use crate::job::output::production::Production;
use crate::job::prepared::FrontEnd;
use crate::job::settings::Settings;
use crate::job::{Code, Diagnostic, Job, Prepared};
use crate::stop::Stop;

/// Loads the job again for every run, since a job file may have been edited.
type Load<'a> = &'a dyn Fn(&Assets) -> Result<Job, Diagnostic>;

pub fn run(load: Load, save_as: Option<&Path>) -> Result<Status> {
    // One seed for all runs shows what an edit changed, and nothing else.
    let seed = random_seed();
    let mut assets = Assets::disk();
    let job = load(&assets)?;
    let mut shown = job.settings()?.output;
    let inputs = inputs(&job);
    let mut watcher = Watcher::new([assets.requested(), inputs.clone()].concat());
    let mut result = run_once(&job, &assets, seed, save_as);
    // Saving an input cannot correct a flag or a mistyped path.
    let is_hopeless = result.as_ref().is_err_and(|failure| {
        failure.code() == Code::BadUsage || !inputs.iter().all(|path| path.exists())
    });
    let watches = shown.watch && !is_hopeless;
    loop {
        let status =
            result.map_or_else(|failure| report::failure(&failure, shown.json), |()| Status::Done);
        if !watches {
            return Ok(status);
        }
        watcher.wait(assets.requested());
        assets = Assets::disk();
        result = load(&assets).and_then(|job| {
            shown = job.settings()?.output;
            run_once(&job, &assets, seed, save_as)
        });
    }
}

fn inputs(job: &Job) -> Vec<PathBuf> {
    let keys = job.entries().filter(|(key, _)| !matches!(key.setter, Setter::Output(_)));
    let values = keys.flat_map(|(key, values)| values.iter().map(move |value| key.paths(value)));
    values.filter_map(|paths| Some(paths.first()?.into())).collect()
}

fn run_once(
    job: &Job,
    assets: &Assets,
    seed: u64,
    save_as: Option<&Path>,
) -> Result<(), Diagnostic> {
    let started = Instant::now();
    let settings = job.settings()?;
    let saved = save_as.map(|path| job_to_save(job, &settings, seed)?.to_file(assets, path));
    let saved = save_as.zip(saved.transpose()?);
    let stop = Stop::new(settings.solving.timeout, None);
    let seed = settings.solving.seed.unwrap_or(seed);
    let deadline = Deadline { stop: &stop, settings: &settings, seed };
    let front_end = FrontEnd { seed, ..FrontEnd::default() };
    let prepared = deadline.enforce(|| Ok(Prepared::new(job, assets, front_end, &stop)?));
    let prepared = prepared.map_err(Diagnostic::of)?;
    let result = produce(&prepared, assets, saved, &deadline, started).map_err(Diagnostic::of);
    result.map_err(|failure| with_debug_image(failure, &prepared.settings))
}

fn job_to_save(job: &Job, settings: &Settings, seed: u64) -> Result<Job, Diagnostic> {
    let mut job = job.clone();
    job.set("seed", settings.solving.seed.unwrap_or(seed).to_string())?;
    for key in keys::all().filter(|key| key.changes(keys::Part::Console)) {
        job.remove(key.name)?;
    }
    Ok(job)
}

/// Writes all of the job's files or none.
fn produce(
    prepared: &Prepared,
    assets: &Assets,
    saved: Option<(&Path, String)>,
    deadline: &Deadline,
    started: Instant,
) -> Result<()> {
    let (files, shown) = (Transaction::default(), &prepared.settings.output);
    let production = deadline.enforce(|| Production::new(prepared))?;
    let mut written = production.destinations.paths(prepared.source.codec());
    written.extend(saved.iter().map(|(path, _)| path.into()));
    deadline.enforce(|| paths::check(&written, &assets.requested()))?;
    let mut warnings: Vec<String> = prepared.warnings().iter().map(Diagnostic::to_string).collect();
    if shown.scale() > 1 && !production.destinations.has_picture() {
        warnings
            .push("--scale enlarges only pictures, and none is written; add -o NAME.png".into());
    }
    warnings.iter().for_each(report::warning);
    if let Some(departure) = prepared.source.departure().filter(|_| !shown.quiet) {
        report::note(format_args!("chose {}; `wavetile inspect` says why", departure.change));
    }

    let (meter, loading) = (Meter::new(shown.quiet), started.elapsed());
    if let Some((path, text)) = saved {
        deadline.enforce(|| files.bytes(path, text.as_bytes()))?;
    }
    deadline.enforce(|| Ok(production.run(&files, &meter, deadline.stop)?))?;
    let (stats, solving) = meter.finish();
    for warning in last_resorts(stats) {
        report::warning(&warning);
        warnings.push(warning.to_string());
    }
    let (production, written) = (&production, files.written());
    let summary =
        Summary { prepared, production, written, stats, warnings, started, loading, solving };
    files.commit_if(|| if shown.json { report::json(&summary.object()) } else { Ok(()) })?;
    if !shown.quiet {
        report::note(summary.line());
    }
    Ok(())
}

fn with_debug_image(mut failure: Diagnostic, settings: &Settings) -> Diagnostic {
    let (Some(path), Some(png)) = (&settings.output.debug_image, failure.debug_image()) else {
        return failure;
    };
    let written = png.map_err(|reason| anyhow::anyhow!("{reason}")).and_then(|png| {
        let file = Transaction::default();
        file.bytes(path, png)?;
        file.commit()
    });
    let name = path.display().to_string();
    match written.map_err(Diagnostic::of) {
        Ok(()) => failure.refer_to_debug_image(name),
        Err(reason) => report::warning(format_args!("{name} was not written: {reason}")),
    }
    failure
}
