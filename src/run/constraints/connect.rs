//! A stray region is joined by solving a block again with a corridor to another one pinned.
//! What no corridor can cross, such as a road that never ends, is removed as a whole.

use std::sync::Arc;

use ahash::AHashSet;

use super::{Added, Builder};
use crate::error::{Cause, Error, Failure};
use crate::grid::Position;
use crate::run::goal::corridor::{Corridors, unwrapped};
use crate::run::goal::regions::{NO_REGION, Regions, Rejoining, Topology};
use crate::run::goal::{
    Block, Change, Domains, Goal, Keep, Neighbourhood, Outcome, Proposal, Rank, Resumed, Site, Turn,
};
use crate::run::plan::values::ValueSet;
use crate::solver::Point;

/// Tries that one stray region gets before the next has its turn.
const TRIES_PER_TURN: usize = 12;
/// After this many failed tries, changes that gain nothing are kept too, to leave a local minimum.
const FAILURES_BEFORE_DRIFT: usize = 24;
/// After this many, a stray region of a graph is now and then erased instead of joined.
const FAILURES_BEFORE_ERASING: usize = 48;
/// Longer corridors are laid a piece at a time.
const MAX_PIECE: usize = 16;
/// The most cells that a block spans to erase a region.
const MAX_ERASED_CELLS: usize = 96 * 96;
/// Each failed turn lets a barrier that is removed cover this much more of the output, so that
/// the output loses a large one only after a long search for a way through.
const BARRIER_SHARE_PER_FAILURE: f64 = 1.0 / 1024.0;
/// A larger barrier is what the output is made of, as the walls of a maze are.
const MAX_BARRIER_SHARE: f64 = 0.25;
/// The most words of options that the block around a barrier may take: 256 MB.
const MAX_BARRIER_WORDS: usize = 1 << 25;

pub fn add(plan: &mut Builder, values: &[u32]) -> Added {
    plan.require_tracked_size()?;
    plan.known(values)?;
    let owned = values.to_vec();
    plan.add_goal(Rank::Regions, &[], move || Connect::new(&owned))
}

struct Connect {
    walkable: Arc<ValueSet>,
    others: Arc<ValueSet>,
    regions: Regions,
    evaluated: Option<Evaluated>,
    /// The cells of the regions still to visit in this round, and a cell of the one that stays.
    strays: Vec<Vec<u32>>,
    main: usize,
    tries: usize,
    /// Where the corridor last proposed ends, if it is only a piece.
    tip: Option<usize>,
    corridors: Corridors,
}

/// The regions after a change.
enum Evaluated {
    Near(Rejoining),
    Whole(Regions),
}

impl Connect {
    fn new(values: &[u32]) -> Self {
        Self {
            walkable: ValueSet::of(values).into(),
            others: ValueSet::except(values).into(),
            regions: Regions::whole(0),
            evaluated: None,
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
            self.tip = corridor.last().map(|&tip| site.plan.picture.index(tip));
        }
        let mut last = corridor[corridor.len() - 1].map(|along| along as isize);
        let follow = |&at: &Point| {
            last = unwrapped(&site.plan.picture, at, last);
            last
        };
        let cells: Vec<_> = corridor.iter().rev().map(follow).collect();
        let place = Neighbourhood::around(site.plan, &cells, turn.margin());
        // Some rules allow no straight corridor, so later tries pin only a few of its cells.
        let spacing = if is_piece || turn.failures < 4 {
            1
        } else {
            [1, 1, 3, usize::MAX][turn.random.below(4)]
        };
        let pinned = corridor.iter().rev().step_by(spacing).skip(usize::from(spacing > 1));
        let pins = pinned.map(|&at| (at, self.walkable.clone())).collect();
        let may_drift = is_piece || turn.failures >= FAILURES_BEFORE_DRIFT;
        let keep = if may_drift { Keep::IfNoWorse } else { Keep::IfBetter };
        Some(Proposal::new(vec![Block { place, pins }], keep))
    }

    /// Makes walkable all of the first barrier between `start`'s region and another.
    fn remove_barrier(&mut self, site: &Site, turn: &mut Turn, start: usize) -> Option<Proposal> {
        let share = match turn.is_last_resort {
            true => MAX_BARRIER_SHARE,
            false => MAX_BARRIER_SHARE.min(turn.failures as f64 * BARRIER_SHARE_PER_FAILURE),
        };
        let max_cells = (site.plan.picture.cells() as f64 * share) as usize;
        let corridor = self.corridors.find(site, turn, &mut self.regions, &self.walkable, start)?;
        let blocks = |&at: &Point| site.can_become(at, &self.walkable);
        let mut barrier = vec![corridor.into_iter().find(blocks)?];
        let (mut seen, mut expanded) = (AHashSet::from([barrier[0]]), 0);
        while expanded < barrier.len() && barrier.len() <= max_cells {
            let neighbours = site.neighbours(barrier[expanded]).filter(blocks);
            barrier.extend(neighbours.filter(|&at| seen.insert(at)));
            expanded += 1;
        }
        site.spend(barrier.len());
        if barrier.len() > max_cells {
            return None;
        }
        let cells: Vec<_> = barrier.iter().map(|at| at.map(|along| along as isize)).collect();
        let place = Some(Neighbourhood::around(site.plan, &cells, turn.margin()))
            .filter(|place| place.size() * site.plan.model.rules.words <= MAX_BARRIER_WORDS)?;
        let pins = barrier.into_iter().map(|at| (at, self.walkable.clone())).collect();
        let mut block = Block { place, pins };
        block.preserve(site, &self.walkable);
        Some(Proposal::new(vec![block], Keep::IfBetter))
    }

    /// Leaves nothing walkable around the region whose turn it is, but for the one that stays.
    fn erase(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal> {
        let (plan, picture) = (site.plan, site.plan.picture);
        let members = self.strays.last()?;
        site.spend(members.len());
        let coordinates = |&cell: &u32| picture.point(cell as usize).map(|along| along as isize);
        let cells: Vec<_> = members.iter().map(coordinates).collect();
        let place = Some(Neighbourhood::around(plan, &cells, turn.margin()))
            .filter(|place| place.size() <= MAX_ERASED_CELLS)?;
        let (main, stray) = (self.regions.at(self.main), self.regions.at(members[0] as usize));
        let is_erased = |&at: &Point| {
            let region = self.regions.at(picture.index(at));
            region.is_none() || (region == stray && region != main)
        };
        let erased = place.cells(plan).into_iter().filter(is_erased);
        let pins = erased.map(|at| (at, self.others.clone())).collect();
        Some(Proposal::new(vec![Block { place, pins }], Keep::IfBetter))
    }
}

impl Goal for Connect {
    /// Looks for two cells that must be walkable, with no cells between them that may be.
    fn refute(&self, domains: &Domains) -> Option<Box<Failure>> {
        let picture = domains.plan.picture;
        let memberships = domains.memberships(&self.walkable);
        let possible = memberships.iter().map(|membership| membership.may);
        let (labels, _) = Topology::of(domains.plan).label(possible);
        let mut certain: Vec<usize> = (0..labels.len())
            .filter(|&cell| memberships[cell].must && labels[cell] != NO_REGION)
            .collect();
        certain.iter().find(|&&cell| labels[cell] != labels[certain[0]])?;
        // The cells that the user named explain it best.
        certain.sort_by_cached_key(|&cell| !domains.plan.limits.on(picture.point(cell), |_| {}));
        let apart = certain.iter().find(|&&cell| labels[cell] != labels[certain[0]])?;
        let [other, at] =
            [certain[0], *apart].map(|cell| Position::from_array(picture.point(cell)));
        Some(Failure::new(Cause::Disconnected { other }, Some(at), Vec::new()))
    }

    fn measure(&mut self, site: &Site, edit: Option<Resumed>) -> Result<usize, Error> {
        self.regions = Regions::whole(edit.map_or(0, |edit| edit.memo));
        if edit.is_none() {
            let picture = site.plan.picture;
            let mut marked = Vec::with_capacity(picture.cells());
            site.scan(&picture.whole(), |_, cell| marked.push(self.walkable.holds(cell)))?;
            self.regions = Regions::of(Topology::of(site.plan).label(marked.into_iter()));
        }
        Ok(self.regions.count.saturating_sub(1))
    }

    /// Adds no walkable cells, since most would be cut off from the region.
    fn defend(&self, site: &Site, block: &mut Block) {
        let is_outside = |at: &Point| !self.walkable.holds(site.value(*at));
        let cells = block.place.cells(site.plan).into_iter().filter(is_outside);
        block.pins.extend(cells.map(|at| (at, self.others.clone())));
    }

    fn memo(&self) -> usize {
        self.regions.count
    }

    fn evaluate(&mut self, site: &Site, change: &Change) -> Option<usize> {
        let picture = site.plan.picture;
        if change.flips(&self.walkable).next().is_none() {
            return Some(self.regions.count.saturating_sub(1));
        }
        let predict = |view| self.regions.predict(&picture, view, |cell| self.walkable.holds(cell));
        self.evaluated = change.view.as_ref().and_then(predict).map(Evaluated::Near);
        if self.evaluated.is_none() && change.is_thorough {
            let mut marked: Vec<_> =
                (0..picture.cells()).map(|cell| self.regions.at(cell).is_some()).collect();
            change.flips(&self.walkable).for_each(|(at, gains)| marked[picture.index(at)] = gains);
            site.spend(picture.cells() / 4);
            self.evaluated = Some(Evaluated::Whole(Regions::of(
                Topology::of(site.plan).label(marked.into_iter()),
            )));
        }
        let count = match self.evaluated.as_ref()? {
            Evaluated::Near(rejoining) => rejoining.count,
            Evaluated::Whole(regions) => regions.count,
        };
        Some(count.saturating_sub(1))
    }

    fn conclude(&mut self, _: &Change, outcome: Outcome) {
        match self.evaluated.take().filter(|_| outcome != Outcome::Undone) {
            Some(Evaluated::Near(rejoining)) => self.regions.apply(rejoining),
            Some(Evaluated::Whole(regions)) => self.regions = regions,
            None => {}
        }
        // A region that was joined gives up its turn, and a piece of corridor goes on from its tip.
        if outcome == Outcome::KeptOwn {
            self.tries = TRIES_PER_TURN;
            if let Some(tip) = self.tip {
                self.strays.pop();
                self.strays.push(vec![tip as u32]);
                self.tries = 0;
            }
        }
    }

    fn propose(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal> {
        self.tip = None;
        let start = self.stray_cell(site, turn)?;
        // A barrier's block can be large, so it is tried ever more seldom as the failures mount.
        let tries_barrier = match turn.is_last_resort {
            true => self.tries == 1,
            false => {
                turn.failures >= FAILURES_BEFORE_DRIFT
                    && turn.random.below(turn.failures.isqrt()) == 0
            }
        };
        if tries_barrier && let Some(proposal) = self.remove_barrier(site, turn, start) {
            return Some(proposal);
        }
        let is_stalled_graph =
            site.field.links.is_some() && turn.failures >= FAILURES_BEFORE_ERASING;
        // A region with a pin in it cannot be erased, so even the last resort must try to join some.
        let erases = match turn.is_last_resort {
            true => turn.failures < FAILURES_BEFORE_DRIFT || turn.random.below(2) == 0,
            false => is_stalled_graph && turn.random.below(3) == 0,
        };
        if erases { self.erase(site, turn) } else { self.join(site, turn, start) }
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
