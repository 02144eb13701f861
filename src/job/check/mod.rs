//! Judges a finished output, and puts what is wrong in the job's own words.

mod verdict;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

pub use self::verdict::Verdict;
use self::verdict::{BreachEntry, Legality, MisfitEntry};
use super::analysis;
use super::auto::Method;
use super::description::Job;
use super::diagnostic::{Cell, Diagnostic};
use super::input::guides::Guides;
use super::input::samples::{Samples, format_of};
use super::input::source::Source;
use super::input::{duplicates, features};
use super::output::lossy;
use super::prepared::Prepared;
use super::settings::Settings;
use super::steering::{Breach, Constraints, regrow};
use super::terms;
use crate::check::{
    BrokenConstraint, Fits, Misfit, Report, check_graph, check_loosely, check_tiles,
};
use crate::error::Error;
use crate::formats::Assets;
use crate::formats::codec::Role;
use crate::formats::values::Kind;
use crate::grid::{Grid, Position, Size, have_levels};
use crate::learning::Orientation;
use crate::model::{Appearance, Fit, Model, Style, likeness};
use crate::options::{Constraint, Options};

impl Job {
    /// Judges the picture or map `path` by this job's rules, wrapping and steering. The file may be
    /// of any size, and hold values that the input lacks.
    pub fn check(&self, assets: &Assets, path: impl AsRef<Path>) -> Result<Verdict, Diagnostic> {
        check_file(&self.settings()?, assets, path.as_ref()).map_err(Diagnostic::of)
    }
}

impl Prepared {
    /// Judges cells of this job's size and values, such as a result that was changed by hand.
    pub fn check(&self, cells: &Grid) -> Result<Verdict, Diagnostic> {
        self.refuse_foreign_values(cells)?;
        if cells.size() != self.size() {
            return Err(Diagnostic::usage(format!(
                "the cells are {}, but the job is {}; make them equal",
                cells.size(),
                self.size()
            )));
        }
        let Self { source, options, labels, .. } = self;
        OutputCheck { source, output: cells, options, labels }
            .judge("the output")
            .map_err(Diagnostic::of)
    }
}

fn check_file(settings: &Settings, assets: &Assets, path: &Path) -> Result<Verdict> {
    let (steering, name) = (&settings.steering, path.display());
    let mut source = Source::open(assets, settings)?;
    for file in steering.template.as_deref().into_iter().chain([path]) {
        duplicates::merge_for(&mut source, file);
    }
    let format = format_of(assets, path, settings.output.format).ok().with_context(|| {
        format!("cannot tell the format of {name}; end its name in .png, .txt, .csv, .json, .tmx or .vox, or give --format")
    })?;
    let output = &source.codec_mut().read(assets, path, format, Role::Finished)?;
    let size = output.size();
    ensure!(
        size.depth == 1 || source.tile_set().is_some() || source.default_size().depth > 1,
        "{name} has {} levels, but flat samples give flat outputs; check it against its tile set or layered samples",
        size.depth
    );
    let guides =
        Guides::read(assets, steering, &mut source, (Some(size), settings.solving.periodic))?;
    let guidance = guides.guidance.clone();
    let before = guidance.regrowth.as_ref().map_or(size, |regrowth| regrowth.before.size());
    ensure!(
        before == size,
        "{name} is {size}, but --regrow keeps the size of {before}; check the file that it wrote"
    );
    let constraints = Constraints::new(steering, guides, &source, size, &terms::FLAGS)?;
    let mut options = Options::new(size);
    (options.periodic, options.chunk) = (settings.solving.periodic, settings.solving.chunk);
    (options.constraints, options.guidance) = (constraints.list, guidance);
    let case =
        OutputCheck { source: &source, output, options: &options, labels: &constraints.labels };
    let mut warnings = constraints.warnings;
    warnings.extend(
        steering
            .sketch
            .as_ref()
            .map(|_| "--sketch only guides the draft, so it is not checked".into()),
    );
    let mut verdict = Verdict { warnings, ..case.judge(&name.to_string())? };
    if !verdict.is_legal() && lossy::changes_colors(format, &source) {
        if lossy::exact_rule(&source, settings, &options).is_some() {
            verdict.hint =
                Some(format!("{format} changes colours; check a PNG or TIFF of the output"));
        } else {
            verdict.warnings.push(format!("{format} changes colours, so they are not checked"));
            (verdict.status, verdict.checked, verdict.illegal) = (Legality::Ok, 0, 0);
            (verdict.misfits, verdict.broken, verdict.hint) = (Vec::new(), Vec::new(), None);
        }
    }
    Ok(verdict)
}

/// The rules judge tiles alone. Objects can be moved by hand, and are lost in a table, so they count
/// only for the constraints that can name them.
fn check_by(
    method: &Method,
    samples: &Samples,
    output: &Grid,
    options: &Options,
) -> Result<Report, Error> {
    let mut stacks = samples.codec.stacks();
    let Some(layered) = samples.codec.layered().filter(|it| !it.objects.looks.is_empty()) else {
        return check_values(method, (&samples.grids, stacks), output, options);
    };
    let bare = layered.without_objects();
    let strip = |grid: &Grid| grid.map(|&value| bare[value as usize]);
    let (mut plain, mut kept) = (method.clone(), options.clone());
    for Orientation { turned, mirrored, .. } in &mut plain.learning.orientations {
        (*turned, *mirrored) = (bare[*turned as usize], bare[*mirrored as usize]);
    }
    plain.learning.ignored = method.learning.ignored.map(|value| bare[value as usize]);
    for constraint in &mut kept.constraints {
        match constraint {
            Constraint::TemplateAt { cells, .. } => {
                *cells = cells.map(|cell| cell.map(|value| bare[value as usize]))
            }
            Constraint::Mask { outside, .. } => *outside = bare[*outside as usize],
            _ => {}
        }
    }
    stacks.iter_mut().for_each(|stack| stack.truncate(layered.layers.len()));
    let grids = Vec::from_iter(samples.grids.iter().map(strip));
    let mut report = check_values(&plain, (&grids, stacks), &strip(output), &kept)?;

    let is_of_tiles = |broken: &BrokenConstraint| {
        use Constraint::{Anchor, Mask, TemplateAt};
        matches!(options.constraints[broken.index], TemplateAt { .. } | Mask { .. } | Anchor(_))
    };
    let whole = check_loosely(output, &samples.grids, &method.learning, options, None)?;
    report.broken.retain(is_of_tiles);
    report.broken.extend(whole.broken.into_iter().filter(|broken| !is_of_tiles(broken)));
    report.broken.sort_by_key(|broken| broken.index);
    Ok(report)
}

fn check_values(
    method: &Method,
    (grids, stacks): (&[Grid], Vec<Vec<u32>>),
    output: &Grid,
    options: &Options,
) -> Result<Report, Error> {
    let check = |fits: Option<Fits>| check_loosely(output, grids, &method.learning, options, fits);
    match method.fit {
        Fit::Windows => check(None),
        Fit::Soft => check(Some(&|_, _, _| true)),
        // Only the model defines which stacks of tiles may touch under `-n pairs`.
        Fit::Layers => {
            let appearance = Appearance { stacks, ..Appearance::default() };
            let style = Style { fit: Fit::Layers, likeness: 0, appearance };
            let model = Model::learn_styled(grids, &method.learning, &style)?;
            check(Some(&|face, first, second| model.lets_touch(face, first, second)))
        }
    }
}

/// An output, with the rules and constraints that it must meet.
struct OutputCheck<'a> {
    source: &'a Source,
    output: &'a Grid,
    options: &'a Options,
    labels: &'a [String],
}

impl OutputCheck<'_> {
    /// An output of the usual rules stays legal where `auto` now chooses others.
    fn judge(&self, name: &str) -> Result<Verdict> {
        let Source::Samples(samples) = self.source else {
            return self.judge_by(name, None);
        };
        let mut verdict = self.judge_by(name, Some(&samples.method))?;
        if let Some(departure) = samples.departure.as_ref().filter(|_| !verdict.is_legal()) {
            let usual = self.judge_by(name, Some(&departure.usual));
            verdict = usual.ok().filter(Verdict::is_legal).unwrap_or(verdict);
        }
        let appearance = features::of(samples.codec.as_ref());
        let measure =
            || likeness(self.output, &samples.grids, &samples.method.learning, &appearance);
        let likeness = (!have_levels(&samples.grids)).then(measure).flatten();
        // Exact rules hold across the seam too, but under soft ones any seam is legal.
        let colors = samples.codec.palette().filter(|_| samples.method.fit == Fit::Soft);
        let seams = colors
            .map_or([false; 2], |palette| analysis::visible_seams(self.output, &palette.colors));
        let wraps = [self.options.periodic.x, self.options.periodic.y];
        let seams = ["left and right", "top and bottom"]
            .into_iter()
            .enumerate()
            .filter(|&(axis, _)| seams[axis] && wraps[axis]);
        Ok(Verdict { likeness, visible_seams: seams.map(|(_, edges)| edges).collect(), ..verdict })
    }

    /// `method` is `None` for a tile set.
    fn judge_by(&self, name: &str, method: Option<&Method>) -> Result<Verdict> {
        let Self { source, output, labels, .. } = *self;
        let options = &regrow::unconfined(self.options);
        let (report, rules) = match source {
            Source::Samples(samples) => {
                let method = method.unwrap_or(&samples.method);
                (check_by(method, samples, output, options), Some(samples.flags_of(method)))
            }
            Source::Tiles { legend, .. } => match &legend.graph {
                Some(file) => (check_graph(output, &legend.set, &file.graph, options), None),
                None => (check_tiles(output, &legend.set, options), None),
            },
        };
        let window = method.map(|method| method.learning.shape());
        let window = window.filter(|size| size.cells() > 1);
        let report = report.map_err(|error| match error {
            Error::InvalidConstraint { index, problem } => anyhow!("{}: {problem}", labels[index]),
            other => other.into(),
        })?;
        let misfits = report.misfits.iter().map(|misfit| MisfitEntry {
            cell: misfit.at.into(),
            neighbour: misfit.neighbour.map(Cell::from),
            message: self.misfit(misfit, window),
        });
        let broken = report.broken.iter().map(|broken| BreachEntry {
            constraint: labels[broken.index].clone(),
            cell: broken.at.map(Cell::from),
            found: broken.found,
            message: self.breach(broken),
        });
        let size = output.size();
        Ok(Verdict {
            status: if report.is_legal() { Legality::Ok } else { Legality::Violations },
            width: size.width,
            height: size.height,
            depth: size.depth,
            unit: window.map_or("pairs", |_| "windows"),
            checked: report.checked,
            illegal: report.misfit_count,
            misfits: misfits.collect(),
            broken: broken.collect(),
            distance: report.distance,
            verbatim: report.verbatim,
            likeness: None,
            visible_seams: Vec::new(),
            exempt_windows: report.exempt_windows,
            repeats_left: report.repeats_left,
            subject: format!("{name} ({})", source.extent(size)),
            rules,
            hint: (report.misfit_count > 0).then(|| self.hint()),
            warnings: Vec::new(),
        })
    }

    fn name(&self, at: Position) -> String {
        let (legend, value) = (self.source.codec(), self.output[at]);
        match legend.kind() {
            Kind::Pixels => legend.name(value),
            _ => format!("\"{}\"", legend.name(value)),
        }
    }

    /// `window` is `None` if the rules are about pairs.
    fn misfit(&self, misfit: &Misfit, window: Option<Size>) -> String {
        let (name, at) = (self.name(misfit.at), self.source.place(misfit.at));
        match (misfit.neighbour, window, self.source) {
            (Some(next), ..) => {
                format!(
                    "{name} at {at} may not touch {} at {}",
                    self.name(next),
                    self.source.place(next)
                )
            }
            (_, Some(_), _) if self.source.codec().tessellation().stagger().is_some() => {
                format!("the window around {at} is not in the sample")
            }
            (_, Some(window), _) => format!("the {window} window at {at} is not in the sample"),
            (_, _, Source::Samples(_)) => format!("{name} at {at} is not in the sample"),
            (_, _, Source::Tiles { legend, .. })
                if self.output[misfit.at] as usize >= legend.set.variant_count() =>
            {
                format!("{name} at {at} is not in the tile set")
            }
            _ => format!("{name} at {at} may not stand on level {}", misfit.at.z),
        }
    }

    fn breach(&self, &BrokenConstraint { index, at, found }: &BrokenConstraint) -> String {
        let (at, value) = at.map(|at| (self.source.place(at), self.name(at))).unzip();
        let problem = Breach { at, value, found }.describe(&self.options.constraints[index]);
        format!("{} does not hold: {problem}", self.labels[index])
    }

    fn hint(&self) -> String {
        match analysis::enlargement(std::slice::from_ref(self.output)) {
            factor @ 2.. if self.source.codec().kind() == Kind::Pixels => {
                format!("it looks enlarged {factor} times; check a copy made without --scale")
            }
            _ if self.source.graph().is_some() => {
                "give the tile set and the graph that it was made with".to_owned()
            }
            _ => "give the learning, wrapping and steering flags that it was made with".to_owned(),
        }
    }
}
