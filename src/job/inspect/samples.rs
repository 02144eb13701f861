//! The report on samples.

use std::collections::BTreeMap;

use ahash::AHashSet;
use serde::Serialize;

use super::advice;
use super::learned::Learned;
use super::unending::Unending;
use crate::job::warnings::{self, Defect};
use crate::job::{naming, values};
use crate::model::Fit;

#[derive(Serialize)]
pub struct SamplesReport {
    status: &'static str,
    kind: &'static str,
    samples: Vec<SampleEntry>,
    rules: String,
    /// Why `auto` left the usual rules.
    reasons: Vec<String>,
    pattern_width: usize,
    pattern_height: usize,
    pattern_depth: usize,
    symmetry: String,
    periodic_input: String,
    values: Vec<ValueEntry>,
    patterns: usize,
    dead_ends: usize,
    unending: Option<Unending>,
    seams: BTreeMap<&'static str, SeamEntry>,
    diagnosis: Vec<FindingEntry>,
    warnings: Vec<String>,
    advice: Vec<String>,
}

#[derive(Serialize)]
struct SampleEntry {
    path: String,
    width: usize,
    height: usize,
    depth: usize,
}

#[derive(Serialize)]
struct ValueEntry {
    name: String,
    count: usize,
    usable: bool,
}

#[derive(Serialize)]
struct SeamEntry {
    wraps: bool,
    windows: usize,
    familiar: usize,
}

#[derive(Serialize)]
struct FindingEntry {
    kind: Defect,
    flags: Option<String>,
    message: String,
}

impl SamplesReport {
    pub fn new(learned: &Learned) -> Self {
        let (samples, legend) = (learned.samples, &learned.samples.codec);
        let files = samples.paths.iter().zip(&*samples.grids).map(|(path, grid)| SampleEntry {
            path: path.to_string_lossy().into(),
            width: grid.size().width,
            height: grid.size().height,
            depth: grid.size().depth,
        });
        let stranded: AHashSet<u32> = learned.dead_ends.stranded.iter().copied().collect();
        let values = samples.analysis.counts().iter().map(|&(value, count)| ValueEntry {
            name: legend.name(value),
            count,
            usable: !stranded.contains(&value),
        });
        let seams = learned.crossed_seams().map(|(axis, seam)| {
            (
                axis,
                SeamEntry { wraps: seam.wraps(), windows: seam.windows, familiar: seam.familiar },
            )
        });
        let findings = learned.findings.iter().map(|finding| FindingEntry {
            kind: finding.defect,
            flags: finding.edits.as_ref().map(ToString::to_string),
            message: finding.message.clone(),
        });
        let messages = learned.findings.iter().map(|finding| finding.message.clone());
        Self {
            status: "ok",
            kind: "samples",
            samples: files.collect(),
            rules: samples.flags(),
            reasons: samples
                .departure
                .iter()
                .flat_map(|departure| departure.reasons.clone())
                .collect(),
            pattern_width: samples.method.learning.width,
            pattern_height: samples.method.learning.height,
            pattern_depth: samples.method.learning.depth,
            symmetry: values::spell_symmetry(samples.method.learning.symmetry),
            periodic_input: values::spell_axes(samples.method.learning.periodic),
            values: values.collect(),
            patterns: learned.model.pattern_count(),
            dead_ends: learned.dead_ends.count,
            unending: Unending::find(learned),
            seams: seams.collect(),
            diagnosis: findings.collect(),
            warnings: legend.warnings().into_iter().chain(messages).collect(),
            advice: advice::tips(learned),
        }
    }

    pub fn to_text(&self, learned: &Learned) -> String {
        let samples = learned.samples;
        let mut lines = Vec::new();
        let mut line = |title: &str, fact: String| lines.push(format!("{title:12}{fact}"));
        for (path, grid) in samples.paths.iter().zip(&*samples.grids) {
            line("sample", format!("{} ({})", path.display(), grid.size()));
        }
        line("settings", samples.flags());
        if samples.given.pattern.is_none() {
            let why = match &self.reasons[..] {
                [] => "kept the usual rules".to_owned(),
                reasons => format!("left the usual rules, because {}", reasons.join(", and ")),
            };
            line("auto", why);
        }
        let cells = samples.analysis.cells();
        let shares = samples.analysis.counts().iter().map(|&(value, count)| {
            let percent = count as f64 * 100.0 / cells as f64;
            format!("{} ({percent:.1}%)", learned.name(value))
        });
        let nouns = warnings::nouns(samples.codec.kind());
        line(nouns, format!("{}: {}", samples.analysis.counts().len(), naming::list(shares)));
        let patterns = learned.model.pattern_count();
        let windows: f64 = (0..patterns).map(|index| learned.model.weight(index)).sum();
        let mean = windows / patterns as f64;
        line("patterns", format!("{patterns}, each seen {mean:.1} times on average"));
        let dead_ends = match learned.dead_ends.count {
            0 => "none".to_owned(),
            count => format!("{count} of the patterns can stand only near an output's edges"),
        };
        line("dead ends", dead_ends);
        if let Some(unending) = &self.unending {
            line("unending", unending.message.clone());
        }
        for (axis, seam) in learned.crossed_seams().filter(|_| samples.method.fit != Fit::Soft) {
            let periodic = samples.method.learning.periodic;
            let answer = if (axis == "x" && periodic.x) || (axis == "y" && periodic.y) {
                "wraps"
            } else {
                "does not wrap"
            };
            line(
                &format!("seam in {axis}"),
                format!(
                    "{answer}; {} of the {} windows across it occur elsewhere too",
                    seam.familiar, seam.windows
                ),
            );
        }
        for warning in &self.warnings {
            line("warning", warning.clone());
        }
        for tip in &self.advice {
            line("advice", tip.clone());
        }
        lines.join("\n")
    }
}
