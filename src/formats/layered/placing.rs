//! Puts the parts on an output's cells together as objects.

use std::collections::BTreeMap;

use ahash::{AHashMap, AHashSet};

use super::Stacks;
use super::objects::{Extent, Link, position};
use super::shape::{self, Figure, Point, Shape};
use crate::formats::values::Rows;

/// An object of an output.
pub struct Placed {
    pub look: usize,
    pub family: usize,
    /// The top left of the output's first cell is at 0,0.
    pub shape: Shape,
    /// Its index among the objects of the base map, if it is one of them.
    pub original: Option<usize>,
    /// For each of its references, the index of the target among the output's objects.
    pub links: Vec<Option<usize>>,
    kind: usize,
}

/// The row and column of an anchor, or of a cell of an area, and a kind.
type Site = (i64, i64, usize);

impl Stacks {
    /// The objects of an output: first those that it keeps of the base, and then the new ones.
    pub fn place(&self, map: &dyn Rows) -> Vec<Placed> {
        let Some(cell) = self.objects.cell else { return Vec::new() };
        let kinds = &self.objects.kinds;
        let placed = |kind: usize, shape, original| Placed {
            look: kinds[kind].look,
            family: kinds[kind].family,
            shape,
            original,
            links: Vec::new(),
            kind,
        };
        let mut found = self.sites(map);
        let (mut objects, mut claimed, mut evicted) =
            (Vec::new(), AHashSet::new(), BTreeMap::new());
        for (index, object) in self.base_objects().iter().enumerate() {
            let is_area = kinds[object.kind].extent == Extent::Area;
            let cells =
                if is_area { &object.cells[..] } else { std::slice::from_ref(&object.anchor) };
            let sites = || cells.iter().map(|&[x, y]| (y, x, object.kind));
            if self.stays(object) || sites().all(|site| found.contains_key(&site)) {
                claimed.extend(sites());
                objects.push(placed(object.kind, object.shape.clone(), Some(index)));
            } else if is_area {
                sites().for_each(|site| _ = found.entry(site).and_modify(|is_new| *is_new = true));
            } else {
                evicted.extend(kinds[object.kind].quota.map(|quota| (quota, index)));
            }
        }
        found.retain(|site, is_new| *is_new && !claimed.contains(site));

        while let Some(((y, x, kind), _)) = found.pop_first() {
            let mut shape = kinds[kind].shape.moved(shape::corner_of([x, y], cell));
            if kinds[kind].extent == Extent::Area {
                let columns = (1..)
                    .take_while(|step| found.remove(&(y, x + step, kind)).is_some())
                    .count() as i64
                    + 1;
                let mut rows = 1;
                while (x..x + columns).all(|x| found.contains_key(&(y + rows, x, kind))) {
                    (x..x + columns).for_each(|x| _ = found.remove(&(y + rows, x, kind)));
                    rows += 1;
                }
                shape.size = [shape.size[0] * columns, shape.size[1] * rows];
                shape = shape.moved(shape.corner().map(|it| -it));
            }
            // An object with a quota keeps its identity if it has to move, and stays if it cannot.
            objects.push(placed(
                kind,
                shape,
                kinds[kind].quota.and_then(|quota| evicted.remove(&quota)),
            ));
        }
        for index in evicted.into_values() {
            let object = &self.base_objects()[index];
            objects.push(placed(object.kind, object.shape.clone(), Some(index)));
        }
        self.link(&mut objects);
        objects
    }

    /// The sites that the cells hold, each with whether a new object may stand there.
    fn sites(&self, map: &dyn Rows) -> BTreeMap<Site, bool> {
        let (size, mut sites) = (map.size(), BTreeMap::new());
        for y in 0..size.height as i64 {
            for (x, value) in (0..).zip(map.row(y as usize, 0)) {
                for part in self.parts(value) {
                    let (kind, anchor) =
                        (&self.objects.kinds[part.kind], [x - part.offset[0], y - part.offset[1]]);
                    // A house that the edge cuts off needs its collision box, unless the next chunk has it.
                    let is_cut = !position(anchor).is_some_and(|at| size.contains(at));
                    if part.offset == [0; 2]
                        || (is_cut && kind.shape.figure != Figure::Picture && !map.goes_on())
                    {
                        let is_new = self.is_open([x, y])
                            && self.may_change(&self.objects.looks[kind.look].layer);
                        *sites.entry((anchor[1], anchor[0], part.kind)).or_insert(true) &= is_new;
                    }
                }
            }
        }
        sites
    }

    /// Points each reference at its old target if that is kept, and else at the nearest copy.
    fn link(&self, objects: &mut [Placed]) {
        let kept = AHashMap::from_iter(
            (0..objects.len()).filter_map(|at| Some((objects[at].original?, at))),
        );
        let mut families = AHashMap::<usize, Vec<(Point, usize)>>::new();
        for (index, object) in objects.iter().enumerate() {
            families.entry(object.family).or_default().push((object.shape.origin, index));
        }
        families.values_mut().for_each(|copies| copies.sort_unstable());
        for (own, object) in objects.iter_mut().enumerate() {
            let before = object.original.map(|index| &self.base_objects()[index]);
            let links = &self.objects.kinds[before.map_or(object.kind, |before| before.kind)].links;
            let target = |(index, link): (usize, &Link)| match link {
                Link::Nothing => None,
                Link::Own => Some(own),
                Link::Family(family) => {
                    (before.and_then(|before| kept.get(&before.links[index]?)).copied())
                        .or_else(|| nearest(families.get(family)?, object.shape.origin, own))
                }
            };
            object.links = links.iter().enumerate().map(target).collect();
        }
    }

    /// The looks and shapes of the objects that stand on a cell, measured from its top left.
    pub fn standing_on(&self, value: u32) -> impl Iterator<Item = (usize, &Shape)> {
        let anchored = self.parts(value).iter().filter(|part| part.offset == [0; 2]);
        anchored.map(|part| &self.objects.kinds[part.kind]).map(|kind| (kind.look, &kind.shape))
    }

    /// The family of an object of the first map.
    pub fn family_in_first(&self, index: usize) -> usize {
        self.objects.kinds[self.standing[0][index].kind].family
    }
}

/// The index of the nearest of `copies` other than `own`. They are in order of x.
fn nearest(copies: &[(Point, usize)], from: Point, own: usize) -> Option<usize> {
    let (left, right) = copies.split_at(copies.partition_point(|(at, _)| at[0] < from[0]));
    let square = |at: Point, axis: usize| i128::from(at[axis] - from[axis]).pow(2);
    let mut best = (i128::MAX, None);
    for side in [&mut left.iter().rev() as &mut dyn Iterator<Item = _>, &mut right.iter()] {
        for &(at, index) in side.filter(|&&(_, index)| index != own) {
            if square(at, 0) > best.0 {
                break;
            }
            best = best.min((square(at, 0) + square(at, 1), Some(index)));
        }
    }
    best.1
}
