//! Tells when a sample will give poor outputs, and what to change.

mod remedies;
mod seams;
mod trial;

pub use remedies::pattern_flag;
pub use seams::Seam;
pub use trial::Candidate;

use super::cleaning;
use super::diagnostic::Diagnostic;
use super::remedy::{Edits, Remedy};
use super::samples::Samples;
use crate::formats::legend::Kind;
use crate::formats::stop::Stop;
use crate::model::Model;
use remedies::Loosening;
use trial::Fault;

/// Art with no more colours than this is not helped by losing some.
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
}

impl Defect {
    /// The name in `--json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Enlarged => "enlarged",
            Self::Noisy => "noisy",
            Self::Rigid => "too_rigid",
        }
    }
}

pub fn candidate<'a>(samples: &'a Samples, model: &'a Model) -> Candidate<'a> {
    Candidate { grids: &samples.grids, learning: &samples.learning, model }
}

/// On a healthy sample this only counts; it generates when the counts look bad.
pub fn diagnose(samples: &Samples, model: &Model, stop: &Stop) -> Vec<Finding> {
    let findings = [enlarged(samples), stiff(samples, candidate(samples, model), stop)];
    findings.into_iter().flatten().collect()
}

/// The finding that would best explain a failed run.
pub fn likely_cause(findings: &[Finding]) -> Option<String> {
    let stiffness = findings.iter().find(|f| f.defect != Defect::Enlarged);
    stiffness.map(|finding| finding.message.clone())
}

/// What the values are called, in the plural.
pub fn nouns(kind: Kind) -> &'static str {
    match kind {
        Kind::Pixels => "colours",
        Kind::Characters => "characters",
        Kind::Tiles => "tiles",
    }
}

fn enlarged(samples: &Samples) -> Option<Finding> {
    if samples.codec.kind() != Kind::Pixels {
        return None;
    }
    let factor = cleaning::enlargement(&samples.grids);
    let sizes = samples.grids.iter().map(|grid| grid.size());
    let shortest = sizes.map(|size| size.width.min(size.height)).min()? / factor;
    let pattern = samples.learning.width.max(samples.learning.height);
    // A tiny motif in strokes two pixels wide is more likely drawn so than enlarged.
    let smallest = if factor == 2 { 5 } else { 3 };
    (factor > 1 && shortest >= pattern.max(smallest)).then(|| {
        let total = factor * samples.given.cleaning.downscale.map_or(1, usize::from);
        Finding {
            defect: Defect::Enlarged,
            message: format!(
                "the sample is enlarged {factor} times, so patterns see little more than one of its dots; use --downscale {total}, and --scale {total} for an output as large"
            ),
            edits: Some(Edits::default().set("downscale", total)),
        }
    })
}

fn stiff(samples: &Samples, candidate: Candidate, stop: &Stop) -> Option<Finding> {
    let colors = (candidate.is_mostly_unique() && samples.codec.kind() == Kind::Pixels)
        .then(|| samples.codec.palette())
        .flatten()
        .map(|palette| palette.colors)
        .filter(|colors| colors.len() > FEW_COLORS);
    let Some(colors) = colors else {
        return Some(rigid(samples, candidate.fault(stop)?, stop));
    };
    if remedies::colors_under_noise(&colors, &samples.grids).is_none() {
        candidate.fault(stop)?;
    }
    let (edits, remedy) = match remedies::fewer_colors(&colors, samples, stop) {
        Some(count) => (Edits::default().set("colors", count), "reduce them with"),
        None => (
            Edits::default().set("colors", 4).set("n", 2),
            "try fewer and a smaller pattern, such as",
        ),
    };
    let uniqueness = candidate.uniqueness();
    Some(Finding {
        defect: Defect::Noisy,
        message: format!(
            "{} unique ({:.0}%) among the sample's {} colours, so the output can do little but repeat it; {remedy} {edits}",
            if uniqueness >= 0.9 { "nearly every window is" } else { "most windows are" },
            uniqueness * 100.0,
            colors.len(),
        ),
        edits: Some(edits),
    })
}

fn rigid(samples: &Samples, fault: Fault, stop: &Stop) -> Finding {
    let nouns = nouns(samples.codec.kind());
    let cause = match fault {
        Fault::NoOutput => "its patterns run into dead ends, so no large output exists".to_owned(),
        Fault::Flat { usable, values } => format!(
            "away from the edges an output shows only {usable} of its {values} {nouns}, and comes out flat"
        ),
        Fault::Copy => {
            "nearly every window is unique, so the output can do little but repeat it".to_owned()
        }
        Fault::Stuck => {
            "its patterns fit together in so few ways that a trial found no output".to_owned()
        }
    };
    let more = format!(
        "draw more sample, in which the same {nouns} meet again and shapes end inside the edges"
    );
    let remedies = remedies::loosen(samples, stop);
    let options = remedies.iter().map(|Loosening { edits, outcome, .. }| {
        format!(
            "{edits} (a trial showed {} of {} {nouns} and was {:.0}% copied)",
            outcome.shown,
            outcome.values,
            outcome.copied * 100.0
        )
    });
    let remedy = match options.collect::<Vec<_>>().join(", or with fewer layers ") {
        none if none.is_empty() => format!("no smaller -n helps, so {more}"),
        options => format!("the best that it allows is {options}, or else {more}"),
    };
    Finding {
        defect: Defect::Rigid,
        message: format!(
            "the sample is too rigid for {}: {cause}; {remedy}",
            pattern_flag(&samples.learning)
        ),
        edits: remedies.into_iter().next().map(|remedy| remedy.edits),
    }
}
