//! Warnings about sets that are valid but not what was meant.

use wavetile::Face::{Down, East, Up, West};
use wavetile::{Face, Tile};

use super::rules::set_of;

fn grass() -> Tile {
    Tile::new("grass").sides(["grass"; 4])
}

#[test]
fn a_misspelt_socket_is_named_with_its_tile_and_the_likely_typo() {
    let bush = Tile::new("bush").sides(["grass", "gras", "grass", "grass"]);
    let warnings = set_of([grass(), bush]).build().unwrap().warnings(1);
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    assert_eq!(
        warnings[0],
        "tile \"bush\": nothing fits the socket \"gras\" on its E face; did you mean \"grass\"?"
    );
    assert!(warnings[1].starts_with("tile \"bush\" can be placed nowhere"));
}

#[test]
fn a_misspelt_socket_is_found_when_it_fits_its_own_turns() {
    let bush = Tile::new("bush").sides(["grass", "gras", "grass", "grass"]).rotate(4);
    let warnings = set_of([grass(), bush]).build().unwrap().warnings(1);
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert!(warnings[0].ends_with("did you mean \"grass\"?"), "{warnings:?}");
}

#[test]
fn a_misspelt_connection_is_named() {
    let set = set_of([grass()]).connect("grass", "grass").connect("grass", "grasss");
    assert_eq!(
        set.build().unwrap().warnings(1),
        ["no tile has the socket \"grasss\"; did you mean \"grass\"?"]
    );
}

#[test]
fn a_tile_whose_only_partner_is_unusable_is_unusable() {
    let first = Tile::new("first").sides(["grass", "joint", "grass", "grass"]);
    let second = Tile::new("second").sides(["grass", "nowhere", "grass", "joint"]);
    let warnings = set_of([grass(), first, second]).build().unwrap().warnings(1);
    assert_eq!(warnings.iter().filter(|text| text.contains("placed nowhere")).count(), 2);
}

#[test]
fn floor_and_roof_draw_no_warning() {
    let floor = || grass().socket(Down, "bedrock").socket(Up, "middle");
    let roof = || Tile::new("roof").sides(["sky"; 4]).socket(Down, "middle").socket(Up, "space");
    assert_eq!(set_of([floor(), roof()]).build().unwrap().warnings(2), [""; 0]);
    let set = set_of([floor().levels([0]), roof().levels([1])]).build().unwrap();
    assert_eq!(set.warnings(2), [""; 0]);
    assert!(set.warnings(1)[0].contains("use a deeper size"));
}

#[test]
fn a_neighbour_that_does_not_answer_is_named() {
    let alone = |id: &str| {
        Face::SIDES.into_iter().fold(Tile::new(id), |tile, face| tile.neighbors(face, [id]))
    };
    let sea = || alone("sea").neighbors(East, ["sea", "land"]);
    let warnings = set_of([sea(), alone("land")]).build().unwrap().warnings(1);
    assert!(warnings[0].contains("its E neighbour \"land\" does not accept it"));
    let mended = set_of([sea(), alone("land").neighbors(West, ["sea", "land"])]);
    assert_eq!(mended.build().unwrap().warnings(1), [""; 0]);
}

#[test]
fn tiles_that_lack_only_a_level_above_share_one_warning() {
    let trunk = |number| Tile::new(format!("trunk{number}")).sides(["air"; 4]).levels([1]);
    let trunks = (0..9).map(|number| trunk(number).socket(Down, "soil").socket(Up, "wood"));
    let crown = Tile::new("crown").sides(["air"; 4]).levels([2]).socket(Down, "wood");
    let set = set_of([grass().levels([0]).socket(Up, "soil"), crown]);
    let warnings = trunks.fold(set, |set, tile| set.tile(tile)).build().unwrap().warnings(2);
    assert_eq!(warnings.len(), 1, "{warnings:?}");
}

#[test]
fn only_a_few_unusable_tiles_get_a_warning_each() {
    let stray =
        |number| Tile::new(format!("stray{number}")).sides(["grass", "odd", "grass", "grass"]);
    let set = (0..9).map(stray).fold(set_of([grass()]), |set, tile| set.tile(tile));
    let warnings = set.build().unwrap().warnings(1);
    assert_eq!(warnings.iter().filter(|text| text.contains("placed nowhere")).count(), 4);
    assert!(warnings.last().unwrap().contains("\"stray3\" and 5 more"), "{warnings:?}");
}

#[test]
fn tiles_above_the_grid_share_one_warning() {
    let roofs =
        (0..30).map(|number| Tile::new(format!("roof{number}")).sides(["sky"; 4]).levels([1]));
    let set = roofs.fold(set_of([grass().levels([0])]), |set, roof| set.tile(roof));
    let warnings = set.build().unwrap().warnings(1);
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert!(warnings[0].starts_with("tile \"roof0\" and 29 more"), "{warnings:?}");
}
