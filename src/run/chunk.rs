//! One piece of an endless world. The world depends on the seed alone, not on the piece's size.

use super::context::Run;
use super::scan::scan;
use crate::error::{Cause, Error, Failure};
use crate::solver::{self, Area, Field, LAYER_REACH, Lattice, Problem, Trouble};

pub fn fill(run: &Run, (column, row): (i64, i64)) -> Result<(), Error> {
    let failure = |trouble| match trouble {
        Trouble::Stopped => Error::Cancelled,
        _ => Error::GaveUp(Failure::new(Cause::NoWrappingTile, None, Vec::new())),
    };
    let tile = solver::wrapping_tile(&run.problem()).map_err(failure)?;

    let (piece, [width, height, depth]) = (run.field.lattice, run.plan.picture.size);
    let margin = LAYER_REACH + 2;
    let lattice =
        Lattice { size: [piece.size[0] + 2 * margin, piece.size[1] + 2 * margin, depth], ..piece };
    let corner = [column * width as i64 - margin as i64, row * height as i64 - margin as i64];
    let tessellation = piece.tessellation.counted_from(corner);
    let around = Field::new(Lattice { tessellation, ..lattice });
    let period = tile.lattice.size;
    let shift = [0, 1].map(|axis| corner[axis].rem_euclid(period[axis] as i64) as usize);
    scan(run.control, &lattice, &lattice.whole(), |[x, y, z]| {
        around
            .set([x, y, z], tile.get([(x + shift[0]) % period[0], (y + shift[1]) % period[1], z]));
    })?;

    let needed = Area { origin: [margin, margin, 0], size: piece.size };
    solver::reshuffle(&Problem { field: &around, ..run.problem() }, corner, &needed)
        .map_err(failure)?;
    scan(run.control, &piece, &piece.whole(), |at| {
        run.field.set(at, around.get(lattice.global(&needed, at)))
    })
}
