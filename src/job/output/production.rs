//! Solves a job, once or for every variation, and hands every file that it names to a sink.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use ahash::AHashSet;
use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::error::Error;
use crate::formats::assets::tidy;
use crate::formats::drawing::{ContactSheet, Painter, enlarge};
use crate::formats::picture;
use crate::formats::values::{Raster, Rows};
use crate::formats::writer::{Destination, MapWriter, Sink};
use crate::job::diagnostic::Diagnostic;
use crate::job::output::animation::Recorder;
use crate::job::output::destinations::{self, Destinations};
use crate::job::output::sinks::{Memory, Timed};
use crate::job::output::views::{Repeated, Tracked};
use crate::job::prepared::Prepared;
use crate::run::{Output, Stats};
use crate::stop::Stop;

/// Follows a production. Results are numbered from 0, and may be made side by side.
pub trait Observer: Sync {
    /// `fraction`, from 0 to 1, of the `task` is done.
    fn progress(&self, _task: &'static str, _fraction: f64) {}

    fn solving(&self, _index: u32) {}

    fn solved(&self, _index: u32, _stats: Stats) {}
}

impl Observer for () {}

/// A prepared job whose every destination can take its output.
pub struct Production<'a> {
    prepared: &'a Prepared,
    pub destinations: Destinations,
    writer: MapWriter<'a>,
    /// For the animation or the contact sheet.
    painter: Option<Painter>,
}

/// One go at a production.
struct Pass<'a> {
    production: &'a Production<'a>,
    sink: Timed<'a>,
    observer: &'a dyn Observer,
    sheet: Option<Mutex<ContactSheet>>,
    /// The results so far, if some file holds them all.
    gathered: Mutex<BTreeMap<u32, Output>>,
}

impl Prepared {
    /// Makes every file that the job names, from its own seed, in the order of their paths.
    pub fn run(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
        let (production, memory) =
            (Production::new(self).map_err(Diagnostic::of)?, Memory::default());
        let (paths, mut seen) =
            (production.destinations.paths(self.source.codec()), AHashSet::new());
        if let Some(path) = paths.iter().find(|path| !seen.insert(tidy(path))) {
            return Err(destinations::written_twice(path));
        }
        production.run(&memory, &(), &self.stop())?;
        Ok(memory.into_files())
    }
}

impl<'a> Production<'a> {
    pub fn new(prepared: &'a Prepared) -> Result<Self> {
        let Prepared { settings, source, options, assets, .. } = prepared;
        let (to, scale) = (Destinations::new(settings, source)?, settings.output.scale());
        let maps: Vec<Destination> = to.maps().chain(&to.gathering).cloned().collect();
        maps.iter().try_for_each(|map| prepared.refuse_loss(&map.path, map.format))?;
        let writer = MapWriter::new(
            assets,
            source.codec(),
            options.size,
            source.picture_style(settings),
            &maps,
        )?;
        if let Some(preview) = &to.repeat_preview {
            let repeated = Repeated::size_of(options.size, options.periodic);
            writer.check(repeated, preview.format).context("--repeat-preview")?;
        }
        for to in &to.derived {
            prepared
                .derived(&to.path)
                .iter()
                .try_for_each(|derived| derived.check(prepared, &to.path, Some(to.format)))?;
        }
        let painter = (to.animation.is_some() || to.contact_sheet.is_some())
            .then(|| Painter::new(source.codec(), scale))
            .transpose()?;
        Ok(Self { prepared, destinations: to, writer, painter })
    }

    /// After a failure, what `sink` has been given is incomplete.
    pub fn run(
        &self,
        sink: &dyn Sink,
        observer: &dyn Observer,
        stop: &Stop,
    ) -> Result<(), Diagnostic> {
        let sheet = self.empty_sheet().context("--contact-sheet").map_err(Diagnostic::of)?;
        let pass = Pass {
            production: self,
            sink: Timed { sink, stop },
            observer,
            sheet,
            gathered: Mutex::default(),
        };
        (pass.all())
            .map_err(|(index, error)| self.prepared.explain_any(self.seed(index), error, stop))
    }

    fn empty_sheet(&self) -> Result<Option<Mutex<ContactSheet>>> {
        let (Some(painter), Some(_)) = (&self.painter, &self.destinations.contact_sheet) else {
            return Ok(None);
        };
        let picture = painter.dimensions(self.prepared.size(), false)?;
        Ok(Some(Mutex::new(ContactSheet::new(self.destinations.count(), picture)?)))
    }

    pub fn seed(&self, index: u32) -> u64 {
        self.prepared.seed().wrapping_add(index.into())
    }
}

/// The number of the result that failed, and why.
type Failed = (u32, anyhow::Error);

impl Pass<'_> {
    fn all(&self) -> Result<(), Failed> {
        match self.production.destinations.count() {
            1 => self.single().map_err(|error| (0, error))?,
            count => self.variations(count)?,
        }
        self.write_gathered().and_then(|()| self.write_sheet()).map_err(|error| (0, error))
    }

    fn single(&self) -> Result<()> {
        self.observer.solving(0);
        let output = self.solve_single()?;
        self.observer.solved(0, output.stats());
        let on_row = |fraction| self.observer.progress("writing", fraction);
        self.write(0, &output, &Tracked { map: &output, on_row: &on_row })
    }

    fn solve_single(&self) -> Result<Output> {
        let Production { prepared, destinations, painter, .. } = self.production;
        let stop = self.sink.stop;
        let options = prepared.options_for(prepared.seed());
        let (Some(to), Some(painter)) = (&destinations.animation, painter) else {
            return Ok(prepared.solve(&options, stop, &|progress| {
                self.observer.progress("solving", progress.fraction);
                ControlFlow::Continue(())
            })?);
        };
        let mut recorder = Recorder::new(painter, options.size).context("--animate")?;
        let mut output = recorder.record(&prepared.model, &options, stop)?;
        prepared.settle(&mut output, &options, None, stop);
        self.sink.file(&to.path, &|out| recorder.write(to.format, out))?;
        Ok(output)
    }

    fn variations(&self, count: u32) -> Result<(), Failed> {
        // Only later variations stop for a failure, so the one reported is the same in every run.
        let first_failure = AtomicU32::new(u32::MAX);
        let finished = AtomicU32::new(0);
        let make = |index: u32, threads: usize| {
            let is_moot = || first_failure.load(Ordering::Relaxed) < index;
            let made = self.variation(index, threads, &is_moot);
            if made.is_err() {
                first_failure.fetch_min(index, Ordering::Relaxed);
            }
            let finished = finished.fetch_add(1, Ordering::Relaxed) + 1;
            self.observer.progress("solving", f64::from(finished) / f64::from(count));
            made.map_err(|error| (index, error))
        };
        // A few large outputs are better served by sharing the threads within each.
        let in_pool = || {
            if (count as usize) < rayon::current_num_threads() {
                return (0..count).try_for_each(|index| make(index, 0));
            }
            let results: Vec<_> = (0..count).into_par_iter().map(|index| make(index, 1)).collect();
            results.into_iter().collect()
        };
        match self.production.prepared.options.threads {
            0 => in_pool(),
            1 => (0..count).try_for_each(|index| make(index, 1)),
            threads => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
                pool.map_err(|error| (0, error.into()))?.install(in_pool)
            }
        }
    }

    fn variation(
        &self,
        index: u32,
        threads: usize,
        is_moot: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        if is_moot() {
            return Err(Error::Cancelled.into());
        }
        let (prepared, stop) = (self.production.prepared, self.sink.stop);
        let mut options = prepared.options_for(self.production.seed(index));
        options.threads = threads;
        self.observer.solving(index);
        let output = prepared.solve(&options, stop, &|_| {
            if is_moot() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        self.observer.solved(index, output.stats());
        self.write(index, &output, &output)
    }

    /// `map` gives the rows of `output`.
    fn write(&self, index: u32, output: &Output, map: &dyn Rows) -> Result<()> {
        let Production { prepared, destinations, writer, painter } = self.production;
        let notes = prepared.notes(self.production.seed(index));
        let repeated = Repeated { map, axes: prepared.options.periodic };
        for to in destinations.numbered(&destinations.repeat_preview, index) {
            writer.write(&repeated, &to, &notes, &self.sink)?;
        }
        for (named, to) in
            destinations.derived.iter().zip(destinations.numbered(&destinations.derived, index))
        {
            if let Some(derived) = prepared.derived(&named.path) {
                self.sink.file(&to.path, &|out| {
                    picture::write(derived.raster(output)?, to.format, &notes, out)
                })?;
            }
        }
        let mut outputs = destinations.numbered(&destinations.outputs, index);
        // What has gone into a stream cannot be taken back if a file then fails.
        outputs.sort_by_key(Destination::is_stream);
        for to in &outputs {
            writer.write(map, to, &notes, &self.sink)?;
        }
        if !destinations.gathering.is_empty() {
            self.gathered
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(index, output.clone());
        }
        if let (Some(sheet), Some(painter)) = (&self.sheet, painter) {
            let picture = enlarge(&painter.paint(map)?, painter.scale());
            (sheet.lock().unwrap_or_else(PoisonError::into_inner)).place(index, &picture);
        }
        Ok(())
    }

    fn write_gathered(&self) -> Result<()> {
        let Production { prepared, destinations, writer, .. } = self.production;
        let outputs = self.gathered.lock().unwrap_or_else(PoisonError::into_inner);
        let (maps, notes) = (
            Vec::from_iter(outputs.values().map(|it| it as &dyn Rows)),
            prepared.notes(prepared.seed()),
        );
        destinations
            .gathering
            .iter()
            .try_for_each(|to| writer.write_all(&maps, to, &notes, &self.sink))
    }

    fn write_sheet(&self) -> Result<()> {
        let Production { prepared, destinations, .. } = self.production;
        let (Some(to), Some(sheet)) = (&destinations.contact_sheet, &self.sheet) else {
            return Ok(());
        };
        let sheet = sheet.lock().unwrap_or_else(PoisonError::into_inner);
        let notes = prepared.notes(prepared.seed());
        self.sink
            .file(&to.path, &|out| picture::write(Raster::of(&sheet.image), to.format, &notes, out))
    }
}
