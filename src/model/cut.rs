//! Patterns with some of their cells hidden, for the windows that a mask or a tiny output cuts.

use std::ops::Range;

use ahash::AHashMap;

use super::{Compiled, Sighting, contacts};
use crate::limits::MAX_PATTERNS;
use crate::solver::{Monitor, Rules};

/// Which cells of a window show, row by row.
pub type Outline = Vec<bool>;

impl Compiled {
    /// Builds a model whose states are what the patterns show through each outline, and returns it
    /// with the states of each outline. Neighbours then need to agree only on the cells that show.
    ///
    /// Each outline comes with its number of windows. Returns `None` if there would be too many
    /// states, or if the monitor stops the run.
    pub fn cut(
        &self,
        outlines: &[(Outline, usize)],
        monitor: &dyn Monitor,
    ) -> Option<(Self, Vec<Range<usize>>)> {
        // Hidden cells keep the values of one pattern that fits, so that all values are real.
        let (mut patterns, mut shown) = (Vec::new(), Vec::new());
        let (mut weights, mut sightings) = (Vec::new(), Vec::<Sighting>::new());
        let mut ranges = Vec::new();
        for (outline, windows) in outlines {
            let first = weights.len();
            let mut states = AHashMap::new();
            for state in (0..self.rules.states).filter(|_| *windows > 0) {
                let number = |(&value, &shows): (&u32, &bool)| {
                    self.find(value).filter(|_| shows).map_or(u32::MAX, |index| index as u32)
                };
                let key: Vec<u32> = self.pattern(state).iter().zip(outline).map(number).collect();
                let cut = *states.entry(key).or_insert_with_key(|key| {
                    shown.extend(key);
                    patterns.extend(self.pattern(state));
                    weights.push(0.0);
                    sightings.push(Sighting::default());
                    weights.len() - 1
                });
                weights[cut] += self.weights[state] * *windows as f64;
                sightings[cut].merge(self.sightings[state]);
            }
            ranges.push(first..weights.len());

            if weights.len() > MAX_PATTERNS || monitor.note(self.patterns.len() as u64).is_err() {
                return None;
            }
        }
        let (stencil, steps) = (self.stencil.clone(), self.rules.steps);
        let rules = Rules::new(&weights, contacts::overlapping(&shown, &stencil, steps), steps);
        let (values, samples) = (self.values.clone(), self.samples.clone());
        let levels = Vec::new();
        Some((
            Self {
                patterns,
                weights,
                values,
                sightings,
                levels,
                samples,
                rules,
                stencil,
                links: None,
                drafting: None,
                splice_likeness: 0,
                learning: self.learning.clone(),
                examples: Default::default(),
                ..*self
            },
            ranges,
        ))
    }
}
