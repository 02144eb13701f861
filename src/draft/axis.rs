//! Where the patches and blocks of one scale lie along one axis of the output.
//!
//! Positions are signed, and on an axis that wraps they go on for ever. An endless world is an
//! axis that wraps after a very long way.

use std::ops::Range;

/// Sub-cell positions are counted in this many parts of a cell.
pub const FINE: i64 = 256;

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub cells: i64,
    pub wraps: bool,
    /// Cells in a patch.
    pub side: i64,
    pub patches: i64,
    blocks: i64,
}

/// `a * b / c`, rounded down.
pub fn scaled(a: i64, b: i64, c: i64) -> i64 {
    (i128::from(a) * i128::from(b)).div_euclid(i128::from(c)) as i64
}

impl Axis {
    /// Patches at most `stride` cells apart, in blocks of about `block` cells.
    pub fn new(cells: i64, wraps: bool, side: usize, stride: usize, block: usize) -> Self {
        let (side, stride) = (side as i64, stride as i64);
        let cells = cells.max(if wraps { 1 } else { side });
        let covered = if wraps { cells } else { cells - side + stride };
        let patches = (covered + stride - 1) / stride;
        let blocks = ((cells + block as i64 / 3) / block as i64).clamp(1, patches);
        Self { cells, wraps, side, patches, blocks }
    }

    /// The cells and the patches over which patch positions are spread evenly.
    fn pitch(&self) -> (i64, i64) {
        match self.wraps {
            true => (self.cells, self.patches),
            false => ((self.cells - self.side).max(1), (self.patches - 1).max(1)),
        }
    }

    /// The first cell of a patch.
    pub fn start(&self, patch: i64) -> i64 {
        let (cells, patches) = self.pitch();
        scaled(patch, cells, patches)
    }

    /// The patch whose middle is nearest to a fine position.
    pub fn nearest(&self, fine: i64) -> i64 {
        let (cells, patches) = self.pitch();
        let patch = (scaled(2 * fine - self.side * FINE, patches, cells * FINE) + 1).div_euclid(2);
        if self.wraps { patch } else { patch.clamp(0, self.patches - 1) }
    }

    /// The fine position of a patch's middle on `other`, the same axis at another scale.
    pub fn middle_on(&self, patch: i64, other: &Self) -> i64 {
        scaled(self.start(patch) * FINE + self.side * FINE / 2, other.cells, self.cells)
    }

    /// The patches that lie over any of `cells`.
    pub fn patches_over(&self, cells: Range<i64>) -> Range<i64> {
        let (length, patches) = self.pitch();
        let first_from = |cell: i64| -scaled(-cell, patches, length);
        self.clip(first_from(cells.start - self.side + 1)..first_from(cells.end))
    }

    /// The cells under `patches`.
    pub fn cells_under(&self, patches: &Range<i64>) -> Range<i64> {
        self.start(patches.start)..self.start(patches.end - 1) + self.side
    }

    fn clip(&self, patches: Range<i64>) -> Range<i64> {
        if self.wraps { patches } else { patches.start.max(0)..patches.end.min(self.patches) }
    }

    /// The blocks that hold `patches`, each once. Their seams are moved by `eighths` of a block.
    pub fn blocks_over(&self, patches: &Range<i64>, eighths: i64) -> Vec<Range<i64>> {
        let seam = |block: i64| match block {
            ..=0 if !self.wraps => 0,
            _ if !self.wraps && block >= self.blocks => self.patches,
            _ => scaled(8 * block + eighths, self.patches, 8 * self.blocks),
        };
        let first = scaled(patches.start, self.blocks, self.patches) - 1;
        let blocks = (first..).map(|block| seam(block)..seam(block + 1));
        let mut held = 0;
        (blocks.skip_while(|block| block.end <= patches.start))
            .take_while(|block| {
                held += block.end - block.start;
                block.start < patches.end && held <= self.patches
            })
            .filter(|block| !block.is_empty())
            .collect()
    }

    /// A patch's number within the first turn of the axis.
    pub fn within_turn(&self, patch: i64) -> i64 {
        patch.rem_euclid(self.patches)
    }
}
