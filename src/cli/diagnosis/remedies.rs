//! Finds settings that work, by trying them.

use super::trial::{Lesson, Outcome};
use crate::cli::cleaning::{self, palette};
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
}

fn try_out(grids: &[Grid], learning: &Learning, flags: String) -> Option<Remedy> {
    let model = &Model::learn(grids, learning).ok()?;
    let outcome = Lesson {
        grids,
        learning,
        model,
    }
    .try_out()?;
    Some(Remedy { flags, outcome })
}

/// The loosened settings that keep the most of the sample's structure and still give variety.
///
/// Windows keep more than touching pairs do, even at the price of a map's upper layers.
pub fn loosen(samples: &Samples) -> Option<Remedy> {
    let longest = samples.learning.width.max(samples.learning.height);
    // Each trial costs time, and sizes above 4 are no likelier to work than the one given.
    let windows: Vec<usize> = (2..=longest)
        .rev()
        .filter(|&n| n == longest || n <= 4)
        .collect();
    [&windows[..], &[1]].into_iter().find_map(|sides| {
        let in_fewer_layers = |(layers, flags): (Samples, String)| resize(&layers, sides, &flags);
        resize(samples, sides, "").or_else(|| lower_layers(samples).find_map(in_fewer_layers))
    })
}

/// Tries `samples` with patterns of each of these sides, as they are and then wrapping. `flags`
/// are the changes made so far, each after a space; no change at all is not tried.
fn resize(samples: &Samples, sides: &[usize], flags: &str) -> Option<Remedy> {
    let wrapped = if samples.are_rows() {
        Axes::X
    } else {
        Axes::XY
    };
    let can_wrap = ![wrapped, Axes::XY].contains(&samples.learning.periodic);
    let changes = sides.iter().flat_map(|&side| [(side, false), (side, true)]);
    changes
        .filter(|&(_, wraps)| can_wrap || !wraps)
        .find_map(|(side, wraps)| {
            let mut learning = samples.learning.clone();
            (learning.width, learning.height) =
                (learning.width.min(side), learning.height.min(side));
            let mut flags = flags.to_owned();
            if learning != samples.learning {
                flags += &format!(" {}", pattern_flag(&learning));
            }
            if wraps {
                learning.periodic = wrapped;
                flags += " --periodic-input";
            }
            let flags = flags.strip_prefix(' ')?.to_owned();
            try_out(&samples.grids, &learning, flags)
        })
}

/// The samples read again without their upper layers, down to the lowest alone.
fn lower_layers(samples: &Samples) -> impl Iterator<Item = (Samples, String)> {
    let layers = samples.legend.layers();
    (1..layers.len().min(MAX_LAYER_TRIALS + 1))
        .rev()
        .filter_map(move |count| {
            let mut flags = samples.flags.clone();
            flags.layer = layers[..count].to_vec();
            flags.symmetry = Some(samples.learning.symmetry);
            let spelled = flags
                .layer
                .iter()
                .map(|name| format!(" {}", flag("layer", name)));
            Some((
                Samples::open(&samples.paths, &flags, &[]).ok()?,
                spelled.collect(),
            ))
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
    let mut counts = counts
        .chain([16, 8, 6, 4, 3, 2])
        .filter(|&count| count < colors.len());
    counts.find(|&count| {
        let (legend, grids) = cleaning::reduce(colors, &samples.grids, count);
        let (grids, learning) = (&grids[..], &samples.learning);
        legend.len() > 1
            && Model::learn(grids, learning).is_ok_and(|ref model| {
                !Lesson {
                    grids,
                    learning,
                    model,
                }
                .is_mostly_unique()
            })
    })
}
