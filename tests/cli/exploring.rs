//! Variations, chunks, previews, animations and watching.

use std::io::Cursor;
use std::process::Stdio;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, RgbaImage};

use super::support::{PONDS, scratch};
use crate::runner::{Background, wait_until};

#[test]
fn variations_equal_single_runs_and_fill_the_sheet() {
    let folder = scratch();
    folder.run(
        "generate ponds.png -o v.png --size 24 --seed 50 --variations 11 --contact-sheet all.png",
    );
    let sheet = folder.image("all.png");
    for index in [0, 4, 10] {
        folder.run(&format!("generate ponds.png -o one.png --size 24 --seed {}", 50 + index));
        assert!(folder.bytes(&format!("v-{index:02}.png")) == folder.bytes("one.png"));
        let one = folder.image("one.png");
        let is_at = |left, top| {
            (one.enumerate_pixels())
                .all(|(x, y, p)| sheet.get_pixel_checked(left + x, top + y) == Some(p))
        };
        assert!(sheet.enumerate_pixels().any(|(x, y, _)| is_at(x, y)));
    }
}

#[test]
fn variations_are_all_or_nothing() {
    let folder = scratch();
    let line =
        "generate chess.txt -n 2 -o v.txt --size 5 --periodic --variations 6 --seed 3 --json";
    assert_eq!(folder.fails(3, line, &["impossible"]).json()["seed"], 3);
    folder.write("v-2.txt", PONDS);
    folder.fails(1, "generate v-2.txt -o v.txt --variations 3", &["v-2.txt is also an input"]);
}

#[test]
fn neighbouring_chunks_meet_legally() {
    let folder = scratch();
    let chunk = |at| folder.rows(&format!("ponds.txt --size 40 --chunk {at}"));
    let (left, right) = (chunk("-1,-3"), chunk("0,-3"));
    assert_ne!(left, right);
    let joined = left.iter().zip(&right).map(|(a, b)| String::from_iter(a.iter().chain(b)) + "\n");
    folder.write("joined.txt", joined.collect::<String>());
    folder.run("check joined.txt --against ponds.txt");
}

#[test]
fn the_repeat_preview_repeats_along_the_wrapping_axes() {
    let folder = scratch();
    for (axes, height) in [("xy", 48), ("x", 16)] {
        folder.run(&format!("generate ponds.png -o a.png --size 20x16 --periodic={axes} --repeat-preview b.png --seed 1"));
        let tile = folder.image("a.png");
        assert!(
            folder.image("b.png") == RgbaImage::from_fn(60, height, |x, y| tile[(x % 20, y % 16)])
        );
    }
}

#[test]
fn an_animation_ends_on_the_unchanged_output() {
    let folder = scratch();
    let line = "generate ponds.png --size 40 --seed 2 --scale 2";
    folder.run(&format!("{line} -o plain.png"));
    for name in ["solve.gif", "solve.apng"] {
        folder.run(&format!("{line} -o a.png --animate {name}"));
        assert!(folder.bytes("a.png") == folder.bytes("plain.png"));
        let file = Cursor::new(folder.bytes(name));
        let frames = match name {
            "solve.gif" => GifDecoder::new(file).unwrap().into_frames(),
            _ => PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
        };
        let frames = frames.collect_frames().unwrap();
        assert!((20..=121).contains(&frames.len()), "{} frames", frames.len());
        let plain = folder.image("plain.png");
        assert!(*frames.last().unwrap().buffer() == plain);
        let is_blend = |pixel| plain.pixels().all(|pure| pure != pixel);
        assert!(frames[1].buffer().pixels().any(is_blend));
    }
}

#[test]
fn watch_follows_edits_and_outlives_a_broken_save() {
    let folder = scratch();
    let log = std::fs::File::create(folder.path("log")).unwrap();
    let mut command = folder.command("generate ponds.txt -o a.txt --watch --seed 1");
    let _run = Background(command.stdout(Stdio::null()).stderr(log).spawn().unwrap());
    wait_until(|| folder.text("log").contains("watching"));
    let first = folder.text("a.txt");

    folder.write("ponds.txt", "ragged\nrows");
    wait_until(|| folder.text("log").contains("line 2"));
    assert_eq!(folder.text("a.txt"), first);

    folder.write("ponds.txt", PONDS.replace('~', "w"));
    wait_until(|| folder.text("a.txt") == first.replace('~', "w"));
}

#[test]
fn watch_does_not_wait_on_a_mistyped_path() {
    scratch().fails(1, "generate missing.png -o a.png --watch", &["missing.png"]);
}
