//! The report on samples.

use ahash::AHashSet;
use serde_json::{Map, Value, json};

use super::advice;
use super::learned::Learned;
use crate::formats::list_some;
use crate::grid::Size;
use crate::job::{naming, values, warnings};
use crate::model::Fit;

pub fn to_json(learned: &Learned) -> Value {
    let (samples, learning) = (learned.samples, &learned.samples.method.learning);
    let files = samples.paths.iter().zip(&*samples.grids).map(|(path, grid)| {
        let Size { width, height, depth } = grid.size();
        json!({ "path": path.to_string_lossy(), "width": width, "height": height, "depth": depth })
    });
    let stranded: AHashSet<u32> = learned.dead_ends.stranded.iter().copied().collect();
    let values = samples.analysis.counts().iter().map(|&(value, count)| {
        let usable = !stranded.contains(&value);
        json!({ "name": samples.codec.name(value), "count": count, "usable": usable })
    });
    let seams = learned.crossed_seams().map(|(axis, seam)| {
        let entry =
            json!({ "wraps": seam.wraps(), "windows": seam.windows, "familiar": seam.familiar });
        (axis.to_owned(), entry)
    });
    let findings = learned.findings.iter().map(|finding| {
        let flags = finding.edits.as_ref().map(ToString::to_string);
        json!({ "kind": finding.defect, "flags": flags, "message": finding.message })
    });
    json!({
        "status": "ok",
        "kind": "samples",
        "samples": Vec::from_iter(files),
        "rules": samples.flags(),
        "reasons": reasons(learned),
        "pattern_width": learning.width,
        "pattern_height": learning.height,
        "pattern_depth": learning.depth,
        "symmetry": values::spell_symmetry(learning.symmetry),
        "periodic_input": values::spell_axes(learning.periodic),
        "values": Vec::from_iter(values),
        "patterns": learned.model.pattern_count(),
        "dead_ends": learned.dead_ends.count,
        "unending": unending_shape(learned),
        "seams": Map::from_iter(seams),
        "diagnosis": Vec::from_iter(findings),
        "warnings": all_warnings(learned),
        "advice": advice::tips(learned),
    })
}

pub fn to_text(learned: &Learned) -> String {
    let samples = learned.samples;
    let mut lines = Vec::new();
    let mut line = |title: &str, fact: String| lines.push(format!("{title:12}{fact}"));
    for (path, grid) in samples.paths.iter().zip(&*samples.grids) {
        line("sample", format!("{} ({})", path.display(), grid.size()));
    }
    line("settings", samples.flags());
    if samples.given.pattern.is_none() {
        let why = match reasons(learned) {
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
    if let Some(shape) = unending_shape(learned) {
        line("unending", shape.message);
    }
    for (axis, seam) in learned.crossed_seams().filter(|_| samples.method.fit != Fit::Soft) {
        let periodic = samples.method.learning.periodic;
        let wraps = if axis == "x" { periodic.x } else { periodic.y };
        let answer = if wraps { "wraps" } else { "does not wrap" };
        let evidence = format!("{} of the {} windows across it", seam.familiar, seam.windows);
        line(&format!("seam in {axis}"), format!("{answer}; {evidence} occur elsewhere too"));
    }
    all_warnings(learned).into_iter().for_each(|warning| line("warning", warning));
    advice::tips(learned).into_iter().for_each(|tip| line("advice", tip));
    lines.join("\n")
}

/// Why `auto` left the usual rules.
fn reasons<'a>(learned: &Learned<'a>) -> &'a [String] {
    learned.samples.departure.as_ref().map_or(&[], |departure| &departure.reasons)
}

fn all_warnings(learned: &Learned) -> Vec<String> {
    let findings = learned.findings.iter().map(|finding| finding.message.clone());
    learned.samples.codec.warnings().into_iter().chain(findings).collect()
}

/// A shape that can start but never end, because the sample's edge cuts it off.
#[derive(serde::Serialize)]
struct UnendingShape {
    patterns: usize,
    /// The values in those patterns, apart from the most common value of the samples.
    values: Vec<String>,
    message: String,
}

fn unending_shape(learned: &Learned) -> Option<UnendingShape> {
    let samples = learned.samples;
    let shape = samples.analysis.unending_shape(learned.model, &samples.method.learning)?;
    let message = format!(
        "a shape of {} can start but never end, as at {} of {}; draw it once whole, inside the edges",
        list_some(shape.values.iter().map(|&value| learned.name(value))),
        shape.at,
        samples.paths[shape.sample].display()
    );
    let values = shape.values.into_iter().map(|value| samples.codec.name(value)).collect();
    Some(UnendingShape { patterns: shape.patterns, values, message })
}
