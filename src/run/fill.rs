//! The stages that fill a field, in order, and the work that each may take.

use super::context::Run;
use super::explain;
use super::explain::refute;
use super::goal::Rank;
use super::repair::repairer::Repairer;
use super::repair::{self, NearMiss, Strategy};
use super::solve::tiling;
use super::world;
use crate::error::Error;
use crate::solver::{Monitor, Purpose, Random};

/// Below this side there is only one block, and nothing for a second thread to do.
pub const MIN_THREADED_SIDE: usize = 128;
/// The work that a first try at repair may take without a gain: some milliseconds.
const PATIENCE: u64 = 400_000;
/// Near the limit of what the rules allow, the wait for the next gain grows with the gains needed,
/// and so with the picture. This is a few solves of each cell.
const PATIENCE_PER_CELL: u64 = 100;

/// The work that may go into places that resist: about half a second for a tiny output, some
/// seconds for an ordinary one, and beyond that a share for each cell.
pub fn spare_work(cells: usize) -> u64 {
    let cells = cells as u64;
    // The share for each cell is some ten solves of it, so a large run cannot cost much more
    // for failing than for succeeding.
    (20_000_000 + cells * 50_000).min(120_000_000) + cells * 800
}

/// A field in which every rule and constraint holds.
pub struct Filled<'a> {
    pub repairer: Repairer<'a>,
    pub erased_regions: usize,
}

impl<'a> From<Repairer<'a>> for Filled<'a> {
    fn from(repairer: Repairer<'a>) -> Self {
        Self { repairer, erased_regions: 0 }
    }
}

impl<'a> Run<'a> {
    pub fn fill(self) -> Result<Filled<'a>, Error> {
        let seed = self.plan.options.seed;
        if let Some(place) = self.plan.options.chunk {
            world::fill(&self, place)?;
            return Ok(Repairer::start(self, seed)?.into());
        }
        explain::find_clash(&self)?;
        refute::at_start(&self)?;

        // Repair nearly always meets the goals. When it stalls on a small map, a complete search
        // may still settle the matter, and so may a fresh start.
        let cells = self.cost_in_cells();
        // A graph has no sweep with a budget of its own, so all its tries come out of this one.
        let spare =
            if self.field.links.is_some() { 4 * spare_work(cells) } else { spare_work(cells) / 2 };
        let max_work = self.control.work() + spare;
        let mut nearest: Option<NearMiss> = None;
        let mut round = 0;
        loop {
            let seed = if round == 0 {
                seed
            } else {
                Random::new(seed, Purpose::Repair, round, [-1; 2]).seed()
            };
            self.solve(seed, max_work).map_err(|trouble| explain::trouble(&self, trouble))?;
            // Doubling means that all the earlier rounds together cost less than the last.
            let patience = (PATIENCE << (round / 2).min(6)).max(PATIENCE_PER_CELL * cells as u64);
            let strategy = if round % 2 == 0 {
                Strategy::Greedy
            } else {
                Strategy::Noisy(4 << (round / 2 % 3 * 2))
            };
            let mut repairer = Repairer::start(self, seed)?;
            let Some(mut near_miss) = repair::meet_goals(&mut repairer, patience, strategy)? else {
                return Ok(repairer.into());
            };
            let near_miss = match nearest.take() {
                Some(earlier) if earlier.score <= near_miss.score => earlier,
                _ => {
                    near_miss.failure.partial = explain::finished(&self);
                    near_miss
                }
            };
            if refute::by_search(&self, seed, patience)? {
                // The search leaves the cells under no window to the repairer.
                repairer = Repairer::start(self, seed)?;
                if repair::meet_goals(&mut repairer, PATIENCE, Strategy::Greedy)?.is_none() {
                    return Ok(repairer.into());
                }
            }
            if self.control.work() >= max_work {
                let erased_regions = repairer.score()[Rank::Regions as usize];
                let is_met = near_miss.score[Rank::Regions as usize] > 0
                    && repair::meet_goals(&mut repairer, patience, Strategy::LastResort)?.is_none();
                return is_met
                    .then_some(Filled { repairer, erased_regions })
                    .ok_or(Error::GaveUp(near_miss.failure));
            }
            self.clear()?;
            (nearest, round) = (Some(near_miss), round + 1);
        }
    }

    /// The size of the field for budgets. A graph's node costs as much as a cell for every four links.
    pub(super) fn cost_in_cells(&self) -> usize {
        let links = self.field.links.as_ref().map_or(0, |links| links.count());
        self.field.lattice.cells().max(links / 4)
    }

    /// Fills the field with a repeated sample, if every rule and constraint then holds.
    pub fn tile(self) -> Result<Option<Filled<'a>>, Error> {
        if !tiling::lay_sample(&self)? {
            return Ok(None);
        }
        let mut repairer = Repairer::start(self, self.plan.options.seed)?;
        let is_met = repair::meet_goals(&mut repairer, PATIENCE, Strategy::Greedy)?.is_none();
        Ok(is_met.then(|| repairer.into()))
    }

    pub(super) fn clear(&self) -> Result<(), Error> {
        let lattice = self.field.lattice;
        self.monitor().scan(&lattice, &lattice.whole(), |at| self.field.set(at, None))
    }
}
