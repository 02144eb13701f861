//! Keeps courses of bricks, planks and grids unbroken across the whole output.
//!
//! No patch is large enough to hold a line level, so the lines come first. Each sample is cut into
//! *courses* at its lines, and the output is laid out as a row of such courses. A patch then comes
//! only from the same height within a similar course. Each axis is handled by itself.

mod bricks;
mod layout;
mod period;
mod profile;
mod wall;

pub use bricks::Bricks;
pub use layout::CourseLayout;
pub use period::period_of;
use profile::Profile;
pub use wall::Wall;

use super::projection::dot;
use super::samples::Samples;

/// One course can stand in for another that is up to this many times as high.
const MAX_STRETCH: f64 = 1.2;
/// Their profiles must also agree nearly as well as the halves of the picture do, or a faint line
/// within one would break off, and a crisp one would wobble.
const CORRELATION_SLACK: f64 = 0.05;
/// The halves of a picture agree this well on its lines only if those are real courses.
const CLEAR_AGREEMENT: f64 = 0.6;
/// The rows of a course at which profiles are compared.
const COMPARED_ROWS: i64 = 32;

/// The rows from one line to the next. The first and the last may reach past the sample's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Course {
    pub start: i64,
    pub height: i64,
}

/// The lines that cross one axis of the samples.
#[derive(Debug)]
pub struct Lines {
    /// Each sample's courses, in order.
    courses: Vec<Vec<Course>>,
    /// For each course of the first sample and for each sample, the courses that can stand in for
    /// it. Empty for a picture with a period, whose courses are all alike.
    alike: Vec<Vec<Vec<Course>>>,
    /// The first sample's length along the axis.
    length: i64,
    wraps: bool,
    /// How well the halves of the first sample agree on them, up to 1.
    agreement: f64,
}

impl Lines {
    /// Finds the lines across x and those across y. A sample that does not end on a whole period
    /// cannot wrap, so this may clear `wraps`.
    pub fn find(samples: &Samples, wraps: &mut [bool; 2]) -> [Option<Self>; 2] {
        let planes = &samples.planes[0];
        let difference = |a: usize, b: usize| -> f64 {
            let colours = planes.channels[samples.groups[0].channels.clone()].iter();
            colours.map(|plane| f64::from(plane[a].abs_diff(plane[b]))).map(|gap| gap * gap).sum()
        };
        let period =
            (samples.planes.len() == 1).then(|| period_of(planes.size, difference)).flatten();
        [0, 1].map(|axis| {
            let length = planes.size[axis] as i64;
            let Some(height) = period.map(|period| period[axis] as i64) else {
                return Self::from_profiles(samples, axis, wraps[axis]);
            };
            wraps[axis] &= length % height == 0;
            let lines =
                Vec::from_iter((0..length + i64::from(!wraps[axis])).step_by(height as usize));
            let courses = vec![cut(&lines, length, wraps[axis])];
            Some(Self { courses, alike: Vec::new(), length, wraps: wraps[axis], agreement: 1.0 })
        })
    }

    /// Every sample must have lines, or its patches could not continue those of the others.
    fn from_profiles(samples: &Samples, axis: usize, wraps: bool) -> Option<Self> {
        let (mut profiles, mut courses) = (Vec::new(), Vec::new());
        for planes in &samples.planes {
            let profile = Profile::of_lined(planes, samples.maps(), axis, wraps)?;
            let lines = Some(profile.lines()).filter(|lines| !lines.is_empty())?;
            courses.push(cut(&lines, planes.size[axis] as i64, wraps));
            profiles.push(profile);
        }
        let alike = courses[0].iter().map(|&course| {
            let others = profiles.iter().zip(&courses);
            others
                .map(|(profile, others)| stand_ins((&profiles[0], course), profile, others))
                .collect()
        });
        let length = samples.planes[0].size[axis] as i64;
        Some(Self {
            alike: alike.collect(),
            courses,
            length,
            wraps,
            agreement: profiles[0].agreement,
        })
    }

    /// Whether they are real courses, and not just stones that happen to lie in rows.
    pub fn are_clear(&self) -> bool {
        self.agreement >= CLEAR_AGREEMENT
    }

    /// The numbers of the first sample's courses that it shows whole.
    fn whole(&self) -> std::ops::Range<usize> {
        let cut_off = usize::from(!self.wraps);
        cut_off..self.courses[0].len() - cut_off
    }

    /// The mean height of a whole course. A lone line, such as a horizon, has none.
    pub fn spacing(&self) -> Option<f64> {
        let whole = &self.courses[0][self.whole()];
        let total: i64 = whole.iter().map(|course| course.height).sum();
        (total > 0).then(|| total as f64 / whole.len() as f64)
    }

    /// The courses of a sample that can stand in for the first sample's course with this number.
    fn alike(&self, number: usize, sample: usize) -> &[Course] {
        self.alike.get(number).map_or(&self.courses[sample], |alike| &alike[sample])
    }
}

/// Cuts a sample at its lines. A course that an edge cuts off is taken to be of the usual height.
fn cut(lines: &[i64], length: i64, wraps: bool) -> Vec<Course> {
    let between = lines.windows(2).map(|pair| Course { start: pair[0], height: pair[1] - pair[0] });
    let (mut courses, first, last) = (Vec::from_iter(between), lines[0], lines[lines.len() - 1]);
    if wraps {
        courses.push(Course { start: last, height: first + length - last });
        return courses;
    }
    let mut heights = Vec::from_iter(courses.iter().map(|course| course.height));
    heights.sort_unstable();
    let usual = heights.get(heights.len() / 2).copied().unwrap_or(length);
    courses.insert(0, Course { start: first - usual.max(first), height: usual.max(first) });
    courses.push(Course { start: last, height: usual.max(length - last) });
    courses
}

/// How many times as large the larger of two heights is.
fn stretch(a: i64, b: i64) -> f64 {
    a.max(b) as f64 / a.min(b) as f64
}

/// Picks those of `others` that are like `course`, or else the one that is nearest in height.
fn stand_ins(
    (own, course): (&Profile, Course),
    profile: &Profile,
    others: &[Course],
) -> Vec<Course> {
    let stretch = |other: &Course| stretch(course.height, other.height);
    let correlates = |other: &Course| {
        let mut sums = [0.0; 3];
        for part in 0..COMPARED_ROWS {
            let row = |it: &Course| {
                it.start + (2 * part * it.height + COMPARED_ROWS) / (2 * COMPARED_ROWS)
            };
            if let (Some(a), Some(b)) = (own.at(row(&course)), profile.at(row(other))) {
                sums = [sums[0] + dot(a, b), sums[1] + dot(a, a), sums[2] + dot(b, b)];
            }
        }
        sums[0] >= (2.0 * own.agreement - 1.0 - CORRELATION_SLACK) * (sums[1] * sums[2]).sqrt()
    };
    let is_alike = |other: &Course| stretch(other) <= MAX_STRETCH && correlates(other);
    let mut alike = Vec::from_iter(others.iter().copied().filter(is_alike));
    if alike.is_empty() {
        alike.extend(others.iter().min_by(|a, b| stretch(a).total_cmp(&stretch(b))));
    }
    alike
}
