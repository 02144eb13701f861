//! Checks an output against a tile set's rules.

use super::constraints;
use super::report::{Report, distance};
use super::rules::pairs;
use super::scope::{CellRole, Scope};
use crate::error::Error;
use crate::grid::Grid;
use crate::options::{Constraint, Options};
use crate::tileset::TileSet;

/// Checks `output`, which holds the values of `set`, against the set's rules and levels.
///
/// Of `options`, only the size, the wrapping and the constraints matter. An illegal output is not
/// an error: see [`Report::is_legal`].
pub fn check_tiles(output: &Grid, set: &TileSet, options: &Options) -> Result<Report, Error> {
    let is_anchor = |constraint: &Constraint| matches!(constraint, Constraint::Anchor(_));
    if let Some(index) = options.constraints.iter().position(is_anchor) {
        let problem = "a tile set has no edges to anchor to; use a border or pins".to_owned();
        return Err(Error::InvalidConstraint { index, problem });
    }
    let is_known = |value: u32| (value as usize) < set.variant_count();
    let may_stand = |value: u32, z: usize| {
        is_known(value) && set.levels(value).is_none_or(|levels| levels.contains(&z))
    };
    let fits = |face, first, second| set.fits(first, face, second);
    let scope = Scope::new(output, options, set.tessellation(), is_known)?;
    let mut report = Report::default();

    let mut distances = Vec::new();
    let mut cells = scope.inside().peekable();
    for z in 0..scope.size.depth {
        let (mut found, mut strays) = (vec![0; set.variant_count()], 0);
        while let Some(at) = cells.next_if(|at| at.z == z) {
            if may_stand(output[at], z) {
                found[output[at] as usize] += 1;
            } else if scope.role(at) == CellRole::Free {
                strays += 1;
                report.add_misfit(at, None);
            }
        }
        let wanted: Vec<f64> = (0..set.variant_count() as u32)
            .map(|value| set.weight(value) * f64::from(may_stand(value, z)))
            .collect();
        distances.extend(distance(&found, strays, &wanted));
    }
    report.distance =
        (!distances.is_empty()).then(|| distances.iter().sum::<f64>() / distances.len() as f64);

    pairs::check(&scope, is_known, fits, &mut report);
    constraints::check(&scope, may_stand, &mut report);
    Ok(report)
}
