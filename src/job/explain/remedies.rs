//! What to try after a failure, the likeliest help first.

use super::request::Request;
use crate::error::{Cause, Failure};
use crate::formats::values::Kind;
use crate::grid::{Axes, Grid};
use crate::job::input::source::Source;
use crate::job::remedy::{Edits, Remedy};
use crate::job::terms::Terms;
use crate::job::values;
use crate::learning::{Learning, Symmetry};
use crate::options::Constraint;

const SMALL_WEIGHT: f64 = 0.01;

pub fn suggest(request: &Request, failure: &Failure, is_proved: bool) -> Vec<Remedy> {
    if request.source.graph().is_some() {
        return on_graph(request, failure, is_proved);
    }
    let Terms { size, seed, wrapping_output, .. } = request.terms;
    let mut remedies: Vec<Remedy> = Vec::new();
    let mut add = |remedy: Remedy| {
        if !remedies.contains(&remedy) {
            remedies.push(remedy);
        }
    };
    let (advice, edits) = (|text: &str| Remedy::advice(text), Edits::default);
    let loosenings =
        request.blamed(failure).flat_map(|constraint| loosening(request, failure, constraint));
    match failure.cause {
        Cause::Clash => {
            add(advice("removing one of these flags, or making them agree on that cell"))
        }
        Cause::Disconnected { .. } => {
            add(advice("opening a gap between the two cells, or moving one of them"));
            add(advice(
                "another --connect for each value that can be walked through, such as a door",
            ));
        }
        Cause::Count { .. } => {
            let is_ban = |constraint: &Constraint| matches!(constraint, Constraint::Weight { .. });
            if request.blamed(failure).any(is_ban) {
                add(small_weights(request));
            }
            add(advice("a wider range in --count, or another --size"));
            let is_level_goal = |goal: &&Constraint| {
                matches!(goal, Constraint::Spacing { .. } | Constraint::MaxRun { .. })
            };
            request
                .blamed(failure)
                .filter(is_level_goal)
                .flat_map(|goal| loosening(request, failure, goal))
                .for_each(add);
        }
        Cause::Spacing { .. }
        | Cause::Run { .. }
        | Cause::Path { .. }
        | Cause::Absent
        | Cause::Unreached
        | Cause::Unguarded => loosenings.for_each(add),
        Cause::NoWrappingTile => {
            add(Remedy::new("one large output instead of --chunk", edits().remove("chunk")));
            looser_rules(request).into_iter().for_each(add);
        }
        Cause::Timeout => add(Remedy::more_time(
            format!("a longer --timeout, or a smaller {size}"),
            request.settings.solving.timeout.unwrap_or_default(),
        )),
        Cause::Contradiction | Cause::WorkBudget => {
            if !is_proved {
                let next = edits().set("seed", request.options.seed.wrapping_add(1));
                add(Remedy::new(format!("another {seed}, or a smaller {size}"), next));
            }
            loosenings.for_each(&mut add);
            if failure.constraints.is_empty() && request.options.periodic != Axes::NONE {
                add(Remedy::new(
                    format!(
                        "leaving out {wrapping_output}, or a {size} that the pattern's repeat divides evenly"
                    ),
                    edits().remove("periodic").remove("repeat-preview"),
                ));
            }
            looser_rules(request).into_iter().for_each(add);
        }
    }
    remedies
}

fn on_graph(request: &Request, failure: &Failure, is_proved: bool) -> Vec<Remedy> {
    let mut remedies = Vec::new();
    if failure.cause == Cause::Timeout {
        let timeout = request.settings.solving.timeout.unwrap_or_default();
        return vec![Remedy::more_time("a longer --timeout".to_owned(), timeout)];
    } else if !is_proved {
        let next = Edits::default().set("seed", request.options.seed.wrapping_add(1));
        remedies.push(Remedy::new(format!("another {}", request.terms.seed), next));
    }
    for constraint in request.blamed(failure) {
        let remedy = match constraint {
            Constraint::Weight { .. } => small_weights(request),
            Constraint::Connect(_) => Remedy::advice("more values in --connect"),
            Constraint::Count { .. } => Remedy::advice("a wider range in --count"),
            _ => Remedy::advice("fixing fewer nodes, or giving them other values"),
        };
        remedies.extend((!remedies.contains(&remedy)).then_some(remedy));
    }
    remedies.push(Remedy::advice("more tiles or connections, or fewer edges"));
    remedies
}

fn small_weights(request: &Request) -> Remedy {
    let text = format!("a small --weight, such as {SMALL_WEIGHT}, instead of 0");
    let weights = &request.settings.steering.weight;
    if weights.iter().all(|weight| weight.value.1 > 0.0) {
        return Remedy::advice(text);
    }
    let lifted = weights.iter().map(|weight| match &weight.value {
        (name, 0.0) => format!("{name}={SMALL_WEIGHT}"),
        _ => weight.text.clone(),
    });
    Remedy::new(text, Edits::default().set_all("weight", lifted.collect()))
}

fn loosening(request: &Request, failure: &Failure, constraint: &Constraint) -> Vec<Remedy> {
    let is_alone = || {
        let kind = std::mem::discriminant(constraint);
        request.blamed(failure).filter(|&other| std::mem::discriminant(other) == kind).count() == 1
    };
    let advice = match constraint {
        Constraint::Anchor(edge) => {
            let fewer = if is_alone() { "leaving that out" } else { "anchoring fewer edges" };
            let text = format!("{fewer}, or a {} nearer the sample's", request.terms.size);
            let kept = request.settings.steering.anchored_edges().into_iter();
            let kept = kept
                .filter(|kept| kept != edge)
                .map(|kept| values::name_of(&values::EDGES, kept).into());
            let edits = Edits::default().remove("ground").set_all("anchor", kept.collect());
            return vec![if is_alone() { Remedy::new(text, edits) } else { Remedy::advice(text) }];
        }
        Constraint::Template(cells) | Constraint::TemplateAt { cells, .. } => {
            return freer_template(request, cells);
        }
        Constraint::Weight { .. } => return vec![small_weights(request)],
        Constraint::Border(_) => "a --border value that can run all round a map, corners included",
        Constraint::WorldPin { .. } => {
            "moving the pins further from each other, or pinning other values"
        }
        Constraint::Pin { .. } if is_alone() => "moving the pin, or pinning another value",
        Constraint::Pin { .. } => "moving the pins further from each other and from the edges",
        Constraint::Mask { .. } => "a smoother or wider --mask around that cell",
        Constraint::Allow { .. } => {
            "more --allow values, or wider areas in the layout around that cell"
        }
        Constraint::Connect(_) => "more values in --connect",
        Constraint::Count { .. } => "a wider range in --count",
        Constraint::Spacing { .. } => "a lower --spacing, or a larger --size",
        Constraint::MaxRun { .. } => "a higher --max-run, or a sample with shorter lines",
        Constraint::Path { .. } => "a wider range in --path, or another --size",
        Constraint::Gate { .. } => {
            "a sample that shows the door across a passage and the other three on open floor, or a larger --size"
        }
        Constraint::MaxRepeats { .. } => return Vec::new(),
    };
    vec![Remedy::advice(advice)]
}

fn freer_template(request: &Request, cells: &Grid<Option<u32>>) -> Vec<Remedy> {
    let mut remedies = vec![
        "erasing more of the template around that cell",
        "drawing a rim round each shape of the template, as the sample has, or leaving a few free cells between shapes that the sample keeps apart",
    ];
    let corners = [cells.cells().first(), cells.cells().last()];
    if cells.size() != request.options.size || corners.contains(&Some(&None)) {
        remedies.insert(
            1,
            "cropping a few cells off each side of a template that is extended: an edge can cut shapes so that they cannot go on",
        );
    }
    if request.source.codec().kind() == Kind::Pixels {
        remedies.push("a template made without --scale, if this one is enlarged");
    }
    remedies.into_iter().map(Remedy::advice).collect()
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
