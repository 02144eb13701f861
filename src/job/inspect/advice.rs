//! Tips for samples that work, but could work better.

use super::learned::Learned;
use crate::formats::list_some;
use crate::formats::values::Kind;
use crate::grid::{Axes, have_levels};
use crate::job::diagnosis::{Seam, nouns, pattern_flag};
use crate::job::values;
use crate::learning::{Learning, Symmetry};
use crate::model::Model;

/// Above this many patterns, solving is noticeably slower.
const MANY_PATTERNS: usize = 4000;

/// A sample with a diagnosis gets no tips but what it lacks: the diagnosis has the remedy.
pub fn tips(learned: &Learned) -> Vec<String> {
    let mut tips = vec![lacking(learned)];
    if learned.findings.is_empty() && learned.samples.method.likeness > 0 {
        tips.push(Some(
            "a higher --likeness carries over larger features, and a lower one invents more".into(),
        ));
    } else if learned.findings.is_empty() {
        tips.extend([wrapping(learned), symmetry(learned), pattern_size(learned)]);
    }
    tips.into_iter().flatten().collect()
}

/// The model under changed settings, with those settings.
fn relearn(learned: &Learned, change: impl FnOnce(&mut Learning)) -> Option<(Model, Learning)> {
    let mut learning = learned.samples.method.learning.clone();
    change(&mut learning);
    Some((Model::learn(&learned.samples.grids, &learning).ok()?, learning))
}

fn lacking(learned: &Learned) -> Option<String> {
    let names = learned.stranded.iter().map(|&value| learned.name(value));
    (!learned.stranded.is_empty()).then(|| {
        format!(
            "{} of the {} can stand only near an output's edges ({}); draw each once more in a shape that ends inside the sample, and see --dead-ends for the places",
            learned.stranded.len(),
            nouns(learned.samples.codec.kind()),
            list_some(names),
        )
    })
}

fn wrapping(learned: &Learned) -> Option<String> {
    let (assumed, [x, y]) = (learned.samples.method.learning.periodic, learned.seams);
    let real = Axes { x: x.wraps(), y: y.wraps(), z: assumed.z };
    let flag = format!("--periodic-input={}", values::spell_axes(real));
    let is_cut = |seam: Seam, assumed: bool| assumed && seam.windows > 0 && !seam.wraps();
    if is_cut(x, assumed.x) || is_cut(y, assumed.y) {
        let ground = if real == Axes::X && !have_levels(&learned.samples.grids) {
            ", or --ground for a scene with a floor"
        } else {
            ""
        };
        return Some(format!(
            "the sample is read as wrapping, which teaches joins that it shows nowhere else; if you did not mean those, use {flag}{ground}"
        ));
    }
    let (model, _) = relearn(learned, |learning| learning.periodic = real)?;
    let survivors = model.survivors(learned.samples.endless_axes());
    let left = survivors.iter().filter(|&&alive| !alive).count();
    let now = learned.dead_ends();
    // A few dead ends do less harm than a few cuts.
    (left < now && !learned.stranded.is_empty()).then(|| {
        format!("the sample's edges meet well; {flag} leaves {left} dead ends in place of {now}")
    })
}

fn symmetry(learned: &Learned) -> Option<String> {
    let (given, patterns) = (&learned.samples.method.learning, learned.model.pattern_count());
    let has_floor =
        learned.seams.map(Seam::wraps) == [true, false] && !have_levels(&learned.samples.grids);
    if given.symmetry.turns() {
        return has_floor.then(|| {
            "the sample wraps sideways only, like a scene with an up and a down; --symmetry mirror keeps it upright".to_owned()
        });
    }
    // Whether a tile may be flipped is a matter of its art, which counting cannot tell.
    if given.symmetry != Symmetry::NONE || learned.samples.codec.kind() != Kind::Pixels {
        return None;
    }
    let (model, _) = relearn(learned, |learning| learning.symmetry = Symmetry::MIRROR)?;
    (model.pattern_count() > patterns).then(|| {
        format!("if left and right do not matter, --symmetry mirror adds variety: {} patterns in place of {patterns}", model.pattern_count())
    })
}

fn pattern_size(learned: &Learned) -> Option<String> {
    let (samples, patterns) = (learned.samples, learned.model.pattern_count());
    let resized = |step: isize| {
        let (model, learning) = relearn(learned, |learning| {
            learning.width = learning.width.saturating_add_signed(step);
            if have_levels(&samples.grids) {
                learning.depth = learning.depth.saturating_add_signed(step);
            }
            if !samples.are_rows() {
                learning.height = learning.height.saturating_add_signed(step);
            }
        })?;
        Some((pattern_flag(&learning), model, learning))
    };
    if patterns > MANY_PATTERNS {
        let (flag, model, _) = resized(-1)?;
        return Some(format!(
            "{patterns} patterns are slow to solve; {flag} has {}, and gives looser shapes",
            model.pattern_count()
        ));
    }
    let (flag, model, _) = &resized(1)?;
    let variety = model.variety(samples.endless_axes());
    let has_room =
        variety.patterns <= MANY_PATTERNS && variety.uniqueness < 0.5 && variety.dead == 0.0;
    has_room.then(|| {
        format!("if shapes come out broken up, {flag} keeps larger ones whole, with {} patterns and no dead end", model.pattern_count())
    })
}
