//! Chooses the solver's schedules for a field, and tries other ways if the result is blank.

pub mod graph;
pub mod tiling;

use super::context::Run;
use super::fill::{MIN_THREADED_SIDE, spare_work};
use super::plan::Plan;
use super::plan::values::ValueSet;
use super::{blank, drafted, quilted, splice};
use crate::error::Error;
use crate::solver::{self, Draft, Field, Problem, Purpose, Random, Restrictions, State, Trouble};

/// Below this side, a tile would be no easier than the whole.
const MIN_TILED_SIDE: usize = 48;
/// For each retry after a blank result, the factor on the odds of the value that flooded it.
const RETRY_ODDS: [f64; 3] = [1.0, 0.3, 0.03];

impl Run<'_> {
    /// Fills the field so that the rules and the limits on single cells hold. If every way gives a
    /// blank field, the first result stays, for [`blank::refuse`] to judge.
    pub(super) fn solve(&self, seed: u64, max_work: u64) -> Result<(), Trouble> {
        if self.field.links.is_some() {
            return graph::solve(self, seed, max_work);
        }
        self.solve_as_usual(&Problem { seed, ..self.problem() }, true)?;
        let Some(value) = blank::flooding_value(self.plan, self.field) else { return Ok(()) };
        let (first, lattice) = (self.field.clone(), self.field.lattice);
        for (round, odds) in RETRY_ODDS.into_iter().enumerate() {
            let seed = Random::new(seed, Purpose::Rescue, round, [-2; 2]).seed();
            let problem = Problem { seed, ..self.problem() };
            self.clear()?;
            // Without rules between cells, only a draft can make a picture.
            let outcome = match round == 0 || problem.rules.is_free {
                true => self.solve_as_usual(&problem, false),
                false => self.solve_against(&Problem { draft: None, ..problem }, value, odds),
            };
            match outcome {
                Ok(()) if blank::flooding_value(self.plan, self.field).is_some() => {}
                Ok(()) | Err(Trouble::Stopped(_)) => return outcome,
                Err(_) => break,
            }
        }
        Ok(self
            .monitor()
            .scan(&lattice, &lattice.whole(), |at| self.field.set(at, first.get(at)))?)
    }

    /// Sweeps with `value` made rarer by `odds`, and then refines toward the real mix.
    fn solve_against(&self, problem: &Problem, value: u32, odds: f64) -> Result<(), Trouble> {
        let target_mix = &self.plan.mix.boosted(&ValueSet::of(&[value]), odds);
        self.sweep(&Problem { target_mix, ..*problem })?;
        Ok(solver::refine(problem, self.plan.options.refine)?)
    }

    /// Follows the model's draft if it has one, and otherwise sweeps and refines.
    fn solve_as_usual(&self, problem: &Problem, may_start_plain: bool) -> Result<(), Trouble> {
        let effort = self.plan.options.refine;
        // Refining takes about as many solves as its effort squared.
        let solved = 0.99 / (1.0 + f64::from(effort * effort));
        self.control.begin_phase(0.0..solved);
        if may_start_plain && let Some(targets) = splice::draft(self, problem.seed)? {
            return self.follow_splice(problem, &targets);
        }
        if let Some(drafting) = &self.plan.model.drafting {
            if may_start_plain && quilted::solve(self, drafting, problem)? {
                return Ok(());
            }
            return drafted::solve(self, drafting, problem, may_start_plain, |problem| {
                self.sweep(problem)
            });
        }
        self.sweep(problem)?;
        if effort > 0 || self.needs_refining(problem)? {
            self.control.begin_phase(solved..0.99);
            solver::refine(problem, effort)?;
        }
        Ok(())
    }

    /// Sweeps toward the targets. With levels that would take too long, so the targets that fit are
    /// taken as they are, and the sweep fills only the seams.
    fn follow_splice(&self, problem: &Problem, targets: &Field) -> Result<(), Trouble> {
        if let Some(draft) = problem.draft {
            return self.sweep(&Problem { draft: Some(Draft { targets, ..draft }), ..*problem });
        }
        let (lattice, rules) = (targets.lattice, problem.rules);
        let mut is_complete = true;
        self.monitor().scan(&lattice, &lattice.whole(), |at| {
            let fits = |&state: &State| {
                let mut near =
                    rules.steps.iter().map(|&step| targets.get(lattice.step(at, step)?)).zip(0..);
                self.starts.bands.allow(at, state)
                    && near
                        .all(|(next, way)| next.is_none_or(|next| rules.allows(state, way, next)))
            };
            self.field.set(at, targets.get(at).filter(fits));
            is_complete &= self.field.get(at).is_some();
        })?;
        if is_complete { Ok(()) } else { self.sweep(problem) }
    }

    /// Single choices seldom start a lake or a building. A weight needs whole blocks redone to
    /// show, and so do the features of a sample whose mix is skewed by dead ends or has come out wrong.
    fn needs_refining(&self, problem: &Problem) -> Result<bool, Error> {
        let Plan { model, options, mix, .. } = &**self.plan;
        if !model.is_learned() || options.classic {
            return Ok(false);
        }
        // Constraints and levels change the mix that is within reach.
        let is_free = options.constraints.is_empty() && !model.has_levels();
        Ok(model.rules.has_dead_ends
            || mix.is_weighted
            || (is_free && solver::is_lopsided(problem)?))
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
