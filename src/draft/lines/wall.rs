//! Lays whole bricks along the courses of one output, in the samples' bond.

use super::bricks::{Bricks, distance};
use super::{Course, CourseLayout};
use crate::draft::Draft;
use crate::draft::pass::Ranges;
use crate::draft::samples::{CellNumber, Samples};
use crate::error::Error;
use crate::solver::{Purpose, Random};

/// The tries at each course, and the bricks that are tried for each place in it.
const COURSE_TRIES: usize = 12;
const BRICK_TRIES: usize = 4;
/// A course must have room for this many average bricks, or they would be stretched too much.
const MIN_BRICKS: i64 = 2;
/// What a brick costs for each time that it was used more than the least used one. A joint that is a
/// course's height out of bond costs 1, and so does a step of one standard deviation in the mortar.
const USE_COST: f32 = 0.15;

pub struct Wall<'a> {
    samples: &'a Samples,
    bricks: &'a Bricks,
    /// The axis that the courses cross.
    axis: usize,
    /// The length of a course.
    width: i64,
    /// Each course's rows, and its bricks with their starts. The last reaches around to the first.
    courses: Vec<(Course, Vec<(i64, usize)>)>,
}

impl<'a> Wall<'a> {
    /// Returns `None` if the samples have no bricks, or the output is too small for them.
    pub(in crate::draft) fn lay(draft: &'a Draft) -> Result<Option<Self>, Error> {
        let Some((axis, bricks)) = &draft.pyramid.bricks else { return Ok(None) };
        let (width, mean) = (
            draft.extent[1 - axis],
            bricks.all.iter().map(|it| it.length).sum::<i64>() / bricks.all.len() as i64,
        );
        let Some(CourseLayout { courses, .. }) =
            draft.courses[*axis].as_ref().filter(|_| width >= MIN_BRICKS * mean)
        else {
            return Ok(None);
        };
        let mut wall = Self {
            samples: &draft.pyramid.samples,
            bricks,
            axis: *axis,
            width,
            courses: Vec::new(),
        };
        let (mut random, mut uses) = (
            Random::new(draft.request.seed, Purpose::Draft, usize::MAX, [0; 2]),
            vec![0.0; bricks.all.len()],
        );
        // A whole number of average bricks should fit.
        let stretch = width as f32 / ((width + mean / 2) / mean * mean) as f32;
        for (index, &(course, number)) in courses.iter().enumerate() {
            draft.request.monitor.note(0)?;
            let tries = (0..COURSE_TRIES).map(|_| {
                wall.try_course(&bricks.suitable[number], stretch, uses.clone(), &mut random)
            });
            let cost = |laid: &Vec<(i64, usize)>| {
                let below = wall.courses.first().filter(|_| index + 1 == courses.len());
                let beside = wall.courses.last().into_iter().chain(below);
                beside
                    .flat_map(|(_, other)| laid.iter().map(|&(start, _)| wall.misfit(start, other)))
                    .sum::<f32>()
                    / laid.len() as f32
            };
            let best = tries
                .map(|laid| (cost(&laid), laid))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap_or_default()
                .1;
            best.iter().for_each(|&(_, brick)| uses[brick] += USE_COST);
            wall.courses.push((course, best));
        }
        Ok(Some(wall))
    }

    /// Lays one course from a random start, and then stretches it to close.
    fn try_course(
        &self,
        suitable: &[usize],
        stretch: f32,
        mut uses: Vec<f32>,
        random: &mut Random,
    ) -> Vec<(i64, usize)> {
        let (all, first) = (&self.bricks.all, random.below(self.width as usize) as i64);
        let (mut laid, mut total) = (Vec::<(i64, usize)>::new(), 0);
        loop {
            let length = |brick: usize| (all[brick].length as f32 * stretch).round() as i64;
            let cost = |brick: usize| {
                let bond = self
                    .courses
                    .last()
                    .map_or(0.0, |(_, above)| self.misfit(first + total + length(brick), above));
                let light = laid.last().map_or(0.0, |&(_, last)| {
                    distance(&all[last].mortar, &all[brick].mortar) + f32::from(last == brick)
                });
                bond / all[brick].course.height as f32 + light + uses[brick]
            };
            let tries = (0..BRICK_TRIES).map(|_| suitable[random.below(suitable.len())]);
            let brick = tries.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or_default();
            if total > 0 && total + length(brick) / 2 >= self.width {
                break;
            }
            laid.push((total, brick));
            (total, uses[brick]) = (total + length(brick), uses[brick] + USE_COST);
        }
        laid.iter_mut()
            .for_each(|(start, _)| *start = (first + *start * self.width / total) % self.width);
        laid.sort_unstable();
        laid
    }

    /// By how many cells a joint's distance from those of the next course misses any that the samples show.
    fn misfit(&self, joint: i64, other: &[(i64, usize)]) -> f32 {
        let (start, end, _) = self.brick_at(other, joint.rem_euclid(self.width));
        let (joint, bond) = (joint.rem_euclid(self.width), &self.bricks.bond);
        let gap = (joint - start).min(end - joint);
        let next = bond.partition_point(|&shown| shown < gap);
        bond[next.saturating_sub(1)..bond.len().min(next + 1)]
            .iter()
            .map(|shown| (shown - gap).abs())
            .min()
            .unwrap_or(0) as f32
    }

    /// Returns the start, the end and the number of the brick over a column.
    fn brick_at(&self, laid: &[(i64, usize)], column: i64) -> (i64, i64, usize) {
        let (next, last) =
            (laid.partition_point(|&(start, _)| start <= column), laid[laid.len() - 1]);
        let (start, brick) =
            next.checked_sub(1).map_or((last.0 - self.width, last.1), |own| laid[own]);
        (start, laid.get(next).map_or(laid[0].0 + self.width, |next| next.0), brick)
    }

    /// Returns the origins of a piece, row by row.
    pub fn draw(&self, piece: &Ranges) -> Vec<CellNumber> {
        let (first, last) = (self.courses[0].0, self.courses[self.courses.len() - 1].0);
        let (columns, rows) = (piece[1 - self.axis].clone(), piece[self.axis].clone());
        let width = (piece[0].end - piece[0].start) as usize;
        let steps = if self.axis == 1 { [1, width] } else { [width, 1] };
        let mut origins = vec![0; columns.clone().count() * rows.clone().count()];
        for (y, row) in rows.enumerate() {
            let row = first.start
                + (row - first.start).rem_euclid(last.start + last.height - first.start);
            let (course, laid) =
                &self.courses[self.courses.partition_point(|(course, _)| course.start <= row) - 1];
            let mut over = (0, 0, 0);
            for (x, column) in columns.clone().enumerate() {
                over = if column < over.1 { over } else { self.brick_at(laid, column) };
                let (start, end, brick) = (over.0, over.1, &self.bricks.all[over.2]);
                let mut at = [0; 2];
                at[1 - self.axis] =
                    brick.start + resized(column - start, [end - start, brick.length]);
                at[self.axis] = brick.course.start
                    + resized(row - course.start, [course.height, brick.course.height]);
                origins[x * steps[0] + y * steps[1]] =
                    self.samples.cell_near(brick.sample, at, [true; 2]);
            }
        }
        origins
    }
}

/// Maps a place in a length `to` cells long to one in `from` cells. Both ends keep their scale, so that
/// joints keep their width. The rest is stretched evenly, since a cut would show in a rough brick.
#[inline]
fn resized(at: i64, [to, from]: [i64; 2]) -> i64 {
    let end = to.min(from) / 5;
    match at {
        _ if at < end => at,
        _ if at >= to - end => at + from - to,
        _ => end + (2 * (at - end) + 1) * (from - 2 * end) / (2 * (to - 2 * end)),
    }
}
