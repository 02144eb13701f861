//! Values of which a count allows only a few, such as the one key of a level. A block that is
//! solved again for another reason should neither lose one nor gain one.

use crate::run::goal::{Neighbourhood, Proposal, Site};
use crate::run::plan::Plan;
use crate::run::plan::values::ValueSet;
use crate::solver::{Point, TargetMix};

/// A value is rare if at most one cell in this many may hold it.
const RARITY: usize = 100;
const SUPPRESSION: f64 = 1e-3;

pub struct RareValues {
    values: ValueSet,
    /// The plan's target mix, with next to none of the values.
    pub target_mix: TargetMix,
}

impl RareValues {
    pub fn find(plan: &Plan) -> Option<Self> {
        let rare = plan.counts.iter().filter(|count| count.max <= plan.picture.cells() / RARITY);
        let counted: Vec<u32> =
            rare.filter_map(|count| count.values.members()).flatten().copied().collect();
        let values = (!counted.is_empty()).then(|| ValueSet::of(&counted))?;
        Some(Self { target_mix: plan.mix.boosted(&values, SUPPRESSION), values })
    }

    /// Pins that hold the rare values of a block in place, except those that the proposal changes.
    pub fn pins<'a>(
        &self,
        site: &Site<'a>,
        place: &Neighbourhood,
        proposal: &Proposal,
    ) -> Vec<(Point, &'a ValueSet)> {
        let (plan, mut pins) = (site.plan, Vec::new());
        for at in place.cells(plan) {
            let Some(value) = site.value(at).filter(|&value| self.values.contains(value)) else {
                continue;
            };
            let mut asked = proposal.blocks.iter().flat_map(|block| &block.pins);
            if asked.all(|pin| pin.0 != at || pin.1.contains(value)) {
                pins.extend(plan.single(value).map(|single| (at, single)));
            }
        }
        pins
    }
}
