//! The last resort: a sample, repeated as it is.

use ahash::AHashMap;

use crate::error::Error;
use crate::grid::{Grid, Position, Size};
use crate::run::context::Run;
use crate::solver::{Point, State};

/// The most windows tested while shifting a sample to suit the constraints: about half a second.
const MAX_TESTS: usize = 4_000_000;

/// Fills the field with a repeated sample, if the rules and the limits on cells allow one.
pub fn lay_sample(run: &Run) -> Result<bool, Error> {
    let (model, lattice) = (&run.plan.model, run.field.lattice);
    let patterns = model.patterns.chunks(model.span());
    let states: AHashMap<&[u32], State> = patterns.zip(0..State::MAX).collect();
    let mut tests = 0;
    for sample in model.samples.iter() {
        // A window that rules out one shift tends to rule out the next, so those are tried first.
        let mut suspects = vec![[0; 3]];
        for shift in sample.size().positions() {
            let mut tiling = Tiling { run, states: &states, sample, shift, window: Vec::new() };
            tests += suspects.len();
            if tests > MAX_TESTS {
                break;
            }
            run.note(suspects.len() * model.span())?;
            if suspects.iter().any(|&window| tiling.place(window).is_none()) {
                continue;
            }
            let mut misfit = None;
            run.monitor().scan(&lattice, &lattice.whole(), |window| {
                if misfit.is_none() && tiling.place(window).is_none() {
                    misfit = Some(window);
                }
            })?;
            let Some(misfit) = misfit else { return Ok(true) };
            suspects.insert(0, misfit);
            tests += lattice.cells().min(MAX_TESTS / 8);
        }
    }
    Ok(false)
}

struct Tiling<'a> {
    run: &'a Run<'a>,
    states: &'a AHashMap<&'a [u32], State>,
    sample: &'a Grid,
    shift: Position,
    window: Vec<u32>,
}

impl Tiling<'_> {
    fn value(&self, [x, y, z]: Point) -> u32 {
        let (Size { width, height, depth }, shift) = (self.sample.size(), self.shift);
        self.sample[Position {
            x: (x + shift.x) % width,
            y: (y + shift.y) % height,
            z: (z + shift.z) % depth,
        }]
    }

    /// Sets one window of the field, or gives `None` if it would not be legal.
    fn place(&mut self, window: Point) -> Option<()> {
        let Run { plan, field, starts, .. } = *self.run;
        let (model, limits) = (&plan.model, &plan.limits);
        let is_present = |window| plan.exemptions.is_present(&plan.lattice, window);
        if !is_present(window) {
            field.set(window, None);
            return Some(());
        }
        self.window.clear();
        let period = self.sample.size().to_array();
        for &step in &model.stencil {
            let (at, by) =
                (plan.picture.step(window, step), model.tessellation.offset(window, step));
            let beyond =
                |axis: usize| (window[axis] as isize + by[axis]).rem_euclid(period[axis] as isize);
            let value =
                self.value(at.unwrap_or_else(|| [0, 1, 2].map(|axis| beyond(axis) as usize)));
            if at.is_some_and(|at| limits.is_inside(at) && !limits.permits(at, value)) {
                return None;
            }
            self.window.push(value);
        }
        let state = *self.states.get(&self.window[..])?;
        // Larger patterns fit because they come from one picture.
        for (side, &step) in
            model.rules.contacts.iter().zip(model.rules.steps).filter(|_| model.span() == 1)
        {
            let next = plan.lattice.step(window, step).filter(|&next| limits.is_inside(next));
            let next =
                next.and_then(|next| model.find(limits.kept(next).unwrap_or(self.value(next))));
            if next.is_some_and(|next| !side.of(state.into()).contains(&(next as State))) {
                return None;
            }
        }
        starts.bands.allow(window, state).then(|| field.set(window, Some(state)))
    }
}
