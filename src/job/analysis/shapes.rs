//! Finds free-standing shapes whose size matters, such as planks and sprites. A window that sees
//! only the middle of a shape lets it grow to any length.

use ahash::AHashMap;

use super::{Analysis, most_common, share};
use crate::grid::Grid;

/// A shorter shape fits into the usual windows.
const MIN_LENGTH: usize = 4;
/// Fewer shapes may have the same length by chance.
const MIN_ALIKE: usize = 5;
/// The share of a value's shapes that must agree in length. A few may be cut or merged.
const MIN_ALIKE_SHARE: f64 = 0.9;
/// Sprites stand on a background, which covers at least this share of the samples.
const MIN_BACKGROUND: f64 = 0.5;
/// Fewer shapes, if none recurs, are more likely islands than sprites.
const MIN_SPRITES: usize = 3;
/// Sprites have this many patterns for each drawn cell, of eight at most. Terrain has about one.
const MIN_DETAIL: usize = 3;
/// The share of the drawn cells that must stay clear of the edges. Terrain runs off them.
const MIN_FREE_STANDING: f64 = 0.9;
/// The share of the drawn cells that must belong to sprites. The rest may be specks.
const MIN_IN_SPRITES: f64 = 0.5;

/// More holes than this, or larger ones, are part of the art, as between leaves.
const MAX_ERASED_HOLES: usize = 4;
const MAX_ERASED_SHARE: f64 = 0.3;
/// A narrower rectangle is more likely a platform than an example.
const MIN_EXAMPLE_SIDE: usize = 4;

/// The value that most cells hold, and the number of cells that are drawn on it.
#[derive(Clone, Copy)]
pub struct Background {
    value: u32,
    drawn: usize,
}

impl Analysis {
    /// Whether the shapes of some value all have about the same length, as planks do.
    pub fn has_fixed_length_shapes(&self) -> bool {
        let mut lengths: AHashMap<u32, Vec<usize>> = AHashMap::new();
        for shape in self.grids.iter().flat_map(|grid| shapes(grid, None)) {
            lengths.entry(shape.cells[0].1).or_default().push(shape.length());
        }
        lengths.into_values().any(|mut lengths| {
            lengths.sort_unstable();
            let median = lengths[lengths.len() / 2];
            let alike = lengths.iter().filter(|length| length.abs_diff(median) <= 1).count();
            median >= MIN_LENGTH
                && alike >= MIN_ALIKE
                && share(alike, lengths.len()) >= MIN_ALIKE_SHARE
        })
    }

    pub fn background(&self) -> Option<Background> {
        let (value, _) = most_common(self.grids[0].cells());
        let drawn = self.grids.iter().flat_map(Grid::cells).filter(|&&cell| cell != value).count();
        let is_background =
            1.0 - share(drawn, self.cells()) >= MIN_BACKGROUND && Some(value) != self.ignored;
        is_background.then_some(Background { value, drawn })
    }

    /// Whether the cells that hold `blank` are only a few holes, as an eraser leaves them.
    pub fn has_erased_holes(&self, blank: u32) -> bool {
        let holes = self
            .grids
            .iter()
            .flat_map(|grid| all_shapes(&grid.map(|&it| u32::from(it == blank)), Some(0)));
        let holes = Vec::from_iter(holes);
        let cells = holes.iter().map(|hole| hole.cells.len()).sum();
        holes.len() <= MAX_ERASED_HOLES * self.grids.len()
            && share(cells, self.cells()) < MAX_ERASED_SHARE
    }

    /// Whether the samples are several rectangular examples, with `blank` between them.
    pub fn are_separate_examples(&self, blank: u32) -> bool {
        let shapes =
            Vec::from_iter(self.grids.iter().flat_map(|grid| all_shapes(grid, Some(blank))));
        let is_example = |shape: &Shape| {
            shape.cells.len() == shape.size[0] * shape.size[1]
                && shape.size.iter().all(|&side| side >= MIN_EXAMPLE_SIDE)
        };
        shapes.len() > self.grids.len() && shapes.iter().all(is_example)
    }

    /// Returns the longest straight edge of a sprite, if sprites are what is on the background.
    ///
    /// Sprites are shapes that recur exactly, or several shapes with much detail. `patterns` is the
    /// number of patterns of the usual size, in all eight orientations.
    pub fn longest_sprite_edge(&self, background: Background, patterns: usize) -> Option<usize> {
        let Background { value, drawn } = background;
        let shapes = Vec::from_iter(self.grids.iter().flat_map(|grid| shapes(grid, Some(value))));
        let large = || shapes.iter().filter(|shape| shape.length() > MIN_LENGTH);
        let mut copies: AHashMap<&[_], usize> = AHashMap::new();
        large().for_each(|shape| *copies.entry(&shape.cells).or_default() += 1);
        let are_detailed = patterns >= MIN_DETAIL * drawn && large().count() >= MIN_SPRITES;
        let sprites = || large().filter(|shape| are_detailed || copies[&shape.cells[..]] > 1);
        let free_standing = share(shapes.iter().map(|shape| shape.cells.len()).sum(), drawn);
        let in_sprites = share(sprites().map(|shape| shape.cells.len()).sum(), drawn);
        let longest = sprites().map(Shape::longest_edge).max()?;
        (free_standing >= MIN_FREE_STANDING && in_sprites >= MIN_IN_SPRITES).then_some(longest)
    }
}

/// Connected cells.
pub struct Shape {
    /// Each cell's position in the bounding box and its value, in the order they were found.
    cells: Vec<([usize; 2], u32)>,
    pub size: [usize; 2],
    touches_edge: bool,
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

/// The shapes that no edge of the sample cuts off.
pub fn shapes(grid: &Grid, background: Option<u32>) -> impl Iterator<Item = Shape> + use<> {
    all_shapes(grid, background).into_iter().filter(|shape| !shape.touches_edge)
}

/// Without a `background`, a shape is cells of one value that share sides. With one, it is any
/// other cells that share sides or corners.
fn all_shapes(grid: &Grid, background: Option<u32>) -> Vec<Shape> {
    let (values, [width, height, _]) = (grid.cells(), grid.size().to_array());
    let mut seen: Vec<bool> = values.iter().map(|&value| Some(value) == background).collect();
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
                    if (background.is_some() || is_alike)
                        && !std::mem::replace(&mut seen[cell], true)
                    {
                        found.push([column, row]);
                    }
                }
            }
        }
        let touches_edge = low.contains(&0) || high[0] + 1 == width || high[1] + 1 == height;
        let cell = |&[x, y]: &[usize; 2]| ([x - low[0], y - low[1]], values[y * width + x]);
        let size = [0, 1].map(|axis| high[axis] - low[axis] + 1);
        shapes.push(Shape { cells: found.iter().map(cell).collect(), size, touches_edge });
    }
    shapes
}
