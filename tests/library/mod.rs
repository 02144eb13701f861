//! The library through its facade: observing, stopping, quality, scale and explanations.

mod explanations;
mod observing;
mod quality;
mod scale;

use wavetile::{Grid, Learning, Model, Options, Size};

const ROOMS: [&str; 12] = [
    "######.#####",
    "##.......###",
    "##.......###",
    "............",
    "##.......###",
    "######.#####",
    "######.#####",
    "#####....###",
    "#####....###",
    "#####....###",
    "######.#####",
    "######.#####",
];
const FLOOR: u32 = '.' as u32;
const WALL: u32 = '#' as u32;

fn grid(rows: &[&str]) -> Grid {
    Grid::new(Size::new(rows[0].len(), rows.len()), rows.concat().chars().map(u32::from).collect())
        .unwrap()
}

fn rooms() -> Model {
    Model::learn(&[grid(&ROOMS)], &Learning::new(3)).unwrap()
}

fn square(side: usize, seed: u64) -> Options {
    let mut options = Options::new(Size::new(side, side));
    options.seed = seed;
    options
}

/// The distance of a legal output from the rooms.
fn distance(output: &Grid, options: &Options) -> f64 {
    let report =
        wavetile::check_samples(output, &[grid(&ROOMS)], &Learning::new(3), options).unwrap();
    assert!(report.is_legal(), "{report:?}");
    report.distance.unwrap()
}
