//! Takes the windows of samples, in all their chosen orientations.

use ahash::AHashMap;

use crate::error::Error;
use crate::geometry::{Face, Pose};
use crate::grid::{Grid, Position, Size, have_levels};
use crate::learning::Learning;
use crate::limits::{MAX_PATTERN_CELLS, MAX_PATTERN_SIDE, MAX_SAMPLE_CELLS};
use crate::options::Edge;

/// Where in the samples a pattern was seen, as anchors need to know.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sighting {
    /// Whether it was seen along each edge, in the order of [`Edge`].
    along: [bool; 4],
    /// Whether it was ever seen without crossing the top-bottom seam, and the left-right seam.
    off_seam: [bool; 2],
}

impl Sighting {
    pub fn is_along(self, edge: Edge) -> bool {
        self.along[edge as usize]
    }

    pub fn is_only_across(self, edge: Edge) -> bool {
        !self.off_seam[edge as usize / 2]
    }

    /// The same sighting for a turned or mirrored copy, which is along only the edges that stay.
    fn oriented(mut self, pose: Pose, top: Face) -> Self {
        let keeps = [top, Face::West].map(|face| pose.moves(face) == face);
        (0..4).for_each(|edge| self.along[edge] &= keeps[edge / 2]);
        self
    }

    pub(super) fn merge(&mut self, other: Self) {
        (0..4).for_each(|edge| self.along[edge] |= other.along[edge]);
        (0..2).for_each(|seam| self.off_seam[seam] |= other.off_seam[seam]);
    }
}

/// Distinct patterns in rising order of their values, so that similar ones share a word of a set.
pub struct Found {
    pub cells: Vec<u32>,
    pub weights: Vec<f64>,
    pub sightings: Vec<Sighting>,
}

/// The count and sighting of each pattern, and the most patterns allowed.
pub struct Tally(AHashMap<Box<[u32]>, (u64, Sighting)>, usize);

impl Tally {
    pub fn new(limit: usize) -> Self {
        Self(AHashMap::new(), limit)
    }

    pub fn add(&mut self, window: &[u32], count: u64, sighting: Sighting) -> Result<(), Error> {
        if let Some(entry) = self.0.get_mut(window) {
            entry.0 += count;
            entry.1.merge(sighting);
        } else if self.0.len() == self.1 {
            return Err(Error::TooManyPatterns { limit: self.1 });
        } else {
            self.0.insert(window.into(), (count, sighting));
        }
        Ok(())
    }

    pub fn into_found(self) -> Found {
        let mut sorted: Vec<_> = self.0.into_iter().collect();
        sorted.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Found {
            cells: sorted.iter().flat_map(|(window, _)| window).copied().collect(),
            weights: sorted.iter().map(|(_, (count, _))| *count as f64).collect(),
            sightings: sorted.iter().map(|(_, (_, sighting))| *sighting).collect(),
        }
    }
}

pub fn extract(samples: &[Grid], learning: &Learning, limit: usize) -> Result<Found, Error> {
    validate(samples, learning)?;
    if let Some(stagger) = learning.tessellation.stagger() {
        return super::staggered::extract(samples, learning, stagger, limit);
    }
    let top = if have_levels(samples) { Face::Up } else { Face::North };
    let mut drawn = Tally::new(limit);
    for sample in samples {
        tally_windows(sample, learning, top, &mut drawn)?;
    }

    let turner = Turner::new(learning);
    let mut all = Tally::new(limit);
    let mut oriented = Vec::new();
    for (window, &(count, sighting)) in &drawn.0 {
        for pose in learning.symmetry.orientations() {
            oriented.clear();
            for level in window.chunks(learning.width * learning.height) {
                turner.add_level(level, learning.width, pose, &mut oriented);
            }
            if !learning.bars(&oriented) {
                all.add(&oriented, count, sighting.oriented(pose, top))?;
            }
        }
    }
    if all.0.is_empty() {
        return Err(Error::Incompatible(
            "every window of the samples holds an ignored cell; ignore less, or use a smaller pattern",
        ));
    }
    Ok(all.into_found())
}

fn validate(samples: &[Grid], learning: &Learning) -> Result<(), Error> {
    Error::check_range("the pattern's width", learning.width, 1, MAX_PATTERN_SIDE)?;
    Error::check_range("the pattern's height", learning.height, 1, MAX_PATTERN_SIDE)?;
    Error::check_range("the pattern's depth", learning.depth, 1, MAX_PATTERN_SIDE)?;
    let pattern = learning.shape();
    Error::check_range("the number of cells in a pattern", pattern.cells(), 1, MAX_PATTERN_CELLS)?;
    if learning.width != learning.height && learning.symmetry.turns() {
        return Err(Error::Incompatible(
            "a pattern that is not square cannot turn; use symmetry 1 or 2",
        ));
    }
    if learning.periodic.z && !have_levels(samples) {
        return Err(Error::Incompatible(
            "a flat sample has no levels to wrap; wrap it in x and y at most",
        ));
    }
    for (sample, size) in samples.iter().map(Grid::size).enumerate() {
        if !size.holds(Position::default(), pattern) {
            return Err(Error::SampleTooSmall { sample, size, pattern });
        }
    }
    let cells = samples.iter().map(|sample| sample.cells().len()).sum();
    Error::check_range("the number of sample cells", cells, 1, MAX_SAMPLE_CELLS)
}

fn tally_windows(
    sample: &Grid,
    learning: &Learning,
    top: Face,
    tally: &mut Tally,
) -> Result<(), Error> {
    let Size { width, height, depth } = sample.size();
    let last = [width - learning.width, height - learning.height, depth - learning.depth];
    let starts =
        |length: usize, axis: usize, wraps: bool| 0..if wraps { length } else { last[axis] + 1 };
    let mut window = Vec::new();
    for z in starts(depth, 2, learning.periodic.z) {
        for y in starts(height, 1, learning.periodic.y) {
            let rows = Size::layered(1, learning.height, learning.depth).positions();
            let rows: Vec<_> =
                rows.map(|by| sample.row((y + by.y) % height, (z + by.z) % depth)).collect();
            let (is_top, is_bottom, is_whole) = match top {
                Face::Up => (z == last[2], z == 0, z <= last[2]),
                _ => (y == 0, y == last[1], y <= last[1]),
            };
            for x in starts(width, 0, learning.periodic.x) {
                window.clear();
                for row in &rows {
                    window.extend(row[x..].iter().chain(*row).take(learning.width));
                }
                let along = [is_top, is_bottom, x == 0, x == last[0]];
                tally.add(&window, 1, Sighting { along, off_seam: [is_whole, x <= last[0]] })?;
            }
        }
    }
    Ok(())
}

/// Orients windows and the values in them.
pub struct Turner(AHashMap<u32, (u32, u32)>);

impl Turner {
    pub fn new(learning: &Learning) -> Self {
        Self(learning.orientations.iter().map(|o| (o.value, (o.turned, o.mirrored))).collect())
    }

    pub fn value(&self, mut value: u32, pose: Pose) -> u32 {
        if self.0.is_empty() {
            return value;
        }
        for _ in 0..pose.turns() {
            value = self.0.get(&value).map_or(value, |becomes| becomes.0);
        }
        self.0.get(&value).filter(|_| pose.is_mirrored()).map_or(value, |becomes| becomes.1)
    }

    fn add_level(&self, level: &[u32], width: usize, pose: Pose, oriented: &mut Vec<u32>) {
        for y in 0..level.len() / width {
            oriented.extend((0..width).map(|x| {
                let [x, y] = pose.source([x, y], [width; 2]);
                self.value(level[y * width + x], pose)
            }));
        }
    }
}
