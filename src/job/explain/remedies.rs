//! What to try after a failure, the likeliest help first.

use ahash::AHashSet;

use super::request::Request;
use crate::error::{Cause, Failure};
use crate::formats::values::Kind;
use crate::grid::Axes;
use crate::job::input::source::Source;
use crate::job::remedy::{Edits, Remedy};
use crate::job::steering::{self, connect};
use crate::job::terms::Terms;
use crate::job::values;
use crate::learning::{Learning, Symmetry};
use crate::options::Constraint;

pub fn suggest(request: &Request, failure: &Failure, is_proved: bool) -> Vec<Remedy> {
    let Terms { size, seed, wrapping_output, .. } = request.terms;
    let is_graph = request.source.graph().is_some();
    let or_smaller = if is_graph { String::new() } else { format!(", or a smaller {size}") };
    let next_seed = Edits::default().set("seed", request.options.seed.wrapping_add(1));
    let another_seed =
        (!is_proved).then(|| Remedy::new(format!("another {seed}{or_smaller}"), next_seed));
    let blamed =
        request.blamed(failure).flat_map(|blamed| steering::remedies(request, failure, blamed));
    let mut remedies = Vec::new();
    match failure.cause {
        Cause::Blank => {
            if !failure.constraints.is_empty() {
                remedies.push(Remedy::advice(
                    "fixing fewer cells, or only shapes that the sample shows: the rules may have no way to close a larger one",
                ));
            }
            if request.options.periodic != Axes::NONE {
                let edits = Edits::default().remove("periodic").remove("repeat-preview");
                remedies.push(Remedy::new(format!("leaving out {wrapping_output}"), edits));
            }
            remedies.extend(looser_rules(request));
        }
        Cause::Timeout => remedies.push(Remedy::more_time(
            format!("a longer --timeout{or_smaller}"),
            request.settings.solving.timeout.unwrap_or_default(),
        )),
        _ if is_graph => {
            remedies.extend(another_seed.into_iter().chain(blamed));
            remedies.push(Remedy::advice("more tiles or connections, or fewer edges"));
        }
        Cause::Clash => remedies
            .push(Remedy::advice("removing one of these flags, or making them agree on that cell")),
        Cause::Disconnected { .. } => {
            remedies.extend(connect::ADVICE_FOR_CELLS.map(Remedy::advice))
        }
        Cause::NoWrappingTile => {
            let edits = Edits::default().remove("chunk");
            remedies.push(Remedy::new("one large output instead of --chunk", edits));
            remedies.extend(looser_rules(request));
        }
        Cause::Contradiction | Cause::WorkBudget => {
            remedies.extend(another_seed.into_iter().chain(blamed));
            if failure.constraints.is_empty() && request.options.periodic != Axes::NONE {
                remedies.push(Remedy::new(
                    format!("leaving out {wrapping_output}, or a {size} that the pattern's repeat divides evenly"),
                    Edits::default().remove("periodic").remove("repeat-preview"),
                ));
            }
            remedies.extend(looser_rules(request));
        }
        // All other causes are those of a goal.
        _ => remedies.extend(blamed),
    }
    let mut seen = AHashSet::new();
    remedies.retain(|remedy| seen.insert(remedy.to_string()));
    remedies
}

fn looser_rules(request: &Request) -> [Remedy; 2] {
    let Source::Samples(samples) = request.source else {
        return [
            "adding a tile that fits there, or more connections",
            "`wavetile inspect` on the tile set, to see what fits each face",
        ]
        .map(Remedy::advice);
    };
    let sample = "a sample that shows this case";
    let (texts, edits): (Vec<_>, Vec<_>) =
        looser_settings(request, &samples.method.learning).unzip();
    [
        edits.into_iter().next().map_or(Remedy::advice(sample), |first| {
            Remedy::new(format!("looser rules: {}, or {sample}", texts.join(", ")), first)
        }),
        Remedy::advice("`wavetile inspect` on the sample, to see its dead ends"),
    ]
}

/// The learning settings that are not yet as loose as this job allows, each with its next step.
fn looser_settings(
    request: &Request,
    learning: &Learning,
) -> impl Iterator<Item = (String, Edits)> {
    let Terms { pattern_size, symmetry, wrapping_input, .. } = request.terms;
    let Learning { width, height, depth, periodic, .. } = *learning;
    let allows = |symmetry| request.source.codec().check_symmetry(symmetry).is_ok();
    let is_anchor = |constraint: &Constraint| matches!(constraint, Constraint::Anchor(_));
    let can_turn = width == height
        && !request.options.constraints.iter().any(is_anchor)
        && allows(Symmetry::ALL);
    let more_symmetry = match learning.symmetry {
        Symmetry::NONE => allows(Symmetry::MIRROR).then_some("mirror"),
        Symmetry::ALL => None,
        _ => can_turn.then_some("all"),
    };
    let wraps = periodic.x && (periodic.y || request.options.size.height == 1);
    let shorter = width.max(height).max(depth) - 1;
    let smaller = values::spell_pattern(crate::grid::Size::layered(
        width.min(shorter),
        height.min(shorter),
        depth.min(shorter),
    ));
    let set = |key, value: &str| Edits::default().set(key, value);
    let settings = [
        (shorter > 0).then(|| (format!("a smaller {pattern_size}"), set("n", &smaller))),
        (shorter == 0 && request.source.codec().kind() == Kind::Pixels)
            .then(|| ("-n soft".to_owned(), set("n", "soft"))),
        more_symmetry.map(|more| (format!("more {symmetry}"), set("symmetry", more))),
        (!wraps).then(|| (wrapping_input.to_string(), set("periodic-input", "xy"))),
    ];
    settings.into_iter().flatten()
}
