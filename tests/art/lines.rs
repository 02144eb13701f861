//! What is larger than a patch stays unbroken: courses, outlines and slopes.

use image::imageops::{crop_imm, rotate90};

use image::{ImageBuffer, Luma, Rgba, RgbaImage};

use super::{MORTAR, joints, noise, wall};
use crate::runner::Folder;

#[test]
fn courses_cross_the_output_and_wrap_whether_even_or_not_and_either_way_up() {
    for (courses, is_turned) in
        [(&[12][..], false), (&[10, 15, 12, 18], false), (&[10, 15, 12], true)]
    {
        let (folder, sample) = (Folder::new(), wall(96, 91, courses));
        folder.save("wall.png", &if is_turned { rotate90(&sample) } else { sample });
        folder.run("generate wall.png -s 200 --periodic --seed 1 -o out.png");
        let output = folder.image("out.png");
        let joints = joints(&if is_turned { rotate90(&output) } else { output });
        let next = joints.iter().skip(1).copied().chain([joints[0] + 200]);
        let gaps = Vec::from_iter(
            joints.iter().zip(next).map(|(row, next)| next - row).filter(|&gap| gap > 1),
        );
        assert!(gaps.iter().all(|gap| (8..=19).contains(gap)), "{courses:?}: {gaps:?}");
    }
}

#[test]
fn a_crop_is_not_taken_to_tile_and_check_sees_its_seam() {
    let folder = Folder::new();
    folder.save("crop.png", &crop_imm(&wall(120, 120, &[12]), 7, 5, 90, 85).to_image());
    let report = folder.report(0, "check crop.png --against crop.png --periodic");
    assert!(!report["rules"].as_str().unwrap().contains("--periodic-input=xy"), "{report}");
    assert!(
        report["visible_seams"].as_array().unwrap().contains(&"top and bottom".into()),
        "{report}"
    );
    folder.run("generate crop.png --periodic --seed 1 -o out.png");
    assert_eq!(folder.image("out.png").dimensions(), (180, 170));
    let report = folder.report(0, "check out.png --against crop.png --periodic");
    assert_eq!(report["visible_seams"], serde_json::json!([]));
}

#[test]
fn a_screenshot_at_an_uneven_zoom_is_named() {
    let (folder, sample) = (Folder::new(), wall(32, 32, &[8]));
    folder.save("shot.png", &image::imageops::resize(&sample, 141, 141, image::imageops::Nearest));
    folder.says(0, "generate shot.png -s 16 -o out.png", &["uneven zoom of about 4.4"]);
}

/// Stones of one red each, with green to tell them apart from their dark outlines.
fn stones() -> RgbaImage {
    let centre = |at: u32| {
        [0, 1].map(|axis| {
            ([at % 8, at / 8][axis] * 16 + u32::from(noise(at, 0, axis as u32)) / 22) as f32
        })
    };
    RgbaImage::from_fn(112, 112, |x, y| {
        let distance = |at: u32| ((centre(at)[0] - x as f32).hypot(centre(at)[1] - y as f32), at);
        let mut near = Vec::from_iter((0..64).map(distance));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let light = ((near[1].0 - near[0].0) / 4.0).min(1.0);
        Rgba([
            100 + near[0].1 as u8,
            (light * 200.0) as u8 + noise(x, y, 7) / 32,
            noise(x, y, 8) / 32,
            255,
        ])
    })
}

#[test]
fn no_two_stones_meet_without_an_outline() {
    let folder = Folder::new();
    folder.save("stones.png", &stones());
    for (flags, limit) in [
        ("-s 200 --periodic", 10),
        ("-s 150x90", 10),
        ("--regrow edges", 10),
        ("--regrow 30,30,50x50", 10),
    ] {
        folder.run(&format!("generate stones.png {flags} --seed 1 -o out.png"));
        let output = folder.image("out.png");
        let lit =
            output.enumerate_pixels().filter(|&(x, y, pixel)| x > 0 && y > 0 && pixel[1] > 150);
        let open = lit.filter(|&(x, y, pixel)| {
            [output[(x - 1, y)], output[(x, y - 1)]]
                .iter()
                .any(|next| next[1] > 150 && next[0] != pixel[0])
        });
        let open = open.count();
        assert!(open <= limit, "{flags}: {open} pixels");
    }
}

#[test]
fn a_height_map_keeps_its_range_and_gets_no_creases() {
    let height = |x: u32, y: u32| {
        let (x, y) = (f64::from(x), f64::from(y));
        let peak = 30000.0 / (1.0 + ((x - 93.0).powi(2) + (y - 40.0).powi(2)) / 200.0);
        Luma([(16000.0
            + 9000.0 * (x / 11.0 + (y / 17.0).sin()).sin() * (y / 9.0 + x / 31.0).cos()
            + peak) as u16])
    };
    let (folder, sample) = (Folder::new(), ImageBuffer::from_fn(96, 96, height));
    sample.save(folder.path("hills.png")).unwrap();
    folder.run("generate hills.png --periodic --seed 1 -o out.png");
    let output = image::open(folder.path("out.png")).unwrap().into_luma16();
    let measure = |map: &ImageBuffer<Luma<u16>, Vec<u16>>| {
        let rows = map.chunks(map.width() as usize).flat_map(|row| row.windows(3));
        let bend = rows
            .map(|row| (i32::from(row[0]) - 2 * i32::from(row[1]) + i32::from(row[2])).abs())
            .max();
        (f64::from(*map.iter().max().unwrap()), f64::from(bend.unwrap()))
    };
    let (drawn, made) = (measure(&sample), measure(&output));
    assert!(made.0 > 0.93 * drawn.0 && made.1 < 8.0 * drawn.1, "{drawn:?} {made:?}");
}

#[test]
fn a_wall_is_laid_from_whole_bricks() {
    let (folder, sample) = (Folder::new(), wall(120, 100, &[10, 11]));
    folder.save("wall.png", &sample);
    // Like a normal map, this one tells upright joints from level ones.
    let slopes = |x: u32, y: u32| {
        let red = |x: u32, y: u32| sample[(x % 120, y % 100)][0];
        Rgba([
            128 + red(x + 1, y) / 2 - red(x, y) / 2,
            128 + red(x, y + 1) / 2 - red(x, y) / 2,
            255,
            255,
        ])
    };
    folder.save("slopes.png", &RgbaImage::from_fn(120, 100, slopes));
    folder.run(
        "generate wall.png -s 230x105 --periodic --seed 1 -o out.png --with slopes.png=more.png",
    );
    let output = folder.image("out.png");
    let rows = output.chunks(230 * 4).map(|row| Vec::from_iter(row.iter().step_by(4).copied()));
    for row in rows {
        let bricks =
            Vec::from_iter(row.split(|&red| red < MORTAR).filter(|brick| !brick.is_empty()));
        // The grain spans 25 shades, and the sample's bricks differ by up to 63.
        assert!(
            bricks.iter().all(|brick| brick.len() < 26
                && brick.iter().max().unwrap() - brick.iter().min().unwrap() <= 25),
            "{row:?}"
        );
    }
}

#[test]
fn a_texture_that_tiles_is_not_just_repeated() {
    let folder = Folder::new();
    let pixel = |x: u32, y: u32| {
        let joint = if x.is_multiple_of(24) || y.is_multiple_of(24) { 0 } else { 100 };
        Rgba([joint + noise(x / 2, y / 2, 0) / 3, noise(x, y, 1) / 8, noise(x, y, 2) / 8, 255])
    };
    folder.save("floor.png", &RgbaImage::from_fn(96, 96, pixel));
    for seed in 1..=6 {
        folder.run(&format!("generate floor.png -s 192 --periodic --seed {seed} -o out.png"));
        let output = folder.image("out.png");
        for [dx, dy] in [[96, 0], [0, 96], [96, 96]] {
            let pixels = output.enumerate_pixels();
            let same =
                pixels.filter(|&(x, y, own)| *own == output[((x + dx) % 192, (y + dy) % 192)]);
            assert!(same.count() < 192 * 192 / 2, "seed {seed}");
        }
    }
}
