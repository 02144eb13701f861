//! One pass over the patches of one scale, a block at a time.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Draft;
use super::axis::{Axis, scaled};
use super::canvas::Canvas;
use super::confinement::Confinement;
use super::hints::{Pull, pulls};
use super::layout::Zones;
use super::matching::{FreePatch, Matching, improve};
use super::quota::Quota;
use super::scale::{Origin, Scale};
use crate::solver::Random;

/// The joints of a course that is more patches high than this were settled at a coarser scale.
const MAX_SPAN: usize = 8;
/// A patch over a regrown part may stay where it was if this share of its cells are kept.
const MIN_KEPT_SHARE: f32 = 0.3;

/// A box of patches or of cells.
pub type Ranges = [Range<i64>; 2];

pub struct Pass<'a> {
    pub scale: &'a Scale,
    pub axes: [Axis; 2],
    /// How far the borders of its blocks are moved, so that the next pass can repair them.
    pub eighths: i64,
    /// Added to a patch's fine position when it looks for its parent. Without it the same rounding at
    /// each scale would gather seams at the edge of an output that wraps.
    pub dither: [i64; 2],
    /// Whether the patches that overlap the block above or to the left stay as they are. Otherwise both
    /// sides of a border change at once, which leaves a seam for a later pass.
    pub holds_rims: bool,
    /// How often each patch is matched.
    pub rounds: usize,
    /// The random candidates for each patch.
    pub draws: usize,
    /// How hard the quota presses.
    pub price: f32,
    /// The side of a bin, and the quota, which is worked out only if some block needs it.
    pub quota: Option<(usize, OnceLock<Quota>)>,
    pub zones: Option<Zones>,
    /// For each paint of the sketch, how much each patch lacks of it.
    pub lacks: Vec<Vec<u8>>,
    /// What a patch costs that has none of what is sketched.
    pub sketch_cost: f32,
}

/// The patches that a pass chose for a box of the output, by their numbers.
pub struct Choices {
    patches: Ranges,
    numbers: Vec<u32>,
}

impl Pass<'_> {
    /// Names a block, in whichever turn of a wrapping axis it lies.
    pub fn place(&self, block: &Ranges) -> [i64; 2] {
        [0, 1].map(|axis| self.axes[axis].within_turn(block[axis].start))
    }

    /// Returns `patches` and all that overlap them.
    pub fn around(&self, patches: &Ranges) -> Ranges {
        [0, 1].map(|axis| self.axes[axis].patches_over(self.axes[axis].cells_under(&patches[axis])))
    }

    /// Returns the patch of the pass before that lies nearest to one of this pass.
    pub fn parent(&self, before: &Self, axis: usize, patch: i64) -> i64 {
        match std::ptr::eq(self.scale, before.scale) {
            true => patch,
            false => before.axes[axis]
                .nearest(self.axes[axis].middle_on(patch, &before.axes[axis]) + self.dither[axis]),
        }
    }

    /// Returns origins for `patches`, row by row, that show what the pass before showed.
    ///
    /// What is scaled up is the place in the output at which a parent's sheet has its corner. Patches
    /// that continued each other share that place, so they still continue each other exactly.
    pub fn inherit(&self, (before, choices): (&Self, &Choices), patches: &Ranges) -> Vec<Origin> {
        let [columns, rows] = [0, 1].map(|axis| {
            let (own, other) = (&self.axes[axis], &before.axes[axis]);
            let lineage = |patch: i64| {
                let parent = self.parent(before, axis, patch);
                let index = other.within_turn(parent - choices.patches[axis].start) as usize;
                // The parent's start at this scale, as a whole number and what is left of it.
                let whole = scaled(other.start(parent), own.cells, other.cells);
                let exact = i128::from(other.start(parent)) * i128::from(own.cells);
                let rest = exact.rem_euclid(other.cells.into()) as i64;
                (index, own.start(patch) - whole, rest + other.cells / 2)
            };
            patches[axis].clone().map(lineage).collect::<Vec<_>>()
        });
        let start = |axis: usize, (_, beyond, rest): (usize, i64, i64), parent: Origin| {
            let (own, other) = (self.axes[axis].cells, before.axes[axis].cells);
            (beyond - (rest - i64::from(parent.at[axis]) * own).div_euclid(other)) as i32
        };
        let width = (choices.patches[0].end - choices.patches[0].start) as usize;
        let mut origins = Vec::with_capacity(columns.len() * rows.len());
        for &row in &rows {
            for &column in &columns {
                let parent =
                    before.scale.origin(choices.numbers[row.0 * width + column.0] as usize);
                let at = [start(0, column, parent), start(1, row, parent)];
                origins.push(self.scale.moved(Origin { at: [0; 2], ..parent }, at));
            }
        }
        origins
    }

    /// Chooses the patches of a block, starting from those of the pass before.
    pub fn improve(
        &self,
        draft: &Draft,
        before: (&Self, &Choices),
        block: &Ranges,
        random: &mut Random,
    ) -> Arc<[u32]> {
        let around = self.around(block);
        let confinement = Confinement::new(draft, self.scale, &self.axes, &around);
        let mut origins = self.inherit(before, &around);
        let width = (around[0].end - around[0].start) as usize;
        for (row, origins) in origins.chunks_exact_mut(width).enumerate() {
            for (column, origin) in origins.iter_mut().enumerate() {
                *origin = confinement.apply([column, row], *origin);
            }
        }
        let mut canvas = Canvas::new(self.scale, &self.axes, &around, origins);
        let [columns, rows] = [0, 1].map(|axis| {
            let from = around[axis].start;
            (block[axis].start - from) as usize..(block[axis].end - from) as usize
        });
        let places =
            Vec::from_iter(rows.flat_map(|row| columns.clone().map(move |column| [column, row])));
        let is_free = |place: &&[usize; 2]| {
            let is_past_rim = |axis: usize| {
                let (starts, first) =
                    (&canvas.starts[axis], block[axis].start - around[axis].start);
                first == 0
                    || starts[place[axis]] >= starts[first as usize - 1] + self.scale.side[axis]
            };
            !self.holds_rims || (is_past_rim(0) && is_past_rim(1))
        };
        let mut free = Vec::from_iter(
            places.iter().filter(is_free).map(|&place| self.free_patch(draft, &canvas, place)),
        );
        let pulls = pulls(draft, &self.axes, &canvas);
        if draft.request.regrows {
            hold_kept_patches(&mut canvas, &pulls, &mut free);
        }
        let request = draft.request;
        let quota = self.quota.as_ref().map(|(bin_side, quota)| {
            quota.get_or_init(|| Quota::new(self.scale, request.states, request.favour, *bin_side))
        });
        let spans = self.spans(draft, &canvas, &free);
        let (rounds, draws, price) = (self.rounds, self.draws, self.price);
        let avoids_echoes =
            draft.pyramid.samples.are_pictures() && quota.is_some() && request.hints.is_none();
        let matching = Matching {
            rounds,
            draws,
            quota,
            price,
            avoids_echoes,
            confinement: &confinement,
            spans: &spans,
        };
        improve(&matching, &mut canvas, &mut free, &pulls, random);
        places.into_iter().map(|place| self.scale.number(canvas.origin(place)) as u32).collect()
    }

    /// Groups the free patches into runs that each span one course. A grid has none.
    fn spans(&self, draft: &Draft, canvas: &Canvas, free: &[FreePatch]) -> Vec<Vec<[usize; 2]>> {
        let (axis, courses) = match &draft.courses {
            [Some(courses), None] => (0, courses),
            [None, Some(courses)] => (1, courses),
            _ => return Vec::new(),
        };
        let course_of = Vec::from_iter(canvas.starts[axis].iter().map(|&start| {
            courses.course_at(draft.middle(
                axis,
                &self.axes[axis],
                canvas.corner[axis] + start as i64,
            ))
        }));
        let mut places = Vec::from_iter(free.iter().map(|patch| patch.place));
        places.sort_unstable_by_key(|place| (place[1 - axis], place[axis]));
        let spans = places.chunk_by(|a, b| {
            a[1 - axis] == b[1 - axis]
                && a[axis] + 1 == b[axis]
                && course_of[a[axis]] == course_of[b[axis]]
        });
        spans.filter(|span| (2..=MAX_SPAN).contains(&span.len())).map(<[_]>::to_vec).collect()
    }

    /// Looks up what the layout and the sketch ask of a patch.
    fn free_patch(&self, draft: &Draft, canvas: &Canvas, place: [usize; 2]) -> FreePatch<'_> {
        let request = draft.request;
        let start =
            [0, 1].map(|axis| canvas.corner[axis] + canvas.starts[axis][place[axis]] as i64);
        let biome = request.layout.zip(self.zones.as_ref()).and_then(|(layout, zones)| {
            let middle = [0, 1].map(|axis| start[axis] + self.axes[axis].side / 2);
            let biome = layout.at(middle, self.axes.map(|axis| axis.cells));
            Some((biome, zones)).filter(|_| !zones.patches[usize::from(biome)].is_empty())
        });
        let paint = request.sketch.and_then(|sketch| {
            (sketch.paint_at)([0, 1].map(|axis| {
                let Axis { cells, side, .. } = self.axes[axis];
                scaled(
                    (2 * start[axis] + side).rem_euclid(2 * cells),
                    request.size[axis],
                    2 * cells,
                )
            }))
        });
        let sketched =
            paint.map(|paint| (&self.lacks[usize::from(paint)][..], self.sketch_cost / 255.0));
        FreePatch { place, biome, sketched, barred: None }
    }
}

/// When a part of the first sample is regrown, a patch over kept cells alone is that sample's own.
/// A patch over the part must be another, unless it also holds on to enough kept cells.
fn hold_kept_patches(canvas: &mut Canvas, pulls: &[Pull], free: &mut Vec<FreePatch>) {
    let scale = canvas.scale;
    let mut kept = vec![0.0; canvas.counts.len()];
    pulls.iter().for_each(|pull| kept[pull.cell] = pull.strength);
    free.retain_mut(|patch| {
        let rows =
            (0..scale.side[1]).map(|y| &kept[canvas.cell(patch.place, y)..][..scale.side[0]]);
        let share = rows.flatten().sum::<f32>() / (scale.side[0] * scale.side[1]) as f32;
        let start = [0, 1].map(|axis| {
            let start = canvas.corner[axis] + canvas.starts[axis][patch.place[axis]] as i64;
            start.rem_euclid(scale.sheets[0].size[axis] as i64) as i32
        });
        let own = scale.moved(Origin::default(), start);
        // A patch across the seam of a sample that does not wrap has no place of its own.
        let is_held = share >= 1.0 && own.at == start;
        if is_held {
            canvas.replace(patch.place, own);
        }
        patch.barred = Some(own).filter(|_| share < MIN_KEPT_SHARE);
        !is_held
    });
}

impl Choices {
    pub fn gather(patches: Ranges, blocks: Vec<(Ranges, Arc<[u32]>)>) -> Self {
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

pub fn count(ranges: &Ranges) -> usize {
    ranges.iter().map(|range| (range.end - range.start) as usize).product()
}
