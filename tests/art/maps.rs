use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::{share, table, text, with_samples};
use crate::runner::Folder;

fn runs(row: &str, of: char) -> Vec<usize> {
    row.trim_matches(of)
        .split(|cell| cell != of)
        .map(str::len)
        .filter(|&length| length > 0)
        .collect()
}

#[test]
fn a_level_keeps_its_pits_and_its_left_and_right() {
    let folder = with_samples(&["maps/level.txt"]);
    folder.run("generate level.txt --ground -s 400x12 --seed 1 -o out.txt");
    let level = folder.text("out.txt");
    let pits = runs(level.lines().last().unwrap(), '.');
    assert!(pits.len() >= 5 && pits.iter().all(|width| (2..=3).contains(width)), "{pits:?}");
    assert!(level.contains("/\\") && !level.contains("\\/"));
}

#[test]
fn sticks_keep_their_length() {
    let sample =
        text(
            30,
            24,
            |x, y| if y % 3 == 1 && (x + 30 - (1 + y * 7 % 22)) % 30 < 5 { '=' } else { '.' },
        );
    let folder = Folder::with("sticks.txt", sample);
    folder.run("generate sticks.txt --symmetry 1 -s 96 --seed 1 -o out.txt");
    let sticks: Vec<usize> =
        folder.text("out.txt").lines().flat_map(|row| runs(row, '=')).collect();
    let right = sticks.iter().filter(|length| (4..=6).contains(*length)).count();
    assert!(sticks.len() > 40 && 10 * right >= 8 * sticks.len(), "{sticks:?}");
}

#[test]
fn biomes_that_touch_one_way_both_keep_their_share() {
    let mut random = StdRng::seed_from_u64(1);
    let sample =
        text(30, 30, |_, y| char::from(random.gen_range(0..4) + if y < 9 { b'1' } else { b'5' }));
    let folder = Folder::with("biomes.csv", table(&sample));
    folder.run("generate biomes.csv -s 64 --seed 1 -o out.csv");
    let upper = share(&folder.text("out.csv"), "1234");
    assert!((0.22..0.38).contains(&upper), "{upper}");
}

#[test]
fn what_runs_to_the_edge_keeps_its_share_at_any_size() {
    let cell = |x: usize, y: usize| match (x, y) {
        (19, 1..=4) => '6',
        (20.., 1..=4) => '7',
        (..17, _) if x % 6 == 2 && y % 4 == 2 => '2',
        _ => '1',
    };
    let folder = Folder::with("wall.csv", table(&text(24, 11, cell)));
    for side in [48, 160] {
        folder.run(&format!("generate wall.csv -s {side} --seed 1 -o out.csv"));
        let wall = share(&folder.text("out.csv"), "7");
        assert!((0.035..0.09).contains(&wall), "{wall} at {side}");
    }
}

#[test]
fn wishes_that_reach_far_leave_no_cell_unchecked() {
    let folder = with_samples(&["maps/dungeon.txt", "rooms.png"]);
    for seed in 0..4 {
        for sample in ["dungeon.txt", "rooms.png"] {
            folder.run(&format!("generate {sample} --likeness 3 -s 70 --seed {seed} -o out.json"));
            folder.run(&format!("check out.json --against {sample}"));
        }
    }
}

#[test]
fn a_layered_map_is_legal_under_every_likeness_and_thread_count() {
    let folder = with_samples(&["maps/meadow.tmx", "maps/meadow.tsx", "maps/meadow-tiles.png"]);
    for flags in ["-n pairs --likeness 1", "--periodic", "--likeness 5", "-n pairs --likeness 0"] {
        folder.run(&format!("generate meadow.tmx -s 32 --seed 1 -o out.tmx {flags}"));
        folder.run(&format!("check out.tmx --against meadow.tmx {flags}"));
    }
    let outputs = [1, 3].map(|threads| {
        folder.run(&format!("generate meadow.tmx -s 130 --seed 1 -o out.tmx --threads {threads}"));
        folder.bytes("out.tmx")
    });
    assert!(outputs[0] == outputs[1]);
}

#[test]
fn a_wrapping_scene_is_not_all_ground() {
    let hill = |x: usize| if (4..9).contains(&x) { 7 } else { 10 };
    let cell = |x, y| {
        if y < 3 {
            'c'
        } else if y < hill(x) {
            '.'
        } else {
            '#'
        }
    };
    let folder = Folder::with("cave.txt", text(14, 20, cell));
    for seed in 0..4 {
        let flags = "-n 3 --periodic-input --ground --periodic -s 32";
        folder.run(&format!("generate cave.txt {flags} --seed {seed} -o out.txt"));
        assert!(folder.text("out.txt").contains('.'), "seed {seed}");
    }
}

#[test]
fn a_small_output_of_a_sparse_map_is_not_bare() {
    let hut = ["1223", "4556", "4556", "7889"];
    let cell = |x: usize, y: usize| match (x % 9, y % 9) {
        (column @ 2..6, row @ 2..6) if x < 27 && y < 18 => {
            hut[row - 2].as_bytes()[column - 2] as char
        }
        _ => '0',
    };
    let folder = Folder::with("huts.csv", table(&text(50, 50, cell)));
    for seed in 1..=6 {
        folder.run(&format!("generate huts.csv --likeness 3 -s 32 --seed {seed} -o out.csv"));
        assert!(share(&folder.text("out.csv"), "0") < 0.99, "seed {seed}");
    }
}

/// Rock, air and soil are three grounds, and the borders between them never end.
#[test]
fn a_cave_keeps_one_ceiling_and_one_floor() {
    let [rock, air, soil] = [[128, 128, 128, 255], [150, 215, 235, 255], [185, 120, 85, 255]];
    let cell = |x: u32, y: u32| match y {
        _ if y < 5 + (x % 12).abs_diff(6) => rock,
        _ if y > [36, 30, 40, 33, 41, 28][x as usize / 8] => soil,
        _ => air,
    };
    let folder = Folder::new();
    folder.save("cave.png", &image::RgbaImage::from_fn(48, 48, |x, y| image::Rgba(cell(x, y))));
    for seed in 1..4 {
        folder.run(&format!("generate cave.png -o out.png --size 48 --seed {seed}"));
        let output = folder.image("out.png");
        let mut column = Vec::from_iter((0..48).map(|y| output.get_pixel(20, y).0));
        column.dedup();
        assert_eq!(column, [rock, air, soil], "seed {seed}");
    }
}
