use std::collections::BTreeSet;

use serde_json::json;
use wavetile::{Options, Position, Size, TileSet};

use super::support::{Map, load, maps, regions, rules, warnings};

const SIDE: usize = 64;
const CELLS: usize = SIDE * SIDE;

fn options() -> Options {
    Options::new(Size::layered(SIDE, SIDE, 5))
}

/// The ids of the big trees' halves, as (west, east), wherever the grid has room for both.
fn tree_pairs(set: &TileSet) -> BTreeSet<(String, String)> {
    let mut pairs = BTreeSet::new();
    for map in maps(set, options(), 12) {
        let id = |x, y| map.id(Position { x, y, z: 4 }).to_owned();
        for [x, y] in map.find(&["BIG_TREE"]) {
            let is_west = id(x, y).ends_with("west");
            let west = if is_west { Some(x) } else { x.checked_sub(1) };
            if let Some(west) = west.filter(|west| west + 1 < SIDE) {
                pairs.insert((id(west, y), id(west + 1, y)));
            }
        }
    }
    pairs
}

fn pair(west: &str, east: &str) -> (String, String) {
    (format!("{west}_tree_west"), format!("{east}_tree_east"))
}

#[test]
fn draws_no_warning() {
    assert_eq!(warnings("terrain"), [""; 0]);
}

#[test]
fn a_hundred_seeds_succeed_with_every_level_in_its_place() {
    let set = load("terrain");
    assert_eq!(set.depth(), 5);
    for map in maps(&set, options(), 100) {
        assert_eq!(map.find(&["DIRT"]).len(), CELLS);
        let solid_grass = map.find(&["grass", "grass_tufts"]);
        assert!(map.find(&["YELLOW"]).is_subset(&solid_grass));
        let props = map.find(&["PLANT", "ROCK", "TREE", "BIG_TREE"]);
        assert!((20..CELLS / 5).contains(&props.len()), "{} props", props.len());
        assert!(props.is_disjoint(&map.find(&["WATER", "SHORE"])));
    }
}

#[test]
fn water_meets_land_only_through_a_shore() {
    for map in maps(&load("terrain"), options(), 5) {
        let water = map.find(&["WATER"]);
        for region in regions(map.find(&["WATER", "no_water"])) {
            let wet = region.iter().filter(|&cell| water.contains(cell)).count();
            assert!(wet == 0 || wet == region.len());
        }
    }
}

#[test]
fn big_trees_stay_whole_and_unmixed() {
    let whole = [pair("big", "big"), pair("mossy", "mossy")];
    assert_eq!(tree_pairs(&load("terrain")), whole.into());
}

#[test]
fn one_more_connection_lets_mossy_halves_mix() {
    let mut rules = rules("terrain");
    let connections = rules["connections"].as_array_mut().unwrap();
    connections.push(json!(["big_west", "mossy_east"]));
    let pairs = [pair("big", "big"), pair("big", "mossy"), pair("mossy", "mossy")];
    let set = serde_json::from_value(rules).unwrap();
    assert_eq!(tree_pairs(&set), pairs.into());
}

/// Legal maps can still be all puddles or all sea, if the weights and the solver drift apart.
#[test]
fn most_maps_have_broad_meadows_and_lakes() {
    let largest = |map: &Map, name| regions(map.find(&[name])).iter().map(Vec::len).max();
    let looks_right = |map: &Map| {
        largest(map, "GRASS") > Some(CELLS / 2)
            && largest(map, "YELLOW") > Some(60)
            && largest(map, "WATER") > Some(30)
            && map.find(&["WATER"]).len() < CELLS / 3
            && map.find(&["no_grass"]).len() > 40
    };
    let set = load("terrain");
    let good = maps(&set, options(), 20).filter(looks_right).count();
    assert!(good >= 15, "only {good} of 20");
}
