//! Top-down maps: things come out whole, and what crosses or frames the sample does so in the output.

use std::collections::BTreeSet;

use super::{table, text, with_samples};
use crate::runner::Folder;

const TOWN: [&str; 3] = ["maps/town.tmx", "maps/town.tsx", "maps/town-tiles.png"];
const MEADOW: [&str; 3] = ["maps/meadow.tmx", "maps/meadow.tsx", "maps/meadow-tiles.png"];

type Layer = Vec<Vec<u32>>;

fn rows(csv: &str) -> Layer {
    let row = |line: &str| line.split_terminator(',').map(|cell| cell.parse().unwrap()).collect();
    csv.trim().lines().map(row).collect()
}

fn layers(tmx: &str) -> Vec<Layer> {
    let data = tmx.split("<data encoding=\"csv\">").skip(1);
    data.map(|rest| rows(rest.split('<').next().unwrap())).collect()
}

/// The groups of joined cells whose tiles pass a test, as columns and rows in reading order.
fn pieces(layer: &Layer, test: impl Fn(u32) -> bool) -> Vec<Vec<(usize, usize)>> {
    let cells = (0..layer.len()).flat_map(|y| (0..layer[0].len()).map(move |x| (x, y)));
    let mut left: BTreeSet<_> = cells.filter(|&(x, y)| test(layer[y][x])).collect();
    let mut pieces = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut piece, mut waiting) = (Vec::new(), vec![first]);
        while let Some((x, y)) = waiting.pop() {
            piece.push((x, y));
            let beside = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
            waiting.extend(beside.into_iter().filter(|cell| left.remove(cell)));
        }
        piece.sort_by_key(|&(x, y)| (y, x));
        pieces.push(piece);
    }
    pieces
}

/// Grass 1 with a river 2 that runs into a sea, a road 3 over a bridge 4, and huts of 5 and 6. All
/// tiles repeat, so pairs alone would let any of them end or stretch.
fn valley() -> Folder {
    let cell = |x: usize, y: usize| match (x, y) {
        (14..=16, 9..=10) => '4',
        (14..=16, _) | (_, 26..) => '2',
        (_, 9..=10) => '3',
        (3..=6 | 22..=25, 2 | 17) => '5',
        (3..=6 | 22..=25, 3..=4 | 18..=19) => '6',
        _ => '1',
    };
    Folder::with("valley.csv", table(&text(32, 30, cell)))
}

#[test]
fn rivers_and_roads_cross_the_map_and_the_sea_stays_at_its_edge() {
    let folder = valley();
    for (seed, width, height) in [(1, 70, 64), (2, 100, 40), (3, 24, 24)] {
        folder.run(&format!(
            "generate valley.csv -n pairs -s {width}x{height} --seed {seed} -o out.csv"
        ));
        let map = rows(&folder.text("out.csv"));
        assert!(map[height - 1].iter().all(|&tile| tile == 2), "seed {seed}");
        let water = pieces(&map, |tile| tile == 2 || tile == 4);
        assert!(water.len() == 1 && water[0][0].1 == 0, "seed {seed}");
        let roads = pieces(&map, |tile| tile == 3 || tile == 4);
        assert!(
            !roads.is_empty() && roads.iter().all(|road| road.len() == 2 * width),
            "seed {seed}"
        );
    }
}

#[test]
fn a_wrapping_map_has_rivers_that_run_round_it() {
    let folder = valley();
    folder.run("generate valley.csv -n pairs -s 64 --periodic --seed 1 -o out.csv");
    folder.run("check out.csv --against valley.csv -n pairs --periodic");
    let water = pieces(&rows(&folder.text("out.csv")), |tile| tile == 2 || tile == 4);
    assert!(!water.is_empty() && water.iter().all(|river| river.len() == 3 * 64));
}

#[test]
fn a_maze_keeps_its_outer_wall() {
    let is_wall = |x: usize, y: usize| match (x % 3, y % 3) {
        _ if x == 0 || y == 0 || x == 30 || y == 30 => true,
        (0, 0) => true,
        (0, _) => (x * 7 + y / 3 * 11 + x * (y / 3)) % 5 < 2,
        (_, 0) => (y * 13 + x / 3 * 7 + y * (x / 3)) % 7 < 3,
        _ => false,
    };
    let folder = Folder::with(
        "maze.csv",
        table(&text(31, 31, |x, y| if is_wall(x, y) { '2' } else { '1' })),
    );
    folder.run("generate maze.csv -n pairs -s 62x50 --seed 1 -o out.csv");
    let map = rows(&folder.text("out.csv"));
    assert!(map[0].iter().chain(&map[49]).all(|&tile| tile == 2));
    assert!(map.iter().all(|row| row[0] == 2 && row[61] == 2));
}

#[test]
fn the_houses_of_a_town_are_whole() {
    let folder = with_samples(&TOWN);
    // Each piece of the top layer, as its tiles, each with the tile one row down on the layer below.
    let roofs = |name: &str| -> Vec<Vec<[u32; 2]>> {
        let map = layers(&folder.text(name));
        let under = |x: usize, y: usize| map[1].get(y).map_or(0, |row| row[x]);
        let column = |&(x, y): &(usize, usize)| [map[2][y][x], under(x, y + 1)];
        let is_house = |piece: &&Vec<(usize, usize)>| piece[0].1 != piece[piece.len() - 1].1;
        let pieces = pieces(&map[2], |tile| tile != 0);
        pieces.iter().filter(is_house).map(|piece| piece.iter().map(column).collect()).collect()
    };
    let drawn = roofs("town.tmx");
    for seed in 1..=3 {
        folder.run(&format!("generate town.tmx -s 80x64 --seed {seed} -o out.tmx"));
        folder.run("check out.tmx --against town.tmx");
        let made = roofs("out.tmx");
        assert!(made.len() >= 16 && made.iter().all(|house| drawn.contains(house)), "seed {seed}");
    }
}

#[test]
fn a_town_obeys_pins_and_is_legal_at_any_size() {
    let folder = with_samples(&TOWN);
    let water = layers(&folder.text("town.tmx"))[0][35][0];
    folder.run(&format!("generate town.tmx -s 60 --pin 9,40=Ground:{water} --seed 1 -o out.tmx"));
    folder.run("check out.tmx --against town.tmx");
    assert_eq!(layers(&folder.text("out.tmx"))[0][40][9], water);
    for flags in ["-s 1", "-s 2x40", "-s 3 --periodic", "-s 1x9 --periodic", "-s 20 --chunk 1,1"] {
        folder.run(&format!("generate town.tmx {flags} --seed 1 -o out.tmx"));
        folder.run("check out.tmx --against town.tmx");
    }
}

#[test]
fn an_output_of_the_samples_size_is_a_new_map() {
    let folder = with_samples(&MEADOW);
    let drawn = layers(&folder.text("meadow.tmx")).concat().concat();
    let is_plain = |tile: u32| tile == 0 || tile == 25;
    for seed in 1..=3 {
        folder.run(&format!("generate meadow.tmx -s 30x27 --seed {seed} -o out.tmx"));
        let made = layers(&folder.text("out.tmx")).concat().concat();
        let kept = made.iter().zip(&drawn).filter(|&(a, b)| a == b && !is_plain(*a)).count();
        assert!(2 * kept < drawn.iter().filter(|&&tile| !is_plain(tile)).count(), "seed {seed}");
    }
}

#[test]
fn a_sketch_gives_a_larger_lake_than_the_sample_has() {
    let folder = with_samples(&MEADOW);
    let is_lake = |x: usize, y: usize| (14..28).contains(&x) && (9..19).contains(&y);
    let paint = |x, y| image::Rgba([74, 155, 212, 255 * u8::from(is_lake(x as usize, y as usize))]);
    let mut sketch = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_fn(42, 28, paint)
        .write_to(&mut sketch, image::ImageFormat::Png)
        .unwrap();
    folder.write("sketch.png", sketch.into_inner());
    for seed in 1..=4 {
        folder.run(&format!(
            "generate meadow.tmx -s 42x28 --sketch sketch.png --seed {seed} -o out.tmx"
        ));
        folder.run("check out.tmx --against meadow.tmx");
        let water = pieces(&layers(&folder.text("out.tmx"))[0], |tile| tile == 11).concat();
        let inside = water.iter().filter(|&&(x, y)| is_lake(x, y)).count();
        assert!(inside >= 98, "{inside} of 140 cells with seed {seed}");
    }
}
