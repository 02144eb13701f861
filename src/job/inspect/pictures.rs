//! The pictures that `inspect` draws.

use ahash::AHashSet;
use anyhow::{Context, Result};
use image::{Rgba, RgbaImage};

use super::learned::Learned;
use crate::formats::drawing::enlarge;
use crate::formats::drawing::{Blender, ContactSheet, Painter, Undecided};
use crate::formats::tile_sets::TileLegend;
use crate::grid::{Grid, Position, Size};
use crate::model::each_window;

/// Patterns or variants on one sheet.
pub const MAX_SHOWN: usize = 4096;
/// Small cells are enlarged to about this many pixels a side.
const CELL_PIXELS: u32 = 12;
/// No picture is enlarged past this many pixels a side.
const COMFORTABLE_SIDE: u32 = 2048;
const RED: Rgba<u8> = Rgba([255, 40, 40, 255]);

/// The commonest patterns first, each under its count. Dead ends have a red frame.
pub fn patterns(learned: &Learned) -> Result<RgbaImage> {
    let (model, places) = (learned.model, places(learned));
    let shape = places.size();
    let mut order: Vec<usize> = (0..model.pattern_count()).collect();
    order.sort_by(|&a, &b| model.weight(b).total_cmp(&model.weight(a)));
    let count = |index: usize| model.weight(index).round() as u32;
    let labels: Vec<u32> = order.iter().map(|&index| count(index)).collect();
    let painter = Painter::new(learned.samples.codec.as_ref(), 1)?;
    sheet(&painter, shape, &labels, |place, scale| {
        let pattern = model.pattern(order[place]);
        let picture = if places.cells().contains(&None) {
            let shown = |at| Vec::from_iter(places[at].map(|offset| (pattern[offset], 1.0)));
            Blender::new(&painter, Undecided::Blended).paint(shape, shown)?
        } else {
            painter.paint(&places.map(|offset| pattern[offset.unwrap_or_default()]))?
        };
        let mut picture = enlarge(&picture, scale);
        if !learned.dead_ends.survivors[order[place]] {
            let (width, height) = picture.dimensions();
            for (x, y, pixel) in picture.enumerate_pixels_mut() {
                if x.min(y).min(width - 1 - x).min(height - 1 - y) < 2 {
                    *pixel = RED;
                }
            }
        }
        Ok(picture)
    })
}

/// The smallest map that holds a window, with each cell's offset in a pattern.
fn places(learned: &Learned) -> Grid<Option<usize>> {
    let (tessellation, stencil) = (learned.model.0.tessellation, &learned.model.0.stencil);
    let [before, _] = tessellation.reach(stencil);
    let place = |&step| {
        let by = tessellation.offset(before, step);
        Position::from_array([0, 1, 2].map(|axis| before[axis].wrapping_add_signed(by[axis])))
    };
    let cells: Vec<Position> = stencil.iter().map(place).collect();
    let end = |axis: usize| cells.iter().map(|at| at.to_array()[axis] + 1).max().unwrap_or(1);
    Grid::from_fn(Size::layered(end(0), end(1), end(2)), |at| {
        cells.iter().position(|&cell| cell == at)
    })
}

/// Each variant under its number in the report.
pub fn variants(legend: &TileLegend) -> Result<RgbaImage> {
    let painter = Painter::new(legend, 1)?;
    let labels: Vec<u32> = legend.set.all_values().collect();
    sheet(&painter, Size::new(1, 1), &labels, |place, scale| {
        Ok(enlarge(&painter.swatch(labels[place]), scale))
    })
}

/// The samples under their numbers. A dead-end window is hatched in red, more densely on the
/// cells that no other window reaches.
pub fn dead_ends(learned: &Learned) -> Result<RgbaImage> {
    let (samples, shape) = (learned.samples, learned.samples.method.learning.shape());
    let living =
        (0..learned.dead_ends.survivors.len()).filter(|&index| learned.dead_ends.survivors[index]);
    let living: AHashSet<Vec<u32>> = living.map(|index| learned.model.pattern(index)).collect();
    let painter = Painter::new(samples.codec.as_ref(), 1)?;
    let sizes = samples.grids.iter().map(Grid::size);
    let largest = sizes.fold(shape, |a, b| {
        Size::layered(a.width.max(b.width), a.height.max(b.height), a.depth.max(b.depth))
    });
    let labels: Vec<u32> = (1..=samples.grids.len() as u32).collect();
    sheet(&painter, largest, &labels, |place, scale| {
        let (grid, size) = (&samples.grids[place], samples.grids[place].size());
        // Whether a dead window covers the cell, and whether a living one does.
        let mut covered = grid.map(|_| [false; 2]);
        each_window(grid, &samples.method.learning, |cells, window| {
            let alive = living.contains(window);
            cells.iter().for_each(|&cell| covered[cell][usize::from(alive)] = true);
        });
        let mut picture = enlarge(&painter.paint(grid)?, scale);
        let (width, height) = painter.cell();
        for at in size.positions().filter(|&at| covered[at][0]) {
            let (left, top) = painter.corner(size, at);
            for (x, y) in (0..height * scale).flat_map(|y| (0..width * scale).map(move |x| (x, y)))
            {
                let is_inside = painter.shape().covers((x / scale).into(), (y / scale).into());
                let (x, y) = (left * scale + x, top * scale + y);
                let is_hatched = if covered[at][1] { (x + y) % 8 == 0 } else { (x + y) % 4 < 2 };
                if let Some(pixel) =
                    picture.get_pixel_mut_checked(x, y).filter(|_| is_inside && is_hatched)
                {
                    *pixel = RED;
                }
            }
        }
        Ok(picture)
    })
}

/// Lays out one picture of up to `cells` for each label. `draw` gets its place and the scale.
fn sheet(
    painter: &Painter,
    cells: Size,
    labels: &[u32],
    draw: impl Fn(usize, u32) -> Result<RgbaImage>,
) -> Result<RgbaImage> {
    let count = labels.len().min(MAX_SHOWN);
    let too_large = || {
        format!(
            "{count} pictures of {cells} cells are too large for one sheet; lower -n, or inspect a smaller input"
        )
    };
    let (width, height) = painter.dimensions(cells, false).ok().with_context(too_large)?;
    let cell = painter.cell().0.max(painter.cell().1);
    let scale = (CELL_PIXELS.div_ceil(cell).min(COMFORTABLE_SIDE / width.max(height))).max(1);
    let highest = labels.iter().copied().max().unwrap_or(0);
    let mut sheet = ContactSheet::labelled(count as u32, highest, (width * scale, height * scale))
        .ok()
        .with_context(too_large)?;
    for (place, &label) in labels[..count].iter().enumerate() {
        sheet.place_as(place as u32, label, &draw(place, scale)?);
    }
    Ok(sheet.image)
}
