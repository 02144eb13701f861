//! One result of a prepared job, as cells, pixels or files.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::destinations;
use super::diagnostic::Diagnostic;
use super::pixels::Pixels;
use super::prepared::Prepared;
use super::sinks::{Memory, Timed};
use crate::formats::painter::Painter;
use crate::formats::stop::Stop;
use crate::formats::writer::{MapWriter, enlarge};
use crate::run::{Output, Progress};

/// A legal and complete result.
#[derive(Debug)]
pub struct Generated<'a> {
    prepared: &'a Prepared,
    seed: u64,
    output: Output,
}

impl Prepared {
    /// Makes the result that `seed` selects.
    pub fn generate(&self, seed: u64) -> Result<Generated<'_>, Diagnostic> {
        self.generate_with(seed, &|_| ControlFlow::Continue(()))
    }

    /// The same, and tells `on_progress` how far it is, which can cancel by breaking.
    pub fn generate_with(
        &self,
        seed: u64,
        on_progress: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Result<Generated<'_>, Diagnostic> {
        let stop = self.stop();
        stop.check().map_err(|stopped| Diagnostic::of_stopped(stopped.into(), &stop, seed))?;
        let output = self.solve(&self.options_for(seed, &stop), &stop, on_progress);
        let output = output.map_err(|error| self.explain(seed, &error))?;
        Ok(Generated { prepared: self, seed, output })
    }
}

impl Generated<'_> {
    /// The values, which [`Prepared::name`] spells.
    pub fn cells(&self) -> &Output {
        &self.output
    }

    /// The same, for [`Output::edit`].
    pub fn cells_mut(&mut self) -> &mut Output {
        &mut self.output
    }

    /// The picture, at the job's `scale`.
    pub fn pixels(&self) -> Result<Pixels, Diagnostic> {
        let scale = self.prepared.settings.output.scale();
        let painter = Painter::new(self.prepared.source.codec(), scale);
        let image = painter.and_then(|painter| painter.paint(&self.output));
        Ok(Pixels(enlarge(&image.map_err(Diagnostic::of)?, scale)))
    }

    /// The file `path`, in the format of its extension, followed by any that it needs beside it,
    /// such as an atlas. A Tiled map refers to its tile sets from there.
    pub fn encode(&self, path: impl AsRef<Path>) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
        let stop = self.prepared.stop();
        (self.files(path.as_ref(), &stop))
            .map_err(|error| Diagnostic::of_stopped(error, &stop, self.seed))
    }

    fn files(&self, path: &Path, stop: &Stop) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let Prepared { assets, source, settings, .. } = self.prepared;
        let to = [destinations::map(path, None, source)?];
        let scale = settings.output.scale();
        let writer = MapWriter::new(assets, source.codec(), self.output.size(), scale, &to)?;
        let memory = Memory::default();
        let notes = self.prepared.notes(self.seed);
        writer.write(&self.output, &to[0], &notes, &Timed { sink: &memory, stop })?;
        let mut files = memory.into_files();
        files.sort_by_key(|(name, _)| name != path);
        Ok(files)
    }
}
