//! Draws how far a failed search got, with the trouble marked.

use anyhow::{Context, Result};
use image::{Rgba, RgbaImage};

use super::request::Request;
use crate::error::{Cause, Failure};
use crate::formats::drawing::{Blender, MAX_HELD_PIXELS, Painter, Undecided, enlarge};
use crate::formats::values::Raster;
use crate::formats::{Format, picture};
use crate::options::Constraint;

const TROUBLE: Rgba<u8> = Rgba([255, 0, 48, 255]);
const NEIGHBOUR: Rgba<u8> = Rgba([255, 168, 0, 255]);
const PIN: Rgba<u8> = Rgba([0, 144, 255, 255]);
const UNDECIDED: [Rgba<u8>; 2] = [Rgba([120, 120, 132, 255]), Rgba([144, 144, 156, 255])];
/// Small cells are enlarged toward this many pixels, so that a frame fits inside one.
const WANTED_CELL: u32 = 12;
const WANTED_SIDE: u32 = 2048;

/// A PNG of the decided cells over a grey check, at least at the job's scale. The cell in trouble is
/// framed in red, the other cell that the message names in orange, and the pins at fault in blue.
pub fn debug_image(request: &Request, failure: &Failure) -> Result<Vec<u8>> {
    let partial = (failure.partial.as_ref()).context("this failure has no partial result")?;
    let painter = Painter::new(request.source.codec(), 1)?;
    let decided = |at| partial[at].map(|value| (value, 1.0)).into_iter().collect();
    let plain = Blender::new(&painter, Undecided::Blended).paint(partial.size(), decided)?;

    let (cell_width, cell_height) = painter.cell();
    let legible = (WANTED_CELL / cell_width.min(cell_height))
        .min(WANTED_SIDE / plain.width().max(plain.height()));
    let affordable =
        (MAX_HELD_PIXELS / (u64::from(plain.width()) * u64::from(plain.height()))).isqrt();
    let scale = request.settings.output.scale().max(legible).min(affordable as u32);
    let mut image = enlarge(&plain, scale);
    for (x, y, pixel) in image.enumerate_pixels_mut().filter(|(_, _, pixel)| pixel[3] == 0) {
        *pixel = UNDECIDED[((x / 4 + y / 4) % 2) as usize];
    }

    let cell = (cell_width * scale, cell_height * scale);
    let corner = |at| {
        let (left, top) = painter.corner(partial.size(), at);
        (left * scale, top * scale)
    };
    for constraint in request.blamed(failure) {
        if let Constraint::Pin { at, .. } = constraint {
            frame(&mut image, corner(*at), cell, 0, PIN);
        }
    }
    let other = match failure.cause {
        Cause::Disconnected { other } | Cause::Spacing { other, .. } => Some(other),
        _ => failure.neighbour,
    };
    for (at, color) in [(other, NEIGHBOUR), (failure.at, TROUBLE)] {
        at.inspect(|&at| frame(&mut image, corner(at), cell, 0, color));
    }
    // A second, wide frame leads the eye there in a large picture.
    let margin = (image.width().max(image.height()) / 24).max(cell.0);
    (failure.at).inspect(|&at| frame(&mut image, corner(at), cell, margin, TROUBLE));
    let mut png = Vec::new();
    picture::write(Raster::of(&image), Format::Png, &[], &mut png)?;
    Ok(png)
}

/// Outlines a cell, `margin` pixels outside its edge.
fn frame(
    image: &mut RgbaImage,
    corner: (u32, u32),
    cell: (u32, u32),
    margin: u32,
    color: Rgba<u8>,
) {
    const THICKNESS: i64 = 2;
    let span = |start: u32, side: u32| {
        let start = i64::from(start);
        start - i64::from(margin)..start + i64::from(side + margin)
    };
    let (columns, rows) = (span(corner.0, cell.0), span(corner.1, cell.1));
    for y in rows.start.max(0)..rows.end.min(image.height().into()) {
        for x in columns.start.max(0)..columns.end.min(image.width().into()) {
            let depth = [x - columns.start, columns.end - 1 - x, y - rows.start, rows.end - 1 - y];
            if depth.iter().any(|&depth| depth < THICKNESS) {
                image.put_pixel(x as u32, y as u32, color);
            }
        }
    }
}
