//! Chooses the stones of one output: those that its patches show most of, and then fillers for the gaps.

use super::{Stone, Stones};
use crate::draft::Draft;
use crate::draft::pass::{Choices, Pass};
use crate::error::Error;
use crate::solver::{Purpose, Random};

/// A stone is laid if no more than this share of it is taken already.
const MAX_OVERLAP: f32 = 0.3;
/// What a block counts as in that share if it is taken, and if the output must keep it as it is.
const TAKEN: u8 = 1;
const KEPT: u8 = 6;
/// A stone with less than this share of the typical area is laid only where the patches show it whole.
const CHIP: f32 = 0.2;
/// Gaps get a filler if a circle of these shares of the typical radius fits, the larger ones first.
/// The stones around any smaller gap stretch over it.
const GAPS: [f32; 3] = [0.8, 0.55, 0.35];
/// The stones that are tried for each gap.
const FILLER_TRIES: usize = 16;

/// A stone in the output, with the cell at which its box starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Laid {
    pub corner: [i64; 2],
    pub stone: usize,
}

pub struct Paving<'a> {
    pub(super) draft: &'a Draft<'a>,
    pub(super) stones: &'a Stones,
    pub(super) laid: Vec<Laid>,
    pub(super) wraps: [bool; 2],
    size: [i64; 2],
    /// For each block of the output: 0, `TAKEN` or `KEPT`.
    taken: Vec<u8>,
}

impl<'a> Paving<'a> {
    /// `last` is the pass at full scale, and `choices` are those of `chooser`, for the whole output.
    pub(in crate::draft) fn new(
        (draft, stones): (&'a Draft, &'a Stones),
        last: &Pass,
        (chooser, choices): (&Pass, &Choices),
    ) -> Result<Self, Error> {
        let request = draft.request;
        let size = draft.extent.map(|cells| (cells as usize).div_ceil(stones.block) as i64);
        let wraps = [0, 1].map(|axis| last.axes[axis].wraps || last.scale.wraps[axis]);
        let taken = vec![0; (size[0] * size[1]) as usize];
        let mut paving = Self { draft, stones, laid: Vec::new(), wraps, size, taken };
        if request.regrows {
            paving.lay_kept_stones();
        }
        for (share, laid) in paving.shown(last, (chooser, choices))? {
            let stone = &stones.stones[laid.stone];
            let is_wanted = share > 1.0 - MAX_OVERLAP || !stones.is_chip(stone);
            if is_wanted
                && !stone.is_cut
                && paving.overlap(laid) <= MAX_OVERLAP * stone.blocks.len() as f32
            {
                paving.lay(laid);
            }
            request.monitor.note(0)?;
        }
        let mut random = Random::new(request.seed, Purpose::Draft, usize::MAX, [0; 2]);
        GAPS.iter().try_for_each(|share| {
            paving.fill_gaps((share * stones.radius).ceil() as i64, &mut random)
        })?;
        Ok(paving)
    }

    /// Leaves each stone of the first sample in its place if the output keeps some of it.
    fn lay_kept_stones(&mut self) {
        let (block, hints) = (self.stones.block as i64, self.draft.request.hints);
        for (at, taken) in (0..).zip(&mut self.taken) {
            let is_kept = hints.is_some_and(|hint| {
                hint([at % self.size[0] * block, at / self.size[0] * block]).is_some()
            });
            *taken = KEPT * u8::from(is_kept);
        }
        for (number, stone) in
            self.stones.stones.iter().enumerate().filter(|(_, stone)| stone.sample == 0)
        {
            let laid = Laid { corner: stone.corner.map(|at| at * block), stone: number };
            if self.blocks(laid).any(|at| self.taken[at] == KEPT) {
                self.lay(laid);
            }
        }
    }

    /// Lists the stones that the patches show, with the share of each that they show, the largest first.
    fn shown(&self, last: &Pass, chosen: (&Pass, &Choices)) -> Result<Vec<(f32, Laid)>, Error> {
        let (stones, [across, down]) = (self.stones, &last.axes);
        let stride = down.cells as f32 / down.patches as f32;
        // About a dozen patches are asked for each stone.
        let every = ((stones.radius * stones.block as f32 / 2.0 / stride) as usize).max(1);
        let mut sightings = Vec::new();
        for row in (0..down.patches).step_by(every) {
            self.draft.request.monitor.note(0)?;
            let origins = last.inherit(chosen, &[0..across.patches, row..row + 1]);
            for (column, origin) in (0..).zip(origins).step_by(every) {
                let (start, half) =
                    ([across.start(column), down.start(row)], [across.side / 2, down.side / 2]);
                let middle = [0, 1].map(|axis| i64::from(origin.at[axis]) + half[axis]);
                let found = stones.at(&self.draft.pyramid.samples, origin.sheet as usize, middle);
                sightings.extend(found.map(|(stone, within)| {
                    let corner = [0, 1].map(|axis| start[axis] + half[axis] - within[axis]);
                    Laid { corner: [0, 1].map(|axis| self.folded(axis, corner[axis])), stone }
                }));
            }
        }
        sightings.sort_unstable();
        let side = every as f32 * stride / stones.block as f32;
        let share = |same: &[Laid]| {
            same.len() as f32 * side * side / stones.stones[same[0].stone].blocks.len() as f32
        };
        let mut shown =
            Vec::from_iter(sightings.chunk_by(|a, b| a == b).map(|same| (share(same), same[0])));
        shown.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(shown)
    }

    /// Lays the best of a few stones wherever the blocks within `reach` of a place are free.
    fn fill_gaps(&mut self, reach: i64, random: &mut Random) -> Result<(), Error> {
        let (stones, slant) = (self.stones, reach * 7 / 10);
        let fits = |&number: &usize| {
            !stones.stones[number].is_cut && !stones.is_chip(&stones.stones[number])
        };
        let fillers = Vec::from_iter((0..stones.stones.len()).filter(fits));
        let ring = [
            [reach, 0],
            [0, reach],
            [slant, slant],
            [slant, -slant],
            [reach / 2, 0],
            [0, reach / 2],
            [0, 0],
        ];
        for y in 0..self.size[1] {
            self.draft.request.monitor.note(0)?;
            for x in 0..self.size[0] {
                let is_free = |[dx, dy]: [i64; 2]| {
                    self.index([x + dx, y + dy]).is_none_or(|at| self.taken[at] == 0)
                };
                if !is_free([0, 0])
                    || !ring.iter().all(|&[dx, dy]| is_free([dx, dy]) && is_free([-dx, -dy]))
                {
                    continue;
                }
                let tries = (0..FILLER_TRIES).map(|_| {
                    let stone = fillers[random.below(fillers.len())];
                    let Stone { middle, blocks, .. } = &stones.stones[stone];
                    let corner = [x - i64::from(middle[0]), y - i64::from(middle[1])]
                        .map(|at| at * stones.block as i64);
                    let laid = Laid { corner, stone };
                    (blocks.len() as f32 - self.overlap(laid) / MAX_OVERLAP, laid)
                });
                tries.max_by(|a, b| a.0.total_cmp(&b.0)).inspect(|&(_, laid)| self.lay(laid));
            }
        }
        Ok(())
    }

    fn lay(&mut self, laid: Laid) {
        for at in Vec::from_iter(self.blocks(laid)) {
            self.taken[at] = self.taken[at].max(TAKEN);
        }
        self.laid.push(laid);
    }

    fn overlap(&self, laid: Laid) -> f32 {
        self.blocks(laid).map(|at| u32::from(self.taken[at])).sum::<u32>() as f32
    }

    /// The blocks of the output that a stone covers.
    fn blocks(&self, laid: Laid) -> impl Iterator<Item = usize> {
        let block = self.stones.block as i64;
        let [left, top] = laid.corner.map(|at| (at + block / 2).div_euclid(block));
        let blocks = self.stones.stones[laid.stone].blocks.iter();
        blocks.filter_map(move |&[x, y]| self.index([left + i64::from(x), top + i64::from(y)]))
    }

    fn folded(&self, axis: usize, cell: i64) -> i64 {
        if self.wraps[axis] { cell.rem_euclid(self.draft.extent[axis]) } else { cell }
    }

    #[inline]
    fn index(&self, at: [i64; 2]) -> Option<usize> {
        super::index(at, self.size, self.wraps)
    }
}

impl Stones {
    fn is_chip(&self, stone: &Stone) -> bool {
        (stone.blocks.len() as f32) < CHIP * std::f32::consts::PI * self.radius * self.radius
    }
}
