//! Measures whether the samples wrap, that is, whether their opposite edges fit together.

use ahash::AHashSet;

use super::{Analysis, share};
use crate::grid::{Axes, Grid, Position, Size};
use crate::learning::{Learning, Symmetry};
use crate::model::{Model, can_wrap, each_window};

/// A seam may be this much sharper than any line inside, since a joint of bricks may run along it.
const MAX_SEAM_CONTRAST: f64 = 1.25;
/// A seam wraps if this share of the windows across it also occur away from it.
const MIN_FAMILIAR: f64 = 0.5;

/// The windows across the place where a sample's opposite edges meet.
#[derive(Clone, Copy, Default)]
pub struct Seam {
    pub windows: usize,
    /// How many of them the samples also show without wrapping.
    pub familiar: usize,
}

impl Seam {
    pub fn wraps(self) -> bool {
        self.windows > 0 && share(self.familiar, self.windows) >= MIN_FAMILIAR
    }
}

impl Analysis {
    /// The axes along which wrapping makes no 2x2 block that the samples do not already show.
    pub fn exact_seams(&self) -> Axes {
        *self.exact_seams.get_or_init(|| {
            let all = |axes: Axes| self.grids.iter().flat_map(move |grid| blocks(grid, axes));
            let drawn: AHashSet<_> = all(Axes::NONE).collect();
            let [x, y] = [Axes::X, Axes::Y].map(|axes| all(axes).all(|it| drawn.contains(&it)));
            Axes { x, y, z: false }
        })
    }

    /// The axes along which colours change smoothly across the seam, if the values are colours.
    /// Windows cannot tell that for shaded art, where hardly any of them recur.
    pub fn smooth_seams(&self) -> Option<Axes> {
        let colors = self.colors.as_ref()?;
        let [x, y] = [0, 1].map(|axis| self.grids.iter().all(|grid| is_smooth(grid, colors, axis)));
        Some(Axes { x, y, z: false })
    }

    /// The seams in x and in y, seen through the windows of `learning`.
    pub fn seams(&self, learning: &Learning) -> [Seam; 2] {
        [(Axes::X, Size::new(2, 1)), (Axes::Y, Size::new(1, 2))].map(|(axis, pair)| {
            let mut inside = Learning { periodic: Axes::NONE, ..learning.clone() };
            // A single cell crosses no seam, so a pair stands in for it.
            if learning.shape().cells() == 1 {
                [inside.width, inside.height, inside.depth] = pair.to_array();
            }
            if inside.width != inside.height && inside.symmetry.turns() {
                inside.symmetry = Symmetry::MIRROR;
            }
            self.seam(&inside, axis).unwrap_or_default()
        })
    }

    fn seam(&self, inside: &Learning, axis: Axes) -> Option<Seam> {
        let model = Model::learn(&self.grids, inside).ok()?;
        let drawn: AHashSet<Vec<u32>> =
            (0..model.pattern_count()).map(|index| model.pattern(index)).collect();
        let (wrapping, mut seam) = (Learning { periodic: axis, ..inside.clone() }, Seam::default());
        for grid in self.grids.iter().filter(|grid| can_wrap(grid, &wrapping)) {
            each_window(grid, &wrapping, |_, window| {
                seam.windows += 1;
                seam.familiar += usize::from(drawn.contains(window));
            });
            // Take away the windows that do not cross the seam, which are all familiar.
            each_window(grid, inside, |_, _| {
                seam.windows -= 1;
                seam.familiar -= 1;
            });
        }
        Some(seam)
    }
}

fn is_smooth(grid: &Grid, colors: &[[u8; 4]], axis: usize) -> bool {
    let lengths = grid.size().to_array();
    let color = |line: usize, along: usize| {
        let at = if axis == 0 { Position::new(line, along) } else { Position::new(along, line) };
        colors[grid[at] as usize]
    };
    let contrast_with_next = |line: usize| -> u64 {
        let channels = (0..lengths[1 - axis]).flat_map(|along| {
            color(line, along).into_iter().zip(color((line + 1) % lengths[axis], along))
        });
        channels.map(|(a, b)| u64::from(a.abs_diff(b))).sum()
    };
    let last = lengths[axis] - 1;
    let sharpest = (0..last).map(contrast_with_next).max().unwrap_or(0);
    contrast_with_next(last) as f64 <= MAX_SEAM_CONTRAST * sharpest as f64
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
