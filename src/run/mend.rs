//! Meets the constraints on a whole picture, counts and connectivity, by local repair.

use super::connect::Joiner;
use super::count::Counter;
use super::trial::Workshop;
use crate::Error;

/// Returns whether every goal is met. Stops once `patience` work has brought them no nearer.
pub fn meet_goals(workshop: &mut Workshop, patience: u64) -> Result<bool, Error> {
    if workshop.is_content() {
        return Ok(true);
    }
    let plan = workshop.run.plan;
    let mut joiners: Vec<_> =
        (0..plan.connects.len()).map(|goal| Joiner::new(plan, goal)).collect();
    let counters: Vec<_> = (0..plan.counts.len()).map(|goal| Counter::new(plan, goal)).collect();
    let (mut best, mut work_at_best, mut failures) = (workshop.shortfall(), workshop.work, 0);
    while !workshop.is_content() {
        if workshop.work - work_at_best > patience {
            return Ok(false);
        }
        for joiner in &mut joiners {
            joiner.step(workshop, failures)?;
        }
        if workshop.shortfall().stray_regions == 0 {
            for counter in &counters {
                counter.step(workshop, failures)?;
            }
        }
        (failures, workshop.work) = (failures + 1, workshop.work + 10);
        if workshop.shortfall() < best {
            (best, work_at_best, failures) = (workshop.shortfall(), workshop.work, 0);
        }
    }
    Ok(true)
}
