//! Builds a world from passes of blocks on a background. A block that fails keeps what was under it,
//! and each reads only the pass before, so any part can be made by itself.

use std::sync::Mutex;

use super::Caches;
use super::background::Background;
use super::fragment::{Fragment, Partition, Rect, WorldShape, corner, overlap};
use super::pins::{MARGINS, Pinned, Pins};
use crate::error::{Cause, Error, Failure};
use crate::model::Drafting;
use crate::run::context::Run;
use crate::run::{blank, drafted, request};
use crate::solver::{
    self, BlockPass, Donors, Draft, Monitor, Problem, Purpose, Random, Search, State, Trouble, bits,
};

/// The passes for a plain background. The second lines up with chunks of the usual sizes, so those
/// need no blocks of it from outside. The background shows where the gaps of both passes cross, so the
/// first is laid unevenly to keep those places from forming a grid.
const ON_PLAIN: [BlockPass; 2] =
    [BlockPass { pitch: 32, sixths: 3 }, BlockPass { pitch: 32, sixths: 0 }];
const TARGETS: Partition = Partition { key: usize::MAX, pitch: 64, offset: 0, uneven: None };
const PIN_GROUPS: usize = usize::MAX - 1;
/// A large chunk is made in parts, so that what one needs fits the memory.
const PARTS: Partition = Partition { key: 0, pitch: 512, offset: 0, uneven: None };
/// A blank chunk is refused if a square of this side that starts with it is blank too.
const JUDGED_SIDE: i64 = 128;

pub fn fill(run: &Run, (column, row): (i64, i64)) -> Result<(), Error> {
    let (plan, lattice) = (run.plan, run.field.lattice);
    let shape =
        WorldShape { lattice, is_bounded: !plan.anchors.is_empty() && !plan.model.has_levels() };
    let caches = run.control.caches.clone().unwrap_or_default();
    let drafting = plan.model.drafting.as_ref();
    let donors = drafting.and_then(|drafting| drafted::donors(run, drafting));
    let builder = ChunkBuilder {
        run,
        shape,
        caches: &caches,
        pins: Pins::new(plan, shape)?,
        drafting,
        donors,
        idle: Mutex::default(),
    };
    let failure = |trouble, cause, blamed| match trouble {
        Trouble::Stopped(error) => error,
        _ => Error::GaveUp(Failure::new(cause, None, blamed)),
    };
    let is_draft_alone = drafting.is_some() && plan.model.rules.is_free;
    if !is_draft_alone && caches.background.get().is_none() {
        let found = Background::find(run, shape)
            .map_err(|trouble| failure(trouble, Cause::NoWrappingTile, Vec::new()))?;
        caches.background.get_or_init(|| found);
    }

    let start = [column * plan.picture.size[0] as i64, row * plan.picture.size[1] as i64];
    let whole = [0, 1].map(|axis| start[axis]..start[axis] + lattice.size[axis] as i64);
    let parts = shape.squares_over(PARTS, &whole);
    let pinned = || plan.world_pins.iter().map(|pin| pin.0).collect();
    let explain = |trouble| failure(trouble, Cause::Contradiction, pinned());
    for (index, part) in parts.iter().enumerate() {
        let part = [0, 1].map(|axis| {
            part[axis].start.max(whole[axis].start)..part[axis].end.min(whole[axis].end)
        });
        let made = builder.build(&part).map_err(explain)?;
        let [left, top] = [0, 1].map(|axis| (made.corner[axis] - start[axis]) as usize);
        let inner = made.field.lattice;
        inner.for_each(&inner.whole(), |[x, y, z]| {
            let to = [left + x, top + y, z];
            run.field.set(to, made.field.get([x, y, z]));
            run.field.set_origin(to, made.field.origin([x, y, z]).unwrap_or_default());
        });
        run.control.begin_phase(0.0..1.0);
        run.control.advanced((index + 1) as f64 / parts.len() as f64);
    }
    if let Some(drafting) = drafting.filter(|_| is_draft_alone) {
        let are_met = drafted::meet_limits(run, drafting, run.field)?;
        if !are_met || !builder.set_pins_without_rules(drafting, start) {
            return Err(Error::GaveUp(Failure::new(Cause::Contradiction, None, pinned())));
        }
    }
    if blank::flooding_value_of_part(plan, run.field).is_some() {
        // A chunk must fit its neighbours, so it cannot be tried again. It may also just be small.
        let around =
            [start[0]..start[0] + JUDGED_SIDE, shape.rows(start[1]..start[1] + JUDGED_SIDE)];
        let around = builder.build(&around).map_err(explain)?;
        blank::refuse(plan, blank::flooding_value_of_part(plan, &around.field))?;
    }
    Ok(())
}

struct ChunkBuilder<'a> {
    run: &'a Run<'a>,
    shape: WorldShape,
    caches: &'a Caches,
    pins: Pins,
    drafting: Option<&'a Drafting>,
    donors: Option<Donors<'a>>,
    idle: Mutex<Vec<Search>>,
}

impl ChunkBuilder<'_> {
    fn build(&self, rect: &Rect) -> Result<Fragment, Trouble> {
        match self.caches.background.get() {
            Some(background) => self.after_passes(background, &self.passes(background), rect),
            // A texture's cells need their origins, which the cache of states lacks.
            None => self.draft(rect),
        }
    }

    fn passes(&self, background: &Background) -> Vec<BlockPass> {
        match self.drafting {
            Some(_) => solver::following_passes(self.donors.as_ref()),
            None if background.is_plain => ON_PLAIN.to_vec(),
            None => solver::RESHUFFLING_PASSES.to_vec(),
        }
    }

    /// Returns a rectangle of the world as it is after `passes`.
    fn after_passes(
        &self,
        background: &Background,
        passes: &[BlockPass],
        rect: &Rect,
    ) -> Result<Fragment, Trouble> {
        let Some((&pass, earlier)) = passes.split_last() else {
            return self.pinned(background, rect);
        };
        let (number, pitch) = (earlier.len(), pass.pitch as i64);
        let uneven =
            (pass == ON_PLAIN[0] && !self.shape.is_bounded).then_some(self.run.plan.options.seed);
        let squares =
            Partition { key: number, pitch, offset: pitch * pass.sixths as i64 / 6, uneven };
        self.shape.assemble((&self.caches.states, squares), rect, |around, missing| {
            let around = self.shape.grow(around, 1);
            let fragment = self.after_passes(background, earlier, &around)?;
            let targets = self.drafting.map(|_| self.targets(&around)).transpose()?;
            let restrictions =
                &Pinned { starts: *self.run.starts, pins: &self.pins, fragment: &fragment };
            let draft = self.drafting.zip(targets.as_ref());
            let draft = draft.map(|(drafting, targets)| Draft {
                targets: &targets.field,
                features: &drafting.features,
            });
            let problem =
                Problem { field: &fragment.field, restrictions, draft, ..self.run.problem() };
            let results = problem.each(&self.idle, missing, |search, [columns, rows]| {
                let place = [columns.start, rows.start];
                let random = &mut Random::new(problem.seed, Purpose::Reshuffle, number, place);
                let block =
                    [columns.start..columns.end - 1, self.shape.rows(rows.start..rows.end - 1)];
                if draft.is_some() {
                    solver::follow_block(
                        &problem,
                        self.donors.as_ref(),
                        number,
                        &fragment.area(&block),
                        search,
                        random,
                    )
                } else {
                    solver::replace_or_split(&problem, search, &fragment.area(&block), random)
                }
            });
            results.into_iter().collect::<Result<(), _>>()?;
            Ok(fragment)
        })
    }

    fn targets(&self, rect: &Rect) -> Result<Fragment, Trouble> {
        self.shape.assemble((&self.caches.states, TARGETS), rect, |around, _| self.draft(around))
    }

    fn draft(&self, rect: &Rect) -> Result<Fragment, Trouble> {
        let (plan, Fragment { corner, field }) = (self.run.plan, self.shape.fragment(rect));
        let field = plan.new_field(field.lattice);
        if let Some(drafting) = self.drafting {
            let run = (plan.options.seed, self.run.monitor(), Some(&self.caches.patches));
            request::draft((plan, drafting), run, None, corner, &field)?;
        }
        Ok(Fragment { corner, field })
    }

    /// The background, with the pins solved into it.
    fn pinned(&self, background: &Background, rect: &Rect) -> Result<Fragment, Trouble> {
        let fragment = background.lay(self.shape, rect);
        for group in &self.pins.groups {
            let (site, key) =
                (self.shape.grow(group, MARGINS[MARGINS.len() - 1]), (PIN_GROUPS, corner(group)));
            if overlap(&site, rect) {
                let states = match self.caches.states.get(key) {
                    Some(states) => states,
                    None => self.solve_pins(background, group, &site)?.read(&site),
                };
                self.caches.states.insert(key, &states);
                fragment.write(&site, &states);
            }
        }
        Ok(fragment)
    }

    fn solve_pins(
        &self,
        background: &Background,
        group: &Rect,
        site: &Rect,
    ) -> Result<Fragment, Trouble> {
        let fragment = background.lay(self.shape, &self.shape.grow(site, 1));
        let restrictions =
            &Pinned { starts: *self.run.starts, pins: &self.pins, fragment: &fragment };
        let problem =
            Problem { field: &fragment.field, restrictions, draft: None, ..self.run.problem() };
        let mut random = Random::new(problem.seed, Purpose::Repair, 0, corner(group));
        let mut search = Search::default();
        for margin in MARGINS.into_iter().flat_map(|margin| [margin; 4]) {
            if solver::replace(
                &problem,
                &mut search,
                &fragment.area(&self.shape.grow(group, margin)),
                &mut random,
            )? {
                return Ok(fragment);
            }
        }
        Err(Trouble::Stuck([0; 3]))
    }

    /// Without rules between cells, a pin needs nothing of its neighbours. Returns whether all hold.
    fn set_pins_without_rules(&self, drafting: &Drafting, start: [i64; 2]) -> bool {
        let (field, features) = (self.run.field, &drafting.features);
        self.pins.windows.iter().all(|(&[x, y, z], allowed)| {
            let Some(at) = field.lattice.shift(
                [0; 3],
                [x - start[0], y - start[1], z].map(|by| by.clamp(-1, 1 << 20) as isize),
            ) else {
                return true;
            };
            let target = field.get(at).unwrap_or_default();
            let states = (0..self.run.plan.model.rules.states as State).filter(|&state| {
                bits::contains(allowed, state.into())
                    && self.pins.suits_edges(self.run.starts.bands, at, state)
            });
            let nearest = states.min_by(|&a, &b| {
                features.dissimilarity(a, target).total_cmp(&features.dissimilarity(b, target))
            });
            field.set(at, nearest);
            nearest.is_some()
        })
    }
}
