//! A gate is made by putting a door where no walk can avoid it, and then moving the key to the
//! start's side and the goal to the other. Where every place can be avoided, passages are closed.

use super::{Added, Builder, require};
use crate::error::{Cause, Error, Failure};
use crate::run::goal::regions::{self, NO_REGION};
use crate::run::goal::walk::flood::{self, Flood};
use crate::run::goal::walk::{Marks, Moves, WALKABLE, WalkMap};
use crate::run::goal::{Change, Domains, Goal, Keep, Outcome, Proposal, Rank, Resumed, Site, Turn};
use crate::run::plan::values::ValueSet;
use crate::solver::{Lattice, Point};

const START: usize = 0;
const KEY: usize = 1;
const DOOR: usize = 2;
const GOAL: usize = 3;
/// The violation for each landmark that is absent: more than all other violations together.
const ABSENT: usize = usize::MAX >> 5;
/// The violation for doors that shut nothing off: more than a misplaced key, which a new door may cause.
const IDLE_DOORS: usize = 2;
/// Failed turns after which the doors are moved although they shut something off, and passages
/// are changed although there are chokepoints.
const FAILURES_BEFORE_REBUILDING: usize = 8;

pub fn add(plan: &mut Builder, landmarks: [&[u32]; 4], walkable: &[u32]) -> Added {
    let others = [START, KEY, GOAL].map(|landmark| landmarks[landmark]).concat();
    require(
        !others.iter().any(|value| landmarks[DOOR].contains(value)),
        "the door is also the start, the key or the goal; give it a value of its own",
    )?;
    let map = plan.walk_map(walkable, &landmarks)?;
    plan.add_goal(Rank::Gates, &landmarks.concat(), move || Gate {
        map: map.clone(),
        now: Measure::default(),
        evaluated: None,
    })
}

struct Gate {
    map: WalkMap,
    now: Measure,
    evaluated: Option<Measure>,
}

/// The regions of a picture, and the marks that each holds.
#[derive(Default)]
struct MarkedRegions {
    labels: Vec<u32>,
    marks: Vec<u8>,
}

impl MarkedRegions {
    fn new(picture: &Lattice, marks: &Marks, is_open: impl Fn(usize) -> bool) -> Self {
        let (labels, count) = regions::label(picture, (0..picture.cells()).map(is_open));
        let mut held = vec![0; count];
        for (cell, &label) in labels.iter().enumerate().filter(|&(_, &label)| label != NO_REGION) {
            held[label as usize] |= marks.of(cell);
        }
        Self { labels, marks: held }
    }

    /// Whether a cell's region holds a landmark.
    fn joins(&self, cell: usize, landmark: usize) -> bool {
        self.marks.get(self.labels[cell] as usize).is_some_and(|marks| marks >> landmark & 1 != 0)
    }
}

#[derive(Default)]
struct Measure {
    cells: [Vec<usize>; 4],
    /// The regions with the doors shut, and with them open.
    shut: MarkedRegions,
    open: MarkedRegions,
    /// Starts that lead to no key, and those that lead to no goal even through the doors.
    keyless: Vec<usize>,
    stranded: Vec<usize>,
    /// Goals that a start leads to with the doors shut.
    unguarded: Vec<usize>,
    are_doors_idle: bool,
    violation: usize,
}

impl Gate {
    fn assess(&self, site: &Site) -> Measure {
        let WalkMap { picture, marks, .. } = &self.map;
        site.spend(picture.cells() / 2);
        let cells = [START, KEY, DOOR, GOAL].map(|landmark| marks.cells_of(landmark));
        let shut = MarkedRegions::new(picture, marks, |cell| {
            marks.is_walkable(cell) && !marks.has(cell, DOOR)
        });
        let open = MarkedRegions::new(picture, marks, |cell| marks.is_walkable(cell));
        let those = |landmark: usize, test: &dyn Fn(usize) -> bool| -> Vec<usize> {
            cells[landmark].iter().copied().filter(|&cell| test(cell)).collect()
        };
        let keyless = those(START, &|cell| !shut.joins(cell, KEY));
        let stranded = those(START, &|cell| !open.joins(cell, GOAL));
        let unguarded = those(GOAL, &|cell| shut.joins(cell, START));
        let guards = |door: usize| {
            let mut beside = flood::neighbours(picture, picture.point(door));
            open.joins(door, START)
                && beside.any(|cell| shut.labels[cell] != NO_REGION && !shut.joins(cell, START))
        };
        let are_doors_idle = !cells[DOOR].iter().any(|&door| guards(door));
        let violation = ABSENT * cells.iter().filter(|cells| cells.is_empty()).count()
            + (keyless.len() + stranded.len() + unguarded.len())
            + IDLE_DOORS * usize::from(are_doors_idle);
        Measure { cells, shut, open, keyless, stranded, unguarded, are_doors_idle, violation }
    }

    /// Whether a landmark in this cell would be on the right side.
    fn suits(&self, landmark: usize, cell: usize) -> bool {
        let Measure { shut, open, .. } = &self.now;
        match landmark {
            START => shut.joins(cell, KEY) && !shut.joins(cell, GOAL),
            KEY => shut.joins(cell, START),
            GOAL => open.joins(cell, START) && !shut.joins(cell, START),
            _ => true,
        }
    }

    /// Puts a landmark in a cell of the lowest cost, in place of one of `old` if that can go.
    fn place(
        &self,
        moves: &mut Moves,
        landmark: usize,
        old: &[usize],
        cost: impl Fn(usize) -> Option<usize>,
    ) -> Option<Proposal> {
        let floor = (0..self.map.picture.cells()).filter(|&cell| self.map.marks.is_walkable(cell));
        let new = moves.place_for(landmark, floor.filter_map(|cell| Some((cell, cost(cell)?))))?;
        let old = moves.any(old).filter(|&cell| moves.can_erase(landmark, cell));
        Some(moves.relocate(landmark, old, new))
    }

    /// Takes a landmark that is at fault to the right side, or erases it.
    fn move_or_erase(
        &self,
        moves: &mut Moves,
        landmark: usize,
        faulty: &[usize],
    ) -> Option<Proposal> {
        if self.now.cells[landmark].len() > 1 && (moves.turn.failures == 0 || moves.one_in(2)) {
            return moves.erase_some(landmark, faulty);
        }
        self.place(moves, landmark, faulty, |cell| self.suits(landmark, cell).then_some(0))
    }

    /// Moves or adds a landmark to a start's region.
    fn bring(
        &self,
        moves: &mut Moves,
        landmark: usize,
        sides: &MarkedRegions,
        start: usize,
    ) -> Option<Proposal> {
        let old = if moves.one_in(3) { &[][..] } else { &self.now.cells[landmark] };
        self.place(moves, landmark, old, |cell| {
            (sides.labels[cell] == sides.labels[start])
                .then(|| usize::from(!self.suits(landmark, cell)))
        })
    }

    /// Puts a door across the walk from a start to a goal, or to where the goal could go.
    fn place_door(&self, moves: &mut Moves) -> Option<Proposal> {
        let WalkMap { picture, marks, walls, landmarks, .. } = &self.map;
        let cells = &self.now.cells;
        let old =
            moves.any(&cells[DOOR]).filter(|&door| moves.can_erase(DOOR, door) && !moves.one_in(4));
        let is_open =
            |cell| marks.is_walkable(cell) && (!marks.has(cell, DOOR) || Some(cell) == old);
        let start = moves.any(&cells[START])?;
        let flood = Flood::new(picture, [start], is_open);
        moves.site.spend(2 * flood.cost());
        let goal = moves.any(&cells[GOAL]).filter(|&goal| flood.steps_to(goal).is_some());
        let end = match goal {
            Some(goal) if !moves.can_erase(GOAL, goal) || moves.one_in(3) => goal,
            _ => flood.reached[moves.turn.random.below(flood.reached.len())] as usize,
        };
        let way = flood.way_to(picture, end);
        let chokepoints = flood::chokepoints(picture, &way, is_open);
        let rebuilds = moves.turn.failures >= FAILURES_BEFORE_REBUILDING && moves.one_in(2);
        if !rebuilds {
            let door = moves.place_for(DOOR, chokepoints.into_iter().map(|cell| (cell, 0)))?;
            return Some(moves.relocate(DOOR, old, door));
        }

        // The fewest passages need closing near an end.
        let length = (way.len() >> moves.turn.random.below(4)).max(1);
        let stretch = if moves.one_in(4) { &way[..length] } else { &way[way.len() - length..] };
        let line = moves.crossing(stretch)?;
        let rest = Flood::new(picture, [start], |cell| is_open(cell) && !line.contains(&cell));
        moves.site.spend(rest.cost());
        if rest.steps_to(end).is_some() {
            return Some(Proposal::new(vec![moves.fill(&line, walls)], Keep::IfNoWorse));
        }
        let door = &landmarks[DOOR].values;
        let (doorway, jambs) = (moves.any(&line)?, if moves.one_in(4) { door } else { walls });
        let pins =
            line.iter().map(|&cell| (cell, if cell == doorway { door } else { jambs }.clone()));
        let block = moves.block(pins.collect());
        Some(moves.then_erase(vec![block], DOOR, old))
    }
}

impl Goal for Gate {
    fn refute(&self, domains: &Domains) -> Option<Box<Failure>> {
        let (map, picture) = (&self.map, &self.map.picture);
        let [must, may] = map.bounds(domains);
        if let Some(absent) = (START..=GOAL).find(|&landmark| may.cells_of(landmark).is_empty()) {
            return Some(map.unreachable(absent, None));
        }
        let starts = must.cells_of(START);
        starts.first()?;
        let widest = MarkedRegions::new(picture, &may, |cell| {
            may.is_walkable(cell) && !must.has(cell, DOOR)
        });
        let open = MarkedRegions::new(picture, &may, |cell| may.is_walkable(cell));
        for (sides, landmark) in [(widest, KEY), (open, GOAL)] {
            if let Some(&start) = starts.iter().find(|&&start| !sides.joins(start, landmark)) {
                return Some(map.unreachable(landmark, Some(start)));
            }
        }
        let certain = MarkedRegions::new(picture, &must, |cell| {
            must.is_walkable(cell) && !may.has(cell, DOOR)
        });
        let goal = must.cells_of(GOAL).into_iter().find(|&goal| certain.joins(goal, START))?;
        Some(Failure::new(Cause::Unguarded, Some(map.position(goal)), Vec::new()))
    }

    fn measure(&mut self, site: &Site, _: Option<Resumed>) -> Result<usize, Error> {
        self.map.read(site)?;
        self.now = self.assess(site);
        Ok(self.now.violation)
    }

    fn evaluate(&mut self, site: &Site, change: &Change) -> Option<usize> {
        self.evaluated = self.map.apply(change).then(|| self.assess(site));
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
        let Measure { cells, shut, open, keyless, stranded, unguarded, are_doors_idle, .. } =
            &self.now;
        let is_stalled = moves.turn.failures >= FAILURES_BEFORE_REBUILDING;
        if let Some(absent) =
            [START, DOOR, KEY, GOAL].into_iter().find(|&landmark| cells[landmark].is_empty())
        {
            return match absent {
                // The floor so far may have no place for it.
                _ if is_stalled && moves.one_in(2) => {
                    let anywhere = moves.turn.random.below(self.map.picture.cells());
                    Some(moves.relocate(absent, None, anywhere))
                }
                DOOR => self.place_door(moves),
                _ => self
                    .place(moves, absent, &[], |cell| Some(usize::from(!self.suits(absent, cell)))),
            };
        }
        // With many starts, no side is free of one until most are gone.
        let is_crowded = cells[START].len() > 1 && moves.one_in(2);
        if (*are_doors_idle && !is_crowded) || (is_stalled && moves.one_in(3)) {
            return self.place_door(moves);
        }
        let moves_start = is_crowded || moves.one_in(4);
        let fault = moves.turn.random.below(keyless.len() + stranded.len() + unguarded.len());
        match (keyless.get(fault), stranded.get(fault.wrapping_sub(keyless.len()))) {
            (Some(_), _) if moves_start => self.move_or_erase(moves, START, keyless),
            (Some(&start), _) => self.bring(moves, KEY, shut, start),
            (_, Some(_)) if moves_start => self.move_or_erase(moves, START, stranded),
            (_, Some(&start)) => self.bring(moves, GOAL, open, start),
            _ if moves_start => {
                let near = cells[START].iter().copied().filter(|&start| shut.joins(start, GOAL));
                self.move_or_erase(moves, START, &near.collect::<Vec<_>>())
            }
            _ => self.move_or_erase(moves, GOAL, unguarded),
        }
    }

    fn tolerates(&self, at: Point, values: &ValueSet) -> bool {
        let cell = self.map.picture.index(at);
        let is_misplaced = |landmark: usize| {
            values.is_within(&self.map.landmarks[landmark].values) && !self.suits(landmark, cell)
        };
        self.now.violation > 0
            || !(self.map.marks.of(cell) > WALKABLE
                || [START, KEY, GOAL].into_iter().any(is_misplaced))
    }

    fn failure(&mut self, site: &Site) -> Box<Failure> {
        let Measure { cells, keyless, stranded, unguarded, .. } = &self.now;
        let failure =
            match (cells.iter().position(Vec::is_empty), unguarded.first(), keyless.first()) {
                (Some(absent), ..) => self.map.unreachable(absent, None),
                (_, Some(&goal), _) => {
                    Failure::new(Cause::Unguarded, Some(self.map.position(goal)), Vec::new())
                }
                (_, _, Some(&start)) => self.map.unreachable(KEY, Some(start)),
                _ => self.map.unreachable(GOAL, stranded.first().copied()),
            };
        self.map.blame_limits(site, failure)
    }
}
