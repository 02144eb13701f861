//! How a goal asks for a change: blocks to solve again, with some cells pinned.

use std::sync::Arc;

use ahash::AHashSet;

use super::Site;
use crate::run::plan::Plan;
use crate::run::plan::values::ValueSet;
use crate::solver::{Area, Point, Random, TargetMix};

/// Blocks to solve in turn, and to keep or take back together.
pub struct Proposal {
    pub blocks: Vec<Block>,
    /// Used in place of the plan's target mix.
    pub target_mix: Option<Arc<TargetMix>>,
    pub keep: Keep,
}

impl Proposal {
    pub fn new(blocks: Vec<Block>, keep: Keep) -> Self {
        Self { blocks, target_mix: None, keep }
    }
}

/// When a result is kept. Only the proposer's rank and the ranks before it are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    IfBetter,
    IfNoWorse,
}

/// A part of the field to solve again, with limits on some of its cells.
pub struct Block {
    pub place: Neighbourhood,
    pub pins: Vec<(Point, Arc<ValueSet>)>,
}

impl Block {
    /// Makes one cell hold one of the values.
    pub fn put(site: &Site, at: Point, values: &Arc<ValueSet>, margin: usize) -> Self {
        let place = Neighbourhood::around(site.plan, &[at.map(|along| along as isize)], margin);
        Self { place, pins: vec![(at, values.clone())] }
    }

    /// Pins the cells that hold one of the values now, so that the block cannot lose any.
    pub fn preserve(&mut self, site: &Site, values: &Arc<ValueSet>) {
        let holding =
            self.place.cells(site.plan).into_iter().filter(|&at| values.holds(site.value(at)));
        self.pins.extend(holding.map(|at| (at, values.clone())));
    }
}

/// The part of a field that one repair solves again.
#[derive(Clone)]
pub enum Neighbourhood {
    /// A box of a grid's windows.
    Windows(Area),
    /// Nodes of a graph, in breadth-first order.
    Nodes(Vec<usize>),
}

impl Neighbourhood {
    /// Covers these cells and a margin. Cells that lie across a wrapping seam from the others must
    /// be given as if the grid went on.
    pub fn around(plan: &Plan, cells: &[[isize; 3]], margin: usize) -> Self {
        let Some(links) = &plan.model.links else {
            let along = |axis: usize| cells.iter().map(move |at| at[axis]);
            let low = [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0));
            let high = [0, 1, 2].map(|axis| along(axis).max().unwrap_or(0) + 1);
            return Self::Windows(plan.windows.touching(low, high, margin));
        };
        // A graph has no distances to go by, so the margin adds about as many nodes as on a plane.
        let wanted = cells.len() + margin * (margin + 1) * cells.len().isqrt();
        let mut nodes: Vec<usize> = cells.iter().map(|at| at[0] as usize).collect();
        let (mut seen, mut expanded) = (AHashSet::from_iter(nodes.iter().copied()), 0);
        while expanded < nodes.len() && nodes.len() < wanted {
            nodes.extend(links.neighbours(nodes[expanded]).filter(|&next| seen.insert(next)));
            expanded += 1;
        }
        Self::Nodes(nodes)
    }

    /// The number of its windows or nodes.
    pub fn size(&self) -> usize {
        match self {
            Self::Windows(area) => area.cells(),
            Self::Nodes(nodes) => nodes.len(),
        }
    }

    /// The cells of the output that solving it again may change.
    pub fn cells(&self, plan: &Plan) -> Vec<Point> {
        match self {
            Self::Windows(area) => plan.picture.points(&plan.windows.area_under(area)),
            Self::Nodes(nodes) => nodes.iter().map(|&node| [node, 0, 0]).collect(),
        }
    }
}

/// The state of the repair when it is a goal's turn to propose.
pub struct Turn<'a> {
    pub random: &'a mut Random,
    /// Turns since the violation last fell.
    pub failures: usize,
    /// Nothing else has helped, so a poor picture is better than none.
    pub is_last_resort: bool,
    /// Whether all other goals tolerate one of the values in a cell.
    pub is_tolerated: &'a dyn Fn(Point, &ValueSet) -> bool,
}

impl Turn<'_> {
    /// A random margin for a block, which grows with the failures.
    pub fn margin(&mut self) -> usize {
        margin(self.random, self.failures)
    }

    /// Like [`Turn::margin`], but usually 0 if the cell can take the values without other changes.
    pub fn margin_for(&mut self, site: &Site, at: Point, values: &ValueSet) -> usize {
        let is_alone =
            self.random.below(4 + self.failures / 4) < 3 && site.conflicts(at, values) == 0;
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
            match site.conflicts(at, values) {
                conflicts if conflicts >= best.0 || !test(at) => {}
                0 => return Some(at),
                conflicts => best = (conflicts, Some(at)),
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

/// A random margin of 1 to 16, whose upper bound grows with the failures.
pub fn margin(random: &mut Random, failures: usize) -> usize {
    1 + random.below(2 + (2 * failures).isqrt().min(14))
}
