//! The changes that walks propose: placing and erasing landmarks, and closing and digging passages.

use std::sync::Arc;

use super::{WALKABLE, WalkMap, flood};
use crate::run::goal::corridor::unwrapped;
use crate::run::goal::{Block, Keep, Neighbourhood, Proposal, Site, Turn};
use crate::run::plan::values::ValueSet;

/// The longest wall or tunnel that one block builds.
const MAX_LINE: usize = 10;
/// The most landmarks that one proposal erases.
const MAX_ERASED: usize = 32;

pub struct Moves<'a, 't> {
    pub map: &'a WalkMap,
    pub site: &'a Site<'a>,
    pub turn: &'a mut Turn<'t>,
}

impl Moves<'_, '_> {
    /// True one time in `times`.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.turn.random.below(times) == 0
    }

    pub fn any(&mut self, cells: &[usize]) -> Option<usize> {
        cells.get(self.turn.random.below(cells.len())).copied()
    }

    pub fn can_erase(&self, landmark: usize, cell: usize) -> bool {
        self.site.can_become(self.map.picture.point(cell), &self.map.landmarks[landmark].others)
    }

    /// A random one of the cheapest cells that can take a landmark. Failures add noise to
    /// every cost above 0.
    pub fn place_for(
        &mut self,
        landmark: usize,
        costs: impl Iterator<Item = (usize, usize)>,
    ) -> Option<usize> {
        let values = &self.map.landmarks[landmark].values;
        // The cell that suits best may still have no room.
        let prefers_fit = self.turn.failures < 4 || self.turn.random.below(2) == 0;
        let (mut best, mut looks) = (None, 0);
        for (cell, cost) in costs {
            looks += 1;
            let noise = if cost > 0 { self.turn.random.below(1 + self.turn.failures) } else { 0 };
            let mut rank = (cost + noise, 0, self.turn.random.below(1 << 30));
            if best.is_none_or(|(best, _)| rank < best) && self.map.marks.of(cell) == WALKABLE {
                let at = self.map.picture.point(cell);
                rank.1 = if prefers_fit { self.site.conflicts(at, values) } else { 0 };
                looks += 4;
                if best.is_none_or(|(best, _)| rank < best)
                    && (self.turn.is_tolerated)(at, values)
                    && self.site.can_become(at, values)
                {
                    best = Some((rank, cell));
                }
            }
        }
        self.site.spend(looks);
        best.map(|(_, cell)| cell)
    }

    /// Puts a landmark in a cell, in place of the one at `old` if there is one.
    pub fn relocate(&mut self, landmark: usize, old: Option<usize>, new: usize) -> Proposal {
        let put = self.block(vec![(new, self.map.landmarks[landmark].values.clone())]);
        self.then_erase(vec![put], landmark, old)
    }

    /// Erases some of these landmarks: many while that works, since each proposal costs a flood.
    pub fn erase_some(&mut self, landmark: usize, cells: &[usize]) -> Option<Proposal> {
        let mut cells: Vec<_> =
            cells.iter().copied().filter(|&cell| self.can_erase(landmark, cell)).collect();
        self.turn.random.shuffle(&mut cells);
        let most = (cells.len() / 2).min(MAX_ERASED) >> self.turn.failures.min(8);
        cells.truncate(most.max(1));
        (!cells.is_empty()).then(|| self.then_erase(Vec::new(), landmark, cells))
    }

    /// Adds blocks that erase these cells of a landmark.
    pub fn then_erase(
        &mut self,
        mut blocks: Vec<Block>,
        landmark: usize,
        cells: impl IntoIterator<Item = usize>,
    ) -> Proposal {
        let map = self.map;
        for cell in cells {
            // Some landmarks stand in walls, and leave no floor behind.
            let is_walled = self.turn.failures > 2 && self.one_in(4);
            let values = if is_walled { &map.landmarks[landmark].others } else { &map.plain };
            let at = map.picture.point(cell);
            let margin = self.site.conflicts(at, values).min(1 + self.turn.random.below(3));
            blocks.push(Block::put(self.site, at, values, margin));
        }
        Proposal::new(blocks, Keep::IfNoWorse)
    }

    /// Makes all cells of a line walls, or all of them plain floor.
    pub fn fill(&mut self, line: &[usize], values: &Arc<ValueSet>) -> Block {
        self.block(line.iter().map(|&cell| (cell, values.clone())).collect())
    }

    /// A block around some pinned cells that lie together.
    pub fn block(&mut self, pins: Vec<(usize, Arc<ValueSet>)>) -> Block {
        let WalkMap { picture, walkable, .. } = self.map;
        let pins: Vec<_> =
            pins.into_iter().map(|(cell, values)| (picture.point(cell), values)).collect();
        let first = pins[0].0.map(|along| along as isize);
        let cells: Vec<_> = pins.iter().map(|pin| unwrapped(picture, pin.0, first)).collect();
        let opens = pins.iter().all(|pin| pin.1.is_within(walkable));
        let margin = match &pins[..] {
            [(at, values)] if opens => self.turn.margin_for(self.site, *at, values),
            _ => self.turn.margin() + usize::from(!opens),
        };
        let mut block =
            Block { place: Neighbourhood::around(self.site.plan, &cells, margin), pins };
        // If all floor stays, no way is cut.
        if opens && self.one_in(2) {
            block.preserve(self.site, walkable);
        }
        block
    }

    /// The straight line of floor, or of wall, that starts beside a cell, and the cell that ends it.
    /// `None` if the line is too long.
    pub fn line(
        &self,
        from: usize,
        direction: usize,
        is_floor: bool,
    ) -> Option<(Vec<usize>, Option<usize>)> {
        let WalkMap { picture, marks, .. } = self.map;
        let (mut line, mut at) = (Vec::new(), picture.point(from));
        while line.len() < MAX_LINE {
            let Some(next) = picture.step(at, flood::directions(picture)[direction]) else {
                return Some((line, None));
            };
            if marks.is_walkable(picture.index(next)) != is_floor {
                return Some((line, Some(picture.index(next))));
            }
            line.push(picture.index(next));
            at = next;
        }
        None
    }

    /// The floor from wall to wall across a narrow place of a way, its own cell first.
    pub fn crossing(&mut self, way: &[usize]) -> Option<Vec<usize>> {
        let WalkMap { picture, marks, walls, .. } = self.map;
        let mut lines = Vec::new();
        for _ in 0..=self.turn.random.below(4) {
            let cell = self.any(way)?;
            for direction in (0..flood::directions(picture).len()).step_by(2) {
                let halves =
                    self.line(cell, direction, true).zip(self.line(cell, direction + 1, true));
                lines.extend(halves.map(|(one, other)| [vec![cell], one.0, other.0].concat()));
            }
        }
        let can_close = |&cell: &usize| {
            marks.of(cell) == WALKABLE && self.site.can_become(picture.point(cell), walls)
        };
        lines.into_iter().filter(|line| line.iter().all(can_close)).min_by_key(Vec::len)
    }
}
