//! Runs one entry of the original program's job list.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use image::RgbaImage;

use super::description::Job;
use super::diagnostic::Diagnostic;
use super::output::sinks::Timed;
use super::prepared::{FrontEnd, Prepared};
use super::{terms, values};
use crate::formats::Assets;
use crate::formats::drawing::{Blender, Painter, Undecided};
use crate::formats::tile_sets::job_list::{Entry, Method};
use crate::formats::values::{Encoding, Raster};
use crate::formats::writer::Sink;
use crate::formats::{Format, picture};
use crate::grid::{Grid, Size};
use crate::limits::MAX_CELLS;
use crate::run::{Frame, Output};
use crate::stop::Stop;
use crate::tileset::TileSet;

/// An entry of the list, with the settings that come from the command line.
pub struct BatchJob<'a> {
    pub entry: &'a Entry,
    /// Its place in the list, which keeps entries of one name apart.
    pub number: &'a str,
    /// The keys that all entries share.
    pub shared: &'a Job,
    /// The seed of its first output.
    pub seed: u64,
    pub folder: &'a Path,
}

/// The files that one entry wrote.
#[derive(Default)]
pub struct Written {
    pub files: Vec<PathBuf>,
    /// The most cells that a `limit` left open in one output.
    pub undecided: usize,
    pub warnings: Vec<String>,
}

enum Solved {
    Whole(Output),
    /// The picture, and the cells that are decided.
    Partly(RgbaImage, Grid<Option<u32>>),
}

impl BatchJob<'_> {
    pub fn run(&self, assets: &Assets, sink: &dyn Sink) -> Result<Written> {
        let entry = self.entry;
        ensure!(
            entry.size.cells() <= MAX_CELLS,
            "{} is over the limit of {MAX_CELLS} cells; lower the size",
            entry.size
        );
        let front_end = FrontEnd {
            terms: &terms::ATTRIBUTES,
            seed: self.seed,
            diagnoses: false,
            cancelled: None,
        };
        let prepared = self.job()?.prepare_for(assets, front_end)?;
        let painter = Painter::new(prepared.source.codec(), prepared.settings.output.scale())?;
        painter.dimensions(entry.size, entry.limit.is_none())?;

        let warnings = prepared.source.tile_set().map(|set| set.warnings(1)).unwrap_or_default();
        let mut written = Written { warnings, ..Written::default() };
        for index in 0..entry.screenshots {
            let (seed, stop) = (self.seed.wrapping_add(index as u64), &prepared.stop());
            let solved = self.solve(&prepared, &painter, seed, stop)?;
            (self.write(&prepared, &painter, seed, &solved, &Timed { sink, stop }, &mut written))
                .map_err(|error| Diagnostic::of_stopped(error, stop, seed))?;
        }
        Ok(written)
    }

    fn job(&self) -> Result<Job, Diagnostic> {
        let (entry, mut job) = (self.entry, self.shared.clone());
        job.set("size", entry.size.to_string())?
            .set("periodic", entry.periodic.to_string())?
            .set("heuristic", values::name_of(&values::HEURISTICS, entry.heuristic))?;
        match &entry.method {
            Method::Overlapping { n, symmetry, periodic_input, ground } => job
                .set("samples", &entry.input)?
                .set("input-format", "png")?
                .set("n", n.to_string())?
                .set("symmetry", values::spell_symmetry(*symmetry))?
                .set("periodic-input", periodic_input.to_string())?
                .set("ground", ground.to_string())?,
            Method::Tiled { subset: None } => job.set("tiles", &entry.input)?,
            Method::Tiled { subset: Some(subset) } => {
                job.set("tiles", &entry.input)?.set("subset", subset)?
            }
        };
        Ok(job)
    }

    fn solve(
        &self,
        prepared: &Prepared,
        painter: &Painter,
        seed: u64,
        stop: &Stop,
    ) -> Result<Solved> {
        let mut stopped = None;
        let mut halt = |frame: Frame| {
            let cells = Grid::from_fn(frame.size(), |at| match frame.options(at)[..] {
                [(only, _)] => Some(only),
                _ => None,
            });
            if !cells.cells().contains(&None) {
                return ControlFlow::Continue(());
            }
            let undecided = if self.entry.black_background {
                Undecided::BlackAmong(prepared.model.pattern_count())
            } else {
                Undecided::Blended
            };
            let picture =
                Blender::new(painter, undecided).paint(frame.size(), |at| frame.options(at));
            stopped = Some(picture.map(|picture| Solved::Partly(picture, cells)));
            ControlFlow::Break(())
        };
        let options = prepared.options_for(seed);
        let result = match self.entry.limit {
            Some(limit) => {
                prepared.model.observe_until(&options, stop, limit, &mut |frame| halt(frame()))
            }
            None => prepared.solve(&options, stop, &|_| ControlFlow::Continue(())),
        };
        stopped.unwrap_or_else(|| {
            result.map(Solved::Whole).map_err(|error| prepared.explain(seed, &error).into())
        })
    }

    fn write(
        &self,
        prepared: &Prepared,
        painter: &Painter,
        seed: u64,
        solved: &Solved,
        sink: &dyn Sink,
        written: &mut Written,
    ) -> Result<()> {
        let mut notes = prepared.notes(seed);
        let name = self.entry.name.replace(['/', '\\', ':'], "_");
        let mut stem = format!("{name}-{}-{seed}", self.number);
        if let Solved::Partly(_, cells) = solved {
            let open = cells.cells().iter().filter(|cell| cell.is_none()).count();
            written.undecided = written.undecided.max(open);
            notes.push(("Warning".into(), format!("incomplete: {open} cells are undecided")));
            stem += "-incomplete";
        }
        let mut write = |extension: &str, fill: &dyn Fn(&mut dyn Write) -> Result<()>| {
            let path = self.folder.join(format!("{stem}.{extension}"));
            sink.file(&path, fill).map(|()| written.files.push(path))
        };
        write("png", &|out| match solved {
            Solved::Whole(output) => picture::write(
                painter.raster(output, &Encoding::default(), true)?,
                Format::Png,
                &notes,
                out,
            ),
            Solved::Partly(image, _) => {
                picture::write(Raster::of(image).scaled(painter.scale()), Format::Png, &notes, out)
            }
        })?;
        if let Some(set) = prepared.source.tile_set().filter(|_| self.entry.text_output) {
            write("txt", &|out| write_text(solved, self.entry.size, set, out))?;
        }
        Ok(())
    }
}

/// The original's text: `name K, ` for every cell. An undecided cell is `?`.
fn write_text(solved: &Solved, size: Size, set: &TileSet, out: &mut dyn Write) -> Result<()> {
    for y in 0..size.height {
        let row = match solved {
            Solved::Whole(output) => output.row(y, 0).into_iter().map(Some).collect(),
            Solved::Partly(_, cells) => cells.row(y, 0).to_vec(),
        };
        for cell in row {
            match cell {
                Some(value) => write!(out, "{} {}, ", set.id(value), set.variant(value))?,
                None => write!(out, "?, ")?,
            }
        }
        writeln!(out)?;
    }
    Ok(())
}
