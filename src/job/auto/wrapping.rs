//! Decides along which axes a text sample, or one with levels, wraps when the user does not say.
//!
//! Wrapping a coast map would teach that its mountains border its sea, while not wrapping a
//! walled dungeon would leave its rooms with no way to end.

use ahash::AHashSet;

use crate::grid::{Axes, Grid, Position};
use crate::learning::Learning;
use crate::model::Model;

/// With fewer usable patterns than one in this many, new neighbours are the lesser harm.
const RIGID_RATIO: usize = 4;

/// The axes whose seams show nothing new, or both if the sample is too rigid without.
pub fn natural_axes(grids: &[Grid], learning: &Learning) -> Axes {
    let drawn: AHashSet<_> = grids.iter().flat_map(|grid| blocks(grid, Axes::NONE)).collect();
    let fits = |axes| {
        (grids.iter().flat_map(|grid| blocks(grid, axes))).all(|block| drawn.contains(&block))
    };
    let mut trial = learning.clone();
    trial.periodic = Axes { x: fits(Axes::X), y: fits(Axes::Y), z: false };
    if trial.periodic == Axes::XY {
        return Axes::XY;
    }
    let is_loose = Model::learn(grids, &trial).is_ok_and(|model| {
        let usable = model.survivors(Axes::XY).into_iter().filter(|&usable| usable);
        usable.count() * RIGID_RATIO >= model.pattern_count()
    });
    if is_loose { trial.periodic } else { Axes::XY }
}

/// Every 2x2 block of each level. A grid one cell across repeats that cell.
fn blocks(grid: &Grid, wrapping: Axes) -> impl Iterator<Item = [u32; 4]> {
    let size = grid.size();
    let next = |at: usize, side: usize, wraps| {
        (at + 1 < side || wraps || side == 1).then_some((at + 1) % side)
    };
    size.positions().filter_map(move |Position { x, y, z }| {
        let right = next(x, size.width, wrapping.x)?;
        let below = next(y, size.height, wrapping.y)?;
        Some(
            [(x, y), (right, y), (x, below), (right, below)]
                .map(|(x, y)| grid[Position { x, y, z }]),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Size;
    use crate::learning::Symmetry;

    fn axes_of(rows: &[&str]) -> Axes {
        let cells = rows.concat().bytes().map(u32::from).collect();
        let grid = Grid::new(Size::new(rows[0].len(), rows.len()), cells).unwrap();
        let mut learning = Learning::new(2);
        learning.symmetry = Symmetry::NONE;
        natural_axes(&[grid], &learning)
    }

    #[test]
    fn only_seams_that_show_nothing_new_wrap() {
        assert_eq!(axes_of(&["~~~~~", "~~o~~", "~~~~~", "~~~~~"]), Axes::XY);
        assert_eq!(axes_of(&["....", "....", "####", "####"]), Axes::X);
        assert_eq!(axes_of(&["~~..^^", "~~..^^", "~~..^^"]), Axes::Y);
    }

    #[test]
    fn a_sample_of_dead_ends_wraps_anyway() {
        assert_eq!(axes_of(&["abc", "def", "ghi"]), Axes::XY);
    }
}
