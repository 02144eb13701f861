//! Moves a count toward its bounds, by solving a block again with a cell made to hold or lose
//! one of the values.

use super::mender::Mender;
use super::plan::Plan;
use super::values::ValueSet;
use crate::error::Error;
use crate::solver::{Point, Targets};

/// How much the odds of the values change in a block that should hold more or fewer of them.
const BOOST: f64 = 4.0;

pub struct Counter {
    goal: usize,
    others: ValueSet,
    more: Targets,
    fewer: Targets,
}

impl Counter {
    pub fn new(plan: &Plan, goal: usize) -> Self {
        let values = &plan.counts[goal].limit.values;
        let boosted = |factor| plan.mix.boosted(values, factor);
        let others = ValueSet::except(values.members().unwrap_or_default());
        Self { goal, others, more: boosted(BOOST), fewer: boosted(1.0 / BOOST) }
    }

    pub fn step(&self, mender: &mut Mender, failures: usize) -> Result<(), Error> {
        let plan = mender.run.plan;
        let (count, found) = (&plan.counts[self.goal], mender.counts[self.goal]);
        let (wanted, boosted) = match found {
            _ if found < count.min => (&count.limit.values, &self.more),
            _ if found > count.max => (&self.others, &self.fewer),
            _ => return Ok(()),
        };
        let Some(at) = changeable_cell(mender, wanted) else {
            return Ok(());
        };
        let windows = mender.windows_around(at, failures);
        let mut extra = vec![(at, wanted)];
        // Half the time, the cells that are as wanted already stay so: the count can then only gain.
        if mender.random.below(2) == 0 {
            plan.picture.for_each(&plan.windows.area_under(&windows), |near| {
                if wanted.holds(plan.value(mender.run.field, near))
                    && (found > count.max || count.min - found > 1)
                {
                    extra.push((near, wanted));
                }
            });
        }
        let is_far = count.miss(found) > windows.cells() / 8;
        if let Some(trial) =
            mender.attempt(&windows, &extra, if is_far { boosted } else { &plan.targets })?
        {
            let no_worse = mender.shortfall_after(&trial) <= mender.shortfall();
            mender.conclude(trial, no_worse);
        }
        Ok(())
    }
}

/// A random cell that does not hold one of `wanted`, but may.
fn changeable_cell(mender: &mut Mender, wanted: &ValueSet) -> Option<Point> {
    let (plan, field) = (mender.run.plan, mender.run.field);
    let may_stand = |level: usize| match wanted.members() {
        Some(values) if !plan.model.levels.is_empty() => {
            values.iter().any(|&value| plan.model.stands_on(value as usize, level))
        }
        _ => true,
    };
    let cells = plan.picture.cells();
    // Random probes are unbiased; the scan after them finds what is rare.
    let probes: [usize; 32] = std::array::from_fn(|_| mender.random.below(cells));
    let candidates = probes.into_iter().chain(probes[0]..cells).chain(0..probes[0]);
    candidates.map(|index| plan.picture.point(index)).find(|&at| {
        mender.work += 1;
        plan.value(field, at).is_some_and(|value| !wanted.contains(value))
            && may_stand(at[2])
            && plan.limits.permits_any(at, wanted)
    })
}
