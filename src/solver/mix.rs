//! Weighted choice, steered so that the states decided so far approach the target mix.
//!
//! Only IEEE basic operations are used, in a fixed order, so every CPU makes the same choices.

use super::{Features, Random, State, bits, rules};

/// A weight is scaled by `(1 + pull)^4`, where the pull is this many times the state's shortfall.
const GAIN: f32 = 0.875;
/// A gentler gain for shares that the rules may not allow, where a hard pull cuts large shapes short.
const DECLARED_GAIN: f32 = 0.375;
/// The tally is halved at this many cells. Making up for old choices would leave one part of a picture
/// bare and another crowded.
const MAX_TALLY: f32 = 4096.0;
const MAX_PULL: f32 = 5.0;
/// A flood is one region that spreads unchecked. It shows as this many choices in a row of states that
/// are already too common.
const FLOOD: u32 = 8;
/// The factor on the weight of a cell's target state.
const TARGET_BIAS: f32 = 30.0;
/// How fast a state's weight falls as its features differ from the target's.
const FALLOFF: f32 = 10.0;

/// The mix of states that a run aims for.
#[derive(Clone, Debug)]
pub struct TargetMix {
    pub weights: Vec<f32>,
    /// The wanted share of each state.
    pub shares: Vec<f32>,
    feedback: Feedback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feedback {
    Off,
    /// The shares were declared, as a tile set's are. The rules may not allow them, so a lasting
    /// surplus is normal.
    Declared,
    /// The shares were seen in a real grid, so a lasting surplus is a flood.
    Measured,
}

impl TargetMix {
    pub fn new(weights: &[f64], shares: &[f64], feedback: Feedback) -> Self {
        let total = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let shares = shares.iter().map(|share| (share / total) as f32).collect();
        Self { weights: rules::scaled(weights), shares, feedback }
    }
}

/// Counts the states that one piece of work has decided, and makes its choices.
pub struct Mix {
    entries: Vec<Entry>,
    total: f32,
    /// How hard a shortfall pulls. Zero is plain weighted choice.
    gain: f32,
    /// How many choices in a row went to a state that is already too common.
    surplus_streak: u32,
    is_measured: bool,
    /// The tally is halved when it holds this many cells.
    max_tally: f32,
    cumulative: Vec<(f32, State)>,
}

#[derive(Clone, Copy)]
struct Entry {
    weight: f32,
    share: f32,
    /// Cells holding the state.
    count: f32,
}

impl Mix {
    pub fn new(target_mix: &TargetMix) -> Self {
        let entry = |(&weight, &share)| Entry { weight, share, count: 0.0 };
        Self {
            entries: target_mix.weights.iter().zip(&target_mix.shares).map(entry).collect(),
            total: 0.0,
            surplus_streak: 0,
            gain: match target_mix.feedback {
                Feedback::Off => 0.0,
                Feedback::Declared => DECLARED_GAIN,
                Feedback::Measured => GAIN,
            },
            is_measured: target_mix.feedback == Feedback::Measured,
            max_tally: MAX_TALLY,
            cumulative: vec![(0.0, 0); target_mix.weights.len()],
        }
    }

    /// A tally of `total` cells, in which each state occurs `excess` times more than it should.
    pub(super) fn off_by(target_mix: &TargetMix, total: f32, excess: &[f32], gain: f32) -> Self {
        let mut mix = Self { total, gain, max_tally: f32::INFINITY, ..Self::new(target_mix) };
        for (entry, excess) in mix.entries.iter_mut().zip(excess) {
            entry.count = entry.share * total + excess;
        }
        mix
    }

    /// Whether it steers toward the mix of a real grid.
    pub(super) fn is_measured(&self) -> bool {
        self.is_measured
    }

    /// Returns how many cells hold a state, or 1 if none does.
    pub(super) fn count(&self, state: usize) -> f32 {
        self.entries[state].count.max(1.0)
    }

    /// Counts a cell in (1) or out (-1).
    #[inline(always)]
    pub(super) fn tally(&mut self, state: State, change: f32) {
        self.entries[usize::from(state)].count += change;
        self.total += change;
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, set: &[u64], random: &mut Random) -> State {
        self.choose_biased(set, |_| 1.0, random)
    }

    /// Chooses with a bias toward `target`, and a weaker one toward states with similar features.
    #[inline(never)]
    pub(super) fn choose_near(
        &mut self,
        set: &[u64],
        target: State,
        features: &Features,
        random: &mut Random,
    ) -> State {
        let bias = |state: usize| {
            let root = 1.0 / (1.0 + FALLOFF * features.dissimilarity(state as State, target));
            if state == usize::from(target) { TARGET_BIAS } else { root * root * root }
        };
        let chosen = self.choose_biased(set, bias, random);
        // The draft already has the right mix, so its wide plain areas are not floods.
        self.surplus_streak = 0;
        chosen
    }

    #[inline(always)]
    fn choose_biased(
        &mut self,
        set: &[u64],
        bias: impl Fn(usize) -> f32,
        random: &mut Random,
    ) -> State {
        if self.total > self.max_tally {
            self.total /= 2.0;
            self.entries.iter_mut().for_each(|entry| entry.count /= 2.0);
        }
        let (mut sum, mut options) = (0.0, 0);
        bits::for_each(
            set,
            #[inline(always)]
            |state| {
                let Entry { weight, share, count } = self.entries[state];
                let expected = share * self.total.max(0.0);
                // The shortfall in standard deviations treats common and rare states alike.
                let shortfall = (expected - count) / (expected + 1.0).sqrt();
                let pull = (shortfall * self.gain).clamp(-MAX_PULL, MAX_PULL);
                let root = if pull > 0.0 { 1.0 + pull } else { 1.0 / (1.0 - pull) };
                sum += weight * bias(state) * (root * root) * (root * root);
                self.cumulative[options] = (sum, state as State);
                options += 1;
            },
        );
        let mark = random.fraction() * sum;
        let passed =
            self.cumulative[..options - 1].iter().filter(|option| option.0 <= mark).count();
        let chosen = self.cumulative[passed].1;
        let Entry { share, count, .. } = self.entries[usize::from(chosen)];
        let is_surplus = count > share * self.total * 1.2 + 8.0;
        self.surplus_streak = (self.surplus_streak + 1) * u32::from(is_surplus);
        chosen
    }

    /// Whether choice after choice has gone to states that there are far too many of.
    #[inline(always)]
    pub(super) fn is_flooding(&mut self) -> bool {
        let floods = self.surplus_streak >= FLOOD && self.is_measured;
        if floods {
            self.surplus_streak = 0;
        }
        floods
    }
}
