//! Moves a solved field toward a draft: blocks are solved again, and kept if they come closer.
//!
//! The field stays legal throughout, so this cannot fail or start a shape that cannot be closed.

use super::passes::{self, BlockPass};
use super::transplant::{Donors, Transplanter};
use super::{Area, Draft, Mix, Mode, Problem, Random, Search, State, Task};
use crate::error::Error;

/// Large blocks bring in whole features. Small ones fail less often, and repair what is left.
const PITCHES: [usize; 2] = [32, 14];
/// The cost of a cell that misses its target, on top of the distance between their features.
const MISS: f32 = 0.1;
/// A block that costs less than this for each cell is left alone.
const CLOSE_ENOUGH: f32 = 0.01;

/// The passes that follow a draft. With donors, one more pass transplants from them.
pub fn following_passes(donors: Option<&Donors>) -> Vec<BlockPass> {
    let following =
        PITCHES.into_iter().flat_map(|pitch| [0, 2, -2].map(|sixths| BlockPass { pitch, sixths }));
    following
        .chain(donors.map(|donors| BlockPass { pitch: donors.sector_side(), sixths: 0 }))
        .collect()
}

pub fn follow(problem: &Problem, draft: Draft, donors: Option<&Donors>) -> Result<(), Error> {
    let problem = &Problem { draft: Some(draft), ..*problem };
    passes::each_block(problem, &following_passes(donors), |pass, area, search, random| {
        follow_block(problem, donors, pass, area, search, random)
    })
}

/// Improves one block of the pass with this number, using the problem's draft.
pub fn follow_block(
    problem: &Problem,
    donors: Option<&Donors>,
    pass: usize,
    area: &Area,
    search: &mut Search,
    random: &mut Random,
) -> Result<(), Error> {
    match donors.filter(|_| pass == 3 * PITCHES.len()) {
        Some(donors) => Transplanter::new(problem, donors, *area).transplant(search, random),
        None => {
            problem.draft.map_or(Ok(()), |draft| improve(problem, &draft, area, search, random))
        }
    }
}

fn improve(
    problem: &Problem,
    draft: &Draft,
    area: &Area,
    search: &mut Search,
    random: &mut Random,
) -> Result<(), Error> {
    let cost = |state: State, target: State| {
        if state == target {
            0.0
        } else {
            MISS + draft.features.dissimilarity(state, target).sqrt()
        }
    };
    let (mut before, mut targets) = (0.0, Vec::with_capacity(area.cells()));
    problem.field.lattice.for_each(area, |at| {
        if let Some(state) = problem.field.get(at) {
            let target = draft.targets.at(at).unwrap_or(state);
            before += cost(state, target);
            targets.push(target);
        }
    });
    if before <= area.cells() as f32 * CLOSE_ENOUGH {
        return Ok(());
    }
    let task = Task::new(Mode::Replace, *area, 2 * problem.budget(area.cells()));
    if search.try_solve(problem, &task, &mut Mix::new(problem.target_mix), random)? {
        let after: f32 =
            search.tallied().zip(targets).map(|(state, target)| cost(state, target)).sum();
        if after <= before {
            search.commit(problem);
        }
    }
    Ok(())
}
