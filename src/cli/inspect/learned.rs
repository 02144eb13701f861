//! What samples teach.

use std::cmp::Reverse;

use ahash::AHashSet;
use anyhow::Result;
use serde_json::{Value, json};

use super::advice;
use crate::cli::diagnosis::{self, Finding, Seam};
use crate::cli::flags::values;
use crate::cli::samples::Samples;
use crate::cli::{naming, terms};
use crate::formats::legend::Kind;
use crate::{Axes, Grid, Model, Size};

pub struct Learned<'a> {
    pub samples: &'a Samples,
    pub model: Model,
    /// For each pattern, whether it can stand deep inside an output.
    pub survivors: Vec<bool>,
    /// The values with their cell counts, commonest first.
    pub values: Vec<(u32, usize)>,
    /// The values that only dead ends hold.
    pub stranded: Vec<u32>,
    /// In x and in y.
    pub seams: [Seam; 2],
    pub findings: Vec<Finding>,
}

impl<'a> Learned<'a> {
    pub fn new(samples: &'a Samples) -> Result<Self> {
        let model = samples.learn(&terms::FLAGS)?;
        let survivors = diagnosis::lesson(samples, &model).survivors();
        let mut counts = vec![0; samples.legend.len()];
        for &value in samples.grids.iter().flat_map(Grid::cells) {
            counts[value as usize] += 1;
        }
        let mut values: Vec<(u32, usize)> = (0..).zip(counts).filter(|&(_, n)| n > 0).collect();
        values.sort_by_key(|&(_, count)| Reverse(count));
        let alive = (0..survivors.len()).filter(|&index| survivors[index]);
        let usable: AHashSet<u32> = alive.flat_map(|index| model.pattern(index)).collect();
        let stranded = values.iter().map(|&(value, _)| value);
        Ok(Self {
            stranded: stranded.filter(|value| !usable.contains(value)).collect(),
            seams: seams(samples),
            findings: diagnosis::diagnose(samples, &model),
            samples,
            model,
            survivors,
            values,
        })
    }

    pub fn shape(&self) -> Size {
        Size::new(self.samples.learning.width, self.samples.learning.height)
    }

    pub fn dead_ends(&self) -> usize {
        self.survivors.iter().filter(|&&alive| !alive).count()
    }

    /// A value's name, in quotes if it could be taken for punctuation.
    pub fn name(&self, value: u32) -> String {
        let name = self.samples.legend.name(value);
        if self.samples.legend.kind() == Kind::Characters || name.is_empty() {
            format!("'{name}'")
        } else {
            name
        }
    }

    fn crossed_seams(&self) -> impl Iterator<Item = (&'static str, Seam)> {
        (["x", "y"].into_iter().zip(self.seams)).filter(|(_, seam)| seam.windows > 0)
    }

    fn warnings(&self) -> Vec<String> {
        let findings = self.findings.iter().map(|finding| finding.message.clone());
        self.samples.legend.warnings().into_iter().chain(findings).collect()
    }

    pub fn to_text(&self) -> String {
        let samples = self.samples;
        let mut lines = Vec::new();
        let mut line = |title: &str, fact: String| lines.push(format!("{title:12}{fact}"));
        for (path, grid) in samples.paths.iter().zip(&samples.grids) {
            line("sample", format!("{} ({})", path.display(), grid.size()));
        }
        line("settings", samples.settings());
        let cells: usize = self.values.iter().map(|&(_, count)| count).sum();
        let shares = self.values.iter().map(|&(value, count)| {
            let percent = count as f64 * 100.0 / cells as f64;
            format!("{} ({percent:.1}%)", self.name(value))
        });
        let nouns = diagnosis::nouns(samples.legend.kind());
        line(nouns, format!("{}: {}", self.values.len(), naming::list(shares)));
        let patterns = self.model.pattern_count();
        let windows: f64 = (0..patterns).map(|index| self.model.weight(index)).sum();
        let mean = windows / patterns as f64;
        line("patterns", format!("{patterns}, each seen {mean:.1} times on average"));
        let dead_ends = match self.dead_ends() {
            0 => "none".to_owned(),
            count => format!("{count} of the patterns can stand only near an output's edges"),
        };
        line("dead ends", dead_ends);
        for (axis, seam) in self.crossed_seams() {
            let answer = if seam.wraps() { "yes" } else { "no" };
            line(
                &format!("wraps in {axis}"),
                format!(
                    "{answer}: {} of the {} windows across the seam occur elsewhere too",
                    seam.familiar, seam.windows
                ),
            );
        }
        for warning in self.warnings() {
            line("warning", warning);
        }
        for tip in advice::tips(self) {
            line("advice", tip);
        }
        lines.join("\n")
    }

    pub fn to_json(&self) -> Value {
        let (samples, legend) = (self.samples, &self.samples.legend);
        let files = samples.paths.iter().zip(&samples.grids).map(|(path, grid)| {
            let Size { width, height, .. } = grid.size();
            json!({ "path": path.to_string_lossy(), "width": width, "height": height })
        });
        let stranded: AHashSet<u32> = self.stranded.iter().copied().collect();
        let values = self.values.iter().map(|&(value, count)| {
            let usable = !stranded.contains(&value);
            json!({ "name": legend.name(value), "count": count, "usable": usable })
        });
        let seams = self.crossed_seams().map(|(axis, seam)| {
            let facts = json!({
                "wraps": seam.wraps(),
                "windows": seam.windows,
                "familiar": seam.familiar,
            });
            (axis, facts)
        });
        let findings = self.findings.iter().map(|finding| {
            json!({
                "kind": finding.trouble.name(),
                "flags": finding.flags,
                "message": finding.message,
            })
        });
        json!({
            "status": "ok",
            "kind": "samples",
            "samples": Value::from_iter(files),
            "pattern_width": samples.learning.width,
            "pattern_height": samples.learning.height,
            "symmetry": values::spell_symmetry(samples.learning.symmetry),
            "periodic_input": values::spell_axes(samples.learning.periodic),
            "values": Value::from_iter(values),
            "patterns": self.model.pattern_count(),
            "dead_ends": self.dead_ends(),
            "seams": Value::from_iter(seams),
            "diagnosis": Value::from_iter(findings),
            "warnings": self.warnings(),
            "advice": advice::tips(self),
        })
    }
}

/// Single cells cross no seam, so pairs stand in for them.
fn seams(samples: &Samples) -> [Seam; 2] {
    let shape = Size::new(samples.learning.width, samples.learning.height);
    [(Axes::X, Size::new(2, 1)), (Axes::Y, Size::new(1, 2))].map(|(axes, pair)| {
        let shape = if shape.cells() == 1 { pair } else { shape };
        Seam::measure(&samples.grids, &samples.learning, shape, axes)
    })
}
