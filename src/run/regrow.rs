//! Makes a part of a picture or map anew. The part is the free cells of a template, so this only
//! crops the output, and makes sure that something has changed.

use super::output::Output;
use crate::error::Error;
use crate::grid::{Grid, Position};
use crate::model::Compiled;
use crate::options::{Constraint, Options, Regrowth};
use crate::solver::{Purpose, Random};

/// Rules can lead back to what was there, so up to this many seeds are tried for something else.
const TRIES: usize = 8;
/// A result is new enough if this share of its free cells have changed. Much of a map is plain ground.
const ENOUGH_CHANGE: f64 = 0.05;
/// A texture's seam is hidden within this share of its length on either side. With less, there is no
/// room for a stone or a leaf to end.
const SEAM_SHARE: f64 = 0.125;

/// `run` makes one output from options.
pub fn regrow(
    model: &Compiled,
    (options, regrowth): (&Options, &Regrowth),
    run: &dyn Fn(&Options) -> Result<Output, Error>,
) -> Result<Output, Error> {
    if regrowth.seams != [false; 2] {
        return close_seams(model, options, regrowth, run);
    }
    let (mut options, corner) = confined(options);
    let (seed, mut best) = (options.seed, None::<(f64, Output)>);
    for round in 1..=TRIES {
        let output = match run(&options) {
            Ok(output) => Output { corner, ..output },
            Err(Error::GaveUp(_)) if best.is_some() => break,
            Err(error) => return Err(uncropped(error, corner)),
        };
        let change = changed_share(&output, &regrowth.before);
        best = best.filter(|best| best.0 >= change).or(Some((change, output)));
        if change >= ENOUGH_CHANGE {
            break;
        }
        options.seed = Random::new(seed, Purpose::Edit, round, [-1; 2]).seed();
    }
    let (change, mut output) = best.expect("the first try gives a result or an error");
    output.stats.unchanged = change == 0.0;
    Ok(output)
}

/// Shrinks the output to the template, and returns where that starts. The job gives a template that
/// is smaller than the output only if no other constraint uses coordinates.
fn confined(options: &Options) -> (Options, Position) {
    let (mut options, mut corner) = (options.clone(), Position::default());
    for constraint in &mut options.constraints {
        if let Constraint::TemplateAt { origin, cells } = constraint {
            (options.size, corner) = (cells.size(), std::mem::take(origin));
        }
    }
    (options, corner)
}

/// Gives a failure the places that it has in the whole output.
fn uncropped(mut error: Error, corner: Position) -> Error {
    if let Error::Impossible(failure) | Error::GaveUp(failure) = &mut error
        && corner != Position::default()
    {
        for at in [&mut failure.at, &mut failure.neighbour].into_iter().flatten() {
            (at.x, at.y) = (at.x + corner.x, at.y + corner.y);
        }
        failure.partial = None;
    }
    error
}

/// The share of the free cells that hold another value than before, or 1 if there are none.
fn changed_share(output: &Output, before: &Grid) -> f64 {
    let (plan, corner) = (&output.plan, output.corner);
    let (mut free, mut changed) = (0_u32, 0_u32);
    plan.picture.for_each(&plan.picture.whole(), |at @ [x, y, z]| {
        if plan.limits.kept(at).is_none() {
            free += 1;
            changed += u32::from(
                output.value(at) != before[Position { x: x + corner.x, y: y + corner.y, z }],
            );
        }
    });
    if free == 0 { 1.0 } else { f64::from(changed) / f64::from(free) }
}

/// Frees wider and wider bands along the seams until the output can wrap.
fn close_seams(
    model: &Compiled,
    options: &Options,
    regrowth: &Regrowth,
    run: &dyn Fn(&Options) -> Result<Output, Error>,
) -> Result<Output, Error> {
    let (before, lengths) = (&regrowth.before, options.size.to_array());
    let lines = model.texture().map(|texture| texture.pyramid.seams_of_lines());
    let mut bands = [0, 1].map(|axis| match lines {
        _ if !regrowth.seams[axis] => [0; 2],
        None => [1; 2],
        Some(lines) => {
            let least = (lengths[axis] as f64 * SEAM_SHARE).ceil() as usize;
            lines[axis].unwrap_or_default().map(|rows| least.max(rows as usize))
        }
    });
    while (0..2).all(|axis| bands[axis][0] + bands[axis][1] < lengths[axis]) {
        let cells = Grid::from_fn(options.size, |at| {
            let is_kept = |axis: usize| {
                (bands[axis][0]..lengths[axis] - bands[axis][1]).contains(&at.to_array()[axis])
            };
            (is_kept(0) && is_kept(1)).then(|| before[at]).filter(|&value| {
                model.learning.as_ref().is_none_or(|learning| learning.ignored != Some(value))
            })
        });
        let mut narrow = options.clone();
        narrow.constraints.push(Constraint::TemplateAt { origin: Position::default(), cells });
        match run(&narrow) {
            Err(Error::Impossible(_) | Error::GaveUp(_)) => {}
            result => return result,
        }
        bands = bands.map(|band| band.map(|width| width + width.div_ceil(2)));
    }
    run(options)
}
