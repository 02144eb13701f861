//! Platform levels: their floor, their things, and crossing them.

use super::{share, text, with_samples};
use crate::runner::Folder;

const CLIFFS: [&str; 2] = ["maps/cliffs.tmx", "maps/cliffs-tiles.png"];
/// Mostly pit, with coins, and as high as `level.txt`.
const TREETOPS: &str = "\
................................................................
................................................................
................................................................
..................................oo............................
.................................====...........................
..................oo........................w...................
.................=====....ooo.............======................
.........................=====..........................o.......
..........====.....................................===..........
................................................................
######....................................................######
######....................................................######
";
const RIVER: &str = "\
........................
..S~~~~~................
.......~.......S~~~.....
.......~..........~.....
.......~~~~~......~.....
...........~......~~~E..
...........~............
....E~~~~~~~............
........................
..S.............~~~~~...
..~.............~...~...
..~~~~~~~~~~~~~~~...E...
........................
";

fn is_grounded(folder: &Folder, sample: &str) -> bool {
    let report = folder.report(0, &format!("generate {sample} -s 16x12 -o out.json --seed 1"));
    report["rules"].as_str().unwrap().contains("--ground")
}

#[test]
fn a_level_gets_its_floor_and_height_with_no_flag() {
    let folder = with_samples(&["maps/level.txt"]);
    let run = folder.run("generate level.txt -o out.txt --seed 1");
    assert!(run.stderr.contains("--ground") && !run.stderr.contains("warning"), "{}", run.stderr);
    let level = folder.text("out.txt");
    assert_eq!(level.lines().count(), 12);
    assert!(share(level.lines().last().unwrap(), "#") > 0.8, "{level}");
    folder.run("check out.txt --against level.txt --ground");
    assert!(
        !is_grounded(&folder, "level.txt -n 3") && !is_grounded(&folder, "level.txt --periodic")
    );
}

#[test]
fn levels_are_told_from_maps_that_are_seen_from_above() {
    let maps = ["maps/dungeon.txt", "maps/meadow.csv", "maps/pipes.txt"];
    let folder = with_samples(&[&maps[..], &CLIFFS].concat());
    folder.write("treetops.txt", TREETOPS);
    let cave = |x: usize, y: usize| match (x % 9, y) {
        (_, 0 | 11) | (2..=5, 6) => '#',
        (3, 5) | (7, 10) => 'e',
        _ => '.',
    };
    folder.write("cave.txt", text(45, 12, cave));
    for sample in ["cliffs.tmx", "treetops.txt", "cave.txt"] {
        assert!(is_grounded(&folder, sample), "{sample}");
    }
    folder.write("river.txt", RIVER);
    let shore = |x: usize, y: usize| match y + x / 7 % 2 {
        14.. => '~',
        13 => ':',
        _ if (x * 5 + y * 11).is_multiple_of(23) => 'T',
        _ => '.',
    };
    folder.write("shore.txt", text(48, 18, shore));
    for sample in ["dungeon.txt", "meadow.csv", "pipes.txt", "river.txt", "shore.txt"] {
        assert!(!is_grounded(&folder, sample), "{sample}");
    }
}

#[test]
fn a_layered_level_keeps_its_floor_and_does_not_run_into_its_last_wall() {
    let hills = |x: usize, y: usize| if y >= 5 + (x % 14).abs_diff(7) { 1 } else { 0 };
    let floor = |x: usize, y: usize| match (y + x / 25).checked_sub(13) {
        _ if x >= 57 => 9 - usize::from(x == 57),
        Some(0) => 2,
        Some(_) => 3 + x % 3,
        None => 0,
    };
    let layer = |name: &str, tile: &dyn Fn(usize, usize) -> usize| {
        let tiles = Vec::from_iter((0..60 * 16).map(|cell| tile(cell % 60, cell / 60)));
        serde_json::json!({"type": "tilelayer", "name": name, "width": 60, "height": 16, "data": tiles})
    };
    let map = serde_json::json!({
        "type": "map", "orientation": "orthogonal", "width": 60, "height": 16, "tilewidth": 12, "tileheight": 12,
        "tilesets": [{"firstgid": 1, "name": "t", "tilewidth": 12, "tileheight": 12, "tilecount": 22,
            "columns": 11, "image": "cliffs-tiles.png", "imagewidth": 132, "imageheight": 24}],
        "layers": [layer("Hills", &hills), layer("Floor", &floor)],
    });
    let folder = with_samples(&CLIFFS);
    folder.write("walled.tmj", map.to_string());
    for seed in 1..=6 {
        folder.run(&format!("generate walled.tmj -s 120x16 --seed {seed} -o out.tmj"));
        let map = folder.json("out.tmj");
        let tile = |x: usize, y: usize| map["layers"][1]["data"][y * 120 + x].as_u64().unwrap();
        assert!((0..110).all(|x| tile(x, 0) == 0 && (3..6).contains(&tile(x, 15))), "seed {seed}");
    }
}

#[test]
fn enemies_and_coins_keep_their_density_and_their_places() {
    let folder = with_samples(&["maps/level.txt"]);
    folder.write("treetops.txt", TREETOPS);
    let drawn = folder.text("level.txt");
    for seed in 1..=4 {
        folder.run(&format!("generate level.txt treetops.txt -s 300x12 --seed {seed} -o out.txt"));
        let level = folder.text("out.txt");
        for thing in ["o", "w"] {
            let ratio = share(&level, thing) / share(&(drawn.clone() + TREETOPS), thing);
            assert!((0.67..1.33).contains(&ratio), "{thing} {ratio}\n{level}");
        }
        let rows = level.lines().zip(drawn.lines().zip(TREETOPS.lines()));
        for (row, (one, other)) in rows {
            assert!(row.chars().all(|cell| one.contains(cell) || other.contains(cell)), "{level}");
        }
    }
}

#[test]
fn short_jumps_cross_every_level() {
    let folder = with_samples(&["maps/level.txt"]);
    folder.write("treetops.txt", TREETOPS);
    for (seed, more) in (1..).zip(["", "", "--periodic=x", "--count w=3", "--pin 70,11=."]) {
        let flags = format!("level.txt treetops.txt --jump 2x3 {more}");
        let line = format!("generate {flags} -s 150x12 --seed {seed} -o out.txt");
        folder.says(0, &line, &["for solid: =, /, \\, #, |;"]);
        folder.run(&format!("check out.txt --against {flags}"));
    }
    folder.run("generate level.txt treetops.txt -s 150x12 --seed 1 -o free.txt");
    let line = "check free.txt --against level.txt treetops.txt --jump 2x3";
    folder.says(5, line, &["no jump leads further"]);
}

#[test]
fn a_jump_is_measured_in_cells_and_its_failure_is_proved() {
    let folder = Folder::with("level.txt", "........\n......#.\n......#.\n##...###\n");
    for (jump, checked, generated) in [("2x4", 0, 0), ("1x4", 5, 3), ("2x3", 5, 3)] {
        let flags = format!("-n 2 --jump {jump} --solid #");
        folder.exits(checked, &format!("check level.txt --against level.txt {flags}"));
        let line = format!("generate level.txt --template level.txt {flags} -o out.txt");
        folder.exits(generated, &line);
    }
    for (flags, fault) in [("--jump 4", "HxW"), ("--jump 4x0", "HxW"), ("--solid #", "--jump")] {
        folder.fails(2, &format!("generate level.txt {flags} -o other.txt"), &[fault]);
    }
}

#[test]
fn a_river_runs_from_its_source_to_its_end() {
    let folder = Folder::with("river.txt", RIVER);
    let flags =
        "--pin 2,2=S --pin 46,13=E --weight S=0 --weight E=0 --connect S --connect E --connect ~";
    folder.run(&format!("generate river.txt -s 50x16 --seed 1 -o out.txt {flags}"));
    folder.run(&format!("check out.txt --against river.txt {flags}"));
}

#[test]
fn each_network_is_a_region_of_its_own() {
    let folder = Folder::with("sample.txt", "rr.ww\nr...w\n.rw..\n.rw..\n");
    let flags = "-n 1 --network r --network w --count r=20.. --count w=20..";
    folder.run(&format!("generate sample.txt -s 16 --seed 1 -o out.txt {flags}"));
    for value in ["r", "w"] {
        folder.run(&format!("check out.txt --against sample.txt -n 1 --connect {value}"));
    }
    folder.says(
        5,
        "check sample.txt --against sample.txt -n 1 --network w",
        &["--network w", "2 regions"],
    );
}

/// A text map of 40x40 cells with levels.
fn voxels(depth: usize, cell: impl Fn(usize, usize, usize) -> char) -> String {
    Vec::from_iter((0..depth).map(|z| text(40, 40, |x, y| cell(x, y, z)))).join("\n\n")
}

#[test]
fn thin_caves_stay_as_full_as_their_sample() {
    let cave = |x: usize, y: usize, z: usize| {
        let [x, y, z] = [x, y, z].map(|along| along as f64);
        let wave =
            (x / 4.0 + z / 3.0).sin() + (y / 5.0 - z / 2.0).sin() + ((x + y) / 3.0 + z / 4.0).cos();
        if wave.abs() < 0.25 { '#' } else { '.' }
    };
    let folder = Folder::with("caves.txt", voxels(16, cave));
    folder.says(0, "generate caves.txt -s 48 --seed 1 -o out.txt", &["chose"]);
    let ratio = share(&folder.text("out.txt"), "#") / share(&folder.text("caves.txt"), "#");
    assert!((0.75..1.25).contains(&ratio), "{ratio}");
    folder.run("check out.txt --against caves.txt");
}

#[test]
fn towers_of_many_patterns_come_out_whole() {
    let keep = |x: usize, y: usize, z: usize| {
        let (tower, [x, y]) = (x / 13 + y / 13 * 4, [x % 13, y % 13].map(|at| at.abs_diff(7)));
        match x.max(y) {
            _ if z == 0 => '#',
            2 if z < 6 + tower => char::from(b'a' + (tower + z / 3 % 2) as u8),
            0..=2 if z == 6 + tower => 'R',
            _ => '.',
        }
    };
    let folder = Folder::with("keep.txt", voxels(20, keep));
    folder.says(0, "generate keep.txt -s 64 --seed 1 -o out.txt", &["--likeness 3"]);
    let ratio = share(&folder.text("out.txt"), "R") / share(&folder.text("keep.txt"), "R");
    assert!((0.6..1.5).contains(&ratio), "{ratio}");
    folder.run("check out.txt --against keep.txt");
}
