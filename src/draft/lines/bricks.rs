//! Cuts straight courses into bricks at their joints.
//!
//! Patches would let a brick change its colour half way. So where the joints are plain to see, a wall
//! is laid from whole bricks instead. The comments speak of level courses; upright ones work alike.

use std::ops::Range;

use super::profile::Profile;
use super::{Course, Lines, MAX_STRETCH, stretch};
use crate::draft::samples::Samples;

/// The halves of a picture must agree this well on its lines. Wavy courses cannot be cut straight.
const MIN_AGREEMENT: f64 = 0.8;
/// A joint is nearer to the colour of the lines than this share of the course's usual distance from it.
const JOINT_DISTANCE: f32 = 0.5;
/// With fewer bricks in all, or fewer that suit some course, a wall would repeat itself.
const MIN_BRICKS: usize = 8;
const MIN_CHOICES: usize = 3;
/// With fewer bricks from the courses that look like it, a course takes others too.
const ENOUGH_CHOICES: usize = 8;

#[derive(Debug)]
pub struct Bricks {
    pub all: Vec<Brick>,
    /// For each course of the first sample, the bricks that fit into it.
    pub suitable: Vec<Vec<usize>>,
    /// The distances from the samples' joints to the nearest in the course above, in rising order.
    pub bond: Vec<i64>,
}

/// A piece of a course, from the middle of one joint to the middle of the next.
#[derive(Debug)]
pub struct Brick {
    pub sample: usize,
    pub course: Course,
    pub start: i64,
    pub length: i64,
    /// The mean colour of the line above it, which tells the light on it.
    pub mortar: Vec<f32>,
}

impl Bricks {
    /// `lines` cross `axis`, and `wraps` says whether the samples wrap along the courses.
    pub fn find(samples: &Samples, lines: &Lines, axis: usize, wraps: bool) -> Option<Self> {
        // A height map is smooth, and would make wavy courses look straighter than they are.
        let colour =
            Profile::of_lined(&samples.planes[0], &samples.maps()[..1], axis, lines.wraps)?;
        (colour.agreement >= MIN_AGREEMENT).then_some(())?;
        let (mut all, mut bond) = (Vec::new(), Vec::new());
        for (sample, courses) in lines.courses.iter().enumerate() {
            let picture = Picture { samples, sample, axis };
            let mut above = Vec::new();
            let cut_off = usize::from(!lines.wraps);
            for &course in &courses[cut_off..courses.len() - cut_off] {
                let joints = picture.joints(course, wraps);
                let inner = joints
                    .iter()
                    .filter(|&joint| above.first() <= Some(joint) && Some(joint) <= above.last());
                bond.extend(inner.filter_map(|&joint| {
                    above.iter().map(|other: &i64| (joint - other).abs()).min()
                }));
                // A brick across the sample's edge is left out, because its halves may differ in colour.
                let ends = joints.windows(2).map(|pair| (pair[0], pair[1]));
                for (start, end) in
                    ends.filter(|&(start, end)| picture.is_shown(start..end, course))
                {
                    let mortar = picture.mean(start..end, course.start..course.start + 1);
                    all.push(Brick { sample, course, start, length: end - start, mortar });
                }
                above = joints;
            }
        }
        bond.sort_unstable();
        let suitable = Vec::from_iter((0..lines.courses[0].len()).map(|number| {
            let height = lines.courses[0][number].height;
            let those = |fits: &dyn Fn(&Brick) -> bool| {
                Vec::from_iter((0..all.len()).filter(|&brick| fits(&all[brick])))
            };
            let alike = those(&|brick| lines.alike(number, brick.sample).contains(&brick.course));
            // A whole brick brings its own joints, so one of about the right height will do too.
            let is_near = |brick: &Brick| stretch(height, brick.course.height) <= MAX_STRETCH;
            if alike.len() >= ENOUGH_CHOICES { alike } else { those(&is_near) }
        }));
        let has_choices = lines.whole().all(|number| suitable[number].len() >= MIN_CHOICES);
        (has_choices && all.len() >= MIN_BRICKS).then_some(Self { all, suitable, bond })
    }
}

/// A sample, turned so that its courses are level. It wraps both ways.
struct Picture<'a> {
    samples: &'a Samples,
    sample: usize,
    axis: usize,
}

impl Picture<'_> {
    fn size(&self) -> [i64; 2] {
        [1 - self.axis, self.axis].map(|axis| self.samples.planes[self.sample].size[axis] as i64)
    }

    fn cells(&self, columns: Range<i64>, rows: Range<i64>) -> impl Iterator<Item = usize> + Clone {
        let [width, height] = self.size();
        let steps = if self.axis == 1 { [1, width] } else { [height, 1] };
        let rows = rows.map(move |row| row.rem_euclid(height) * steps[1]);
        rows.flat_map(move |row| {
            columns.clone().map(move |column| (row + column % width * steps[0]) as usize)
        })
    }

    fn is_shown(&self, columns: Range<i64>, course: Course) -> bool {
        self.samples.substitutes[self.sample].is_empty()
            || !self
                .cells(columns, course.start..course.start + course.height)
                .any(|cell| self.samples.is_ignored(self.sample, cell))
    }

    /// The mean of each channel of the colour in a box, in standard deviations. The other maps are left
    /// out, because a normal map shows upright joints in other colours than level ones.
    fn mean(&self, columns: Range<i64>, rows: Range<i64>) -> Vec<f32> {
        let (planes, cells) =
            (&self.samples.planes[self.sample], Vec::from_iter(self.cells(columns, rows)));
        let colour = &self.samples.maps()[0];
        let unit = cells.len() as f32 * colour.variance.max(1.0).sqrt() as f32;
        let sum = |plane: &Vec<u16>| cells.iter().map(|&cell| f32::from(plane[cell])).sum::<f32>();
        planes.channels[colour.channels.clone()].iter().map(|plane| sum(plane) / unit).collect()
    }

    /// Returns the middles of the narrow runs of columns that look like the line above the course.
    fn joints(&self, course: Course, wraps: bool) -> Vec<i64> {
        let (width, rim) = (self.size()[0], course.height / 4);
        let mortar = self.mean(0..width, course.start..course.start + 1);
        let column =
            |x: i64| self.mean(x..x + 1, course.start + rim..course.start + course.height - rim);
        let distances = Vec::from_iter((0..width).map(|x| distance(&column(x), &mortar)));
        let mut sorted = distances.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        let is_joint = |x: i64| {
            distances[x.rem_euclid(width) as usize] < JOINT_DISTANCE * sorted[sorted.len() / 2]
        };
        let starts = (i64::from(!wraps)..width).filter(|&x| is_joint(x) && !is_joint(x - 1));
        let middle = |start: i64| {
            let end = (start..=start + course.height / 2)
                .find(|&x| !is_joint(x))
                .filter(|&end| wraps || end < width)?;
            Some((start + end) / 2)
        };
        let mut joints = Vec::from_iter(starts.filter_map(middle));
        // A joint with a light middle shows as two.
        joints.dedup_by(|next, last| *next - *last < course.height / 2);
        joints
    }
}

pub fn distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
}
