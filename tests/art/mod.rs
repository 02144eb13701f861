//! Art that was not drawn for exact windows: the choice of rules, drafts, and steering them.

mod choice;
mod choice_table;
mod levels;
mod lines;
mod maps;
mod materials;
mod periods;
mod regrowing;
mod steering;
mod textures;
mod towns;
mod worlds;

use std::fs;

use image::{Rgba, RgbaImage};

use crate::runner::Folder;

/// A scratch folder with copies of these files of `samples`, under their bare names.
fn with_samples(paths: &[&str]) -> Folder {
    let folder = Folder::new();
    for path in paths {
        let bytes = fs::read(format!("{}/samples/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        folder.write(path.rsplit('/').next().unwrap(), bytes);
    }
    folder
}

/// A number from 0 to 255 that follows from its arguments and looks random.
fn noise(x: u32, y: u32, kind: u32) -> u8 {
    let mixed = (x.wrapping_mul(0x9e37_79b1)
        ^ y.wrapping_mul(0x85eb_ca6b)
        ^ kind.wrapping_mul(0xc2b2_ae35))
    .wrapping_add(1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 24) as u8
}

const MORTAR: u8 = 60;

/// A photo-like wall whose courses have these heights, over and over. Mortar has less red than `MORTAR`.
fn wall(width: u32, height: u32, courses: &[u32]) -> RgbaImage {
    let rows = courses
        .iter()
        .cycle()
        .zip(0..)
        .flat_map(|(&height, course)| (0..height).map(move |row| (course, row)));
    let rows = Vec::from_iter(rows.take(height as usize));
    RgbaImage::from_fn(width, height, |x, y| {
        let (course, row) = rows[y as usize];
        let along = x + u32::from(noise(course, 0, 1));
        let red =
            if row < 2 || along % 23 < 2 { 20 } else { 130 + noise(along / 23, course, 2) / 4 };
        Rgba([
            red + noise(x, y, 3) / 10,
            red / 2 + noise(x, y, 4) / 10,
            40 + noise(x, y, 5) / 10,
            255,
        ])
    })
}

/// The rows of a picture that are mortar from end to end, give or take a twentieth.
fn joints(image: &RgbaImage) -> Vec<u32> {
    let mortar = |y: u32| (0..image.width()).filter(|&x| image[(x, y)][0] < MORTAR).count() as u32;
    (0..image.height()).filter(|&y| mortar(y) * 20 >= image.width() * 19).collect()
}

fn text(width: usize, height: usize, mut cell: impl FnMut(usize, usize) -> char) -> String {
    (0..height).map(|y| (0..width).map(|x| cell(x, y)).collect::<String>() + "\n").collect()
}

/// A map of one-digit tiles as CSV.
fn table(text: &str) -> String {
    text.lines().map(|row| Vec::from_iter(row.chars().map(String::from)).join(",") + "\n").collect()
}

fn share(text: &str, wanted: &str) -> f64 {
    let cells = || text.chars().filter(|cell| !matches!(cell, ',' | '\n'));
    cells().filter(|&cell| wanted.contains(cell)).count() as f64 / cells().count() as f64
}
