//! Sheets that show each sample beside its output.

use std::path::Path;

use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};

const GAP: u32 = 8;

pub struct Gallery {
    /// Its picture is `NAME.png`, and its outputs are `NAME-SAMPLE.png`.
    pub name: &'static str,
    samples: &'static str,
    scale: u32,
    sample_side: u32,
    output_side: u32,
    columns: u32,
}

pub const ALL: [Gallery; 2] = [
    Gallery {
        name: "gallery",
        samples: "samples",
        scale: 3,
        sample_side: 32,
        output_side: 64,
        columns: 4,
    },
    Gallery {
        name: "shaded",
        samples: "samples/shaded",
        scale: 2,
        sample_side: 48,
        output_side: 128,
        columns: 2,
    },
];

/// `None` if `folder` holds none of the gallery's outputs.
pub fn compose(gallery: &Gallery, folder: &Path) -> Option<RgbaImage> {
    let &Gallery { samples, scale, columns, .. } = gallery;
    let (sample_side, output_side) = (gallery.sample_side * scale, gallery.output_side * scale);
    let prefix = format!("{}-", gallery.name);
    let files =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> =
        files.filter_map(|file| Some(file.strip_prefix(&prefix)?.to_owned())).collect();
    names.sort();
    let (width, height) = (sample_side + output_side + 3 * GAP, output_side + 2 * GAP);
    let rows = (names.len() as u32).div_ceil(columns);
    let mut sheet =
        RgbaImage::from_pixel(columns * width, rows * height, Rgba([236, 238, 242, 255]));
    for (index, name) in (0..).zip(&names) {
        let (left, top) = (index % columns * width + GAP, index / columns * height + GAP);
        let pair = [
            (format!("{samples}/{name}"), left),
            (format!("{prefix}{name}"), left + sample_side + GAP),
        ];
        for (path, left) in pair {
            let picture = image::open(folder.join(path)).unwrap().to_rgba8();
            let (width, height) = (picture.width() * scale, picture.height() * scale);
            let large = imageops::resize(&picture, width, height, FilterType::Nearest);
            imageops::overlay(
                &mut sheet,
                &large,
                left.into(),
                (top + (output_side - height) / 2).into(),
            );
        }
    }
    (!names.is_empty()).then_some(sheet)
}
