//! A *course* is terrain that crosses a sample in a few long lines: a river, a road or a shore.
//! Patches cannot keep it whole, so it is laid first, by stretching the sample along both axes.

use ahash::{AHashMap, AHashSet};

use super::Request;
use super::canvas::Canvas;
use super::heal::{self, Aim};
use super::seams::{Layer, Seams};
use super::source::{Origin, STEPS, Sheet, Source, around, places};
use super::walk::Jumps;
use crate::error::Error;
use crate::grid::{Grid, Size};
use crate::solver::{Random, State};

/// A course touches an edge of its sample, and spans this share of the width or the height.
const MIN_SPAN: f32 = 0.75;
/// At least this share of a course's cells lie beside the same tile. A row of trees has none, and
/// four tiles mixed at random have 68%.
const MIN_TERRAIN_SHARE: f32 = 0.8;
/// With more bends than this for each row and column, the lines are a texture, as a maze is.
const MAX_BENDS: f32 = 1.0;
/// The sample that is stretched holds this share of the cells of all courses.
const MIN_SHOWN: f32 = 0.5;
/// What the samples show only this near to a course belongs to it, as a bridge does.
const REACH: i32 = 2;
/// A tile with fewer neighbours like itself than this is scattered over the ground.
const MAX_SCATTERED_SHARE: f32 = 0.4;
/// The courses are laid up to this many times, on up to this many cells in all, and the best are kept.
const MAX_TRIES: usize = 4;
const MAX_TRIED_CELLS: usize = 250_000;
/// For a piece of a course that reaches no edge, and for a cell of one that a limit rules out.
const FAULT_COST: f32 = 200.0;
/// Finding the jumps takes time with the cube of a sample's side.
const MAX_SAMPLE_SIDE: i32 = 256;

#[derive(Debug)]
pub struct Courses {
    /// By state.
    pub is_course: Vec<bool>,
    /// The samples that have courses.
    sheets: Vec<Sheet>,
    /// The seams of the samples with all else erased.
    seams: Seams,
}

/// The courses of one output.
pub struct Laid<'a> {
    is_course: &'a [bool],
    /// For each cell the state of its course, or else the ground.
    states: Vec<State>,
}

impl Laid<'_> {
    #[inline]
    pub fn state(&self, cell: usize) -> State {
        self.states[cell]
    }

    #[inline]
    pub fn allow(&self, cell: usize, state: State) -> bool {
        let laid = self.states[cell];
        state == laid || !(self.is_course[usize::from(state)] || self.is_course[usize::from(laid)])
    }
}

impl Courses {
    pub fn find(source: &Source, seams: &Seams, wraps: [bool; 2]) -> Option<Self> {
        let crossing: Vec<_> = seams.layers.iter().map(|layer| crossing(source, layer)).collect();
        let has_tile =
            |stack: &Vec<u32>| stack.iter().zip(&crossing).any(|(tile, set)| set.contains(tile));
        let has_tile: Vec<bool> = seams.stacks.iter().map(has_tile).collect();
        let is_on = |origin: Origin| has_tile[usize::from(source.state(origin))];
        let shown = |sheet: &Sheet| {
            places([0; 2], sheet.size).filter(|&at| is_on(sheet.nearest(at))).count()
        };
        let are_lines = |sheet: &Sheet| {
            let is_bend = |&[x, y]: &[i32; 2]| {
                places([x, y], [x + 2, y + 2]).filter(|&at| is_on(sheet.nearest(at))).count() % 2
                    == 1
            };
            let ([width, height], cells) = (sheet.size, places([0; 2], sheet.size));
            width.max(height) <= MAX_SAMPLE_SIDE
                && cells.filter(is_bend).count() as f32 <= MAX_BENDS * (width + height) as f32
        };
        // An output stretches one sample, and has no other cells of those tiles. So it must hold enough of them.
        let total: usize = source.sheets.iter().map(shown).sum();
        let suits = |sheet: &Sheet| {
            shown(sheet) as f32 >= MIN_SHOWN * total.max(1) as f32 && are_lines(sheet)
        };
        let sheets: Vec<Sheet> = source.sheets.iter().copied().filter(suits).collect();
        if sheets.is_empty() || has_tile[usize::from(source.ground)] {
            return None;
        }
        let is_near =
            |&origin: &Origin| around([0; 2], REACH).any(|step| is_on(source.beside(origin, step)));
        let is_course: Vec<bool> =
            source.origins_of.iter().map(|all| all.iter().all(is_near)).collect();
        if is_course[usize::from(source.ground)] {
            return None;
        }
        // No layer is left empty, or the courses would be taken for things.
        let erased =
            |(&is_course, state): (&bool, u32)| vec![1 + u32::from(is_course) * (1 + state)];
        let seams = Seams::new(source, is_course.iter().zip(0..).map(erased).collect(), wraps);
        Some(Self { is_course, sheets, seams })
    }

    pub fn lay(
        &self,
        source: &Source,
        request: &Request,
        random: &mut Random,
    ) -> Result<Laid<'_>, Error> {
        let sheet = self.sheets[random.below(self.sheets.len())];
        // Limits are left out, because they would hold the cells between the courses in place.
        let free = Request { demands: &Default::default(), ..*request };
        let mut canvas = Canvas::new(source, &self.seams, &free);
        canvas.obeys_rules = false;
        let [across, down] =
            [0, 1].map(|axis| Jumps::new(&mut canvas, &self.is_course, sheet, axis));
        let (jumps, lattice) = ([across?, down?], request.lattice);
        let mut best = (f32::MAX, Vec::new());
        for _ in 0..(MAX_TRIED_CELLS / lattice.cells()).clamp(1, MAX_TRIES) {
            let [columns, rows] = [0, 1].map(|axis| {
                jumps[axis].walk(lattice.size[axis], lattice.wrap[axis], request.monitor, random)
            });
            let (columns, rows) = (columns?, rows?);
            let row = |&y: &i32| columns.iter().map(move |&x| sheet.nearest([x, y]));
            canvas.origins = rows.iter().flat_map(row).collect();
            heal::heal(&mut canvas, Aim::Fewer(&self.is_course), random)?;
            let state = |&origin: &Origin| match source.state(origin) {
                state if self.is_course[usize::from(state)] => state,
                _ => source.ground,
            };
            let states: Vec<State> = canvas.origins.iter().map(state).collect();
            let flaws: u32 =
                places([0; 2], canvas.size).map(|at| heal::flaw(&mut canvas, at)).sum();
            let cost = flaws as f32 + FAULT_COST * faults(&states, source.ground, request) as f32;
            if cost < best.0 {
                best = (cost, states);
            }
        }
        Ok(Laid { is_course: &self.is_course, states: best.1 })
    }
}

/// Counts the pieces of laid courses that reach no edge, and their cells that a limit rules out.
fn faults(states: &[State], ground: State, request: &Request) -> usize {
    let lattice = request.lattice;
    let size = Size::new(lattice.size[0], lattice.size[1]);
    let grid = Grid::from_fn(size, |at| states[lattice.index(at.to_array())]);
    let laid = Source::new(&[grid], request.shares.len());
    let pieces = laid.pieces(|cell| laid.state(cell) != ground, |_, _| true);
    let is_barred =
        |&(cell, &state): &(usize, &State)| state != ground && !request.demands.allow(cell, state);
    pieces.iter().filter(|piece| !piece.touches_edge()).count()
        + states.iter().enumerate().filter(is_barred).count()
}

/// The tiles of the terrain that crosses a sample on one layer.
fn crossing(source: &Source, layer: &Layer) -> AHashSet<u32> {
    let tile = |origin: Origin| layer.tiles[origin as usize];
    let beside = |origin: Origin| STEPS.map(|step| tile(source.beside(origin, step)));
    let ground = tile(source.origins_of[usize::from(source.ground)][0]);
    // For each tile: its cells, its neighbours like itself, and the sides on which it meets the ground.
    let mut tallies: AHashMap<u32, (usize, usize, [bool; 4])> = AHashMap::new();
    for origin in source.origins() {
        let (cells, alike, sides) = tallies.entry(tile(origin)).or_default();
        *cells += 1;
        for (side, next) in sides.iter_mut().zip(beside(origin)) {
            *alike += usize::from(next == tile(origin));
            *side |= next == ground;
        }
    }
    let is_terrain = |origin: Origin| {
        let (cells, alike, sides) = tallies[&tile(origin)];
        let is_scattered =
            sides == [true; 4] && (alike as f32) < MAX_SCATTERED_SHARE * 4.0 * cells as f32;
        tile(origin) != ground && !is_scattered
    };
    let mut pieces = source.pieces(is_terrain, |_, _| true);
    pieces.retain(|piece| {
        let spans =
            |axis: usize| piece.size[axis] as f32 >= MIN_SPAN * piece.sheet.size[axis] as f32;
        let runs_on = |&&cell: &&Origin| {
            let next = STEPS.map(|step| source.beside(cell, step));
            next.into_iter().any(|next| next != cell && tile(next) == tile(cell))
        };
        piece.touches_edge()
            && (spans(0) || spans(1))
            && piece.cells.iter().filter(runs_on).count() as f32
                >= MIN_TERRAIN_SHARE * piece.cells.len() as f32
    });
    pieces.iter().flat_map(|piece| &piece.cells).map(|&cell| tile(cell)).collect()
}
