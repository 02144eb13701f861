//! The README's first picture: each sample beside its output.

use std::path::Path;

use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};

pub const NAME: &str = "gallery.png";
const SCALE: u32 = 3;
const GAP: u32 = 8;
const SAMPLE_SIDE: u32 = 32 * SCALE;
const OUTPUT_SIDE: u32 = 64 * SCALE;
const COLUMNS: u32 = 4;

/// Pairs every `gallery-NAME.png` in `folder` with `samples/NAME.png`, if there are any.
pub fn compose(folder: &Path) -> Option<RgbaImage> {
    let files =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> =
        files.filter_map(|file| Some(file.strip_prefix("gallery-")?.to_owned())).collect();
    names.sort();
    let (width, height) = (SAMPLE_SIDE + OUTPUT_SIDE + 3 * GAP, OUTPUT_SIDE + 2 * GAP);
    let rows = (names.len() as u32).div_ceil(COLUMNS);
    let mut sheet =
        RgbaImage::from_pixel(COLUMNS * width, rows * height, Rgba([236, 238, 242, 255]));
    for (index, name) in (0..).zip(&names) {
        let (left, top) = (index % COLUMNS * width + GAP, index / COLUMNS * height + GAP);
        let pair = [
            (format!("samples/{name}"), left),
            (format!("gallery-{name}"), left + SAMPLE_SIDE + GAP),
        ];
        for (path, left) in pair {
            let picture = image::open(folder.join(path)).unwrap().to_rgba8();
            let (width, height) = (picture.width() * SCALE, picture.height() * SCALE);
            let large = imageops::resize(&picture, width, height, FilterType::Nearest);
            imageops::overlay(
                &mut sheet,
                &large,
                left.into(),
                (top + (OUTPUT_SIDE - height) / 2).into(),
            );
        }
    }
    (!names.is_empty()).then_some(sheet)
}
