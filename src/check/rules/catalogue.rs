//! What the samples show. Whole samples are turned and mirrored, and windows are read off as drawn.

use ahash::{AHashMap, AHashSet};

use crate::check::board::Board;
use crate::error::Error;
use crate::geometry::{Face, Pose, Tessellation};
use crate::grid::{Axes, Grid, Position, Size};
use crate::learning::Learning;
use crate::limits::{MAX_PATTERNS, MAX_SAMPLE_CELLS};
use crate::options::Edge;

/// One sample in one pose.
pub struct PosedSample {
    pub grid: Grid,
    pub periodic: Axes,
    pose: Pose,
    /// A window that holds one of these values is left out.
    barred: [Option<u32>; 2],
}

impl PosedSample {
    /// Every sample in every chosen orientation.
    pub fn all(samples: &[Grid], learning: &Learning) -> Result<Vec<Self>, Error> {
        validate(samples, learning)?;
        let changes = learning.orientations.iter();
        let turned: AHashMap<_, _> = changes.clone().map(|o| (o.value, o.turned)).collect();
        let mirrored: AHashMap<_, _> = changes.map(|o| (o.value, o.mirrored)).collect();
        let mut posed = Vec::new();
        for sample in samples {
            for pose in learning.symmetry.orientations() {
                let (periodic, barred) = (learning.periodic, [learning.barred, learning.ignored]);
                let mut posed_sample = Self { grid: sample.clone(), periodic, pose, barred };
                for _ in 0..pose.turns() {
                    posed_sample.turn(&turned);
                }
                if pose.is_mirrored() {
                    posed_sample.mirror(&mirrored);
                }
                posed.push(posed_sample);
            }
        }
        Ok(posed)
    }

    fn turn(&mut self, changes: &AHashMap<u32, u32>) {
        let Size { width, height, depth } = self.grid.size();
        self.grid = Grid::from_fn(Size::layered(height, width, depth), |at| {
            let value = self.grid[Position { x: width - 1 - at.y, y: at.x, z: at.z }];
            *changes.get(&value).unwrap_or(&value)
        });
        std::mem::swap(&mut self.periodic.x, &mut self.periodic.y);
    }

    fn mirror(&mut self, changes: &AHashMap<u32, u32>) {
        let size = self.grid.size();
        self.grid = Grid::from_fn(size, |at| {
            let value = self.grid[Position { x: size.width - 1 - at.x, ..at }];
            *changes.get(&value).unwrap_or(&value)
        });
    }

    fn windows(&self, shape: Size, mut visit: impl FnMut(Position, &[u32])) {
        each_window(&self.grid, shape, self.periodic, |at, window| {
            if !self.barred.iter().flatten().any(|barred| window.contains(barred)) {
                visit(at, window);
            }
        });
    }
}

/// Shows `visit` each window of a grid, with its first cell.
fn each_window(grid: &Grid, shape: Size, periodic: Axes, mut visit: impl FnMut(Position, &[u32])) {
    let columns = starts(grid.size().width, shape.width, periodic.x);
    let rows = starts(grid.size().height, shape.height, periodic.y);
    let mut window = Vec::new();
    for at in
        Size::layered(columns, rows, starts(grid.size().depth, shape.depth, periodic.z)).positions()
    {
        read_window(grid, at, shape, &mut window);
        visit(at, &window);
    }
}

fn validate(samples: &[Grid], learning: &Learning) -> Result<(), Error> {
    let pattern = learning.shape();
    if pattern.width != pattern.height && learning.symmetry.turns() {
        return Err(Error::Incompatible(
            "patterns that are not square cannot turn; use symmetry 1 or 2",
        ));
    }
    let cells = samples.iter().map(|sample| sample.cells().len()).sum();
    Error::check_range("the number of sample cells", cells, 1, MAX_SAMPLE_CELLS)?;
    for (sample, size) in samples.iter().map(Grid::size).enumerate() {
        Board { size, periodic: learning.periodic, tessellation: learning.tessellation }
            .validate()?;
        if size.width < pattern.width || size.height < pattern.height || size.depth < pattern.depth
        {
            return Err(Error::SampleTooSmall { sample, size, pattern });
        }
    }
    Ok(())
}

/// The number of places along an axis at which a whole window starts.
pub fn starts(length: usize, window: usize, wraps: bool) -> usize {
    if wraps { length } else { (length + 1).saturating_sub(window) }
}

/// Copies a window row by row, wrapping where it leaves the grid.
pub fn read_window(grid: &Grid, at: Position, shape: Size, window: &mut Vec<u32>) {
    window.clear();
    let Size { height, depth, .. } = grid.size();
    let wrapped = |at: usize, length: usize| if at < length { at } else { at % length };
    for z in at.z..at.z + shape.depth {
        for y in at.y..at.y + shape.height {
            let row = grid.row(wrapped(y, height), wrapped(z, depth));
            match row.get(at.x..at.x + shape.width) {
                Some(run) => window.extend_from_slice(run),
                None => window.extend((at.x..at.x + shape.width).map(|x| row[x % row.len()])),
            }
        }
    }
}

/// The distinct windows of the samples, numbered.
pub struct Catalogue {
    pub shape: Size,
    /// Whether the top and the bottom are those of levels.
    has_levels: bool,
    pub numbers: AHashMap<Vec<u32>, usize>,
    pub counts: Vec<f64>,
}

/// What an anchor allows, by pattern number.
pub struct Anchoring {
    /// The pattern lies along the edge in a sample.
    pub along_edge: Vec<bool>,
    /// Some window that does not cross that edge's seam gives the pattern.
    pub off_seam: Vec<bool>,
}

impl Catalogue {
    pub fn new(posed: &[PosedSample], learning: &Learning) -> Result<Self, Error> {
        let shape = learning.shape();
        let mut numbers = AHashMap::<Vec<u32>, usize>::new();
        let mut counts = Vec::new();
        // A photo may have any number of colours.
        let limit = if shape.cells() == 1 { usize::MAX } else { MAX_PATTERNS };
        for posed_sample in posed {
            posed_sample.windows(shape, |_, window| {
                if counts.len() > limit {
                    return;
                }
                if let Some(&number) = numbers.get(window) {
                    counts[number] += 1.0;
                } else {
                    numbers.insert(window.to_vec(), counts.len());
                    counts.push(1.0);
                }
            });
            if counts.len() > limit {
                return Err(Error::TooManyPatterns { limit: MAX_PATTERNS });
            }
        }
        let has_levels = posed.iter().any(|posed_sample| posed_sample.grid.size().depth > 1);
        Ok(Self { shape, has_levels, numbers, counts })
    }

    pub fn values(&self) -> AHashSet<u32> {
        self.numbers.keys().flatten().copied().collect()
    }

    pub fn anchoring(&self, posed: &[PosedSample], edge: Edge) -> Anchoring {
        let upright = matches!(edge, Edge::Top | Edge::Bottom);
        // The left-right mirror keeps top and bottom; the mirrored half turn keeps left and right.
        let flip = Pose::new(if upright { 0 } else { 2 }, true);
        let mut along_edge = vec![false; self.counts.len()];
        let mut off_seam = along_edge.clone();
        for posed_sample in posed {
            let size = posed_sample.grid.size();
            let keeps_edge =
                [Pose(0), flip].contains(&posed_sample.pose) || (upright && self.has_levels);
            // The seam that was across that edge before the sample turned.
            let seam = match self.axis(edge) {
                2 => 2,
                axis => axis ^ usize::from(posed_sample.pose.turns() % 2),
            };
            posed_sample.windows(self.shape, |at, window| {
                let number = self.numbers[window];
                off_seam[number] |= !self.crosses(seam, at, size);
                along_edge[number] |= keeps_edge && self.touches(edge, at, size);
            });
        }
        Anchoring { along_edge, off_seam }
    }

    /// The axis that an edge ends.
    pub fn axis(&self, edge: Edge) -> usize {
        match edge {
            Edge::Left | Edge::Right => 0,
            Edge::Top | Edge::Bottom => 1 + usize::from(self.has_levels),
        }
    }

    /// Whether the window at `at` reaches past the end of a grid's axis.
    pub fn crosses(&self, axis: usize, at: Position, size: Size) -> bool {
        at.to_array()[axis] + self.shape.to_array()[axis] > size.to_array()[axis]
    }

    /// Whether the window at `at` lies along an edge of a grid.
    pub fn touches(&self, edge: Edge, at: Position, size: Size) -> bool {
        match edge {
            Edge::Bottom if self.has_levels => at.z == 0,
            Edge::Top if self.has_levels => at.z == size.depth.saturating_sub(self.shape.depth),
            Edge::Top => at.y == 0,
            Edge::Left => at.x == 0,
            Edge::Bottom => at.y == size.height.saturating_sub(self.shape.height),
            Edge::Right => at.x == size.width.saturating_sub(self.shape.width),
        }
    }
}

/// The values that stand against one another somewhere in the samples.
pub fn touching(posed: &[PosedSample], tessellation: Tessellation) -> AHashSet<(Face, u32, u32)> {
    let mut pairs = AHashSet::new();
    for &PosedSample { ref grid, periodic, .. } in posed {
        let board = Board { size: grid.size(), periodic, tessellation };
        for at in board.size.positions() {
            pairs.extend(board.onward(at).map(|(face, next)| (face, grid[at], grid[next])));
        }
    }
    pairs
}
