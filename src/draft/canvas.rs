//! Overlapping patches laid on a piece of the output, and the sum of what they show in each cell.

use std::ops::Range;

use super::axis::Axis;
use super::scale::{Origin, Scale};

pub struct Canvas<'a> {
    pub scale: &'a Scale,
    /// The first cell of the canvas, in the output at this scale.
    pub corner: [i64; 2],
    pub size: [usize; 2],
    /// The first cell of each column and row of patches, from the corner.
    pub starts: [Vec<usize>; 2],
    pub origins: Vec<Origin>,
    /// For each channel of each cell.
    pub sums: Vec<u16>,
    /// The patches over each cell.
    pub counts: Vec<u16>,
}

impl<'a> Canvas<'a> {
    /// `origins` has one for each of `patches`, row by row.
    #[inline(always)]
    pub fn new(
        scale: &'a Scale,
        axes: &[Axis; 2],
        patches: &[Range<i64>; 2],
        origins: Vec<Origin>,
    ) -> Self {
        let cells = [0, 1].map(|axis| axes[axis].cells_under(&patches[axis]));
        let size = [0, 1].map(|axis| (cells[axis].end - cells[axis].start) as usize);
        let starts = [0, 1].map(|axis| {
            let start = |patch| (axes[axis].start(patch) - cells[axis].start) as usize;
            patches[axis].clone().map(start).collect::<Vec<_>>()
        });
        let [across, down] = [0, 1].map(|axis| {
            let mut counts = vec![0; size[axis]];
            for &start in &starts[axis] {
                counts[start..][..scale.side[axis]].iter_mut().for_each(|count| *count += 1);
            }
            counts
        });
        let counts = down.iter().flat_map(|down| across.iter().map(move |across| across * down));
        let mut canvas = Self {
            scale,
            corner: cells.map(|cells| cells.start),
            size,
            starts,
            origins,
            sums: vec![0; size[0] * size[1] * scale.channels],
            counts: counts.collect(),
        };
        for patch in canvas.patches() {
            canvas.blend(patch, u16::wrapping_add);
        }
        canvas
    }

    /// Lists the column and row of each patch, row by row.
    #[inline(always)]
    pub fn patches(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [columns, rows] = [self.starts[0].len(), self.starts[1].len()];
        (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
    }

    #[inline(always)]
    pub fn origin(&self, patch: [usize; 2]) -> Origin {
        self.origins[self.index(patch)]
    }

    /// Returns the origin with which patch `to` would continue patch `from`.
    #[inline(always)]
    pub fn continuation(&self, from: [usize; 2], to: [usize; 2]) -> Origin {
        let step =
            |axis: usize| self.starts[axis][to[axis]] as i32 - self.starts[axis][from[axis]] as i32;
        self.scale.moved(self.origin(from), [step(0), step(1)])
    }

    #[inline(always)]
    fn index(&self, [column, row]: [usize; 2]) -> usize {
        row * self.starts[0].len() + column
    }

    /// The number of the first cell in row `y` of a patch.
    #[inline(always)]
    pub fn cell(&self, [column, row]: [usize; 2], y: usize) -> usize {
        (self.starts[1][row] + y) * self.size[0] + self.starts[0][column]
    }

    #[inline(always)]
    pub fn replace(&mut self, patch: [usize; 2], origin: Origin) {
        self.blend(patch, u16::wrapping_sub);
        let index = self.index(patch);
        self.origins[index] = origin;
        self.blend(patch, u16::wrapping_add);
    }

    #[inline(always)]
    fn blend(&mut self, patch: [usize; 2], operation: impl Fn(u16, u16) -> u16) {
        let scale = self.scale;
        let rows = scale.patch(self.origin(patch)).chunks_exact(scale.row_bytes());
        for (y, row) in rows.enumerate() {
            let start = self.cell(patch, y) * scale.channels;
            let sums = self.sums[start..][..row.len()].as_chunks_mut::<LANES>().0;
            for (sums, row) in sums.iter_mut().zip(row.as_chunks::<LANES>().0) {
                let (mut new, row) = (*sums, *row);
                for lane in 0..LANES {
                    new[lane] = operation(new[lane], row[lane].into());
                }
                *sums = new;
            }
        }
    }
}

/// A patch's row is a multiple of this many bytes, so that no loop over it has a remainder.
pub const LANES: usize = 8;
