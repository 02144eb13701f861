//! The schedule of a draft: which passes there are, and which blocks of each bear on the cells asked for.

use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::axis::{Axis, FINE, scaled};
use super::canvas::Canvas;
use super::layout::Zones;
use super::matching::{Matching, Pull, improve};
use super::period::Phase;
use super::pick::pick;
use super::quota::Quota;
use super::scale::{Origin, Scale};
use super::{ENDLESS, Preset, Pyramid, Request, WORLD_PIECE_SIDE};
use crate::error::Error;
use crate::solver::{MAX_CHANNELS, Purpose, Random, State};

/// No block is wider than this, in cells of its scale.
const MAX_BLOCK: usize = 128;
const MIN_BLOCK: usize = 24;
/// A block's side, in breadths of a sample. Each block holds the samples' mix, so small ones would
/// make the output the same everywhere.
const SAMPLES_PER_BLOCK: f64 = 2.5;
/// In an endless world each pass adds a rim of blocks around what is asked for, so they are smaller.
const SAMPLES_PER_WORLD_BLOCK: f64 = 1.6;
/// Random candidates for a patch at full scale, and at most.
const DRAWS: f64 = 4.0;
const MAX_DRAWS: f64 = 64.0;
/// How often a pass matches each patch.
const ROUNDS: usize = 2;
/// What a patch with nothing of what is sketched costs at the coarsest scale, in spreads.
const SKETCH_COST: f32 = 8.0;
/// What is left of that at each finer scale.
const SKETCH_FADE: f32 = 0.75;

type Ranges = [Range<i64>; 2];

struct Pass<'a> {
    scale: &'a Scale,
    axes: [Axis; 2],
    /// How far its seams are moved, so that the next pass can repair them.
    thirds: i64,
    rounds: usize,
    draws: usize,
    price: f32,
    /// With the side of a lot. It is worked out only if some block needs it.
    quota: Option<(usize, OnceLock<Quota>)>,
    zones: Option<Zones>,
    /// For each paint of the sketch, and what the worst of them costs.
    lacks: (Vec<Vec<u8>>, f32),
}

/// The origins that a pass chose, for a box of patches.
struct Choices {
    patches: Ranges,
    numbers: Vec<u32>,
}

pub fn run(
    pyramid: &Pyramid,
    request: &Request,
    cells: Ranges,
    store: &(dyn Fn([i64; 2], &[State]) + Sync),
) -> Result<(), Error> {
    let passes = schedule(pyramid, request);
    let (last, phase) = (&passes[passes.len() - 1], Phase::new(pyramid, request));
    // An output smaller than a patch is cut from the anchored end of one.
    let cut = [0, 1].map(|axis| {
        (last.axes[axis].cells - request.size[axis]) * i64::from(request.anchors[axis][1])
    });
    let cells = [0, 1].map(|axis| cells[axis].start + cut[axis]..cells[axis].end + cut[axis]);

    let mut needed = [0, 1].map(|axis| last.axes[axis].patches_over(cells[axis].clone()));
    let mut steps = Vec::new();
    for (index, pass) in passes.iter().enumerate().rev() {
        let spans = [0, 1].map(|axis| pass.axes[axis].blocks_over(&needed[axis], pass.thirds));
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
        steps.push((index, hull(&spans), known, missing));
        let Some(read) = read.map(|blocks| pass.around(&blocks)) else { break };
        let before = &passes[index.saturating_sub(1)];
        needed = [0, 1].map(|axis| {
            let parent = |patch| pass.parent(before, axis, patch).0;
            parent(read[axis].start)..parent(read[axis].end - 1) + 1
        });
    }

    let mut choices = Choices { patches: [0..0, 0..0], numbers: Vec::new() };
    for (index, patches, mut known, missing) in steps.into_iter().rev() {
        let pass = &passes[index];
        let chosen = each(request, &missing, |block| {
            let random = &mut Random::new(request.seed, Purpose::Draft, index, pass.place(block));
            let numbers = match index.checked_sub(1) {
                Some(before) => {
                    let before = (&passes[before], &choices);
                    pass.improve(pyramid, (request, phase.as_ref()), before, block, random)
                }
                None => {
                    (0..count(block)).map(|_| random.below(pass.scale.patches) as u32).collect()
                }
            };
            request.cache.inspect(|cache| cache.insert((index, pass.place(block)), &numbers));
            numbers
        })?;
        known.extend(missing.into_iter().zip(chosen));
        choices = Choices::gather(patches, known);
        request.monitor.advanced(pass.scale.factor[0] * pass.scale.factor[1] * 0.9);
    }

    let side = if request.size[0] == ENDLESS { WORLD_PIECE_SIDE } else { MAX_BLOCK as i64 };
    let pieces = boxes(&cells.map(|cells| {
        cells
            .clone()
            .step_by(side as usize)
            .map(|start| start..cells.end.min(start + side))
            .collect()
    }));
    each(request, &pieces, |piece| {
        let patches = [0, 1].map(|axis| last.axes[axis].patches_over(piece[axis].clone()));
        let canvas = last.canvas((last, &choices), &patches);
        let states = pick(&canvas, pyramid);
        for y in piece[1].clone() {
            let row = &states[(y - canvas.corner[1]) as usize * canvas.size[0]..];
            let [from, to] =
                [piece[0].start, piece[0].end].map(|x| (x - canvas.corner[0]) as usize);
            store([piece[0].start - cut[0], y - cut[1]], &row[from..to]);
        }
    })?;
    Ok(())
}

/// The first pass scatters patches at random. Those after it improve them, scale by scale.
fn schedule<'a>(pyramid: &'a Pyramid, request: &Request) -> Vec<Pass<'a>> {
    let Preset { stride, prices, .. } = pyramid.preset;
    let samples_per_block =
        if request.size[0] == ENDLESS { SAMPLES_PER_WORLD_BLOCK } else { SAMPLES_PER_BLOCK };
    let mut passes = Vec::new();
    for (index, scale) in pyramid.scales.iter().enumerate() {
        let is_last = index + 1 == pyramid.scales.len();
        let stride = scale.side.map(|side| stride.min(side / 2).max(1));
        let breadth = scale.factor.map(|factor| pyramid.breadth * factor);
        let axes = [0, 1].map(|axis| {
            let cells =
                scaled(pyramid.extent(request, axis), (scale.factor[axis] * 65536.0) as i64, 65536);
            let block = ((breadth[axis] * samples_per_block) as usize).clamp(MIN_BLOCK, MAX_BLOCK);
            Axis::new(cells, !request.is_bounded(axis), scale.side[axis], stride[axis], block)
        });
        // A block smaller than a sample should not hold all of it. Coarser scales have seen to the mix.
        let has_quota = breadth[0] * breadth[1] <= (MAX_BLOCK * MAX_BLOCK) as f64;
        let lot_side = stride[0].max(stride[1]) * pyramid.samples.len().isqrt();
        let mut add = |rounds: usize, price: f32| {
            let is_matching = rounds > 0;
            passes.push(Pass {
                scale,
                axes,
                thirds: passes.len() as i64 % 3 - 1,
                rounds,
                // Coarse scales have few patches, so a wide search costs little there.
                draws: (DRAWS / (scale.factor[0] * scale.factor[1])).min(MAX_DRAWS) as usize,
                price: price * (1.0 + f32::from(request.effort)),
                lacks: (
                    request.sketch.filter(|_| is_matching).map_or_else(Vec::new, |sketch| {
                        sketch.lacks(scale, &pyramid.samples, &pyramid.features)
                    }),
                    SKETCH_COST * scale.spread * libm::powf(SKETCH_FADE, index as f32),
                ),
                zones: request.layout.filter(|_| is_matching).map(|layout| layout.zones(scale)),
                quota: (has_quota && is_matching).then(|| (lot_side, OnceLock::new())),
            })
        };
        if index == 0 {
            add(0, 0.0);
            (0..2).for_each(|_| add(ROUNDS + 1, prices[0]));
        } else {
            add(ROUNDS, prices[1]);
        }
        if is_last {
            add(ROUNDS, prices[2]);
        }
    }
    passes
}

impl Pass<'_> {
    /// What names a block, in whichever turn of a wrapping axis it lies.
    fn place(&self, block: &Ranges) -> [i64; 2] {
        [0, 1].map(|axis| self.axes[axis].within_turn(block[axis].start))
    }

    /// `patches` and all that overlap them.
    fn around(&self, patches: &Ranges) -> Ranges {
        [0, 1].map(|axis| self.axes[axis].patches_over(self.axes[axis].cells_under(&patches[axis])))
    }

    /// The patch of the pass before that lies nearest, and the fine way from its start to this
    /// patch's middle.
    fn parent(&self, before: &Self, axis: usize, patch: i64) -> (i64, i64) {
        let (own, other) = (&self.axes[axis], &before.axes[axis]);
        if std::ptr::eq(self.scale, before.scale) {
            return (patch, own.side * FINE / 2);
        }
        let middle = own.middle_on(patch, other);
        let parent = other.nearest(middle);
        (parent, middle - other.start(parent) * FINE)
    }

    /// Lays `patches` so that they show what the pass before showed.
    fn canvas(&self, (before, choices): (&Self, &Choices), patches: &Ranges) -> Canvas<'_> {
        let [columns, rows] = [0, 1].map(|axis| {
            let held = |patch| {
                let (parent, way) = self.parent(before, axis, patch);
                (before.axes[axis].within_turn(parent - choices.patches[axis].start) as usize, way)
            };
            patches[axis].clone().map(held).collect::<Vec<_>>()
        });
        let width = (choices.patches[0].end - choices.patches[0].start) as usize;
        let mut origins = Vec::with_capacity(columns.len() * rows.len());
        for &(row, down) in &rows {
            for &(column, across) in &columns {
                let parent = before.scale.origin(choices.numbers[row * width + column] as usize);
                let [to, from] =
                    [self, before].map(|pass| pass.scale.sheets[parent.sheet as usize].size);
                let start = |axis: usize, way: i64| {
                    let middle = (i64::from(parent.at[axis]) * FINE + way) * to[axis] as i64
                        / from[axis] as i64;
                    (middle - (self.axes[axis].side - 1) * FINE / 2).div_euclid(FINE) as i32
                };
                origins.push(
                    self.scale
                        .moved(Origin { at: [0; 2], ..parent }, [start(0, across), start(1, down)]),
                );
            }
        }
        Canvas::new(self.scale, &self.axes, patches, origins)
    }

    fn improve(
        &self,
        pyramid: &Pyramid,
        (request, phase): (&Request, Option<&Phase>),
        before: (&Self, &Choices),
        block: &Ranges,
        random: &mut Random,
    ) -> Arc<[u32]> {
        let around = self.around(block);
        let mut canvas = self.canvas(before, &around);
        let free = [0, 1].map(|axis| {
            let from = around[axis].start;
            (block[axis].start - from) as usize..(block[axis].end - from) as usize
        });
        let confine = |start: [i64; 2], origin: Origin| {
            let sheet = &self.scale.sheets[origin.sheet as usize];
            let along = |axis: usize| {
                let (on, anchors, at) = (&self.axes[axis], request.anchors[axis], origin.at[axis]);
                if let Some(phase) = phase.filter(|_| anchors == [false; 2]) {
                    return phase.in_step((self.scale, sheet), (axis, on), start[axis], at);
                }
                let range = anchored(on, anchors, start[axis], sheet.starts[axis]);
                at.clamp(*range.start(), *range.end())
            };
            Origin { at: [along(0), along(1)], ..origin }
        };
        let is_confined = phase.is_some() || request.anchors.as_flattened().contains(&true);
        let allowed = |start: [i64; 2]| {
            let (layout, zones) = request.layout.zip(self.zones.as_ref())?;
            let middle = [0, 1].map(|axis| start[axis] + self.axes[axis].side / 2);
            let biome = layout.at(middle, self.axes.map(|axis| axis.cells));
            Some((biome, zones)).filter(|_| !zones.patches[usize::from(biome)].is_empty())
        };
        let sketched = |start: [i64; 2]| {
            let middle = [0, 1].map(|axis| {
                let Axis { cells, side, .. } = self.axes[axis];
                scaled(
                    (2 * start[axis] + side).rem_euclid(2 * cells),
                    request.size[axis],
                    2 * cells,
                )
            });
            Some(&self.lacks.0[usize::from((request.sketch?.paint_at)(middle)?)][..])
        };
        let matching = Matching {
            sketched: request.sketch.map(|_| (&sketched as _, self.lacks.1 / 255.0)),
            zone: &allowed,
            rounds: self.rounds,
            draws: self.draws,
            quota: self.quota.as_ref().map(|(lot_side, quota)| {
                quota.get_or_init(|| {
                    Quota::new(self.scale, &pyramid.samples, request.favour, *lot_side)
                })
            }),
            price: self.price,
            confine: is_confined.then_some(&confine),
        };
        let pulls = self.pulls(pyramid, request, &canvas);
        improve(&matching, &mut canvas, &free, &pulls, random);
        let patches =
            free[1].clone().flat_map(|row| free[0].clone().map(move |column| [column, row]));
        patches.map(|patch| self.scale.number(canvas.origins[canvas.index(patch)]) as u32).collect()
    }

    /// The hints under each cell of a canvas, averaged.
    fn pulls(&self, pyramid: &Pyramid, request: &Request, canvas: &Canvas) -> Vec<Pull> {
        let Some(hints) = request.hints else { return Vec::new() };
        let [columns, rows] = [0, 1].map(|axis| {
            let (cells, full) = (self.axes[axis].cells, pyramid.extent(request, axis));
            let under = |cell: i64| {
                let cell = (canvas.corner[axis] + cell).rem_euclid(cells);
                scaled(cell, full, cells)..scaled(cell + 1, full, cells)
            };
            (0..canvas.size[axis] as i64).map(under).collect::<Vec<_>>()
        });
        let mut pulls = Vec::new();
        for (cell, [across, down]) in boxes(&[columns, rows]).into_iter().enumerate() {
            let (mut sums, mut total) = ([0.0; MAX_CHANNELS], 0.0);
            let places = down.clone().flat_map(|y| across.clone().map(move |x| [x, y]));
            for hint in places
                .filter(|&[x, y]| x < request.size[0] && y < request.size[1])
                .filter_map(hints)
            {
                total += 1.0;
                sums.iter_mut().zip(hint).for_each(|(sum, vector)| *sum += f32::from(vector));
            }
            if total > 0.0 {
                let strength = total / count(&[across, down]) as f32;
                pulls.push(Pull { cell, vector: sums.map(|sum| (sum / total) as u8), strength });
            }
        }
        pulls
    }
}

/// The starts in a sheet that keep a patch as far from an anchored edge as it is in the output, give
/// or take the difference of their sizes. Only a patch at the edge comes from the edge.
fn anchored(axis: &Axis, anchors: [bool; 2], start: i64, starts: usize) -> RangeInclusive<i32> {
    let (last, far) = (starts as i64 - 1, axis.cells - axis.side - start);
    let (from_near, from_far) = (start, last - far);
    let (low, high) = match anchors {
        [false, false] => (0, last),
        _ if start < 0 || far < 0 => (0, last),
        [true, _] if start == 0 => (0, 0),
        [_, true] if far == 0 => (last, last),
        [true, false] => (from_far.min(from_near).max(1), from_near),
        [false, true] => (from_far, from_near.max(from_far).min(last - 1)),
        [true, true] => (from_far.min(from_near).max(1), from_near.max(from_far).min(last - 1)),
    };
    let low = low.clamp(0, last);
    low as i32..=high.clamp(low, last) as i32
}

impl Choices {
    fn gather(patches: Ranges, blocks: Vec<(Ranges, Arc<[u32]>)>) -> Self {
        let width = patches[0].end - patches[0].start;
        let mut numbers = vec![0; count(&patches)];
        for (block, chosen) in blocks {
            let rows = chosen.chunks((block[0].end - block[0].start) as usize);
            for (row, chosen) in block[1].clone().zip(rows) {
                let first = (row - patches[1].start) * width + block[0].start - patches[0].start;
                numbers[first as usize..][..chosen.len()].copy_from_slice(chosen);
            }
        }
        Self { patches, numbers }
    }
}

fn count(ranges: &Ranges) -> usize {
    ranges.iter().map(|range| (range.end - range.start) as usize).product()
}

fn hull(spans: &[Vec<Range<i64>>; 2]) -> Ranges {
    spans.each_ref().map(|spans| spans[0].start..spans[spans.len() - 1].end)
}

/// Every column with every row, row by row.
fn boxes([columns, rows]: &[Vec<Range<i64>>; 2]) -> Vec<Ranges> {
    rows.iter()
        .flat_map(|row| columns.iter().map(move |column| [column.clone(), row.clone()]))
        .collect()
}

fn each<R: Send>(
    request: &Request,
    jobs: &[Ranges],
    work: impl Fn(&Ranges) -> R + Sync,
) -> Result<Vec<R>, Error> {
    let run = |job| request.monitor.note(0).map(|()| work(job));
    if jobs.len() > 1 && request.monitor.allows_threads() {
        jobs.par_iter().map(run).collect()
    } else {
        jobs.iter().map(run).collect()
    }
}
