//! Goes over a solved field in passes of blocks.
//!
//! A gap of one cell separates the blocks of a pass, so each depends only on its place and on the
//! earlier passes. The next pass is offset to cover the gaps.

use std::sync::Mutex;

use super::{Area, Lattice, Problem, Purpose, Random, Search};
use crate::error::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BlockPass {
    /// The cells from the start of one block to the start of the next.
    pub pitch: usize,
    /// How far the blocks are moved, in sixths of the pitch, from -3 to 3.
    pub sixths: isize,
}

/// Where a block starts and ends along one axis.
type Span = (isize, isize);

/// Calls `work` for each block, with the number of its pass.
pub fn each_block(
    problem: &Problem,
    passes: &[BlockPass],
    work: impl Fn(usize, &Area, &mut Search, &mut Random) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let (lattice, idle) = (problem.field.lattice, Mutex::default());
    for (number, &pass) in passes.iter().enumerate() {
        let [columns, rows] = [0, 1].map(|axis| even_spans(&lattice, axis, pass));
        let blocks: Vec<_> =
            rows.iter().flat_map(|row| columns.iter().map(move |column| [*column, *row])).collect();
        let results = problem.each(&idle, &blocks, |search, &[(left, right), (top, bottom)]| {
            let area = lattice.area([left, top, 0], [right, bottom, lattice.size[2] as isize]);
            let place = [left as i64, top as i64];
            work(
                number,
                &area,
                search,
                &mut Random::new(problem.seed, Purpose::Reshuffle, number, place),
            )
        });
        results.into_iter().collect::<Result<(), _>>()?;
        problem.monitor.advanced((number + 1) as f64 / passes.len() as f64);
    }
    Ok(())
}

/// Cuts a whole axis into blocks of about one size, with no sliver at an end.
fn even_spans(lattice: &Lattice, axis: usize, BlockPass { pitch, sixths }: BlockPass) -> Vec<Span> {
    let length = lattice.size[axis] as isize;
    let count = ((length + pitch as isize / 2) / pitch as isize).max(1);
    let seam = |block: isize| ((6 * block + sixths) * length).div_euclid(6 * count);
    let span = |block: isize| match lattice.wrap[axis] {
        true => (seam(block), seam(block + 1) - isize::from(count > 1)),
        false => (
            if block == 0 { 0 } else { seam(block) },
            if block + 1 == count { length } else { seam(block + 1) - 1 },
        ),
    };
    (0..count).map(span).collect()
}
