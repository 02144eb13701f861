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

/// How often each pair occurs, and how many of those count as separate observations. In a map, a
/// straight line is one, however long it is.
pub type Neighbours = BTreeMap<Pair, [usize; 2]>;

impl Analysis {
    /// The number of places where two different values were seen to touch.
    pub fn borders(&self) -> usize {
        self.neighbours().values().map(|[count, _]| count).sum()
    }

    /// The share of neighbouring pairs that change in this pose, beyond what chance explains.
    /// `learning` says what a value, such as an arrow, becomes when it turns.
    pub fn asymmetry(&self, pose: Pose, learning: &Learning) -> f64 {
        let turner = Turner::new(learning);
        let mut counts: BTreeMap<Pair, [f64; 3]> = BTreeMap::new();
        for (&pair @ (way, first, second), &[count, lines]) in self.neighbours() {
            let is_east = way == direction(Face::East);
            let [first, second] = [first, second].map(|value| turner.value(value, pose));
            let posed = match pose.moves(if is_east { Face::East } else { Face::South }) {
                face @ (Face::East | Face::South) => (direction(face), first, second),
                face => (direction(face.opposite()), second, first),
            };
            for (side, pair) in [pair, posed].into_iter().enumerate() {
                let entry = counts.entry(pair).or_default();
                entry[side] += count as f64;
                entry[2] += count as f64 * count as f64 / lines.max(1) as f64;
            }
        }
        let excess = |[drawn, posed, variance]: &[f64; 3]| (drawn - posed).abs() - variance.sqrt();
        let changed: f64 = counts.values().map(|count| excess(count).max(0.0)).sum();
        changed / (2 * self.borders()).max(1) as f64
    }

    fn neighbours(&self) -> &Neighbours {
        self.neighbours.get_or_init(|| count_neighbours(&self.grids, self.colors.is_none()))
    }
}

fn direction(face: Face) -> usize {
    Tessellation::Square.direction(face)
}

fn count_neighbours(grids: &[Grid], is_map: bool) -> Neighbours {
    let mut pairs = Neighbours::new();
    for grid in grids {
        let Size { width, height, .. } = grid.size();
        for y in (0..height).step_by(height.div_ceil(MAX_ROWS)) {
            let (row, below) = (grid.row(y, 0), grid.row((y + 1).min(height - 1), 0));
            for x in (0..width).step_by(width.div_ceil(MAX_COLUMNS)) {
                let beside = [(Face::East, row[(x + 1).min(width - 1)]), (Face::South, below[x])];
                for (face, other) in beside.into_iter().filter(|&(_, other)| other != row[x]) {
                    let before = match face {
                        Face::East => {
                            y.checked_sub(1).map(|y| [0, 1].map(|by| grid.row(y, 0)[x + by]))
                        }
                        _ => x.checked_sub(1).map(|x| [row[x], below[x]]),
                    };
                    let [count, lines] = pairs.entry((direction(face), row[x], other)).or_default();
                    *count += 1;
                    *lines += usize::from(!is_map || before != Some([row[x], other]));
                }
            }
        }
    }
    pairs
}
