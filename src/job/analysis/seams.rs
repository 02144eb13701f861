//! Measures whether the samples wrap, that is, whether their opposite edges fit together.

use ahash::AHashSet;

use super::{Analysis, FEW_COLORS, share};
use crate::formats::values::Color;
use crate::grid::{Axes, Grid, Position, Size};
use crate::learning::{Learning, Symmetry};
use crate::model::{Model, can_wrap, each_window};

/// A seam may be this much sharper than any line inside, since a joint of bricks may run along it.
const MAX_SEAM_CONTRAST: f32 = 1.25;
/// In a photo that tiles, the seam is at most this many times as rough as the lines beside it.
const MAX_SEAM_ROUGHNESS: f32 = 1.45;
/// A smaller picture is too noisy to tell by that, and is nearly always drawn to tile.
const MIN_PHOTO_SIDE: usize = 48;
/// A rough seam is lost among the joints inside the picture if this share of its lines are rougher.
const ROUGHER_LINES: f64 = 0.02;
/// Lines are compared at no more places than this.
const MAX_PROBES: usize = 256;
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
        let is_smooth = |grid: &Grid, axis: usize| {
            let steps = Steps::along(grid, colors, axis);
            !steps.is_seam_sharp() && !steps.is_seam_rough()
        };
        let [x, y] = [0, 1].map(|axis| self.grids.iter().all(|grid| is_smooth(grid, axis)));
        Some(Axes { x, y, z: false })
    }

    /// The axes along which the samples tile, judged as suits their values.
    pub fn wrapping(&self) -> Axes {
        let is_shaded = self.counts().len() > FEW_COLORS;
        self.smooth_seams().filter(|_| is_shaded).unwrap_or_else(|| self.exact_seams())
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

/// For x and y, whether a picture shows a seam when it is repeated.
pub fn visible_seams(grid: &Grid, colors: &[Color]) -> [bool; 2] {
    [0, 1].map(|axis| {
        let steps = Steps::along(grid, colors, axis);
        let stands_out = |mismatches: &[f32]| {
            let roughness = roughness(mismatches);
            let rougher = roughness.iter().filter(|&it| Some(it) > roughness.last());
            share(rougher.count(), roughness.len()) < ROUGHER_LINES
        };
        steps.is_seam_sharp()
            || (steps.is_seam_rough()
                && (stands_out(&steps.mismatches) || stands_out(&steps.clashes)))
    })
}

/// How each line of a picture differs from the next. The last step is across the seam.
#[derive(Default)]
struct Steps {
    contrasts: Vec<f32>,
    /// The same without the change of the whole line, which a joint along it makes too.
    mismatches: Vec<f32>,
    /// The mismatch that is left if one line is only plainer than the other, as mortar is.
    clashes: Vec<f32>,
}

impl Steps {
    fn along(grid: &Grid, colors: &[Color], axis: usize) -> Self {
        let lengths = grid.size().to_array();
        let line = |line: usize| {
            let places = (0..lengths[1 - axis]).step_by(lengths[1 - axis].div_ceil(MAX_PROBES));
            let at = |along| {
                if axis == 0 { Position::new(line, along) } else { Position::new(along, line) }
            };
            Vec::from_iter(places.map(|along| colors[grid[at(along)] as usize].rgba()))
        };
        let (mut steps, mut last) = (Self::default(), line(0));
        for next in (1..=lengths[axis]).map(|next| line(next % lengths[axis])) {
            let changes = Vec::from_iter(
                last.iter().zip(&next).map(|(a, b)| std::array::from_fn(|it| a[it] - b[it])),
            );
            steps.contrasts.push(changes.as_flattened().iter().map(|change| change.abs()).sum());
            steps.mismatches.push(deviation(&changes));
            steps.clashes.push(deviation(&changes) - (deviation(&last) - deviation(&next)).abs());
            last = next;
        }
        steps
    }

    fn is_seam_sharp(&self) -> bool {
        let (inside, seam) = self.contrasts.split_at(self.contrasts.len() - 1);
        seam[0] > MAX_SEAM_CONTRAST * inside.iter().copied().fold(0.0, f32::max)
    }

    fn is_seam_rough(&self) -> bool {
        self.mismatches.len() >= MIN_PHOTO_SIDE
            && roughness(&self.mismatches).last() > Some(&MAX_SEAM_ROUGHNESS)
    }
}

/// The total distance of some colours from their mean.
fn deviation(colors: &[[f32; 4]]) -> f32 {
    let of_channel = |channel: usize| -> f32 {
        let mean = colors.iter().map(|color| color[channel]).sum::<f32>() / colors.len() as f32;
        colors.iter().map(|color| (color[channel] - mean).abs()).sum()
    };
    (0..4).map(of_channel).sum()
}

/// Divides each step by the mean of the two beside it, or by the median step if that is larger.
fn roughness(steps: &[f32]) -> Vec<f32> {
    let (count, mut sorted) = (steps.len(), steps.to_vec());
    sorted.sort_unstable_by(f32::total_cmp);
    let beside =
        |step: usize| (steps[(step + 1) % count] + steps[(step + count - 1) % count]) / 2.0;
    (0..count)
        .map(|step| steps[step] / beside(step).max(sorted[count / 2]).max(f32::EPSILON))
        .collect()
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
