//! Keeps each patch to the rows and columns of the samples that its place allows, as courses and
//! anchors demand.

use std::ops::{Range, RangeInclusive};

use super::Draft;
use super::axis::Axis;
use super::scale::{Origin, Scale};

/// For each axis, a table for each column or row of patches and each sheet. It gives the allowed
/// start that is nearest to any start. An axis with no tables is free.
pub struct Confinement {
    tables: [Vec<Vec<i32>>; 2],
    sheets: usize,
}

impl Confinement {
    pub fn new(draft: &Draft, scale: &Scale, axes: &[Axis; 2], patches: &[Range<i64>; 2]) -> Self {
        let tables = [0, 1].map(|axis| {
            let (on, anchors) = (&axes[axis], draft.request.anchors[axis]);
            let mut tables = Vec::new();
            for start in patches[axis].clone().map(|patch| on.start(patch)) {
                for (index, sheet) in scale.sheets.iter().enumerate() {
                    let starts = sheet.starts[axis] as i32;
                    if let Some(courses) = &draft.courses[axis] {
                        let middle = draft.middle(axis, on, start);
                        let full = draft.pyramid.samples.planes[index].size[axis];
                        tables.push(nearest(
                            &courses.starts(middle, (scale, index, axis), full),
                            starts,
                        ));
                    } else if anchors.contains(&true) {
                        let range = anchored(on, anchors, start, starts.into());
                        tables.push(
                            (0..starts).map(|at| at.clamp(*range.start(), *range.end())).collect(),
                        );
                    }
                }
            }
            tables
        });
        Self { tables, sheets: scale.sheets.len() }
    }

    /// Returns the allowed origin nearest to `origin`, for the patch in this column and row.
    #[inline(always)]
    pub fn apply(&self, patch: [usize; 2], origin: Origin) -> Origin {
        let along = |axis: usize| {
            let table = self.tables[axis].get(patch[axis] * self.sheets + origin.sheet as usize);
            table.map_or(origin.at[axis], |table| table[origin.at[axis] as usize])
        };
        Origin { at: [along(0), along(1)], ..origin }
    }
}

/// Maps each of `starts` places to the nearest of `allowed`, which is in order.
fn nearest(allowed: &[i32], starts: i32) -> Vec<i32> {
    let mut table = Vec::with_capacity(starts as usize);
    for (index, &start) in allowed.iter().enumerate() {
        let end = allowed.get(index + 1).map_or(starts, |next| (start + next) / 2 + 1);
        table.resize(end as usize, start);
    }
    table
}

/// Returns the starts in a sheet that keep a patch as far from an anchored edge as it is in the
/// output, give or take the difference of their sizes. Only a patch at the edge comes from the edge.
fn anchored(axis: &Axis, anchors: [bool; 2], start: i64, starts: i64) -> RangeInclusive<i32> {
    let (last, far) = (starts - 1, axis.cells - axis.side - start);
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
