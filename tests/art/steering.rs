use image::{Rgba, RgbaImage};

use super::{share, text, with_samples};

#[test]
fn steering_holds_with_a_draft_and_with_soft_rules() {
    let folder = with_samples(&["maps/dungeon.txt"]);
    folder.write("mask.txt", text(28, 28, |x, y| if x + y < 8 { ' ' } else { '#' }));
    folder.write(
        "kept.txt",
        text(28, 28, |x, y| if (12..15).contains(&x) && y == 9 { '.' } else { '?' }),
    );
    let steering = [
        "--pin 5,5=. --border #",
        "--connect . --connect +",
        "--count +=4",
        "--template kept.txt",
        "--mask mask.txt",
        "--periodic --weight +=0",
        "--ground",
    ];
    for rules in ["--likeness 3", "-n soft"] {
        for flags in steering {
            folder.run(&format!(
                "generate dungeon.txt {rules} {flags} -s 28 --seed 1 --refine=1 -o out.json"
            ));
            folder.run(&format!("check out.json --against dungeon.txt {rules} {flags}"));
        }
    }
}

#[test]
fn inpainting_goes_on_from_the_rim_of_the_hole() {
    let folder = with_samples(&["shaded/cobbles.png"]);
    let sample = folder.image("cobbles.png");
    let is_hole = |x, y| (18..30).contains(&x) && (18..30).contains(&y);
    folder.save(
        "hole.png",
        &RgbaImage::from_fn(
            48,
            48,
            |x, y| if is_hole(x, y) { Rgba([0; 4]) } else { sample[(x, y)] },
        ),
    );
    folder.run("generate cobbles.png --template hole.png --seed 1 -o out.png");
    let output = folder.image("out.png");
    let changed = || sample.enumerate_pixels().filter(|&(x, y, pixel)| output[(x, y)] != *pixel);
    assert!(changed().all(|(x, y, _)| is_hole(x, y)));
    assert!(changed().count() < 72, "the rim is the sample's, so its middle fits best");
}

#[test]
fn a_sketch_says_where_things_go() {
    let folder = with_samples(&["coast.png"]);
    let halves = |x, _| Rgba(if x < 2 { [0, 60, 160, 255] } else { [40, 140, 40, 255] });
    folder.save("sketch.png", &RgbaImage::from_fn(4, 4, halves));
    folder.run("generate coast.png --sketch sketch.png -s 64 --seed 1 -o out.png");
    let output = folder.image("out.png");
    let map = |from: usize| {
        text(28, 64, |x, y| {
            let Rgba([_, green, blue, _]) = output[((from + x) as u32, y as u32)];
            if blue > green { '~' } else { '#' }
        })
    };
    let [west, east] = [0, 36].map(|from| share(&map(from), "~"));
    assert!(west > 0.8 && east < 0.5, "{west} {east}");
    folder.run("check out.png --against coast.png");
    folder.fails(
        2,
        "generate coast.png --sketch sketch.png --likeness 0 -o o.png",
        &["--sketch", "--likeness 0"],
    );
}

#[test]
fn a_drafted_solve_can_be_recorded_without_changing_it() {
    let folder = with_samples(&["shaded/lava.png", "maps/level.txt", "maps/meadow.csv"]);
    for job in ["lava.png", "level.txt --ground", "meadow.csv"] {
        folder.run(&format!("generate {job} -s 24x12 --seed 1 -o plain.json"));
        let line = format!("generate {job} -s 24x12 --seed 1 -o seen.json --animate solve.gif");
        assert_eq!(folder.run(&line).stderr.contains("--animate shows"), job == "lava.png");
        assert_eq!(folder.json("plain.json"), folder.json("seen.json"), "{job}");
    }
}
