//! Reports a shape that can start but never end, because the sample's edge cuts it off.

use serde::Serialize;

use super::learned::Learned;
use crate::formats::list_some;

#[derive(Serialize)]
pub struct Unending {
    patterns: usize,
    /// The values that they hold, apart from the commonest of the samples.
    values: Vec<String>,
    pub message: String,
}

impl Unending {
    pub fn find(learned: &Learned) -> Option<Self> {
        let samples = learned.samples;
        let shape = samples.analysis.unending_shape(learned.model, &samples.method.learning)?;
        let message = format!(
            "a shape of {} can start but never end, as at {} of {}; draw it once whole, inside the edges",
            list_some(shape.values.iter().map(|&value| learned.name(value))),
            shape.at,
            samples.paths[shape.sample].display()
        );
        let values = shape.values.into_iter().map(|value| samples.codec.name(value)).collect();
        Some(Self { patterns: shape.patterns, values, message })
    }
}
