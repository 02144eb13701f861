//! The independent checker. It compares a finished output with the samples or the rules, and
//! shares no logic with the models or the solver, so that it can be their oracle.

mod blocks;
mod board;
mod connect;
mod constraints;
mod count;
mod gate;
#[cfg(feature = "job")]
mod graph;
mod jump;
mod max_run;
mod path;
mod report;
mod rules;
mod scope;
mod spacing;
mod tiles;

#[cfg(feature = "job")]
pub(crate) use graph::check_graph;
pub use report::{BrokenConstraint, Misfit, Report};
pub use tiles::check_tiles;

use crate::error::Error;
use crate::grid::{Grid, Size, have_levels};
use crate::learning::Learning;
use crate::limits::{MAX_PATTERN_CELLS, MAX_PATTERN_SIDE};
use crate::options::{Constraint, Options};
use rules::catalogue::{self, Catalogue, PosedSample};
use rules::{pairs, staggered, windows};
use scope::Scope;

/// Checks `output` against the patterns of `samples`.
///
/// Of `options`, only the size, the wrapping and the constraints matter. An illegal output is not
/// an error: see [`Report::is_legal`].
///
/// ```
/// use wavetile::{Grid, Learning, Options, Position, Size, check_samples};
///
/// let chess = |size| Grid::from_fn(size, |at| ((at.x + at.y) % 2) as u32);
/// let sample = chess(Size::new(4, 4));
/// let mut output = chess(Size::new(9, 9));
/// output[Position::new(0, 0)] = 1;
///
/// let report = check_samples(&output, &[sample], &Learning::new(2), &Options::new(output.size()))?;
/// assert_eq!(report.misfit_count, 1);
/// assert_eq!(report.misfits[0].at, Position::new(0, 0));
/// # Ok::<(), wavetile::Error>(())
/// ```
pub fn check_samples(
    output: &Grid,
    samples: &[Grid],
    learning: &Learning,
    options: &Options,
) -> Result<Report, Error> {
    check_loosely(output, samples, learning, options, None)
}

/// Whether the second value may stand against this face of the first.
pub(crate) type Fits<'a> = &'a dyn Fn(crate::geometry::Face, u32, u32) -> bool;

/// Like [`check_samples`], but with 1x1 patterns `fits` may allow pairs that the samples do not show.
pub(crate) fn check_loosely(
    output: &Grid,
    samples: &[Grid],
    learning: &Learning,
    options: &Options,
    fits: Option<Fits>,
) -> Result<Report, Error> {
    Error::check_range("the pattern width", learning.width, 1, MAX_PATTERN_SIDE)?;
    Error::check_range("the pattern height", learning.height, 1, MAX_PATTERN_SIDE)?;
    Error::check_range("the pattern depth", learning.depth, 1, MAX_PATTERN_SIDE)?;
    let cells = learning.shape().cells();
    Error::check_range("the number of cells in a pattern", cells, 1, MAX_PATTERN_CELLS)?;
    if !have_levels(samples)
        && (output.size().depth != 1 || options.periodic.z || learning.periodic.z)
    {
        return Err(Error::Incompatible(
            "flat samples give flat outputs, with no levels to stack or wrap; check a layered output against its tile set or layered samples",
        ));
    }
    let posed = PosedSample::all(samples, learning)?;
    let tessellation = learning.tessellation;
    if tessellation.stagger().is_some() {
        let is_anchor = |constraint: &Constraint| matches!(constraint, Constraint::Anchor(_));
        if let Some(index) = options.constraints.iter().position(is_anchor) {
            let problem =
                "a staggered map has no straight edge to anchor to; use a border or pins".into();
            return Err(Error::InvalidConstraint { index, problem });
        } else if learning.width > 1 {
            let catalogue = staggered::StaggeredCatalogue::new(samples, learning)?;
            let values = catalogue.values();
            let scope = Scope::new(output, options, tessellation, |value| values.contains(&value))?;
            return Ok(conclude(catalogue.check(&scope), &scope, &posed));
        }
    }
    let catalogue = Catalogue::new(&posed, learning)?;
    let values = catalogue.values();
    let scope = Scope::new(output, options, tessellation, |value| values.contains(&value))?;

    let mut report = windows::check(&scope, &catalogue, &posed);
    if cells == 1 {
        let touching = catalogue::touching(&posed, tessellation);
        pairs::check(
            &scope,
            |value| values.contains(&value),
            |face, first, second| {
                touching.contains(&(face, first, second))
                    || fits.is_some_and(|fits| fits(face, first, second))
            },
            &mut report,
        );
    }
    Ok(conclude(report, &scope, &posed))
}

/// Adds what does not depend on the patterns.
fn conclude(mut report: Report, scope: &Scope, posed: &[PosedSample]) -> Report {
    // Blocks are flat, and say nothing of shapes that span levels.
    if posed.iter().all(|posed_sample| posed_sample.grid.size().depth == 1) {
        report.verbatim = blocks::verbatim_share(scope, posed, Size::new(8, 8));
    }
    constraints::check(scope, |_, _| true, &mut report);
    report
}
