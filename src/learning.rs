//! How patterns are taken from samples.

use crate::geometry::{Pose, Tessellation};
use crate::grid::{Axes, Size};

/// The settings of [`Model::learn`](crate::Model::learn).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Learning {
    /// Pattern width. A 1x1 pattern learns only which values touch.
    pub width: usize,
    /// Pattern height.
    pub height: usize,
    /// The levels of a pattern, for samples that have levels. Those turn about the vertical axis.
    pub depth: usize,
    /// Which turned and mirrored copies of each window count too.
    pub symmetry: Symmetry,
    /// The axes along which the samples wrap.
    pub periodic: Axes,
    /// Values that change when turned or mirrored. Any other value stays itself.
    pub orientations: Vec<Orientation>,
    /// A turned or mirrored window that holds this value is left out.
    pub(crate) barred: Option<u32>,
    /// Cells with this value are no part of the samples, and neither is a window that holds one.
    pub(crate) ignored: Option<u32>,
    /// The grid of the samples, and of the outputs.
    pub(crate) tessellation: Tessellation,
}

impl Learning {
    /// `n` by `n` patterns in all eight orientations, from samples that wrap both ways.
    pub fn new(n: usize) -> Self {
        Self {
            width: n,
            height: n,
            depth: 1,
            symmetry: Symmetry::ALL,
            periodic: Axes::XY,
            orientations: Vec::new(),
            barred: None,
            ignored: None,
            tessellation: Tessellation::Square,
        }
    }

    pub(crate) fn shape(&self) -> Size {
        Size::layered(self.width, self.height, self.depth)
    }

    /// Whether a window is left out for a value that it holds.
    pub(crate) fn bars(&self, window: &[u32]) -> bool {
        [self.barred, self.ignored].iter().flatten().any(|value| window.contains(value))
    }
}

/// What a directional value, such as an arrow, becomes when its pattern turns or is mirrored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    /// The value as drawn.
    pub value: u32,
    /// After a quarter turn anticlockwise.
    pub turned: u32,
    /// After swapping left and right.
    pub mirrored: u32,
}

/// A choice among a window's eight orientations.
///
/// Orientation `2k` is `k` quarter turns anticlockwise, and `2k + 1` is its left-right mirror.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// Only as drawn.
    pub const NONE: Self = Self(0b1);
    /// As drawn, and mirrored left to right.
    pub const MIRROR: Self = Self(0b11);
    /// The four turns.
    pub const ROTATE: Self = Self(0b0101_0101);
    /// The four turns and their mirrors.
    pub const ALL: Self = Self(u8::MAX);

    /// The first `count` orientations, for a `count` from 1 to 8.
    pub fn first(count: u8) -> Option<Self> {
        (1..=8).contains(&count).then(|| Self(u8::MAX >> (8 - count)))
    }

    /// The chosen orientations, in rising order.
    pub(crate) fn orientations(self) -> impl Iterator<Item = Pose> {
        (0..8).filter(move |bit| self.0 >> bit & 1 == 1).map(|bit| Pose::new(bit / 2, bit % 2 == 1))
    }

    pub(crate) fn turns(self) -> bool {
        self.0 > Self::MIRROR.0
    }
}
