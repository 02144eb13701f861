use wavetile::{Constraint, Face, Options, Size, TileSet};

use super::support::{around, load, maps, regions, warnings};

const ROOM: [&str; 8] =
    ["floor", "floor_cracked", "floor_edge", "floor_corner", "bones", "chest", "stairs", "HAZARD"];

fn enclosed(set: &TileSet) -> Options {
    let mut options = Options::new(Size::new(48, 48));
    options.constraints = vec![Constraint::Border(set.values("rock").to_vec())];
    options
}

#[test]
fn draws_no_warning() {
    assert_eq!(warnings("dungeon"), [""; 0]);
}

#[test]
fn the_rules_let_hazards_touch_only_floor() {
    let set = load("dungeon");
    assert!(!set.values("HAZARD").is_empty());
    for &hazard in set.values("HAZARD") {
        for face in [Face::North, Face::East, Face::South, Face::West] {
            let mut kinds: Vec<_> = (0..set.variant_count() as u32)
                .filter(|&other| set.fits(hazard, face, other))
                .map(|other| set.kind(other))
                .collect();
            kinds.dedup();
            assert_eq!(kinds, [Some("FLOOR")]);
        }
    }
}

#[test]
fn rooms_are_rectangles_of_at_least_three_by_three() {
    let set = load("dungeon");
    for map in maps(&set, enclosed(&set), 10) {
        let rooms = regions(map.find(&ROOM));
        assert!(rooms.len() >= 5, "only {} rooms", rooms.len());
        for room in rooms {
            let [width, height] = [0, 1].map(|axis| {
                let places = room.iter().map(|cell| cell[axis]);
                places.clone().max().unwrap() - places.min().unwrap() + 1
            });
            assert!(width >= 3 && height >= 3);
            assert_eq!(room.len(), width * height);
        }
    }
}

#[test]
fn doors_stand_in_a_wall_between_a_room_and_a_corridor() {
    let set = load("dungeon");
    for map in maps(&set, enclosed(&set), 10) {
        let sides = [&ROOM[..], &["corridor"], &["WALL"]].map(|names| map.find(names));
        let doors = map.find(&["DOOR"]);
        assert!(!doors.is_empty());
        for neighbours in doors.into_iter().map(around) {
            let counts = (sides.each_ref())
                .map(|side| neighbours.iter().filter(|&at| side.contains(at)).count());
            assert_eq!(counts, [1, 1, 2]);
        }
    }
}

#[test]
fn connect_and_count_give_a_playable_level() {
    let set = load("dungeon");
    let count = |name, min, max| Constraint::Count { values: set.values(name).to_vec(), min, max };
    let mut options = enclosed(&set);
    options.constraints.extend([
        Constraint::Connect([set.values("FLOOR"), set.values("DOOR")].concat()),
        count("stairs", 2, 2),
        count("chest", 3, 5),
    ]);
    for map in maps(&set, options, 20) {
        let walkable = regions(map.find(&["FLOOR", "DOOR"]));
        assert_eq!(walkable.len(), 1);
        assert!(walkable[0].len() > 48 * 48 / 5);
        assert_eq!(map.find(&["stairs"]).len(), 2);
        assert!((3..=5).contains(&map.find(&["chest"]).len()));
    }
}
