//! The pictures that `inspect` draws.

use ahash::AHashSet;
use anyhow::{Context, Result};
use image::{Rgba, RgbaImage};

use super::learned::Learned;
use crate::check::each_window;
use crate::formats::contact_sheet::ContactSheet;
use crate::formats::painter::Painter;
use crate::formats::tile_sets::TileLegend;
use crate::formats::writer::enlarge;
use crate::grid::{Grid, Position, Size};

/// Patterns or variants on one sheet.
pub const MAX_SHOWN: usize = 4096;
/// Small cells are enlarged to about this many pixels a side.
const CELL_PIXELS: u32 = 12;
/// No picture is enlarged past this many pixels a side.
const COMFORTABLE_SIDE: u32 = 2048;
const RED: Rgba<u8> = Rgba([255, 40, 40, 255]);

/// The commonest patterns first, each under its count. Dead ends have a red frame.
pub fn patterns(learned: &Learned) -> Result<RgbaImage> {
    let (model, shape) = (learned.model, learned.shape());
    let mut order: Vec<usize> = (0..model.pattern_count()).collect();
    order.sort_by(|&a, &b| model.weight(b).total_cmp(&model.weight(a)));
    let count = |index: usize| model.weight(index).round() as u32;
    let labels: Vec<u32> = order.iter().map(|&index| count(index)).collect();
    let painter = Painter::new(learned.samples.codec.as_ref(), 1)?;
    sheet(&painter, shape, &labels, |place, scale| {
        let pattern = Grid::new(shape, model.pattern(order[place]))?;
        let mut picture = enlarge(&painter.paint(&pattern)?, scale);
        if !learned.survivors[order[place]] {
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
    let (samples, shape) = (learned.samples, learned.shape());
    let living = (0..learned.survivors.len()).filter(|&index| learned.survivors[index]);
    let living: AHashSet<Vec<u32>> = living.map(|index| learned.model.pattern(index)).collect();
    let painter = Painter::new(samples.codec.as_ref(), 1)?;
    let sizes = samples.grids.iter().map(Grid::size);
    let largest = sizes.fold(shape, |a, b| Size::new(a.width.max(b.width), a.height.max(b.height)));
    let labels: Vec<u32> = (1..=samples.grids.len() as u32).collect();
    sheet(&painter, largest, &labels, |place, scale| {
        let (grid, size) = (&samples.grids[place], samples.grids[place].size());
        // Whether a dead window covers the cell, and whether a living one does.
        let mut covered = grid.map(|_| [false; 2]);
        each_window(grid, shape, samples.learning.periodic, |at, window| {
            let alive = living.contains(window);
            for Position { x, y, .. } in shape.positions() {
                let cell = Position::new((at.x + x) % size.width, (at.y + y) % size.height);
                covered[cell][usize::from(alive)] = true;
            }
        });
        let mut picture = enlarge(&painter.paint(grid)?, scale);
        let (width, height) = (painter.cell().0 * scale, painter.cell().1 * scale);
        for (x, y, pixel) in picture.enumerate_pixels_mut() {
            let cell = Position::new((x / width) as usize, (y / height) as usize);
            let is_hatched = match covered[cell] {
                [false, _] => false,
                [true, true] => (x + y) % 8 == 0,
                [true, false] => (x + y) % 4 < 2,
            };
            if is_hatched {
                *pixel = RED;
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
