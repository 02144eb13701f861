//! Pictures in and out.

use std::collections::BTreeSet;
use std::io::Cursor;

use image::{ImageBuffer, Rgb, Rgba, RgbaImage};

use super::support::{PONDS, draw, scratch};
use crate::runner::Folder;

/// A PNG's header, and its pixels as stored.
fn decode(bytes: Vec<u8>) -> (png::Info<'static>, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    (reader.info().clone(), pixels)
}

fn windows(image: &RgbaImage) -> BTreeSet<[[u8; 4]; 9]> {
    let (width, height) = image.dimensions();
    let window = |(x, y, _)| {
        std::array::from_fn(|i| image[((x + i as u32 % 3) % width, (y + i as u32 / 3) % height)].0)
    };
    image.enumerate_pixels().map(window).collect()
}

#[test]
fn a_wrapping_output_holds_only_the_samples_windows() {
    let folder = scratch();
    folder.run("generate ponds.png -o a.PNG --size 45x31 --periodic --symmetry 1 --seed 1");
    let output = folder.image("a.PNG");
    assert_eq!(output.dimensions(), (45, 31));
    assert!(windows(&output).len() > 20);
    assert!(windows(&output).is_subset(&windows(&draw(PONDS))));
}

#[test]
fn lossless_formats_agree_in_and_out() {
    let folder = scratch();
    folder.run("generate ponds.png -o a.png -o a.gif -o a.bmp -o a.webp --seed 1 --scale 2");
    for extension in ["gif", "bmp", "webp"] {
        assert!(folder.image(&format!("a.{extension}")) == folder.image("a.png"), "{extension}");
        draw(PONDS).save(folder.path(&format!("ponds.{extension}"))).unwrap();
        folder.run(&format!("generate ponds.{extension} -o b.png --seed 1 --scale 2"));
        assert!(folder.image("b.png") == folder.image("a.png"), "{extension}");
    }
}

#[test]
fn jpeg_is_read() {
    let folder = scratch();
    ImageBuffer::from_pixel(8, 8, Rgb([128_u8; 3])).save(folder.path("grey.jpg")).unwrap();
    folder.run("generate grey.jpg -o a.png --size 4");
    assert_eq!(folder.image("a.png")[(3, 3)].0, [128, 128, 128, 255]);
}

#[test]
fn scale_repeats_each_pixel() {
    let folder = scratch();
    folder.run("generate ponds.png -o small.png --size 21x13 --seed 1");
    folder.run("generate ponds.png -o large.png --size 21x13 --seed 1 --scale 3");
    let small = folder.image("small.png");
    assert!(folder.image("large.png") == RgbaImage::from_fn(63, 39, |x, y| small[(x / 3, y / 3)]));
}

/// Writes `indexed.png`, in which entries 2 and 17 hold one colour, and returns its palette.
fn write_twins(folder: &Folder) -> Vec<u8> {
    let mut palette: Vec<u8> = (0..60).rev().collect();
    palette.copy_within(6..9, 51);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 3);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&palette);
    encoder.set_trns(&[255, 128]);
    encoder.write_header().unwrap().write_image_data(&[17, 1, 2].repeat(3)).unwrap();
    folder.write("indexed.png", bytes);
    palette
}

#[test]
fn an_indexed_sample_keeps_its_palette_and_its_duplicate_entries() {
    let folder = scratch();
    let palette = write_twins(&folder);
    folder.run("generate indexed.png -o a.png --size 9 --symmetry 1 --seed 1");
    let (info, indices) = decode(folder.bytes("a.png"));
    assert_eq!(info.palette.unwrap(), palette);
    assert_eq!(info.trns.unwrap()[..], [255, 128]);
    assert_eq!(BTreeSet::from_iter(indices), [1, 2, 17].into());

    folder.run("generate indexed.png -o b.png --size 12 --symmetry 1 --seed 1 --template a.png");
    let (info, indices) = decode(folder.bytes("b.png"));
    assert_eq!(info.palette.unwrap(), palette);
    assert_eq!(BTreeSet::from_iter(indices), [1, 2, 17].into());
}

#[test]
fn duplicate_entries_count_as_one_beside_a_file_without_the_palette() {
    let folder = scratch();
    write_twins(&folder);
    folder.run("generate indexed.png -o a.png -o a.webp --size 9 --symmetry 1 --seed 1");
    folder.run("check a.webp --against indexed.png --symmetry 1");

    let whole = folder.image("a.png");
    let mut holed = whole.clone();
    (3..6).for_each(|x| holed[(x, 4)] = Rgba([0; 4]));
    holed.save(folder.path("holed.png")).unwrap();
    folder.run("generate indexed.png -o b.png --symmetry 1 --seed 2 --template holed.png");
    assert!(folder.image("b.png") == whole);
    folder.run("check b.png --against indexed.png --symmetry 1");
    folder.run("check a.png --against indexed.png --symmetry 1 --template holed.png");
}

#[test]
fn sixteen_bit_colours_stay_apart() {
    let folder = scratch();
    let shade = |x: u32, y: u32| Rgb([0x1234 + ((x + y) % 2) as u16, 7, 0xfffe]);
    ImageBuffer::from_fn(4, 4, shade).save(folder.path("deep.png")).unwrap();
    folder.run("generate deep.png -o a.png --size 6 --pin 0,0=#12340007fffe");
    let output = image::open(folder.path("a.png")).unwrap().into_rgb16();
    assert_eq!(output, ImageBuffer::from_fn(6, 6, shade));
}

#[test]
fn alpha_is_kept_and_invisible_pixels_are_one_colour() {
    let folder = scratch();
    let pixel = |x: u32, y: u32| {
        Rgba(if x.is_multiple_of(2) { [9, 8, 7, 100] } else { [x as u8, y as u8, 0, 0] })
    };
    RgbaImage::from_fn(6, 6, pixel).save(folder.path("veil.png")).unwrap();
    let run = folder.run("generate veil.png -o a.png --symmetry 1 --json");
    assert_eq!(run.json()["patterns"], 2);
    let colors: BTreeSet<_> = folder.image("a.png").pixels().map(|pixel| pixel.0).collect();
    assert_eq!(colors, [[0; 4], [9, 8, 7, 100]].into());
}

#[test]
fn more_colours_than_a_palette_holds_are_written_exactly() {
    let folder = scratch();
    let sample = RgbaImage::from_fn(20, 20, |x, y| Rgba([x as u8, y as u8, 0, 255]));
    sample.save(folder.path("many.png")).unwrap();
    folder.run("generate many.png -o a.png -n 3 --size 20 --symmetry 1 --pin 0,0=#000000");
    assert!(folder.image("a.png") == sample);
}

#[test]
fn the_recorded_settings_make_the_same_file() {
    let folder = scratch();
    folder.run("generate ponds.txt -o a.png --size 30x20 --seed 77 --periodic=x --refine=1 --pin 3,3=o --scale 2");
    let notes = decode(folder.bytes("a.png")).0.uncompressed_latin1_text;
    let note = |keyword: &str| &notes.iter().find(|note| note.keyword == keyword).unwrap().text;
    assert_eq!(note("Software"), concat!("wavetile ", env!("CARGO_PKG_VERSION")));
    assert_eq!(note("Seed"), "77");
    folder.run(&format!("generate ponds.txt -o b.png {}", note("Settings")));
    assert!(folder.bytes("a.png") == folder.bytes("b.png"));
}

#[test]
fn a_huge_header_is_refused_before_decoding() {
    let folder = scratch();
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 5000, 5000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, b"not pixels").unwrap();
    drop(writer);
    folder.write("huge.png", bytes);
    for flags in ["", "--colors 4", "--tile-size 1"] {
        folder.fails(1, &format!("generate huge.png {flags} -o a.png"), &["5000x5000", "limit"]);
    }
    for flag in ["--template", "--mask"] {
        let line = format!("generate ponds.png {flag} huge.png --size 9 -o a.png");
        folder.fails(1, &line, &["5000x5000", "9x9"]);
    }
}

fn encode(image: &RgbaImage, describe: impl FnOnce(&mut png::Info)) -> Vec<u8> {
    let mut info = png::Info::with_size(image.width(), image.height());
    info.color_type = png::ColorType::Rgba;
    describe(&mut info);
    let mut bytes = Vec::new();
    let encoder = png::Encoder::with_info(&mut bytes, info).unwrap();
    encoder.write_header().unwrap().write_image_data(image).unwrap();
    bytes
}

fn exif(orientation: u8) -> Vec<u8> {
    [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation, 0, 0, 0, 0, 0, 0][..]]
        .concat()
}

#[test]
fn a_picture_is_turned_as_viewers_turn_it() {
    let folder = scratch();
    let stored = RgbaImage::from_fn(4, 3, |x, y| Rgba([x as u8, y as u8, 0, 255]));
    let redraw = |name: &str| {
        folder.run(&format!("generate {name} --symmetry 1 --template {name} -o a.png"));
        folder.image("a.png")
    };
    for code in 1..=8 {
        folder
            .write("in.png", encode(&stored, |info| info.exif_metadata = Some(exif(code).into())));
        let mut shown = image::DynamicImage::from(stored.clone());
        shown.apply_orientation(image::metadata::Orientation::from_exif(code).unwrap());
        assert!(redraw("in.png") == shown.into_rgba8(), "{code}");
    }
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    image::ImageEncoder::set_exif_metadata(&mut encoder, exif(6)).unwrap();
    encoder.encode_image(&ImageBuffer::from_pixel(8, 16, Rgb([128_u8; 3]))).unwrap();
    folder.write("in.jpg", jpeg);
    assert_eq!(redraw("in.jpg").dimensions(), (16, 8));
}

#[test]
fn a_png_is_shown_in_the_samples_colour_space() {
    let folder = scratch();
    let (gamma, profile) =
        (png::ScaledFloat::new(1.0), [&[0; 16][..], b"RGB ", &[7; 112]].concat());
    let sample = encode(&draw(PONDS), |info| {
        info.source_gamma = Some(gamma);
        info.icc_profile = Some(profile.clone().into());
    });
    folder.write("in.png", sample);
    for flags in ["", "--colors 2", "--tile-size 1"] {
        folder.run(&format!("generate in.png {flags} -o a.png --size 9 --seed 1"));
        let (info, _) = decode(folder.bytes("a.png"));
        assert_eq!((info.gama_chunk, info.icc_profile.as_deref()), (Some(gamma), Some(&*profile)));
    }
}

#[test]
fn a_bmp_too_wide_to_read_back_is_not_written() {
    scratch().fails(1, "generate ponds.png --size 70000x3 -o a.bmp", &["65535", ".png"]);
}
