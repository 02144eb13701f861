//! Finds loose shapes whose size matters. A window that sees only their middle lets them run on.

use ahash::AHashMap;

use super::grain::commonest;
use crate::grid::Grid;

/// A shorter shape fits into the usual windows.
const LEAST_LENGTH: usize = 4;
/// Fewer shapes may agree by chance.
const LEAST_SHAPES: usize = 5;
/// Fewer shapes, if none recurs, are more likely islands than sprites.
const LEAST_SPRITES: usize = 3;
/// Patterns for each drawn cell, of eight at most. Terrain in bands of flat colour has about one.
const DETAILED: usize = 3;

/// Cells that are joined side to side, or also by corners, and touch no edge.
struct Shape {
    /// From the top left of the box around it, in the order of finding.
    cells: Vec<([usize; 2], u32)>,
    size: [usize; 2],
}

impl Shape {
    fn length(&self) -> usize {
        self.size[0].max(self.size[1])
    }

    /// The longest straight stretch of the outline.
    fn longest_edge(&self) -> usize {
        let [width, height] = self.size.map(|length| length + 2);
        let mut inside = vec![false; width * height];
        self.cells.iter().for_each(|([x, y], _)| inside[(y + 1) * width + x + 1] = true);
        let mut longest = 0;
        for (along, across) in [(1, width), (width, 1)] {
            let mut runs = vec![[0; 2]; inside.len()];
            for cell in (0..inside.len()).filter(|&cell| inside[cell]) {
                for (side, beside) in [cell - across, cell + across].into_iter().enumerate() {
                    runs[cell][side] =
                        if inside[beside] { 0 } else { runs[cell - along][side] + 1 };
                    longest = longest.max(runs[cell][side]);
                }
            }
        }
        longest
    }
}

/// Whether the stretches of some value always have about one length, as planks do.
pub fn have_one_length(grids: &[Grid]) -> bool {
    let mut lengths: AHashMap<u32, Vec<usize>> = AHashMap::new();
    for shape in grids.iter().flat_map(|grid| shapes(grid, None)) {
        lengths.entry(shape.cells[0].1).or_default().push(shape.length());
    }
    lengths.into_values().any(|mut lengths| {
        lengths.sort_unstable();
        let median = lengths[lengths.len() / 2];
        let alike = lengths.iter().filter(|length| length.abs_diff(median) <= 1).count();
        median >= LEAST_LENGTH && alike >= LEAST_SHAPES && 10 * alike >= 9 * lengths.len()
    })
}

/// The value that fills half of the samples or more, and the number of cells drawn on it.
pub fn ground(grids: &[Grid]) -> Option<(u32, usize)> {
    let (ground, _) = commonest(grids[0].cells());
    let cells = || grids.iter().flat_map(Grid::cells);
    let drawn = cells().filter(|&&value| value != ground).count();
    (2 * drawn <= cells().count()).then_some((ground, drawn))
}

/// If what is drawn on the ground is sprites, the side of a window that sees both ends of each
/// straight edge. Sprites are shapes that recur exactly, or several so detailed that their windows
/// hardly do. `patterns` counts the usual ones, in all eight orientations.
pub fn sprite_window(
    grids: &[Grid],
    (ground, drawn): (u32, usize),
    patterns: usize,
) -> Option<usize> {
    let shapes: Vec<Shape> = grids.iter().flat_map(|grid| shapes(grid, Some(ground))).collect();
    let large = || shapes.iter().filter(|shape| shape.length() > LEAST_LENGTH);
    let mut copies: AHashMap<&[_], usize> = AHashMap::new();
    large().for_each(|shape| *copies.entry(&shape.cells).or_default() += 1);
    let all_count = patterns >= DETAILED * drawn && large().count() >= LEAST_SPRITES;
    let sprites = || large().filter(|shape| all_count || copies[&shape.cells[..]] > 1);
    let loose: usize = shapes.iter().map(|shape| shape.cells.len()).sum();
    let in_sprites: usize = sprites().map(|shape| shape.cells.len()).sum();
    let longest = sprites().map(Shape::longest_edge).max()?;
    (10 * loose >= 9 * drawn && 2 * in_sprites >= drawn).then_some(longest + 2)
}

/// Without a `ground`, the stretches of one value. With one, whatever stands on it.
fn shapes(grid: &Grid, ground: Option<u32>) -> Vec<Shape> {
    let (values, [width, height, _]) = (grid.cells(), grid.size().to_array());
    let mut seen: Vec<bool> = values.iter().map(|&value| Some(value) == ground).collect();
    let (mut found, mut shapes) = (Vec::new(), Vec::new());
    for first in 0..values.len() {
        if std::mem::replace(&mut seen[first], true) {
            continue;
        }
        let (mut low, mut high, mut next) = ([width, height], [0, 0], 0);
        found.clear();
        found.push([first % width, first / width]);
        while let Some(&[x, y]) = found.get(next) {
            next += 1;
            (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
            for row in y.saturating_sub(1)..height.min(y + 2) {
                for column in x.saturating_sub(1)..width.min(x + 2) {
                    let cell = row * width + column;
                    let is_alike = (row == y || column == x) && values[cell] == values[first];
                    if (ground.is_some() || is_alike) && !std::mem::replace(&mut seen[cell], true) {
                        found.push([column, row]);
                    }
                }
            }
        }
        if low[0] > 0 && low[1] > 0 && high[0] + 1 < width && high[1] + 1 < height {
            let cell = |&[x, y]: &[usize; 2]| ([x - low[0], y - low[1]], values[y * width + x]);
            let size = [0, 1].map(|axis| high[axis] - low[axis] + 1);
            shapes.push(Shape { cells: found.iter().map(cell).collect(), size });
        }
    }
    shapes
}
