//! Stretches a sample along one axis. A *walk* names a column of the sample for each column of the
//! output, or a row for each row. It runs from edge to edge, and jumps where little is cut.

use super::canvas::Canvas;
use super::source::{Sheet, places};
use crate::error::Error;
use crate::solver::{Monitor, Random};

/// The walks that are compared, and the loops that are compared for each one that a walk takes.
const WALKS: usize = 100;
const LOOPS: usize = 8;
/// For any jump, so that long loops are preferred.
const JUMP_COST: f32 = 10.0;
/// For each earlier use of a line, so that all parts of the sample recur.
const OVERUSE_COST: f32 = 6.0;
/// For each course cell that recurs at the commonest distance.
const REPETITION_COST: f32 = 4.0;
/// For each course cell that is lacking, since the emptiest walk would repeat least.
const LACK_COST: f32 = 4.0;
/// For each course cell near a jump that differs from what the sample has there.
const CONTEXT_COST: f32 = 0.1;
/// A loop is at least the length of the sample divided by this, or rivers would come in close pairs.
const MIN_LOOP_DIVISOR: usize = 5;
/// A jump is judged by this many lines on each side of it.
const CONTEXT: i32 = 3;

/// What it costs to put each line of a sample after each other.
pub struct Jumps {
    lines: usize,
    costs: Vec<f32>,
    /// For each two lines, the cells in which both show the same course.
    shared: Vec<f32>,
}

impl Jumps {
    pub fn new(
        canvas: &mut Canvas,
        is_course: &[bool],
        sheet: Sheet,
        axis: usize,
    ) -> Result<Self, Error> {
        let (lines, length) = (sheet.size[axis], sheet.size[1 - axis]);
        let origin =
            |line, along| sheet.nearest(if axis == 0 { [line, along] } else { [along, line] });
        let (source, mut costs, mut shared) = (canvas.source, Vec::new(), Vec::new());
        for from in 0..lines {
            for to in 0..lines {
                let cost = |along: i32| {
                    let [a, b, c, d] =
                        [(from, along), (to, along), (from, along + 1), (to, along + 1)]
                            .map(|(line, along)| origin(line, along));
                    let corner = if axis == 0 { [a, b, c, d] } else { [a, c, b, d] };
                    f32::from(canvas.between(a, axis, b) + canvas.corner(corner))
                };
                costs.push((0..length).map(cost).sum());
                let is_shared = |&along: &i32| {
                    let [a, b] = [from, to].map(|line| source.state(origin(line, along)));
                    a == b && is_course[usize::from(a)]
                };
                shared.push((0..length).filter(is_shared).count() as f32);
            }
            canvas.request.monitor.note((lines * length) as u64)?;
        }
        // A jump into or out of a course that lies along the seam would change its width.
        let at = |a: i32, b: i32| (a.clamp(0, lines - 1) * lines + b.clamp(0, lines - 1)) as usize;
        let unlike = |a, b| shared[at(a, a)] + shared[at(b, b)] - 2.0 * shared[at(a, b)];
        for [from, to] in places([0; 2], [lines; 2]) {
            let unlike: f32 = (-CONTEXT..CONTEXT).map(|by| unlike(from + 1 + by, to + by)).sum();
            costs[at(from, to)] += CONTEXT_COST * unlike;
        }
        Ok(Self { lines: lines as usize, costs, shared })
    }

    /// Returns the best of a few random walks of this length.
    pub fn walk(
        &self,
        length: usize,
        wraps: bool,
        monitor: &dyn Monitor,
        random: &mut Random,
    ) -> Result<Vec<i32>, Error> {
        let mut best = (f32::MAX, Vec::new());
        for _ in 0..WALKS {
            let mut walk: Vec<usize> = (0..self.lines).collect();
            if wraps {
                let (start, end) = self.best_loop(&walk, self.lines - 1, random);
                walk = walk[start..end].to_vec();
            }
            while walk.len() < length {
                let (start, end) = self.best_loop(&walk, length - walk.len(), random);
                walk = [&walk[..end], &walk[start..]].concat();
                monitor.note((walk.len() + self.lines) as u64)?;
            }
            let cut = walk.len() - length;
            let cost = |&start: &usize| self.cost(walk[start - 1], walk[start + cut]);
            let starts =
                (0..8).map(|_| 1 + random.below(length - 1)).filter(|&start| start < length);
            let start = starts.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(length);
            walk.drain(start..start + cut);

            let next = walk.iter().skip(1).chain(walk.first().filter(|_| wraps));
            let seams: f32 = walk.iter().zip(next).map(|(&from, &to)| self.cost(from, to)).sum();
            let cost = seams
                + OVERUSE_COST * self.uses(&walk).iter().map(|uses| uses * uses / 2.0).sum::<f32>();
            let cost =
                cost + REPETITION_COST * self.repetition(&walk) + LACK_COST * self.lack(&walk);
            if cost < best.0 {
                best = (cost, walk);
            }
        }
        Ok(best.1.into_iter().map(|line| line as i32).collect())
    }

    fn cost(&self, from: usize, to: usize) -> f32 {
        self.costs[from * self.lines + to]
    }

    /// The course cells that recur at the one distance at which most do. Even spacing looks machine-made.
    fn repetition(&self, walk: &[usize]) -> f32 {
        let recurring = |shift: usize| {
            let pairs = walk.iter().zip(&walk[shift..]);
            let shared: f32 = pairs.map(|(&a, &b)| self.shared[a * self.lines + b]).sum();
            shared * walk.len() as f32 / (walk.len() - shift) as f32
        };
        (self.lines / MIN_LOOP_DIVISOR..=(walk.len() / 2).min(2 * self.lines))
            .map(recurring)
            .fold(0.0, f32::max)
    }

    /// How many course cells a walk has fewer than the sample would, at the same length.
    fn lack(&self, walk: &[usize]) -> f32 {
        let cells = |line: usize| self.shared[line * self.lines + line];
        let due = (0..self.lines).map(cells).sum::<f32>() * walk.len() as f32 / self.lines as f32;
        (due - walk.iter().map(|&line| cells(line)).sum::<f32>()).max(0.0)
    }

    fn uses(&self, walk: &[usize]) -> Vec<f32> {
        let mut uses = vec![0.0; self.lines];
        walk.iter().for_each(|&line| uses[line] += 1.0);
        uses
    }

    /// Picks a stretch of a walk that can follow itself, and whose lines have been used little.
    fn best_loop(&self, walk: &[usize], max_length: usize, random: &mut Random) -> (usize, usize) {
        let uses = self.uses(walk);
        let candidate = |_| {
            let length = self.lines / MIN_LOOP_DIVISOR
                + random.below(self.lines - self.lines / MIN_LOOP_DIVISOR);
            let length = length.clamp(1, max_length.min(walk.len()).max(1));
            let start = random.below(walk.len() - length + 1);
            let stretch = &walk[start..start + length];
            let overuse = OVERUSE_COST * stretch.iter().map(|&line| uses[line]).sum::<f32>();
            let cost = JUMP_COST + self.cost(stretch[length - 1], stretch[0]) + overuse;
            (cost / length as f32, (start, start + length))
        };
        (0..LOOPS).map(candidate).min_by(|a, b| a.0.total_cmp(&b.0)).map_or((0, 1), |best| best.1)
    }
}
