use std::collections::BTreeSet;

use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::support::{ponds, scratch};

fn noisy(mut image: RgbaImage, levels: std::ops::RangeInclusive<i8>) -> RgbaImage {
    let mut random = StdRng::seed_from_u64(7);
    for channel in image.pixels_mut().flat_map(|pixel| &mut pixel.0[..3]) {
        *channel = channel.saturating_add_signed(random.gen_range(levels.clone()));
    }
    image
}

fn colours(image: &RgbaImage) -> BTreeSet<[u8; 4]> {
    image.pixels().map(|pixel| pixel.0).collect()
}

/// Smooth ramps with grain, as a photo has.
fn photo(side: u32) -> RgbaImage {
    let ramp = |at: u32| (at * 255 / side) as u8;
    let ramps =
        RgbaImage::from_fn(side, side, |x, y| Rgba([ramp(x), ramp(y), ramp(x.abs_diff(y)), 255]));
    noisy(ramps, -3..=3)
}

#[test]
fn colors_removes_noise() {
    let folder = scratch();
    folder.exits(0, "generate ponds.png -o clean.png --seed 1");
    for levels in [-2..=2, 0..=1] {
        folder.save("noisy.png", &noisy(ponds(), levels));
        let said = folder.run("generate noisy.png --colors 3 -o out.png --seed 1").stderr;
        assert!(!said.contains("warning"), "{said}");
        // The same patterns and seed give the same picture, in colours as close as the noise allows.
        let (clean, out) = (folder.image("clean.png"), folder.image("out.png"));
        assert!(clean.iter().zip(out.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
        assert_eq!(colours(&out).len(), 3);
        folder.exits(0, "check out.png --against noisy.png --colors 3");
    }
    folder.save("noisy.png", &noisy(ponds(), -2..=2));
    folder.says(
        0,
        "generate noisy.png -n 3 -o out.png --size 8 --seed 1",
        &["of its windows are unique", "leave out -n"],
    );
}

#[test]
fn a_single_pixel_keeps_its_own_colour() {
    let mut image = RgbaImage::from_pixel(20, 20, Rgba([90, 90, 90, 255]));
    image.put_pixel(4, 4, Rgba([220, 30, 30, 255]));
    let folder = scratch();
    folder.save("dot.png", &noisy(image, -2..=2));
    let report = folder.report(0, "inspect dot.png --colors 2");
    assert_eq!(report["values"][0]["name"], "#5a5a5a");
    assert_eq!(report["values"][1]["count"], 1);
}

#[test]
fn invisible_pixels_stay_invisible_and_count_as_a_colour() {
    let mut image = photo(24);
    for (x, _, pixel) in image.enumerate_pixels_mut() {
        pixel.0[3] = [0, 100, 255][x as usize / 8];
    }
    let folder = scratch();
    folder.save("faded.png", &image);
    let report = folder.report(0, "inspect faded.png --colors 5");
    let values = report["values"].as_array().unwrap();
    let pixels_ending = |alpha: &str| -> u64 {
        let has_alpha = |name: &str| name.len() == 9 && name.ends_with(alpha);
        let matching = values.iter().filter(|value| has_alpha(value["name"].as_str().unwrap()));
        matching.map(|value| value["count"].as_u64().unwrap()).sum()
    };
    assert_eq!((values.len(), pixels_ending("00"), pixels_ending("64")), (5, 192, 192));
}

#[test]
fn a_photo_over_the_pattern_limit_is_pointed_to_colors() {
    let folder = scratch();
    folder.save("photo.png", &photo(200));
    folder.says(1, "generate photo.png -n 3 -o out.png", &["--colors"]);
    let report = folder.report(0, "inspect photo.png --colors 6 -n 2");
    assert_eq!(report["values"].as_array().unwrap().len(), 6);
    assert_eq!(report, folder.report(0, "inspect photo.png --colors 6 -n 2"));
}

#[test]
fn more_colours_than_there_are_change_nothing() {
    let folder = scratch();
    assert_eq!(
        folder.report(0, "inspect ponds.png --colors 3")["values"],
        folder.report(0, "inspect ponds.png")["values"]
    );
}

#[test]
fn enlarged_art_draws_the_warning_and_downscale_undoes_it() {
    let folder = scratch();
    folder.exits(0, "generate ponds.png -o clean.png --seed 1");
    for factor in [2, 3, 4] {
        folder.save("big.png", &resize(&ponds(), 16 * factor, 11 * factor, FilterType::Nearest));
        let flag = format!("--downscale {factor}");
        folder.says(0, "generate big.png -o out.png --size 8 --seed 1", &["warning", &flag]);
        folder.exits(0, &format!("generate big.png {flag} -o out.png --seed 1"));
        assert_eq!(folder.image("out.png"), folder.image("clean.png"));
    }
    assert_eq!(folder.diagnosis("big.png --downscale 2"), ["enlarged --downscale 4"]);
}

#[test]
fn refuses_what_cannot_be_cleaned() {
    let folder = scratch();
    folder.says(1, "inspect ponds.png --downscale 2", &["16x11", "--downscale 2"]);
    folder.says(2, "inspect ponds.txt --colors 2", &["--colors 2 is for pictures"]);
    folder.says(2, "inspect ponds.png --colors 1", &["from 2 to 256"]);
}
