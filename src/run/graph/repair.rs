//! Meets a graph's counts and joins its regions, by solving a few nodes again with some pinned.

use super::patch::Patch;
use crate::error::{Cause, Error, Failure};
use crate::geometry::{Ball, Links};
use crate::grid::Position;
use crate::options::Constraint;
use crate::run::constraints::regions::{self, Regions, Rejoining};
use crate::run::context::Run;
use crate::run::plan::values::ValueSet;
use crate::solver::{Monitor, Purpose, Random, Search, State, bits};

/// After this many turns in vain, a stray region may be erased in place of being joined.
const FAILURES_BEFORE_ERASING: usize = 48;
/// The most nodes that are solved again around those that are pinned.
const MAX_MARGIN: usize = 400;

struct Goal {
    constraint: usize,
    /// The states that it is about, and all others.
    holding: Vec<u64>,
    others: Vec<u64>,
    kind: Kind,
}

enum Kind {
    Count {
        min: usize,
        max: usize,
        found: usize,
    },
    /// With nodes of the regions still to visit in this round, and one of the largest region.
    Connect {
        regions: Regions,
        strays: Vec<usize>,
        main: usize,
    },
}

/// What a change would make of a goal.
enum Forecast {
    Count(usize),
    Connect(Rejoining),
}

impl Goal {
    fn holds(&self, state: State) -> bool {
        bits::contains(&self.holding, state.into())
    }

    /// How far it is from being met, regions first, now or after a change.
    fn miss(&self, forecast: Option<&Forecast>) -> [usize; 2] {
        match (&self.kind, forecast) {
            (_, Some(Forecast::Connect(rejoining))) => [rejoining.count.saturating_sub(1), 0],
            (Kind::Connect { regions, .. }, _) => [regions.count.saturating_sub(1), 0],
            (&Kind::Count { min, max, .. }, Some(&Forecast::Count(found)))
            | (&Kind::Count { min, max, found }, None) => {
                [0, found.abs_diff(found.clamp(min, max))]
            }
        }
    }
}

fn total(misses: impl Iterator<Item = [usize; 2]>) -> [usize; 2] {
    misses.fold([0; 2], |sum, miss| [0, 1].map(|rank| miss[rank].saturating_add(sum[rank])))
}

/// Nodes that must hold one of a goal's values, or none of them.
struct Proposal {
    nodes: Vec<usize>,
    must_hold: bool,
}

struct Repairer<'a> {
    run: &'a Run<'a>,
    links: &'a Links,
    goals: Vec<Goal>,
    random: Random,
    search: Search,
    ball: Ball,
    /// Turns since the goals last came nearer.
    failures: usize,
}

/// Gives a goal that is still missed once `patience` work has brought them no nearer.
pub fn meet_goals(
    run: &Run,
    links: &Links,
    seed: u64,
    patience: u64,
) -> Result<Result<(), Box<Failure>>, Error> {
    let goals = run.plan.goals.iter().filter_map(|goal| survey(run, links, goal)).collect();
    let random = Random::new(seed, Purpose::Repair, 0, [0; 2]);
    let (search, ball) = Default::default();
    let mut repairer = Repairer { run, links, goals, random, search, ball, failures: 0 };
    let (mut best, mut work_at_best) = (repairer.shortfall(), run.control.work());
    while let Some(goal) = repairer.unmet_goal() {
        if run.control.work() - work_at_best > patience {
            return Ok(Err(repairer.failure(goal)));
        }
        if let Some(proposal) = repairer.propose(goal) {
            repairer.try_out(goal, &proposal)?;
        }
        run.note(100 + 4 * repairer.ball.nodes.len())?;
        repairer.failures += 1;
        if repairer.shortfall() < best {
            (best, work_at_best, repairer.failures) = (repairer.shortfall(), run.control.work(), 0);
        }
    }
    Ok(Ok(()))
}

fn state(run: &Run, node: usize) -> State {
    run.field.get([node, 0, 0]).unwrap_or_default()
}

fn survey(run: &Run, links: &Links, (constraint, goal): &(usize, Constraint)) -> Option<Goal> {
    let (Constraint::Connect(values) | Constraint::Count { values, .. }) = goal else {
        return None;
    };
    let [holding, others] = [ValueSet::of(values), ValueSet::except(values)]
        .map(|values| values.states(&run.plan.model, 0).to_vec());
    let marked = (0..links.nodes()).map(|node| bits::contains(&holding, state(run, node).into()));
    let kind = match *goal {
        Constraint::Count { min, max, .. } => {
            Kind::Count { min, max, found: marked.filter(|&holds| holds).count() }
        }
        _ => {
            let regions = Regions::of(regions::label_linked(links, marked));
            Kind::Connect { regions, strays: Vec::new(), main: 0 }
        }
    };
    Some(Goal { constraint: *constraint, holding, others, kind })
}

impl Repairer<'_> {
    fn shortfall(&self) -> [usize; 2] {
        total(self.goals.iter().map(|goal| goal.miss(None)))
    }

    /// A random one of the first rank that is missed.
    fn unmet_goal(&mut self) -> Option<usize> {
        let rank = self.shortfall().iter().position(|&miss| miss > 0)?;
        let unmet = (0..self.goals.len()).filter(|&goal| self.goals[goal].miss(None)[rank] > 0);
        let unmet: Vec<usize> = unmet.collect();
        Some(unmet[self.random.below(unmet.len())])
    }

    fn may_take(&self, node: usize, states: &[u64]) -> bool {
        let (limits, at) = (&self.run.plan.limits, [node, 0, 0]);
        let mut may = limits.kept(at).is_none_or(|kept| bits::contains(states, kept as usize));
        limits.on(at, |limit| {
            may &= bits::intersects(limit.values.states(&self.run.plan.model, 0), states)
        });
        may
    }

    fn propose(&mut self, goal: usize) -> Option<Proposal> {
        let Kind::Count { min, found, .. } = self.goals[goal].kind else {
            return self.join(goal);
        };
        let (must_hold, nodes) = (found < min, self.links.nodes());
        let (goal, first) = (&self.goals[goal], self.random.below(nodes));
        let wanted = if must_hold { &goal.holding } else { &goal.others };
        let can_change = |&node: &usize| {
            goal.holds(state(self.run, node)) != must_hold && self.may_take(node, wanted)
        };
        let node = (first..nodes).chain(0..first).find(can_change);
        _ = self.run.note(node.map_or(nodes, |node| (node + nodes - first) % nodes) / 4);
        Some(Proposal { nodes: vec![node?], must_hold })
    }

    /// A node of the next region but the largest.
    fn stray_node(&mut self, goal: usize) -> Option<usize> {
        let Kind::Connect { regions, strays, main } = &mut self.goals[goal].kind else {
            return None;
        };
        if strays.is_empty() {
            let mut members: Vec<(u32, usize)> = (0..self.links.nodes())
                .filter_map(|node| Some((regions.at(node)?, node)))
                .collect();
            members.sort_unstable();
            let mut by_region: Vec<_> = members.chunk_by(|a, b| a.0 == b.0).collect();
            by_region.sort_by_key(|region| std::cmp::Reverse(region.len()));
            strays.extend(by_region.iter().map(|region| region[self.random.below(region.len())].1));
            *main = strays.remove(0);
            _ = self.run.note(self.links.nodes());
        }
        let largest = regions.at(*main);
        std::iter::from_fn(|| strays.pop())
            .find(|&node| regions.at(node).is_some_and(|region| Some(region) != largest))
    }

    fn region(&mut self, goal: usize, node: usize) -> Option<u32> {
        match &mut self.goals[goal].kind {
            Kind::Connect { regions, .. } => regions.at(node),
            Kind::Count { .. } => None,
        }
    }

    /// A short way from a stray region into another, or at last the erasing of the stray one.
    fn join(&mut self, goal: usize) -> Option<Proposal> {
        let (links, start) = (self.links, self.stray_node(goal)?);
        let home = self.region(goal, start);
        let erases = self.failures >= FAILURES_BEFORE_ERASING && self.random.below(3) == 0;
        self.ball.clear(links);
        self.ball.add(start);
        // For each node of the ball, the place of the one that led to it.
        let (mut came_from, mut place) = (vec![0], 0);
        loop {
            let Some(&node) = self.ball.nodes.get(place) else {
                return erases
                    .then(|| Proposal { nodes: self.ball.nodes.clone(), must_hold: false });
            };
            if self.region(goal, node).is_some_and(|region| Some(region) != home) {
                break;
            }
            let (around, first) = (links.of(node), self.random.below(links.of(node).len()));
            for link in around[first..].iter().chain(&around[..first]) {
                let next = link.node as usize;
                let is_open = match erases {
                    true => self.region(goal, next) == home,
                    // Closing some nodes at random finds ways round those that the rules close.
                    false => {
                        self.may_take(next, &self.goals[goal].holding)
                            && (self.failures < 4 || self.random.below(8) > 0)
                    }
                };
                came_from.extend((is_open && self.ball.add(next)).then_some(place));
            }
            place += 1;
        }
        _ = self.run.note(self.ball.nodes.len());
        let mut nodes = vec![self.ball.nodes[place]];
        while self.region(goal, self.ball.nodes[place]) != home {
            place = came_from[place];
            nodes.push(self.ball.nodes[place]);
        }
        Some(Proposal { nodes, must_hold: true })
    }

    /// Solves the nodes around a proposal again, and keeps that unless it leads away from the goals.
    fn try_out(
        &mut self,
        goal: usize,
        Proposal { nodes, must_hold }: &Proposal,
    ) -> Result<(), Error> {
        let Self { run, links, ball, random, .. } = self;
        ball.clear(links);
        nodes.iter().for_each(|&node| _ = ball.add(node));
        let margin = random.below((8 + 4 * self.failures).min(MAX_MARGIN));
        ball.grow(links, nodes.len() + margin * nodes.len().isqrt());
        let count = ball.nodes.len();
        // What lies around shows which regions stay whole.
        if self.goals.iter().any(|goal| matches!(goal.kind, Kind::Connect { .. })) {
            ball.surround(links, count);
            ball.grow(links, 3 * count);
        }
        let before: Vec<State> = ball.nodes.iter().map(|&node| state(run, node)).collect();

        let aim = &self.goals[goal];
        let wanted = if *must_hold { &aim.holding } else { &aim.others };
        // Half the time, the nodes that are as wanted already stay so: the goal can then only gain.
        let stays = random.below(2) == 0;
        let pinned = (0..count).filter(|&place| {
            place < nodes.len() || (stays && aim.holds(before[place]) == *must_hold)
        });
        let pins: &Vec<_> = &pinned.map(|place| (ball.nodes[place], &wanted[..])).collect();
        let patch = Patch { run, links, ball, count, pins, heuristic: run.plan.options.heuristic };
        let Some(mut after) = patch.solve(&mut self.search, random)? else {
            return Ok(());
        };
        after.extend(&before[count..]);

        let Some(forecasts) = self.foresee(&before, &after) else {
            return Ok(());
        };
        let misses = self.goals.iter().zip(&forecasts).map(|(goal, then)| goal.miss(Some(then)));
        if total(misses) <= self.shortfall() {
            self.apply(&after[..count], forecasts);
        }
        Ok(())
    }

    /// What these states of the ball's nodes do to each goal, unless they might split a region.
    fn foresee(&mut self, before: &[State], after: &[State]) -> Option<Vec<Forecast>> {
        let Self { links, ball, .. } = self;
        let view = std::cell::LazyCell::new(|| links.among(ball, ball.nodes.len()));
        let foresee = |goal: &mut Goal| {
            let [before, after] = [before, after].map(|states| {
                states.iter().map(|&state| bits::contains(&goal.holding, state.into()))
            });
            Some(match &mut goal.kind {
                Kind::Count { found, .. } => {
                    let [lost, won] =
                        [before, after].map(|marks| marks.filter(|&holds| holds).count());
                    Forecast::Count(*found + won - lost)
                }
                Kind::Connect { regions, .. } => {
                    let is_rim = |&(place, node): &(usize, usize)| {
                        view.of(place).len() < links.of(node).len()
                    };
                    let rim = ball.nodes.iter().copied().enumerate().filter(is_rim);
                    let [old, new] =
                        [before, after].map(|marked| regions::label_linked(&view, marked));
                    Forecast::Connect(regions.compare(old, new, rim)?)
                }
            })
        };
        self.goals.iter_mut().map(foresee).collect()
    }

    fn apply(&mut self, states: &[State], forecasts: Vec<Forecast>) {
        for (&node, &state) in self.ball.nodes.iter().zip(states) {
            self.run.field.set([node, 0, 0], Some(state));
        }
        for (goal, forecast) in self.goals.iter_mut().zip(forecasts) {
            match (&mut goal.kind, forecast) {
                (Kind::Count { found, .. }, Forecast::Count(then)) => *found = then,
                (Kind::Connect { regions, .. }, Forecast::Connect(rejoining)) => {
                    regions.relabel(self.ball.nodes.iter().copied(), rejoining)
                }
                _ => {}
            }
        }
    }

    fn failure(&mut self, goal: usize) -> Box<Failure> {
        let constraints = vec![self.goals[goal].constraint];
        if let Kind::Count { found, .. } = self.goals[goal].kind {
            return Failure::new(Cause::Count { nearest: found }, None, constraints);
        }
        let mut members =
            (0..self.links.nodes()).filter_map(|node| Some((node, self.region(goal, node)?)));
        let (first, region) = members.next().unwrap_or_default();
        let (apart, _) = members.find(|other| other.1 != region).unwrap_or_default();
        let [other, at] = [first, apart].map(|node| Position::new(node, 0));
        Failure::new(Cause::Disconnected { other }, Some(at), constraints)
    }
}
