//! Turns pictures in steps of 60 degrees.

use image::RgbaImage;

use crate::formats::values::CellShape;

const SIN_60: f64 = 0.866_025_403_784_438_6;
const COSINES: [f64; 6] = [1.0, 0.5, -0.5, -1.0, -0.5, 0.5];
const SINES: [f64; 6] = [0.0, SIN_60, SIN_60, 0.0, -SIN_60, -SIN_60];

/// A picture, and the place of its top left.
pub type Placed = (RgbaImage, (i32, i32));

/// A turn about a point, in a plane whose heights count `stretch` times.
struct Turn {
    clockwise: usize,
    centre: (f64, f64),
    stretch: f64,
}

impl Turn {
    fn apply(&self, (x, y): (f64, f64), clockwise: usize) -> (f64, f64) {
        let (x, y) = (x - self.centre.0, (y - self.centre.1) * self.stretch);
        let (cosine, sine) = (COSINES[clockwise % 6], SINES[clockwise % 6]);
        (
            self.centre.0 + x * cosine - y * sine,
            self.centre.1 + (x * sine + y * cosine) / self.stretch,
        )
    }

    /// The point that lands in the middle of a pixel.
    fn source(&self, x: i32, y: i32) -> (f64, f64) {
        self.apply((f64::from(x) + 0.5, f64::from(y) + 0.5), 6 - self.clockwise)
    }

    /// Fills the box that `image` takes once it has turned. `pixel` gets places counted as in `image`.
    fn draw(&self, image: &RgbaImage, pixel: impl Fn(i32, i32) -> [u8; 4]) -> Placed {
        let (width, height) = (f64::from(image.width()), f64::from(image.height()));
        let corners = [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)]
            .map(|corner| self.apply(corner, self.clockwise));
        let span = |ends: [f64; 4]| {
            let (low, high) = ends
                .iter()
                .fold((f64::MAX, f64::MIN), |(low, high), &end| (low.min(end), high.max(end)));
            (low.floor() as i32, (high.ceil() - low.floor()) as u32)
        };
        let ((left, width), (top, height)) =
            (span(corners.map(|at| at.0)), span(corners.map(|at| at.1)));
        (
            RgbaImage::from_fn(width, height, |x, y| pixel(left + x as i32, top + y as i32).into()),
            (left, top),
        )
    }
}

fn pixel_at(image: &RgbaImage, (x, y): (f64, f64)) -> [u8; 4] {
    let pixel = image.get_pixel_checked(x as u32, y as u32).filter(|_| x >= 0.0 && y >= 0.0);
    pixel.map_or([0; 4], |pixel| pixel.0)
}

/// The size that a picture stays within when it turns.
pub fn room((width, height): (u32, u32)) -> (u32, u32) {
    let side = width.saturating_add(height).saturating_add(2);
    (side, side)
}

/// Turns a picture about its own middle, as Tiled does. Its old top left is at 0,0.
pub fn turn(image: &RgbaImage, clockwise: usize) -> Placed {
    let centre = (f64::from(image.width()) / 2.0, f64::from(image.height()) / 2.0);
    let turn = Turn { clockwise, centre, stretch: 1.0 };
    turn.draw(image, |x, y| pixel_at(image, turn.source(x, y)))
}

/// How much higher a cell would have to be for its six neighbours to be equally far.
pub fn stretch(cell: CellShape) -> f64 {
    let [across, down] = cell.slant().map(|pixels| pixels as f64);
    let is_pointed =
        cell.projection.tessellation().stagger().is_some_and(|stagger| stagger.axis == 1);
    if is_pointed { 2.0 * SIN_60 * across / down } else { across / (2.0 * SIN_60 * down) }
}

/// Turns a picture that lies at `offset` in a hexagon, so that each side lands on another however
/// squat the hexagon is. A picture that fills the hexagon still does.
pub fn turn_in_cell(
    image: &RgbaImage,
    offset: (i32, i32),
    clockwise: usize,
    cell: CellShape,
) -> Placed {
    let (width, height) = cell.footprint();
    let centre = (
        f64::from(width) / 2.0 - f64::from(offset.0),
        f64::from(height) / 2.0 - f64::from(offset.1),
    );
    let turn = Turn { clockwise, centre, stretch: stretch(cell) };
    let covers = |x: f64, y: f64| {
        cell.covers(x.floor() as i64 + i64::from(offset.0), y.floor() as i64 + i64::from(offset.1))
    };
    let (turned, (left, top)) = turn.draw(image, |x, y| {
        let mut from = turn.source(x, y);
        match (covers(x.into(), y.into()), covers(from.0, from.1)) {
            (false, true) => return [0; 4],
            // Each side has its own jagged edge, so take a pixel from a little further in.
            (true, false) => {
                let inward = |share: u8| {
                    let toward = |from: f64, to: f64| from + (to - from) * f64::from(share) / 32.0;
                    (toward(from.0, centre.0), toward(from.1, centre.1))
                };
                from = (1..32).map(inward).find(|at| covers(at.0, at.1)).unwrap_or(centre);
            }
            _ => {}
        }
        pixel_at(image, from)
    });
    trim((turned, (left + offset.0, top + offset.1)))
}

/// Cuts off the clear margin.
fn trim((image, (left, top)): Placed) -> Placed {
    let shown = image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0);
    let bounds = shown
        .map(|(x, y, _)| (x, y, x, y))
        .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3)));
    let Some((x, y, right, bottom)) = bounds else {
        return (RgbaImage::new(1, 1), (0, 0));
    };
    let part = image::imageops::crop_imm(&image, x, y, right + 1 - x, bottom + 1 - y);
    (part.to_image(), (left + x as i32, top + y as i32))
}
