//! `--ground` and `--anchor` make an edge of the output like the sample's.

use super::{Breach, Builder};
use crate::job::explain::Request;
use crate::job::keys::key::{Key, Setter::Text, push};
use crate::job::remedy::{Edits, Remedy};
use crate::job::terms::Terms;
use crate::job::values::{self, flag};
use crate::options::{Constraint, Edge};

#[rustfmt::skip]
pub const GROUND: Key = Key::switch("ground",
    "Keep the sample's bottom at the output's bottom; with levels, that is the lowest",
    |to| to.steering.ground = true)
    .in_chunks();

#[rustfmt::skip]
pub const KEY: Key = Key::new("anchor", "EDGE",
    "The same for any edge",
    Text(|to, text| push(&mut to.steering.anchor, values::one_of(&values::EDGES, text))))
    .repeats().choices(|| values::names(&values::EDGES)).in_chunks();

pub fn add(job: &mut Builder, terms: &Terms) {
    for edge in job
        .source
        .intent()
        .map_or_else(|| job.settings.anchored_edges(), |intent| intent.anchored.clone())
    {
        let anchor = Constraint::Anchor(edge);
        match edge {
            Edge::Bottom if !job.settings.anchor.contains(&edge) => {
                job.add_as(terms.ground.into(), "--ground".into(), anchor)
            }
            _ => job.add(flag("anchor", values::name_of(&values::EDGES, edge)), anchor),
        }
    }
}

/// `is_alone` tells that no other anchor is to blame.
pub fn remedy(request: &Request, edge: Edge, is_alone: bool) -> Remedy {
    let nearer = format!("or a {} nearer the sample's", request.terms.size);
    if !is_alone {
        return Remedy::advice(format!("anchoring fewer edges, {nearer}"));
    }
    if !request.settings.steering.anchored_edges().contains(&edge) {
        return Remedy::advice(format!(
            "a number after -n and no --jump, which leave the floor free, {nearer}"
        ));
    }
    let kept = request.settings.steering.anchored_edges().into_iter().filter(|&kept| kept != edge);
    let kept = kept.map(|kept| values::name_of(&values::EDGES, kept).into()).collect();
    let edits = Edits::default().remove("ground").set_all("anchor", kept);
    Remedy::new(format!("leaving that out, {nearer}"), edits)
}

pub fn breach(breach: &Breach) -> String {
    format!("the window at {} is out of place{}", breach.place(), breach.others())
}
