//! Turns the objects of a map into parts that stand on its cells.

use ahash::{AHashMap, AHashSet};
use anyhow::{Result, ensure};

use super::quota::Quota;
use super::shape::{self, Figure, Point, Shape};
use super::{LayerPath, Map, Table};
use crate::formats::values::CellShape;
use crate::geometry::Pose;
use crate::{Position, Size};

/// An object that covers more cells does not hold them together, or the output could only copy that
/// part of the sample.
pub const MAX_WHOLE_CELLS: i64 = 100;
/// The cells that the objects of one map cover, added up.
const MAX_PARTS: usize = 1 << 24;

/// All about an object but its shape and the objects that it refers to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Look {
    pub layer: LayerPath,
    pub name: String,
    pub class: String,
    /// Everything else, in any spelling that is equal for equal objects.
    pub details: String,
}

/// An object as its format reads it. The top left of the map's first cell is at 0,0.
pub struct Drawn {
    /// An index into [`Objects::looks`].
    pub look: usize,
    pub shape: Shape,
    /// For each of its references, the index of the target among the map's objects.
    pub links: Vec<Option<usize>>,
    /// The one point that it stands on, if its shape does not lie flat on the map.
    pub foot: Option<Point>,
    /// Whether it has no name and no properties, so that it means nothing but the cells it covers.
    pub is_anonymous: bool,
    /// Whether something outside the map refers to it, so that regrowing must keep it.
    pub is_needed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Extent {
    /// Only the cell that it stands on, its *anchor*, has a part.
    Anchor,
    /// Every cell that it covers has a part of its own.
    Whole,
    /// A large box. All its cells have the same part, so it can take any outline.
    Area,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Link {
    Nothing,
    Own,
    Family(usize),
}

/// An object, wherever it stands.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub look: usize,
    /// Measured from the top left of its anchor.
    pub shape: Shape,
    pub extent: Extent,
    /// Shared by all copies of an object, in any pose and at any place in their cells.
    pub family: usize,
    pub links: Vec<Link>,
    pub quota: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Part {
    pub kind: usize,
    /// The columns and rows from the anchor to this cell.
    pub offset: Point,
}

/// An object of a map that was read.
#[derive(Clone)]
pub(super) struct Standing {
    pub kind: usize,
    pub shape: Shape,
    pub links: Vec<Option<usize>>,
    pub anchor: Point,
    /// The cells of the map that have a part of it.
    pub cells: Vec<Point>,
    /// That of its anchor.
    pub value: Option<u32>,
    /// Whether it is too large to go with its tiles.
    pub is_loose: bool,
    pub is_needed: bool,
}

impl Standing {
    pub fn anchor_in(&self, size: Size) -> Option<Position> {
        position(self.anchor).filter(|&at| size.contains(at))
    }
}

pub(super) fn position([x, y]: Point) -> Option<Position> {
    Some(Position::new(x.try_into().ok()?, y.try_into().ok()?))
}

#[derive(Clone, Default)]
pub struct Objects {
    pub looks: Table<Look>,
    pub(super) kinds: Table<Kind>,
    /// For each kind, the one that was drawn and the pose that leads from there.
    roots: Vec<(usize, Pose)>,
    families: Table<(usize, Point, Vec<Point>)>,
    /// The families below this come from the samples.
    pub(super) learned_families: usize,
    /// Pile 0 is empty, and is not listed.
    piles: Table<Vec<Part>>,
    pub(super) quotas: Vec<Quota>,
    /// For each label in the samples, its quota if it has one.
    pub(super) labels: AHashMap<String, Option<usize>>,
    pub(super) cell: Option<CellShape>,
}

/// The anchor of an object, and the first and last cell whose middle it covers.
struct Footprint {
    anchor: Point,
    first: Point,
    last: Point,
}

impl Footprint {
    fn of(object: &Drawn, map: &Map) -> Self {
        let (sides, [low, high]) = (shape::sides(map.cell), object.shape.bounds());
        let foot = object.foot.unwrap_or_else(|| object.shape.foot(map.cell));
        let mut anchor = shape::cell_at(foot, map.cell);
        let (mut first, mut last) = (anchor, anchor);
        let is_flat =
            object.foot.is_none() && map.cell.projection.tessellation().stagger().is_none();
        for axis in 0..2 {
            let before = |edge: Point| (edge[axis] - sides[axis] / 2).div_euclid(sides[axis]);
            if is_flat {
                first[axis] = first[axis].min(before(low) + 1);
                last[axis] = last[axis].max(before(high));
            }
            // What is snapped to the map's last edge still stands on it.
            if first[axis] == map.size.to_array()[axis] as i64 && low[axis] == high[axis] {
                anchor[axis] -= 1;
                (first[axis], last[axis]) = (anchor[axis], anchor[axis]);
            }
        }
        Self { anchor, first, last }
    }

    fn is_large(&self) -> bool {
        let [columns, rows] = [0, 1].map(|axis| self.last[axis] - self.first[axis] + 1);
        columns.saturating_mul(rows) > MAX_WHOLE_CELLS
    }

    fn cells(&self, size: Size) -> impl Iterator<Item = Point> + use<> {
        let [columns, rows] = [0, 1].map(|axis| {
            self.first[axis].max(0)..(self.last[axis] + 1).min(size.to_array()[axis] as i64)
        });
        rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
    }
}

impl Objects {
    pub(super) fn parts(&self, pile: u32) -> &[Part] {
        self.piles.get_index((pile as usize).wrapping_sub(1)).map_or(&[], Vec::as_slice)
    }

    fn add_pile(&mut self, mut parts: Vec<Part>) -> u32 {
        parts.sort_unstable();
        parts.dedup();
        if parts.is_empty() { 0 } else { self.piles.insert_full(parts).0 as u32 + 1 }
    }

    fn without_quotas(&self, pile: u32) -> Vec<Part> {
        self.parts(pile)
            .iter()
            .copied()
            .filter(|part| self.kinds[part.kind].quota.is_none())
            .collect()
    }

    pub(super) fn add_without_quotas(&mut self, pile: u32) -> u32 {
        self.add_pile(self.without_quotas(pile))
    }

    pub(super) fn find_without_quotas(&self, pile: u32) -> u32 {
        self.piles.get_index_of(&self.without_quotas(pile)).map_or(0, |index| index as u32 + 1)
    }

    fn add_kind(&mut self, kind: Kind, root: Option<(usize, Pose)>) -> usize {
        let (index, is_new) = self.kinds.insert_full(kind);
        self.roots.extend(is_new.then(|| root.unwrap_or((index, Pose(0)))));
        index
    }

    pub(super) fn add_posed(&mut self, pile: u32, pose: Pose) -> u32 {
        let mut parts = self.parts(pile).to_vec();
        let Some(cell) = self.cell else { return 0 };
        for Part { kind, offset } in &mut parts {
            if self.kinds[*kind].extent == Extent::Area {
                continue;
            }
            // Each pose is made from the drawn object, so that rounding cannot add up.
            let (root, before) = self.roots[*kind];
            let shape = self.kinds[root].shape.posed(before.then(pose), cell);
            *kind = self.add_kind(
                Kind { shape, ..self.kinds[root].clone() },
                Some((root, before.then(pose))),
            );
            let [x, y] = (0..pose.turns()).fold(*offset, |[x, y], _| [y, -x]);
            *offset = [if pose.is_mirrored() { -x } else { x }, y];
        }
        self.add_pile(parts)
    }

    /// Returns the map's objects, the pile of each cell if there are any, and warnings.
    pub(super) fn add_map(&mut self, map: &Map) -> Result<(Vec<Standing>, Vec<u32>, Vec<String>)> {
        if map.objects.is_empty() {
            return Ok(Default::default());
        }
        self.cell = Some(map.cell);
        let (sides, index) =
            (shape::sides(map.cell), |[x, y]: Point| y as usize * map.size.width + x as usize);
        let footprints =
            Vec::from_iter(map.objects.iter().map(|object| Footprint::of(object, map)));
        let families = Vec::from_iter(map.objects.iter().map(|Drawn { look, shape, .. }| {
            self.families.insert_full((*look, shape.size, shape.points.clone())).0
        }));
        let labels = Vec::from_iter(map.objects.iter().zip(&families).map(|(object, family)| {
            let Look { name, class, .. } = &self.looks[object.look];
            [name, class].into_iter().find(|label| !label.is_empty()).cloned().ok_or(family)
        }));
        let mut counts = AHashMap::<_, usize>::new();
        labels.iter().for_each(|label| *counts.entry(label).or_default() += 1);

        // Ground is plain if the map also shows it with nothing on it.
        let small = footprints.iter().filter(|footprint| !footprint.is_large());
        let covered = AHashSet::from_iter(small.flat_map(|it| it.cells(map.size)).map(index));
        let bare = (0..map.size.cells()).filter(|cell| map.is_sample && !covered.contains(cell));
        let plain: AHashSet<Vec<u32>> = bare.map(|cell| map.tiles(cell).collect()).collect();
        let is_plain = |at| plain.contains(&Vec::from_iter(map.tiles(index(at))));

        let (mut standing, mut parts) = (Vec::new(), Vec::new());
        for (own, (object, footprint)) in map.objects.iter().zip(&footprints).enumerate() {
            let Shape { figure, origin, size, rotation, .. } = object.shape;
            let is_snapped =
                (0..2).all(|axis| origin[axis] % sides[axis] == 0 && size[axis] % sides[axis] == 0);
            let is_box =
                figure == Figure::Rectangle && rotation == 0 && (is_snapped || object.is_anonymous);
            let (is_area, is_loose) =
                (footprint.is_large() && is_box, footprint.is_large() && !is_box);
            let is_single = counts[&labels[own]] == 1 && !is_area;
            let is_once = is_single
                && (is_loose || (labels[own].is_ok() && footprint.cells(map.size).all(is_plain)));
            let label = labels[own].clone().unwrap_or_else(|family| format!("\0{family}"));
            let quota =
                self.quota_for(label, (is_single, is_once), map.is_sample).filter(|_| !is_area);

            let anchor = footprint.anchor;
            let mut shape = object.shape.moved(shape::corner_of(anchor, map.cell).map(|it| -it));
            let (extent, cells) = if is_area {
                shape = Shape { size: sides, pivot: shape.pivot, ..Shape::default() };
                (Extent::Area, footprint.cells(map.size).collect())
            } else if is_loose || quota.is_some() || footprint.first == footprint.last {
                let only = Footprint { anchor, first: anchor, last: anchor };
                (Extent::Anchor, Vec::from_iter(only.cells(map.size)))
            } else {
                (Extent::Whole, footprint.cells(map.size).collect())
            };
            let links = object.links.iter().map(|link| match *link {
                Some(target) if target == own => Link::Own,
                target => target.map_or(Link::Nothing, |target| Link::Family(families[target])),
            });
            let family = if is_area {
                self.families.insert_full((object.look, sides, Vec::new())).0
            } else {
                families[own]
            };
            let kind = self.add_kind(
                Kind { look: object.look, shape, extent, family, links: links.collect(), quota },
                None,
            );
            let offset =
                |at: Point| if is_area { [0; 2] } else { [at[0] - anchor[0], at[1] - anchor[1]] };
            parts.extend(cells.iter().map(|&at| (index(at), Part { kind, offset: offset(at) })));
            ensure!(
                parts.len() <= MAX_PARTS,
                "the objects of {} cover more than {MAX_PARTS} cells together; leave some out with --layer",
                map.name
            );
            let (shape, links) = (object.shape.clone(), object.links.clone());
            standing.push(Standing {
                kind,
                shape,
                links,
                anchor,
                cells,
                value: None,
                is_loose,
                is_needed: object.is_needed,
            });
        }

        let mut piles = vec![0; map.size.cells()];
        parts.sort_unstable();
        for run in parts.chunk_by(|a, b| a.0 == b.0) {
            piles[run[0].0] = self.add_pile(run.iter().map(|&(_, part)| part).collect());
        }
        let mut warnings = Vec::new();
        if map.is_sample {
            self.learned_families = self.families.len();
            let lost = standing.iter().filter(|object| object.cells.is_empty()).count();
            let loose = standing
                .iter()
                .filter(|object| object.is_loose && !object.cells.is_empty())
                .count();
            warnings.extend((lost > 0).then(|| {
                format!("objects that lie outside the map are not learned ({lost} in all)")
            }));
            warnings.extend((loose > 0).then(|| format!(
                "shapes that span more than {MAX_WHOLE_CELLS} cells keep only the tile that they stand on ({loose} in all); to keep the rest, split them"
            )));
        }
        Ok((standing, piles, warnings))
    }

    /// A label has a quota of one if no sample has it twice, and the first that has it `is_once`.
    fn quota_for(
        &mut self,
        label: String,
        (is_single, is_once): (bool, bool),
        is_sample: bool,
    ) -> Option<usize> {
        if is_sample && !self.labels.contains_key(&label) {
            self.labels.insert(label.clone(), is_once.then_some(self.quotas.len()));
            self.quotas.extend(is_once.then(Quota::once));
        }
        let quota = self.labels.get(&label).copied().flatten()?;
        if self.quotas[quota].is_stated {
            return Some(quota);
        } else if is_sample && !is_single {
            self.quotas[quota].range = 0..=usize::MAX;
        }
        is_single.then_some(quota)
    }
}
