//! A walk gets its length by moving one of its ends, or else by closing and digging passages.

use super::{Added, Builder, require};
use crate::error::{Cause, Error, Failure};
use crate::run::goal::walk::flood::{self, Flood};
use crate::run::goal::walk::{Marks, Moves, WalkMap};
use crate::run::goal::{Change, Domains, Goal, Keep, Outcome, Proposal, Rank, Resumed, Site, Turn};
use crate::run::plan::values::ValueSet;
use crate::solver::Point;

const FROM: usize = 0;
const TO: usize = 1;
/// The violation for each end that is absent, and for there being no walk: more than any length gives.
const NO_WALK: usize = usize::MAX >> 4;
/// The fewest places looked at for a tunnel.
const TUNNEL_SITES: usize = 48;

pub fn add(
    plan: &mut Builder,
    ends: [&[u32]; 2],
    walkable: &[u32],
    min: usize,
    max: usize,
) -> Added {
    require(min <= max, "the lower bound is above the upper bound; swap them")?;
    let map = plan.walk_map(walkable, &ends)?;
    plan.add_goal(Rank::Paths, &ends.concat(), move || Path {
        map: map.clone(),
        min,
        max,
        now: Measure::default(),
        evaluated: None,
    })
}

struct Path {
    map: WalkMap,
    min: usize,
    max: usize,
    now: Measure,
    evaluated: Option<Measure>,
}

#[derive(Default)]
struct Measure {
    ends: [Vec<usize>; 2],
    /// The shortest walks from the first end.
    flood: Flood,
    /// The steps to the nearest cell of the second end, and that cell.
    nearest: Option<(usize, usize)>,
    violation: usize,
}

impl Path {
    fn violation_of(&self, steps: usize) -> usize {
        steps.abs_diff(steps.clamp(self.min, self.max)).min(NO_WALK / 2)
    }

    fn assess(&self, marks: &Marks) -> Measure {
        let ends = [FROM, TO].map(|end| marks.cells_of(end));
        let flood =
            Flood::new(&self.map.picture, ends[FROM].clone(), |cell| marks.is_walkable(cell));
        let lengths = || ends[TO].iter().filter_map(|&cell| Some((flood.steps_to(cell)?, cell)));
        let nearest = lengths().min();
        let violation = match nearest {
            None => NO_WALK * (1 + ends.iter().filter(|cells| cells.is_empty()).count()),
            Some((steps, _)) if steps >= self.min => self.violation_of(steps),
            // Each cell that is too near counts, so that erasing one of many is a gain.
            _ => lengths().fold(0, |sum, (steps, _)| {
                self.min.saturating_sub(steps).saturating_add(sum).min(NO_WALK - 1)
            }),
        };
        Measure { ends, flood, nearest, violation }
    }

    /// Moves a cell of one end to the right distance from the other, or adds or erases one.
    fn move_end(&self, moves: &mut Moves, end: usize) -> Option<Proposal> {
        let WalkMap { picture, marks, .. } = &self.map;
        let (own, others) = (&self.now.ends[end], &self.now.ends[1 - end]);
        if others.is_empty() {
            let anywhere = (0..picture.cells()).map(|cell| (cell, 0));
            let new = moves.place_for(end, anywhere).filter(|_| own.is_empty());
            let new =
                new.or_else(|| own.is_empty().then(|| moves.turn.random.below(picture.cells())))?;
            return Some(moves.relocate(end, None, new));
        }
        let backward = (end == FROM)
            .then(|| Flood::new(picture, others.clone(), |cell| marks.is_walkable(cell)));
        let flood = backward.as_ref().unwrap_or(&self.now.flood);
        moves.site.spend(backward.as_ref().map_or(0, Flood::cost));
        let is_near = |&cell: &usize| flood.steps_to(cell).is_some_and(|steps| steps < self.min);
        let near: Vec<usize> = own.iter().copied().filter(is_near).collect();
        if !near.is_empty() && own.len() > 1 && (moves.turn.failures == 0 || moves.one_in(2)) {
            return moves.erase_some(end, &near);
        }
        let old = moves.any(if near.is_empty() { own } else { &near });
        let old = old.filter(|&cell| moves.can_erase(end, cell));
        if old.is_none() && !near.is_empty() {
            return None;
        }
        let costs = flood.cells().map(|cell| (cell, self.violation_of(flood.steps[cell] as usize)));
        let new = moves
            .place_for(end, costs)
            .or_else(|| own.is_empty().then(|| moves.turn.random.below(picture.cells())))?;
        Some(moves.relocate(end, old, new))
    }

    /// Closes a passage of a walk that is too short, and digs a tunnel where one is needed.
    fn reroute(&self, moves: &mut Moves) -> Option<Proposal> {
        let WalkMap { picture, marks, walls, plain, .. } = &self.map;
        let closed = match self.now.nearest {
            Some((steps, cell)) if steps < self.min => {
                moves.crossing(&self.now.flood.way_to(picture, cell))?
            }
            _ => Vec::new(),
        };
        let is_open = |cell| marks.is_walkable(cell) && !closed.contains(&cell);
        let floods = self.now.ends.each_ref().map(|end| Flood::new(picture, end.clone(), is_open));
        moves.site.spend(floods.iter().map(Flood::cost).sum());
        let mut blocks = Vec::from_iter((!closed.is_empty()).then(|| moves.fill(&closed, walls)));
        let is_joined = self.now.ends[TO].iter().any(|&cell| floods[FROM].steps_to(cell).is_some());
        // Rules that allow no dead end may find a detour by themselves.
        if closed.is_empty() || !(is_joined || moves.one_in(4)) {
            let tunnel = self.tunnel(moves, &floods)?;
            blocks.push(moves.fill(&tunnel, plain));
        }
        Some(Proposal::new(blocks, Keep::IfNoWorse))
    }

    /// Of some random straight tunnels between the two floods, the one that gives the best length.
    fn tunnel(&self, moves: &mut Moves, floods: &[Flood; 2]) -> Option<Vec<usize>> {
        let side = usize::from(floods[TO].reached.len() < floods[FROM].reached.len());
        let (here, there) = (&floods[side], &floods[1 - side]);
        let sites = TUNNEL_SITES + moves.turn.random.below(here.reached.len());
        moves.site.spend(sites * 2);
        let tunnels = (0..sites).filter_map(|_| {
            let cell = *here.reached.get(moves.turn.random.below(here.reached.len()))? as usize;
            let direction = moves.turn.random.below(flood::directions(&self.map.picture).len());
            let (line, end) =
                moves.line(cell, direction, false).filter(|(line, _)| !line.is_empty())?;
            let steps = here.steps_to(cell)? + line.len() + 1 + there.steps_to(end?)?;
            let can_dig = |&cell: &usize| {
                moves.site.can_become(self.map.picture.point(cell), &self.map.plain)
            };
            let noise = moves.turn.random.below(1 + moves.turn.failures);
            line.iter().all(can_dig).then(|| (self.violation_of(steps) + noise, line))
        });
        tunnels.min_by_key(|(violation, _)| *violation).map(|(_, line)| line)
    }

    fn describe(&self, measure: &Measure) -> Box<Failure> {
        match (measure.nearest, measure.ends.iter().position(Vec::is_empty)) {
            (_, Some(end)) => self.map.unreachable(end, None),
            (None, _) => self.map.unreachable(TO, Some(measure.ends[FROM][0])),
            (Some((nearest, _)), _) => Failure::new(Cause::Path { nearest }, None, Vec::new()),
        }
    }
}

impl Goal for Path {
    /// The walk is no shorter than over all that may be floor, and no longer than over what must be.
    fn refute(&self, domains: &Domains) -> Option<Box<Failure>> {
        let [must, may] = self.map.bounds(domains);
        let shortest = self.assess(&may);
        if shortest.nearest.is_none_or(|(steps, _)| steps > self.max) {
            return Some(self.describe(&shortest));
        }
        let certain = self.assess(&must).nearest.map_or(usize::MAX, |(steps, _)| steps);
        let nearest = certain.min(shortest.flood.reached.len() - 1);
        (nearest < self.min).then(|| Failure::new(Cause::Path { nearest }, None, Vec::new()))
    }

    fn measure(&mut self, site: &Site, _: Option<Resumed>) -> Result<usize, Error> {
        self.map.read(site)?;
        self.now = self.assess(&self.map.marks);
        Ok(self.now.violation)
    }

    fn evaluate(&mut self, site: &Site, change: &Change) -> Option<usize> {
        self.evaluated = self.map.apply(change).then(|| self.assess(&self.map.marks));
        site.spend(self.evaluated.as_ref().map_or(0, |measure| measure.flood.cost()));
        Some(self.evaluated.as_ref().unwrap_or(&self.now).violation)
    }

    fn conclude(&mut self, change: &Change, outcome: Outcome) {
        match self.evaluated.take() {
            Some(measure) if outcome != Outcome::Undone => self.now = measure,
            Some(_) => self.map.undo(change),
            None => {}
        }
    }

    fn propose(&mut self, site: &Site, turn: &mut Turn) -> Option<Proposal> {
        let moves = &mut Moves { map: &self.map, site, turn };
        let absent = self.now.ends.iter().position(Vec::is_empty);
        let can_move =
            [FROM, TO].map(|end| self.now.ends[end].iter().any(|&cell| moves.can_erase(end, cell)));
        // Moving an end leaves the rooms as the rules made them, so that is tried first.
        let reroutes = match can_move {
            [false, false] => !moves.one_in(8),
            _ => moves.turn.failures >= 8 && moves.one_in(2),
        };
        let end = match can_move {
            [true, false] => FROM,
            [false, true] => TO,
            _ => moves.turn.random.below(2),
        };
        match absent {
            None if reroutes => self.reroute(moves),
            _ => self.move_end(moves, absent.unwrap_or(end)),
        }
    }

    fn tolerates(&self, at: Point, values: &ValueSet) -> bool {
        self.now.violation > 0
            || !values.is_within(&self.map.landmarks[TO].values)
            || self
                .now
                .flood
                .steps_to(self.map.picture.index(at))
                .is_none_or(|steps| steps >= self.min)
    }

    fn failure(&mut self, site: &Site) -> Box<Failure> {
        self.map.blame_limits(site, self.describe(&self.now))
    }
}
