//! A stray region is joined by solving a block again with a corridor to another one pinned.

use std::sync::Arc;

use super::corridor::Corridors;
use super::goal::{Block, Change, Goal, Keep, Proposal, Rank, Site, Turn};
use super::prospects::Prospects;
use super::regions::{self, NO_REGION, Regions, Rejoining};
use crate::error::{Cause, Error, Failure};
use crate::grid::Position;
use crate::run::plan::values::ValueSet;
use crate::solver::{Area, Point};

/// Tries that one stray region gets before the next has its turn.
const TRIES_PER_TURN: usize = 12;
/// After this many tries in vain, changes that gain nothing are kept too, to get out of a rut.
const FAILURES_BEFORE_DRIFT: usize = 24;
/// Longer corridors are laid a piece at a time.
const MAX_PIECE: usize = 16;
/// The most cells that a block spans to erase a region.
const MAX_ERASED_CELLS: usize = 96 * 96;

pub struct Connect {
    walkable: Arc<ValueSet>,
    others: Arc<ValueSet>,
    regions: Regions,
    judged: Option<Judged>,
    /// The cells of the regions still to visit in this round, and a cell of the one that stays.
    strays: Vec<Vec<u32>>,
    main: usize,
    tries: usize,
    /// Where the corridor last proposed ends, if it is only a piece.
    tip: Option<usize>,
    corridors: Corridors,
}

/// The regions after a change.
enum Judged {
    Near(Area, Rejoining),
    Whole(Regions),
}

impl Connect {
    pub fn new(values: &[u32]) -> Self {
        Self {
            walkable: ValueSet::of(values).into(),
            others: ValueSet::except(values).into(),
            regions: Regions::whole(0),
            judged: None,
            strays: Vec::new(),
            main: 0,
            tries: 0,
            tip: None,
            corridors: Corridors::default(),
        }
    }

    /// A random cell of the region whose turn it is.
    fn stray_cell(&mut self, site: &Site, turn: &mut Turn) -> Option<usize> {
        if self.strays.is_empty() {
            self.list_strays(site, turn);
        }
        loop {
            let cells = self.strays.last()?;
            let cell = cells[turn.random.below(cells.len())] as usize;
            self.tries += 1;
            let region = self.regions.at(cell);
            if self.tries <= TRIES_PER_TURN
                && region.is_some()
                && region != self.regions.at(self.main)
            {
                return Some(cell);
            }
            self.strays.pop();
            self.tries = 0;
        }
    }

    fn list_strays(&mut self, site: &Site, turn: &Turn) {
        let picture = site.plan.picture;
        for cell in 0..picture.cells() {
            if let Some(region) = self.regions.at(cell).map(|region| region as usize) {
                if region >= self.strays.len() {
                    self.strays.resize(region + 1, Vec::new());
                }
                self.strays[region].push(cell as u32);
            }
        }
        site.spend(picture.cells() / 8);
        self.strays.retain(|cells| !cells.is_empty());
        // A region that the constraints demand cannot be erased, so it is the one to stay.
        let is_demanded =
            |&cell: &u32| !site.can_become(picture.point(cell as usize), &self.others);
        self.strays.sort_by_cached_key(|cells| {
            (turn.is_last_resort && cells.iter().any(is_demanded), cells.len())
        });
        self.main = self.strays.pop().map_or(0, |largest| largest[largest.len() / 2] as usize);
    }

    fn join(&mut self, site: &Site, turn: &mut Turn, start: usize) -> Option<Proposal> {
        let mut corridor =
            self.corridors.find(site, turn, &mut self.regions, &self.walkable, start)?;
        let is_piece = corridor.len() > MAX_PIECE && turn.random.below(4) > 0;
        if is_piece {
            corridor.truncate(MAX_PIECE - turn.random.below(MAX_PIECE / 2));
            self.tip = corridor.last().map(|&(tip, _)| site.plan.picture.index(tip));
        }
        let along = |axis: usize| corridor.iter().map(move |(_, unwrapped)| unwrapped[axis]);
        let low = [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0));
        let high = [0, 1, 2].map(|axis| along(axis).max().unwrap_or(0) + 1);
        let windows = site.plan.windows.touching(low, high, turn.margin());
        // Some rules allow no straight corridor, so later tries pin only a few of its cells.
        let spacing = if is_piece || turn.failures < 4 {
            1
        } else {
            [1, 1, 3, usize::MAX][turn.random.below(4)]
        };
        let pinned = corridor.iter().rev().step_by(spacing).skip(usize::from(spacing > 1));
        let pins = pinned.map(|&(at, _)| (at, self.walkable.clone())).collect();
        let may_drift = is_piece || turn.failures >= FAILURES_BEFORE_DRIFT;
        let keep = if may_drift { Keep::IfNoWorse } else { Keep::IfBetter };
        Some(Proposal::new(vec![Block { windows, pins }], keep))
    }

    /// Leaves nothing walkable around the region whose turn it is, but for the one that stays.
    fn erase(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal> {
        let (plan, picture) = (site.plan, site.plan.picture);
        let cells: Vec<Point> =
            self.strays.last()?.iter().map(|&cell| picture.point(cell as usize)).collect();
        site.spend(cells.len());
        let along = |axis: usize| cells.iter().map(move |at| at[axis] as isize);
        let low = [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0));
        let high = [0, 1, 2].map(|axis| along(axis).max().unwrap_or(0) + 1);
        let margin = turn.margin();
        let windows = Some(plan.windows.touching(low, high, margin))
            .filter(|area| area.cells() <= MAX_ERASED_CELLS)?;
        let (main, stray) = (self.regions.at(self.main), self.regions.at(picture.index(cells[0])));
        let mut pins = Vec::new();
        picture.for_each(&plan.windows.area_under(&windows), |at| {
            let region = self.regions.at(picture.index(at));
            let is_erased = region.is_none() || (region == stray && region != main);
            pins.extend(is_erased.then(|| (at, self.others.clone())));
        });
        Some(Proposal::new(vec![Block { windows, pins }], Keep::IfBetter))
    }
}

impl Goal for Connect {
    fn rank(&self) -> Rank {
        Rank::Regions
    }

    /// Looks for two cells that must be walkable, with no cells between them that may be.
    fn refute(&self, prospects: &Prospects) -> Option<Box<Failure>> {
        let picture = prospects.plan.picture;
        let chances = prospects.chances(&self.walkable);
        let possible = chances.iter().map(|chance| chance.may);
        let (labels, _) = match &prospects.plan.model.links {
            Some(links) => regions::label_linked(links, possible),
            None => regions::label(&picture, possible),
        };
        let mut certain: Vec<usize> = (0..labels.len())
            .filter(|&cell| chances[cell].must && labels[cell] != NO_REGION)
            .collect();
        certain.iter().find(|&&cell| labels[cell] != labels[certain[0]])?;
        // The cells that the user named explain it best.
        certain.sort_by_cached_key(|&cell| !prospects.plan.limits.on(picture.point(cell), |_| {}));
        let apart = certain.iter().find(|&&cell| labels[cell] != labels[certain[0]])?;
        let [other, at] =
            [certain[0], *apart].map(|cell| Position::from_array(picture.point(cell)));
        Some(Failure::new(Cause::Disconnected { other }, Some(at), Vec::new()))
    }

    fn survey(&mut self, site: &Site) -> Result<(), Error> {
        let picture = site.plan.picture;
        let mut marked = Vec::with_capacity(picture.cells());
        site.scan(&picture.whole(), |_, cell| marked.push(self.walkable.holds(cell)))?;
        self.regions = Regions::of(regions::label(&picture, marked.into_iter()));
        Ok(())
    }

    fn memo(&self) -> usize {
        self.regions.count
    }

    fn resume(&mut self, _: &Site, count: usize, _: &Area) -> Result<(), Error> {
        self.regions = Regions::whole(count);
        Ok(())
    }

    fn miss(&self) -> usize {
        self.regions.count.saturating_sub(1)
    }

    fn judge(&mut self, site: &Site, change: &Change) -> Option<usize> {
        let picture = site.plan.picture;
        if change.flips(&self.walkable).next().is_none() {
            return Some(self.miss());
        }
        let holds = |&cell: &Option<u32>| self.walkable.holds(cell);
        self.judged = change.view.as_ref().and_then(|view| {
            let (before, after) = (view.before.iter().map(holds), view.after.iter().map(holds));
            Some(Judged::Near(
                view.area,
                self.regions.foresee(&picture, &view.area, before, after)?,
            ))
        });
        if self.judged.is_none() && change.is_thorough {
            let mut marked: Vec<_> =
                (0..picture.cells()).map(|cell| self.regions.at(cell).is_some()).collect();
            change.flips(&self.walkable).for_each(|(at, gains)| marked[picture.index(at)] = gains);
            site.spend(picture.cells() / 4);
            self.judged =
                Some(Judged::Whole(Regions::of(regions::label(&picture, marked.into_iter()))));
        }
        let count = match self.judged.as_ref()? {
            Judged::Near(_, rejoining) => rejoining.count,
            Judged::Whole(regions) => regions.count,
        };
        Some(count.saturating_sub(1))
    }

    fn conclude(&mut self, site: &Site, _: &Change, keep: bool) {
        match self.judged.take().filter(|_| keep) {
            Some(Judged::Near(area, change)) => {
                self.regions.apply(&site.plan.picture, &area, change)
            }
            Some(Judged::Whole(regions)) => self.regions = regions,
            None => {}
        }
    }

    fn propose(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal> {
        self.tip = None;
        let start = self.stray_cell(site, turn)?;
        if turn.is_last_resort { self.erase(site, turn) } else { self.join(site, turn, start) }
    }

    fn was_heeded(&mut self) {
        self.tries = TRIES_PER_TURN;
        if let Some(tip) = self.tip {
            self.strays.pop();
            self.strays.push(vec![tip as u32]);
            self.tries = 0;
        }
    }

    fn failure(&mut self, site: &Site) -> Box<Failure> {
        let picture = site.plan.picture;
        let mut walkable =
            (0..picture.cells()).filter_map(|cell| Some((cell, self.regions.at(cell)?)));
        let (first, region) = walkable.next().unwrap_or_default();
        let (apart, _) = walkable.find(|other| other.1 != region).unwrap_or_default();
        let [other, at] = [first, apart].map(|cell| Position::from_array(picture.point(cell)));
        Failure::new(Cause::Disconnected { other }, Some(at), Vec::new())
    }
}
