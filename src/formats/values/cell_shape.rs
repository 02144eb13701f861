//! Where the cells of a map lie in its picture, which is where Tiled puts them.

use crate::geometry::{Stagger, Tessellation};
use crate::grid::{Position, Size};

/// What Tiled calls a map's orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Projection {
    #[default]
    Orthogonal,
    /// Diamonds: x runs down to the right and y down to the left.
    Isometric,
    /// Diamonds in shifted rows or columns.
    Staggered(Stagger),
    /// With the length in pixels of the two sides that are upright or level.
    Hexagonal(Stagger, u32),
}

impl Projection {
    pub fn tessellation(self) -> Tessellation {
        match self {
            Self::Orthogonal | Self::Isometric => Tessellation::Square,
            Self::Staggered(stagger) => Tessellation::Diamond(stagger),
            Self::Hexagonal(stagger, _) => Tessellation::Hex(stagger),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Orthogonal => "orthogonal",
            Self::Isometric => "isometric",
            Self::Staggered(_) => "staggered",
            Self::Hexagonal(..) => "hexagonal",
        }
    }
}

/// The shape of a map's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellShape {
    /// Width and height in pixels.
    pub size: (u32, u32),
    pub projection: Projection,
}

/// Cells that stand equally high in the picture, from the left.
pub struct Line {
    pub first: Position,
    /// The columns and rows from one of its cells to the next.
    pub step: (usize, isize),
    pub length: usize,
}

impl Line {
    pub fn cells(&self) -> impl Iterator<Item = Position> + use<> {
        let Self { first, step, length } = *self;
        (0..length).map(move |index| {
            Position::new(
                first.x + index * step.0,
                first.y.wrapping_add_signed(index as isize * step.1),
            )
        })
    }
}

impl CellShape {
    pub fn orthogonal(size: (u32, u32)) -> Self {
        Self { size, projection: Projection::Orthogonal }
    }

    /// For x and y on a staggered grid: the pixels that a slanted side covers, and those of an
    /// upright or level side. Halves are rounded down.
    fn slopes_and_sides(self) -> [(i64, i64); 2] {
        [(0, self.size.0), (1, self.size.1)].map(|(axis, length)| {
            let side = match self.projection {
                Projection::Hexagonal(stagger, side) if stagger.axis == axis => side.into(),
                _ => 0,
            };
            ((i64::from(length.max(2)) - side) / 2, side)
        })
    }

    /// On a staggered grid, the pixels along x and y to a neighbour across a slanted side.
    pub fn slant(self) -> [i64; 2] {
        self.slopes_and_sides().map(|(slope, side)| slope + side)
    }

    fn stagger(self) -> Option<Stagger> {
        self.projection.tessellation().stagger()
    }

    /// The box that a cell takes. A tile stands on its bottom left corner.
    pub fn footprint(self) -> (u32, u32) {
        let [width, height] =
            self.slopes_and_sides().map(|(slope, side)| (2 * slope + side) as u32);
        if self.stagger().is_some() { (width, height) } else { self.size }
    }

    /// The pixels to the right and down from cell 0,0 of an unshifted line to another cell.
    pub fn offset(self, (x, y): (i64, i64)) -> (i64, i64) {
        let (width, height) = (i64::from(self.size.0), i64::from(self.size.1));
        if let Some(stagger @ Stagger { axis, .. }) = self.stagger() {
            let mut slants = [x, y];
            slants[1 - axis] = 2 * slants[1 - axis] + stagger.shift(slants[axis] as isize) as i64;
            (slants[0] * self.slant()[0], slants[1] * self.slant()[1])
        } else if self.projection == Projection::Isometric {
            (((x - y) * width).div_euclid(2), ((x + y) * height + 1).div_euclid(2))
        } else {
            (x * width, y * height)
        }
    }

    /// The top left of the box around a cell of a map of `size`.
    pub fn corner(self, size: Size, at: Position) -> (i64, i64) {
        let (x, y) = (at.x as i64, at.y as i64);
        let (left, top) = self.offset((x, y));
        match self.projection {
            // The last row starts at the left edge.
            Projection::Isometric => (self.offset((x, y - (size.height as i64 - 1))).0, top),
            _ => (left, top),
        }
    }

    /// The width and height of a map's picture.
    pub fn extent(self, size: Size) -> (u64, u64) {
        let (width, height) = (u64::from(self.size.0), u64::from(self.size.1));
        let (columns, rows) = (size.width as u64, size.height as u64);
        if let Some(Stagger { axis, .. }) = self.stagger() {
            let (cells, slant) = ([columns as i64, rows as i64], self.slant());
            let mut extent = [0; 2];
            extent[axis] = cells[axis] * slant[axis] + self.slopes_and_sides()[axis].0;
            extent[1 - axis] = (2 * cells[1 - axis] + i64::from(cells[axis] > 1)) * slant[1 - axis];
            (extent[0] as u64, extent[1] as u64)
        } else if self.projection == Projection::Isometric {
            ((columns + rows) * width / 2, (columns + rows) * height / 2)
        } else {
            (columns * width, rows * height)
        }
    }

    /// Whether the cells of one row stand at different heights.
    fn splits_rows(self) -> bool {
        self.projection == Projection::Isometric
            || self.stagger().is_some_and(|stagger| stagger.axis == 0)
    }

    /// Returns `(n, pixels)`: `n` lines start within every `pixels` of height.
    pub fn line_pitch(self) -> (i64, u32) {
        match self.projection {
            Projection::Orthogonal => (1, self.size.1),
            Projection::Isometric => (2, self.size.1),
            _ => (1, self.slant()[1] as u32),
        }
    }

    pub fn line_count(self, size: Size) -> usize {
        match self.projection {
            Projection::Isometric => size.width + size.height - 1,
            _ if self.splits_rows() => 2 * size.height,
            _ => size.height,
        }
    }

    /// A line of a map, counted from the top.
    pub fn line(self, Size { width, height, .. }: Size, line: usize) -> Line {
        match self.stagger() {
            Some(stagger) if stagger.axis == 0 => {
                let x = (line % 2) ^ usize::from(stagger.is_even);
                Line {
                    first: Position::new(x, line / 2),
                    step: (2, 0),
                    length: (width + 1 - x) / 2,
                }
            }
            _ if self.projection == Projection::Isometric => {
                let x = line.saturating_sub(height - 1);
                Line {
                    first: Position::new(x, line - x),
                    step: (1, -1),
                    length: line.min(width - 1) + 1 - x,
                }
            }
            _ => Line { first: Position::new(0, line), step: (1, 0), length: width },
        }
    }

    /// Whether a pixel of the box belongs to the cell. Those on its outline do.
    pub fn covers(self, x: i64, y: i64) -> bool {
        let (width, height) = (i64::from(self.footprint().0), i64::from(self.footprint().1));
        // In half pixels: how far inside the box it lies, and what the slanted sides cut off.
        let inset = [width - (2 * x + 1 - width).abs(), height - (2 * y + 1 - height).abs()];
        let [across, down] = self.slopes_and_sides().map(|(slope, _)| 2 * slope);
        inset[0].min(inset[1]) > 0
            && (self.projection == Projection::Orthogonal
                || inset[0] * down + inset[1] * across >= across * down)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_hold_every_cell_once_and_cells_leave_no_gap() {
        let staggers = [(0, false), (0, true), (1, false), (1, true)]
            .map(|(axis, is_even)| Stagger { axis, is_even });
        let staggered = staggers.into_iter().flat_map(|stagger| {
            [
                Projection::Staggered(stagger),
                Projection::Hexagonal(stagger, 5),
                Projection::Hexagonal(stagger, 6),
            ]
        });
        for projection in staggered.chain([Projection::Orthogonal, Projection::Isometric]) {
            let (shape, size) = (CellShape { size: (14, 12), projection }, Size::new(5, 6));
            let mut cells = Vec::new();
            for line in (0..shape.line_count(size)).map(|line| shape.line(size, line)) {
                cells.extend(line.cells());
                assert!(
                    line.cells()
                        .all(|at| shape.corner(size, at).1 == shape.corner(size, line.first).1)
                );
            }
            cells.sort_by_key(|at| (at.y, at.x));
            assert!(cells.into_iter().eq(size.positions()), "{projection:?}");

            let (left, top) = shape.corner(size, Position::new(2, 2));
            for (x, y) in (0..14 * 12).map(|pixel| (left + pixel % 14, top + pixel / 14)) {
                let mut corners = size.positions().map(|at| shape.corner(size, at));
                assert!(
                    corners.any(|(left, top)| shape.covers(x - left, y - top)),
                    "{projection:?}"
                );
            }
        }
    }
}
