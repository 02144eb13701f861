//! Runs a job on the disk, once or whenever an input is saved, and tells how it went.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use anyhow::Result;

use super::atomic::Transaction;
use super::deadline::Deadline;
use super::meter::Meter;
use super::paths;
use super::status::Status;
use super::summary::Summary;
use super::watch::Watcher;
use super::{report, seed};
use crate::formats::Assets;
use crate::formats::writer::Sink;
use crate::job::keys::{self, Setter};
use crate::job::output::generated::last_resorts;
use crate::job::output::production::Production;
use crate::job::prepared::FrontEnd;
use crate::job::settings::Settings;
use crate::job::{Code, Diagnostic, Job, Prepared};
use crate::stop::Stop;

/// Gives the job anew for every run, since a job file may have been edited.
type Load<'a> = &'a dyn Fn(&Assets) -> Result<Job, Diagnostic>;

/// In bytes: what a main thread usually has.
const STACK: usize = 8 << 20;

pub fn run(load: Load, save_as: Option<&Path>) -> Result<Status> {
    // One seed for all runs shows what an edit changed, and nothing else.
    let seed = seed::random();
    let mut assets = Assets::disk();
    let job = load(&assets)?;
    let mut shown = job.settings()?.output;
    let inputs = inputs(&job);
    let mut watcher = Watcher::new([assets.requested(), inputs.clone()].concat());
    let mut result = run_once(&job, &assets, seed, save_as);
    // Saving a file cannot mend the flags, nor a path that was mistyped.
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
    let saved = save_as.map(|path| recipe(job, &settings, seed)?.to_file(assets, path));
    let saved = save_as.zip(saved.transpose()?);
    let stop = Stop::new(settings.solving.timeout, None);
    let prepared = prepare(job, assets, settings.solving.seed.unwrap_or(seed), &stop)?;
    let result = produce(&prepared, assets, saved, &stop, started).map_err(Diagnostic::of);
    result.map_err(|failure| with_debug_image(failure, &prepared.settings))
}

/// A read that blocks, as on a silent pipe, cannot look at the clock. So under a timeout the work
/// is done on a thread that can be left behind, which is safe since it writes nothing.
fn prepare(job: &Job, assets: &Assets, seed: u64, stop: &Stop) -> Result<Prepared, Diagnostic> {
    let (job, assets, own_stop) = (job.clone(), assets.clone(), stop.clone());
    let work =
        move || Prepared::new(&job, &assets, FrontEnd { seed, ..FrontEnd::default() }, &own_stop);
    let Some(remaining) = stop.remaining() else {
        return work();
    };
    let (sender, receiver) = mpsc::channel();
    let worker = thread::Builder::new().stack_size(STACK).spawn(move || drop(sender.send(work())));
    let prepared = worker.map_err(anyhow::Error::from).and_then(|_| {
        receiver.recv_timeout(remaining).or_else(|error| {
            stop.check()?;
            Err(error.into())
        })
    });
    prepared.map_err(|error| Diagnostic::of_stopped(error, stop, seed))?
}

fn recipe(job: &Job, settings: &Settings, seed: u64) -> Result<Job, Diagnostic> {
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
    stop: &Stop,
    started: Instant,
) -> Result<()> {
    let (files, shown) = (Transaction::default(), &prepared.settings.output);
    let deadline = Deadline { sink: &files, stop, prepared };
    let production = deadline.hold(|| Production::new(prepared))?;
    let mut written = production.destinations.paths(prepared.source.codec());
    written.extend(saved.iter().map(|(path, _)| path.into()));
    deadline.hold(|| paths::check(&written, &assets.requested()))?;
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
        files.file(path, &|out| Ok(out.write_all(text.as_bytes())?))?;
    }
    production.run(&deadline, &meter, stop)?;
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
        file.file(path, &|out| Ok(out.write_all(png)?))?;
        file.commit()
    });
    let name = path.display().to_string();
    match written.map_err(Diagnostic::of) {
        Ok(()) => failure.refer_to_debug_image(name),
        Err(reason) => report::warning(format_args!("{name} was not written: {reason}")),
    }
    failure
}
