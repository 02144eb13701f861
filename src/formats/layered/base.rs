//! The map that an output changes a part of: a template, or a sample that is regrown.

use ahash::AHashMap;
use anyhow::{Result, ensure};

use super::objects::{Extent, Part, Standing, position};
use super::{LayerPath, Point, Stacks, Table, quoted, shape};
use crate::{Grid, Position};

/// A stand-in is chosen among at most so many values with the right tiles.
const MAX_STAND_INS: usize = 1024;

#[derive(Clone)]
pub struct Base {
    /// Whether it is the first map that was read. Otherwise it is the latest.
    pub is_first: bool,
    /// Where its first cell lies in the output.
    pub origin: Position,
    /// Whether the objects on open cells make way for new ones. Otherwise all of them stay.
    pub replaces: bool,
    /// The layers that may change, or none for all.
    pub only: Vec<String>,
}

impl Stacks {
    /// Makes outputs keep what `base` holds outside the free cells of the `template`, which starts at
    /// the position given. Its other cells get values that the samples have, where there are any.
    pub fn set_base(&mut self, base: Base, template: Option<(Position, &mut Grid<Option<u32>>)>) {
        if let Some((corner, cells)) = template {
            self.open = Some((corner, cells.map(Option::is_none)));
            let stand_ins = self.stand_ins();
            for at in cells.size().positions() {
                if let Some(value) = cells[at].filter(|&value| stand_ins[value as usize] != value) {
                    self.foreign.insert([corner.y + at.y, corner.x + at.x], value);
                    cells[at] = Some(stand_ins[value as usize]);
                }
            }
        }
        let by = [base.origin.x as i64, base.origin.y as i64];
        let pixels = self.objects.cell.map_or([0; 2], |cell| {
            shape::add(shape::corner_of(by, cell), shape::corner_of([0; 2], cell).map(|it| -it))
        });
        for object in &mut self.standing[usize::from(!base.is_first)] {
            (object.shape, object.anchor) =
                (object.shape.moved(pixels), shape::add(object.anchor, by));
            object.cells.iter_mut().for_each(|at| *at = shape::add(*at, by));
        }
        self.base = Some(base);
    }

    /// For each value, the one of the samples that has its tiles and the most similar objects. An
    /// object that the samples lack would otherwise free the tiles around it from the rules.
    fn stand_ins(&self) -> Vec<u32> {
        let mut learned = AHashMap::<_, Vec<u32>>::new();
        for value in self.select(|value| (value as usize) < self.learned) {
            learned.entry(self.tiles(value)).or_default().push(value);
        }
        let is_like = |ours: &Part, theirs: &Part| {
            let [kind, other] = [ours, theirs].map(|part| &self.objects.kinds[part.kind]);
            let [look, other] = [kind, other].map(|kind| &self.objects.looks[kind.look]);
            let has_label = !(look.name.is_empty() && look.class.is_empty());
            ours == theirs
                || (has_label
                    && kind.extent != Extent::Whole
                    && (&look.name, &look.class) == (&other.name, &other.class))
        };
        let stand_in = |value: u32| {
            let cost = |&&other: &&u32| {
                let parts = self.parts(other);
                let like = parts
                    .iter()
                    .filter(|ours| self.parts(value).iter().any(|it| is_like(ours, it)))
                    .count();
                (parts.len() - like, std::cmp::Reverse(like))
            };
            let candidates =
                learned.get(self.tiles(value)).filter(|_| value as usize >= self.learned);
            candidates
                .and_then(|it| it.iter().take(MAX_STAND_INS).min_by_key(cost))
                .map_or(value, |&it| it)
        };
        (0..self.len() as u32).map(stand_in).collect()
    }

    /// Numbers the values by what they hold on all layers but `only`. Also tells for each whether
    /// it has no tile on those.
    pub fn fixed_parts(&self, only: &[String]) -> Result<(Vec<usize>, Vec<bool>)> {
        let paths = Table::from_iter(
            self.layers.iter().chain(self.objects.looks.iter().map(|look| &look.layer)),
        );
        for name in only {
            ensure!(
                paths.iter().any(|path| path.is_named(name)),
                "--only-layer: the sample has nothing on a layer {name:?}; use one of {}",
                quoted(&paths)
            );
        }
        let is_fixed = |path: &LayerPath| !only.iter().any(|name| path.is_named(name));
        let fixed = Vec::from_iter(self.layers.iter().map(is_fixed));
        let mut classes = Table::default();
        let describe = |value: u32| {
            let (mut tiles, mut parts) = (self.tiles(value).to_vec(), self.parts(value).to_vec());
            parts.retain(|part| {
                is_fixed(&self.objects.looks[self.objects.kinds[part.kind].look].layer)
            });
            tiles.iter_mut().zip(&fixed).for_each(|(tile, &is_fixed)| *tile *= u32::from(is_fixed));
            let is_empty = tiles == self.tiles(value);
            (classes.insert_full((tiles, parts)).0, is_empty)
        };
        Ok(self.stand_ins().into_iter().map(describe).unzip())
    }

    pub(super) fn base_objects(&self) -> &[Standing] {
        self.base.as_ref().map_or(&[], |base| &self.standing[usize::from(!base.is_first)])
    }

    /// Whether a cell of the output may differ from the base.
    pub(super) fn is_open(&self, at: Point) -> bool {
        let (Some((corner, open)), Some(Base { replaces, .. })) = (&self.open, &self.base) else {
            return true;
        };
        position(at).and_then(|at| open.placed(*corner, at)).map_or(!replaces, |&is_open| is_open)
    }

    pub fn may_change(&self, layer: &LayerPath) -> bool {
        let only = self.base.as_ref().map_or(&[][..], |base| &base.only);
        only.is_empty() || only.iter().any(|name| layer.is_named(name))
    }

    /// Whether an object of the base is kept, whatever the output's cells hold.
    pub(super) fn stays(&self, object: &Standing) -> bool {
        let kind = &self.objects.kinds[object.kind];
        let look = &self.objects.looks[kind.look];
        let open = object.cells.iter().filter(|&&at| self.is_open(at)).count();
        // Nothing could bring back a named object, or an area, that the samples lack.
        let is_irreplaceable = kind.family >= self.objects.learned_families
            && kind.quota.is_none()
            && (!look.name.is_empty() || kind.extent == Extent::Area);
        !self.base.as_ref().is_some_and(|base| base.replaces)
            || !self.may_change(&look.layer)
            || open == 0
            || (open < object.cells.len() && kind.extent != Extent::Area)
            || object.is_loose
            || (object.is_needed && kind.quota.is_none_or(|quota| *self.quota(quota).end() > 1))
            || is_irreplaceable
    }
}
