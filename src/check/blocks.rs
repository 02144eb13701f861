//! Statistics over large blocks. They decide no verdict, so 64-bit fingerprints stand for blocks.

use ahash::{AHashSet, RandomState};
use rayon::prelude::*;

use super::rules::catalogue::{PosedSample, starts};
use super::scope::Scope;
use crate::grid::{Axes, Grid, Position, Size};

const BAND: usize = 256;
const HASHER: RandomState = RandomState::with_seeds(
    0x243f_6a88_85a3_08d3,
    0x1319_8a2e_0370_7344,
    0xa409_3822_299f_31d0,
    0x082e_fa98_ec4e_6c89,
);

/// The blocks of one shape in a grid.
#[derive(Clone, Copy)]
struct Blocks<'a> {
    grid: &'a Grid,
    periodic: Axes,
    shape: Size,
}

impl Blocks<'_> {
    fn rows(self) -> usize {
        starts(self.grid.size().height, self.shape.height, self.periodic.y)
    }

    fn cells(self, at: Position) -> impl Iterator<Item = Position> {
        let size = self.grid.size();
        self.shape.positions().map(move |offset| Position {
            x: (at.x + offset.x) % size.width,
            y: (at.y + offset.y) % size.height,
            z: at.z,
        })
    }

    /// Shows `visit` the place and fingerprint of each block that starts in these rows of a level.
    fn visit(self, rows: std::ops::Range<usize>, z: usize, mut visit: impl FnMut(Position, u64)) {
        let Size { width, height, .. } = self.grid.size();
        let columns = starts(width, self.shape.width, self.periodic.x);
        if rows.is_empty() || columns == 0 {
            return;
        }
        // For each column, the fingerprints of the last rows' runs, oldest first.
        let mut stacks = vec![0; columns * self.shape.height];
        let mut line = Vec::new();
        for y in rows.start..rows.end + self.shape.height - 1 {
            let wrapped = self.grid.row(y % height, z).iter().cycle();
            line.clear();
            line.extend(wrapped.take(columns + self.shape.width - 1).copied());
            let runs = line.windows(self.shape.width);
            for (x, (run, stack)) in runs.zip(stacks.chunks_mut(self.shape.height)).enumerate() {
                stack.copy_within(1.., 0);
                stack[self.shape.height - 1] = HASHER.hash_one(run);
                if y + 1 >= rows.start + self.shape.height {
                    let y = y + 1 - self.shape.height;
                    visit(Position { x, y, z }, HASHER.hash_one(&*stack));
                }
            }
        }
    }
}

/// The share of the output's blocks that stand in a sample.
pub fn verbatim_share(scope: &Scope, posed: &[PosedSample], shape: Size) -> Option<f64> {
    let mut shown = AHashSet::new();
    for posed_sample in posed {
        let blocks = Blocks { grid: &posed_sample.grid, periodic: posed_sample.periodic, shape };
        blocks.visit(0..blocks.rows(), 0, |_, fingerprint| {
            shown.insert(fingerprint);
        });
    }
    let blocks = Blocks { grid: scope.output, periodic: scope.periodic, shape };
    let count_band = |top: usize| {
        let (mut copied, mut total) = (0_usize, 0_usize);
        blocks.visit(top..blocks.rows().min(top + BAND), 0, |at, fingerprint| {
            if !scope.is_masked() || blocks.cells(at).all(|cell| scope.is_inside(cell)) {
                copied += usize::from(shown.contains(&fingerprint));
                total += 1;
            }
        });
        (copied, total)
    };
    let (copied, total) = (0..blocks.rows())
        .into_par_iter()
        .step_by(BAND)
        .map(count_band)
        .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    (total > 0).then(|| copied as f64 / total as f64)
}

/// The occurrences of blocks beyond `limit`.
pub fn repeats(
    scope: &Scope,
    shape: Size,
    limit: usize,
    is_pinned: impl Fn(Position) -> bool,
) -> usize {
    let blocks = Blocks { grid: scope.output, periodic: scope.periodic, shape };
    let mut fingerprints = Vec::new();
    for z in 0..scope.size.depth {
        blocks.visit(0..blocks.rows(), z, |at, fingerprint| {
            let mixed = (blocks.cells(at)).any(|cell| scope.output[cell] != scope.output[at]);
            if mixed
                && !blocks.cells(at).all(&is_pinned)
                && (!scope.is_masked() || blocks.cells(at).all(|cell| scope.is_inside(cell)))
            {
                fingerprints.push(fingerprint);
            }
        });
    }
    fingerprints.par_sort_unstable();
    (fingerprints.chunk_by(|a, b| a == b)).map(|same| same.len().saturating_sub(limit)).sum()
}
