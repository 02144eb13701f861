//! Finds loose shapes that always have about one length, such as planks. A window that sees only
//! their middle lets them run on.

use ahash::AHashMap;

use crate::grid::Grid;

/// A shorter shape fits into the usual windows.
const LEAST_LENGTH: usize = 4;
/// Fewer shapes may agree by chance.
const LEAST_SHAPES: usize = 5;

pub fn have_one_length(grids: &[Grid]) -> bool {
    let mut lengths: AHashMap<u32, Vec<usize>> = AHashMap::new();
    for (value, length) in grids.iter().flat_map(whole_shapes) {
        lengths.entry(value).or_default().push(length);
    }
    lengths.into_values().any(|mut lengths| {
        lengths.sort_unstable();
        let median = lengths[lengths.len() / 2];
        let alike = lengths.iter().filter(|length| length.abs_diff(median) <= 1).count();
        median >= LEAST_LENGTH && alike >= LEAST_SHAPES && 10 * alike >= 9 * lengths.len()
    })
}

/// The value and the longer side of each stretch of one value that touches no edge.
fn whole_shapes(grid: &Grid) -> Vec<(u32, usize)> {
    let (cells, [width, height, _]) = (grid.cells(), grid.size().to_array());
    let (mut seen, mut waiting, mut shapes) = (vec![false; cells.len()], Vec::new(), Vec::new());
    for first in 0..cells.len() {
        if std::mem::replace(&mut seen[first], true) {
            continue;
        }
        let (mut low, mut high) = ([width, height], [0, 0]);
        waiting.push(first);
        while let Some(cell) = waiting.pop() {
            let [x, y] = [cell % width, cell / width];
            (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
            let beside = [
                cell - usize::from(x > 0),
                cell + usize::from(x + 1 < width),
                cell - width * usize::from(y > 0),
                cell + width * usize::from(y + 1 < height),
            ];
            let is_new = |&next: &usize| {
                cells[next] == cells[first] && !std::mem::replace(&mut seen[next], true)
            };
            waiting.extend(beside.into_iter().filter(is_new));
        }
        if low[0] > 0 && low[1] > 0 && high[0] + 1 < width && high[1] + 1 < height {
            shapes.push((cells[first], (high[0] - low[0]).max(high[1] - low[1]) + 1));
        }
    }
    shapes
}
