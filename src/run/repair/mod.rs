//! Meets the goals by local changes: the unmet ones take turns at proposing a block.

pub(super) mod edit;
pub(super) mod repairer;
pub(super) mod repeats;
pub(super) mod scarce;

use self::repairer::{Repairer, Shortfall, Trial};
use crate::error::{Error, Failure};
use crate::run::constraints::{self, Keep, Proposal, RANKS, Rank};
use crate::solver::Monitor;

/// Turns without coming nearer, after which a restless try begins to take losses.
const FAILURES_BEFORE_LOSSES: usize = 16;
/// Turns after which a region may be cut off for a gain elsewhere, to be joined again another way.
const FAILURES_BEFORE_CUTS: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// Takes no loss without a gain.
    Steady,
    /// Once stalled, takes a loss of 1 with odds of 1 in this many, to get out of a dead end.
    Restless(usize),
    /// As steady, but goals may spoil the picture to be met.
    LastResort,
}

/// Gives the nearest miss once `patience` work has brought the goals no nearer.
pub fn meet_goals(
    repairer: &mut Repairer,
    patience: u64,
    manner: Manner,
) -> Result<Result<(), Miss>, Error> {
    match pursue(repairer, patience, manner)? {
        Ok(()) if repairer.take_up_walks()? => pursue(repairer, patience, manner),
        result => Ok(result),
    }
}

/// The same for the goals that the repairer follows now.
fn pursue(
    repairer: &mut Repairer,
    patience: u64,
    manner: Manner,
) -> Result<Result<(), Miss>, Error> {
    let control = repairer.run.control;
    let goals = repairer.goals.len();
    let mut stall = Stall { manner, failures: 0, vetoes: vec![0; goals] };
    let (mut best, mut work_at_best) = (repairer.shortfall(), control.work());
    let mut before_cut = None;
    while let Some(first) = repairer.shortfall().iter().position(|&miss| miss > 0) {
        if control.work() - work_at_best > patience {
            let nearer = before_cut.filter(|miss: &Miss| miss.shortfall < repairer.shortfall());
            return Ok(Err(nearer.unwrap_or_else(|| stall.miss(repairer))));
        }
        if stall.failures == FAILURES_BEFORE_CUTS && stall.vetoes.iter().any(|&vetoes| vetoes > 0) {
            before_cut = Some(stall.miss(repairer));
        }
        for goal in 0..goals {
            let has_turn = repairer.goals[goal].rank() as usize == first || stall.odds().is_some();
            if has_turn
                && repairer.goals[goal].miss() > 0
                && let Some(proposal) =
                    repairer.ask(goal, stall.failures, manner == Manner::LastResort)
            {
                stall.try_out(repairer, goal, &proposal)?;
            }
        }
        repairer.run.note(10)?;
        stall.failures += 1;
        if repairer.shortfall() < best {
            (best, work_at_best, stall.failures) = (repairer.shortfall(), control.work(), 0);
            stall.vetoes.fill(0);
        }
    }
    Ok(Ok(()))
}

/// How a try ended that did not meet the goals.
pub struct Miss {
    pub shortfall: Shortfall,
    pub failure: Box<Failure>,
}

/// What has happened since the goals last came nearer.
struct Stall {
    manner: Manner,
    failures: usize,
    /// How often each goal was harmed by a change that helped another.
    vetoes: Vec<usize>,
}

impl Stall {
    fn odds(&self) -> Option<usize> {
        match self.manner {
            Manner::Restless(odds) if self.failures >= FAILURES_BEFORE_LOSSES => Some(odds),
            _ => None,
        }
    }

    fn try_out(
        &mut self,
        repairer: &mut Repairer,
        goal: usize,
        proposal: &Proposal,
    ) -> Result<(), Error> {
        let rank = repairer.goals[goal].rank();
        let Some(trial) = repairer.attempt_all(proposal, rank, self.failures)? else {
            return Ok(());
        };
        if trial.misses[goal] < repairer.goals[goal].miss() {
            for (other, vetoes) in self.vetoes.iter_mut().enumerate() {
                *vetoes += usize::from(trial.misses[other] > repairer.goals[other].miss());
            }
        }
        let keep = self.keeps(repairer, &trial, rank as usize, proposal.keep);
        if repairer.conclude(trial, keep) {
            repairer.goals[goal].was_heeded();
        }
        Ok(())
    }

    fn keeps(&self, repairer: &mut Repairer, trial: &Trial, rank: usize, keep: Keep) -> bool {
        let (now, then) = (repairer.shortfall(), repairer.shortfall_after(trial));
        if let Some(odds) = self.odds() {
            let total = |shortfall: Shortfall| shortfall.into_iter().fold(0, usize::saturating_add);
            return (total(now)..total(then)).all(|_| repairer.random.below(odds) == 0);
        }
        let [regions, cells] = [Rank::Regions, Rank::Cells].map(|rank| rank as usize);
        let is_cut = [now[regions], then[regions]] == [0, 1] && then[cells] < now[cells];
        match keep {
            _ if is_cut && self.manner == Manner::Steady => self.failures > FAILURES_BEFORE_CUTS,
            Keep::IfBetter => then[..=rank] < now[..=rank],
            Keep::IfNoWorse => then[..=rank] <= now[..=rank],
        }
    }

    /// Names the first goal that is unmet, and those that most stood in its way.
    fn miss(&self, repairer: &mut Repairer) -> Miss {
        let (site, shortfall) = (repairer.site(), repairer.shortfall());
        let urgency = |&goal: &usize| match &repairer.goals[goal] {
            goal if goal.miss() > 0 => goal.rank() as usize,
            _ => RANKS,
        };
        let unmet = (0..repairer.goals.len()).min_by_key(urgency).unwrap_or_default();
        let mut failure = repairer.goals[unmet].failure(&site);
        let most = self.vetoes.iter().copied().max().unwrap_or_default();
        let goals = &site.plan.goals;
        let clashes = |&goal: &usize| {
            4 * self.vetoes[goal] > most || constraints::are_rivals(&goals[unmet].1, &goals[goal].1)
        };
        let clashing = (0..self.vetoes.len()).filter(|&goal| goal != unmet).filter(clashes);
        let named = [unmet].into_iter().chain(clashing).map(|goal| goals[goal].0);
        failure.constraints.splice(..0, named);
        Miss { shortfall, failure }
    }
}
