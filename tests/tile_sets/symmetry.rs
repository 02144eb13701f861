//! Turned and mirrored variants, against pictures that are really turned and mirrored.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wavetile::{Face, Tile, TileSet};

/// Three rows of three pixels.
type Picture = [[bool; 3]; 3];

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn posed(mut picture: Picture, variant: u8) -> Picture {
    for _ in 0..variant % 4 {
        picture = std::array::from_fn(|y| std::array::from_fn(|x| picture[x][2 - y]));
    }
    if variant >= 4 {
        picture.iter_mut().for_each(|row| row.reverse());
    }
    picture
}

/// The pixels along a side, clockwise, as a socket's name.
fn edge(picture: Picture, quarter_turns_from_north: u8) -> String {
    posed(picture, quarter_turns_from_north)[0]
        .map(|on| if on { '#' } else { '.' })
        .iter()
        .collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn sides_fit_exactly_when_their_pixels_meet(
        tiles in prop::collection::vec(any::<(Picture, bool, bool)>(), 1..5),
    ) {
        let mut set = TileSet::builder();
        for (index, &(picture, rotate, mirror)) in tiles.iter().enumerate() {
            let mut tile = Tile::new(index.to_string()).rotate(if rotate { 4 } else { 1 });
            for (turns, face) in (0..).zip(Face::SIDES) {
                let socket = edge(picture, turns);
                let reversed: String = socket.chars().rev().collect();
                if socket != reversed {
                    set = set.connect(&socket, &reversed).mirrors(&socket, &reversed);
                }
                tile = tile.socket(face, socket);
            }
            set = set.tile(if mirror { tile.mirror() } else { tile });
        }
        let set = set.build().unwrap();
        let shown = |value| posed(tiles[set.id(value).parse::<usize>().unwrap()].0, set.variant(value));
        for a in 0..set.variant_count() as u32 {
            for b in 0..set.variant_count() as u32 {
                let (across, down) = ((0..3).all(|y| shown(a)[y][2] == shown(b)[y][0]), shown(a)[2] == shown(b)[0]);
                prop_assert_eq!(set.fits(a, Face::East, b), across);
                prop_assert_eq!(set.fits(b, Face::West, a), across);
                prop_assert_eq!(set.fits(a, Face::South, b), down);
                prop_assert_eq!(set.fits(b, Face::North, a), down);
            }
        }
    }

    #[test]
    fn directional_sockets_fit_exactly_when_their_footprints_match(lower in 0..8_u8, upper in 0..8_u8) {
        let handed: Picture = [[true, true, false], [false; 3], [false; 3]];
        let tile = |id: &str, face, socket: &str| Tile::new(id).socket(face, socket).rotate(4).mirror();
        let set = TileSet::builder()
            .tile(tile("base", Face::Up, "left"))
            .tile(tile("same", Face::Down, "left"))
            .tile(tile("other", Face::Down, "right"))
            .directional("left")
            .directional("right")
            .mirrors("left", "right")
            .build()
            .unwrap();
        let value = |id: &str, variant: u8| set.values(id)[usize::from(variant)];
        for (id, footprint) in [("same", handed), ("other", posed(handed, 4))] {
            let fits = set.fits(value("base", lower), Face::Up, value(id, upper));
            prop_assert_eq!(fits, posed(handed, lower) == posed(footprint, upper));
        }
    }
}
