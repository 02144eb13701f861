//! Meets the constraints on a whole picture, counts and connectivity, by local repair.

use super::connect::Joiner;
use super::count::Counter;
use super::mender::Mender;
use crate::error::Error;

/// Returns whether every goal is met. Stops once `patience` work has brought them no nearer.
pub fn meet_goals(mender: &mut Mender, patience: u64) -> Result<bool, Error> {
    if mender.is_content() {
        return Ok(true);
    }
    let plan = mender.run.plan;
    let mut joiners: Vec<_> =
        (0..plan.connects.len()).map(|goal| Joiner::new(plan, goal)).collect();
    let counters: Vec<_> = (0..plan.counts.len()).map(|goal| Counter::new(plan, goal)).collect();
    let (mut best, mut work_at_best, mut failures) = (mender.shortfall(), mender.work, 0);
    while !mender.is_content() {
        if mender.work - work_at_best > patience {
            return Ok(false);
        }
        for joiner in &mut joiners {
            joiner.step(mender, failures)?;
        }
        if mender.shortfall().stray_regions == 0 {
            for counter in &counters {
                counter.step(mender, failures)?;
            }
        }
        (failures, mender.work) = (failures + 1, mender.work + 10);
        if mender.shortfall() < best {
            (best, work_at_best, failures) = (mender.shortfall(), mender.work, 0);
        }
    }
    Ok(true)
}
