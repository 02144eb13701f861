//! Removes the empty cells that editors and spreadsheets leave around a sample.

use anyhow::{Result, ensure};

use super::levels::{Gaps, Levels};
use super::numbered;
use crate::{Grid, Size};

/// Spreadsheets save rows and columns that were once used as empty fields, and blank lines too.
/// They are padding if the sample has no other empty cell. Returns `None` if there is no padding.
pub fn without_empty_lines(
    sample: &Grid,
    empty: u32,
    may_have_levels: bool,
) -> Result<Option<Grid>> {
    let size = sample.size();
    let (mut columns, mut rows) = (vec![false; size.width], vec![false; size.height]);
    for at in size.positions().filter(|&at| sample[at] != empty) {
        (columns[at.x], rows[at.y]) = (true, true);
    }
    let kept = size.positions().filter(|at| columns[at.x] && rows[at.y]);
    let cells: Vec<u32> = kept.map(|at| sample[at]).collect();
    if cells.is_empty() || cells.contains(&empty) || cells.len() == size.cells() {
        return Ok(None);
    }
    let (mut gaps, mut height) = (Gaps::default(), 0);
    for (line, is_used) in (1..).zip(rows) {
        if is_used { height += 1 } else { gaps.note(height, line) }
    }
    let width = cells.len() / height / size.depth;
    let trimmed = Grid::new(Size::layered(width, height, size.depth), cells)?;
    let levels = if may_have_levels && size.depth == 1 { Levels::Unknown } else { Levels::One };
    Ok(Some(gaps.stack(trimmed, levels)?.0))
}

/// Removes the spaces after the rows of a text sample that has no other use for spaces. Returns
/// `None` if there are none to remove, and fails if they may or may not be cells.
pub fn without_trailing_spaces(text: &str) -> Result<Option<String>> {
    let rows = || numbered(text).map(|(_, line)| line).filter(|line| !line.trim().is_empty());
    let margin = |trim: fn(&str, char) -> &str| {
        rows().map(|row| row.len() - trim(row, ' ').len()).min().unwrap_or(0)
    };
    let (left, right) =
        (margin(|row, c| row.trim_start_matches(c)), margin(|row, c| row.trim_end_matches(c)));
    let trimmed = || rows().map(|row| row.trim_end_matches(' '));
    let width = trimmed().next().map_or(0, |row| row.chars().count());
    let is_full_box = trimmed().all(|row| !row.contains(' ') && row.chars().count() == width);
    let is_row_of_spaces = |line: &str| line.len() > width && line.trim().is_empty();
    let has_row_of_spaces = numbered(text).any(|(_, line)| is_row_of_spaces(line));
    if is_full_box && !has_row_of_spaces && width > right && rows().any(|row| row.ends_with(' ')) {
        let lines = numbered(text).flat_map(|(_, line)| [line.trim_end_matches(' '), "\n"]);
        return Ok(Some(lines.collect()));
    }
    ensure!(
        right <= left,
        "every row ends in spaces, which may be cells or stray; remove them, or if they are a margin, make it as wide on the left"
    );
    Ok(None)
}
