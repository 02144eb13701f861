//! Turns a plan's limits on cells into the starting options of windows.

use ahash::AHashMap;

use super::Plan;
use super::cuts::Cuts;
use super::values::ValueSet;
use crate::run::constraints::anchor;
use crate::solver::{Area, Cells, Point, Restrictions, State, bits};

/// Limits that hold for whole rows, columns or levels of windows.
#[derive(Debug)]
pub struct Bands(Vec<Band>);

#[derive(Debug)]
struct Band {
    constraint: Option<usize>,
    axis: usize,
    range: std::ops::Range<usize>,
    states: Vec<u64>,
}

impl Bands {
    pub fn new(plan: &Plan) -> Self {
        let (model, rules) = (&plan.model, &plan.model.rules);
        let mut bands = Vec::new();
        let mut add =
            |constraint, axis, range, states| bands.push(Band { constraint, axis, range, states });
        for level in (0..plan.lattice.size[2]).filter(|_| !model.levels.is_empty()) {
            add(None, 2, level..level + 1, rules.set_of(|state| model.stands_on(state, level)));
        }
        for ban in plan.limits.bans.iter().filter(|_| !plan.varies_by_cell()) {
            let whole = ban.values.occurrences(model);
            add(
                Some(ban.constraint),
                2,
                0..usize::MAX,
                rules.set_of(|state| whole[state] == model.span()),
            );
        }
        for end in &plan.plain_ends {
            let level = if end.is_top { plan.lattice.size[2] - 1 } else { 0 };
            add(None, 2, level..level + 1, rules.set_of(|state| end.allows(model, state)));
        }
        for &(index, edge) in &plan.anchors {
            let (axis, ranges) = anchor::bands(plan, edge);
            ranges.into_iter().for_each(|(range, states)| add(Some(index), axis, range, states));
        }
        Self(bands)
    }

    pub fn allow(&self, window: Point, state: State) -> bool {
        self.over(window).all(|(_, states)| bits::contains(states, state.into()))
    }

    /// The bands over a window, each with its constraint.
    pub fn over(&self, window: Point) -> impl Iterator<Item = (Option<usize>, &[u64])> {
        let bands = self.0.iter().filter(move |band| band.range.contains(&window[band.axis]));
        bands.map(|band| (band.constraint, &band.states[..]))
    }
}

/// Gives the solver each window's starting options under a plan.
#[derive(Clone, Copy)]
pub struct Starts<'a> {
    pub plan: &'a Plan,
    pub bands: &'a Bands,
    /// Which constraints are in force, while looking for those to blame. Empty means all.
    pub enabled: &'a [bool],
    /// More limits on the picture's cells, for one try.
    pub extra: &'a [(Point, &'a ValueSet)],
}

impl<'a> Starts<'a> {
    pub fn new(plan: &'a Plan, bands: &'a Bands) -> Self {
        Self { plan, bands, enabled: &[], extra: &[] }
    }

    pub fn is_enabled(&self, constraint: usize) -> bool {
        self.enabled.get(constraint) != Some(&false)
    }

    /// Limits every window of `cells` that lies over a cell of the picture.
    fn limit_cell(&self, cells: &mut Cells, at: Point, values: &ValueSet) {
        for (window, offset) in self.plan.windows.over(at) {
            if let Some(cell) = cells.find(window) {
                cells.limit(cell, values.states(&self.plan.model, offset));
            }
        }
    }

    fn limit_by_band(&self, cells: &mut Cells, band: &Band) {
        let (lattice, area) = (cells.field.lattice, cells.area);
        let mut cell = 0;
        lattice.for_each(&area, |at| {
            if band.range.contains(&at[band.axis]) {
                cells.limit(cell, &band.states);
            }
            cell += 1;
        });
    }

    fn limit_by_outline(&self, cells: &mut Cells) {
        let Cuts::Exact { outline_of, states } = &self.plan.cuts else { return };
        let (area, mut cell) = (cells.area, 0);
        let mut sets = AHashMap::new();
        self.plan.lattice.for_each(&area, |window| {
            let outline = outline_of.get(&window).copied().unwrap_or(0);
            let set = sets.entry(outline).or_insert_with(|| {
                self.plan.model.rules.set_of(|state| states[outline].contains(&state))
            });
            cells.limit(cell, set);
            cell += 1;
        });
    }

    /// A kept cell of a pattern or a graph is part of it. A kept tile of a grid is absent, and only
    /// limits its neighbours.
    fn limit_by_template(&self, cells: &mut Cells, at: Point, value: u32) {
        let model = &self.plan.model;
        if model.span() > 1 || model.links.is_some() {
            if let Some(single) = self.plan.single(value) {
                self.limit_cell(cells, at, single);
            }
        } else if let Some(state) = model.find(value) {
            let mut scratch = Vec::new();
            for (direction, &step) in model.rules.steps.iter().enumerate() {
                if let Some(cell) =
                    self.plan.lattice.step(at, step).and_then(|next| cells.find(next))
                {
                    cells.limit(cell, model.rules.beside(state as State, direction, &mut scratch));
                }
            }
        }
    }

    /// The value that a window gives its cell at `offset`, once it is decided.
    fn decided_value(&self, cells: &Cells, (window, offset): (Point, usize)) -> Option<u32> {
        let state = match cells.find(window).map(|cell| cells.options(cell)) {
            Some(options) => (bits::count(options) == 1).then(|| bits::only(options)),
            None => cells.field.get(window).filter(|_| cells.surrounded),
        };
        state.map(|state| self.plan.model.value(state, offset))
    }
}

impl Restrictions for Starts<'_> {
    fn start(&self, cells: &mut Cells) {
        let plan = self.plan;
        let area = cells.area;
        if plan.exemptions.reach(&plan.lattice, &area) {
            let mut cell = 0;
            plan.lattice.for_each(&area, |at| {
                if !plan.exemptions.is_present(&plan.lattice, at) {
                    cells.remove(cell);
                }
                cell += 1;
            });
        }
        self.limit_by_outline(cells);
        for band in self
            .bands
            .0
            .iter()
            .filter(|band| band.constraint.is_none_or(|index| self.is_enabled(index)))
        {
            self.limit_by_band(cells, band);
        }
        if plan.varies_by_cell() {
            let keeps = plan
                .limits
                .template
                .as_ref()
                .is_some_and(|template| self.is_enabled(template.constraint));
            plan.picture.for_each(&plan.picture.grow(&plan.windows.area_under(&area), 1), |at| {
                if !plan.limits.is_inside(at) {
                    return;
                }
                if let Some(value) = plan.limits.kept(at).filter(|_| keeps) {
                    self.limit_by_template(cells, at, value);
                }
                plan.limits.on(at, |limit| {
                    if self.is_enabled(limit.constraint) {
                        self.limit_cell(cells, at, &limit.values);
                    }
                });
            });
        }
        for &(at, values) in self.extra {
            self.limit_cell(cells, at, values);
        }
    }

    fn revise_cost(&self, area: &Area) -> u64 {
        let links = &self.plan.exemptions.links;
        let is_near =
            links.as_flattened().iter().any(|end| self.plan.lattice.local(area, end.0).is_some());
        if is_near { links.len() as u64 } else { 0 }
    }

    fn revise(&self, cells: &mut Cells) {
        for &[one, other] in &self.plan.exemptions.links {
            for (from, (window, offset)) in [(one, other), (other, one)] {
                if let Some(cell) = cells.find(window)
                    && let Some(single) =
                        self.decided_value(cells, from).and_then(|value| self.plan.single(value))
                {
                    cells.limit(cell, single.states(&self.plan.model, offset));
                }
            }
        }
    }

    fn binds_whole_axis(&self) -> [bool; 2] {
        [0, 1].map(|axis| self.bands.0.iter().any(|band| band.axis == axis))
    }

    fn sweeps_backward(&self) -> [bool; 2] {
        let Plan { anchors, model, .. } = self.plan;
        let is_anchored = |end| anchors.iter().any(|anchor| model.end_at(anchor.1) == end);
        [0, 1].map(|axis| is_anchored((axis, true)) && !is_anchored((axis, false)))
    }

    fn reach(&self) -> usize {
        let model = &self.plan.model;
        if self.plan.exemptions.links.is_empty() { 1 } else { model.width.max(model.height) }
    }
}
