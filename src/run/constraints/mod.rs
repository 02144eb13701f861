//! One file for each kind of [`Constraint`]. Its `add` validates the constraint and adds it to the
//! plan: as limits on single cells, as weights, or as a [`Goal`] to repair.

pub mod anchor;
mod connect;
pub mod count;
mod gate;
mod jump;
mod layout;
mod mask;
pub mod max_repeats;
mod max_run;
mod path;
mod pin;
mod spacing;
mod template;
mod weight;

use std::sync::Arc;

use super::goal::walk::WalkMap;
use super::goal::{Goal, PlannedGoal, Rank};
use super::plan::cell_limits::{CellLimits, Limit};
use super::plan::validate::validate;
use super::plan::values::ValueSet;
use super::plan::windows::Windows;
use crate::error::Error;
use crate::grid::{Grid, Size};
use crate::limits::MAX_TRACKED_CELLS;
use crate::model::Compiled;
use crate::options::{Constraint, Edge, Options};
use crate::solver::{Lattice, Point};

/// The part that a constraint can play in a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstraintKind {
    /// It is met as far as possible, and never fails a run.
    Soft,
    /// It can leave a cell with no option.
    Local,
    /// It is a goal, or can put one out of reach.
    Global,
}

/// A constraint's kind, or what is wrong with the constraint and the remedy.
type Added = Result<ConstraintKind, String>;

/// Collects what the constraints ask of a run. [`Plan`](super::plan::Plan) describes the fields.
pub struct Builder<'a> {
    model: &'a Compiled,
    options: &'a Options,
    picture: Lattice,
    pub limits: CellLimits,
    pub anchors: Vec<(usize, Edge)>,
    pub world_pins: Vec<(usize, [i64; 3], ValueSet)>,
    pub weights: Vec<(ValueSet, f64)>,
    pub counts: Vec<count::Bounds>,
    pub goals: Vec<PlannedGoal>,
    pub repeat_limits: Vec<(Point, usize)>,
    pub kinds: Vec<ConstraintKind>,
}

/// Validates the options and collects their constraints.
pub fn compile<'a>(model: &'a Arc<Compiled>, options: &'a Options) -> Result<Builder<'a>, Error> {
    validate(model, options)?;
    let picture = Windows::new(model, options).picture;
    let mut plan = Builder {
        model,
        options,
        picture,
        limits: CellLimits::new(model, picture),
        anchors: Vec::new(),
        world_pins: Vec::new(),
        weights: Vec::new(),
        counts: Vec::new(),
        goals: Vec::new(),
        repeat_limits: Vec::new(),
        kinds: Vec::new(),
    };
    for (index, constraint) in options.constraints.iter().enumerate() {
        let kind = add(&mut plan, constraint);
        plan.kinds.push(kind.map_err(|problem| Error::InvalidConstraint { index, problem })?);
    }
    pin::check_inside_mask(&plan)?;
    // The repairer takes up walks last.
    plan.goals.sort_by_key(|goal| goal.rank.is_walk());
    Ok(plan)
}

fn add(plan: &mut Builder, constraint: &Constraint) -> Added {
    use Constraint::*;
    let is_for_chunks = matches!(
        constraint,
        Weight { .. } | Pin { .. } | WorldPin { .. } | Anchor(Edge::Top | Edge::Bottom)
    );
    require(
        is_for_chunks || plan.options.chunk.is_none(),
        "it cannot hold across the chunks of an endless world; only weights, pins and a ground or top can, so drop it",
    )?;
    match constraint {
        Anchor(edge) => anchor::add(plan, *edge),
        Border(values) => layout::add(plan, None, values),
        Allow { cells, values } => layout::add(plan, Some(cells), values),
        Pin { at, values } => pin::add(plan, *at, values),
        WorldPin { at, level, values } => pin::add_to_world(plan, *at, *level, values),
        TemplateAt { origin, cells } => template::add(plan, *origin, cells),
        Mask { inside, outside } => mask::add(plan, inside, *outside),
        Weight { values, factor } => weight::add(plan, values, *factor),
        Connect(values) => connect::add(plan, values),
        Count { values, min, max } => count::add(plan, values, *min, *max),
        Spacing { values, distance } => spacing::add(plan, values, *distance),
        MaxRun { values, length } => max_run::add(plan, values, *length),
        Path { from, to, walkable, min, max } => path::add(plan, [from, to], walkable, *min, *max),
        Gate { start, key, door, goal, walkable } => {
            gate::add(plan, [start, key, door, goal], walkable)
        }
        Jump { solid, height, width } => jump::add(plan, solid, *height, *width),
        MaxRepeats { width, height, limit } => max_repeats::add(plan, *width, *height, *limit),
    }
}

fn require(holds: bool, problem: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.into()) }
}

impl Builder<'_> {
    /// The index of the constraint that is being added.
    fn index(&self) -> usize {
        self.kinds.len()
    }

    fn limit(&self, values: ValueSet) -> Limit {
        Limit { constraint: self.index(), values }
    }

    fn add_goal<G: Goal + 'static>(
        &mut self,
        rank: Rank,
        placed: &[u32],
        make: impl Fn() -> G + Send + Sync + 'static,
    ) -> Added {
        let make = Box::new(move || Box::new(make()) as Box<dyn Goal>);
        self.goals.push(PlannedGoal {
            constraint: self.index(),
            rank,
            placed: placed.into(),
            make,
        });
        Ok(ConstraintKind::Global)
    }

    /// The values as a set, if the model or the template has at least one of them.
    fn known(&self, values: &[u32]) -> Result<ValueSet, String> {
        let is_known = |&value: &u32| {
            let mut templates = self.options.constraints.iter().filter_map(Constraint::template);
            self.model.find(value).is_some()
                || templates.any(|(_, cells)| cells.cells().contains(&Some(value)))
        };
        require(
            values.iter().any(is_known),
            "the sample or tile set has no such value; name one that it has",
        )?;
        Ok(ValueSet::of(values))
    }

    /// The map for a walk over these values. Fails unless the model has each landmark.
    fn walk_map(&self, walkable: &[u32], landmarks: &[&[u32]]) -> Result<WalkMap, String> {
        self.require_tracked_size()?;
        landmarks.iter().try_for_each(|values| self.known(values).map(drop))?;
        Ok(WalkMap::new(self.picture, walkable, landmarks))
    }

    /// For a constraint that keeps data on every cell.
    fn require_tracked_size(&self) -> Result<(), String> {
        require(
            self.picture.cells() <= MAX_TRACKED_CELLS,
            format!("it works on at most {MAX_TRACKED_CELLS} cells; use a smaller output"),
        )
    }

    /// A mask or a layout has the output's size, or that of one of its levels.
    fn require_output_size(&self, cells: &Grid<bool>) -> Result<(), String> {
        let (found, size) = (cells.size(), self.options.size);
        require(
            [size, Size { depth: 1, ..size }].contains(&found),
            format!("it is {found} but the output is {size}; give both the same size"),
        )
    }
}
