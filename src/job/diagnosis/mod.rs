//! Tells when a sample will give poor outputs, and what to change.

mod seams;
mod tiles;

use ahash::AHashSet;

pub use seams::Seam;

use super::auto;
use super::diagnostic::Diagnostic;
use super::input::cleaning;
use super::input::samples::Samples;
use super::remedy::{Edits, Remedy};
use super::values::spell_pattern;
use crate::formats::values::Kind;
use crate::grid::have_levels;
use crate::learning::Learning;
use crate::model::Model;

/// With this share of distinct windows, they fit together in hardly any new way.
const COPYING_UNIQUENESS: f64 = 0.8;
/// Art with no more colours than this is not rigid for its shades.
const FEW_COLORS: usize = 4;

pub struct Finding {
    pub defect: Defect,
    /// The cause, and after a semicolon the remedy.
    pub message: String,
    /// What the message recommends.
    pub edits: Option<Edits>,
}

impl Finding {
    pub fn to_warning(&self) -> Diagnostic {
        let remedy = self.edits.clone().map(|edits| Remedy::new(edits.to_string(), edits));
        remedy.into_iter().fold(Diagnostic::warning(&self.message), Diagnostic::with_remedy)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    Enlarged,
    Noisy,
    Rigid,
    SideView,
    Screenshot,
    Atlas,
}

impl Defect {
    /// The name in `--json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Enlarged => "enlarged",
            Self::Noisy => "noisy",
            Self::Rigid => "too_rigid",
            Self::SideView => "side_view",
            Self::Screenshot => "screenshot",
            Self::Atlas => "atlas",
        }
    }
}

pub fn diagnose(samples: &Samples, model: &Model) -> Vec<Finding> {
    if have_levels(&samples.grids) {
        return Vec::from_iter(rigid(samples, model));
    }
    let misread = enlarged(samples).or_else(|| tiles::screenshot(samples));
    let unfit = tiles::atlas(samples).or_else(|| rigid(samples, model));
    [misread, unfit, side_view(samples)].into_iter().flatten().collect()
}

/// The finding that would best explain a failed run.
pub fn likely_cause(findings: &[Finding]) -> Option<String> {
    let explains = |defect| matches!(defect, Defect::Noisy | Defect::Rigid | Defect::Atlas);
    findings.iter().find(|finding| explains(finding.defect)).map(|finding| finding.message.clone())
}

/// What the values are called, in the plural.
pub fn nouns(kind: Kind) -> &'static str {
    match kind {
        Kind::Pixels => "colours",
        Kind::Characters => "characters",
        Kind::Tiles => "tiles",
    }
}

pub fn pattern_flag(learning: &Learning) -> String {
    format!("-n {}", spell_pattern(learning.shape()))
}

fn enlarged(samples: &Samples) -> Option<Finding> {
    if samples.codec.kind() != Kind::Pixels {
        return None;
    }
    let factor = cleaning::evident_enlargement(&samples.grids);
    let sizes = samples.grids.iter().map(|grid| grid.size());
    let shortest = sizes.map(|size| size.width.min(size.height)).min()? / factor;
    let pattern = samples.method.learning.width.max(samples.method.learning.height);
    (factor > 1 && shortest >= pattern).then(|| {
        let total = factor * samples.given.cleaning.downscale.map_or(1, usize::from);
        Finding {
            defect: Defect::Enlarged,
            message: format!(
                "the sample is enlarged {factor} times, and the output will not keep its grid of dots; use --downscale {total}, and --scale {total} for an output as large"
            ),
            edits: Some(Edits::default().set("downscale", total)),
        }
    })
}

fn side_view(samples: &Samples) -> Option<Finding> {
    let is_open = samples.given.pattern.is_none() && samples.intent.anchored.is_empty();
    (is_open && auto::is_side_view(&samples.grids, &samples.method.learning)).then(|| Finding {
        defect: Defect::SideView,
        message: "the sample looks like a side view, and its floor may come out at any height; use --ground to keep it at the bottom".into(),
        edits: Some(Edits::default().set("ground", true)),
    })
}

/// Only a pattern size that was asked for can be too large, but dead ends outlast any.
fn rigid(samples: &Samples, model: &Model) -> Option<Finding> {
    let (axes, nouns) = (samples.endless_axes(), nouns(samples.codec.kind()));
    let variety = model.variety(axes);
    let mut defect = Defect::Rigid;
    let cause = if variety.dead > 0.0
        && let Some(cause) = dead_ends(samples, model, nouns)
    {
        cause
    } else if variety.uniqueness >= COPYING_UNIQUENESS
        && !samples.are_rows()
        && samples.given.pattern.is_some()
    {
        if samples.codec.kind() == Kind::Pixels && samples.codec.len() > FEW_COLORS {
            defect = Defect::Noisy;
        }
        let percent = variety.uniqueness * 100.0;
        format!(
            "{percent:.0}% of its windows are unique, so the output can do little but repeat it"
        )
    } else {
        return None;
    };
    let more = format!(
        "draw more sample, in which the same {nouns} meet again and shapes end inside the edges"
    );
    let Learning { width, height, .. } = samples.method.learning;
    let can_choose =
        samples.given.pattern.is_some() && !samples.intent.is_classic && !samples.are_rows();
    let (remedy, edits) = match can_choose && width * height > 1 {
        true => (
            "leave out -n to have looser rules chosen".to_owned(),
            Some(Edits::default().set("n", "auto")),
        ),
        false => (more, None),
    };
    let flag = samples.method.pattern_flag();
    Some(Finding {
        defect,
        message: format!("the sample is too rigid for {flag}: {cause}; {remedy}"),
        edits,
    })
}

fn dead_ends(samples: &Samples, model: &Model, nouns: &str) -> Option<String> {
    let survivors = model.survivors(samples.endless_axes());
    let alive = (0..survivors.len()).filter(|&index| survivors[index]);
    let usable: AHashSet<u32> = alive.flat_map(|index| model.pattern(index)).collect();
    let values: AHashSet<u32> =
        samples.grids.iter().flat_map(|grid| grid.cells()).copied().collect();
    match (values.intersection(&usable).count(), values.len()) {
        (0, _) => Some("its patterns run into dead ends, so no large output exists".into()),
        (usable, values) if 2 * usable <= values => Some(format!(
            "away from the edges an output shows only {usable} of its {values} {nouns}, and comes out flat"
        )),
        _ => None,
    }
}
