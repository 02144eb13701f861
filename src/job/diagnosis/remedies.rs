//! Finds settings that work, by trying them.

use super::seams::smooth_axes;
use super::trial::{Candidate, TrialOutput};
use crate::formats::color::Color;
use crate::formats::legend::Legend;
use crate::formats::stop::Stop;
use crate::grid::{Axes, Grid};
use crate::job::cleaning::{self, palette};
use crate::job::remedy::Edits;
use crate::job::samples::Samples;
use crate::job::values::{spell_axes, spell_pattern};
use crate::learning::Learning;
use crate::model::Model;

const MAX_LAYER_TRIALS: usize = 3;

/// Edits that gave a varied trial output.
pub struct Loosening {
    pub edits: Edits,
    pub outcome: TrialOutput,
    /// The pattern's longer side.
    side: usize,
}

/// The settings that keep the most of the sample's structure and still give variety, and then
/// those for fewer layers, if giving up the upper ones gains something.
pub fn loosen(samples: &Samples, stop: &Stop) -> Vec<Loosening> {
    let best = resize(samples, &Edits::default(), stop);
    let merit =
        |remedy: &Loosening| (remedy.side, remedy.outcome.shown * 4 / remedy.outcome.values);
    let layered = lower_layers(samples)
        .filter_map(|(layers, edits)| resize(&layers, &edits, stop))
        .find(|remedy| Some(merit(remedy)) > best.as_ref().map(merit));
    best.into_iter().chain(layered).collect()
}

/// Tries ever smaller patterns, each with the ways of wrapping that suit the samples. `edits` are
/// the changes made so far; no change at all is not tried.
fn resize(samples: &Samples, edits: &Edits, stop: &Stop) -> Option<Loosening> {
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
        let mut edits = edits.clone();
        if side != longest {
            edits = edits.set("n", spell_pattern(learning.width, learning.height));
        }
        if periodic != given.periodic {
            edits = edits.set("periodic-input", spell_axes(periodic));
        }
        if edits.is_empty() || stop.check().is_err() {
            return None;
        }
        let model = &Model::learn(grids, learning).ok()?;
        let outcome = Candidate { grids, learning, model }.try_out(stop)?;
        Some(Loosening { edits, outcome, side })
    })
}

/// The samples read again without their upper layers, down to the lowest alone.
fn lower_layers(samples: &Samples) -> impl Iterator<Item = (Samples, Edits)> {
    let layers = samples.codec.layers();
    (1..layers.len().min(MAX_LAYER_TRIALS + 1)).rev().filter_map(move |count| {
        let mut settings = samples.given.clone();
        settings.layer = layers[..count].to_vec();
        settings.symmetry = Some(samples.learning.symmetry);
        let edits = Edits::default().set_all("layer", settings.layer.clone());
        Some((Samples::open(&samples.assets, &samples.paths, &settings, &[]).ok()?, edits))
    })
}

pub fn pattern_flag(learning: &Learning) -> String {
    format!("-n {}", spell_pattern(learning.width, learning.height))
}

/// The number of colours that the eye tells apart, if most colours are only shades of those.
pub fn colors_under_noise(colors: &[Color], grids: &[Grid]) -> Option<usize> {
    let limit = (colors.len() / 2).min(32);
    palette::count_distinct(&cleaning::census(colors, grids), limit).filter(|&count| count >= 2)
}

/// The most colours, of a few usual counts, at which windows recur.
pub fn fewer_colors(colors: &[Color], samples: &Samples, stop: &Stop) -> Option<usize> {
    let counts = colors_under_noise(colors, &samples.grids).into_iter();
    let counts = counts.chain([16, 8, 6, 4, 3, 2]).filter(|&count| count < colors.len());
    counts.take_while(|_| stop.check().is_ok()).find(|&count| {
        let (legend, grids) = cleaning::reduce(colors, &samples.grids, count);
        let (grids, learning) = (&grids[..], &samples.learning);
        legend.len() > 1
            && Model::learn(grids, learning)
                .is_ok_and(|ref model| !Candidate { grids, learning, model }.is_mostly_unique())
    })
}
