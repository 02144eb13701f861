//! What samples teach.

use std::cmp::Reverse;

use ahash::AHashSet;

use crate::formats::values::Kind;
use crate::grid::{Axes, Grid, Size};
use crate::job::diagnosis::{Finding, Seam};
use crate::job::input::samples::Samples;
use crate::model::Model;

pub struct Learned<'a> {
    pub samples: &'a Samples,
    pub model: &'a Model,
    /// For each pattern, whether it can stand deep inside an output.
    pub survivors: Vec<bool>,
    /// The values with their cell counts, commonest first.
    pub values: Vec<(u32, usize)>,
    /// The values that only dead ends hold.
    pub stranded: Vec<u32>,
    /// In x and in y.
    pub seams: [Seam; 2],
    pub findings: &'a [Finding],
}

impl<'a> Learned<'a> {
    pub fn new(samples: &'a Samples, model: &'a Model, findings: &'a [Finding]) -> Self {
        let survivors = model.survivors(samples.endless_axes());
        let mut counts = vec![0; samples.codec.len()];
        for &value in samples.grids.iter().flat_map(Grid::cells) {
            counts[value as usize] += 1;
        }
        let mut values: Vec<(u32, usize)> = (0..).zip(counts).filter(|&(_, n)| n > 0).collect();
        values.sort_by_key(|&(_, count)| Reverse(count));
        let alive = (0..survivors.len()).filter(|&index| survivors[index]);
        let usable: AHashSet<u32> = alive.flat_map(|index| model.pattern(index)).collect();
        let stranded = values.iter().map(|&(value, _)| value);
        Self {
            stranded: stranded.filter(|value| !usable.contains(value)).collect(),
            seams: seams(samples),
            findings,
            samples,
            model,
            survivors,
            values,
        }
    }

    pub fn shape(&self) -> Size {
        self.samples.method.learning.shape()
    }

    pub fn dead_ends(&self) -> usize {
        self.survivors.iter().filter(|&&alive| !alive).count()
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

/// Single cells cross no seam, so pairs stand in for them.
fn seams(samples: &Samples) -> [Seam; 2] {
    let shape = samples.method.learning.shape();
    [(Axes::X, Size::new(2, 1)), (Axes::Y, Size::new(1, 2))].map(|(axes, pair)| {
        let shape = if shape.cells() == 1 { pair } else { shape };
        Seam::measure(&samples.grids, &samples.method.learning, shape, axes)
    })
}
