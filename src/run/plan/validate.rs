//! Refuses options that make no sense, before anything is allocated for them.

use super::windows::Windows;
use crate::error::Error;
use crate::geometry::{Stagger, Tessellation};
use crate::grid::Size;
use crate::limits::{
    MAX_BLOCK_SIDE, MAX_CELLS, MAX_DEPTH, MAX_EFFORT, MAX_SIDE, MAX_THREADS, MAX_TRACKED_CELLS,
};
use crate::model::Compiled;
use crate::options::{Constraint, Edge, Options};

/// Keeps world coordinates far from overflow.
const MAX_CHUNK: u64 = 1 << 40;
const UNKNOWN_VALUE: &str = "the sample or tile set has no such value; name one that it has";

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
        if x.unsigned_abs().max(y.unsigned_abs()) > MAX_CHUNK {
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
    for (index, constraint) in options.constraints.iter().enumerate() {
        if let Some(problem) = problem(model, options, index, constraint) {
            return Err(Error::InvalidConstraint { index, problem });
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

fn problem(
    model: &Compiled,
    options: &Options,
    index: usize,
    constraint: &Constraint,
) -> Option<String> {
    use Constraint::*;
    let size = options.size;
    let flat = Size { depth: 1, ..size };
    let wrong_size =
        |found: Size| format!("it is {found} but the output is {size}; give both the same size");
    let is_second = || {
        let kind = |of: &Constraint| of.template().is_none().then(|| std::mem::discriminant(of));
        options.constraints[..index].iter().any(|earlier| kind(earlier) == kind(constraint))
    };
    if let Some(flaw) = constraint.flaw() {
        return Some(flaw.into());
    }
    let is_unknown = |values: &[u32]| !values.iter().any(|&value| is_known(model, options, value));
    Some(match constraint {
        Pin { .. } if options.chunk.is_some() => "in an endless world, cells count from chunk 0,0; use a WorldPin".into(),
        WorldPin { .. } if options.chunk.is_none() => "it needs an endless world; give a chunk, or use a Pin".into(),
        _ if options.chunk.is_some() && !matches!(constraint, Weight { .. } | WorldPin { .. } | Anchor(Edge::Top | Edge::Bottom)) => {
            "it cannot hold across the chunks of an endless world; only weights, pins and a ground or top can, so drop it".into()
        }
        Anchor(_) if !model.has_levels() && options.chunk.is_some_and(|(_, y)| y != 0) => {
            "it makes the world one chunk high; give the chunk's Y as 0".into()
        }
        WorldPin { at: (x, y), .. } if x.unsigned_abs().max(y.unsigned_abs()) > MAX_CHUNK => {
            "it must lie within 2^40 cells of 0,0".into()
        }
        &WorldPin { at: (_, y), level, .. } if level >= size.depth || (!model.has_levels() && options.constraints.iter().any(|other| matches!(other, Anchor(_))) && !(0..size.height as i64).contains(&y)) => {
            format!("it lies above or below the world, whose chunks are {size}; rows and levels count from 0")
        }
        Anchor(_) if !model.is_learned() => {
            "a tile set has no sample to anchor to; use a border or pins".into()
        }
        Anchor(_) if !model.is_square() => {
            "a hexagonal or staggered map has no straight edge to anchor to; use a border or pins"
                .into()
        }
        Pin { at, .. } if !size.contains(*at) => {
            format!("{at} is outside the {size} output; cells count from 0,0")
        }
        Template(_) | TemplateAt { .. } | Mask { .. } if is_second() => {
            "there can be only one of its kind; merge them".into()
        }
        Template(cells) if cells.size() != size => wrong_size(cells.size()),
        TemplateAt { origin, cells } if !size.holds(*origin, cells.size()) => {
            format!(
                "it is {}, which does not fit the {size} output at {origin}; use a larger output",
                cells.size()
            )
        }
        Mask { inside: cells, .. } | Allow { cells, .. }
            if ![size, flat].contains(&cells.size()) =>
        {
            wrong_size(cells.size())
        }
        Weight { factor, .. } if !(factor.is_finite() && *factor >= 0.0) => {
            format!("the factor is {factor}; use a number that is 0 or more")
        }
        Count { min, max, .. } if min > max => {
            format!("the lower bound {min} is above the upper bound {max}; swap them")
        }
        MaxRepeats { width, height, .. }
            if ![width, height].iter().all(|side| (1..=MAX_BLOCK_SIDE).contains(side)) =>
        {
            format!("a block is {width}x{height}; use sides from 1 to {MAX_BLOCK_SIDE}")
        }
        MaxRepeats { limit: 0, .. } => {
            "every block occurs at least once; use a limit of 1 or more".into()
        }
        Connect(_)
        | MaxRepeats { .. }
        | Spacing { .. }
        | MaxRun { .. }
        | Path { .. }
        | Gate { .. }
            if size.cells() > MAX_TRACKED_CELLS =>
        {
            format!("it works on at most {MAX_TRACKED_CELLS} cells; use a smaller output")
        }
        Border(values)
        | Connect(values)
        | Pin { values, .. }
        | WorldPin { values, .. }
        | Allow { values, .. }
        | Weight { values, .. }
        | Count { values, .. }
        | Spacing { values, .. }
        | MaxRun { values, .. }
            if is_unknown(values) =>
        {
            UNKNOWN_VALUE.into()
        }
        _ if constraint.landmarks().into_iter().any(is_unknown) => UNKNOWN_VALUE.into(),
        _ => return None,
    })
}

fn is_known(model: &Compiled, options: &Options, value: u32) -> bool {
    let drawn = |constraint: &Constraint| {
        constraint.template().is_some_and(|(_, cells)| cells.cells().contains(&Some(value)))
    };
    model.find(value).is_some() || options.constraints.iter().any(drawn)
}
