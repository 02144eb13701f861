//! Measures how well the samples' windows fit together, by learning a model of them.

use std::sync::PoisonError;

use ahash::AHashSet;

use super::{Analysis, share};
use crate::error::Error;
use crate::grid::{Axes, Position};
use crate::learning::Learning;
use crate::model::{Model, Outlier, Variety, each_window};

/// A trial model, and the counts that say how freely its patterns combine.
pub struct Survey {
    pub model: Model,
    pub variety: Variety,
}

/// The patterns that can stand only near an output's edges.
pub struct DeadEnds {
    /// For each pattern, whether it is no dead end.
    pub survivors: Vec<bool>,
    pub count: usize,
    /// The values that occur only in dead ends, the most common first.
    pub stranded: Vec<u32>,
}

/// A shape that can start but never end, because the samples never show it closed.
pub struct UnendingShape {
    pub patterns: usize,
    /// The values in it, apart from the most common one of the samples.
    pub values: Vec<u32>,
    /// The index of the first sample that shows it, and the place there.
    pub sample: usize,
    pub at: Position,
}

impl Analysis {
    /// Learns a trial model. Returns `None` if it has more than `limit` patterns.
    pub fn survey(&self, learning: &Learning, limit: usize) -> Result<Option<Survey>, Error> {
        let model = match self.take_model(learning) {
            Some(model) => Some(model).filter(|model| model.pattern_count() <= limit),
            None => Model::learn_within(&self.grids, learning, limit)?,
        };
        *self.surveyed.lock().unwrap_or_else(PoisonError::into_inner) =
            model.clone().map(|model| (learning.clone(), model));
        Ok(model.map(|model| Survey { variety: self.variety(&model), model }))
    }

    /// Lets go of the last trial model, and returns it if it was learned with these settings.
    pub fn take_model(&self, learning: &Learning) -> Option<Model> {
        let (settings, model) = self.surveyed.lock().ok()?.take()?;
        (settings == *learning).then_some(model)
    }

    pub fn variety(&self, model: &Model) -> Variety {
        model.variety(self.endless)
    }

    /// The share of the patterns that can stand in an output with no edges at all.
    pub fn usable_share(&self, learning: &Learning) -> f64 {
        Model::learn(&self.grids, learning).map_or(0.0, |model| {
            let usable = model.survivors(Axes::XY).into_iter().filter(|&usable| usable);
            share(usable.count(), model.pattern_count())
        })
    }

    /// The dead ends of the job's own model. For a trial model, use [`Self::find_dead_ends`].
    pub fn dead_ends(&self, model: &Model) -> &DeadEnds {
        self.dead_ends.get_or_init(|| self.find_dead_ends(model))
    }

    pub fn find_dead_ends(&self, model: &Model) -> DeadEnds {
        let survivors = model.survivors(self.endless);
        let alive = (0..survivors.len()).filter(|&index| survivors[index]);
        let usable: AHashSet<u32> = alive.clone().flat_map(|index| model.pattern(index)).collect();
        let values = self.counts().iter().map(|&(value, _)| value);
        let stranded = values.filter(|value| !usable.contains(value)).collect();
        DeadEnds { count: survivors.len() - alive.count(), survivors, stranded }
    }

    /// `model` was learned with `learning`.
    pub fn unending_shape(&self, model: &Model, learning: &Learning) -> Option<UnendingShape> {
        let outliers = model.outliers(self.endless);
        // A lone shape that fills a corner counts as a biome of its own, so those are the fallback.
        let kind = [Outlier::Unending, Outlier::Biome].map(Some);
        let kind = kind.into_iter().find(|kind| outliers.contains(kind))?;
        let indices = (0..outliers.len()).filter(|&index| outliers[index] == kind);
        let patterns: AHashSet<Vec<u32>> = indices.map(|index| model.pattern(index)).collect();
        let (sample, at) = self.grids.iter().enumerate().find_map(|(sample, grid)| {
            let mut first = None;
            each_window(grid, learning, |cells, window| {
                first = first.or_else(|| patterns.contains(window).then(|| (sample, cells[0])));
            });
            first
        })?;
        let held: AHashSet<u32> = patterns.iter().flatten().copied().collect();
        let values = self.counts().iter().skip(1).map(|&(value, _)| value);
        let values = values.filter(|value| held.contains(value)).collect();
        Some(UnendingShape { patterns: patterns.len(), values, sample, at })
    }
}
