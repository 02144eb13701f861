//! Finds settings that work, by trying them.

use super::seams::smooth_axes;
use super::trial::{Lesson, Outcome};
use crate::cli::cleaning::{self, palette};
use crate::cli::flags::values::spell_axes;
use crate::cli::samples::Samples;
use crate::cli::steering::flag;
use crate::formats::color::Color;
use crate::formats::legend::Legend;
use crate::{Axes, Grid, Learning, Model};

const MAX_LAYER_TRIALS: usize = 3;

/// Flags that gave a varied trial output.
pub struct Remedy {
    pub flags: String,
    pub outcome: Outcome,
    /// The pattern's longer side.
    side: usize,
}

/// The settings that keep the most of the sample's structure and still give variety, and then
/// those for fewer layers, if giving up the upper ones gains something.
pub fn loosen(samples: &Samples) -> Vec<Remedy> {
    let best = resize(samples, "");
    let merit = |remedy: &Remedy| (remedy.side, remedy.outcome.shown * 4 / remedy.outcome.values);
    let layered = lower_layers(samples)
        .filter_map(|(layers, flags)| resize(&layers, &flags))
        .find(|remedy| Some(merit(remedy)) > best.as_ref().map(merit));
    best.into_iter().chain(layered).collect()
}

/// Tries ever smaller patterns, each with the ways of wrapping that suit the samples. `flags` are
/// the changes made so far, each after a space; no change at all is not tried.
fn resize(samples: &Samples, flags: &str) -> Option<Remedy> {
    let (grids, given) = (&samples.grids[..], &samples.learning);
    let smooth = smooth_axes(grids, given);
    let combined = |combine: fn(bool, bool) -> bool| Axes {
        x: combine(given.periodic.x, smooth.x),
        y: if samples.are_rows() { given.periodic.y } else { combine(given.periodic.y, smooth.y) },
        z: false,
    };
    let mut wrappings = vec![combined(|a, b| a && b), given.periodic, combined(|a, b| a || b)];
    wrappings.dedup();
    let longest = given.width.max(given.height);
    // Each trial costs time, and sizes above 4 are no likelier to work than the one given.
    let sides = (1..=longest).rev().filter(|&n| n == longest || n <= 4);
    let mut changes = sides.flat_map(|side| wrappings.iter().map(move |&axes| (side, axes)));
    changes.find_map(|(side, periodic)| {
        let learning = &Learning {
            width: given.width.min(side),
            height: given.height.min(side),
            periodic,
            ..given.clone()
        };
        let mut flags = flags.to_owned();
        if side != longest {
            flags += &format!(" {}", pattern_flag(learning));
        }
        if periodic != given.periodic {
            flags += &format!(" --periodic-input={}", spell_axes(periodic));
        }
        let flags = flags.strip_prefix(' ')?.to_owned();
        let model = &Model::learn(grids, learning).ok()?;
        let outcome = Lesson { grids, learning, model }.try_out()?;
        Some(Remedy { flags, outcome, side })
    })
}

/// The samples read again without their upper layers, down to the lowest alone.
fn lower_layers(samples: &Samples) -> impl Iterator<Item = (Samples, String)> {
    let layers = samples.legend.layers();
    (1..layers.len().min(MAX_LAYER_TRIALS + 1)).rev().filter_map(move |count| {
        let mut flags = samples.flags.clone();
        flags.layer = layers[..count].to_vec();
        flags.symmetry = Some(samples.learning.symmetry);
        let spelled = flags.layer.iter().map(|name| format!(" {}", flag("layer", name)));
        Some((Samples::open(&samples.assets, &samples.paths, &flags, &[]).ok()?, spelled.collect()))
    })
}

pub fn pattern_flag(learning: &Learning) -> String {
    match (learning.width, learning.height) {
        (width, height) if width == height => format!("-n {width}"),
        (width, height) => format!("-n {width}x{height}"),
    }
}

/// The number of colours that the eye tells apart, if most colours are only shades of those.
pub fn colors_under_noise(colors: &[Color], grids: &[Grid]) -> Option<usize> {
    let limit = (colors.len() / 2).min(32);
    palette::count_distinct(&cleaning::census(colors, grids), limit).filter(|&count| count >= 2)
}

/// The most colours, of a few usual counts, at which windows recur.
pub fn fewer_colors(colors: &[Color], samples: &Samples) -> Option<usize> {
    let counts = colors_under_noise(colors, &samples.grids).into_iter();
    let mut counts = counts.chain([16, 8, 6, 4, 3, 2]).filter(|&count| count < colors.len());
    counts.find(|&count| {
        let (legend, grids) = cleaning::reduce(colors, &samples.grids, count);
        let (grids, learning) = (&grids[..], &samples.learning);
        legend.len() > 1
            && Model::learn(grids, learning)
                .is_ok_and(|ref model| !Lesson { grids, learning, model }.is_mostly_unique())
    })
}
