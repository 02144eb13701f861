//! Draws laid stones. Each cell goes to the stone that it is deepest in, so two stones meet half way
//! across their gap or their overlap. Each is stretched so that its own outline falls on that line.

use multiversion::multiversion;

use super::paving::Paving;
use super::{Stone, mix, split};
use crate::draft::pass::Ranges;
use crate::draft::samples::{CellNumber, Samples};

/// A cell is stretched only if its depth is off by more than this many blocks.
const SLACK: f32 = 0.4;
/// An outline reaches about this many blocks into each stone.
const OUTLINE: f32 = 2.0;
/// When a stone is continued, a block that is this far away is as bad as one whose depth is off by 1.
const DEPTH_WEIGHT: f32 = 10.0;
/// The steps toward a stone's middle in search of the right depth.
const STEPS: usize = 3;

/// A laid stone as one piece of the output sees it.
#[derive(Clone, Copy)]
pub struct Visible<'a> {
    stone: &'a Stone,
    /// The cell of the output at which its box starts.
    corner: [i64; 2],
}

/// The depths of a cell in the stone that it goes to and in the next best, with their numbers.
struct Contest {
    depths: [Vec<f32>; 2],
    stones: [Vec<u32>; 2],
}

impl Paving<'_> {
    /// Lists the stones that reach into each piece. Those are squares of `side` cells, row by row.
    pub fn by_piece(&self, side: i64) -> Vec<Vec<Visible<'_>>> {
        let (size, extent) = (self.draft.request.size, self.draft.extent);
        let counts = size.map(|length| (length + side - 1) / side);
        let mut pieces = vec![Vec::new(); (counts[0] * counts[1]) as usize];
        for laid in &self.laid {
            let stone = &self.stones.stones[laid.stone];
            let [columns, rows] = [0, 1].map(|axis| {
                let length = (stone.size[axis] * self.stones.block) as i64;
                let turns = if self.wraps[axis] { length / extent[axis] + 2 } else { 0 };
                let starts = (-turns..=turns).map(|turn| laid.corner[axis] + turn * extent[axis]);
                let reached = |start: i64| {
                    start.max(0) / side..((start + length).min(size[axis]) + side - 1) / side
                };
                Vec::from_iter(
                    starts.flat_map(|start| reached(start).map(move |piece| (piece, start))),
                )
            });
            for (&(row, top), &(column, left)) in
                rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)))
            {
                pieces[(row * counts[0] + column) as usize]
                    .push(Visible { stone, corner: [left, top] });
            }
        }
        pieces
    }

    /// Returns the origins of a piece, row by row.
    pub fn draw(&self, piece: &Ranges, visible: &[Visible]) -> Vec<CellNumber> {
        let (samples, block) = (&self.draft.pyramid.samples, self.stones.block as f32);
        let Contest { depths, stones } = contest(piece, visible, self.stones.block);
        // Stones that lie as they do in the sample have the same shift, and need no stretching.
        let shifts = Vec::from_iter(visible.iter().map(|Visible { stone, corner }| {
            let size = samples.planes[stone.sample].size;
            (
                stone.sample,
                [0, 1].map(|axis| {
                    (stone.corner[axis] * block as i64 - corner[axis]).rem_euclid(size[axis] as i64)
                }),
            )
        }));
        let cells = piece[1].clone().flat_map(|y| piece[0].clone().map(move |x| [x, y]));
        let origin = |(index, cell): (usize, [i64; 2])| {
            let [first, second] = [0, 1].map(|rank| stones[rank][index] as usize);
            // The gaps that fillers leave are narrower than the margins of the stones around them.
            let Some(own) = visible.get(first) else { return self.cell(samples, 0, cell) };
            let depth = depths[0][index];
            let new_depth = (depth - depths[1][index].max(-2.0 * self.stones.radius)) / 2.0;
            let Visible { stone, corner } = *own;
            let deepest = stone.deepest();
            // The stone grows or shrinks evenly from its middle. A rival that is far away has no say.
            let scaled = new_depth * deepest / (deepest + new_depth - depth).max(1.0);
            let say = (2.0 + 2.0 * depths[1][index].max(-self.stones.radius) / self.stones.radius)
                .min(1.0);
            let wanted = mix(depth.max(0.0), scaled, say).min(deepest);
            let from =
                [0, 1].map(|axis| cell[axis] - corner[axis] + stone.corner[axis] * block as i64);
            let is_in_place =
                depth + depths[1][index] > -OUTLINE && shifts.get(second) == Some(&shifts[first]);
            if stone.is_cut {
                self.continued(samples, stone, from, new_depth)
            } else if is_in_place || (wanted - depth).abs() < SLACK {
                self.cell(samples, stone.sample, from)
            } else {
                let within =
                    [0, 1].map(|axis| ((cell[axis] - corner[axis]) as f32 + 0.5) / block - 0.5);
                let point = stone.toward_depth(within, wanted);
                let point = [0, 1]
                    .map(|axis| (point[axis] + stone.corner[axis] as f32 + 0.5) * block - 0.5);
                self.cell_at_point(samples, stone.sample, point, new_depth < OUTLINE)
            }
        };
        cells.enumerate().map(origin).collect()
    }

    /// Continues a stone past where it is cut off, as in a mirror. Of what the sample shows of it, this
    /// takes the block near the mirror image of `from` that lies about as deep as it should.
    fn continued(
        &self,
        samples: &Samples,
        stone: &Stone,
        from: [i64; 2],
        depth: f32,
    ) -> CellNumber {
        let (block, width) =
            (self.stones.block as i64, samples.planes[stone.sample].size[0] as i64);
        let nearest =
            i64::from(self.cell(samples, stone.sample, from) - samples.firsts[stone.sample]);
        let image = [2 * (nearest % width) - from[0], 2 * (nearest / width) - from[1]];
        let aim = [0, 1].map(|axis| image[axis].div_euclid(block) - stone.corner[axis]);
        let cost = |&[x, y]: &[u16; 2]| {
            let own = stone.depths[usize::from(y) * stone.size[0] + usize::from(x)];
            let miss = DEPTH_WEIGHT * (own.min(2.0 * OUTLINE) - depth.min(2.0 * OUTLINE));
            (i64::from(x) - aim[0]).pow(2) + (i64::from(y) - aim[1]).pow(2) + (miss * miss) as i64
        };
        let best = stone.blocks[..stone.shown].iter().copied().min_by_key(cost).unwrap_or_default();
        let at = [0, 1].map(|axis| {
            (stone.corner[axis] + i64::from(best[axis])) * block + image[axis].rem_euclid(block)
        });
        self.cell(samples, stone.sample, at)
    }

    #[inline]
    fn cell(&self, samples: &Samples, sample: usize, at: [i64; 2]) -> CellNumber {
        samples.cell_near(sample, at, self.stones.segments[sample].0.wraps)
    }

    /// Returns the cell nearest to a point. That would make an outline ragged, so there it is the cell
    /// nearby whose brightness is nearest to the point's.
    fn cell_at_point(
        &self,
        samples: &Samples,
        sample: usize,
        point: [f32; 2],
        is_outline: bool,
    ) -> CellNumber {
        let low = point.map(|at| (at + 1e4) as i64 - 10_000);
        let [right, down] = [0, 1].map(|axis| point[axis] - low[axis] as f32);
        let cell = |dx: i64, dy: i64| self.cell(samples, sample, [low[0] + dx, low[1] + dy]);
        let nearest = cell(i64::from(right > 0.5), i64::from(down > 0.5));
        if !is_outline {
            return nearest;
        }
        let green = |cell: CellNumber| {
            f32::from(samples.planes[sample].channels[1][(cell - samples.firsts[sample]) as usize])
        };
        let row = |dy: i64| mix(green(cell(0, dy)), green(cell(1, dy)), right);
        let wanted = mix(row(0), row(1), down);
        let around =
            (-1..3).flat_map(|dy| (-1..3).map(move |dx| (dx, dy))).map(|(dx, dy)| cell(dx, dy));
        std::iter::once(nearest)
            .chain(around)
            .min_by_key(|&cell| (green(cell) - wanted).abs() as u32)
            .unwrap_or(nearest)
    }
}

impl Stone {
    /// Moves a point along the line through the stone's middle until it has about the depth `wanted`.
    fn toward_depth(&self, mut point: [f32; 2], wanted: f32) -> [f32; 2] {
        let way = [0, 1].map(|axis| f32::from(self.middle[axis]) - point[axis]);
        let length = (way[0] * way[0] + way[1] * way[1]).sqrt().max(1.0);
        for _ in 0..STEPS {
            let step = (wanted - self.depth(point)) / length;
            point = [0, 1].map(|axis| point[axis] + way[axis] * step);
        }
        point
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn contest(piece: &Ranges, visible: &[Visible], block: usize) -> Contest {
    let [width, height] = piece.each_ref().map(|cells| (cells.end - cells.start) as usize);
    let mut depths = [(); 2].map(|()| vec![f32::MIN; width * height]);
    let mut stones = [(); 2].map(|()| vec![u32::MAX; width * height]);
    let ([best, next], [winners, rivals]) = (&mut depths, &mut stones);
    for (number, Visible { stone, corner }) in (0..).zip(visible) {
        let [columns, rows] = [0, 1].map(|axis| {
            piece[axis].start.max(corner[axis])
                ..piece[axis].end.min(corner[axis] + (stone.size[axis] * block) as i64)
        });
        let place = |axis: usize, cell: i64| {
            split(((cell - corner[axis]) as f32 + 0.5) / block as f32 - 0.5, stone.size[axis])
        };
        let (across, count) =
            (Vec::from_iter(columns.clone().map(|x| place(0, x))), columns.clone().count());
        // The two rows of blocks around a row of cells, each stretched to the cells' width.
        let (mut lines, mut line_top) = ([vec![0.0; count], vec![0.0; count]], usize::MAX);
        for y in rows.filter(|_| count > 0) {
            let (top, down) = place(1, y);
            if std::mem::replace(&mut line_top, top) != top {
                for (line, blocks) in
                    lines.iter_mut().zip(stone.depths[top * stone.size[0]..].chunks(stone.size[0]))
                {
                    line.iter_mut().zip(&across).for_each(|(depth, &(x, right))| {
                        *depth = mix(blocks[x], blocks[x + 1], right)
                    });
                }
            }
            let first =
                (y - piece[1].start) as usize * width + (columns.start - piece[0].start) as usize;
            let (best, next) = (&mut best[first..][..count], &mut next[first..][..count]);
            let (winners, rivals) = (&mut winners[first..][..count], &mut rivals[first..][..count]);
            let (above, below) = (&lines[0][..count], &lines[1][..count]);
            for x in 0..count {
                let depth = mix(above[x], below[x], down);
                let (loser, lost) =
                    if depth > best[x] { (winners[x], best[x]) } else { (number, depth) };
                (winners[x], best[x]) =
                    if depth > best[x] { (number, depth) } else { (winners[x], best[x]) };
                (rivals[x], next[x]) =
                    if lost > next[x] { (loser, lost) } else { (rivals[x], next[x]) };
            }
        }
    }
    Contest { depths, stones }
}
