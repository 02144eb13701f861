//! Counts that tell how freely a model's patterns recombine, without generating anything.

use super::biomes::Biomes;
use super::{Compiled, Model, Style};
use crate::error::Error;
use crate::geometry::Face;
use crate::grid::{Axes, Grid};
use crate::learning::Learning;
use crate::solver::State;

#[derive(Clone, Copy, Debug)]
pub struct Variety {
    pub patterns: usize,
    /// Distinct patterns for each window read. Single cells are no windows, and give 0.
    pub uniqueness: f64,
    /// The share of the patterns' sides that at most one pattern fits.
    pub forced: f64,
    /// The share of the windows that can stand only near an output's edges.
    pub dead: f64,
}

impl Model {
    /// Learns without a draft. `None` if the samples have more than `limit` patterns.
    pub(crate) fn learn_within(
        samples: &[Grid],
        learning: &Learning,
        limit: usize,
    ) -> Result<Option<Self>, Error> {
        match Compiled::learn(samples, learning, &Style::default(), limit) {
            Err(Error::TooManyPatterns { .. }) => Ok(None),
            model => model.map(|model| Some(Self(model.into()))),
        }
    }

    /// Measures the model for outputs that are endless along `axes`.
    pub(crate) fn variety(&self, axes: Axes) -> Variety {
        let Compiled { rules, weights, .. } = &*self.0;
        let patterns = rules.states;
        let sides =
            rules.contacts.iter().flat_map(|side| (0..patterns).map(|state| side.of(state)));
        let forced = sides.filter(|partners| partners.len() <= 1).count();
        let windows: f64 = weights.iter().sum();
        Variety {
            patterns,
            uniqueness: f64::from(self.0.span() > 1) * patterns as f64 / windows,
            forced: forced as f64 / (patterns * rules.contacts.len()) as f64,
            dead: if rules.has_dead_ends { 1.0 - self.share(&self.survivors(axes)) } else { 0.0 },
        }
    }

    /// For each pattern, whether it can stand deep inside an output, but not amid the commonest
    /// ground: it belongs to another biome, or to a shape that can start but never end.
    pub(crate) fn outliers(&self, axes: Axes) -> Vec<Option<Outlier>> {
        if self.0.has_levels() {
            return vec![None; self.0.rules.states];
        }
        let biomes = Biomes::of_rules(&self.0.rules, &self.0.weights, [axes.x, axes.y]);
        let outlier = |(biome, is_alive): (Option<u8>, bool)| match biome {
            _ if !is_alive => None,
            None => Some(Outlier::Unending),
            Some(0) => None,
            Some(_) => Some(Outlier::Biome),
        };
        biomes.of_state.into_iter().zip(self.survivors(axes)).map(outlier).collect()
    }

    /// Whether there is one plain ground, on which every shape can start and end.
    pub(crate) fn stands_on_one_ground(&self) -> bool {
        let biomes = Biomes::of_rules(&self.0.rules, &self.0.weights, [true; 2]);
        biomes.grounds.len() == 1 && !biomes.of_state.contains(&None)
    }

    /// For 1x1 patterns: whether the second value may stand against this face of the first.
    pub(crate) fn lets_touch(&self, face: Face, first: u32, second: u32) -> bool {
        let direction = self.0.tessellation.direction(face);
        let states = self.0.find(first).zip(self.0.find(second));
        states.is_some_and(|(first, second)| {
            self.0.rules.allows(first as State, direction, second as State)
        })
    }

    /// The share of the samples' windows whose pattern is marked.
    pub(crate) fn share(&self, marked: &[bool]) -> f64 {
        let weights = self.0.weights.iter();
        let marked: f64 =
            weights.clone().zip(marked).filter(|pair| *pair.1).map(|pair| pair.0).sum();
        marked / weights.sum::<f64>()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlier {
    Biome,
    Unending,
}
