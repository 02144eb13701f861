//! What the report, the advice and the pictures of samples are made from.

use crate::formats::values::Kind;
use crate::job::analysis::{DeadEnds, Seam};
use crate::job::input::samples::Samples;
use crate::job::warnings::Finding;
use crate::model::Model;

pub struct Learned<'a> {
    pub samples: &'a Samples,
    pub model: &'a Model,
    pub dead_ends: &'a DeadEnds,
    /// In x and in y.
    pub seams: [Seam; 2],
    pub findings: &'a [Finding],
}

impl<'a> Learned<'a> {
    pub fn new(samples: &'a Samples, model: &'a Model, findings: &'a [Finding]) -> Self {
        let dead_ends = samples.analysis.dead_ends(model);
        let seams = samples.analysis.seams(&samples.method.learning);
        Self { samples, model, dead_ends, seams, findings }
    }

    /// A value's name, in quotes if it could be taken for punctuation.
    pub fn name(&self, value: u32) -> String {
        let name = self.samples.codec.name(value);
        if self.samples.codec.kind() == Kind::Characters || name.is_empty() {
            format!("'{name}'")
        } else {
            name
        }
    }

    pub fn crossed_seams(&self) -> impl Iterator<Item = (&'static str, Seam)> {
        (["x", "y"].into_iter().zip(self.seams)).filter(|(_, seam)| seam.windows > 0)
    }
}
