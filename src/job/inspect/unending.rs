//! Finds shapes that can start but never end, because the sample's edge cuts them off.

use ahash::AHashMap;
use serde::Serialize;

use super::learned::Learned;
use crate::formats::list_some;
use crate::model::{Outlier, each_window};

#[derive(Serialize)]
pub struct Unending {
    patterns: usize,
    /// The values that they hold, apart from the commonest of the samples.
    values: Vec<String>,
    pub message: String,
}

impl Unending {
    pub fn find(learned: &Learned) -> Option<Self> {
        let (samples, model) = (learned.samples, learned.model);
        let outliers = model.outliers(samples.endless_axes());
        let mut indices: Vec<usize> = (0..outliers.len())
            .filter(|&index| outliers[index] == Some(Outlier::Unending))
            .collect();
        if indices.is_empty() {
            // A lone shape that fills a corner can be a ground of its own.
            indices.extend((0..outliers.len()).filter(|&index| outliers[index].is_some()));
        }
        let patterns: AHashMap<Vec<u32>, usize> =
            indices.iter().map(|&index| (model.pattern(index), index)).collect();
        let mut place = None;
        for (path, grid) in samples.paths.iter().zip(&samples.grids) {
            each_window(grid, &samples.method.learning, |cells, window| {
                if place.is_none() && patterns.contains_key(window) {
                    place = Some(format!("{} of {}", cells[0], path.display()));
                }
            });
        }
        let mut held: Vec<u32> = patterns.into_keys().flatten().collect();
        held.sort_unstable();
        let values = learned.values.iter().skip(1).map(|&(value, _)| value);
        let values: Vec<u32> = values.filter(|value| held.binary_search(value).is_ok()).collect();
        let message = format!(
            "a shape of {} can start but never end, as at {}; draw it once whole, inside the edges",
            list_some(values.iter().map(|&value| learned.name(value))),
            place?
        );
        let values = values.into_iter().map(|value| samples.codec.name(value)).collect();
        Some(Self { patterns: indices.len(), values, message })
    }
}
