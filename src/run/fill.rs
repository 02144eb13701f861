//! The stages that fill a field, in order, and the work that each may take.

use super::constraints::Rank;
use super::context::Run;
use super::drafted;
use super::explain;
use super::explain::refute;
use super::plan::Plan;
use super::repair::repairer::Repairer;
use super::repair::{self, Manner, Miss};
use super::tiling;
use super::world;
use crate::error::Error;
use crate::solver::{self, Monitor, Problem, Purpose, Random, Restrictions, Trouble};

/// Below this side there is only one block, and nothing for a second thread to do.
pub const MIN_THREADED_SIDE: usize = 128;
/// The work that a first try at mending goals may take without coming nearer: some milliseconds.
const PATIENCE: u64 = 400_000;
/// Near the limit of what the rules allow, the wait for the next gain grows with the gains needed,
/// and so with the picture. This is a few solves of each cell.
const PATIENCE_PER_CELL: u64 = 100;
/// Below this side, a tile would be no easier than the whole.
const MIN_TILED_SIDE: usize = 48;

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
            return Ok(Repairer::survey(self, seed)?.into());
        }
        explain::find_clash(&self)?;
        refute::at_start(&self)?;

        // Mending nearly always meets the goals. When it stalls on a small map, a complete search
        // may still settle the matter, and so may a fresh start.
        let cells = self.field.lattice.cells();
        let max_work = self.control.work() + spare_work(cells) / 2;
        let mut nearest: Option<Miss> = None;
        let mut round = 0;
        loop {
            let seed = if round == 0 {
                seed
            } else {
                Random::new(seed, Purpose::Repair, round, [-1; 2]).seed()
            };
            self.solve(seed).map_err(|trouble| explain::trouble(&self, trouble))?;
            // Doubling means that all the earlier rounds together cost less than the last.
            let patience = (PATIENCE << (round / 2).min(6)).max(PATIENCE_PER_CELL * cells as u64);
            let manner = if round % 2 == 0 {
                Manner::Steady
            } else {
                Manner::Restless(4 << (round / 2 % 3 * 2))
            };
            let mut repairer = Repairer::survey(self, seed)?;
            let Err(mut miss) = repair::meet_goals(&mut repairer, patience, manner)? else {
                return Ok(repairer.into());
            };
            let miss = match nearest.take() {
                Some(earlier) if earlier.shortfall <= miss.shortfall => earlier,
                _ => {
                    miss.failure.partial = explain::finished(&self);
                    miss
                }
            };
            if refute::by_search(&self, seed, patience)? {
                // The search leaves the cells under no window to the repairer.
                repairer = Repairer::survey(self, seed)?;
                if repair::meet_goals(&mut repairer, PATIENCE, Manner::Steady)?.is_ok() {
                    return Ok(repairer.into());
                }
            }
            if self.control.work() >= max_work {
                let erased_regions = repairer.shortfall()[Rank::Regions as usize];
                let is_met = miss.shortfall[Rank::Regions as usize] > 0
                    && repair::meet_goals(&mut repairer, patience, Manner::LastResort)?.is_ok();
                return is_met
                    .then_some(Filled { repairer, erased_regions })
                    .ok_or(Error::GaveUp(miss.failure));
            }
            self.clear()?;
            (nearest, round) = (Some(miss), round + 1);
        }
    }

    /// Fills the field with a repeated sample, if every rule and constraint then holds.
    pub fn tile(self) -> Result<Option<Filled<'a>>, Error> {
        if !tiling::lay_sample(&self)? {
            return Ok(None);
        }
        let mut repairer = Repairer::survey(self, self.plan.options.seed)?;
        Ok(repair::meet_goals(&mut repairer, PATIENCE, Manner::Steady)?
            .ok()
            .map(|()| repairer.into()))
    }

    pub(super) fn clear(&self) -> Result<(), Error> {
        let lattice = self.field.lattice;
        self.monitor().scan(&lattice, &lattice.whole(), |at| self.field.set(at, None))
    }

    /// Fills the field so that the rules and the limits on single cells hold.
    fn solve(&self, seed: u64) -> Result<(), Trouble> {
        let problem = Problem { seed, ..self.problem() };
        let effort = self.plan.options.refine;
        // Refining takes about as many solves as its effort squared.
        let solved = 0.99 / (1.0 + f64::from(effort * effort));
        self.control.begin_phase(0.0..solved);
        if let Some(drafting) = &self.plan.model.drafting {
            return drafted::solve(self, drafting, &problem, |problem| self.sweep(problem));
        }
        self.sweep(&problem)?;
        if effort > 0 || self.needs_touching_up() {
            self.control.begin_phase(solved..0.99);
            solver::refine(&problem, effort)?;
        }
        Ok(())
    }

    /// Single choices seldom start a lake or a building. A weight needs whole blocks redone to
    /// show, and so do the features of a sample whose dead ends skew its mix.
    fn needs_touching_up(&self) -> bool {
        let Plan { model, options, mix, .. } = &**self.plan;
        let is_skewed = model.rules.has_dead_ends || mix.is_weighted;
        is_skewed && model.is_learned() && !options.classic
    }

    /// Sweeps the field. Rules so rigid that the sweep jams are laid out from wrapping tiles: soon
    /// on a large field, where a jam is likely to recur, and as a last resort on a small one.
    fn sweep(&self, problem: &Problem) -> Result<(), Trouble> {
        let lattice = self.field.lattice;
        let spare = spare_work(lattice.cells());
        let side = lattice.size[0].max(lattice.size[1]);
        if side < MIN_TILED_SIDE
            || self.plan.varies_by_cell()
            || self.starts.binds_whole_axis() == [true; 2]
        {
            return solver::sweep(problem, spare);
        }
        let is_large = side >= MIN_THREADED_SIDE;
        let jam = match solver::sweep(problem, if is_large { spare / 16 } else { spare / 2 }) {
            Err(jam @ Trouble::Stuck(_)) => jam,
            result => return result,
        };
        match solver::fill_from_tiles(problem, if is_large { spare / 4 } else { spare / 2 }) {
            Ok(()) => Ok(solver::reshuffle(problem)?),
            Err(stop @ Trouble::Stopped(_)) => Err(stop),
            Err(_) if is_large => {
                self.clear()?;
                // The same seed would only come to the same jam.
                let seed = Random::new(problem.seed, Purpose::Rescue, 0, [-1; 2]).seed();
                solver::sweep(&Problem { seed, ..*problem }, spare / 2)
            }
            Err(_) => Err(jam),
        }
    }
}
