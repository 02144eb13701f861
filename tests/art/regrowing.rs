//! `--regrow` changes one region and nothing else, and `--ignore` leaves cells out of the sample.

use image::{Rgba, RgbaImage};

use super::{joints, text, wall, with_samples};
use crate::runner::Folder;

/// The pixels in which two pictures differ.
fn changes(a: &RgbaImage, b: &RgbaImage) -> Vec<(u32, u32)> {
    assert_eq!(a.dimensions(), b.dimensions());
    a.enumerate_pixels()
        .filter(|&(x, y, pixel)| b[(x, y)] != *pixel)
        .map(|(x, y, _)| (x, y))
        .collect()
}

fn painted(
    mut image: RgbaImage,
    (left, top): (u32, u32),
    pixel: impl Fn(u32, u32) -> [u8; 4],
) -> RgbaImage {
    (0..20 * 20)
        .for_each(|at| image[(left + at % 20, top + at / 20)] = Rgba(pixel(at % 20, at / 20)));
    image
}

#[test]
fn a_box_or_mask_removes_a_thing_and_continues_the_courses_in_a_picture_of_any_size() {
    for (size, left) in [(96, 40), (400, 300)] {
        let (folder, clean) = (Folder::new(), wall(size, size, &[12]));
        let sample = painted(clean.clone(), (left, left), |_, _| [255, 0, 255, 255]);
        folder.save("wall.png", &sample);
        folder
            .save("mask.png", &painted(RgbaImage::new(size, size), (left, left), |_, _| [255; 4]));
        for region in [format!("{left},{left},20x20"), "mask.png".into()] {
            folder.run(&format!("generate wall.png --regrow {region} --seed 1 -o out.png"));
            let output = folder.image("out.png");
            assert_eq!(changes(&sample, &output), changes(&sample, &clean));
            assert!(output.pixels().all(|pixel| pixel[2] < 255));
            let patch = |image| image::imageops::crop_imm(image, left, left, 20, 20).to_image();
            assert_eq!(joints(&patch(&output)), joints(&patch(&clean)));
            folder.run(&format!("check out.png --against wall.png --regrow {region}"));
        }
    }
}

#[test]
fn holes_are_healed_with_their_rims_and_can_be_ignored() {
    let folder = Folder::new();
    let alpha = |x: u32, y: u32| if x.is_multiple_of(19) || y.is_multiple_of(19) { 128 } else { 0 };
    folder.save(
        "wall.png",
        &painted(wall(96, 96, &[12]), (30, 30), |x, y| [255, 255, 255, alpha(x, y)]),
    );
    folder.says(0, "generate wall.png -s 48 -o out.png", &["--ignore '#00000000'"]);
    for flags in ["--regrow holes", "--ignore #00000000", "--ignore #00000000 --chunk 1,1"] {
        let run = folder.run(&format!("generate wall.png {flags} --seed 1 -o out.png"));
        assert!(folder.image("out.png").pixels().all(|pixel| pixel[3] == 255), "{flags}");
        assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    }
}

#[test]
fn edges_make_an_unevenly_lit_photo_seamless_and_leave_its_middle() {
    let (folder, mut photo) = (Folder::new(), wall(96, 89, &[12]));
    for (x, _, pixel) in photo.enumerate_pixels_mut() {
        pixel.0[..3]
            .iter_mut()
            .for_each(|channel| *channel = (u32::from(*channel) * (100 + x) / 196) as u8);
    }
    folder.save("photo.png", &photo);
    folder.says(0, "generate photo.png --regrow edges --seed 1 -o out.png", &["--even-light"]);
    let changed = changes(&photo, &folder.image("out.png"));
    assert!(
        !changed.is_empty()
            && changed.iter().all(|(x, y)| !(24..72).contains(x) || !(36..52).contains(y))
    );

    let run = folder.run("generate photo.png --regrow edges --even-light --seed 1 -o out.png");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    let output = folder.image("out.png");
    let red = |left: u32| {
        (0..24 * 89).map(|at| f64::from(output[(left + at % 24, at / 24)][0])).sum::<f64>()
    };
    assert!((red(12) / red(60) - 1.0).abs() < 0.06, "{} against {}", red(12), red(60));
    let report = folder.report(0, "check out.png --against photo.png --even-light --periodic");
    assert_eq!(report["visible_seams"], serde_json::json!([]));
}

#[test]
fn variants_share_a_rim_and_differ_inside() {
    let folder = with_samples(&["shaded/cobbles.png"]);
    folder.run("generate cobbles.png --regrow inside --variations 4 --seed 1 -o out.png");
    let all = ["cobbles.png", "out-0.png", "out-1.png", "out-2.png", "out-3.png"]
        .map(|name| folder.image(name));
    let (width, height) = all[0].dimensions();
    for (index, first) in all.iter().enumerate() {
        for changed in all[..index].iter().map(|second| changes(first, second)) {
            assert!(changed.len() as u32 * 3 >= width * height);
            assert!(changed.iter().all(|&(x, y)| x % (width - 1) != 0 && y % (height - 1) != 0));
        }
    }
}

#[test]
fn a_map_is_regrown_by_its_rules_or_says_why_nothing_changed() {
    let folder = with_samples(&["maps/dungeon.txt"]);
    folder.run("generate dungeon.txt -s 150x130 --seed 1 -o level.txt");
    for input in ["dungeon.txt --template level.txt", "level.txt"] {
        folder.run(&format!("generate {input} --regrow 100,100,20x12 --seed 2 -o out.txt"));
        let (before, after) = (folder.text("level.txt"), folder.text("out.txt"));
        let changed = Vec::from_iter(
            before.chars().zip(after.chars()).enumerate().filter(|(_, (a, b))| a != b),
        );
        assert!(!changed.is_empty() && before.len() == after.len());
        assert!(changed.iter().all(|(at, _)| (100..120).contains(&(at % 151)) && (100..112).contains(&(at / 151))));
    }
    folder.write("chess.txt", text(12, 12, |x, y| ['#', '.'][(x + y) % 2]));
    folder.says(0, "generate chess.txt --regrow 4,4,3x3 -o out.txt", &["unchanged", "larger"]);
    folder.says(0, "generate chess.txt --regrow edges -o out.txt", &["unchanged", "already wraps"]);
    folder.says(
        0,
        "generate chess.txt --regrow holes -o out.txt",
        &["unchanged", "no transparent pixel or empty cell"],
    );
    folder.fails(2, "generate chess.txt --regrow 9,9,4x4 -o bad.txt", &["12x12"]);
    folder.fails(2, "generate chess.txt --regrow all -s 20 -o bad.txt", &["leave out --size"]);
}

#[test]
fn the_seam_of_a_map_is_closed_in_a_narrow_band() {
    let folder = with_samples(&["maps/dungeon.txt"]);
    folder.run("generate dungeon.txt -s 60x40 --seed 3 -o level.txt");
    folder.run("generate dungeon.txt --template level.txt --regrow edges --seed 1 -o out.txt");
    folder.run("check out.txt --against dungeon.txt --periodic");
    let middle = |name| {
        Vec::from_iter(
            folder.text(name).lines().skip(14).take(12).map(|row| row[14..46].to_owned()),
        )
    };
    assert_eq!(middle("level.txt"), middle("out.txt"));
}
