//! Refuses options that make no sense, before anything is allocated for them. Each constraint
//! validates itself.

use super::windows::Windows;
use crate::error::Error;
use crate::geometry::{Stagger, Tessellation};
use crate::limits::{MAX_CELLS, MAX_DEPTH, MAX_EFFORT, MAX_SIDE, MAX_THREADS};
use crate::model::Compiled;
use crate::options::Options;

/// Keeps world coordinates far from overflow.
pub const MAX_WORLD_COORDINATE: u64 = 1 << 40;

pub fn validate(model: &Compiled, options: &Options) -> Result<(), Error> {
    let size = options.size;
    Error::check_range("the output's width", size.width, 1, MAX_SIDE)?;
    Error::check_range("the output's height", size.height, 1, MAX_SIDE)?;
    Error::check_range("the output's depth", size.depth, 1, MAX_DEPTH)?;
    Error::check_range("the number of output cells", size.cells(), 1, MAX_CELLS)?;
    Error::check_range("the refine effort", options.refine.into(), 0, MAX_EFFORT.into())?;
    Error::check_range("the number of threads", options.threads, 0, MAX_THREADS)?;
    if !model.has_levels() && (size.depth > 1 || options.periodic.z) {
        return Err(Error::Incompatible(
            "only samples with levels, or a tile set with U and D faces, give levels; use a flat size, wrapping in x and y at most",
        ));
    }
    if let Some(stagger) = model.tessellation.stagger() {
        check_stagger(model, options, stagger)?;
    }
    if let Some((x, y)) = options.chunk {
        if x.unsigned_abs().max(y.unsigned_abs()) > MAX_WORLD_COORDINATE {
            return Err(Error::Incompatible("a chunk's coordinates must be within 2^40 of zero"));
        } else if options.periodic.x || options.periodic.y {
            return Err(Error::Incompatible(
                "a chunk meets its neighbours, so it cannot be periodic too; drop one of the two",
            ));
        } else if options.guidance.sketch.is_some() {
            return Err(Error::Incompatible(
                "a sketch is stretched over one output, so it cannot hold across chunks; drop one of the two",
            ));
        } else if options.refine > 0 {
            return Err(Error::Incompatible(
                "refine measures a whole output, so it cannot hold across chunks; drop one of the two",
            ));
        }
    }
    Ok(())
}

fn check_stagger(model: &Compiled, options: &Options, stagger: Stagger) -> Result<(), Error> {
    Windows::new(model, options).picture.check_seam(stagger)?;
    let lines = options.size.to_array()[stagger.axis];
    if options.chunk.is_some() && lines % 2 == 1 {
        return Err(Error::Incompatible(
            "on a staggered grid, chunks fit together only with an even number of shifted rows or columns; make the size even",
        ));
    } else if lines == 1 && matches!(model.tessellation, Tessellation::Diamond(_)) {
        return Err(Error::Incompatible(
            "in one line of a staggered map no two cells share a side; make the size at least 2",
        ));
    }
    Ok(())
}
