//! Tells when a sample will give poor outputs, and what to change.

mod remedies;
mod seams;
mod trial;

pub use remedies::pattern_flag;
pub use seams::Seam;
pub use trial::Lesson;

use super::cleaning;
use super::samples::Samples;
use crate::Model;
use crate::formats::legend::Kind;
use remedies::Remedy;
use trial::Fault;

/// Art with no more colours than this is not helped by losing some.
const FEW_COLORS: usize = 4;

pub struct Finding {
    pub trouble: Trouble,
    /// The cause, and after a semicolon the remedy.
    pub message: String,
    /// The flags that the message recommends.
    pub flags: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Enlarged,
    Noisy,
    Rigid,
}

impl Trouble {
    /// The name in `--json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Enlarged => "enlarged",
            Self::Noisy => "noisy",
            Self::Rigid => "too_rigid",
        }
    }
}

pub fn lesson<'a>(samples: &'a Samples, model: &'a Model) -> Lesson<'a> {
    Lesson { grids: &samples.grids, learning: &samples.learning, model }
}

/// On a healthy sample this only counts; it generates when the counts look bad.
pub fn diagnose(samples: &Samples, model: &Model) -> Vec<Finding> {
    let findings = [enlarged(samples), stiff(samples, lesson(samples, model))];
    findings.into_iter().flatten().collect()
}

/// The finding that would best explain a failed run.
pub fn likely_cause(findings: &[Finding]) -> Option<String> {
    let stiffness = findings.iter().find(|f| f.trouble != Trouble::Enlarged);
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
    if samples.legend.kind() != Kind::Pixels {
        return None;
    }
    let factor = cleaning::enlargement(&samples.grids);
    let sizes = samples.grids.iter().map(|grid| grid.size());
    let shortest = sizes.map(|size| size.width.min(size.height)).min()? / factor;
    let pattern = samples.learning.width.max(samples.learning.height);
    // A tiny motif in strokes two pixels wide is more likely drawn so than enlarged.
    let smallest = if factor == 2 { 5 } else { 3 };
    (factor > 1 && shortest >= pattern.max(smallest)).then(|| {
        let total = factor * samples.flags.cleaning.downscale.map_or(1, usize::from);
        Finding {
            trouble: Trouble::Enlarged,
            message: format!(
                "the sample is enlarged {factor} times, so patterns see little more than one of its dots; use --downscale {total}, and --scale {total} for an output as large"
            ),
            flags: Some(format!("--downscale {total}")),
        }
    })
}

fn stiff(samples: &Samples, lesson: Lesson) -> Option<Finding> {
    let colors = (lesson.is_mostly_unique() && samples.legend.kind() == Kind::Pixels)
        .then(|| samples.legend.palette())
        .flatten()
        .map(|palette| palette.colors)
        .filter(|colors| colors.len() > FEW_COLORS);
    let Some(colors) = colors else {
        return Some(rigid(samples, lesson.fault()?));
    };
    if remedies::colors_under_noise(&colors, &samples.grids).is_none() {
        lesson.fault()?;
    }
    let (flags, remedy) = match remedies::fewer_colors(&colors, samples) {
        Some(count) => (format!("--colors {count}"), "reduce them with"),
        None => ("--colors 4 -n 2".to_owned(), "try fewer and a smaller pattern, such as"),
    };
    let uniqueness = lesson.uniqueness();
    Some(Finding {
        trouble: Trouble::Noisy,
        message: format!(
            "{} unique ({:.0}%) among the sample's {} colours, so the output can do little but repeat it; {remedy} {flags}",
            if uniqueness >= 0.9 { "nearly every window is" } else { "most windows are" },
            uniqueness * 100.0,
            colors.len(),
        ),
        flags: Some(flags),
    })
}

fn rigid(samples: &Samples, fault: Fault) -> Finding {
    let nouns = nouns(samples.legend.kind());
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
    let remedies = remedies::loosen(samples);
    let options = remedies.iter().map(|Remedy { flags, outcome, .. }| {
        format!(
            "{flags} (a trial showed {} of {} {nouns} and was {:.0}% copied)",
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
        trouble: Trouble::Rigid,
        message: format!(
            "the sample is too rigid for {}: {cause}; {remedy}",
            pattern_flag(&samples.learning)
        ),
        flags: remedies.into_iter().next().map(|remedy| remedy.flags),
    }
}
