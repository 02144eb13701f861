//! Sample sets, and their maps as tile names.

use std::collections::BTreeSet;

use serde_json::Value;
use wavetile::{Grid, Model, Options, Position, TileSet};

use crate::runner::{Folder, word};

fn path(name: &str) -> String {
    let root = env!("CARGO_MANIFEST_DIR");
    format!("{root}/samples/tilesets/{name}/{name}.json")
}

pub fn rules(name: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(path(name)).unwrap()).unwrap()
}

pub fn load(name: &str) -> TileSet {
    serde_json::from_value(rules(name)).unwrap()
}

/// Runs the command on a sample set, writing a picture, text and voxels, and returns its warnings.
pub fn warnings(name: &str) -> Vec<Value> {
    let line =
        format!("tiles {} --size 64 --seed 1 -o map.png -o map.txt -o map.vox", word(&path(name)));
    Folder::new().report(0, &line)["warnings"].as_array().unwrap().clone()
}

pub struct Map<'a> {
    set: &'a TileSet,
    grid: Grid,
}

/// One map for each of the first `count` seeds.
pub fn maps(set: &TileSet, mut options: Options, count: u64) -> impl Iterator<Item = Map<'_>> {
    let model = Model::from_tiles(set).unwrap();
    (1..=count).map(move |seed| {
        options.seed = seed;
        let output = model.generate(&options);
        let output = output.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let grid = output.to_grid();
        Map { set, grid }
    })
}

impl Map<'_> {
    pub fn id(&self, at: Position) -> &str {
        self.set.id(self.grid[at])
    }

    /// The cells that hold any of these ids or types.
    pub fn find(&self, names: &[&str]) -> BTreeSet<[usize; 2]> {
        let mut wanted = vec![false; self.set.variant_count()];
        for name in names {
            let values = self.set.values(name);
            assert!(!values.is_empty(), "the set has no {name}");
            values.iter().for_each(|&value| wanted[value as usize] = true);
        }
        let size = self.grid.size();
        (self.grid.cells().iter().enumerate())
            .filter(|&(_, &value)| wanted[value as usize])
            .map(|(cell, _)| [cell % size.width, cell / size.width % size.height])
            .collect()
    }
}

/// North, east, south and west. A step off the grid gives a cell that no map has.
pub fn around([x, y]: [usize; 2]) -> [[usize; 2]; 4] {
    let (west, north) = (x.wrapping_sub(1), y.wrapping_sub(1));
    [[x, north], [x + 1, y], [x, y + 1], [west, y]]
}

/// The groups of cells that touch side by side.
pub fn regions(mut cells: BTreeSet<[usize; 2]>) -> Vec<Vec<[usize; 2]>> {
    let mut regions = Vec::new();
    while let Some(first) = cells.pop_first() {
        let (mut region, mut frontier) = (Vec::new(), vec![first]);
        while let Some(cell) = frontier.pop() {
            region.push(cell);
            frontier.extend(around(cell).into_iter().filter(|next| cells.remove(next)));
        }
        regions.push(region);
    }
    regions
}
