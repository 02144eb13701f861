//! Turns a map of exact colours into the rows of a picture, in the sample's depth and channels.

use crate::formats::values::{Color, Depth, Encoding, Palette, Raster, Rows, Voxels, pixels_at};

const MAX_PALETTE: usize = 256;
/// A picture with more greys than this is a photo or a height map.
const MAX_DRAWN_GREYS: usize = 64;

/// Draws `map`, whose cells are pixels or blocks of pixels, as `colors` describes them.
///
/// The picture has the encoding of the `sample`, widened as far as its colours need. It gets a
/// palette if the colours fit one and `wants_palette`.
pub fn raster<'a>(
    map: &'a dyn Rows,
    colors: &'a Voxels,
    sample: &Encoding,
    wants_palette: bool,
) -> Raster<'a> {
    let (size, palette) = (colors.size(map.size()), &colors.palette);
    let rows = move || (0..size.height).map(move |y| visible_row(map, colors, y));
    let is_photo = palette.colors.len() > MAX_PALETTE
        || (sample.is_grey && palette.colors.len() > MAX_DRAWN_GREYS);
    let all = widened(sample, palette.colors.iter().copied());
    // Reading a large photo twice is slow, and would change nothing.
    let shown = match palette.colors.len() > 16 * MAX_PALETTE
        && all.pixel_bytes() == sample.pixel_bytes()
    {
        true => Vec::from_iter(0..palette.colors.len()),
        false => shown_values(rows(), palette.colors.len()),
    };
    // `pixels` holds the bytes of each value in turn.
    let (encoding, pixels) = match wants_palette.then(|| fit_palette(palette, &shown)).flatten() {
        Some((entries, indices)) => {
            (Encoding::indexed(entries).in_color_space(sample.color_space.clone()), indices)
        }
        None => {
            let encoding = widened(sample, shown.iter().map(|&value| palette.colors[value]));
            let mut pixels = Vec::new();
            palette.colors.iter().for_each(|color| encoding.encode(color.rgba(), &mut pixels));
            (encoding, pixels)
        }
    };
    let (length, is_photo) = (
        encoding.pixel_bytes(),
        is_photo && encoding.palette.is_none() && colors.models.is_empty(),
    );
    let rows = rows().map(move |values| pixels_at(&pixels, length, &values));
    Raster { is_photo, ..Raster::new((size.width as u32, size.height as u32), encoding, rows) }
}

/// The narrowest encoding without a palette that holds all that `sample` does, and these `colors`.
pub fn widened(sample: &Encoding, colors: impl Iterator<Item = Color>) -> Encoding {
    let mut encoding = Encoding { palette: None, ..sample.clone() };
    for color in colors.filter(|&color| color != Color::MARKER) {
        encoding.is_grey &= color.is_grey();
        encoding.has_alpha |= !color.is_opaque();
        encoding.depth = encoding.depth.max(color.depth());
    }
    encoding
}

/// For each pixel of a row, the value on the highest level that is not transparent.
pub fn visible_row(map: &dyn Rows, colors: &Voxels, y: usize) -> Vec<u32> {
    let mut row = colors.row(map, y, 0);
    for z in 1..map.size().depth {
        for (shown, value) in row.iter_mut().zip(colors.row(map, y, z)) {
            if colors.palette.colors[value as usize] != Color::CLEAR {
                *shown = value;
            }
        }
    }
    row
}

/// The values that the picture shows. A legend holds others, such as a template's free marker.
fn shown_values(rows: impl Iterator<Item = Vec<u32>>, count: usize) -> Vec<usize> {
    let (mut shown, mut missing) = (vec![false; count], count);
    for row in rows {
        for value in row {
            missing -= usize::from(!std::mem::replace(&mut shown[value as usize], true));
        }
        if missing == 0 {
            break;
        }
    }
    (0..count).filter(|&value| shown[value]).collect()
}

/// Returns the sample's palette followed by any other colours shown, and each value's index in it.
fn fit_palette(palette: &Palette, shown: &[usize]) -> Option<(Vec<[u8; 4]>, Vec<u8>)> {
    let mut entries = palette.entries.clone();
    let mut slots = vec![0; palette.colors.len()];
    for &value in shown {
        let color = palette.colors[value];
        slots[value] = match palette.slots.get(value) {
            Some(&Some(slot)) => slot,
            _ if color.depth() == Depth::Eight => {
                let known = entries.iter().position(|&entry| entry == color.rgba8());
                entries.extend(known.is_none().then(|| color.rgba8()));
                u8::try_from(known.unwrap_or(entries.len() - 1)).ok()?
            }
            _ => return None,
        };
    }
    Some((entries, slots))
}
