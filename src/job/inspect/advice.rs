//! Tips for samples that work, but could work better.

use super::learned::Learned;
use crate::formats::list_some;
use crate::formats::values::Kind;
use crate::grid::Axes;
use crate::job::analysis::{Seam, Survey};
use crate::job::values;
use crate::job::warnings::nouns;
use crate::learning::{Learning, Symmetry};
use crate::limits::MAX_PATTERNS;

/// Above this many patterns, solving is noticeably slower.
const MANY_PATTERNS: usize = 4000;
/// Larger windows are worth trying while they recur at least twice on average.
const MAX_UNIQUENESS: f64 = 0.5;

/// A sample that has a warning gets only the tip on stranded values, since the warning names a remedy.
pub fn tips(learned: &Learned) -> Vec<String> {
    let mut tips = vec![stranded(learned)];
    if learned.findings.is_empty() && learned.samples.method.likeness > 0 {
        tips.push(Some(
            "a higher --likeness carries over larger features, and a lower one invents more".into(),
        ));
    } else if learned.findings.is_empty() {
        tips.extend([wrapping(learned), symmetry(learned), pattern_size(learned)]);
    }
    tips.into_iter().flatten().collect()
}

/// Surveys the samples under changed settings.
fn relearn(learned: &Learned, change: impl FnOnce(&mut Learning)) -> Option<Survey> {
    let mut learning = learned.samples.method.learning.clone();
    change(&mut learning);
    learned.samples.analysis.survey(&learning, MAX_PATTERNS).ok()?
}

fn stranded(learned: &Learned) -> Option<String> {
    let names = learned.dead_ends.stranded.iter().map(|&value| learned.name(value));
    (!learned.dead_ends.stranded.is_empty()).then(|| {
        format!(
            "{} of the {} can stand only near an output's edges ({}); draw each once more in a shape that ends inside the sample, and see --dead-ends for the places",
            learned.dead_ends.stranded.len(),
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
        let ground = if real == Axes::X && !learned.samples.analysis.has_levels() {
            ", or --ground for a scene with a floor"
        } else {
            ""
        };
        return Some(format!(
            "the sample is read as wrapping, which teaches joins that it shows nowhere else; if you did not mean those, use {flag}{ground}"
        ));
    }
    let model = relearn(learned, |learning| learning.periodic = real)?.model;
    let (left, now) =
        (learned.samples.analysis.find_dead_ends(&model).count, learned.dead_ends.count);
    // Wrapping may teach false neighbours, so it is worth it only if values are stranded.
    (left < now && !learned.dead_ends.stranded.is_empty()).then(|| {
        format!("the sample's edges meet well; {flag} leaves {left} dead ends in place of {now}")
    })
}

fn symmetry(learned: &Learned) -> Option<String> {
    let (given, patterns) = (&learned.samples.method.learning, learned.model.pattern_count());
    let has_floor =
        learned.seams.map(Seam::wraps) == [true, false] && !learned.samples.analysis.has_levels();
    if given.symmetry.turns() {
        return has_floor.then(|| {
            "the sample wraps sideways only, like a scene with a floor and a sky; --symmetry mirror keeps it upright".to_owned()
        });
    }
    // Whether a tile may be flipped is a matter of its art, which counting cannot tell.
    if given.symmetry != Symmetry::NONE || learned.samples.codec.kind() != Kind::Pixels {
        return None;
    }
    let model = relearn(learned, |learning| learning.symmetry = Symmetry::MIRROR)?.model;
    (model.pattern_count() > patterns).then(|| {
        format!("if left and right do not matter, --symmetry mirror adds variety: {} patterns in place of {patterns}", model.pattern_count())
    })
}

fn pattern_size(learned: &Learned) -> Option<String> {
    let (analysis, patterns) = (&learned.samples.analysis, learned.model.pattern_count());
    let is_slow = patterns > MANY_PATTERNS;
    let step = if is_slow { -1 } else { 1 };
    let mut learning = learned.samples.method.learning.clone();
    learning.width = learning.width.saturating_add_signed(step);
    if analysis.has_levels() {
        learning.depth = learning.depth.saturating_add_signed(step);
    }
    if !analysis.are_rows() {
        learning.height = learning.height.saturating_add_signed(step);
    }
    let variety = analysis.survey(&learning, MAX_PATTERNS).ok()??.variety;
    let (n, count) = (values::spell_pattern(learning.shape()), variety.patterns);
    if is_slow {
        return Some(format!(
            "{patterns} patterns are slow to solve; -n {n} has {count}, and gives looser shapes"
        ));
    }
    (count <= MANY_PATTERNS && variety.uniqueness < MAX_UNIQUENESS && variety.dead == 0.0).then(|| {
        format!("if shapes come out broken up, -n {n} keeps larger ones whole, with {count} patterns and no dead end")
    })
}
