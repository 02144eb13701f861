use std::collections::HashSet;

use image::{Rgba, RgbaImage};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::with_samples;
use crate::runner::Folder;

/// The mean difference in red between pixels that lie this far apart, round the edges too.
fn step(image: &RgbaImage, (dx, dy): (u32, u32)) -> f64 {
    let (width, height) = image.dimensions();
    let steps = image
        .enumerate_pixels()
        .map(|(x, y, pixel)| pixel[0].abs_diff(image[((x + dx) % width, (y + dy) % height)][0]));
    steps.map(f64::from).sum::<f64>() / f64::from(width * height)
}

#[test]
fn shaded_art_gives_a_new_texture_in_its_own_colours() {
    let folder = with_samples(&["shaded/cobbles.png"]);
    folder.run("generate cobbles.png -s 96 --periodic --seed 1 -o out.png");
    let (sample, output) = (folder.image("cobbles.png"), folder.image("out.png"));
    let colours = |image: &RgbaImage| HashSet::<Rgba<u8>>::from_iter(image.pixels().copied());
    assert_eq!(colours(&output), colours(&sample));
    assert!(
        step(&output, (48, 0)) > 2.0 * step(&output, (1, 0)) * 0.75,
        "the sample is only repeated"
    );
    let report = folder.report(0, "check out.png --against cobbles.png --periodic");
    assert!(report["likeness"].as_f64().unwrap() > 0.5, "{report}");

    let seam: f64 =
        (0..96).map(|y| f64::from(output[(0, y)][0].abs_diff(output[(95, y)][0]))).sum();
    assert!(seam / 96.0 < 1.5 * step(&output, (1, 0)));
}

#[test]
fn a_grain_keeps_its_direction_and_alpha_is_kept() {
    let mut random = StdRng::seed_from_u64(1);
    let rows: Vec<u8> = (0..16).map(|_| random.gen_range(0..8) * 24).collect();
    let folder = Folder::new();
    let pixel = |_, y| {
        let red = rows[y as usize] + random.gen_range(0..4) * 8;
        Rgba([red, 90, 90, 255 - red])
    };
    folder.save("strata.png", &RgbaImage::from_fn(16, 16, pixel));
    folder.run("generate strata.png -s 64 --periodic --seed 1 -o out.png");
    let output = folder.image("out.png");
    assert!(step(&output, (0, 1)) > 2.0 * step(&output, (1, 0)));
    assert!(output.pixels().all(|pixel| pixel[3] == 255 - pixel[0]));
}

#[test]
fn likeness_goes_from_inventive_to_faithful() {
    let folder = with_samples(&["shaded/cobbles.png"]);
    let [none, low, high] = [0, 1, 5].map(|likeness| {
        folder.run(&format!(
            "generate cobbles.png -n soft --likeness {likeness} -s 80 --seed 1 -o out.png"
        ));
        folder.report(0, "check out.png --against cobbles.png")["likeness"].as_f64().unwrap()
    });
    assert!(none < low && low < high, "{none} {low} {high}");
}

#[test]
fn a_photo_of_any_number_of_colours_needs_no_flag() {
    let folder = Folder::new();
    folder.save(
        "photo.png",
        &RgbaImage::from_fn(264, 256, |x, y| Rgba([x as u8, y as u8, (x / 256) as u8, 255])),
    );
    folder.run("generate photo.png -s 24 --seed 1 -o out.png");
    folder.run("check out.png --against photo.png");
}

#[test]
fn threads_change_no_byte_and_any_size_works() {
    let folder = with_samples(&["shaded/lava.png"]);
    for threads in [1, 3] {
        folder.run(&format!(
            "generate lava.png -s 300x140 --seed 5 --threads {threads} -o {threads}.png"
        ));
    }
    assert!(folder.bytes("1.png") == folder.bytes("3.png"));
    for flags in ["1", "1 --periodic", "2x9 --periodic", "70x1", "5 --ground --anchor top"] {
        folder.run(&format!("generate lava.png --seed 1 -o out.png -s {flags}"));
    }
}

#[test]
fn two_textures_that_clash_both_appear() {
    let folder = with_samples(&["shaded/cobbles.png", "shaded/lava.png"]);
    let small = image::imageops::crop_imm(&folder.image("lava.png"), 0, 0, 24, 24).to_image();
    folder.save("lava.png", &small);
    let lava = HashSet::<Rgba<u8>>::from_iter(small.pixels().copied());
    for seed in 1..=4 {
        folder.run(&format!("generate cobbles.png lava.png -s 100 --seed {seed} -o out.png"));
        let count = folder.image("out.png").pixels().filter(|pixel| lava.contains(pixel)).count();
        assert!((400..3500).contains(&count), "seed {seed}: {count}");
    }
}

#[test]
fn enlarged_art_keeps_its_colours() {
    let folder = with_samples(&["shaded/masonry.png"]);
    let small = folder.image("masonry.png");
    let (width, height) = small.dimensions();
    let large = RgbaImage::from_fn(4 * width, 4 * height, |x, y| small[(x / 4, y / 4)]);
    folder.save("large.png", &large);
    folder.says(0, "generate large.png -s 96 --periodic --seed 1 -o out.png", &["--downscale 4"]);
    let report = folder.report(0, "check out.png --against large.png --periodic");
    assert!(report["distance"].as_f64().unwrap() < 0.2, "{report}");
}

#[test]
fn sprites_come_out_whole_and_upright() {
    let tree =
        ["..###..", ".#ooo#.", "#ooooo#", "#ooooo#", ".#ooo#.", "..###..", "..|||..", "..|||.."];
    let drawn = |x: u32, y: u32| Some(*tree.get(y as usize)?.as_bytes().get(x as usize)?);
    let sample = RgbaImage::from_fn(32, 32, |x, y| {
        let within = |(left, top)| drawn(x.checked_sub(left)?, y.checked_sub(top)?);
        Rgba([[(2, 3), (20, 5), (9, 20)].into_iter().find_map(within).unwrap_or(b'.'), 0, 0, 255])
    });
    let folder = Folder::new();
    folder.save("trees.png", &sample);
    folder.says(0, "inspect trees.png", &["sprites"]);
    folder.run("generate trees.png -s 96 --periodic --seed 1 -o out.png");
    let output = folder.image("out.png");
    let is_tree = |&(left, top, _): &(u32, u32, _)| {
        let mut cells = (0..7).flat_map(|x| (0..8).map(move |y| (x, y)));
        cells.all(|(x, y)| drawn(x, y) == Some(output[((left + x) % 96, (top + y) % 96)][0]))
    };
    let trees = output.enumerate_pixels().filter(is_tree).count();
    let on_ground = |image: &RgbaImage| image.pixels().filter(|pixel| pixel[0] != b'.').count();
    assert!((18..=36).contains(&trees), "{trees}");
    assert_eq!(on_ground(&output), trees * on_ground(&sample) / 3);
}
