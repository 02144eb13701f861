//! The constraints that concern a whole output. Each kind is one file, and one line here.

mod connect;
mod corridor;
mod count;
mod goal;
mod prospects;
pub mod regions;

pub use goal::{Change, Goal, Keep, Proposal, RANKS, Rank, Site, Turn, margin};
pub use prospects::Prospects;

use super::plan::Plan;
use crate::options::Constraint;

/// The plan's goals, in its order. None has been surveyed yet.
pub fn compile(plan: &Plan) -> Vec<Box<dyn Goal>> {
    let compile = |(_, constraint): &(usize, Constraint)| -> Box<dyn Goal> {
        match *constraint {
            Constraint::Connect(ref values) => Box::new(connect::Connect::new(values)),
            Constraint::Count { ref values, min, max } => {
                Box::new(count::Count::new(values, min, max))
            }
            _ => unreachable!("a plan lists only goals"),
        }
    };
    plan.goals.iter().map(compile).collect()
}
