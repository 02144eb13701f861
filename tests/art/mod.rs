//! Art that was not drawn for exact windows: the choice of rules, drafts, and steering them.

mod choice;
mod maps;
mod periods;
mod steering;
mod textures;
mod worlds;

use std::fs;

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
