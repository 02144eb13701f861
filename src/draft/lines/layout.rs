//! Lays out the courses of one output, and tells each patch where it may come from.
//!
//! The layout does not depend on the seed, so variations and later edits keep the same lines.

use super::profile::row_means;
use super::{Course, Lines, MAX_STRETCH};
use crate::draft::axis::{FINE, scaled};
use crate::draft::planes::scattered;
use crate::draft::scale::Scale;
use crate::draft::{ENDLESS, Pyramid, Request, SEAM_MARGIN};

/// The cells of an output that are asked for a hint, when the layout is moved to suit the hints.
const ASKED_CELLS: usize = 1 << 15;
/// The most hints that are compared with a picture's period at every shift of it.
const MAX_PERIOD_HINTS: usize = 256;

/// The courses along one axis of a draft. After the last comes the first again.
pub struct CourseLayout<'a> {
    lines: &'a Lines,
    /// Each with the number of the first sample's course that it copies.
    pub(super) courses: Vec<(Course, usize)>,
    /// Added to a row of the output to give its row among the courses.
    shift: i64,
}

impl<'a> CourseLayout<'a> {
    /// Lays out both axes. An anchored axis follows the samples' edges instead.
    pub fn both(pyramid: &'a Pyramid, request: &Request) -> [Option<Self>; 2] {
        let mut layouts = [0, 1].map(|axis| {
            let lines =
                pyramid.lines[axis].as_ref().filter(|_| request.anchors[axis] == [false; 2])?;
            let (size, wraps) = (request.size[axis], request.wraps[axis]);
            let courses = match request.regrows {
                true => lines.in_place(wraps),
                false => lines.spacing().map(|_| lines.repeated(size, wraps)),
            };
            Some(Self { lines, courses: courses?, shift: 0 })
        });
        if !request.regrows {
            shift_to_hints(&mut layouts, pyramid, request);
        }
        layouts
    }

    /// The rows of all courses together.
    pub fn length(&self) -> i64 {
        self.courses.iter().map(|(course, _)| course.height).sum()
    }

    /// Returns the number of the course to copy at a fine position, and the position in any stand-in.
    fn locate(&self, fine: i64) -> (usize, impl Fn(&Course) -> i64) {
        let first = self.courses[0].0.start * FINE;
        let fine = first + (fine + self.shift * FINE - first).rem_euclid(self.length() * FINE);
        let index = self.courses.partition_point(|(course, _)| course.start * FINE <= fine) - 1;
        let (own, number) = self.courses[index];
        let down = fine - own.start * FINE;
        (number, move |other: &Course| other.start * FINE + down * other.height / own.height)
    }

    /// Returns the fine position at which the course over a fine position starts.
    pub fn course_at(&self, fine: i64) -> i64 {
        let first = self.courses[0].0.start * FINE;
        let within_turn =
            first + (fine + self.shift * FINE - first).rem_euclid(self.length() * FINE);
        let index =
            self.courses.partition_point(|(course, _)| course.start * FINE <= within_turn) - 1;
        fine - (within_turn - self.courses[index].0.start * FINE)
    }

    /// Returns the row of the first sample that belongs in a row of the output.
    fn row_of_sample(&self, row: i64) -> usize {
        let (number, within) = self.locate(row * FINE + FINE / 2);
        within(&self.lines.courses[0][number]).div_euclid(FINE).rem_euclid(self.lines.length)
            as usize
    }

    /// Lists, in order, the starts in a sheet that suit a patch whose middle is at the fine position
    /// `middle` of the output at full size. `full` is the sample's own length.
    pub fn starts(
        &self,
        middle: i64,
        (scale, sheet, axis): (&Scale, usize, usize),
        full: usize,
    ) -> Vec<i32> {
        let (number, within) = self.locate(middle);
        let (size, starts) =
            (scale.sheets[sheet].size[axis], scale.sheets[sheet].starts[axis] as i64);
        let start = |course: &Course| {
            let middle = scaled(within(course), size as i64, full as i64);
            let start = (middle - (scale.side[axis] as i64 - 1) * FINE / 2).div_euclid(FINE);
            if scale.wraps[axis] { start.rem_euclid(starts) } else { start }
        };
        // Near an edge of the sample, a patch of the right course may not fit.
        for courses in [self.lines.alike(number, sheet), &self.lines.courses[sheet]] {
            let fitting = courses.iter().map(start).filter(|start| (0..starts).contains(start));
            let mut fitting = Vec::from_iter(fitting.map(|start| start as i32));
            fitting.sort_unstable();
            if !fitting.is_empty() {
                return fitting;
            }
        }
        vec![start(&self.lines.alike(number, sheet)[0]).clamp(0, starts - 1) as i32]
    }
}

impl Lines {
    /// Repeats the whole courses in their order until they fill `size` rows. A wrapping output takes
    /// the number of courses that comes nearest, and stretches them to fit.
    fn repeated(&self, size: i64, wraps: bool) -> Vec<(Course, usize)> {
        let whole = self.whole();
        let start = self.courses[0][whole.start].start;
        match size {
            ENDLESS => whole.map(|number| (self.courses[0][number], number)).collect(),
            _ => self.fill(start, if wraps { size } else { size + SEAM_MARGIN }, wraps),
        }
    }

    /// Fills `rows` rows from `start` with whole courses: exactly if `stretches`, or else at least.
    fn fill(&self, start: i64, rows: i64, stretches: bool) -> Vec<(Course, usize)> {
        let (mut ends, mut total) = (Vec::new(), 0);
        for number in self.whole().cycle() {
            let height = self.courses[0][number].height;
            if total > 0 && total + if stretches { height / 2 } else { 0 } >= rows {
                break;
            }
            total += height;
            ends.push((total, number));
        }
        let (rows, mut top) = (if stretches { rows } else { total }, start);
        let place = |(end, number): (i64, usize)| {
            let bottom = start + (end * rows + total / 2) / total;
            (Course { height: bottom - top, start: std::mem::replace(&mut top, bottom) }, number)
        };
        ends.into_iter().map(place).filter(|(course, _)| course.height > 0).collect()
    }

    /// Leaves the first sample's courses where they are. If the output must wrap and the sample does
    /// not, whole courses replace those around the seam.
    fn in_place(&self, wraps: bool) -> Option<Vec<(Course, usize)>> {
        let mut courses = Vec::from_iter(self.courses[0].iter().copied().zip(0..));
        if wraps && !self.wraps {
            let [top, bottom] = self.seam()?;
            let end = self.length - bottom;
            courses.retain(|(course, _)| (top..end).contains(&course.start));
            courses.extend(self.fill(end, top + bottom, true));
        }
        Some(courses)
    }

    /// Returns the rows at the start and at the end of the sample that must be laid anew for its
    /// courses to wrap: as few as can be filled without a course of an odd height.
    pub fn seam(&self) -> Option<[i64; 2]> {
        let spacing = self.spacing().filter(|_| !self.wraps)?;
        let lines = Vec::from_iter(self.courses[0][1..].iter().map(|course| course.start));
        let mut seam = [0; 2];
        for more in 0..lines.len().min(4) {
            seam = [lines[more / 2], self.length - lines[lines.len() - 1 - more.div_ceil(2)]];
            let courses = (seam[0] + seam[1]) as f64 / spacing;
            let stretch = courses / courses.round().max(1.0);
            if seam == [0; 2] || stretch.max(1.0 / stretch) <= MAX_STRETCH {
                break;
            }
        }
        Some(seam)
    }
}

/// Moves the courses so that they continue those of a template, or of the cells around an edit.
fn shift_to_hints(layouts: &mut [Option<CourseLayout>; 2], pyramid: &Pyramid, request: &Request) {
    let Some(hint) = request.hints.filter(|_| layouts.iter().any(Option::is_some)) else { return };
    let (planes, width) = (&pyramid.samples.planes[0], request.size[0] as usize);
    // Green carries most of a colour's brightness.
    let channel = 1;
    let asked = scattered(width * request.size[1] as usize).take(ASKED_CELLS);
    let hints = Vec::from_iter(asked.filter_map(|cell| {
        let at = [(cell % width) as i64, (cell / width) as i64];
        Some((at, f64::from(hint(at)?.channel(&pyramid.samples, channel)?)))
    }));
    let rows = |layout: &CourseLayout| {
        Vec::from_iter((0..layout.length()).map(|row| layout.row_of_sample(row)))
    };
    let at = |rows: &[usize], row: i64| rows[row as usize % rows.len()];
    let best = |shifts: &mut dyn Iterator<Item = [i64; 2]>, misfit: &dyn Fn([i64; 2]) -> f64| {
        let misfits = shifts.map(|shift| (misfit(shift), shift));
        misfits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or([0; 2], |(_, shift)| shift)
    };
    if let [Some(across), Some(down)] = layouts
        && across.lines.alike.is_empty()
    {
        // A chequered floor has the same mean in every row, so both axes are compared at once.
        let (columns, rows) = (rows(across), rows(down));
        let [width, height] = [&across, &down].map(|layout| layout.courses[0].0.height);
        let misfit = |shift: [i64; 2]| {
            let gaps = hints.iter().take(MAX_PERIOD_HINTS).map(|&([x, y], value)| {
                let cell = at(&rows, y + shift[1]) * planes.size[0] + at(&columns, x + shift[0]);
                f64::from(planes.channels[channel][cell]) - value
            });
            gaps.map(|gap| gap * gap).sum()
        };
        let mut shifts = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        [across.shift, down.shift] = best(&mut shifts, &misfit);
        return;
    }
    for (axis, layout) in layouts.iter_mut().enumerate() {
        let Some(layout) = layout else { continue };
        let (rows, means) =
            (rows(layout), row_means(planes, channel, axis, 0..planes.size[1 - axis]));
        let mut by_row = std::collections::BTreeMap::<i64, (f64, f64)>::new();
        for &(cell, value) in &hints {
            let (count, sum) = by_row.entry(cell[axis]).or_default();
            (*count, *sum) = (*count + 1.0, *sum + value);
        }
        let misfit = |[shift, _]: [i64; 2]| {
            let gaps = by_row
                .iter()
                .map(|(row, (count, sum))| (count, means[at(&rows, row + shift)] - sum / count));
            gaps.map(|(count, gap)| count * gap * gap).sum()
        };
        let mut shifts = (0..layout.length().min(layout.lines.length)).map(|shift| [shift, 0]);
        layout.shift = best(&mut shifts, &misfit)[0];
    }
}
