//! The weights of a run's states: the model's, adjusted for the user's weights and counts.

use std::sync::Arc;

use super::values::ValueSet;
use crate::model::Compiled;
use crate::options::Options;
use crate::run::constraints::count::Bounds;
use crate::solver::{Feedback, TargetMix};

#[derive(Clone, Debug)]
pub struct Weights {
    model: Arc<Compiled>,
    depth: usize,
    feedback: Feedback,
    weights: Vec<f64>,
    /// States with a value of weight 0. They keep their weights, for choosing among them at a pin.
    banned: Vec<bool>,
    /// Whether the user asked for more or less of something.
    pub is_weighted: bool,
}

impl Weights {
    pub fn new(
        model: &Arc<Compiled>,
        options: &Options,
        factors: &[(ValueSet, f64)],
        counts: &[Bounds],
    ) -> Self {
        let largest =
            model.weights.iter().fold(f64::MIN_POSITIVE, |largest, &weight| largest.max(weight));
        let mut mix = Self {
            model: model.clone(),
            depth: options.size.depth,
            feedback: match options.classic {
                true => Feedback::Off,
                false if model.is_learned() => Feedback::Measured,
                false => Feedback::Declared,
            },
            weights: model.weights.iter().map(|weight| (weight / largest).max(1e-12)).collect(),
            banned: vec![false; model.weights.len()],
            is_weighted: factors.iter().any(|&(_, factor)| factor > 0.0),
        };
        for (values, factor) in factors {
            if *factor == 0.0 { mix.ban(values) } else { mix.multiply_odds(values, *factor) }
        }
        for Bounds { values, min, max, .. } in counts {
            let (cells, share) = (options.size.cells() as f64, mix.share_of(values));
            let wanted = (share * cells).clamp(*min as f64, *max as f64) / cells;
            mix.multiply_odds(values, odds(wanted) / odds(share));
        }
        mix
    }

    pub fn target_mix(&self) -> TargetMix {
        TargetMix::new(&self.weights, &self.shares(), self.feedback)
    }

    /// The target mix with the odds of some values multiplied, for a repair that wants more or fewer.
    pub fn boosted(&self, values: &ValueSet, factor: f64) -> TargetMix {
        let mut boosted = self.clone();
        boosted.multiply_odds(values, factor);
        boosted.target_mix()
    }

    fn ban(&mut self, values: &ValueSet) {
        let occurrences = values.occurrences(&self.model);
        self.banned.iter_mut().zip(occurrences).for_each(|(banned, count)| *banned |= count > 0);
    }

    /// Every level has the same number of cells, so its tiles compete only with each other.
    fn shares(&self) -> Vec<f64> {
        let levels = if self.model.levels.is_empty() { 1 } else { self.depth };
        let mut shares = vec![0.0; self.weights.len()];
        for level in 0..levels {
            let here = (0..self.weights.len())
                .filter(|&state| !self.banned[state] && self.model.stands_on(state, level));
            let total: f64 = here.clone().map(|state| self.weights[state]).sum();
            here.for_each(|state| shares[state] += self.weights[state] / total / levels as f64);
        }
        shares
    }

    fn share_of(&self, values: &ValueSet) -> f64 {
        let cells = self
            .shares()
            .into_iter()
            .zip(values.occurrences(&self.model))
            .map(|(share, count)| share * count as f64);
        cells.sum::<f64>() / self.model.span() as f64
    }

    /// Scales each pattern by `base` to the power of its cells with these values. No one `base`
    /// suits both lakes and single dots, so it is solved for, by bisection on its logarithm.
    fn multiply_odds(&mut self, values: &ValueSet, factor: f64) {
        if factor == 1.0 {
            return;
        }
        let span = self.model.span();
        let occurrences = values.occurrences(&self.model);
        let mut totals = vec![0.0; span + 1];
        self.shares()
            .into_iter()
            .zip(&occurrences)
            .for_each(|(share, &count)| totals[count] += share);
        let scale =
            |log_base: f64, count: usize| libm::exp((log_base * count as f64).clamp(-200.0, 200.0));
        let odds_at = |log_base: f64| {
            let scaled = totals
                .iter()
                .enumerate()
                .map(|(count, total)| (count, total * scale(log_base, count)));
            let (with, without) = scaled.fold((0.0, 0.0), |(with, without), (count, total)| {
                (with + total * count as f64, without + total * (span - count) as f64)
            });
            with / without
        };
        let wanted = odds_at(0.0) * factor;
        // A factor beyond what the patterns can show gets the base that single cells would need.
        let reach = libm::log(factor).clamp(-20.0, 20.0);
        let (mut low, mut high) = (reach.min(0.0), reach.max(0.0));
        for _ in 0..32 {
            let middle = (low + high) / 2.0;
            *(if odds_at(middle) < wanted { &mut low } else { &mut high }) = middle;
        }
        self.weights
            .iter_mut()
            .zip(occurrences)
            .for_each(|(weight, count)| *weight *= scale(low, count));
        let largest =
            self.weights.iter().fold(f64::MIN_POSITIVE, |largest, &weight| largest.max(weight));
        self.weights.iter_mut().for_each(|weight| *weight = (*weight / largest).max(1e-12));
    }
}

fn odds(share: f64) -> f64 {
    let share = share.clamp(1e-9, 1.0 - 1e-9);
    share / (1.0 - share)
}
