//! Judges a finished output, and puts what is wrong in the job's own words.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::constraints::Constraints;
use super::description::Job;
use super::diagnostic::{Cell, Diagnostic};
use super::guides::Guides;
use super::prepared::Prepared;
use super::samples::format_of;
use super::settings::Settings;
use super::source::Source;
use super::verdict::{BreachEntry, Legality, MisfitEntry, Verdict};
use super::{cleaning, terms, twins};
use crate::check::{BrokenConstraint, Misfit, check_graph, check_samples, check_tiles};
use crate::error::Error;
use crate::formats::Assets;
use crate::formats::codec::Role;
use crate::formats::legend::Kind;
use crate::grid::{Grid, Position, Size};
use crate::options::{Constraint, Options};

impl Job {
    /// Judges the picture or map `path` by this job's rules, wrapping and steering. The file may be
    /// of any size, and hold values that the input lacks. No model is built.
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
        Case { source, output: cells, options, labels }.judge("the output").map_err(Diagnostic::of)
    }
}

fn check_file(settings: &Settings, assets: &Assets, path: &Path) -> Result<Verdict> {
    let (steering, name) = (&settings.steering, path.display());
    let mut source = Source::open(assets, settings)?;
    for file in steering.template.as_deref().into_iter().chain([path]) {
        twins::merge_for(&mut source, file);
    }
    let format = format_of(assets, path, settings.output.format).ok().with_context(|| {
        format!("cannot tell the format of {name}; end its name in .png, .txt, .csv, .json or .tmx, or give --format")
    })?;
    let output = &source.codec_mut().read(assets, path, format, Role::Finished)?;
    let size = output.size();
    ensure!(
        size.depth == 1 || source.tile_set().is_some(),
        "{name} has {} levels, but samples give flat outputs; check it against its tile set",
        size.depth
    );
    let guides = Guides::read(assets, steering, &mut source, Some(size))?;
    let constraints = Constraints::new(steering, guides, &source, size, &terms::FLAGS)?;
    let mut options = Options::new(size);
    options.periodic = settings.solving.periodic;
    options.constraints = constraints.list;
    let case = Case { source: &source, output, options: &options, labels: &constraints.labels };
    Ok(Verdict { warnings: constraints.warnings, ..case.judge(&name.to_string())? })
}

/// An output, and what it is held to.
struct Case<'a> {
    source: &'a Source,
    output: &'a Grid,
    options: &'a Options,
    labels: &'a [String],
}

impl Case<'_> {
    fn judge(&self, name: &str) -> Result<Verdict> {
        let Self { source, output, options, labels } = *self;
        let report = match source {
            Source::Samples(samples) => {
                check_samples(output, &samples.grids, &samples.learning, options)
            }
            Source::Tiles { legend, .. } => match &legend.graph {
                Some(file) => check_graph(output, &legend.set, &file.graph, options),
                None => check_tiles(output, &legend.set, options),
            },
        };
        let report = report.map_err(|error| match error {
            Error::InvalidConstraint { index, problem } => anyhow!("{}: {problem}", labels[index]),
            other => other.into(),
        })?;
        let misfits = report.misfits.iter().map(|misfit| MisfitEntry {
            cell: misfit.at.into(),
            neighbour: misfit.neighbour.map(Cell::from),
            message: self.misfit(misfit),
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
            unit: self.window().map_or("pairs", |_| "windows"),
            checked: report.checked,
            illegal: report.misfit_count,
            misfits: misfits.collect(),
            broken: broken.collect(),
            distance: report.distance,
            verbatim: report.verbatim,
            exempt_windows: report.exempt_windows,
            repeats_left: report.repeats_left,
            subject: format!("{name} ({})", source.extent(size)),
            rules: source.tile_set().is_none().then(|| source.flags()),
            hint: (report.misfit_count > 0).then(|| self.hint()),
            warnings: Vec::new(),
        })
    }

    /// The size of the windows; `None` if the rules are about pairs.
    fn window(&self) -> Option<Size> {
        let Source::Samples(samples) = self.source else {
            return None;
        };
        Some(Size::new(samples.learning.width, samples.learning.height))
            .filter(|size| size.cells() > 1)
    }

    fn name(&self, at: Position) -> String {
        let (legend, value) = (self.source.codec(), self.output[at]);
        match legend.kind() {
            Kind::Pixels => legend.name(value),
            _ => format!("\"{}\"", legend.name(value)),
        }
    }

    fn misfit(&self, misfit: &Misfit) -> String {
        let (name, at) = (self.name(misfit.at), self.source.place(misfit.at));
        match (misfit.neighbour, self.window(), self.source) {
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
        let problem = match (&self.options.constraints[index], at) {
            (_, None) => format!("the count is {found}"),
            (Constraint::Connect(_), Some(at)) => {
                format!("there are {found} regions, the second at {}", self.source.place(at))
            }
            (Constraint::Anchor(_), Some(at)) => format!("the window at {at} is out of place"),
            (_, Some(at)) => format!("{} holds {}", self.source.place(at), self.name(at)),
        };
        let is_tally =
            at.is_some() && !matches!(self.options.constraints[index], Constraint::Connect(_));
        let others = match found {
            2.. if is_tally => format!(", the first of {found} at fault"),
            _ => String::new(),
        };
        format!("{} does not hold: {problem}{others}", self.labels[index])
    }

    fn hint(&self) -> String {
        match cleaning::enlargement(std::slice::from_ref(self.output)) {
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
