//! Where an object lies, and how that turns and mirrors.

use image::RgbaImage;

use crate::formats::values::CellShape;
use crate::geometry::Pose;

/// Lengths, angles and shares are whole numbers of this fraction of a pixel, a degree or one, so that
/// equal objects compare equal.
const UNIT: i64 = 10_000;
/// Larger numbers are clamped, which keeps every product in range.
const MAX_NUMBER: f64 = 1e9;

pub type Point = [i64; 2];

pub fn units(pixels: f64) -> i64 {
    (pixels.clamp(-MAX_NUMBER, MAX_NUMBER) * UNIT as f64).round() as i64
}

pub fn pixels(units: i64) -> f64 {
    units as f64 / UNIT as f64
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Figure {
    #[default]
    Rectangle,
    /// A sprite or a text, which has an up.
    Picture,
    /// A point, an ellipse, or lines through the shape's points.
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub figure: Figure,
    pub origin: Point,
    pub size: Point,
    /// Where in the box the origin lies, as shares of its size.
    pub pivot: Point,
    /// Clockwise, about the origin.
    pub rotation: i64,
    /// Measured from the origin, before the rotation.
    pub points: Vec<Point>,
    /// Whether a picture has left and right swapped.
    pub is_mirrored: bool,
}

impl Shape {
    /// From the origin to the top left of the box, before the rotation.
    pub fn corner(&self) -> Point {
        [0, 1].map(|axis| -self.size[axis] * self.pivot[axis] / UNIT)
    }

    fn sine_and_cosine(&self) -> (f64, f64) {
        libm::sincos(pixels(self.rotation).to_radians())
    }

    /// Where a point lies that is measured from the origin, before the rotation.
    fn at(&self, [x, y]: Point) -> Point {
        let ((sine, cosine), x, y) = (self.sine_and_cosine(), x as f64, y as f64);
        add(self.origin, [x * cosine - y * sine, x * sine + y * cosine].map(|it| it.round() as i64))
    }

    /// The corners of the box, if it has a size, and the points. There is at least one.
    pub fn outline(&self) -> Vec<Point> {
        let [width, height] = self.size;
        let corners = [[0, 0], [width, 0], [0, height], self.size].map(|it| add(self.corner(), it));
        let has_box = self.size != [0; 2] || self.points.is_empty();
        let points = corners.iter().filter(|_| has_box).chain(&self.points);
        points.map(|&point| self.at(point)).collect()
    }

    /// The top left and the bottom right of the outline.
    pub fn bounds(&self) -> [Point; 2] {
        let outline = self.outline();
        let extreme = |pick: fn(i64, i64) -> i64| {
            [0, 1].map(|axis| outline.iter().map(|point| point[axis]).fold(outline[0][axis], pick))
        };
        [extreme(i64::min), extreme(i64::max)]
    }

    /// The point that the object stands on: its middle, or near the foot of a tall picture.
    pub fn foot(&self, cell: CellShape) -> Point {
        let mut foot = self.at(add(self.corner(), self.size.map(|side| side / 2)));
        if self.figure == Figure::Picture {
            foot[1] = foot[1].max(self.bounds()[1][1] - sides(cell)[1] / 2);
        }
        foot
    }

    /// The top left and the size of the pixels that it covers.
    pub fn pixel_box(&self) -> ((i32, i32), (u32, u32)) {
        let [low, high] = self.bounds().map(|point| point.map(pixels));
        let length = |axis: usize| ((high[axis] - low[axis]).round() as u32).max(1);
        (low.map(|it| (it + 0.5).floor() as i32).into(), (length(0), length(1)))
    }

    /// A picture stretched over the box, and then mirrored and rotated with it.
    pub fn draw(&self, image: &RgbaImage) -> RgbaImage {
        let (([low, _], (sine, cosine)), (width, height)) =
            ((self.bounds(), self.sine_and_cosine()), self.pixel_box().1);
        let (corner, size) = (self.corner().map(pixels), self.size.map(pixels));
        RgbaImage::from_fn(width, height, |x, y| {
            let [x, y] = [(0, x), (1, y)]
                .map(|(axis, at)| pixels(low[axis] - self.origin[axis]) + f64::from(at) + 0.5);
            let across = (x * cosine + y * sine - corner[0]) / size[0];
            let down = (y * cosine - x * sine - corner[1]) / size[1];
            let across = if self.is_mirrored { 1.0 - across } else { across };
            let [x, y] = [across * f64::from(image.width()), down * f64::from(image.height())];
            let pixel =
                image.get_pixel_checked(x as u32, y as u32).filter(|_| x >= 0.0 && y >= 0.0);
            pixel.copied().unwrap_or([0; 4].into())
        })
    }

    pub fn moved(&self, by: Point) -> Self {
        Self { origin: add(self.origin, by), ..self.clone() }
    }

    /// The shape after the cell whose top left is at 0,0 has taken a pose.
    pub fn posed(&self, pose: Pose, cell: CellShape) -> Self {
        let (mut shape, [width, height]) = (self.clone(), sides(cell));
        for _ in 0..pose.turns() {
            shape.turn(width);
        }
        if pose.is_mirrored() {
            let shift = 2 * shape.corner()[0] + shape.size[0];
            let [x, y] = shape.at([shift, 0]);
            (shape.origin, shape.rotation) = ([width - x, y], -shape.rotation);
            shape.points.iter_mut().for_each(|point| point[0] = shift - point[0]);
            shape.is_mirrored ^= shape.figure == Figure::Picture;
        }
        // A point on the cell's left or top edge would otherwise land in the next cell.
        if shape.size == [0; 2] && shape.points.is_empty() {
            shape.origin = [shape.origin[0].rem_euclid(width), shape.origin[1].rem_euclid(height)];
        }
        shape
    }

    /// A quarter turn anticlockwise. Many games ignore rotation, so only a picture gets one.
    fn turn(&mut self, side: i64) {
        let mut origin = self.origin;
        if self.figure == Figure::Picture {
            self.rotation = (self.rotation - 90 * UNIT).rem_euclid(360 * UNIT);
        } else {
            let ([left, top], right) = (self.corner(), self.size[0]);
            self.size.reverse();
            let [x, y] = self.corner();
            origin = self.at([left + right + y, top - x]);
            self.points.iter_mut().for_each(|point| *point = [point[1], -point[0]]);
        }
        self.origin = [origin[1], side - origin[0]];
    }
}

pub fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

/// The width and height of a cell.
pub fn sides(cell: CellShape) -> Point {
    [cell.size.0, cell.size.1].map(|side| i64::from(side) * UNIT)
}

/// The top left of the box around the cell in this column and row.
pub fn corner_of([x, y]: Point, cell: CellShape) -> Point {
    <[i64; 2]>::from(cell.offset((x, y))).map(|pixels| pixels * UNIT)
}

/// The column and row of the cell that holds a point.
pub fn cell_at(point: Point, cell: CellShape) -> Point {
    let pitch =
        [0, 1].map(|axis| (corner_of([2, 2], cell)[axis] - corner_of([0, 0], cell)[axis]) / 2);
    let near = [0, 1].map(|axis| point[axis].div_euclid(pitch[axis].max(1)));
    if cell.projection.tessellation().stagger().is_none() {
        return near;
    }
    let holds = |at: &Point| {
        let [x, y] = [0, 1].map(|axis| (point[axis] - corner_of(*at, cell)[axis]).div_euclid(UNIT));
        cell.covers(x, y)
    };
    [[0, 0], [-1, 0], [0, -1], [-1, -1]]
        .map(|step| add(near, step))
        .into_iter()
        .find(holds)
        .unwrap_or(near)
}
