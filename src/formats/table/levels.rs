//! Blank lines, which separate the levels of a text or CSV map, or are merely stray.

use std::hash::Hash;

use ahash::AHashMap;
use anyhow::{Result, bail, ensure};

use crate::limits::MAX_DEPTH;
use crate::{Grid, Size};

/// How many levels a map is expected to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Levels {
    One,
    Any,
    /// Several if blank lines split it evenly, and otherwise one.
    #[default]
    Unknown,
}

/// A blank line between two rows.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub rows_above: usize,
    pub line: usize,
    /// Whether another blank line follows at once.
    is_double: bool,
}

/// The gaps of one file, from the top.
#[derive(Debug, Default)]
pub struct Gaps(Vec<Gap>);

impl Gaps {
    /// Blank lines in a row count as one, and those above the map not at all.
    pub fn note(&mut self, rows_above: usize, line: usize) {
        let previous = self.0.last().map_or(0, |gap| gap.rows_above);
        // One more than a map may have is enough to refuse it.
        if rows_above > previous && self.0.len() <= MAX_DEPTH {
            self.0.push(Gap { rows_above, line, is_double: false });
        } else if let Some(gap) = self.0.last_mut().filter(|gap| gap.rows_above == rows_above) {
            gap.is_double = true;
        }
    }

    /// The first gap that has a row below it, in a map of this height.
    pub fn first(&self, height: usize) -> Option<Gap> {
        self.0.first().copied().filter(|gap| gap.rows_above < height)
    }

    fn heights(&self, height: usize) -> Vec<usize> {
        let ends = self.0.iter().map(|gap| gap.rows_above).filter(|&end| end < height);
        let mut start = 0;
        ends.chain([height]).map(|end| end - std::mem::replace(&mut start, end)).collect()
    }

    /// Cuts `rows` into levels. Also returns a warning if the user may have meant otherwise.
    pub fn stack(&self, rows: Grid, levels: Levels) -> Result<(Grid, Option<String>)> {
        let Size { width, height, .. } = rows.size();
        let Some(first) = self.first(height).filter(|_| levels != Levels::One) else {
            return Ok((rows, None));
        };
        let heights = self.heights(height);
        // Rows that each stand alone are double spacing.
        let are_blocks = heights.iter().filter(|&&rows| rows > 1).count() > 1;
        if levels == Levels::Unknown && !are_blocks {
            return Ok((rows, None));
        }
        ensure!(
            heights.len() <= MAX_DEPTH,
            "blank lines split the map into more than the limit of {MAX_DEPTH} levels; remove some"
        );
        if let Some(odd) = heights.iter().position(|&rows| rows != heights[0]) {
            let uneven = format!(
                "the part below line {} has {} rows, and the first has {}",
                self.0[odd - 1].line,
                heights[odd],
                heights[0]
            );
            if levels == Levels::Any {
                bail!("{uneven}; a blank line starts a level, so make them equal or remove it");
            }
            let warning = format!(
                "its blank lines are not read as separating levels, because {uneven}; make them equal if they are levels"
            );
            return Ok((rows, Some(warning)));
        }
        // Two or more gaps are not evenly spaced by chance, but one may be a stray line.
        let may_be_stray = levels == Levels::Unknown && heights.len() == 2 && !first.is_double;
        let doubt = format!("the blank line {} splits it into two levels", first.line);
        ensure!(
            !(may_be_stray && have_like_halves(rows.cells())),
            "{doubt} that look like one map; remove it if the map is flat, or add a second one"
        );
        let warning = may_be_stray.then(|| format!("{doubt}; remove it if the map is flat"));
        let size = Size::layered(width, heights[0], heights.len());
        Ok((Grid::new(size, rows.into_cells())?, warning))
    }
}

/// Whether most cells in the first half can be paired with an equal cell in the second. The ground
/// and the level above it rarely hold the same mix of values.
pub fn have_like_halves<T: Copy + Eq + Hash>(cells: &[T]) -> bool {
    let (first, second) = cells.split_at(cells.len() / 2);
    let mut surplus = AHashMap::<T, isize>::new();
    for (&a, &b) in first.iter().zip(second) {
        *surplus.entry(a).or_default() += 1;
        *surplus.entry(b).or_default() -= 1;
    }
    surplus.values().map(|count| count.unsigned_abs()).sum::<usize>() < first.len()
}
