//! The schedule of a draft: which passes there are, and which blocks of each bear on the cells asked for.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::axis::{Axis, FINE};
use super::lines::Wall;
use super::pass::{Choices, Pass, Ranges, count};
use super::pick::pick;
use super::samples::CellNumber;
use super::stones::{Paving, Stones};
use super::{Draft, ENDLESS, Preset, Request, Store};
use crate::error::Error;
use crate::solver::{Purpose, Random};

/// Cells get their origins in squares of this side, which fit the cache.
const PIECE_SIDE: i64 = 192;
/// The bounds on a block's side, in cells of its scale.
const MAX_BLOCK: usize = 128;
const MIN_BLOCK: usize = 24;
/// A block's side, in breadths of a sample. Each block holds the samples' mix, so small ones would
/// make the output the same everywhere.
const SAMPLES_PER_BLOCK: f64 = 2.5;
/// In an endless world each pass adds a rim of blocks around what is asked for, so they are smaller.
const SAMPLES_PER_WORLD_BLOCK: f64 = 1.6;
/// The random candidates for a patch at the last scale that places shapes. Coarser scales have fewer
/// patches, and so can afford more, up to `MAX_DRAWS`.
const DRAWS: f64 = 4.0;
const MAX_DRAWS: f64 = 64.0;
/// The same at the first fine scale, where only patches at a seam are matched.
const FINE_DRAWS: f64 = 8.0;
/// How far passes move the borders of their blocks in turn, in eighths of a block. No border falls on
/// the edge of an output, where a seam would be repeated with every tile.
const BORDER_SHIFTS: [i64; 4] = [-3, 1, -1, 3];
/// How often a pass matches each patch.
const ROUNDS: usize = 2;
/// How often each patch of the coarsest scale is matched, in all its passes together.
const FIRST_ROUNDS: usize = 6;
/// What a patch with nothing of what is sketched costs at the coarsest scale, in spreads.
const SKETCH_COST: f32 = 8.0;
/// What is left of that at each finer scale.
const SKETCH_FADE: f32 = 0.75;

impl Draft<'_> {
    /// Runs the passes that `cells` depend on, and picks those cells.
    pub(super) fn run(&self, cells: Ranges, store: &Store) -> Result<(), Error> {
        let (request, passes) = (self.request, self.passes());
        let last = &passes[passes.len() - 1];
        // An output smaller than a patch is cut from the anchored end of one.
        let cut = [0, 1].map(|axis| {
            (last.axes[axis].cells - request.size[axis]) * i64::from(request.anchors[axis][1])
        });
        let cells = [0, 1].map(|axis| cells[axis].start + cut[axis]..cells[axis].end + cut[axis]);
        let pieces = boxes(&cells.clone().map(|cells| {
            let starts = cells.clone().step_by(PIECE_SIDE as usize);
            starts.map(|start| start..cells.end.min(start + PIECE_SIDE)).collect()
        }));
        let draw = |origins: &(dyn Fn(usize, &Ranges) -> Vec<CellNumber> + Sync)| {
            let stored =
                each(request, &Vec::from_iter(pieces.iter().enumerate()), |&(number, piece)| {
                    let (origins, width) = (origins(number, piece), piece[0].end - piece[0].start);
                    for (y, row) in piece[1].clone().zip(origins.chunks(width as usize)) {
                        store([piece[0].start - cut[0], y - cut[1]], row);
                    }
                });
            stored.map(drop)
        };

        // Bricks and stones are laid over the whole output, and know nothing of edges or templates.
        let is_whole = cells == request.size.map(|length| 0..length);
        let is_free = is_whole && request.anchors == [[false; 2]; 2];
        let is_steered = request.effort > 0
            || request.sketch.is_some()
            || request.favour.iter().any(|favour| (favour - 1.0).abs() > 1e-3);
        if is_free
            && request.hints.is_none()
            && !is_steered
            && let Some(wall) = Wall::lay(self)?
        {
            return draw(&|_, piece| wall.draw(piece));
        }
        let suits = |stones: &&Stones| match request.regrows {
            true => !stones.has_only_scratches(&self.pyramid.samples),
            false => request.hints.is_none(),
        };
        if let Some(stones) = self.pyramid.stones.as_ref().filter(|stones| is_free && suits(stones))
        {
            // Stones are stretched to fit, so they need no fine scales.
            let coarse = &passes[..passes.partition_point(|pass| !pass.scale.is_fine)];
            let chooser = &coarse[coarse.len() - 1];
            let choices = self.choose(coarse, chooser.axes.map(|axis| 0..axis.patches))?;
            let paving = Paving::new((self, stones), last, (chooser, &choices))?;
            let visible = paving.by_piece(PIECE_SIDE);
            return draw(&|number, piece| paving.draw(piece, &visible[number]));
        }

        let heights = self.pyramid.heights.as_ref().map(|heights| heights.blending(self));
        let reach = heights.as_ref().map_or(0, |heights| heights.reach);
        let needed = [0, 1].map(|axis| {
            last.axes[axis].patches_over(cells[axis].start - reach..cells[axis].end + reach)
        });
        let choices = self.choose(&passes, last.around(&needed))?;
        let heights = heights.map(|heights| {
            if is_whole { heights.with_range(last, &choices, &needed) } else { heights }
        });
        draw(&|_, piece| {
            let mut origins = pick(last, &choices, piece, self.pyramid);
            heights
                .iter()
                .for_each(|heights| heights.smooth_seams(last, &choices, piece, &mut origins));
            origins
        })
    }

    /// Returns the last pass's choices for the `needed` patches. It works back to the blocks of each
    /// pass that they depend on, or to cached ones, and then forward again.
    fn choose(&self, passes: &[Pass], mut needed: Ranges) -> Result<Choices, Error> {
        let request = self.request;
        let mut steps = Vec::new();
        for (index, pass) in passes.iter().enumerate().rev() {
            let spans = [0, 1].map(|axis| pass.axes[axis].blocks_over(&needed[axis], pass.eighths));
            let (mut known, mut missing) = (Vec::new(), Vec::new());
            for block in boxes(&spans) {
                match request.cache.and_then(|cache| cache.get((index, pass.place(&block)))) {
                    Some(numbers) => known.push((block, numbers)),
                    None => missing.push(block),
                }
            }
            let read = missing.iter().cloned().reduce(|a, b| {
                [0, 1].map(|axis| a[axis].start.min(b[axis].start)..a[axis].end.max(b[axis].end))
            });
            let hull = spans.each_ref().map(|spans| spans[0].start..spans[spans.len() - 1].end);
            steps.push((index, hull, known, missing));
            let Some(read) = read.map(|blocks| pass.around(&blocks)) else { break };
            let before = &passes[index.saturating_sub(1)];
            needed = [0, 1].map(|axis| {
                let parent = |patch| pass.parent(before, axis, patch);
                parent(read[axis].start)..parent(read[axis].end - 1) + 1
            });
        }

        let mut choices = Choices::gather([0..0, 0..0], Vec::new());
        for (index, patches, mut known, missing) in steps.into_iter().rev() {
            let pass = &passes[index];
            let chosen = each(request, &missing, |block| {
                let random =
                    &mut Random::new(request.seed, Purpose::Draft, index, pass.place(block));
                let numbers = match index.checked_sub(1) {
                    Some(before) => pass.improve(self, (&passes[before], &choices), block, random),
                    None => {
                        (0..count(block)).map(|_| random.below(pass.scale.patches) as u32).collect()
                    }
                };
                request.cache.inspect(|cache| cache.insert((index, pass.place(block)), &numbers));
                numbers
            })?;
            known.extend(missing.into_iter().zip(chosen));
            choices = Choices::gather(patches, known);
            request.monitor.advanced((index + 1) as f64 / passes.len() as f64 * 0.9);
        }
        Ok(choices)
    }

    /// The first pass scatters patches at random. Those after it improve them, scale by scale.
    fn passes(&self) -> Vec<Pass<'_>> {
        let Draft { pyramid, request, .. } = self;
        let Preset { stride, prices, .. } = pyramid.preset;
        let samples_per_block =
            if request.size[0] == ENDLESS { SAMPLES_PER_WORLD_BLOCK } else { SAMPLES_PER_BLOCK };
        let area = |scale: &super::Scale| scale.factor[0] * scale.factor[1];
        let last_coarse = pyramid.scales.iter().rfind(|scale| !scale.is_fine).map_or(1.0, area);
        let mut passes = Vec::new();
        for (index, scale) in pyramid.scales.iter().enumerate() {
            let stride = scale
                .side
                .map(|side| if scale.is_fine { side / 2 } else { stride.min(side / 2) }.max(1));
            let breadth = scale.factor.map(|factor| pyramid.breadth * factor);
            let axes = [0, 1].map(|axis| {
                let cells = (self.extent[axis] as f64 * scale.factor[axis]).round() as i64;
                let block =
                    ((breadth[axis] * samples_per_block) as usize).clamp(MIN_BLOCK, MAX_BLOCK);
                Axis::new(cells, !request.is_bounded(axis), scale.side[axis], stride[axis], block)
            });
            // A block smaller than a sample should not hold all of it. Coarser scales have seen to the mix.
            let has_quota =
                !scale.is_fine && breadth[0] * breadth[1] <= (MAX_BLOCK * MAX_BLOCK) as f64;
            let bin_side = stride[0].max(stride[1]) * scale.sheets.len().isqrt();
            let draws = match scale.is_fine {
                // Few patches are free, and those must fit what is kept around them.
                _ if request.regrows => MAX_DRAWS,
                true => 4.0 * FINE_DRAWS * last_coarse / area(scale),
                false => (DRAWS * last_coarse / area(scale)).min(MAX_DRAWS),
            };
            let mut random = Random::new(request.seed, Purpose::Draft, index, [i64::MIN; 2]);
            let is_dithered = pyramid.samples.are_pictures() && !scale.is_fine;
            let reach = if is_dithered { FINE * stride[0].min(stride[1]) as i64 / 2 } else { 0 };
            let dither = [(); 2].map(|()| random.below(2 * reach as usize + 1) as i64 - reach);
            let mut add = |rounds: usize, price: f32, holds_rims: bool| {
                let sketch = request.sketch.filter(|_| rounds > 0);
                let lacks =
                    sketch.map(|sketch| sketch.lacks(scale, request.states, request.features));
                passes.push(Pass {
                    scale,
                    axes,
                    eighths: BORDER_SHIFTS[passes.len() % BORDER_SHIFTS.len()],
                    dither,
                    holds_rims,
                    rounds,
                    draws: draws as usize,
                    price: price * (1.0 + f32::from(request.effort)),
                    quota: has_quota.then(|| (bin_side, OnceLock::new())),
                    zones: request.layout.filter(|_| rounds > 0).map(|layout| layout.zones(scale)),
                    lacks: lacks.unwrap_or_default(),
                    sketch_cost: SKETCH_COST * scale.spread * libm::powf(SKETCH_FADE, index as f32),
                })
            };
            if index == 0 {
                add(0, 0.0, false);
                // A picture's seams tend to line up on the borders of the first blocks. Many short passes
                // move those borders more often. Chunks do without, since each pass widens their rim.
                let is_short = pyramid.samples.are_pictures() && request.size[0] != ENDLESS;
                let rounds = if is_short { 1 } else { FIRST_ROUNDS / 2 };
                (0..FIRST_ROUNDS / rounds).for_each(|_| add(rounds, prices[0], false));
            } else {
                add(ROUNDS, prices[1], false);
            }
            if index + 1 == pyramid.scales.len() && !scale.is_fine {
                add(ROUNDS, prices[2], true);
            }
        }
        passes
    }
}

/// Pairs every column with every row, row by row.
fn boxes([columns, rows]: &[Vec<Range<i64>>; 2]) -> Vec<Ranges> {
    rows.iter()
        .flat_map(|row| columns.iter().map(move |column| [column.clone(), row.clone()]))
        .collect()
}

/// Works on each box, on several threads if the run allows.
fn each<B: Sync, R: Send>(
    request: &Request,
    boxes: &[B],
    work: impl Fn(&B) -> R + Sync,
) -> Result<Vec<R>, Error> {
    let run = |job| request.monitor.note(0).map(|()| work(job));
    if boxes.len() > 1 && request.monitor.allows_threads() {
        boxes.par_iter().map(run).collect()
    } else {
        boxes.iter().map(run).collect()
    }
}
