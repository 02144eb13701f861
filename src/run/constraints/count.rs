//! A count is moved toward its bounds by making a cell hold or lose one of the values.

use std::sync::Arc;

use super::goal::{Block, Change, Goal, Keep, Proposal, Rank, Site, Turn};
use super::prospects::{Chance, Prospects};
use crate::error::{Cause, Error, Failure};
use crate::run::plan::values::ValueSet;
use crate::solver::{Area, TargetMix, bits};

/// How much the odds of the values change in a block that should hold more or fewer of them.
const BOOST: f64 = 4.0;
/// After this many turns in vain, some blocks are boosted far more, for values that come in clumps.
const FAILURES_BEFORE_CLUMPS: usize = 32;
const CLUMP_BOOST: f64 = 1024.0;

pub struct Count {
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
    pub fn new(values: &[u32], min: usize, max: usize) -> Self {
        let (values, others) = (ValueSet::of(values).into(), ValueSet::except(values).into());
        Self { values, others, min, max, found: 0, nearest: 0, boosted: Default::default() }
    }

    fn miss_of(&self, found: usize) -> usize {
        found.abs_diff(found.clamp(self.min, self.max))
    }

    fn total_after(&self, change: &Change) -> usize {
        let follow = |found, (_, gains)| if gains { found + 1 } else { found - 1 };
        change.flips(&self.values).fold(self.found, follow)
    }

    /// The fewest and most cells that can hold the values. The picture is cut into windows, and
    /// each can hold only what one of its patterns does.
    fn bounds(&self, prospects: &Prospects) -> (usize, usize) {
        let plan = prospects.plan;
        let (model, values) = (&plan.model, &*self.values);
        let occurrences = values.occurrences(model);
        let (mut fewest, mut most) = (0, 0);
        let shape = model.shape();
        let shuns_itself = model.span() == 1 && model.is_square() && {
            let mut holding = (0..occurrences.len()).filter(|&state| occurrences[state] > 0);
            holding.all(|state| {
                model.rules.contacts[0]
                    .of(state)
                    .iter()
                    .all(|&next| occurrences[usize::from(next)] == 0)
            })
        };
        let mut left_may = false;
        plan.picture.for_each(&plan.picture.whole(), |at| {
            let window = [0, 1, 2].map(|axis| at[axis] - at[axis] % shape[axis]);
            let fits = (0..3).all(|axis| window[axis] + shape[axis] <= plan.picture.size[axis]);
            let is_ruled = fits
                && model.is_square()
                && plan.exemptions.is_present(&plan.lattice, window)
                && (plan.limits.mask.is_none()
                    || plan.windows.cells_under(window).all(|(at, _)| plan.limits.is_inside(at)));
            let (low, mut high) = if !is_ruled {
                let Chance { must, may } = prospects.chance(at, values);
                (usize::from(must), usize::from(may))
            } else if at == window {
                let (mut low, mut high) = (model.span(), 0);
                bits::for_each(prospects.options(window), |state| {
                    (low, high) = (low.min(occurrences[state]), high.max(occurrences[state]));
                });
                (low, high)
            } else {
                (0, 0)
            };
            // Of two tiles side by side, only one can be of a kind that never touches itself.
            if shuns_itself && is_ruled && left_may && at[0] > 0 {
                high = 0;
            }
            left_may = is_ruled && high > 0;
            (fewest, most) = (fewest + low, most + high);
        });
        (fewest, most)
    }
}

impl Goal for Count {
    fn rank(&self) -> Rank {
        Rank::Cells
    }

    fn refute(&self, prospects: &Prospects) -> Option<Box<Failure>> {
        let (fewest, most) = self.bounds(prospects);
        let nearest = (most < self.min).then_some(most).or((fewest > self.max).then_some(fewest))?;
        Some(Failure::new(Cause::Count { nearest }, None, Vec::new()))
    }

    fn survey(&mut self, site: &Site) -> Result<(), Error> {
        let mut found = 0;
        site.scan(&site.plan.picture.whole(), |_, cell| {
            found += usize::from(self.values.holds(cell))
        })?;
        (self.found, self.nearest) = (found, found);
        Ok(())
    }

    fn memo(&self) -> usize {
        self.found
    }

    fn resume(&mut self, _: &Site, found: usize, _: &Area) -> Result<(), Error> {
        self.found = found;
        Ok(())
    }

    fn miss(&self) -> usize {
        self.miss_of(self.found)
    }

    fn judge(&mut self, _: &Site, change: &Change) -> Option<usize> {
        Some(self.miss_of(self.total_after(change)))
    }

    fn conclude(&mut self, _: &Site, change: &Change, keep: bool) {
        if keep {
            self.found = self.total_after(change);
            // A total within the bounds did not last if the count is ever reported.
            if self.miss_of(self.nearest) == 0
                || (1..self.miss_of(self.nearest)).contains(&self.miss())
            {
                self.nearest = self.found;
            }
        }
    }

    fn propose(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal> {
        let (plan, wants_more, is_welcome) = (site.plan, self.found < self.min, turn.is_welcome);
        let wanted = if wants_more { &self.values } else { &self.others };
        let is_open = |at| site.can_become(at, wanted) && is_welcome(at, wanted);
        let suited = (wants_more && turn.random.below(4) > 0)
            .then(|| turn.suited_cell(site, wanted, is_open));
        let at = (suited.flatten().or_else(|| turn.find_cell(site, is_open)))
            .or_else(|| turn.find_cell(site, |at| site.can_become(at, wanted)))?;
        let mut block = Block::put(site, at, wanted, turn.margin_for(site, at, wanted));
        // Half the time, the cells that are as wanted already stay so: the count can then only gain.
        if turn.random.below(2) == 0 && (!wants_more || self.miss() > 1) {
            plan.picture.for_each(&plan.windows.area_under(&block.windows), |near| {
                if wanted.holds(site.value(near)) {
                    block.pins.push((near, wanted.clone()));
                }
            });
        }
        let is_strong = turn.failures >= FAILURES_BEFORE_CLUMPS && turn.random.below(3) == 0;
        let is_far = self.miss() > block.windows.cells() / 8;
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
