//! What the repairer and the proofs need of a goal.

use std::sync::Arc;

use super::prospects::Prospects;
use crate::error::{Error, Failure};
use crate::geometry::reverse;
use crate::run::plan::Plan;
use crate::run::plan::values::ValueSet;
use crate::solver::{Area, Field, Monitor, Point, Random, TargetMix, bits};

/// Beyond this, comparing all patterns at every offset would take longer than it saves.
const MAX_COMPARED_CELLS: usize = 1 << 23;

/// A goal measures how far it is from being met, follows changes, and proposes the next one.
///
/// Failures do not name the goal's own constraint; the caller knows which goal it asked.
pub trait Goal: Sync {
    fn rank(&self) -> Rank;

    /// A proof that no way of deciding the open cells meets the goal. Once all cells are decided,
    /// it must give one whenever the goal is not met.
    fn refute(&self, prospects: &Prospects) -> Option<Box<Failure>>;

    /// Measures the whole picture.
    fn survey(&mut self, site: &Site) -> Result<(), Error>;

    /// What [`Goal::resume`] needs to know of a picture in which the goal is met.
    fn memo(&self) -> usize {
        0
    }

    /// Takes up a picture in which the goal is met, and which changes only within `_area`.
    fn resume(&mut self, site: &Site, _memo: usize, _area: &Area) -> Result<(), Error> {
        self.survey(site)
    }

    /// 0 when the goal is met, and the lower the nearer.
    fn miss(&self) -> usize;

    /// The miss after a change that the field already holds, or `None` to refuse it.
    fn judge(&mut self, site: &Site, change: &Change) -> Option<usize>;

    /// Follows every call of [`Goal::judge`].
    fn conclude(&mut self, site: &Site, change: &Change, keep: bool);

    /// A change that may lower the miss.
    fn propose(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal>;

    /// Its own last proposal was kept.
    fn was_heeded(&mut self) {}

    /// Whether another goal may put one of these values in a cell without harming this one.
    fn welcomes(&self, _site: &Site, _at: Point, _values: &ValueSet) -> bool {
        true
    }

    /// Where and by how much the goal is missed.
    fn failure(&mut self, site: &Site) -> Box<Failure>;
}

/// Mending a goal may harm those of later ranks, which are easier to mend again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Regions,
    Cells,
    Gates,
    Paths,
}

impl Rank {
    /// Walks are measured over the whole picture after each change, so they wait for all else.
    pub fn is_walk(self) -> bool {
        self >= Self::Gates
    }
}

pub const RANKS: usize = Rank::Paths as usize + 1;

/// The picture being mended.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub plan: &'a Plan,
    pub field: &'a Field,
    pub monitor: &'a dyn Monitor,
}

impl Site<'_> {
    #[inline]
    pub fn value(&self, at: Point) -> Option<u32> {
        self.plan.value(self.field, at)
    }

    pub fn scan(
        &self,
        area: &Area,
        mut visit: impl FnMut(Point, Option<u32>),
    ) -> Result<(), Error> {
        self.monitor.scan(&self.plan.picture, area, |at| visit(at, self.value(at)))
    }

    /// Counts work against the budget. If the run must stop, the next solve says so.
    pub fn spend(&self, work: usize) {
        _ = self.monitor.note(work as u64);
    }

    /// How many windows over a cell, or tiles beside it, are against its taking one of the values.
    /// With none, it can most likely change alone.
    pub fn misfit(&self, at: Point, values: &ValueSet) -> usize {
        let Plan { model, lattice, windows, .. } = self.plan;
        if model.patterns.len() * model.span() > MAX_COMPARED_CELLS {
            return 1;
        } else if model.span() > 1 {
            let objects = |&(window, offset): &(Point, usize)| {
                let state = self.field.get(window);
                state.is_some_and(|state| {
                    !bits::contains(values.convertible(model, offset), state.into())
                })
            };
            return windows.over(at).filter(objects).count();
        }
        let mut scratch = Vec::new();
        let objects = |&(direction, &step): &(usize, &_)| {
            lattice.step(at, step).and_then(|next| self.field.get(next)).is_some_and(|next| {
                let beside = model.rules.beside(next, reverse(direction), &mut scratch);
                !bits::intersects(beside, values.states(model, 0))
            })
        };
        model.rules.steps.iter().enumerate().filter(objects).count()
    }

    /// Whether a cell holds none of the values, but may.
    pub fn can_become(&self, at: Point, values: &ValueSet) -> bool {
        let Plan { model, limits, .. } = self.plan;
        let may_stand = match values.members() {
            Some(members) if !model.levels.is_empty() => {
                members.iter().any(|&value| model.stands_on(value as usize, at[2]))
            }
            _ => true,
        };
        self.value(at).is_some_and(|value| !values.contains(value))
            && may_stand
            && (limits.permits_any(at, values) || self.plan.exemptions.unruled_value(at).is_some())
    }
}

/// What solving some blocks again did to the picture.
#[derive(Default)]
pub struct Change {
    /// In order. A cell in several blocks may change several times.
    pub cells: Vec<Changed>,
    /// If there was one block.
    pub view: Option<View>,
    /// Whether it is worth a look at the whole picture.
    pub is_thorough: bool,
}

#[derive(Clone, Copy)]
pub struct Changed {
    pub at: Point,
    pub before: Option<u32>,
    pub after: Option<u32>,
}

impl Change {
    /// The cells that gain or lose the values, and whether they gain them.
    pub fn flips(&self, values: &ValueSet) -> impl DoubleEndedIterator<Item = (Point, bool)> {
        let flips =
            self.cells.iter().filter(|cell| values.holds(cell.before) != values.holds(cell.after));
        flips.map(|cell| (cell.at, values.holds(cell.after)))
    }
}

/// An area of the picture around all that changed, and its cells row by row.
pub struct View {
    pub area: Area,
    pub before: Vec<Option<u32>>,
    pub after: Vec<Option<u32>>,
}

/// What a goal has to go on when it proposes.
pub struct Turn<'a> {
    pub random: &'a mut Random,
    /// Turns since the goals last came nearer.
    pub failures: usize,
    /// Nothing else has helped, so a poor picture is better than none.
    pub is_last_resort: bool,
    /// Whether all other goals welcome one of the values in a cell.
    pub is_welcome: &'a dyn Fn(Point, &ValueSet) -> bool,
}

impl Turn<'_> {
    /// A random margin for a block, which grows with the failures.
    pub fn margin(&mut self) -> usize {
        margin(self.random, self.failures)
    }

    /// The same, but mostly none for a cell that can take the values alone.
    pub fn margin_for(&mut self, site: &Site, at: Point, values: &ValueSet) -> usize {
        let is_alone = self.random.below(4 + self.failures / 4) < 3 && site.misfit(at, values) == 0;
        if is_alone { 0 } else { self.margin() }
    }

    /// Of some random cells that pass `test`, the one whose surroundings suit the values best.
    pub fn suited_cell(
        &mut self,
        site: &Site,
        values: &ValueSet,
        test: impl Fn(Point) -> bool,
    ) -> Option<Point> {
        let (picture, mut best) = (site.plan.picture, (usize::MAX, None));
        for _ in 0..4 << self.random.below(6) {
            let at = picture.point(self.random.below(picture.cells()));
            site.spend(4);
            match site.misfit(at, values) {
                misfit if misfit >= best.0 || !test(at) => {}
                0 => return Some(at),
                misfit => best = (misfit, Some(at)),
            }
        }
        best.1
    }

    /// A random cell that passes `test`.
    pub fn find_cell(&mut self, site: &Site, test: impl Fn(Point) -> bool) -> Option<Point> {
        let picture = site.plan.picture;
        let cells = picture.cells();
        // Random probes are unbiased; the scan after them finds what is rare.
        let probes: [usize; 32] = std::array::from_fn(|_| self.random.below(cells));
        let candidates = probes.into_iter().chain(probes[0]..cells).chain(0..probes[0]);
        let is_running =
            |&(looks, _): &(usize, usize)| looks % 64 > 0 || site.monitor.note(64).is_ok();
        let candidates = (1..).zip(candidates).take_while(is_running);
        candidates.map(|(_, index)| picture.point(index)).find(|&at| test(at))
    }
}

pub fn margin(random: &mut Random, failures: usize) -> usize {
    1 + random.below(2 + (2 * failures).isqrt().min(14))
}

/// Windows to solve again, with some cells of the picture pinned.
pub struct Block {
    pub windows: Area,
    pub pins: Vec<(Point, Arc<ValueSet>)>,
}

impl Block {
    /// Makes one cell hold one of the values.
    pub fn put(site: &Site, at: Point, values: &Arc<ValueSet>, margin: usize) -> Self {
        let windows = site.plan.windows.over_area(&Area::cell(at), margin);
        Self { windows, pins: vec![(at, values.clone())] }
    }
}

/// Blocks to solve in turn, and to keep or take back together.
pub struct Proposal {
    pub blocks: Vec<Block>,
    /// In place of the plan's.
    pub target_mix: Option<Arc<TargetMix>>,
    pub keep: Keep,
}

impl Proposal {
    pub fn new(blocks: Vec<Block>, keep: Keep) -> Self {
        Self { blocks, target_mix: None, keep }
    }
}

/// When a proposal's result is kept, judged by its own rank and those before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    IfBetter,
    IfNoWorse,
}
