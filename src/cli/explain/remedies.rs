//! What to try after a failure, the likeliest help first.

use super::Request;
use crate::cli::pipeline::Origin;
use crate::cli::terms::Terms;
use crate::formats::legend::Kind;
use crate::{Axes, Cause, Constraint, Failure, Grid, Learning, Symmetry};

pub fn suggest(request: &Request, failure: &Failure, is_proved: bool) -> Vec<String> {
    let Terms { size, seed, wrapping_output, .. } = request.terms;
    let mut remedies: Vec<String> = Vec::new();
    let mut add = |remedy: &str| {
        if !remedies.iter().any(|earlier| earlier == remedy) {
            remedies.push(remedy.to_owned());
        }
    };
    let loosenings =
        request.blamed(failure).flat_map(|constraint| loosening(request, failure, constraint));
    match failure.cause {
        Cause::Clash => add("removing one of these flags, or making them agree on that cell"),
        Cause::Disconnected { .. } => {
            add("opening a gap between the two cells, or moving one of them");
            add("another --connect for each value that can be walked through, such as a door");
        }
        Cause::Count { .. } => {
            let is_ban = |constraint: &Constraint| matches!(constraint, Constraint::Weight { .. });
            if request.blamed(failure).any(is_ban) {
                add(SMALL_WEIGHT);
            }
            add("a wider range in --count, or another --size");
        }
        Cause::NoWrappingTile => {
            add("one large output instead of --chunk");
            looser_rules(request).iter().for_each(|remedy| add(remedy));
        }
        Cause::Timeout => add(&format!("a longer --timeout, or a smaller {size}")),
        Cause::Contradiction | Cause::WorkBudget => {
            if !is_proved {
                add(&format!("another {seed}, or a smaller {size}"));
            }
            loosenings.for_each(|remedy| add(&remedy));
            if failure.constraints.is_empty() && request.options.periodic != Axes::NONE {
                add(&format!(
                    "leaving out {wrapping_output}, or a {size} that the pattern's repeat divides evenly"
                ));
            }
            looser_rules(request).iter().for_each(|remedy| add(remedy));
        }
    }
    remedies
}

const SMALL_WEIGHT: &str = "a small --weight, such as 0.01, instead of 0";

fn loosening(request: &Request, failure: &Failure, constraint: &Constraint) -> Vec<String> {
    let is_alone = || {
        let kind = std::mem::discriminant(constraint);
        request.blamed(failure).filter(|&other| std::mem::discriminant(other) == kind).count() == 1
    };
    let remedy = match constraint {
        Constraint::Anchor(_) => {
            let fewer = if is_alone() { "leaving that out" } else { "anchoring fewer edges" };
            return vec![format!("{fewer}, or a {} nearer the sample's", request.terms.size)];
        }
        Constraint::Template(cells) => return freer_template(request, cells),
        Constraint::Border(_) => "a --border value that can run all round a map, corners included",
        Constraint::Pin { .. } if is_alone() => "moving the pin, or pinning another value",
        Constraint::Pin { .. } => "moving the pins further from each other and from the edges",
        Constraint::Mask { .. } => "a smoother or wider --mask around that cell",
        Constraint::Allow { .. } => {
            "more --allow values, or wider areas in the layout around that cell"
        }
        Constraint::Weight { .. } => SMALL_WEIGHT,
        Constraint::Connect(_) => "more values in --connect",
        Constraint::Count { .. } => "a wider range in --count",
        Constraint::MaxRepeats { .. } => return Vec::new(),
    };
    vec![remedy.to_owned()]
}

fn freer_template(request: &Request, cells: &Grid<Option<u32>>) -> Vec<String> {
    let mut remedies = vec!["erasing more of the template around that cell"];
    let corners = [cells.cells().first(), cells.cells().last()];
    if corners.contains(&Some(&None)) {
        remedies.push(
            "cropping a few cells off each side of a template that is extended: an edge can cut shapes so that they cannot go on",
        );
    }
    if request.legend.kind() == Kind::Pixels {
        remedies.push("a template made without --scale, if this one is enlarged");
    }
    remedies.into_iter().map(String::from).collect()
}

fn looser_rules(request: &Request) -> [String; 2] {
    match request.origin {
        Origin::Samples { learning, .. } => {
            let sample = "a sample that shows this case";
            [
                match looser_settings(request, learning).join(", ") {
                    settings if settings.is_empty() => sample.to_owned(),
                    settings => format!("looser rules: {settings}, or {sample}"),
                },
                "`wavetile inspect` on the sample, to see its dead ends".into(),
            ]
        }
        Origin::Tiles(_) => [
            "adding a tile that fits there, or more connections".into(),
            "`wavetile inspect` on the tile set, to see what fits each face".into(),
        ],
    }
}

/// The learning settings that are not yet as loose as this job allows.
fn looser_settings(request: &Request, learning: &Learning) -> Vec<String> {
    let Terms { pattern_size, symmetry, wrapping_input, .. } = request.terms;
    let Learning { width, height, periodic, .. } = *learning;
    let is_anchor = |constraint: &Constraint| matches!(constraint, Constraint::Anchor(_));
    let can_turn = width == height
        && !request.options.constraints.iter().any(is_anchor)
        && request.legend.check_symmetry(Symmetry::ALL).is_ok();
    let has_more_symmetry = match learning.symmetry {
        Symmetry::NONE => request.legend.check_symmetry(Symmetry::MIRROR).is_ok(),
        Symmetry::ALL => false,
        _ => can_turn,
    };
    let wraps = periodic.x && (periodic.y || request.options.size.height == 1);
    let settings = [
        (width * height > 1).then(|| format!("a smaller {pattern_size}")),
        has_more_symmetry.then(|| format!("more {symmetry}")),
        (!wraps).then(|| wrapping_input.to_string()),
    ];
    settings.into_iter().flatten().collect()
}
