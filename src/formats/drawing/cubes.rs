//! Draws voxels as an isometric view from the south-east.

use image::RgbaImage;

use crate::formats::values::{Color, Rows, Voxels};
use crate::grid::{Grid, Position, Size};

/// The light on the top, the south side and the east side, out of 256: in the open, and with
/// something overhead. Without that shadow, nothing would show how high a voxel floats.
const LIGHT: [[u32; 3]; 2] = [[256, 198, 150], [176, 172, 132]];

pub struct Cubes {
    voxels: Voxels,
    /// The pixels down from a voxel to the next along x or y. It is twice as far sideways.
    step: u32,
    /// The pixels up from a voxel to the one above.
    rise: u32,
    /// Each pixel of a cube, with the face that it shows.
    pixels: Vec<(u32, u32, usize)>,
}

impl Cubes {
    pub fn new(voxels: Voxels) -> Self {
        let (step, rise) = if voxels.models.is_empty() { (2, 5) } else { (1, 2) };
        let mut pixels = Vec::new();
        for x in 0..4 * step {
            let inset = ((2 * x + 1_u32).abs_diff(4 * step) + 1) / 4;
            let (edge, side) = (2 * step - inset, if x < 2 * step { 1 } else { 2 });
            pixels.extend((inset..edge + rise).map(|y| (x, y, if y < edge { 0 } else { side })));
        }
        Self { voxels, step, rise, pixels }
    }

    /// The width and height of a map's picture.
    pub fn extent(&self, map: Size) -> (u64, u64) {
        let Size { width, height, depth } = self.voxels.size(map);
        let diagonal = (width + height) as u64 * u64::from(self.step);
        (2 * diagonal, diagonal + depth as u64 * u64::from(self.rise))
    }

    /// The top left of the box around a cell of a map.
    pub fn corner(&self, map: Size, at: Position) -> (u32, u32) {
        self.place(map, self.voxels.cell(), at)
    }

    /// The top left of the box at `at`, in a grid of `count` boxes that are each `voxels` large.
    fn place(&self, count: Size, voxels: Size, at: Position) -> (u32, u32) {
        let (x, y) = (at.x * voxels.width, at.y * voxels.height);
        let left = x + (count.height - 1) * voxels.height - y;
        let above = (count.depth - 1 - at.z) * voxels.depth;
        (2 * self.step * left as u32, self.step * (x + y) as u32 + self.rise * above as u32)
    }

    /// Draws one cell, with the top left of its box at `corner`.
    pub fn draw_value(&self, canvas: &mut RgbaImage, value: u32, corner: (u32, u32)) {
        self.draw(canvas, &Grid::from_fn(Size::new(1, 1), |_| value), corner);
    }

    /// Draws a map from the back to the front, holding two levels at a time.
    pub fn draw(&self, canvas: &mut RgbaImage, map: &dyn Rows, corner: (u32, u32)) {
        let size = self.voxels.size(map.size());
        let colors = &self.voxels.palette.colors;
        let level = |z: usize| -> Vec<u32> {
            (0..size.height)
                .filter(|_| z < size.depth)
                .flat_map(|y| self.voxels.row(map, y, z))
                .collect()
        };
        let is_solid = |level: &[u32], cell: usize| {
            level.get(cell).is_some_and(|&place| colors[place as usize] != Color::CLEAR)
        };
        let mut highest = vec![0; size.width * size.height];
        for z in 1..size.depth {
            let level = level(z);
            (0..level.len())
                .filter(|&cell| is_solid(&level, cell))
                .for_each(|cell| highest[cell] = z);
        }
        let mut above = level(0);
        for z in 0..size.depth {
            let here = std::mem::replace(&mut above, level(z + 1));
            for cell in (0..here.len()).filter(|&cell| is_solid(&here, cell)) {
                let at = Position { x: cell % size.width, y: cell / size.width, z };
                let is_covered = is_solid(&above, cell);
                let is_walled = at.x + 1 < size.width
                    && is_solid(&here, cell + 1)
                    && is_solid(&here, cell + size.width);
                if !(is_covered && is_walled) {
                    let (left, top) = self.place(size, Size::new(1, 1), at);
                    let light = LIGHT[usize::from(z < highest[cell] && !is_covered)];
                    self.draw_cube(
                        canvas,
                        colors[here[cell] as usize],
                        light,
                        (corner.0 + left, corner.1 + top),
                    );
                }
            }
        }
    }

    fn draw_cube(
        &self,
        canvas: &mut RgbaImage,
        color: Color,
        light: [u32; 3],
        (left, top): (u32, u32),
    ) {
        let [red, green, blue, _] = color.rgba8().map(u32::from);
        let faces = light.map(|light| {
            [red * light / 256, green * light / 256, blue * light / 256, 255]
                .map(|channel| channel as u8)
        });
        for &(x, y, face) in &self.pixels {
            if let Some(pixel) = canvas.get_pixel_mut_checked(left + x, top + y) {
                pixel.0 = faces[face];
            }
        }
    }
}
