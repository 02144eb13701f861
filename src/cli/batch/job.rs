//! Runs one job of a batch. Either all of its files are written or none.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use image::RgbaImage;

use super::Arguments;
use crate::cli::atomic::Transaction;
use crate::cli::explain::Request;
use crate::cli::flags::{LearningFlags, random_seed};
use crate::cli::job::notes;
use crate::cli::pipeline::Origin;
use crate::cli::samples::Samples;
use crate::cli::{destinations, terms, tiles};
use crate::formats::Assets;
use crate::formats::Format;
use crate::formats::blend::{Blender, Undecided};
use crate::formats::codec::Codec;
use crate::formats::painter::{Painter, write_image_png};
use crate::formats::tile_sets::job_list::{Entry as Job, Method as Rules};
use crate::formats::tile_sets::{self, Selection};
use crate::limits::MAX_CELLS;
use crate::{Axes, Constraint, Edge, Frame, Grid, Model, Options, Output, Size, TileSet};

/// What a job left behind.
#[derive(Default)]
pub struct Made {
    pub files: Vec<PathBuf>,
    /// The most cells that a `limit` left open in one output.
    pub undecided: usize,
    pub warnings: Vec<String>,
}

/// A job's rules, learned once for all of its outputs.
struct Loaded {
    model: Model,
    legend: Box<dyn Codec>,
    origin: Origin,
    /// The flags that give the same model.
    settings: String,
}

enum Solved {
    Whole(Output),
    /// The picture, and the cells that are decided.
    Partly(RgbaImage, Grid<Option<u32>>),
}

pub fn first_seed(job: &Job, arguments: &Arguments) -> u64 {
    job.seed.or(arguments.seed).unwrap_or_else(random_seed)
}

/// `number` is the job's place in the list, which keeps jobs of one name apart.
pub fn run(job: &Job, number: &str, first_seed: u64, arguments: &Arguments) -> Result<Made> {
    ensure!(
        job.size.cells() <= MAX_CELLS,
        "{} is over the limit of {MAX_CELLS} cells; lower the size",
        job.size
    );
    let assets = Assets::disk();
    let loaded = load(&assets, job)?;
    let painter = Painter::new(loaded.legend.as_ref(), arguments.scale)?;
    painter.dimensions(job.size, job.limit.is_none())?;
    let mut inputs = assets.requested();
    inputs.extend([job.input.clone(), arguments.list.clone()]);

    let mut made = Made {
        warnings: loaded.origin.tile_set().map(|set| set.warnings(1)).unwrap_or_default(),
        ..Made::default()
    };
    let files = Transaction::default();
    for index in 0..job.screenshots {
        let options = options(job, first_seed.wrapping_add(index as u64), arguments);
        let solved = solve(job, &loaded, &painter, &options)?;
        let mut notes =
            notes(&loaded.settings, &options, options.seed, &steering(&options), arguments.scale);
        let name = job.name.replace(['/', '\\', ':'], "_");
        let mut stem = format!("{name}-{number}-{}", options.seed);
        if let Solved::Partly(_, cells) = &solved {
            let open = cells.cells().iter().filter(|cell| cell.is_none()).count();
            made.undecided = made.undecided.max(open);
            notes.push(("Warning".into(), format!("incomplete: {open} cells are undecided")));
            stem += "-incomplete";
        }
        let mut stage = |extension: &str, write: &dyn Fn(&mut dyn Write) -> Result<()>| {
            let path = arguments.output.join(format!("{stem}.{extension}"));
            destinations::check([path.as_path()], &inputs)?;
            files.stage(&path, write).map(|()| made.files.push(path))
        };
        stage("png", &|out| match &solved {
            Solved::Whole(output) => painter.write_png(output, &notes, out),
            Solved::Partly(picture, _) => write_image_png(picture, arguments.scale, &notes, out),
        })?;
        if let Some(set) = loaded.origin.tile_set().filter(|_| job.text_output) {
            stage("txt", &|out| write_text(&solved, job.size, set, out))?;
        }
    }
    files.commit()?;
    Ok(made)
}

fn load(assets: &Assets, job: &Job) -> Result<Loaded> {
    match job.method {
        Rules::Overlapping { n, symmetry, periodic_input, .. } => {
            let flags = LearningFlags {
                pattern: Some(Size::new(n, n)),
                symmetry: Some(symmetry),
                periodic_input: Some(axes(periodic_input)),
                input_format: Some(Format::Png),
                ..LearningFlags::default()
            };
            let samples = Samples::open(assets, std::slice::from_ref(&job.input), &flags, &[])?;
            Ok(Loaded {
                model: samples.learn(&terms::ATTRIBUTES)?,
                settings: samples.settings(),
                origin: samples.origin(),
                legend: samples.legend,
            })
        }
        Rules::Tiled { ref subset } => {
            let selection = Selection { subset: subset.clone(), wang_set: None };
            let legend = tile_sets::open(assets, &job.input, &selection)?;
            Ok(Loaded {
                model: Model::from_tiles(&legend.set)?,
                settings: tiles::settings(&selection),
                origin: Origin::Tiles(legend.set.clone()),
                legend: Box::new(legend),
            })
        }
    }
}

fn axes(wraps: bool) -> Axes {
    if wraps { Axes::XY } else { Axes::NONE }
}

fn options(job: &Job, seed: u64, arguments: &Arguments) -> Options {
    let mut options = Options::new(job.size);
    options.periodic = axes(job.periodic);
    options.heuristic = job.heuristic;
    options.seed = seed;
    options.classic = arguments.classic;
    options.timeout = arguments.timeout;
    if let Rules::Overlapping { ground: true, .. } = job.method {
        options.constraints.push(Constraint::Anchor(Edge::Bottom));
    }
    options
}

/// The flags that ask for the job's constraints, of which ground is the only kind.
fn steering(options: &Options) -> Vec<String> {
    vec!["--ground".to_owned(); options.constraints.len()]
}

fn solve(job: &Job, loaded: &Loaded, painter: &Painter, options: &Options) -> Result<Solved> {
    let mut stopped = None;
    let mut stop = |frame: Frame| {
        let cells = Grid::from_fn(frame.size(), |at| match frame.options(at)[..] {
            [(only, _)] => Some(only),
            _ => None,
        });
        if !cells.cells().contains(&None) {
            return ControlFlow::Continue(());
        }
        let undecided = if job.black_background { Undecided::Black } else { Undecided::Blended };
        let picture = Blender::new(painter, undecided).paint(frame.size(), |at| frame.options(at));
        stopped = Some(picture.map(|picture| Solved::Partly(picture, cells)));
        ControlFlow::Break(())
    };
    let result = match job.limit {
        Some(limit) => loaded.model.observe(options, limit, &mut stop),
        None => loaded.model.generate(options),
    };
    stopped.unwrap_or_else(|| {
        let request = Request {
            likely_cause: None,
            legend: loaded.legend.as_ref(),
            options,
            labels: &vec![r#"ground="True""#.to_owned(); options.constraints.len()],
            origin: &loaded.origin,
            terms: &terms::ATTRIBUTES,
        };
        result.map(Solved::Whole).map_err(|error| request.explain(&error).into())
    })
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
