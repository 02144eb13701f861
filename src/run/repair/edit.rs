//! Solves one region of a finished output again.

use super::repairer::Repairer;
use crate::error::{Cause, Error, Failure};
use crate::grid::{Position, Size};
use crate::run::context::Run;
use crate::run::control::Control;
use crate::run::drafted;
use crate::run::output::Output;
use crate::run::plan::starts::{Bands, Starts};
use crate::run::plan::values::ValueSet;
use crate::solver::{Area, Point, Purpose, Random};
use crate::stop::Stop;

/// Tries at the whole region, and then at each pin, before moving on.
const TRIES: usize = 40;
const PIECE_SIDE: usize = 6;

/// A region to solve again with [`Output::edit`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The region's top left cell, on its lowest level.
    pub origin: Position,
    /// The region's size.
    pub size: Size,
    /// Selects one of the legal results.
    pub seed: u64,
    /// Values that cells of the region must take. Later edits do not remember them.
    pub pins: Vec<(Position, u32)>,
}

impl Edit {
    /// An edit with seed 0 and no pins.
    pub fn new(origin: Position, size: Size) -> Self {
        Self { origin, size, seed: 0, pins: Vec::new() }
    }
}

impl Output {
    /// Solves a region again, at a cost that follows the region and not the output.
    ///
    /// No cell outside the region changes, and the run's constraints still hold, `MaxRepeats`
    /// aside. On an error the output is as it was; a larger region gives pins more room.
    pub fn edit(&mut self, edit: &Edit) -> Result<(), Error> {
        let pins: Vec<_> = edit.pins.iter().map(|&(at, value)| (at, vec![value])).collect();
        self.edit_among(edit, &pins, &self.plan.options.stop())
    }

    /// Like [`Output::edit`], but with `choices` as the pins, each of which takes any of its values.
    pub(crate) fn edit_among(
        &mut self,
        edit: &Edit,
        choices: &[(Position, Vec<u32>)],
        stop: &Stop,
    ) -> Result<(), Error> {
        let (plan, field, size) = (&self.plan, &self.field, self.size().to_array());
        if field.links.is_some() {
            return Err(Error::Incompatible(
                "an edit needs rows and columns, which a graph lacks; keep nodes with a template instead",
            ));
        }
        let region = Area { origin: edit.origin.to_array(), size: edit.size.to_array() };
        let names = [
            ("the edit's x", "the edit's width"),
            ("the edit's y", "the edit's height"),
            ("the edit's z", "the edit's depth"),
        ];
        for (axis, (start, length)) in names.into_iter().enumerate() {
            Error::check_range(start, region.origin[axis], 0, size[axis] - 1)?;
            Error::check_range(length, region.size[axis], 1, size[axis] - region.origin[axis])?;
        }
        // Cells beyond the plan's picture are kept, as those of a template are.
        let corner = self.corner.to_array();
        let clip =
            |axis: usize, at: usize| at.saturating_sub(corner[axis]).min(plan.picture.size[axis]);
        let origin = [0, 1, 2].map(|axis| clip(axis, region.origin[axis]));
        let size = [0, 1, 2]
            .map(|axis| clip(axis, region.origin[axis] + region.size[axis]) - origin[axis]);
        let region = Area { origin, size };
        let mut pins = Vec::new();
        for &(position, ref values) in choices {
            let at = self.solved_point(position).unwrap_or([usize::MAX; 3]);
            let values =
                &Vec::from_iter(values.iter().map(|&value| plan.model.representative(value)));
            let is_within = at[0] != usize::MAX && plan.picture.local(&region, at).is_some();
            if !is_within || !values.iter().any(|&value| plan.single(value).is_some()) {
                return Err(Error::Incompatible(
                    "an edit's pins must lie in its region and name values that the model has",
                ));
            }
            pins.push((at, ValueSet::of(values)));
            if !values.iter().any(|&value| plan.limits.permits(at, value)) {
                let mask = plan.limits.mask.as_ref().filter(|_| !plan.limits.is_inside(at));
                let mut blamed: Vec<_> = plan
                    .limits
                    .kept_by(at)
                    .into_iter()
                    .chain(mask.map(|mask| mask.constraint))
                    .collect();
                plan.limits.on(at, |limit| {
                    let forbids = values.iter().any(|&value| !limit.values.contains(value));
                    blamed.extend(forbids.then_some(limit.constraint))
                });
                return Err(Error::Impossible(Failure::new(Cause::Clash, Some(position), blamed)));
            }
        }

        if region.cells() == 0 {
            return Ok(());
        }
        let pins: Vec<_> = pins.iter().map(|(at, values)| (*at, values)).collect();
        let control = &Control::new(stop);
        let bands = Bands::new(plan);
        let run = Run { plan, control, starts: &Starts::new(plan, &bands), field, targets: field };
        let windows = plan.windows.over_area(&region, 0);
        let fresh = drafted::redraw(&run, edit.seed, (&windows, &region))?;
        let target = |at: Point| fresh.as_ref()?.get(field.lattice.local(&windows, at)?);
        let run = Run { targets: &target, ..run };
        let random =
            Random::new(edit.seed, Purpose::Edit, 0, [edit.origin.x as i64, edit.origin.y as i64]);
        let mut editor = Editor {
            repairer: Repairer::resume(run, random, &self.memos, &region)
                .map_err(|error| control.explain(error))?,
            region,
        };
        let mut earlier = Vec::new();
        field.lattice.for_each(&windows, |at| earlier.push((at, field.get(at))));
        if let Err(error) = editor.redo_region(&pins) {
            earlier.into_iter().for_each(|(at, state)| field.set(at, state));
            return Err(control.explain(error));
        }
        self.memos = editor.repairer.memos();
        if let Some((texture, fresh)) = plan.model.texture().zip(fresh.as_ref()) {
            // The solver has set only the states, which stand for shades.
            field.lattice.for_each(&windows, |at| {
                let drafted =
                    field.lattice.local(&windows, at).and_then(|local| fresh.origin(local));
                drafted
                    .filter(|_| target(at) == field.get(at))
                    .inspect(|&cell| field.set_origin(at, cell));
            });
            for (&(at, _), (_, values)) in pins.iter().zip(choices) {
                let is_shown = |value: &&u32| {
                    plan.value(field, at) == Some(plan.model.representative(**value))
                };
                let example =
                    values.iter().find(is_shown).and_then(|&value| texture.example(value));
                example.inspect(|&cell| field.set_origin(at, cell));
            }
        }
        Ok(())
    }
}

struct Editor<'a> {
    repairer: Repairer<'a>,
    region: Area,
}

impl Editor<'_> {
    fn redo_region(&mut self, pins: &[(Point, &ValueSet)]) -> Result<(), Error> {
        let region = self.region;
        for _ in 0..TRIES {
            if self.redo(&region, pins)? {
                return Ok(());
            }
        }
        // A whole region rarely keeps a count or a path by chance, but small pieces of it do.
        for (index, &(at, _)) in pins.iter().enumerate() {
            let mut tries = (0..4 * TRIES)
                .map(|failures| self.redo(&self.piece(at, 2 + failures / 8), &pins[..=index]));
            if tries.find(|result| result != &Ok(false)).transpose()?.is_none() {
                return Err(Error::GaveUp(Failure::new(
                    Cause::Contradiction,
                    Some(Position::from_array(at)),
                    Vec::new(),
                )));
            }
        }
        for _ in 0..=region.cells() / PIECE_SIDE {
            let at = [0, 1, 2]
                .map(|axis| region.origin[axis] + self.repairer.random.below(region.size[axis]));
            self.redo(&self.piece(at, PIECE_SIDE / 2), pins)?;
        }
        Ok(())
    }

    /// The part of the region within `radius` of a cell.
    fn piece(&self, at: Point, radius: usize) -> Area {
        let Area { origin, size } = self.region;
        let low = [0, 1, 2].map(|axis| at[axis].saturating_sub(radius).max(origin[axis]));
        let size = [0, 1, 2]
            .map(|axis| (at[axis] + radius + 1).min(origin[axis] + size[axis]) - low[axis]);
        Area { origin: low, size }
    }

    /// Solves `cells` again, and keeps the result if the pins and all goals hold.
    fn redo(&mut self, cells: &Area, pins: &[(Point, &ValueSet)]) -> Result<bool, Error> {
        let Run { plan, field, .. } = self.repairer.run;
        let windows = plan.windows.over_area(cells, 0);
        let mut extra = pins.to_vec();
        plan.picture.for_each(&plan.windows.area_under(&windows), |at| {
            let fixed = plan.value(field, at).filter(|_| plan.picture.local(cells, at).is_none());
            extra.extend(fixed.and_then(|value| plan.single(value)).map(|single| (at, single)));
        });
        let Some(trial) = self.repairer.attempt(windows, &extra)? else {
            return Ok(false);
        };
        let holds = pins.iter().all(|&(at, values)| values.holds(plan.value(field, at)));
        let keep = holds && trial.meets_goals();
        Ok(self.repairer.conclude(trial, keep))
    }
}
