//! What the constraints let each single cell of the picture hold.

use std::sync::Arc;

use ahash::AHashMap;

use super::values::ValueSet;
use crate::grid::{Grid, Position};
use crate::model::Compiled;
use crate::solver::{Area, Lattice, Point};

#[derive(Debug)]
pub struct CellLimits {
    model: Arc<Compiled>,
    picture: Lattice,
    pub template: Option<Template>,
    pub mask: Option<Mask>,
    /// For each weight of 0, the values that it leaves.
    pub bans: Vec<Limit>,
    pub pins: AHashMap<Point, Vec<Limit>>,
    pub zones: Vec<Zone>,
}

/// Values that a constraint names, with the number by which errors name that constraint.
#[derive(Debug)]
pub struct Limit {
    pub constraint: usize,
    pub values: ValueSet,
}

#[derive(Debug)]
pub struct Template {
    pub constraint: usize,
    pub origin: Position,
    pub cells: Grid<Option<u32>>,
}

impl Template {
    pub fn area(&self) -> Area {
        Area { origin: self.origin.to_array(), size: self.cells.size().to_array() }
    }
}

#[derive(Debug)]
pub struct Mask {
    pub constraint: usize,
    pub inside: Grid<bool>,
    pub outside: u32,
}

/// A border, or the marked cells of a layout.
#[derive(Debug)]
pub struct Zone {
    pub limit: Limit,
    /// `None` for a border.
    pub marked: Option<Grid<bool>>,
    /// Whether it covers each level.
    pub levels: Vec<bool>,
}

impl CellLimits {
    pub fn new(model: &Arc<Compiled>, picture: Lattice) -> Self {
        let (bans, pins, zones) = Default::default();
        Self { model: model.clone(), picture, template: None, mask: None, bans, pins, zones }
    }

    /// Whether some cells of the picture are limited differently from others.
    pub fn vary(&self) -> bool {
        !(self.pins.is_empty()
            && self.zones.is_empty()
            && self.template.is_none()
            && self.mask.is_none())
    }

    /// Areas that together hold every cell with limits of its own.
    pub fn limited_areas(&self) -> Vec<Area> {
        let whole = self.picture.whole();
        let has_layout = self.zones.iter().any(|zone| zone.marked.is_some());
        if has_layout || self.mask.is_some() {
            return vec![whole];
        }
        let mut areas: Vec<_> = self.pins.keys().map(|&at| Area::cell(at)).collect();
        areas.sort_unstable_by_key(|area| self.picture.index(area.origin));
        areas.extend(self.template.as_ref().map(Template::area));
        for axis in (0..2).filter(|_| !self.zones.is_empty()) {
            for coordinate in [0, whole.size[axis] - 1] {
                let mut edge = whole;
                (edge.origin[axis], edge.size[axis]) = (coordinate, 1);
                areas.push(edge);
            }
        }
        areas
    }

    #[inline]
    pub fn is_inside(&self, at: Point) -> bool {
        self.mask.as_ref().is_none_or(|mask| self.is_marked(&mask.inside, at))
    }

    /// The value of the cells outside the mask.
    pub fn outside(&self) -> u32 {
        self.mask.as_ref().map_or(0, |mask| mask.outside)
    }

    /// What the template draws in a cell.
    #[inline]
    pub fn kept(&self, at: Point) -> Option<u32> {
        let template = self.template.as_ref()?;
        *template.cells.placed(template.origin, Position::from_array(at))?
    }

    /// The template's constraint index, if it draws this cell.
    pub fn kept_by(&self, at: Point) -> Option<usize> {
        self.kept(at).and(self.template.as_ref()).map(|template| template.constraint)
    }

    /// Visits the limits on a cell inside the mask, the template aside. Returns whether a pin, a
    /// border or the template names its value.
    #[inline]
    pub fn on<'a>(&'a self, at: Point, mut visit: impl FnMut(&'a Limit)) -> bool {
        let pins = self.pins.get(&at).map_or(&[][..], Vec::as_slice);
        pins.iter().for_each(&mut visit);
        let mut pinned = !pins.is_empty() || self.kept(at).is_some();
        let mut demanded = false;
        for Zone { limit, marked, .. } in self.zones.iter().filter(|zone| zone.levels[at[2]]) {
            match marked {
                Some(cells) if self.is_marked(cells, at) => {
                    let is_banned =
                        |&value: &u32| self.bans.iter().any(|ban| !ban.values.contains(value));
                    demanded |= limit.values.members().unwrap_or_default().iter().all(is_banned);
                    visit(limit);
                }
                None if self.is_outermost(at) => {
                    pinned = true;
                    visit(limit);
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
        self.on(at, |limit| permitted &= limit.values.contains(value));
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
        let Lattice { size, tessellation, .. } = self.picture;
        let is_end = |axis: usize| size[axis] > 1 && (at[axis] == 0 || at[axis] + 1 == size[axis]);
        let mut beside =
            tessellation.flat_steps().iter().filter_map(|&step| self.picture.step(at, step));
        is_end(0) || is_end(1) || (self.mask.is_some() && beside.any(|next| !self.is_inside(next)))
    }
}
