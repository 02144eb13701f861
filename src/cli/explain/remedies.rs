//! What to try after a failure, the likeliest help first.

use super::Request;
use crate::{Axes, Cause, Constraint, Failure};

pub fn suggest(request: &Request, failure: &Failure, is_proved: bool) -> Vec<String> {
    let mut remedies: Vec<&str> = Vec::new();
    match failure.cause {
        Cause::Clash => {
            remedies.push("removing one of these flags, or making them agree on that cell")
        }
        Cause::Disconnected { .. } => {
            remedies.push("opening a gap between the two cells, or moving one of them");
            remedies.push(
                "another --connect for each value that can be walked through, such as a door",
            );
        }
        Cause::Count { .. } => remedies.push("a wider range in --count, or another --size"),
        Cause::NoWrappingTile => {
            remedies.push("one large output instead of --chunk");
            remedies.extend(looser_rules(request));
        }
        Cause::Timeout => remedies.push("a longer --timeout, or a smaller --size"),
        Cause::Contradiction | Cause::WorkBudget => {
            if !is_proved {
                remedies.push("another --seed, or a smaller --size");
            }
            for remedy in request.blamed(failure).filter_map(loosening) {
                if !remedies.contains(&remedy) {
                    remedies.push(remedy);
                }
            }
            if failure.constraints.is_empty() && request.options.periodic != Axes::NONE {
                remedies.push(
                    "leaving out --periodic, or a --size that the pattern's repeat divides evenly",
                );
            }
            remedies.extend(looser_rules(request));
        }
    }
    remedies.into_iter().map(String::from).collect()
}

fn loosening(constraint: &Constraint) -> Option<&'static str> {
    Some(match constraint {
        Constraint::Anchor(_) => "anchoring fewer edges, or a --size nearer the sample's",
        Constraint::Border(_) => "a --border value that can run all round a map, corners included",
        Constraint::Pin { .. } => "moving the pins further from each other and from the edges",
        Constraint::Template(_) => "erasing more of the template around that cell",
        Constraint::Mask { .. } => "a smoother or wider --mask around that cell",
        Constraint::Allow { .. } => {
            "more --allow values, or wider areas in the layout around that cell"
        }
        Constraint::Weight { .. } => "a small --weight, such as 0.01, instead of 0",
        Constraint::Connect(_) => "more values in --connect",
        Constraint::Count { .. } => "a wider range in --count",
        Constraint::MaxRepeats { .. } => return None,
    })
}

fn looser_rules(request: &Request) -> [&'static str; 2] {
    if request.is_learned {
        [
            "looser rules: a smaller -n, more --symmetry, --periodic-input, or a sample that shows this case",
            "`wavetile inspect` on the sample, to see its dead ends",
        ]
    } else {
        [
            "adding a tile that fits there, or more connections",
            "`wavetile inspect` on the tile set, to see what fits each face",
        ]
    }
}
