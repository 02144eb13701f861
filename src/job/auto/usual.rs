//! The usual rules: the defaults for each kind of sample, from which `auto` starts.

use anyhow::{Result, bail, ensure};

use super::thresholds::{MIN_USABLE, TILE_WINDOW, USUAL_WINDOW};
use crate::formats::codec::Codec;
use crate::formats::values::Kind;
use crate::grid::{Axes, Size};
use crate::job::analysis::Analysis;
use crate::job::diagnostic::Diagnostic;
use crate::job::settings::LearningSettings;
use crate::learning::{Learning, Symmetry};
use crate::options::Edge;

/// Returns the `given` settings, with the usual ones for this kind of sample in the gaps.
pub fn learning(
    codec: &mut dyn Codec,
    analysis: &Analysis,
    given: &LearningSettings,
    anchored: &[Edge],
) -> Result<Learning> {
    let is_tiles = codec.kind() == Kind::Tiles;
    let side = if is_tiles { TILE_WINDOW } else { USUAL_WINDOW };
    let mut pattern = given.pattern.unwrap_or(Size::new(side, side));
    let has_levels = analysis.has_levels();
    pattern.depth = given.pattern_depth.unwrap_or(if has_levels { pattern.width } else { 1 });
    ensure!(
        has_levels || (pattern.depth == 1 && given.periodic_input.is_none_or(|axes| !axes.z)),
        Diagnostic::usage(
            "the sample is flat; give -n at most two numbers, and --periodic-input no z"
        )
    );
    if has_levels && given.pattern.is_none() {
        let Size { width, height, depth } = analysis.smallest();
        pattern = Size::layered(width.min(side), height.min(side), depth.min(pattern.depth));
    }
    let tessellation = codec.tessellation();
    if tessellation.stagger().is_some() {
        ensure!(
            pattern.width == pattern.height,
            Diagnostic::usage(format!(
                "a hexagonal or staggered map has no {pattern} patterns, as they are equally wide each way; give -n one number"
            ))
        );
    } else if analysis.are_rows() && pattern.width == pattern.height {
        pattern.height = 1;
    }
    let is_square = pattern.width == pattern.height;
    let is_sideways = anchored.contains(&Edge::Left) || anchored.contains(&Edge::Right);
    let symmetry = match given.symmetry {
        Some(symmetry) if symmetry.turns() && !is_square => {
            bail!(Diagnostic::usage(format!(
                "{pattern} patterns cannot turn; use --symmetry mirror or none, or a square -n"
            )))
        }
        Some(symmetry) => symmetry,
        None if is_tiles || analysis.are_rows() || is_sideways => Symmetry::NONE,
        None if !is_square || !(anchored.is_empty() || has_levels) => Symmetry::MIRROR,
        None => Symmetry::ALL,
    };
    let mut learning = Learning::new(pattern.width);
    (learning.height, learning.depth) = (pattern.height, pattern.depth);
    learning.symmetry = symmetry;
    (learning.tessellation, learning.ignored) = (tessellation, analysis.ignored);
    if symmetry != Symmetry::NONE {
        (codec.check_symmetry(symmetry)).map_err(|error| Diagnostic::usage(error.to_string()))?;
        learning.orientations = codec.orientations();
        learning.barred = codec.barred();
    }
    learning.periodic = given.periodic_input.unwrap_or_else(|| match codec.kind() {
        _ if has_levels => wrapping(analysis, &learning),
        Kind::Tiles => Axes::NONE,
        Kind::Pixels => Axes::XY,
        Kind::Characters => wrapping(analysis, &learning),
    });
    Ok(learning)
}

/// Returns the axes whose seams fit exactly, or both if the sample has too many dead ends without.
///
/// Wrapping a coast map would teach that its mountains border its sea, while not wrapping a
/// walled dungeon would leave its rooms with no way to end.
fn wrapping(analysis: &Analysis, learning: &Learning) -> Axes {
    let periodic = analysis.exact_seams();
    let usable = || analysis.usable_share(&Learning { periodic, ..learning.clone() });
    if periodic != Axes::XY && usable() >= MIN_USABLE { periodic } else { Axes::XY }
}
