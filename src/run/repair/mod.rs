//! Meets the goals by local search: the unmet ones take turns at proposing a block to solve again.

pub(super) mod edit;
mod rare;
pub(super) mod repairer;

use self::repairer::{Repairer, Score, Trial};
use super::goal::{Keep, Proposal, Rank};
use crate::error::{Error, Failure};
use crate::solver::Monitor;

/// Failed turns after which [`Strategy::Noisy`] begins to accept losses.
const FAILURES_BEFORE_LOSSES: usize = 16;
/// Failed turns after which a region may be cut off for a gain elsewhere, to be joined another way.
const FAILURES_BEFORE_CUTS: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    /// Accepts no loss without a gain.
    Greedy,
    /// Once stalled, accepts a loss of 1 with odds of 1 in this many, to leave a local minimum.
    Noisy(usize),
    /// Greedy, but goals may spoil the picture to be met.
    LastResort,
}

/// The closest that a failed try came.
pub struct NearMiss {
    pub score: Score,
    pub failure: Box<Failure>,
}

/// Returns `None` once all goals are met, or the near miss once `patience` work has gained nothing.
pub fn meet_goals(
    repairer: &mut Repairer,
    patience: u64,
    strategy: Strategy,
) -> Result<Option<NearMiss>, Error> {
    match descend(repairer, patience, strategy)? {
        None if repairer.follow_walks()? => descend(repairer, patience, strategy),
        result => Ok(result),
    }
}

/// Like [`meet_goals`], for the goals that the repairer follows now.
fn descend(
    repairer: &mut Repairer,
    patience: u64,
    strategy: Strategy,
) -> Result<Option<NearMiss>, Error> {
    let control = repairer.run.control;
    let goals = repairer.goals.len();
    let mut stall = Stall { strategy, failures: 0, vetoes: vec![0; goals] };
    let (mut best, mut work_at_best) = (repairer.score(), control.work());
    let mut before_cut = None;
    while let Some(first_rank) = repairer.score().iter().position(|&violation| violation > 0) {
        if control.work() - work_at_best > patience {
            let nearer = before_cut.filter(|earlier: &NearMiss| earlier.score < repairer.score());
            return Ok(nearer.or_else(|| Some(stall.near_miss(repairer))));
        }
        if stall.failures == FAILURES_BEFORE_CUTS && stall.vetoes.iter().any(|&vetoes| vetoes > 0) {
            before_cut = Some(stall.near_miss(repairer));
        }
        for goal in 0..goals {
            let has_turn =
                repairer.rank(goal) as usize == first_rank || stall.loss_odds().is_some();
            if has_turn
                && repairer.violations[goal] > 0
                && let Some(proposal) =
                    repairer.ask(goal, stall.failures, strategy == Strategy::LastResort)
            {
                stall.try_out(repairer, goal, &proposal)?;
            }
        }
        repairer.run.note(10)?;
        stall.failures += 1;
        if repairer.score() < best {
            (best, work_at_best, stall.failures) = (repairer.score(), control.work(), 0);
            stall.vetoes.fill(0);
        }
    }
    Ok(None)
}

/// What has happened since the score last improved.
struct Stall {
    strategy: Strategy,
    failures: usize,
    /// How often each goal was harmed by a change that helped another.
    vetoes: Vec<usize>,
}

impl Stall {
    fn loss_odds(&self) -> Option<usize> {
        match self.strategy {
            Strategy::Noisy(odds) if self.failures >= FAILURES_BEFORE_LOSSES => Some(odds),
            _ => None,
        }
    }

    fn try_out(
        &mut self,
        repairer: &mut Repairer,
        goal: usize,
        proposal: &Proposal,
    ) -> Result<(), Error> {
        let Some(trial) = repairer.attempt_proposal(goal, proposal, self.failures)? else {
            return Ok(());
        };
        if trial.violations[goal] < repairer.violations[goal] {
            for (other, vetoes) in self.vetoes.iter_mut().enumerate() {
                *vetoes += usize::from(trial.violations[other] > repairer.violations[other]);
            }
        }
        let keep = self.keeps(repairer, &trial, repairer.rank(goal) as usize, proposal.keep);
        repairer.conclude(trial, keep);
        Ok(())
    }

    fn keeps(&self, repairer: &mut Repairer, trial: &Trial, rank: usize, keep: Keep) -> bool {
        let (now, then) = (repairer.score(), repairer.score_of(&trial.violations));
        if let Some(odds) = self.loss_odds() {
            let total = |score: Score| score.into_iter().fold(0, usize::saturating_add);
            return (total(now)..total(then)).all(|_| repairer.random.below(odds) == 0);
        }
        let [regions, cells] = [Rank::Regions, Rank::Cells].map(|rank| rank as usize);
        let is_cut = [now[regions], then[regions]] == [0, 1] && then[cells] < now[cells];
        match keep {
            _ if is_cut && self.strategy == Strategy::Greedy => {
                self.failures > FAILURES_BEFORE_CUTS
            }
            Keep::IfBetter => then[..=rank] < now[..=rank],
            Keep::IfNoWorse => then[..=rank] <= now[..=rank],
        }
    }

    /// Names the first goal that is unmet, and those that most stood in its way.
    fn near_miss(&self, repairer: &mut Repairer) -> NearMiss {
        let (site, followed) = (repairer.site(), 0..self.vetoes.len());
        let unmet = followed.clone().filter(|&goal| repairer.violations[goal] > 0);
        let unmet = unmet.min_by_key(|&goal| repairer.rank(goal)).unwrap_or_default();
        let mut failure = repairer.goals[unmet].failure(&site);
        let (goals, most) =
            (&site.plan.goals, self.vetoes.iter().copied().max().unwrap_or_default());
        let is_rival = |&goal: &usize| {
            4 * self.vetoes[goal] > most
                || goals[goal].placed.iter().any(|value| goals[unmet].placed.contains(value))
        };
        let rivals = followed.filter(|&goal| goal != unmet).filter(is_rival);
        failure
            .constraints
            .splice(..0, [unmet].into_iter().chain(rivals).map(|goal| goals[goal].constraint));
        NearMiss { score: repairer.score(), failure }
    }
}
