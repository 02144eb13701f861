//! Objects that occur once. They are placed after solving, unless a flag speaks of them.

use std::collections::{BTreeMap, BTreeSet};

use super::Builder;
use crate::grid::{Position, Size};
use crate::job::prepared::Prepared;
use crate::options::{Constraint, Options};
use crate::run::{Edit, Output};
use crate::stop::Stop;

/// The sides of the squares that are solved again, in turn, to give an object its ground.
const CLEARINGS: [usize; 3] = [5, 11, 23];

/// Hands the objects that a flag names over to the solver, and tells it how many there are.
pub fn add(job: &mut Builder) {
    use Constraint::*;
    let Some(stacks) = job.source.codec().layered() else { return };
    // For each quota: whether a flag sets its number, and how many pins it has.
    let mut named = BTreeMap::<usize, (bool, usize)>::new();
    for constraint in &job.made.list {
        let lists = match constraint {
            Pin { values, .. } | WorldPin { values, .. } | Allow { values, .. } => vec![values],
            Count { values, .. } | Weight { values, .. } | Spacing { values, .. } => vec![values],
            Path { from, to, .. } => vec![from, to],
            Gate { start, key, door, goal, .. } => vec![start, key, door, goal],
            _ => continue,
        };
        for values in lists {
            let for_objects = values.iter().filter(|&&value| {
                stacks.quotas(value).next().is_some() && !values.contains(&stacks.ground(value))
            });
            for quota in BTreeSet::from_iter(for_objects.flat_map(|&value| stacks.quotas(value))) {
                let (is_counted, pins) = named.entry(quota).or_default();
                *is_counted |= matches!(constraint, Count { .. } | Weight { .. });
                *pins += usize::from(matches!(constraint, Pin { .. }));
            }
        }
    }
    for (&quota, &(_, pins)) in named.iter().filter(|(_, (is_counted, _))| !is_counted) {
        let values = stacks.select(|value| stacks.quotas(value).any(|own| own == quota));
        let (min, max) = stacks.quota(quota).into_inner();
        job.made.labels.push("an object that the sample has once".into());
        job.made.list.push(if job.settings.is_in_world {
            Weight { values, factor: 0.0 }
        } else {
            Count { values, min, max: max.max(pins).max(1) }
        });
    }
    job.made.steered = named.into_keys().collect();
}

impl Prepared {
    /// Gives an output the right number of each such object. After an edit, they go to its
    /// `pinned` cells if those hold them, and else stay where they were.
    pub(in crate::job) fn settle(
        &self,
        output: &mut Output,
        options: &Options,
        pinned: Option<&[Position]>,
        stop: &Stop,
    ) {
        let Some(stacks) = self.source.codec().layered() else { return };
        let earlier = std::mem::take(&mut output.changes)
            .into_iter()
            .map(|([y, x], value)| (Position::new(x, y), value));
        let before = Vec::from_iter(
            pinned
                .into_iter()
                .flatten()
                .filter_map(|&at| Some((at, output.get(at)?)))
                .chain(earlier),
        );
        let is_due = options.chunk.is_none_or(|chunk| chunk == (0, 0));
        let settle = |output: &Output| {
            stacks.settle((output, &|at| output.get(at)), &self.steered, before.clone(), is_due)
        };
        let (mut changes, missing) = settle(output);
        // An edit may change no other cell, and a chunk must go on fitting its neighbours.
        if !missing.is_empty() && options.chunk.is_none() && pinned.is_none() {
            let size = output.size();
            for (at, value) in missing {
                let clear = |side: usize| {
                    let origin =
                        Position::new(at.x.saturating_sub(side / 2), at.y.saturating_sub(side / 2));
                    let region = Size::new(
                        side.min(size.width - origin.x),
                        side.min(size.height - origin.y),
                    );
                    let edit = Edit { seed: options.seed, ..Edit::new(origin, region) };
                    output
                        .edit_among(&edit, &[(at, vec![value, stacks.ground(value)])], stop)
                        .is_ok()
                };
                _ = CLEARINGS.into_iter().any(clear);
            }
            changes = settle(output).0;
        }
        output.changes = changes;
    }
}
