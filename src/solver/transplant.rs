//! Restores states that became too rare while following a draft. A box of a sample that is rich in
//! them is fitted in where other states are too common, and kept if the mix comes closer.
//!
//! Making a draft legal harms rigid shapes such as houses most, so they would be rarer than drawn.

use super::{Area, Draft, Features, Mix, Mode, Point, Problem, Random, Search, State, Task};
use crate::error::Error;
use crate::geometry::Tessellation;
use crate::grid::{Grid, Position};

const MIN_SECTOR_SIDE: usize = 64;
const MAX_SECTOR_SIDE: usize = 192;
const SIDES: [usize; 4] = [7, 10, 14, 20];
/// The cells around a transplant that may change to fit it.
const MARGIN: usize = 2;
/// The boxes of the sample, and of the field, that are compared for one try.
const CANDIDATES: usize = 12;
/// A box is judged by a grid of this many cells a side.
const PROBES: usize = 4;
/// A sector is done when no more than this share of its cells would have to change.
const CLOSE_ENOUGH: f32 = 0.065;
/// What a transplant must gain for each cell that the solver had to change to fit it in.
const INVENTION_COST: f32 = 0.8;
/// The factor on a state's priority for each cell of a failed transplant that held it.
const PRIORITY_KEPT: f32 = 0.98;

/// The samples, as states.
pub struct Donors<'a> {
    pub samples: &'a [Grid<State>],
    pub tessellation: Tessellation,
    pub features: &'a Features,
    /// Each state's biome. A sector keeps as much of each biome as it has.
    pub biomes: &'a [Option<u8>],
    /// Whether the field ends where the output does, so that what a sample's edge cuts off fits there.
    pub has_edges: bool,
    /// From 0 to 5.
    pub effort: u8,
}

impl Donors<'_> {
    /// The cells of an average sample.
    fn cells(&self) -> usize {
        self.samples.iter().map(|sample| sample.cells().len()).sum::<usize>() / self.samples.len()
    }

    /// A sector must have room for all that a sample shows.
    pub(super) fn sector_side(&self) -> usize {
        (2 * self.cells().isqrt()).clamp(MIN_SECTOR_SIDE, MAX_SECTOR_SIDE)
    }
}

/// Transplants within one sector of the field, which aims at the samples' mix by itself.
pub struct Transplanter<'a> {
    problem: &'a Problem<'a>,
    donors: &'a Donors<'a>,
    area: Area,
    cells: f32,
    /// How many more cells hold each state than should.
    excess: Vec<f32>,
    /// How much each rare state is sought. It falls whenever a transplant of that state fails.
    priority: Vec<f32>,
}

/// A box of a sample, and where it goes.
struct Transplant {
    sample: usize,
    from: [usize; 2],
    to: Area,
}

impl<'a> Transplanter<'a> {
    pub fn new(problem: &'a Problem<'a>, donors: &'a Donors<'a>, area: Area) -> Self {
        let mut excess = vec![0.0; problem.rules.states];
        problem.field.lattice.for_each(&area, |at| {
            if let Some(state) = problem.field.get(at) {
                excess[usize::from(state)] += 1.0;
            }
        });
        let (shares, mut biomes) = (&problem.target_mix.shares, [(0.0, 0.0); 256]);
        for ((&biome, count), share) in donors.biomes.iter().zip(&excess).zip(shares) {
            let biome = &mut biomes[usize::from(biome.unwrap_or_default())];
            *biome = (biome.0 + count, biome.1 + share);
        }
        let cells = excess.iter().sum();
        for ((&biome, excess), share) in donors.biomes.iter().zip(&mut excess).zip(shares) {
            let (count, total): (f32, f32) = biomes[usize::from(biome.unwrap_or_default())];
            *excess -= share * count / total.max(f32::MIN_POSITIVE);
        }
        Self { problem, donors, area, cells, priority: vec![1.0; excess.len()], excess }
    }

    pub fn transplant(mut self, search: &mut Search, random: &mut Random) -> Result<(), Error> {
        let effort = 1 + u64::from(self.donors.effort).pow(2);
        let mut work_left = self.problem.budget(self.area.cells()) * effort;
        // A sector smaller than a few samples cannot show everything, so it may stay further off.
        let tolerance = (3.0 * self.donors.cells() as f32 / self.cells.max(1.0)).max(1.0);
        // But bare ground is never close enough, however sparse the samples are.
        let bare = 1.0 - self.problem.target_mix.shares.iter().copied().fold(0.0, f32::max);
        let close_enough = (CLOSE_ENOUGH * tolerance).min(bare / 2.0) / (effort as f32).sqrt();
        while work_left > 0 && self.distance() > close_enough {
            let transplant = self.pick(random);
            self.fit(&transplant, search, random)?;
            work_left = work_left.saturating_sub(
                search.work() + 4 * transplant.to.cells() as u64 + self.excess.len() as u64 + 200,
            );
        }
        Ok(())
    }

    /// The share of the cells that would have to change for the mix to be right.
    fn distance(&self) -> f32 {
        self.excess.iter().map(|excess| excess.abs()).sum::<f32>() / (2.0 * self.cells.max(1.0))
    }

    /// Ranges from -1 for a state that is far too rare to 1 for one that is far too common.
    fn surplus(&self, state: State) -> f32 {
        let excess = self.excess[usize::from(state)];
        excess / (excess.abs() + 3.0)
            * if excess < 0.0 { self.priority[usize::from(state)] } else { 1.0 }
    }

    fn pick(&self, random: &mut Random) -> Transplant {
        let field = self.problem.field;
        let sample = random.below(self.donors.samples.len());
        let (donor, lengths) =
            (&self.donors.samples[sample], self.donors.samples[sample].size().to_array());
        let size = [0, 1].map(|axis| {
            SIDES[random.below(SIDES.len())].min(lengths[axis]).min(self.area.size[axis])
        });
        // Half the time, try to move a box from an edge of the sample to the same edge of the field.
        let (axis, is_far) = (random.below(4), random.below(2) == 1);
        let is_flush = axis < 2
            && self.donors.has_edges
            && !field.lattice.wrap[axis]
            && match is_far {
                false => self.area.origin[axis] == 0,
                true => self.area.origin[axis] + self.area.size[axis] == field.lattice.size[axis],
            };
        let mut best = |room: Point, score: &dyn Fn([usize; 2]) -> f32| {
            let corner = |_| {
                let corner = [0, 1].map(|along| match room[along] - size[along] {
                    last if is_flush && along == axis => last * usize::from(is_far),
                    last => random.below(last + 1),
                });
                let probe = |along: usize, step: usize| {
                    corner[along] + (2 * step + 1) * size[along] / (2 * PROBES)
                };
                let probes = (0..PROBES * PROBES)
                    .map(|index| [probe(0, index % PROBES), probe(1, index / PROBES)]);
                (probes.map(score).sum::<f32>(), corner)
            };
            (0..CANDIDATES)
                .map(corner)
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map_or([0; 2], |best| best.1)
        };
        let from = best(lengths, &|[x, y]| -self.surplus(donor[Position::new(x, y)]));
        let place = |[x, y]: [usize; 2]| field.lattice.global(&self.area, [x, y, 0]);
        let to = best(self.area.size, &|at| {
            field.get(place(at)).map_or(-1.0, |state| self.surplus(state))
        });
        Transplant { sample, from, to: Area { origin: place(to), size: [size[0], size[1], 1] } }
    }

    fn fit(
        &mut self,
        transplant: &Transplant,
        search: &mut Search,
        random: &mut Random,
    ) -> Result<(), Error> {
        let (field, donor) = (self.problem.field, &self.donors.samples[transplant.sample]);
        let tessellation = self.donors.tessellation;
        let donated = |at: Point| {
            let [x, y, _] = field.lattice.local(&transplant.to, at)?;
            let from = [transplant.from[0] + x, transplant.from[1] + y];
            let is_shifted = field.lattice.tessellation.is_shifted([at[0] as i64, at[1] as i64]);
            let [x, y] = tessellation.copied(from, is_shifted, donor.size().to_array());
            Some(donor[Position::new(x, y)])
        };
        let target = |at: Point| donated(at).or_else(|| field.get(at));
        let inside = Area {
            origin: field.lattice.local(&self.area, transplant.to.origin).unwrap_or_default(),
            ..transplant.to
        };
        let block = field.lattice.within(&self.area).grow(&inside, MARGIN);
        let block = Area { origin: field.lattice.global(&self.area, block.origin), ..block };

        let problem = Problem {
            draft: Some(Draft { targets: &target, features: self.donors.features }),
            ..*self.problem
        };
        let task = Task::new(Mode::Replace, block, problem.budget(block.cells()) / 2);
        let mix = &mut Mix::off_by(problem.target_mix, self.cells, &self.excess, 1.0);
        let mut after = self.excess.clone();
        let is_better = search.try_solve(&problem, &task, mix, random)? && {
            let (mut new, mut invented) = (search.tallied(), 0.0);
            field.lattice.for_each(&block, |at| {
                if let Some((old, new)) = field.get(at).and_then(|old| Some((old, new.next()?))) {
                    after[usize::from(old)] -= 1.0;
                    after[usize::from(new)] += 1.0;
                    invented += f32::from(new != old && Some(new) != donated(at));
                }
            });
            let gain: f32 = self
                .excess
                .iter()
                .zip(&after)
                .map(|(before, after)| before.abs() - after.abs())
                .sum();
            gain > invented * INVENTION_COST
        };
        if is_better {
            search.commit(&problem);
            self.excess = after;
        } else {
            field.lattice.for_each(&transplant.to, |at| {
                if let Some(state) = donated(at) {
                    self.priority[usize::from(state)] *= PRIORITY_KEPT;
                }
            });
        }
        Ok(())
    }
}
