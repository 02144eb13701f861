//! Measures how different the samples look when they are turned or mirrored.

use std::collections::BTreeMap;

use super::Analysis;
use crate::geometry::{Face, Pose, Tessellation};
use crate::grid::{Grid, Size};
use crate::learning::Learning;
use crate::model::Turner;

/// This many rows and columns of a sample give a steady result, and are quick for a photo.
const MAX_ROWS: usize = 128;
const MAX_COLUMNS: usize = 512;

/// A direction, east or south, and two different values. The second lies that way from the first.
type Pair = (usize, u32, u32);

/// How often each pair occurs.
pub type Neighbours = BTreeMap<Pair, usize>;

impl Analysis {
    /// The number of places where two different values were seen to touch.
    pub fn borders(&self) -> usize {
        self.neighbours().values().sum()
    }

    /// The share of neighbouring pairs that change in this pose, beyond what chance explains.
    /// `learning` says what a value, such as an arrow, becomes when it turns.
    pub fn asymmetry(&self, pose: Pose, learning: &Learning) -> f64 {
        let turner = Turner::new(learning);
        let mut counts: BTreeMap<Pair, [f64; 2]> = BTreeMap::new();
        for (&pair @ (way, first, second), &count) in self.neighbours() {
            let is_east = way == direction(Face::East);
            let [first, second] = [first, second].map(|value| turner.value(value, pose));
            let posed = match pose.moves(if is_east { Face::East } else { Face::South }) {
                face @ (Face::East | Face::South) => (direction(face), first, second),
                face => (direction(face.opposite()), second, first),
            };
            counts.entry(pair).or_default()[0] += count as f64;
            counts.entry(posed).or_default()[1] += count as f64;
        }
        let excess =
            |[drawn, posed]: &[f64; 2]| ((drawn - posed).abs() - (drawn + posed).sqrt()).max(0.0);
        counts.values().map(excess).sum::<f64>() / counts.values().flatten().sum::<f64>().max(1.0)
    }

    fn neighbours(&self) -> &Neighbours {
        self.neighbours.get_or_init(|| count_neighbours(&self.grids))
    }
}

fn direction(face: Face) -> usize {
    Tessellation::Square.direction(face)
}

fn count_neighbours(grids: &[Grid]) -> Neighbours {
    let mut pairs = BTreeMap::new();
    for grid in grids {
        let Size { width, height, .. } = grid.size();
        for y in (0..height).step_by(height.div_ceil(MAX_ROWS)) {
            let (row, below) = (grid.row(y, 0), grid.row((y + 1).min(height - 1), 0));
            for x in (0..width).step_by(width.div_ceil(MAX_COLUMNS)) {
                let beside = [(Face::East, row[(x + 1).min(width - 1)]), (Face::South, below[x])];
                for (face, other) in beside.into_iter().filter(|&(_, other)| other != row[x]) {
                    *pairs.entry((direction(face), row[x], other)).or_default() += 1;
                }
            }
        }
    }
    pairs
}
