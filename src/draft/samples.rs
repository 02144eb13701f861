//! The samples at full size, in every pose, with all that a draft compares their cells by.

use std::collections::VecDeque;

use super::edges::edge_planes;
use super::planes::{Group, Planes, moments};

/// A cell's number among the cells of all samples, counted sample by sample and row by row.
pub type CellNumber = u32;

/// One sample in one pose, as the model hands it over.
pub struct Sample {
    pub planes: Planes,
    /// Marks the cells that must not be copied. Empty if there are none.
    pub ignored: Vec<bool>,
}

#[derive(Debug)]
pub struct Samples {
    pub planes: Vec<Planes>,
    /// For pictures: one for each map, then two for the edges.
    pub groups: Vec<Group>,
    /// For each cell, the nearest that is not ignored. Empty for a sample that ignores none.
    pub substitutes: Vec<Vec<u32>>,
    /// The number of each sample's first cell.
    pub firsts: Vec<CellNumber>,
}

impl Samples {
    /// For pictures, `maps` has the number of channels in the colour and in each other map of the
    /// material. Otherwise it is empty, and the channels are compared as they are.
    pub fn new(samples: Vec<Sample>, maps: &[usize], wraps: [bool; 2]) -> Self {
        let mut groups = Vec::new();
        for channels in maps {
            let first = groups.last().map_or(0, |last: &Group| last.channels.end);
            groups.push(Group { channels: first..first + channels, variance: 0.0 });
        }
        let (mut all_planes, mut substitutes) = (Vec::new(), Vec::new());
        let (mut firsts, mut cells) = (Vec::new(), 0);
        for Sample { mut planes, ignored } in samples {
            let nearest = nearest_unignored(&ignored, planes.size[0]);
            for plane in &mut planes.channels {
                (0..nearest.len()).for_each(|cell| plane[cell] = plane[nearest[cell] as usize]);
            }
            firsts.push(cells);
            cells += planes.cells() as CellNumber;
            all_planes.push(planes);
            substitutes.push(nearest);
        }
        let mut samples = Self { planes: all_planes, groups, substitutes, firsts };
        if samples.are_pictures() {
            samples.measure_groups();
            samples.add_edges(wraps);
        }
        samples
    }

    pub fn are_pictures(&self) -> bool {
        !self.groups.is_empty()
    }

    /// The groups of the pictures' own channels, without the edges.
    pub fn maps(&self) -> &[Group] {
        &self.groups[..self.groups.len().saturating_sub(2)]
    }

    /// Returns the sample that holds a cell, and the cell's number within it.
    #[inline]
    pub fn locate(&self, cell: CellNumber) -> (usize, usize) {
        let sample = self.firsts.partition_point(|&first| first <= cell) - 1;
        (sample, (cell - self.firsts[sample]) as usize)
    }

    #[inline]
    pub fn is_ignored(&self, sample: usize, cell: usize) -> bool {
        self.substitutes[sample].get(cell).is_some_and(|&other| other as usize != cell)
    }

    /// Returns the number of the cell at a place in a sample, or of the nearest that may be copied.
    #[inline]
    pub fn cell_near(&self, sample: usize, at: [i64; 2], wraps: [bool; 2]) -> CellNumber {
        let size = self.planes[sample].size;
        let [x, y] = [0, 1].map(|axis| match size[axis] as i64 {
            length if wraps[axis] && !(0..length).contains(&at[axis]) => {
                at[axis].rem_euclid(length)
            }
            length => at[axis].clamp(0, length - 1),
        });
        let cell = y as usize * size[0] + x as usize;
        self.firsts[sample] + self.substitutes[sample].get(cell).copied().unwrap_or(cell as u32)
    }

    fn add_edges(&mut self, wraps: [bool; 2]) {
        for planes in &mut self.planes {
            let edges = edge_planes(planes, &self.groups, wraps);
            planes.channels.extend(edges);
        }
        let end = self.planes[0].channels.len();
        self.groups.extend((end - 2..end).map(|it| Group { channels: it..it + 1, variance: 0.0 }));
        self.measure_groups();
    }

    fn measure_groups(&mut self) {
        let (_, covariance) = moments(&Vec::from_iter(&self.planes));
        for group in &mut self.groups {
            group.variance = group.channels.clone().map(|it| covariance[it][it]).sum();
        }
    }
}

/// Floods outward from the cells that are not ignored. Returns nothing if no cell is.
fn nearest_unignored(ignored: &[bool], width: usize) -> Vec<u32> {
    if !ignored.contains(&true) {
        return Vec::new();
    }
    let mut nearest: Vec<u32> = (0..ignored.len() as u32).collect();
    let mut is_open = ignored.to_vec();
    let mut waiting: VecDeque<usize> = (0..ignored.len()).filter(|&cell| !ignored[cell]).collect();
    while let Some(cell) = waiting.pop_front() {
        let (left, right) = (usize::from(cell % width > 0), usize::from(cell % width + 1 < width));
        for next in [cell - left, cell + right, cell.wrapping_sub(width), cell + width] {
            if is_open.get(next) == Some(&true) {
                (is_open[next], nearest[next]) = (false, nearest[cell]);
                waiting.push_back(next);
            }
        }
    }
    nearest
}
