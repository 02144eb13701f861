//! One result of a prepared job, as cells, pixels or files.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;

use crate::formats::drawing::{Painter, enlarge};
use crate::formats::values::Rows;
use crate::formats::writer::{Destination, MapWriter, Sink};
use crate::formats::{Format, picture};
use crate::grid::{Grid, Position};
use crate::job::description::Job;
use crate::job::diagnostic::Diagnostic;
use crate::job::output::animation::Recorder;
use crate::job::output::destinations;
use crate::job::output::pixels::Pixels;
use crate::job::output::sinks::{Memory, Timed};
use crate::job::prepared::Prepared;
use crate::run::{Output, Progress, Stats};
use crate::stop::Stop;

/// A legal and complete result.
#[derive(Clone, Debug)]
pub struct Generated {
    pub(in crate::job) prepared: Prepared,
    seed: u64,
    pub(in crate::job) output: Output,
}

impl Prepared {
    /// Makes the result that `seed` selects.
    pub fn generate(&self, seed: u64) -> Result<Generated, Diagnostic> {
        self.generate_with(seed, &|_| ControlFlow::Continue(()))
    }

    /// The same, and tells `on_progress` how far it is, which can cancel by breaking.
    pub fn generate_with(
        &self,
        seed: u64,
        on_progress: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Result<Generated, Diagnostic> {
        let stop = self.stop();

        let output = self.solve(&self.options_for(seed), &stop, on_progress);
        let output = output.map_err(|error| self.explain(seed, &error))?;
        Ok(Generated { prepared: self.clone(), seed, output })
    }

    /// Makes one piece, of the job's size, of the endless world that `seed` selects.
    ///
    /// Pins name cells of the world, and for those outside chunk 0,0 the job must have some `chunk`.
    /// The surroundings of recent pieces are remembered, as by a [`World`](crate::World).
    pub fn chunk(&self, seed: u64, x: i64, y: i64) -> Result<Generated, Diagnostic> {
        let mut job = self.job().clone();
        job.set("seed", seed.to_string())?.set("chunk", format!("{x},{y}"))?;
        self.adapt(&job)?.generate(seed)
    }

    /// The frames that `animate` would show of this seed's solve, before scaling. The last is the
    /// result. Of a large output they show only every few cells.
    pub fn playback(&self, seed: u64) -> Result<Vec<Pixels>, Diagnostic> {
        self.refuse_graph()?;
        if self.settings.steering.regrow.is_some() {
            return Err(Diagnostic::usage("a job with --regrow has no frames to play back"));
        }
        let stop = self.stop();
        let record = || {
            let painter = Painter::new(self.source.codec(), 1)?;
            let mut recorder = Recorder::new(&painter, self.size())?;
            recorder.record(&self.model, &self.options_for(seed), &stop)?;
            Ok(recorder.into_frames().into_iter().map(Pixels).collect())
        };
        record().map_err(|error| self.explain_any(seed, error, &stop))
    }

    /// Draws any cells of this job's values, such as one alone for a palette, at the job's `scale`.
    pub fn draw(&self, cells: &Grid) -> Result<Pixels, Diagnostic> {
        self.refuse_foreign_values(cells)?;
        self.paint(cells)
    }

    /// The left, top, width and height in pixels of the box around a cell in a result's picture.
    /// Those of hexagons and diamonds overlap. The cell may lie beyond the result.
    pub fn cell_box(&self, x: u16, y: u16) -> Result<[i64; 4], Diagnostic> {
        self.refuse_graph()?;
        let shape = Painter::new(self.source.codec(), 1).map_err(Diagnostic::of)?.shape();
        let (left, top) = shape.corner(self.size(), Position::new(x.into(), y.into()));
        let (width, height) = shape.footprint();
        let scale = i64::from(self.settings.output.scale());
        Ok([left, top, width.into(), height.into()].map(|pixels| pixels * scale))
    }

    /// The extensions of the formats that can hold this job's results.
    pub fn formats(&self) -> Vec<&'static str> {
        let fits = |&(name, format): &(&str, Format)| {
            self.writer(&Destination { path: name.into(), format }).is_ok()
        };
        Format::NAMES.into_iter().filter(fits).map(|(name, _)| name).collect()
    }

    pub(in crate::job) fn refuse_foreign_values(&self, cells: &Grid) -> Result<(), Diagnostic> {
        let count = self.source.codec().len();
        match cells.cells().iter().find(|&&value| value as usize >= count) {
            Some(value) => Err(Diagnostic::usage(format!(
                "the job has no value {value}; use those below {count}"
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn refuse_graph(&self) -> Result<(), Diagnostic> {
        let refusal = "pixels need rows and columns, which a graph lacks; encode it as .svg";
        self.source.graph().map_or(Ok(()), |_| Err(Diagnostic::usage(refusal)))
    }

    fn paint(&self, map: &dyn Rows) -> Result<Pixels, Diagnostic> {
        let scale = self.settings.output.scale();
        let image = Painter::new(self.source.codec(), scale).and_then(|painter| painter.paint(map));
        Ok(Pixels(enlarge(&image.map_err(Diagnostic::of)?, scale)))
    }

    fn writer(&self, to: &Destination) -> Result<MapWriter<'_>> {
        self.refuse_loss(&to.path, to.format)?;
        let (codec, style) = (self.source.codec(), self.source.picture_style(&self.settings));
        MapWriter::new(&self.assets, codec, self.size(), style, std::slice::from_ref(to))
    }
}

impl Generated {
    /// The values, which [`Prepared::names`] spells.
    pub fn cells(&self) -> &Output {
        &self.output
    }

    /// The objects of a map, as the text of a JSON array. Each is spelled as in Tiled's or LDtk's JSON,
    /// with what it inherits from its template, and has the path of its `layer`.
    pub fn objects(&self) -> String {
        serde_json::Value::from(self.prepared.source.codec().objects(&self.output)).to_string()
    }

    /// What made it.
    pub fn prepared(&self) -> &Prepared {
        &self.prepared
    }

    /// From now on edits and encoding obey this flag, as [`Job::prepare_with`] describes.
    pub fn cancel_by(&mut self, cancelled: Arc<AtomicBool>) {
        self.prepared = self.prepared.cancelled_by(cancelled);
    }

    /// The seed that selected it.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The job that makes it again, as it was before any edit.
    pub fn job(&self) -> Job {
        let mut job = self.prepared.job().clone();
        job.values.insert("seed", vec![self.seed.to_string().into()]);
        job
    }

    /// What the user should hear about this result.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        last_resorts(self.output.stats())
    }

    /// The picture, at the job's `scale`.
    pub fn pixels(&self) -> Result<Pixels, Diagnostic> {
        self.prepared.refuse_graph()?;
        self.prepared.paint(&self.output)
    }

    /// The file `path`, in the format of its extension, followed by any that it needs beside it,
    /// such as an atlas. A Tiled map refers to its tile sets from there. A `path` that the job names as
    /// the output of a `with`, or as its `origins`, gives that picture.
    pub fn encode(&self, path: impl AsRef<Path>) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
        let stop = self.prepared.stop();
        (self.files(path.as_ref(), &stop))
            .map_err(|error| Diagnostic::of_stopped(error, &stop, self.seed))
    }

    fn files(&self, path: &Path, stop: &Stop) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let to = destinations::map(path, None, &self.prepared.source)?;
        let (memory, notes) = (Memory::default(), self.prepared.notes(self.seed));
        let sink = Timed { sink: &memory, stop };
        match self.prepared.derived(path) {
            Some(derived) => {
                derived.check(&self.prepared, path, Some(to.format))?;
                sink.file(path, &|out| {
                    picture::write(derived.raster(&self.output)?, to.format, &notes, out)
                })?
            }
            None => self.prepared.writer(&to)?.write(&self.output, &to, &notes, &sink)?,
        }
        let mut files = memory.into_files();
        files.sort_by_key(|(name, _)| name != path);
        Ok(files)
    }
}

/// Tells of results that are legal, but less than the user hoped for.
pub fn last_resorts(stats: Stats) -> Vec<Diagnostic> {
    let tiled = stats.tiled.then(|| {
        "the search found nothing new, so the output only repeats the sample; try a smaller -n"
            .into()
    });
    let erased = (stats.erased_regions > 0).then(|| {
        format!(
            "no way was found to join {} regions of the --connect values, so they were erased; draw such a way in the sample, or name what lies between them in another --connect",
            stats.erased_regions
        )
    });
    let unchanged = stats.unchanged.then(|| {
        "the output is the input unchanged, because nothing else was found that fits the cells around the region; give --regrow a larger one".into()
    });
    tiled.into_iter().chain(erased).chain(unchanged).map(Diagnostic::warning).collect()
}
