//! Chooses the learning settings that the user left open.
//!
//! The usual rules stay wherever they can give varied outputs that look like the samples. The choice
//! follows from the [`Analysis`] alone, so it is the same for every seed, size and machine.

mod chooser;
mod thresholds;
mod usual;

use anyhow::{Result, ensure};

use super::analysis::Analysis;
use super::diagnostic::Diagnostic;
use super::settings::{LearningSettings, Settings};
use super::values;
use crate::formats::codec::Codec;
use crate::learning::Learning;
use crate::model::Fit;
use crate::options::Edge;
use chooser::Chooser;
use thresholds::USUAL_LIKENESS;

/// What the choice depends on, besides the samples and the learning settings.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    pub anchored: Vec<Edge>,
    pub is_classic: bool,
    pub has_sketch: bool,
    /// Whether the job leaves it open where a level's floor goes.
    pub may_ground: bool,
    /// Whether the bottom is anchored only because the samples are a level.
    pub is_auto_grounded: bool,
}

impl Intent {
    pub fn of(Settings { learning, solving, steering, .. }: &Settings) -> Self {
        let (mut anchored, is_classic) = (steering.anchored_edges(), solving.classic);
        if steering.jump.is_some() && !anchored.contains(&Edge::Bottom) {
            anchored.push(Edge::Bottom);
        }
        let is_placed = !anchored.is_empty()
            || !steering.border.is_empty()
            || steering.mask.is_some()
            || steering.template_at.is_some();
        let is_endless = solving.periodic.y || solving.chunk.is_some();
        let may_ground = learning.pattern.is_none() && !is_classic && !is_placed && !is_endless;
        Self {
            anchored,
            is_classic,
            has_sketch: steering.sketch.is_some(),
            may_ground,
            is_auto_grounded: false,
        }
    }
}

/// How samples are learned.
#[derive(Clone, Debug, PartialEq)]
pub struct Method {
    pub learning: Learning,
    pub fit: Fit,
    /// With 0 there is no draft.
    pub likeness: u8,
}

impl Method {
    pub fn pattern_flag(&self) -> String {
        match self.fit {
            Fit::Windows => {
                format!("-n {}", values::spell_pattern(self.learning.shape()))
            }
            loose => format!("-n {}", values::name_of(&values::LOOSE_FITS, loose)),
        }
    }

    pub fn flags(&self) -> String {
        self.flag_list().join(" ")
    }

    fn flag_list(&self) -> Vec<String> {
        let Learning { symmetry, periodic, .. } = self.learning;
        let is_exact = self.fit == Fit::Windows;
        let mut flags = vec![
            if is_exact { format!("-n {}", self.learning.shape()) } else { self.pattern_flag() },
            format!("--symmetry {}", values::spell_symmetry(symmetry)),
            format!("--periodic-input={}", values::spell_axes(periodic)),
        ];
        if self.likeness > 0 || !is_exact {
            flags.push(format!("--likeness {}", self.likeness));
        }
        flags
    }
}

/// How and why `auto` left the usual rules.
pub struct Departure {
    pub usual: Method,
    /// The main change, as flags: the new `-n` if there is one, or else all that differ.
    pub change: String,
    /// Each is a clause that can follow "because".
    pub reasons: Vec<String>,
}

impl Departure {
    fn new(usual: Method, chosen: &Method, reasons: Vec<String>) -> Self {
        let mut changed = chosen.flag_list();
        changed.retain(|flag| !usual.flag_list().contains(flag));
        let has_new_pattern = chosen.pattern_flag() != usual.pattern_flag();
        let change = if has_new_pattern { chosen.pattern_flag() } else { changed.join(" ") };
        Self { usual, change, reasons }
    }

    pub fn note(&self) -> String {
        format!("chose {}, because {}", self.change, self.reasons.join(", and "))
    }
}

pub fn choose(
    codec: &mut dyn Codec,
    analysis: &Analysis,
    given: &LearningSettings,
    intent: &Intent,
) -> Result<(Method, Option<Departure>)> {
    let is_loose = given.fit != Fit::Windows;
    let can_draft = !analysis.has_levels();
    let likeness =
        given.likeness.or(((is_loose && can_draft) || intent.has_sketch).then_some(USUAL_LIKENESS));
    ensure!(
        can_draft || !(intent.has_sketch || (given.fit == Fit::Soft && likeness > Some(0))),
        Diagnostic::usage(
            "a layered sample takes no --sketch, and no --likeness with -n soft; leave them out"
        )
    );
    ensure!(
        !intent.has_sketch || likeness != Some(0),
        Diagnostic::usage(
            "--sketch guides the draft, and --likeness 0 turns that off; leave one out"
        )
    );
    ensure!(
        !intent.is_classic || likeness.unwrap_or(0) == 0,
        Diagnostic::usage(
            "--classic follows no draft; leave it out, or give --likeness 0 and no --sketch"
        )
    );
    let mut chooser =
        Chooser { codec, analysis, intent, settings: given.clone(), reasons: Vec::new() };
    if is_loose {
        chooser.loosen(given.fit);
    }
    let usual = chooser.method(likeness)?;
    let room = analysis.smallest();
    let is_too_small = room.width < usual.learning.width || room.height < usual.learning.height;
    if given.pattern.is_some() || intent.is_classic || analysis.are_rows() || is_too_small {
        return Ok((usual, None));
    }
    let needs_draft = chooser.adapt(&usual.learning, given)?;
    let method = chooser.method(likeness.or(needs_draft.then_some(USUAL_LIKENESS)))?;
    let departs = method != usual || intent.is_auto_grounded;
    let mut departure = departs.then(|| Departure::new(usual, &method, chooser.reasons));
    if let Some(departure) = departure.as_mut().filter(|_| intent.is_auto_grounded) {
        departure.change = format!("{} --ground", departure.change).trim_start().into();
        departure.reasons.insert(0, "the sample is a side view".into());
    }
    Ok((method, departure))
}
