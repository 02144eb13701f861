//! Moves a count toward its bounds, by solving a block again with a cell made to hold or lose
//! one of the values.

use super::plan::Plan;
use super::targets::targets;
use super::trial::Workshop;
use super::values::ValueSet;
use crate::Error;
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
        let boosted = |factor| targets(&plan.model, &plan.options, Some((values, factor)));
        let others = ValueSet::except(values.members().unwrap_or_default());
        Self { goal, others, more: boosted(BOOST), fewer: boosted(1.0 / BOOST) }
    }

    pub fn step(&self, workshop: &mut Workshop, failures: usize) -> Result<(), Error> {
        let plan = workshop.run.plan;
        let (count, found) = (&plan.counts[self.goal], workshop.counts[self.goal]);
        let (wanted, boosted) = match found {
            _ if found < count.min => (&count.limit.values, &self.more),
            _ if found > count.max => (&self.others, &self.fewer),
            _ => return Ok(()),
        };
        let Some(at) = changeable_cell(workshop, wanted) else {
            return Ok(());
        };
        let windows = workshop.windows_around(at, failures);
        let mut extra = vec![(at, wanted)];
        // Half the time, the cells that are as wanted already stay so: the count can then only gain.
        if workshop.random.below(2) == 0 {
            plan.picture.for_each(&plan.area_under(&windows), |near| {
                if wanted.holds(plan.value(workshop.run.field, near))
                    && (found > count.max || count.min - found > 1)
                {
                    extra.push((near, wanted));
                }
            });
        }
        let is_far = count.miss(found) > windows.cells() / 8;
        if let Some(trial) =
            workshop.attempt(&windows, &extra, if is_far { boosted } else { &plan.targets })?
        {
            let no_worse = workshop.shortfall_after(&trial) <= workshop.shortfall();
            workshop.conclude(trial, no_worse);
        }
        Ok(())
    }
}

/// A random cell that does not hold one of `wanted`, but may.
fn changeable_cell(workshop: &mut Workshop, wanted: &ValueSet) -> Option<Point> {
    let (plan, field) = (workshop.run.plan, workshop.run.field);
    let may_stand = |level: usize| match wanted.members() {
        Some(values) if !plan.model.levels.is_empty() => {
            values.iter().any(|&value| plan.model.stands_on(value as usize, level))
        }
        _ => true,
    };
    let cells = plan.picture.cells();
    // Random probes are unbiased; the scan after them finds what is rare.
    let probes: [usize; 32] = std::array::from_fn(|_| workshop.random.below(cells));
    let candidates = probes.into_iter().chain(probes[0]..cells).chain(0..probes[0]);
    candidates.map(|index| plan.picture.point(index)).find(|&at| {
        workshop.work += 1;
        plan.value(field, at).is_some_and(|value| !wanted.contains(value))
            && may_stand(at[2])
            && plan.permits_any(at, wanted)
    })
}
