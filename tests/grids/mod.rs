//! Hexagons, staggered maps, voxels and graphs.

mod graph_files;
mod graph_search;
mod hexagons;
mod staggered_search;
mod vox_files;
mod voxels;

use proptest::test_runner::{Config, RngSeed};

use crate::runner::Folder;

/// Holds the samples for these grids.
fn scratch() -> Folder {
    let folder = Folder::new();
    for part in ["graphs", "maps", "tilesets/rivers"] {
        let files = std::fs::read_dir(format!("{}/samples/{part}", env!("CARGO_MANIFEST_DIR")));
        for file in files.unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), folder.root().join(file.file_name())).unwrap();
        }
    }
    folder
}

/// The same cases on every run. `SOLVER_CASES=20` runs twenty times as many.
fn seeded(cases: u32) -> Config {
    let factor = std::env::var("SOLVER_CASES").map_or(1, |factor| factor.parse().unwrap());
    Config {
        cases: cases * factor,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_shrink_time: 20_000,
        ..Config::default()
    }
}

/// Every way of giving `cells` cells one of `base` values.
fn fillings(cells: usize, base: usize) -> impl Iterator<Item = Vec<usize>> {
    let digits =
        move |number: usize| (0..cells as u32).map(|cell| number / base.pow(cell) % base).collect();
    (0..base.pow(cells as u32)).map(digits)
}

/// Whether the members form one region at most.
fn is_connected(members: &[usize], touch: impl Fn(usize, usize) -> bool) -> bool {
    let (mut frontier, mut left) = (Vec::from_iter(members.first().copied()), members.to_vec());
    while let Some(cell) = frontier.pop() {
        frontier.extend(left.extract_if(.., |other| *other == cell || touch(cell, *other)));
    }
    left.is_empty()
}
