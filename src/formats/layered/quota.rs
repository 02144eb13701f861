//! Objects of which a map holds a set number, such as its one spawn point.
//!
//! The rules let them occur as often as the tiles under them. Afterwards they are taken off, and the
//! wanted number is put back. No tile changes, so the output stays legal.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use ahash::{AHashMap, AHashSet};

use super::objects::{Standing, position};
use super::{Objects, Point, Stacks};
use crate::formats::values::Rows;
use crate::{Grid, Position, Size};

/// How far the surroundings of two places are compared.
const REACH: i64 = 2;
/// The search for a place ends when it has seen so many, or looked this far past the first.
const MAX_PLACES: usize = 1024;
const MAX_DETOUR: i64 = 16;

/// Values to put in place of an output's own, by row and column.
pub type Changes = BTreeMap<[usize; 2], u32>;

#[derive(Clone)]
pub(super) struct Quota {
    pub range: RangeInclusive<usize>,
    /// Whether the file states it. Otherwise it holds only while no sample has the object twice.
    pub is_stated: bool,
    home: Option<Home>,
}

/// Where the first sample to have an object has it.
#[derive(Clone)]
struct Home {
    value: u32,
    /// As shares of the sample's width and height.
    at: [f64; 2],
    /// The value at each step from there, or `None` beyond the edge.
    around: Vec<(Point, Option<u32>)>,
}

impl Home {
    fn place_in(&self, size: Size) -> Position {
        Position::new(
            (self.at[0] * size.width as f64) as usize,
            (self.at[1] * size.height as f64) as usize,
        )
    }
}

impl Quota {
    pub fn once() -> Self {
        Self { range: 1..=1, is_stated: false, home: None }
    }
}

/// The steps to the cells that are `radius` away along one axis, and no further along the other.
fn ring(radius: i64) -> impl Iterator<Item = Point> {
    (-radius..=radius).flat_map(move |y| {
        let stride = if y.abs() == radius { 1 } else { 2 * radius as usize };
        (-radius..=radius).step_by(stride).map(move |x| [x, y])
    })
}

fn step(at: Position, [x, y]: Point) -> Option<Position> {
    position([at.x as i64 + x, at.y as i64 + y])
}

impl Objects {
    /// States how many objects of a name or class a map may hold. Call it before reading any.
    pub fn limit(&mut self, label: &str, range: RangeInclusive<usize>) {
        self.labels.insert(label.to_owned(), Some(self.quotas.len()));
        self.quotas.push(Quota { range, is_stated: true, home: None });
    }

    pub(super) fn note_home(&mut self, object: &Standing, map: &Grid) {
        let (quota, size) = (self.kinds[object.kind].quota, map.size());
        let Some((quota, at)) = quota.zip(object.anchor_in(size)) else { return };
        let beside = |by| (by, step(at, by).filter(|&at| size.contains(at)).map(|at| map[at]));
        self.quotas[quota].home.get_or_insert_with(|| Home {
            value: map[at],
            at: [(at.x as f64 + 0.5) / size.width as f64, (at.y as f64 + 0.5) / size.height as f64],
            around: (1..=REACH).flat_map(ring).map(beside).collect(),
        });
    }
}

impl Stacks {
    /// The quotas of the objects that a value holds.
    pub fn quotas(&self, value: u32) -> impl Iterator<Item = usize> {
        self.parts(value).iter().filter_map(|part| self.objects.kinds[part.kind].quota)
    }

    /// How many objects of a quota a map may hold.
    pub fn quota(&self, quota: usize) -> RangeInclusive<usize> {
        self.objects.quotas[quota].range.clone()
    }

    /// The value without the objects that have a quota.
    pub fn ground(&self, value: u32) -> u32 {
        let stack =
            [self.tiles(value), &[self.objects.find_without_quotas(self.pile(value))]].concat();
        self.stacks.get_index_of(&stack).map_or(value, |ground| ground as u32)
    }

    /// Returns the changes that meet all quotas but the `steered`, and the values that found no ground,
    /// each with the cell where it would best stand.
    ///
    /// `get` reads a cell of `map`. An object goes back to one of `before` if its ground is still
    /// there. Unless `is_due`, the map is a piece of a world that has these objects elsewhere.
    pub fn settle(
        &self,
        (map, get): (&dyn Rows, &dyn Fn(Position) -> Option<u32>),
        steered: &[usize],
        mut before: Vec<(Position, u32)>,
        is_due: bool,
    ) -> (Changes, Vec<(Position, u32)>) {
        let (mut changes, mut missing) = (self.foreign.clone(), Vec::new());
        if self.objects.quotas.is_empty() {
            return (changes, missing);
        }
        let is_movable = |value| {
            let is_fixed = |look: usize| !self.may_change(&self.objects.looks[look].layer);
            let mut kinds = self.parts(value).iter().map(|part| &self.objects.kinds[part.kind]);
            !kinds.any(|kind| {
                kind.quota.is_some_and(|quota| steered.contains(&quota) || is_fixed(kind.look))
            })
        };
        let grounds = Vec::from_iter(
            (0..self.len() as u32)
                .map(|value| if is_movable(value) { self.ground(value) } else { value }),
        );
        let (mut present, mut copies) = (AHashSet::new(), AHashMap::<usize, Vec<_>>::new());
        for y in 0..map.size().height {
            for (x, value) in map
                .row(y, 0)
                .into_iter()
                .enumerate()
                .filter(|&(x, _)| self.is_open([x as i64, y as i64]))
            {
                let ground = grounds[value as usize];
                present.insert(ground);
                if ground != value {
                    changes.insert([y, x], ground);
                    self.quotas(value).for_each(|quota| {
                        copies.entry(quota).or_default().push((Position::new(x, y), value))
                    });
                }
            }
        }

        let (mut counts, mut replaced) =
            (vec![0; self.objects.quotas.len()], vec![0; self.objects.quotas.len()]);
        for object in self.base_objects() {
            let Some(quota) = self.objects.kinds[object.kind].quota else { continue };
            *if self.stays(object) { &mut counts[quota] } else { &mut replaced[quota] } += 1;
            before
                .extend(position(object.anchor).zip(object.value).filter(|_| !self.stays(object)));
        }
        let mut taken = AHashSet::new();
        for (quota, Quota { range, home, .. }) in self.objects.quotas.iter().enumerate() {
            let Some(home) = home.as_ref().filter(|home| is_movable(home.value)) else { continue };
            let copies = copies.remove(&quota).unwrap_or_default();
            let wanted = match &self.base {
                _ if *range.end() == usize::MAX => usize::MAX,
                Some(base) if base.replaces => counts[quota] + replaced[quota],
                _ if is_due => copies.len().clamp(*range.start(), *range.end()),
                _ => 0,
            };
            let fits = |taken: &AHashSet<Position>, at: Position, value: u32| {
                let is_ground = |found: u32| grounds[found as usize] == grounds[value as usize];
                get(at).is_some_and(is_ground)
                    && self.is_open([at.x as i64, at.y as i64])
                    && !taken.contains(&at)
            };
            let mut places = before.clone();
            places.retain(|&(_, value)| self.quotas(value).any(|own| own == quota));
            if *range.start() == 0 {
                places.extend(copies.iter().step_by((copies.len() / wanted.max(1)).max(1)));
            } else if present.contains(&grounds[home.value as usize]) {
                let best =
                    self.best_place(home, map.size(), get, |at| fits(&taken, at, home.value));
                places.extend(best.map(|at| (at, home.value)));
            }
            for (at, value) in places {
                if counts[quota] < wanted && fits(&taken, at, value) {
                    taken.insert(at);
                    changes.insert([at.y, at.x], value);
                    self.quotas(value).for_each(|quota| counts[quota] += 1);
                }
            }
            missing.extend(
                (counts[quota] < wanted.min(*range.start()))
                    .then(|| (home.place_in(map.size()), home.value)),
            );
        }
        (changes, missing)
    }

    /// Of the cells that fit, near where the sample has the object, the one with the most similar
    /// surroundings. So a start stays on the left, and on a floor.
    fn best_place(
        &self,
        home: &Home,
        size: Size,
        get: &dyn Fn(Position) -> Option<u32>,
        fits: impl Fn(Position) -> bool,
    ) -> Option<Position> {
        let middle = home.place_in(size);
        let (mut places, mut radius, mut last) =
            (Vec::new(), 0, size.width.max(size.height) as i64);
        while radius <= last && places.len() < MAX_PLACES {
            places.extend(ring(radius).filter_map(|by| step(middle, by)).filter(|&at| fits(at)));
            last = if places.is_empty() { last } else { last.min(radius + MAX_DETOUR) };
            radius += 1;
        }
        let unlikeness = |&at: &Position| -> f64 {
            let tiles = |value: Option<u32>| value.map(|value| self.tiles(value));
            let differing = home
                .around
                .iter()
                .filter(|&&(by, value)| tiles(step(at, by).and_then(get)) != tiles(value));
            differing.map(|&([x, y], _)| 1.0 / (x * x + y * y).pow(2) as f64).sum()
        };
        places
            .iter()
            .map(|at| (unlikeness(at), *at))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|best| best.1)
    }
}
