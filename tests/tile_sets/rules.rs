//! What fits what, in sets built in code.

use wavetile::Face::{Down, East, North, Up, West};
use wavetile::{Face, Model, Options, Position, Size, Tile, TileSet, TileSetBuilder};

pub fn set_of(tiles: impl IntoIterator<Item = Tile>) -> TileSetBuilder {
    tiles.into_iter().fold(TileSet::builder(), TileSetBuilder::tile)
}

/// The names of everything that may stand against a face.
fn partners(set: &TileSet, name: &str, face: Face) -> Vec<String> {
    let all = 0..set.variant_count() as u32;
    all.filter(|&other| set.fits(set.values(name)[0], face, other))
        .map(|other| set.name(other))
        .collect()
}

#[test]
fn names_lead_to_values_and_back() {
    let floor = Tile::new("floor").kind("WALK");
    let set =
        set_of([floor, Tile::new("old door").kind("WALK").rotate(2).mirror()]).build().unwrap();
    let names: Vec<_> = set.values("WALK").iter().map(|&value| set.name(value)).collect();
    assert_eq!(names, ["floor", "old door 0", "old door 1", "old door 4", "old door 5"]);
    assert_eq!(set.values("old door"), [1, 2, 3, 4]);
    assert_eq!(set.values("old door 4"), [3]);
    assert_eq!(set.values("floor 0"), [0]);
    assert!(set.values("old door 2").is_empty());
    assert_eq!((set.id(3), set.kind(3), set.variant(3)), ("old door", Some("WALK"), 4));
}

#[test]
fn a_connected_socket_fits_only_what_is_listed() {
    let tiles = ["plug", "outlet", "plain"].map(|name| Tile::new(name).sides([name; 4]));
    let both = Tile::new("both").socket(West, "plug").socket(West, "plain");
    let set = set_of(tiles).tile(both).connect("plug", "outlet").build().unwrap();
    assert_eq!(partners(&set, "plug", East), ["outlet"]);
    assert_eq!(partners(&set, "outlet", East), ["plug", "both"]);
    assert_eq!(partners(&set, "plain", East), ["plain", "both"]);
    assert!(partners(&set, "both", East).is_empty());
}

#[test]
fn a_mirrored_half_gets_the_mirrored_other_half() {
    let west = Tile::new("west").socket(East, "left").rotate(4).mirror();
    let east = Tile::new("east").socket(West, "right").rotate(4).mirror();
    let set = set_of([west, east]).connect("left", "right").build().unwrap();
    assert_eq!(partners(&set, "west 0", East), ["east 0"]);
    assert_eq!(partners(&set, "west 1", North), ["east 1"]);
    assert_eq!(partners(&set, "west 4", West), ["east 4"]);
}

#[test]
fn only_directional_sockets_keep_levels_in_line() {
    let stair = Tile::new("stair").socket(Up, "well").rotate(4).mirror();
    let opening = Tile::new("opening").socket(Down, "well").rotate(4).mirror();
    let free = set_of([stair, opening]);
    assert_eq!(partners(&free.clone().build().unwrap(), "stair 1", Up).len(), 8);
    let aligned = free.directional("well");
    assert_eq!(partners(&aligned.clone().build().unwrap(), "stair 1", Up), ["opening 1"]);
    // Mirrored, a stair that leads west is the one that was turned to lead east.
    let symmetric = aligned.mirrors("well", "well").build().unwrap();
    assert_eq!(partners(&symmetric, "stair 1", Up), ["opening 1", "opening 7"]);
}

#[test]
fn every_list_on_the_two_faces_must_agree() {
    let set = set_of([
        Tile::new("a").neighbors(East, ["KIND"]),
        Tile::new("silent").kind("KIND"),
        Tile::new("willing").kind("KIND").neighbors(West, ["a"]),
        Tile::new("unwilling").kind("KIND").neighbors(West, ["silent"]),
        Tile::new("uninvited").neighbors(West, ["a"]),
    ]);
    assert_eq!(partners(&set.build().unwrap(), "a", East), ["silent", "willing"]);
}

#[test]
fn listed_variants_turn_with_their_tile() {
    let sign = Tile::new("sign").rotate(4).neighbors(East, ["road 1"]);
    let set = set_of([sign, Tile::new("road").rotate(2)]).build().unwrap();
    assert_eq!(partners(&set, "sign 1", North), ["road 0"]);
    assert_eq!(partners(&set, "sign 2", West), ["road 1"]);
}

#[test]
fn broken_tiles_are_refused_by_name() {
    let bad = || Tile::new("bad");
    for (tile, expected) in [
        (bad().weight(0.0), "tile \"bad\": the weight"),
        (bad().weight(f64::NAN), "tile \"bad\": the weight"),
        (bad().rotate(3), "tile \"bad\": rotate"),
        (bad().levels([]), "tile \"bad\": levels"),
        (bad().levels([usize::MAX]), "tile \"bad\": levels"),
        (bad().neighbors(East, ["raod"]), "did you mean \"road\"?"),
        (bad().neighbors(East, ["road 3"]), "are 0, 1"),
        (Tile::new("road"), "duplicate id"),
        (Tile::new("road 1"), "duplicate id"),
        (Tile::new(""), "cannot be empty"),
    ] {
        let error = set_of([Tile::new("road").rotate(2), tile]).build().unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    assert!(TileSet::builder().build().is_err());
}

#[test]
fn levels_and_stacking_hold_in_outputs() {
    let tile = |id: &str, level| Tile::new(id).sides(["side"; 4]).levels([level]);
    let set = set_of([
        tile("land", 0).socket(Up, "air").socket(Up, "land"),
        tile("water", 0).socket(Up, "air"),
        tile("air", 1).socket(Down, "air"),
        tile("tree", 1).socket(Down, "land"),
    ]);
    let set = set.build().unwrap();
    let options = Options::new(Size::layered(12, 12, set.depth()));
    let grid = Model::from_tiles(&set).unwrap().generate(&options).unwrap().to_grid();
    let column =
        |cell: usize| [0, 1].map(|z| set.id(grid[Position { x: cell % 12, y: cell / 12, z }]));
    let columns: std::collections::BTreeSet<_> = (0..144).map(column).collect();
    assert_eq!(columns, [["land", "air"], ["land", "tree"], ["water", "air"]].into());
}

#[test]
fn the_largest_set_compiles_when_sockets_are_few() {
    let tile = |n: usize| {
        Tile::new(format!("t{n}")).sides([0, 1, 2, 3].map(|bit| ["a", "b"][n >> bit & 1])).rotate(4)
    };
    let set = set_of((0..16_250).map(tile)).build().unwrap();
    assert_eq!(set.warnings(1), [""; 0]);
    assert_eq!(Model::from_tiles(&set).unwrap().pattern_count(), 65_000);
    assert!(set_of((0..16_251).map(tile)).build().is_err());
}
