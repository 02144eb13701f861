//! Values of which a count allows only a few, such as the one key of a level. A block that is
//! solved again for another reason should neither lose one nor gain one.

use crate::options::Constraint;
use crate::run::constraints::{Proposal, Site};
use crate::run::plan::Plan;
use crate::run::plan::values::ValueSet;
use crate::solver::{Area, Point, TargetMix};

/// A value is scarce if it has at least this many cells to each of its own.
const RARITY: usize = 100;
const SUPPRESSION: f64 = 1e-3;

pub struct Scarce {
    values: ValueSet,
    /// The plan's, with next to none of the values.
    pub target_mix: TargetMix,
}

impl Scarce {
    pub fn find(plan: &Plan) -> Option<Self> {
        let counted = plan.goals.iter().flat_map(|(_, goal)| match goal {
            Constraint::Count { values, max, .. } if *max <= plan.picture.cells() / RARITY => {
                &values[..]
            }
            _ => &[],
        });
        let counted: Vec<u32> = counted.copied().collect();
        let values = (!counted.is_empty()).then(|| ValueSet::of(&counted))?;
        Some(Self { target_mix: plan.mix.boosted(&values, SUPPRESSION), values })
    }

    /// Pins for the scarce cells under some windows, but for those that a proposal would change.
    pub fn standing<'a>(
        &self,
        site: &Site<'a>,
        windows: &Area,
        proposal: &Proposal,
    ) -> Vec<(Point, &'a ValueSet)> {
        let (plan, mut pins) = (site.plan, Vec::new());
        plan.picture.for_each(&plan.windows.area_under(windows), |at| {
            let Some(value) = site.value(at).filter(|&value| self.values.contains(value)) else {
                return;
            };
            let mut asked = proposal.blocks.iter().flat_map(|block| &block.pins);
            if asked.all(|pin| pin.0 != at || pin.1.contains(value)) {
                pins.extend(plan.single(value).map(|single| (at, single)));
            }
        });
        pins
    }
}
