//! The constraints that concern a whole output. Each kind is one file, and one line here.

mod connect;
mod corridor;
mod count;
mod gate;
mod goal;
mod ground;
mod max_run;
mod moves;
mod path;
mod prospects;
pub mod regions;
mod spacing;
mod walk;

pub use goal::{Change, Changed, Goal, Keep, Proposal, RANKS, Rank, Site, Turn, View, margin};
pub use prospects::Prospects;

use super::plan::Plan;
use crate::options::Constraint;

/// The plan's goals, in its order. None has been surveyed yet.
pub fn compile(plan: &Plan) -> Vec<Box<dyn Goal>> {
    let compile = |(_, constraint): &(usize, Constraint)| -> Box<dyn Goal> {
        let ground =
            |walkable| ground::Ground::new(plan.picture, walkable, &constraint.landmarks());
        match *constraint {
            Constraint::Connect(ref values) => Box::new(connect::Connect::new(values)),
            Constraint::Count { ref values, min, max } => {
                Box::new(count::Count::new(values, min, max))
            }
            Constraint::Spacing { ref values, distance } => {
                Box::new(spacing::Spacing::new(plan.picture, values, distance))
            }
            Constraint::MaxRun { ref values, length } => {
                Box::new(max_run::MaxRun::new(plan.picture, values, length))
            }
            Constraint::Path { ref walkable, min, max, .. } => {
                Box::new(path::Path::new(ground(walkable), min, max))
            }
            Constraint::Gate { ref walkable, .. } => Box::new(gate::Gate::new(ground(walkable))),
            _ => unreachable!("a plan lists only goals"),
        }
    };
    plan.goals.iter().map(compile).collect()
}

/// Whether two goals ask things of the same values, so that either may stand in the other's way.
pub fn are_rivals(one: &Constraint, other: &Constraint) -> bool {
    fn placed(goal: &Constraint) -> Vec<u32> {
        match goal {
            Constraint::Count { values, .. }
            | Constraint::Spacing { values, .. }
            | Constraint::MaxRun { values, .. } => values.clone(),
            _ => goal.landmarks().concat(),
        }
    }
    let theirs = placed(other);
    placed(one).iter().any(|value| theirs.contains(value))
}
