//! Whether samples have an up, judged by how their neighbours change when they are turned.

use std::collections::BTreeMap;

use crate::geometry::{Face, Pose, Tessellation};
use crate::grid::{Grid, Size};
use crate::learning::Learning;
use crate::model::Turner;

/// Fewer edges between values than this say nothing about direction.
const LEAST_EDGES: usize = 40;

/// The second value lies east or south of the first.
type Pair = (usize, u32, u32);

pub struct Grain {
    /// How often each two different values touch.
    pairs: BTreeMap<Pair, usize>,
    turner: Turner,
}

impl Grain {
    pub fn new(grids: &[Grid], learning: &Learning) -> Self {
        /// Enough for any verdict, and quick for a photo.
        const MAX_ROWS: usize = 128;
        let mut pairs = BTreeMap::new();
        for grid in grids {
            let Size { width, height, .. } = grid.size();
            for y in (0..height).step_by(height.div_ceil(MAX_ROWS)) {
                let (row, below) = (grid.row(y, 0), grid.row((y + 1).min(height - 1), 0));
                for x in (0..width).step_by(width.div_ceil(4 * MAX_ROWS)) {
                    let beside =
                        [(Face::East, row[(x + 1).min(width - 1)]), (Face::South, below[x])];
                    for (face, other) in beside.into_iter().filter(|&(_, other)| other != row[x]) {
                        *pairs
                            .entry((Tessellation::Square.direction(face), row[x], other))
                            .or_default() += 1;
                    }
                }
            }
        }
        Self { pairs, turner: Turner::new(learning) }
    }

    pub fn has_direction(&self) -> bool {
        self.pairs.values().sum::<usize>() >= LEAST_EDGES
            && self.change(Pose::new(1, false)) >= 0.25
    }

    /// Whether left and right are alike. A scene on a ground gets the benefit of the doubt.
    pub fn is_two_sided(&self, is_anchored: bool) -> bool {
        self.change(Pose::new(0, true)) < if is_anchored { 0.2 } else { 0.1 }
    }

    /// The share of the pairs that differ in this pose, beyond what chance explains.
    pub fn change(&self, pose: Pose) -> f64 {
        let mut counts: BTreeMap<Pair, [f64; 2]> = BTreeMap::new();
        for (&pair @ (direction, first, second), &count) in &self.pairs {
            let face = pose.moves(if direction == Tessellation::Square.direction(Face::East) {
                Face::East
            } else {
                Face::South
            });
            let [first, second] = [first, second].map(|value| self.turner.value(value, pose));
            let posed = match face {
                Face::East | Face::South => (Tessellation::Square.direction(face), first, second),
                _ => (Tessellation::Square.direction(face.opposite()), second, first),
            };
            counts.entry(pair).or_default()[0] += count as f64;
            counts.entry(posed).or_default()[1] += count as f64;
        }
        let excess =
            |[drawn, posed]: &[f64; 2]| ((drawn - posed).abs() - (drawn + posed).sqrt()).max(0.0);
        counts.values().map(excess).sum::<f64>() / counts.values().flatten().sum::<f64>().max(1.0)
    }
}

/// With its count.
pub fn commonest(values: &[u32]) -> (u32, usize) {
    let mut counts = vec![0; values.iter().max().map_or(0, |&largest| largest as usize + 1)];
    values.iter().for_each(|&value| counts[value as usize] += 1);
    (0..).zip(counts).max_by_key(|&(_, count)| count).unwrap_or_default()
}
