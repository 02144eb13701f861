//! Builds a world from passes of blocks on a background. A block that fails keeps what was under it,
//! and each reads only the pass before, so any part can be made by itself.

use std::sync::Mutex;

use super::Memories;
use super::backdrop::Backdrop;
use super::piece::{Piece, Plane, Plot, Squares, corner, meet};
use super::pins::{MARGINS, Pinned, Pins};
use crate::draft::WORLD_PIECE_SIDE;
use crate::error::{Cause, Error, Failure};
use crate::model::Drafting;
use crate::run::context::Run;
use crate::run::{briefing, drafted};
use crate::solver::{
    self, Donors, Draft, Layer, Monitor, Problem, Purpose, Random, Search, State, Trouble, bits,
};

/// The passes for a plain background. The second lines up with chunks of the usual sizes, so those
/// need no blocks of it from outside. The background shows where the gaps of both passes cross, so the
/// first is laid unevenly to keep those places from forming a grid.
const ON_PLAIN: [Layer; 2] = [Layer { pitch: 32, sixths: 3 }, Layer { pitch: 32, sixths: 0 }];
const WISHES: Squares =
    Squares { key: usize::MAX, pitch: WORLD_PIECE_SIDE, offset: 0, uneven: None };
const PIN_GROUPS: usize = usize::MAX - 1;
/// A large chunk is made in parts, so that what one needs fits the memory.
const PARTS: Squares = Squares { key: 0, pitch: 512, offset: 0, uneven: None };

pub fn fill(run: &Run, (column, row): (i64, i64)) -> Result<(), Error> {
    let (plan, lattice) = (run.plan, run.field.lattice);
    let plane = Plane { lattice, is_bounded: !plan.anchors.is_empty() && !plan.model.has_levels() };
    let memories = run.control.memories.clone().unwrap_or_default();
    let drafting = plan.model.drafting.as_ref();
    let donors = drafting.and_then(|drafting| drafted::donors(run, drafting));
    let maker = Maker {
        run,
        plane,
        memories: &memories,
        pins: Pins::new(plan, plane)?,
        drafting,
        donors,
        idle: Mutex::default(),
    };
    let failure = |trouble, cause, blamed| match trouble {
        Trouble::Stopped => Error::Cancelled,
        _ => Error::GaveUp(Failure::new(cause, None, blamed)),
    };
    let is_draft_alone = drafting.is_some() && plan.model.rules.is_free;
    if !is_draft_alone && memories.backdrop.get().is_none() {
        let found = Backdrop::find(run, plane)
            .map_err(|trouble| failure(trouble, Cause::NoWrappingTile, Vec::new()))?;
        memories.backdrop.get_or_init(|| found);
    }

    let start = [column * plan.picture.size[0] as i64, row * plan.picture.size[1] as i64];
    let whole = [0, 1].map(|axis| start[axis]..start[axis] + lattice.size[axis] as i64);
    let parts = plane.squares_over(PARTS, &whole);
    let pinned = || plan.world_pins.iter().map(|pin| pin.0).collect();
    let explain = |trouble| failure(trouble, Cause::Contradiction, pinned());
    for (index, part) in parts.iter().enumerate() {
        let part = [0, 1].map(|axis| {
            part[axis].start.max(whole[axis].start)..part[axis].end.min(whole[axis].end)
        });
        let made = match memories.backdrop.get() {
            Some(backdrop) => maker.layered(backdrop, &maker.layers(backdrop), &part),
            None => maker.wishes(&part),
        };
        let made = made.map_err(explain)?;
        let [left, top] = [0, 1].map(|axis| (made.corner[axis] - start[axis]) as usize);
        let inner = made.field.lattice;
        inner.for_each(&inner.whole(), |[x, y, z]| {
            run.field.set([left + x, top + y, z], made.field.get([x, y, z]))
        });
        run.control.begin_phase(0.0..1.0);
        run.control.advanced((index + 1) as f64 / parts.len() as f64);
    }
    if let Some(drafting) = drafting.filter(|_| is_draft_alone) {
        let are_met = drafted::meet_limits(run, drafting, run.field).map_err(explain)?;
        if !are_met || !maker.pin_freely(drafting, start) {
            return Err(Error::GaveUp(Failure::new(Cause::Contradiction, None, pinned())));
        }
    }
    Ok(())
}

struct Maker<'a> {
    run: &'a Run<'a>,
    plane: Plane,
    memories: &'a Memories,
    pins: Pins,
    drafting: Option<&'a Drafting>,
    donors: Option<Donors<'a>>,
    idle: Mutex<Vec<Search>>,
}

impl Maker<'_> {
    fn layers(&self, backdrop: &Backdrop) -> Vec<Layer> {
        match self.drafting {
            Some(_) => solver::following_layers(self.donors.as_ref()),
            None if backdrop.is_plain => ON_PLAIN.to_vec(),
            None => solver::RESHUFFLING_LAYERS.to_vec(),
        }
    }

    /// Returns a rectangle of the world as it is after `passes`.
    fn layered(
        &self,
        backdrop: &Backdrop,
        layers: &[Layer],
        plot: &Plot,
    ) -> Result<Piece, Trouble> {
        let Some((&layer, below)) = layers.split_last() else { return self.pinned(backdrop, plot) };
        let (number, pitch) = (below.len(), layer.pitch as i64);
        let uneven =
            (layer == ON_PLAIN[0] && !self.plane.is_bounded).then_some(self.run.plan.options.seed);
        let squares =
            Squares { key: number, pitch, offset: pitch * layer.sixths as i64 / 6, uneven };
        self.plane.assemble((&self.memories.states, squares), plot, |around, missing| {
            let around = self.plane.grow(around, 1);
            let piece = self.layered(backdrop, below, &around)?;
            let wishes = self.drafting.map(|_| self.wishes(&around)).transpose()?;
            let restrictions =
                &Pinned { starts: *self.run.starts, pins: &self.pins, piece: &piece };
            let draft = self.drafting.zip(wishes.as_ref());
            let draft = draft.map(|(drafting, wishes)| Draft {
                wishes: &wishes.field,
                looks: drafting.pyramid.looks(),
            });
            let problem =
                Problem { field: &piece.field, restrictions, draft, ..self.run.problem() };
            let results = problem.each(&self.idle, missing, |search, [columns, rows]| {
                let place = [columns.start, rows.start];
                let random = &mut Random::new(problem.seed, Purpose::Reshuffle, number, place);
                let block =
                    [columns.start..columns.end - 1, self.plane.rows(rows.start..rows.end - 1)];
                if draft.is_some() {
                    solver::follow_block(
                        &problem,
                        self.donors.as_ref(),
                        number,
                        &piece.area(&block),
                        search,
                        random,
                    )
                } else {
                    solver::replace_or_split(&problem, search, &piece.area(&block), random)
                }
            });
            results.into_iter().collect::<Result<(), _>>()?;
            Ok(piece)
        })
    }

    fn wishes(&self, plot: &Plot) -> Result<Piece, Trouble> {
        self.plane.assemble((&self.memories.states, WISHES), plot, |around, _| {
            let (piece, plan) = (self.plane.piece(around), self.run.plan);
            if let Some(drafting) = self.drafting {
                let memory = Some(&self.memories.patches);
                briefing::draft(
                    (plan, drafting),
                    (plan.options.seed, self.run.control, memory),
                    around.clone(),
                    None,
                    &piece.field,
                )?;
            }
            Ok(piece)
        })
    }

    /// The backdrop, with the pins solved into it.
    fn pinned(&self, backdrop: &Backdrop, plot: &Plot) -> Result<Piece, Trouble> {
        let piece = backdrop.lay(self.plane, plot);
        for group in &self.pins.groups {
            let (site, key) =
                (self.plane.grow(group, MARGINS[MARGINS.len() - 1]), (PIN_GROUPS, corner(group)));
            if meet(&site, plot) {
                let states = match self.memories.states.recall(key) {
                    Some(states) => states,
                    None => self.settle(backdrop, group, &site)?.read(&site),
                };
                self.memories.states.keep(key, &states);
                piece.write(&site, &states);
            }
        }
        Ok(piece)
    }

    fn settle(&self, backdrop: &Backdrop, group: &Plot, site: &Plot) -> Result<Piece, Trouble> {
        let piece = backdrop.lay(self.plane, &self.plane.grow(site, 1));
        let restrictions = &Pinned { starts: *self.run.starts, pins: &self.pins, piece: &piece };
        let problem =
            Problem { field: &piece.field, restrictions, draft: None, ..self.run.problem() };
        let mut random = Random::new(problem.seed, Purpose::Mend, 0, corner(group));
        let mut search = Search::default();
        for margin in MARGINS.into_iter().flat_map(|margin| [margin; 4]) {
            if solver::replace(
                &problem,
                &mut search,
                &piece.area(&self.plane.grow(group, margin)),
                &mut random,
            )? {
                return Ok(piece);
            }
        }
        Err(Trouble::Stuck([0; 3]))
    }

    /// Without rules between cells, a pin needs nothing of its neighbours. Returns whether all hold.
    fn pin_freely(&self, drafting: &Drafting, start: [i64; 2]) -> bool {
        let (field, looks) = (self.run.field, drafting.pyramid.looks());
        self.pins.windows.iter().all(|(&[x, y, z], allowed)| {
            let Some(at) = field.lattice.shift(
                [0; 3],
                [x - start[0], y - start[1], z].map(|by| by.clamp(-1, 1 << 20) as isize),
            ) else {
                return true;
            };
            let wish = field.get(at).unwrap_or_default();
            let states = (0..self.run.plan.model.rules.states as State).filter(|&state| {
                bits::contains(allowed, state.into())
                    && self.pins.suits_edges(self.run.starts.bands, at, state)
            });
            let nearest = states
                .min_by(|&a, &b| looks.unlikeness(a, wish).total_cmp(&looks.unlikeness(b, wish)));
            field.set(at, nearest);
            nearest.is_some()
        })
    }
}
