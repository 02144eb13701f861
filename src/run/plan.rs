//! A run's options, compiled: what each cell of the output may hold, and where its value is read.
//!
//! There are two grids. The picture has the output's cells. The solver's lattice has one cell for
//! each place that a pattern can take, called a window here.

use std::sync::{Arc, OnceLock};

use ahash::AHashMap;

use super::exempt::Exemptions;
use super::validate::validate;
use super::values::ValueSet;
use crate::model::Compiled;
use crate::solver::{Area, Field, Lattice, Point, Targets};
use crate::{Constraint, Error, Grid, Options};

#[derive(Debug)]
pub struct Plan {
    pub model: Arc<Compiled>,
    pub options: Options,
    pub picture: Lattice,
    pub lattice: Lattice,
    pub targets: Targets,
    pub exemptions: Exemptions,
    /// Indices into the constraints.
    pub template: Option<usize>,
    pub mask: Option<usize>,
    pub counts: Vec<Count>,
    pub connects: Vec<Limit>,
    /// The values left by each weight of 0.
    pub bans: Vec<Limit>,
    pins: AHashMap<Point, Vec<Limit>>,
    /// Borders and plans, with the levels that they cover.
    zones: Vec<(Limit, Vec<bool>)>,
    /// One set for each of the model's values.
    singles: OnceLock<Vec<ValueSet>>,
}

/// Values that a constraint names, with that constraint's index.
#[derive(Debug)]
pub struct Limit {
    pub constraint: usize,
    pub values: ValueSet,
}

#[derive(Debug)]
pub struct Count {
    pub limit: Limit,
    pub min: usize,
    pub max: usize,
}

impl Count {
    /// How far `found` is outside the bounds.
    pub fn miss(&self, found: usize) -> usize {
        found.abs_diff(found.clamp(self.min, self.max))
    }
}

impl Plan {
    pub fn new(model: &Arc<Compiled>, options: &Options) -> Result<Self, Error> {
        validate(model, options)?;
        let wrap = [options.periodic.x, options.periodic.y, options.periodic.z];
        let picture = Lattice { size: options.size.to_array(), wrap };
        let overhang = [model.width - 1, model.height - 1, 0];
        let windows = |axis: usize| {
            if wrap[axis] {
                picture.size[axis]
            } else {
                picture.size[axis].saturating_sub(overhang[axis]).max(1)
            }
        };
        let mut plan = Self {
            model: model.clone(),
            options: options.clone(),
            picture,
            lattice: Lattice { size: [0, 1, 2].map(windows), wrap },
            targets: super::targets::targets(model, options, None),
            exemptions: Exemptions::default(),
            template: None,
            mask: None,
            counts: Vec::new(),
            connects: Vec::new(),
            bans: Vec::new(),
            pins: AHashMap::new(),
            zones: Vec::new(),
            singles: OnceLock::new(),
        };
        options
            .constraints
            .iter()
            .enumerate()
            .for_each(|(index, constraint)| plan.add(index, constraint));
        let masked_pins = plan.pins.iter().filter(|&(&at, _)| !plan.is_inside(at));
        if let Some(index) = masked_pins.map(|(_, pins)| pins[0].constraint).min() {
            let problem = "the cell is outside the mask; move the pin inside it".into();
            return Err(Error::InvalidConstraint { index, problem });
        }
        plan.exemptions = Exemptions::find(&plan);
        Ok(plan)
    }

    fn add(&mut self, index: usize, constraint: &Constraint) {
        let limit = |values: &[u32]| Limit { constraint: index, values: ValueSet::of(values) };
        let (model, depth) = (&self.model, self.picture.size[2]);
        let levels = |values: &[u32], everywhere: bool| {
            let stands = |level| {
                values.iter().any(|&value| {
                    model.find(value).is_none_or(|state| model.stands_on(state, level))
                })
            };
            (0..depth).map(|level| everywhere || depth == 1 || stands(level)).collect()
        };
        match constraint {
            Constraint::Border(values) => self.zones.push((limit(values), levels(values, false))),
            Constraint::Allow { cells, values } => {
                self.zones.push((limit(values), levels(values, cells.size().depth > 1)))
            }
            Constraint::Pin { at, values } => {
                self.pins.entry(at.to_array()).or_default().push(limit(values))
            }
            Constraint::Template(_) => self.template = Some(index),
            Constraint::Mask { .. } => self.mask = Some(index),
            Constraint::Weight { values, factor } if *factor == 0.0 => {
                self.bans.push(Limit { constraint: index, values: ValueSet::except(values) });
            }
            Constraint::Connect(values) => self.connects.push(limit(values)),
            &Constraint::Count { ref values, min, max } => {
                self.counts.push(Count { limit: limit(values), min, max })
            }
            Constraint::Anchor(_) | Constraint::Weight { .. } | Constraint::MaxRepeats { .. } => {}
        }
    }

    /// Whether some cells of the picture are limited differently from others.
    pub fn varies_by_cell(&self) -> bool {
        !(self.pins.is_empty()
            && self.zones.is_empty()
            && self.template.is_none()
            && self.mask.is_none())
    }

    #[inline]
    pub fn is_inside(&self, at: Point) -> bool {
        match self.mask.map(|index| &self.options.constraints[index]) {
            Some(Constraint::Mask { inside, .. }) => self.is_marked(inside, at),
            _ => true,
        }
    }

    /// The value of the cells outside the mask.
    pub fn outside(&self) -> u32 {
        match self.mask.map(|index| &self.options.constraints[index]) {
            Some(&Constraint::Mask { outside, .. }) => outside,
            _ => 0,
        }
    }

    /// What the template draws in a cell.
    #[inline]
    pub fn kept(&self, at: Point) -> Option<u32> {
        match &self.options.constraints[self.template?] {
            Constraint::Template(cells) => cells.cells()[self.picture.index(at)],
            _ => None,
        }
    }

    /// The set of just this value, if the model has it.
    pub fn single(&self, value: u32) -> Option<&ValueSet> {
        let singles = self.singles.get_or_init(|| {
            self.model.values.iter().map(|&value| ValueSet::of(&[value])).collect()
        });
        self.model.find(value).map(|index| &singles[index])
    }

    /// Visits the limits on a cell inside the mask, the template aside. Returns whether a pin, a
    /// border or the template names its value.
    #[inline]
    pub fn limits<'a>(&'a self, at: Point, mut visit: impl FnMut(&'a Limit)) -> bool {
        let pins = self.pins.get(&at).map_or(&[][..], Vec::as_slice);
        pins.iter().for_each(&mut visit);
        let mut pinned = !pins.is_empty() || self.kept(at).is_some();
        let mut demanded = false;
        for (zone, _) in self.zones.iter().filter(|(_, levels)| levels[at[2]]) {
            match &self.options.constraints[zone.constraint] {
                Constraint::Allow { cells, .. } if self.is_marked(cells, at) => {
                    let is_banned =
                        |&value: &u32| self.bans.iter().any(|ban| !ban.values.contains(value));
                    demanded |= zone.values.members().unwrap_or_default().iter().all(is_banned);
                    visit(zone);
                }
                Constraint::Border(_) if self.is_outermost(at) => {
                    pinned = true;
                    visit(zone);
                }
                _ => {}
            }
        }
        if !pinned && !demanded {
            self.bans.iter().for_each(visit);
        }
        pinned
    }

    /// Whether the limits on a cell let it hold `value`.
    pub fn permits(&self, at: Point, value: u32) -> bool {
        let mut permitted = self.is_inside(at) && self.kept(at).is_none_or(|kept| kept == value);
        self.limits(at, |limit| permitted &= limit.values.contains(value));
        permitted
    }

    pub fn permits_any(&self, at: Point, values: &ValueSet) -> bool {
        let candidates = values.members().unwrap_or(&self.model.values);
        candidates.iter().any(|&value| values.contains(value) && self.permits(at, value))
    }

    fn is_marked(&self, cells: &Grid<bool>, [x, y, z]: Point) -> bool {
        cells.cells()[self.picture.index([x, y, z.min(cells.size().depth - 1)])]
    }

    fn is_outermost(&self, at: Point) -> bool {
        let is_beyond = |axis: usize, coordinate: usize| {
            let mut next = at;
            next[axis] = coordinate;
            coordinate >= self.picture.size[axis] || !self.is_inside(next)
        };
        let mut long_axes = (0..2).filter(|&axis| self.picture.size[axis] > 1);
        long_axes
            .any(|axis| is_beyond(axis, at[axis].wrapping_sub(1)) || is_beyond(axis, at[axis] + 1))
    }

    /// The windows over a cell, each with the cell's offset in it.
    pub fn windows_over(&self, at: Point) -> impl Iterator<Item = (Point, usize)> {
        let width = self.model.width;
        (0..self.model.span()).filter_map(move |offset| {
            let back = [-((offset % width) as isize), -((offset / width) as isize), 0];
            Some((self.lattice.step(at, back)?, offset))
        })
    }

    /// The cells under a window, each with its offset.
    pub fn cells_under(&self, window: Point) -> impl Iterator<Item = (Point, usize)> {
        let width = self.model.width;
        (0..self.model.span()).filter_map(move |offset| {
            let forward = [(offset % width) as isize, (offset / width) as isize, 0];
            Some((self.picture.step(window, forward)?, offset))
        })
    }

    /// The window from which a free cell's value is read. A cell hemmed in by foreign values has none.
    #[inline]
    pub fn owner(&self, at: Point) -> Option<(Point, usize)> {
        let window =
            [at[0].min(self.lattice.size[0] - 1), at[1].min(self.lattice.size[1] - 1), at[2]];
        if self.exemptions.is_present(&self.lattice, window) {
            return Some((window, (at[1] - window[1]) * self.model.width + at[0] - window[0]));
        }
        self.windows_over(at).find(|&(window, _)| self.exemptions.is_present(&self.lattice, window))
    }

    /// A cell's value: `None` outside the mask, and while it is unsolved.
    #[inline]
    pub fn value(&self, field: &Field, at: Point) -> Option<u32> {
        if !self.is_inside(at) {
            return None;
        }
        self.kept(at).or_else(|| match self.owner(at) {
            Some((window, offset)) => Some(self.model.value(field.get(window)?, offset)),
            None => self.exemptions.unruled_value(at),
        })
    }

    /// The values of an area of the picture, row by row.
    pub fn values(&self, field: &Field, area: &Area) -> Vec<Option<u32>> {
        let mut values = Vec::with_capacity(area.cells());
        self.picture.for_each(area, |at| values.push(self.value(field, at)));
        values
    }

    /// The windows that touch the picture's cells from `low` up to `high`, and `margin` more.
    pub fn windows_touching(&self, low: [isize; 3], high: [isize; 3], margin: usize) -> Area {
        let overhang = [self.model.width - 1, self.model.height - 1, 0];
        let low = [0, 1, 2].map(|axis| low[axis] - (overhang[axis] + margin) as isize);
        self.lattice.area(low, high.map(|end| end + margin as isize))
    }

    /// The picture's cells under an area of windows.
    pub fn area_under(&self, windows: &Area) -> Area {
        self.picture.stretch(windows, [0; 3], [self.model.width - 1, self.model.height - 1, 0])
    }
}
