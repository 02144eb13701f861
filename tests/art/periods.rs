//! Regular patterns stay regular.

use image::{Rgba, RgbaImage};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::runner::Folder;

/// The red of a chequered floor with dark joints, which repeats every 24x20 pixels.
fn red((x, y): (i64, i64)) -> u8 {
    let (x, y) = (x.rem_euclid(24), y.rem_euclid(20));
    if x % 12 == 11 || y % 10 == 9 { 20 } else { [100, 220][(x / 12 + y / 10) as usize % 2] }
}

/// That floor from `corner` on, speckled in its green.
fn floor((width, height): (u32, u32), corner: (i64, i64)) -> RgbaImage {
    let mut random = StdRng::seed_from_u64(1);
    RgbaImage::from_fn(width, height, |x, y| {
        let red = red((corner.0 + i64::from(x), corner.1 + i64::from(y)));
        Rgba([red, red + 12 * u8::from(random.gen_bool(0.15)), 90, 255])
    })
}

#[track_caller]
fn assert_floor(image: &RgbaImage, corner: (i64, i64)) {
    for (x, y, pixel) in image.enumerate_pixels() {
        assert_eq!(pixel[0], red((corner.0 + i64::from(x), corner.1 + i64::from(y))), "at {x},{y}");
    }
}

fn scratch(size: (u32, u32)) -> Folder {
    let folder = Folder::new();
    folder.save("floor.png", &floor(size, (0, 0)));
    folder
}

#[test]
fn a_tiled_floor_keeps_its_grid_and_varies_its_speckles() {
    for size in [(48, 40), (55, 47)] {
        let folder = scratch(size);
        folder.says(0, "inspect floor.png", &["repeats every 24x20 pixels"]);
        for flags in ["-s 150x77", "-s 96x60 --periodic", "-s 3x2"] {
            let line = format!("generate floor.png {flags} --seed 1 -o a.png");
            folder.run(&line);
            folder.run(&format!("generate floor.png {flags} --seed 2 -o b.png"));
            let outputs = ["a.png", "b.png"].map(|name| folder.image(name));
            outputs.iter().for_each(|output| assert_floor(output, (0, 0)));
            assert!(outputs[0].width() == 3 || outputs[0] != outputs[1]);
        }
    }
}

#[test]
fn a_wrapping_output_holds_a_whole_number_of_periods() {
    let folder = scratch((48, 40));
    folder.run("generate floor.png -s 128 --periodic --seed 1 -o out.png");
    let output = folder.image("out.png");
    let joints = |pixel: &dyn Fn(u32) -> u8| {
        (0..128).filter(|&at| pixel(at) == 20 && pixel((at + 1) % 128) != 20).count()
    };
    assert_eq!((joints(&|x| output[(x, 4)][0]), joints(&|y| output[(4, y)][0])), (10, 12));
}

#[test]
fn chunks_and_templates_are_in_step() {
    let folder = scratch((48, 40));
    folder.run("generate floor.png -s 50 --chunk -1,3 --seed 1 -o chunk.png");
    assert_floor(&folder.image("chunk.png"), (-50, 150));

    folder.save("part.png", &floor((30, 30), (7, 13)));
    folder.run("generate floor.png -s 90 --template part.png --seed 1 -o grown.png");
    assert_floor(&folder.image("grown.png"), (7, 13));
}
