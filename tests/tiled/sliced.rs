//! `--tile-size`.

use image::{RgbaImage, imageops};

use super::support::scratch;
use crate::runner::assert_mentions;

const CASTLE: &str = "castle-mockup.png --tile-size 8";

fn tile(picture: &RgbaImage, x: u32, y: u32) -> RgbaImage {
    imageops::crop_imm(picture, x * 8, y * 8, 8, 8).to_image()
}

#[test]
fn every_format_passes_check() {
    let folder = scratch();
    let outputs = ["out/a.png", "out/a.tmx", "out/a.tmj", "out/a.csv", "out/a.json"];
    for learning in ["", "--symmetry all"] {
        folder.generate(&format!("{CASTLE} {learning} --size 24x20 -o {}", outputs.join(" -o ")));
        assert_eq!(folder.image("out/a.png").dimensions(), (24 * 8, 20 * 8));
        for output in outputs {
            folder.exits(0, &format!("check {output} --against {CASTLE} {learning}"));
        }
    }
    assert_mentions(&folder.text("out/a.tmx"), &[r#"source="a-tiles.png""#]);
}

#[test]
fn tiles_are_numbered_in_reading_order_and_keep_their_alpha() {
    let folder = scratch();
    let shades = [[9, 3, 9], [0, 200, 3]];
    let picture = RgbaImage::from_fn(6, 6, |x, y| match shades[y as usize / 3][x as usize / 2] {
        0 => [0; 4].into(),
        shade => [x as u8 % 2, 77, shade, shade].into(),
    });
    picture.save(folder.path("in.png")).unwrap();
    folder.convert("in.png", "--tile-size 2x3 --pin 0,1=0 -o a.csv -o a.png");
    assert_eq!(folder.text("a.csv"), "1,2,1\n0,3,2\n");
    assert_eq!(folder.image("a.png"), picture);
}

#[test]
fn a_tile_is_named_by_its_place() {
    let folder = scratch();
    folder.generate(&format!("{CASTLE} --size 20 --pin 9,9=@3,4 -o a.png"));
    assert_eq!(tile(&folder.image("a.png"), 9, 9), tile(&folder.image("castle-mockup.png"), 3, 4));
}

#[test]
fn misuse_is_explained() {
    let folder = scratch();
    std::fs::copy(folder.path("castle-mockup.png"), folder.path("a-tiles.png")).unwrap();
    for (code, arguments, cause) in [
        (1, "castle-mockup.png --tile-size 9x8", "tiles of 9x8 do not divide"),
        (2, "castle-mockup.png --tile-size 0", "--tile-size"),
        (2, "castle-mockup.png --tile-size 16x8 --symmetry all", "cannot turn"),
        (2, "meadow.tmx --tile-size 8", "cuts up pictures"),
        (1, "a-tiles.png --tile-size 8", "also an input"),
    ] {
        assert_mentions(
            &folder.exits(code, &format!("generate {arguments} -o a.tmx")).stderr,
            &[cause],
        );
        assert!(!folder.path("a.tmx").exists());
    }
}
