//! A count is moved toward its bounds by making a cell hold or lose one of the values.

use std::sync::Arc;

use super::{Added, Builder, require};
use crate::error::{Cause, Error, Failure};
use crate::run::goal::{
    Block, Change, Domains, Goal, Keep, Membership, Outcome, Proposal, Rank, Resumed, Site, Turn,
};
use crate::run::plan::Plan;
use crate::run::plan::values::ValueSet;
use crate::solver::{TargetMix, bits};

/// How much the odds of the values change in a block that should hold more or fewer of them.
const BOOST: f64 = 4.0;
/// After this many failed turns, some blocks are boosted far more, for values that come in clumps.
const FAILURES_BEFORE_CLUMPS: usize = 32;
const CLUMP_BOOST: f64 = 1024.0;

/// A count, for the parts of a run that plan around it.
#[derive(Debug)]
pub struct Bounds {
    pub constraint: usize,
    pub values: ValueSet,
    pub min: usize,
    pub max: usize,
}

pub fn add(plan: &mut Builder, values: &[u32], min: usize, max: usize) -> Added {
    require(
        min <= max,
        format!("the lower bound {min} is above the upper bound {max}; swap them"),
    )?;
    plan.counts.push(Bounds { constraint: plan.index(), values: plan.known(values)?, min, max });
    let owned = values.to_vec();
    plan.add_goal(Rank::Cells, values, move || Count::new(&owned, min, max))
}

/// Fails if a count asks for more cells than there are, or than another count allows.
pub fn check_arithmetic(plan: &Plan) -> Result<(), Error> {
    for count in &plan.counts {
        let is_cap = |cap: &&Bounds| count.min > cap.max && count.values.is_within(&cap.values);
        let (nearest, blamed) = match plan.counts.iter().find(is_cap) {
            Some(cap) => (cap.max, vec![count.constraint, cap.constraint]),
            None => (plan.picture.cells(), vec![count.constraint]),
        };
        if count.min > nearest {
            return Err(Error::Impossible(Failure::new(Cause::Count { nearest }, None, blamed)));
        }
    }
    Ok(())
}

struct Count {
    values: Arc<ValueSet>,
    others: Arc<ValueSet>,
    min: usize,
    max: usize,
    found: usize,
    /// The total nearest to the bounds so far.
    nearest: usize,
    /// Made on first use: for fewer and for more, each mild and strong.
    boosted: [[Option<Arc<TargetMix>>; 2]; 2],
}

impl Count {
    fn new(values: &[u32], min: usize, max: usize) -> Self {
        let (values, others) = (ValueSet::of(values).into(), ValueSet::except(values).into());
        Self { values, others, min, max, found: 0, nearest: 0, boosted: Default::default() }
    }

    fn violation_of(&self, found: usize) -> usize {
        found.abs_diff(found.clamp(self.min, self.max))
    }

    fn total_after(&self, change: &Change) -> usize {
        let follow = |found, (_, gains)| if gains { found + 1 } else { found - 1 };
        change.flips(&self.values).fold(self.found, follow)
    }

    /// The fewest and most cells that can hold the values. The picture is cut into windows, and
    /// each can hold only what one of its patterns does.
    fn bounds(&self, domains: &Domains) -> (usize, usize) {
        let plan = domains.plan;
        let (model, values) = (&plan.model, &*self.values);
        let occurrences = values.occurrences(model);
        let (mut fewest, mut most) = (0, 0);
        let shape = model.shape();
        let never_touches_itself = model.span() == 1 && model.is_square() && {
            let mut holding = (0..occurrences.len()).filter(|&state| occurrences[state] > 0);
            holding.all(|state| {
                model.rules.contacts[0]
                    .of(state)
                    .iter()
                    .all(|&next| occurrences[usize::from(next)] == 0)
            })
        };
        let mut left_may = false;
        // Most windows have the options of the one before, and reading all of them is slow.
        let (mut last_options, mut last_range): (&[u64], _) = (&[], (0, 0));
        plan.picture.for_each(&plan.picture.whole(), |at| {
            let window = [0, 1, 2].map(|axis| at[axis] - at[axis] % shape[axis]);
            let fits = (0..3).all(|axis| window[axis] + shape[axis] <= plan.picture.size[axis]);
            let is_ruled = fits
                && model.is_square()
                && plan.exemptions.is_present(&plan.lattice, window)
                && (plan.limits.mask.is_none()
                    || plan.windows.cells_under(window).all(|(at, _)| plan.limits.is_inside(at)));
            let (low, mut high) = if !is_ruled {
                let Membership { must, may } = domains.membership(at, values);
                (usize::from(must), usize::from(may))
            } else if at == window {
                if domains.options(window) != last_options {
                    (last_options, last_range) = (domains.options(window), (model.span(), 0));
                    bits::for_each(last_options, |state| {
                        let count = occurrences[state];
                        last_range = (last_range.0.min(count), last_range.1.max(count));
                    });
                }
                last_range
            } else {
                (0, 0)
            };
            // Of two tiles side by side, only one can be of a kind that never touches itself.
            if never_touches_itself && is_ruled && left_may && at[0] > 0 {
                high = 0;
            }
            left_may = is_ruled && high > 0;
            (fewest, most) = (fewest + low, most + high);
        });
        (fewest, most)
    }
}

impl Goal for Count {
    fn refute(&self, domains: &Domains) -> Option<Box<Failure>> {
        let (fewest, most) = self.bounds(domains);
        let nearest = (most < self.min).then_some(most).or((fewest > self.max).then_some(fewest))?;
        Some(Failure::new(Cause::Count { nearest }, None, Vec::new()))
    }

    fn measure(&mut self, site: &Site, edit: Option<Resumed>) -> Result<usize, Error> {
        let mut found = edit.map_or(0, |edit| edit.memo);
        if edit.is_none() {
            let whole = site.plan.picture.whole();
            site.scan(&whole, |_, cell| found += usize::from(self.values.holds(cell)))?;
        }
        (self.found, self.nearest) = (found, found);
        Ok(self.violation_of(found))
    }

    fn memo(&self) -> usize {
        self.found
    }

    fn evaluate(&mut self, _: &Site, change: &Change) -> Option<usize> {
        Some(self.violation_of(self.total_after(change)))
    }

    fn conclude(&mut self, change: &Change, outcome: Outcome) {
        if outcome != Outcome::Undone {
            self.found = self.total_after(change);
            // A failure reports `nearest` as a miss, so it only takes totals outside the bounds.
            if self.violation_of(self.nearest) == 0
                || (1..self.violation_of(self.nearest)).contains(&self.violation_of(self.found))
            {
                self.nearest = self.found;
            }
        }
    }

    fn propose(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal> {
        let (plan, wants_more, is_tolerated) =
            (site.plan, self.found < self.min, turn.is_tolerated);
        let wanted = if wants_more { &self.values } else { &self.others };
        let is_open = |at| site.can_become(at, wanted) && is_tolerated(at, wanted);
        let suited = (wants_more && turn.random.below(4) > 0)
            .then(|| turn.suited_cell(site, wanted, is_open));
        let at = (suited.flatten().or_else(|| turn.find_cell(site, is_open)))
            .or_else(|| turn.find_cell(site, |at| site.can_become(at, wanted)))?;
        let mut block = Block::put(site, at, wanted, turn.margin_for(site, at, wanted));
        // Half the time, the cells that are as wanted already stay so: the count can then only gain.
        if turn.random.below(2) == 0 && (!wants_more || self.violation_of(self.found) > 1) {
            block.preserve(site, wanted);
        }
        let is_strong = turn.failures >= FAILURES_BEFORE_CLUMPS && turn.random.below(3) == 0;
        let is_far = self.violation_of(self.found) > block.place.size() / 8;
        let mut proposal = Proposal::new(vec![block], Keep::IfNoWorse);
        if is_strong || is_far {
            let boost = if is_strong { CLUMP_BOOST } else { BOOST };
            let factor = if wants_more { boost } else { 1.0 / boost };
            let slot = &mut self.boosted[usize::from(wants_more)][usize::from(is_strong)];
            proposal.target_mix = Some(
                slot.get_or_insert_with(|| plan.mix.boosted(&self.values, factor).into()).clone(),
            );
        }
        Some(proposal)
    }

    fn failure(&mut self, _: &Site) -> Box<Failure> {
        Failure::new(Cause::Count { nearest: self.nearest }, None, Vec::new())
    }
}
