//! Meets the goals by local changes: the unmet ones take turns at proposing a block.

use super::goals::{self, Keep, Proposal, RANKS, Rank};
use super::mender::{Mender, Shortfall, Trial};
use crate::error::{Error, Failure};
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
    mender: &mut Mender,
    patience: u64,
    manner: Manner,
) -> Result<Result<(), Miss>, Error> {
    match pursue(mender, patience, manner)? {
        Ok(()) if mender.take_up_walks()? => pursue(mender, patience, manner),
        result => Ok(result),
    }
}

/// The same for the goals that the mender follows now.
fn pursue(mender: &mut Mender, patience: u64, manner: Manner) -> Result<Result<(), Miss>, Error> {
    let control = mender.run.control;
    let goals = mender.goals.len();
    let mut stall = Stall { manner, failures: 0, vetoes: vec![0; goals] };
    let (mut best, mut work_at_best) = (mender.shortfall(), control.work());
    let mut before_cut = None;
    while let Some(first) = mender.shortfall().iter().position(|&miss| miss > 0) {
        if control.work() - work_at_best > patience {
            let nearer = before_cut.filter(|miss: &Miss| miss.shortfall < mender.shortfall());
            return Ok(Err(nearer.unwrap_or_else(|| stall.miss(mender))));
        }
        if stall.failures == FAILURES_BEFORE_CUTS && stall.vetoes.iter().any(|&vetoes| vetoes > 0) {
            before_cut = Some(stall.miss(mender));
        }
        for goal in 0..goals {
            let has_turn = mender.goals[goal].rank() as usize == first || stall.odds().is_some();
            if has_turn
                && mender.goals[goal].miss() > 0
                && let Some(proposal) =
                    mender.ask(goal, stall.failures, manner == Manner::LastResort)
            {
                stall.try_out(mender, goal, &proposal)?;
            }
        }
        mender.run.note(10)?;
        stall.failures += 1;
        if mender.shortfall() < best {
            (best, work_at_best, stall.failures) = (mender.shortfall(), control.work(), 0);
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
        mender: &mut Mender,
        goal: usize,
        proposal: &Proposal,
    ) -> Result<(), Error> {
        let rank = mender.goals[goal].rank();
        let Some(trial) = mender.attempt_all(proposal, rank, self.failures)? else {
            return Ok(());
        };
        if trial.misses[goal] < mender.goals[goal].miss() {
            for (other, vetoes) in self.vetoes.iter_mut().enumerate() {
                *vetoes += usize::from(trial.misses[other] > mender.goals[other].miss());
            }
        }
        let keep = self.keeps(mender, &trial, rank as usize, proposal.keep);
        if mender.conclude(trial, keep) {
            mender.goals[goal].was_heeded();
        }
        Ok(())
    }

    fn keeps(&self, mender: &mut Mender, trial: &Trial, rank: usize, keep: Keep) -> bool {
        let (now, then) = (mender.shortfall(), mender.shortfall_after(trial));
        if let Some(odds) = self.odds() {
            let total = |shortfall: Shortfall| shortfall.into_iter().fold(0, usize::saturating_add);
            return (total(now)..total(then)).all(|_| mender.random.below(odds) == 0);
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
    fn miss(&self, mender: &mut Mender) -> Miss {
        let (site, shortfall) = (mender.site(), mender.shortfall());
        let urgency = |&goal: &usize| match &mender.goals[goal] {
            goal if goal.miss() > 0 => goal.rank() as usize,
            _ => RANKS,
        };
        let unmet = (0..mender.goals.len()).min_by_key(urgency).unwrap_or_default();
        let mut failure = mender.goals[unmet].failure(&site);
        let most = self.vetoes.iter().copied().max().unwrap_or_default();
        let goals = &site.plan.goals;
        let clashes = |&goal: &usize| {
            4 * self.vetoes[goal] > most || goals::are_rivals(&goals[unmet].1, &goals[goal].1)
        };
        let clashing = (0..self.vetoes.len()).filter(|&goal| goal != unmet).filter(clashes);
        let named = [unmet].into_iter().chain(clashing).map(|goal| goals[goal].0);
        failure.constraints.splice(..0, named);
        Miss { shortfall, failure }
    }
}
