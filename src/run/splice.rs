//! Drafts a level from whole *slices* of the samples, so that everything stands where it stood. A slice
//! is a column of a flat map, or an upright plane of voxels.
//!
//! A walk copies a stretch of slices, and then cuts to another place that fits. Among the cuts that
//! fit it prefers those that bring the mix nearer to its target, and slices that it has used least.

use std::ops::Range;

use ahash::AHashMap;

use super::context::Run;
use crate::error::Error;
use crate::geometry::{Face, reverse};
use crate::grid::{Grid, Position, Size};
use crate::model::Compiled;
use crate::options::Edge;
use crate::solver::{Field, Purpose, Random, State, bits};

/// The places that are compared for one cut.
const CANDIDATES: usize = 192;
/// The slices before and after a cut that should look alike, so that gaps keep their width.
const CONTEXT: usize = 3;
/// The mix is judged over about this many slices. Rare things may be bunched within that distance.
const HORIZON: f32 = 100.0;
/// An error of so few cells hardly shows, however rare the value.
const FEW_CELLS: f32 = 3.0;
/// A short output cannot make up for an unlucky cut, so the best of several walks is kept.
const MAX_TRIES: usize = 6;
const SLICE_BUDGET: usize = 2000;
/// The weight of a whole walk's mix against its seams.
const FINAL_MIX: f32 = 6.0;
/// A forbidden neighbour counts this many times if no run of cells leads from it to the next.
const HOPELESS: usize = 16;

// The costs of a cut. They were tuned for a right mix with no flaws, and little repetition.
/// A neighbour that the rules forbid. Several are mended together, so they add up as a square root.
const FLAW: f32 = 9.0;
/// A slice of context that differs throughout.
const MISMATCH: f32 = 1.2;
/// A value whose count is off by its whole tolerance.
const MIX: f32 = 12.0;
/// A first or last slice that has nothing in common with the samples' own.
const END: f32 = 20.0;
/// Each earlier use of the stretch.
const WEAR: f32 = 3.0;
/// A stretch of twice the usual length.
const ODD_LENGTH: f32 = 1.5;
/// The most that chance adds.
const CHANCE: f32 = 2.0;
/// A cut to nearly the same place, or too near a sample's end to cut again.
const LAST_RESORT: f32 = 1000.0;

/// Returns a target for each window, if the model and the output suit splicing.
pub fn draft(run: &Run, seed: u64) -> Result<Option<Field>, Error> {
    let (plan, model, lattice) = (run.plan, &run.plan.model, run.plan.lattice);
    let up = model.end_at(Edge::Top).0;
    let tallest = model.samples.iter().map(|grid| grid.size().to_array()[up]).max().unwrap_or(0);
    let is_grounded = plan.anchors.iter().any(|anchor| anchor.1 == Edge::Bottom);
    let is_guided = plan.limits.template.is_some()
        || plan.options.guidance.sketch.is_some()
        || (model.has_levels() && plan.varies_by_cell());
    // A much taller output would be mostly sky.
    let is_flat = !lattice.wrap[up] && 2 * plan.picture.size[up] <= 3 * tallest;
    if model.splice_likeness == 0 || !(is_grounded || model.has_levels()) || is_guided || !is_flat {
        return Ok(None);
    }
    let Some(sheets) = sheets(run) else { return Ok(None) };
    let (random, targets) =
        (&mut Random::new(seed, Purpose::Draft, 0, [-2; 2]), Field::new(lattice));
    if model.has_levels() {
        let sheet = &sheets[random.below(sheets.len())];
        let [width, height, depth] = sheet.size().to_array();
        let mut walk = |axis: usize, length: usize| {
            let slice = |index: usize| {
                let places = Size::layered(width + height - length, 1, depth).positions();
                let place = |at: Position| {
                    if axis == 0 { [index, at.x, at.z] } else { [at.x, index, at.z] }
                };
                places.map(|at| sheet[Position::from_array(place(at))]).collect()
            };
            Walk::new(run, axis, vec![(0..length).map(slice).collect()]).lay(length, random)
        };
        let (columns, rows) = (walk(0, width)?, walk(1, height)?);
        let origin =
            |[x, y, z]: [usize; 3]| Position::from_array([columns[x], rows[y], z.min(depth - 1)]);
        lattice.for_each(&lattice.whole(), |at| targets.set(at, Some(sheet[origin(at)])));
        return Ok(Some(targets));
    }
    let rows = lattice.size[1];
    let columns = |sheet: &Grid<State>| {
        let row = |y: usize| sheet.row((y + sheet.size().height).saturating_sub(rows), 0);
        (0..sheet.size().width).map(|x| (0..rows).map(|y| row(y)[x]).collect()).collect()
    };
    let mut walk = Walk::new(run, 0, sheets.iter().map(columns).collect());
    let origins = walk.lay(rows, random)?;
    lattice
        .for_each(&lattice.whole(), |at| targets.set(at, Some(walk.slices[origins[at[0]]][at[1]])));
    Ok(Some(targets))
}

/// The state of each window of each sample, unless some cells are ignored.
fn sheets(run: &Run) -> Option<Vec<Grid<State>>> {
    let model = &run.plan.model;
    let known: AHashMap<&[u32], State> =
        (0..model.rules.states).map(|state| (model.pattern(state), state as State)).collect();
    let sheet = |sample: &Grid| {
        let [width, height, depth] =
            [0, 1, 2].map(|axis| sample.size().to_array()[axis] + 1 - model.shape()[axis]);
        let (size, mut window) = (Size::layered(width, height, depth), Vec::new());
        let states = size.positions().map(|at| {
            window.clear();
            for by in Size::layered(1, model.height, model.depth).positions() {
                window.extend_from_slice(
                    &sample.row(at.y + by.y, at.z + by.z)[at.x..][..model.width],
                );
            }
            known.get(&window[..]).copied()
        });
        Grid::new(size, states.collect::<Option<_>>()?).ok()
    };
    model.samples.iter().map(sheet).collect()
}

/// Whether each state can stand somewhere in this direction from the most common one.
fn reachable(model: &Compiled, direction: usize) -> Vec<bool> {
    let states = 0..model.rules.states;
    let commonest = states.max_by(|&a, &b| model.weights[a].total_cmp(&model.weights[b]));
    let (mut is_reached, mut waiting) =
        (vec![false; model.rules.states], Vec::from_iter(commonest));
    while let Some(state) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[state], true) {
            let beside =
                bits::members(model.rules.beside(state as State, direction, &mut Vec::new()));
            waiting.extend(beside.into_iter().filter(|&next| !is_reached[next]));
        }
    }
    is_reached
}

struct Walk<'a> {
    run: &'a Run<'a>,
    axis: usize,
    direction: usize,
    /// Whether each state can lead to the most common one, and whether it can follow from that.
    mendable: [Vec<bool>; 2],
    /// Those of all samples, one after another.
    slices: Vec<Vec<State>>,
    samples: Vec<Range<usize>>,
    /// The usual length of a stretch.
    usual: usize,
    uses: Vec<f32>,
    /// For each state, the index of the value that it is counted as.
    kinds: Vec<usize>,
    /// For each value, the cells that a slice should have, and how many too many have been laid.
    wanted: Vec<f32>,
    excess: Vec<f32>,
}

impl<'a> Walk<'a> {
    fn new(run: &'a Run<'a>, axis: usize, sheets: Vec<Vec<Vec<State>>>) -> Self {
        let (model, mut slices, mut samples) = (&run.plan.model, Vec::new(), Vec::new());
        for sheet in sheets {
            samples.push(slices.len()..slices.len() + sheet.len());
            slices.extend(sheet);
        }
        let kind = |state| model.find(model.value(state, model.span() - 1)).unwrap_or_default();
        let kinds = Vec::from_iter((0..model.rules.states as State).map(kind));
        let [mut wanted, excess] = [(); 2].map(|()| vec![0.0; model.values.len()]);
        for (&kind, share) in kinds.iter().zip(&run.plan.target_mix.shares) {
            wanted[kind] += share * slices[0].len() as f32;
        }
        let direction = model.tessellation.direction([Face::East, Face::South][axis]);
        let mendable = [reverse(direction), direction].map(|way| reachable(model, way));
        Self {
            run,
            axis,
            direction,
            mendable,
            usual: 0,
            uses: vec![0.0; slices.len()],
            slices,
            samples,
            kinds,
            wanted,
            excess,
        }
    }

    /// Returns the slice for each place along the axis. A stretch is usually about `scale` long.
    fn lay(&mut self, scale: usize, random: &mut Random) -> Result<Vec<usize>, Error> {
        let (plan, width) = (self.run.plan, self.slices.len() / self.samples.len());
        let length = plan.lattice.size[self.axis];
        let usual = scale.min(width / 3) * usize::from(plan.model.splice_likeness) / 3;
        self.usual = usual.min(length / 4).max(2);
        let mut best = (f32::INFINITY, Vec::new());
        for _ in 0..(SLICE_BUDGET / length).clamp(1, MAX_TRIES) {
            self.uses.fill(0.0);
            self.excess.fill(0.0);
            let (mut laid, mut stretch, mut cost) = (Vec::new(), 0..0, 0.0);
            while laid.len() + stretch.len() < length {
                let (end, next) = self.choose_cut(&laid, &stretch, random)?;
                stretch.end = end;
                cost += if stretch.is_empty() { 0.0 } else { self.seam_cost(end - 1, next.start) };
                self.take(&stretch);
                laid.extend(std::mem::replace(&mut stretch, next));
            }
            cost += FINAL_MIX * self.mix_cost(&[&stretch]);
            if cost < best.0 {
                best = (cost, laid.into_iter().chain(stretch).collect());
            }
        }
        Ok(best.1)
    }

    /// Returns where to end `stretch`, and the longest stretch that may follow.
    fn choose_cut(
        &self,
        laid: &[usize],
        stretch: &Range<usize>,
        random: &mut Random,
    ) -> Result<(usize, Range<usize>), Error> {
        let (usual, count) = (self.usual, self.slices.len());
        let likely = stretch.start..stretch.end.min(stretch.start + usual);
        let ends =
            Vec::from_iter((likely.end.min(stretch.start + usual / 2)..=stretch.end).map(|end| {
                let oddness = ODD_LENGTH * end.abs_diff(likely.end) as f32 / usual as f32;
                (
                    end,
                    self.mix_cost(&[&(stretch.start..end)]) + oddness + CHANCE * random.fraction(),
                )
            }));
        let mut best = (f32::INFINITY, 0, 0..0);
        for candidate in 0..CANDIDATES.min(count) {
            self.run.note(self.slices[0].len())?;
            let start = if count > CANDIDATES { random.below(count) } else { candidate };
            let limit = self.sample_of(start).end.min(start + 3 * usual);
            let ahead = start..limit.min(start + usual);
            let uses =
                ahead.clone().map(|slice| self.uses[slice] + f32::from(likely.contains(&slice)));
            let wear = WEAR * uses.sum::<f32>() / ahead.len() as f32;
            let start_cost = wear + self.mix_cost(&[&likely, &ahead]) + CHANCE * random.fraction();
            for &(end, end_cost) in &ends {
                let room =
                    self.run.plan.lattice.size[self.axis] - laid.len() - (end - stretch.start);
                let (own, next) = (stretch.start..end, start..limit.min(start + room));
                let mut cost = start_cost + end_cost;
                if cost < best.0 {
                    let first = laid.first().copied().unwrap_or(stretch.start);
                    cost += self.entry_cost(&own, start) + self.exit_cost(&next, room, first);
                }
                if cost < best.0 {
                    best = (cost, end, next);
                }
            }
        }
        Ok((best.1, best.2))
    }

    fn take(&mut self, stretch: &Range<usize>) {
        self.uses[stretch.clone()].iter_mut().for_each(|uses| *uses += 1.0);
        self.excess = self.excess_with(&[stretch]);
        // A target that is out of reach must not come to outweigh the rules.
        for (excess, &wanted) in self.excess.iter_mut().zip(&self.wanted) {
            *excess = excess.clamp(-tolerance(wanted), tolerance(wanted));
        }
    }

    /// The cost of cutting from a stretch to `start`. A poor seam is worth less after a short stretch.
    fn entry_cost(&self, stretch: &Range<usize>, start: usize) -> f32 {
        if stretch.is_empty() {
            return self.unlike_ends(start, |sample| sample.start);
        }
        let stutters = stretch.end.abs_diff(start) < self.usual / 2;
        let seam =
            self.seam_cost(stretch.end - 1, start) * self.usual as f32 / stretch.len() as f32;
        seam + if stutters { LAST_RESORT } else { 0.0 }
    }

    /// With `room` slices left, an output should end as a sample does, or join its `first` slice.
    fn exit_cost(&self, next: &Range<usize>, room: usize, first: usize) -> f32 {
        match next.len() < room {
            true if next.len() < self.usual => LAST_RESORT,
            true => f32::from(room < 3 * self.usual) * FLAW,
            false if self.run.plan.lattice.wrap[self.axis] => self.seam_cost(next.end - 1, first),
            false => self.unlike_ends(next.end - 1, |sample| sample.end - 1),
        }
    }

    fn unlike_ends(&self, slice: usize, end: fn(&Range<usize>) -> usize) -> f32 {
        let mismatches = self.samples.iter().map(|sample| self.mismatches(slice, end(sample)));
        END * mismatches.fold(1.0, f32::min)
    }

    /// The cost of putting the slice `next` after `last`.
    fn seam_cost(&self, last: usize, next: usize) -> f32 {
        let (rules, [leaving, arriving]) = (&self.run.plan.model.rules, &self.mendable);
        let pairs = self.slices[last].iter().zip(&self.slices[next]);
        let flaws = pairs.filter(|&(&last, &next)| !rules.allows(last, self.direction, next));
        let weight = |(&last, &next): (&State, &State)| {
            if leaving[usize::from(last)] && arriving[usize::from(next)] { 1 } else { HOPELESS }
        };
        let flaws: usize = flaws.map(weight).sum();
        let (old, new) = (self.sample_of(last), self.sample_of(next));
        let before = (old.start..=last).rev().zip((new.start..next).rev()).take(CONTEXT);
        let after = (last + 1..old.end).zip(next..new.end).take(CONTEXT);
        let mismatches: f32 = before.chain(after).map(|(a, b)| self.mismatches(a, b)).sum();
        FLAW * (flaws as f32).sqrt() + MISMATCH * mismatches
    }

    fn mismatches(&self, a: usize, b: usize) -> f32 {
        let cells = self.slices[a].iter().zip(&self.slices[b]);
        cells.filter(|(a, b)| a != b).count() as f32 / self.slices[a].len() as f32
    }

    fn sample_of(&self, slice: usize) -> &Range<usize> {
        &self.samples[self.samples.partition_point(|sample| sample.end <= slice)]
    }

    fn excess_with(&self, stretches: &[&Range<usize>]) -> Vec<f32> {
        let slices = || stretches.iter().flat_map(|&stretch| &self.slices[stretch.clone()]);
        let (count, values) = (slices().count() as f32, self.excess.iter().zip(&self.wanted));
        let mut excess = Vec::from_iter(values.map(|(excess, wanted)| excess - wanted * count));
        slices().flatten().for_each(|&state| excess[self.kinds[usize::from(state)]] += 1.0);
        excess
    }

    /// How far the mix would be from its target with these stretches. A rare value counts in full.
    fn mix_cost(&self, stretches: &[&Range<usize>]) -> f32 {
        let values = self.excess_with(stretches).into_iter().zip(&self.wanted);
        MIX * values
            .map(|(excess, &wanted)| excess / tolerance(wanted))
            .map(|error| error * error)
            .sum::<f32>()
    }
}

/// The error in a value's count that matters, if each slice should have `wanted` cells of it.
fn tolerance(wanted: f32) -> f32 {
    FEW_CELLS + HORIZON * wanted
}
