//! Pictures in memory, in the depth and channels of their files.

use image::RgbaImage;

use super::color::{Color, ColorSpace, Depth};
use crate::{Grid, Position, Size};

/// How a picture stores its pixels. The default is RGB with 8 bits a channel.
#[derive(Clone, Debug, Default)]
pub struct Encoding {
    pub is_grey: bool,
    pub has_alpha: bool,
    /// Channels of several bytes are in the machine's byte order.
    pub depth: Depth,
    /// If there is one, a pixel is one byte: an index into these RGBA entries.
    pub palette: Option<Vec<[u8; 4]>>,
    pub color_space: ColorSpace,
}

impl Encoding {
    /// Grey, grey with alpha, RGB or RGBA, for 1 to 4 `channels`.
    pub fn direct(channels: usize, depth: Depth) -> Self {
        let (is_grey, has_alpha) = (channels < 3, channels.is_multiple_of(2));
        Self { is_grey, has_alpha, depth, ..Self::default() }
    }

    pub fn indexed(palette: Vec<[u8; 4]>) -> Self {
        let has_alpha = palette.iter().any(|entry| entry[3] != u8::MAX);
        Self { has_alpha, palette: Some(palette), ..Self::default() }
    }

    pub fn in_color_space(self, color_space: ColorSpace) -> Self {
        Self { color_space, ..self }
    }

    pub fn channels(&self) -> usize {
        (if self.is_grey { 1 } else { 3 }) + usize::from(self.has_alpha)
    }

    pub fn pixel_bytes(&self) -> usize {
        if self.palette.is_some() { 1 } else { self.channels() * self.depth.bytes() }
    }

    /// The ICC profile, if it is for these channels. A grey one in an RGB file is an error.
    pub fn profile(&self) -> Option<&[u8]> {
        let kind = if self.is_grey { b"GRAY" } else { b"RGB " };
        self.color_space.profile.as_deref().filter(|profile| profile.get(16..20) == Some(kind))
    }

    /// A pixel's red, green, blue and alpha, where 1 is full. Floats may lie outside 0 to 1.
    pub fn decode(&self, pixel: &[u8]) -> [f32; 4] {
        if let Some(palette) = &self.palette {
            return palette[usize::from(pixel[0])].map(|byte| f32::from(byte) / 255.0);
        }
        let channel = |index: usize| match self.depth {
            Depth::Eight => f32::from(pixel[index]) / 255.0,
            Depth::Sixteen => f32::from(u16::from_ne_bytes(pixel.as_chunks().0[index])) / 65535.0,
            Depth::Float => f32::from_ne_bytes(pixel.as_chunks().0[index]),
        };
        let [red, green, blue] =
            if self.is_grey { [channel(0); 3] } else { [channel(0), channel(1), channel(2)] };
        [red, green, blue, if self.has_alpha { channel(self.channels() - 1) } else { 1.0 }]
    }

    /// Appends the nearest pixel that these channels can hold. It takes no notice of a palette.
    pub fn encode(&self, rgba: [f32; 4], bytes: &mut Vec<u8>) {
        let colors = &rgba[..if self.is_grey { 1 } else { 3 }];
        for &channel in colors.iter().chain(self.has_alpha.then_some(&rgba[3])) {
            match self.depth {
                Depth::Eight => bytes.push((channel * 255.0 + 0.5) as u8),
                Depth::Sixteen => bytes.extend(((channel * 65535.0 + 0.5) as u16).to_ne_bytes()),
                Depth::Float => bytes.extend(channel.to_ne_bytes()),
            }
        }
    }
}

/// A decoded picture, or the voxels of a scene.
pub struct Picture {
    pub size: Size,
    pub encoding: Encoding,
    /// The pixels in reading order, with no padding.
    pub bytes: Vec<u8>,
}

impl Picture {
    /// The bytes of the pixel that has this number in reading order.
    pub fn pixel(&self, index: usize) -> &[u8] {
        let length = self.encoding.pixel_bytes();
        &self.bytes[index * length..][..length]
    }

    pub fn pixels(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.encoding.pixel_bytes())
    }

    pub fn map<T>(&self, mut convert: impl FnMut(Color) -> T) -> Grid<T> {
        let cells = self.pixels().map(|pixel| convert(Color::new(self.encoding.decode(pixel))));
        Grid::new(self.size, cells.collect()).expect("a picture has a pixel for every cell")
    }

    /// A new picture of `size` that has, at each place, this one's pixel at `source(place)`.
    pub fn gather<'a>(
        &'a self,
        size: Size,
        source: impl Fn(Position) -> Position + 'a,
    ) -> Raster<'a> {
        let rows = (0..size.height).map(move |y| {
            let mut row = Vec::with_capacity(size.width * self.encoding.pixel_bytes());
            for from in (0..size.width).map(|x| source(Position::new(x, y))) {
                row.extend_from_slice(self.pixel(from.y * self.size.width + from.x));
            }
            row
        });
        Raster::new((size.width as u32, size.height as u32), self.encoding.clone(), rows)
    }

    /// Converts it to 8 bits a channel.
    pub fn into_rgba(self) -> RgbaImage {
        let bytes = self.map(Color::rgba8).into_cells().into_flattened();
        RgbaImage::from_raw(self.size.width as u32, self.size.height as u32, bytes)
            .expect("a picture has a pixel for every cell")
    }
}

/// A picture that is made a row at a time, so that a large one need not be held in memory.
pub struct Raster<'a> {
    /// Width and height before scaling.
    pub size: (u32, u32),
    /// Each pixel stands for a square with this side.
    pub scale: u32,
    pub encoding: Encoding,
    /// Whether neighbouring pixels are similar but seldom repeat exactly, which decides how to compress it.
    pub is_photo: bool,
    pub rows: Box<dyn Iterator<Item = Vec<u8>> + 'a>,
}

impl<'a> Raster<'a> {
    pub fn new(
        size: (u32, u32),
        encoding: Encoding,
        rows: impl Iterator<Item = Vec<u8>> + 'a,
    ) -> Self {
        Self { size, scale: 1, encoding, is_photo: false, rows: Box::new(rows) }
    }

    pub fn of(image: &'a RgbaImage) -> Self {
        let rows = image.chunks_exact(image.width() as usize * 4).map(<[u8]>::to_vec);
        Self::new(image.dimensions(), Encoding::direct(4, Depth::Eight), rows)
    }

    pub fn scaled(self, scale: u32) -> Self {
        Self { scale, ..self }
    }

    /// Width and height after scaling.
    pub fn dimensions(&self) -> (u32, u32) {
        (self.size.0 * self.scale, self.size.1 * self.scale)
    }

    /// The same picture with these channels and this depth, and without a palette.
    pub fn convert(self, channels: usize, depth: Depth) -> Self {
        let from = self.encoding.clone();
        if from.palette.is_none() && (from.channels(), from.depth) == (channels, depth) {
            return self;
        }
        let to = Encoding::direct(channels, depth).in_color_space(from.color_space.clone());
        let encoding = to.clone();
        let rows = self.rows.map(move |row| {
            let mut converted = Vec::new();
            for pixel in row.chunks_exact(from.pixel_bytes()) {
                to.encode(from.decode(pixel), &mut converted);
            }
            converted
        });
        Self { encoding, rows: Box::new(rows), ..self }
    }

    /// Collects the rows, enlarged by the scale.
    pub fn into_picture(self) -> Picture {
        let (width, height) = self.dimensions();
        let (size, length) =
            (Size::new(width as usize, height as usize), self.encoding.pixel_bytes());
        let mut bytes = Vec::with_capacity(size.cells() * length);
        for row in self.rows {
            let row = widen(row, length, self.scale);
            (0..self.scale).for_each(|_| bytes.extend(&row));
        }
        Picture { size, encoding: self.encoding, bytes }
    }
}

/// Copies the pixels with these numbers out of `bytes`, which has `length` bytes for each.
pub fn pixels_at(bytes: &[u8], length: usize, numbers: &[u32]) -> Vec<u8> {
    fn of_length<const LENGTH: usize>(bytes: &[u8], numbers: &[u32]) -> Vec<u8> {
        let pixels = bytes.as_chunks::<LENGTH>().0;
        Vec::from_iter(numbers.iter().map(|&number| pixels[number as usize])).into_flattened()
    }
    match length {
        1 => of_length::<1>(bytes, numbers),
        3 => of_length::<3>(bytes, numbers),
        4 => of_length::<4>(bytes, numbers),
        _ => numbers
            .iter()
            .flat_map(|&number| &bytes[number as usize * length..][..length])
            .copied()
            .collect(),
    }
}

/// Repeats each pixel of a row `scale` times.
pub fn widen(row: Vec<u8>, pixel_bytes: usize, scale: u32) -> Vec<u8> {
    if scale == 1 {
        return row;
    }
    let mut wide = Vec::with_capacity(row.len() * scale as usize);
    for pixel in row.chunks_exact(pixel_bytes) {
        (0..scale).for_each(|_| wide.extend(pixel));
    }
    wide
}
