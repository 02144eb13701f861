//! TGA, TIFF, EXR and HDR, and when JPEG may be written.

use std::collections::BTreeSet;
use std::io::Cursor;

use exr::prelude::{
    AnyChannel, AnyChannels, FlatSamples, Image, SpecificChannels, Vec2, WritableImage, f16,
};
use image::{DynamicImage, ImageBuffer, Rgb, Rgb32FImage, Rgba};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;
use wavetile::{Assets, Job};

use super::support::scratch;
use crate::runner::Folder;

/// A place in a file, which wraps around, and its new byte.
pub type Change = (usize, u8);

pub fn changes() -> impl Strategy<Value = Vec<Change>> {
    let byte = prop_oneof![0..5_u8, Just(u8::MAX), any::<u8>()];
    proptest::collection::vec((0..1_usize << 16, byte), 1..4)
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Reads a damaged picture, which must either work or give a message that names it.
pub fn read_changed(name: &str, mut file: Vec<u8>, changes: &[Change]) {
    let length = file.len();
    changes.iter().for_each(|&(at, byte)| file[at % length] = byte);
    let mut job = Job::default();
    // A mask of another size is refused once it is read, so no time goes into learning from it.
    job.set("samples", "a.txt").unwrap().set("size", "3x1").unwrap().set("mask", name).unwrap();
    if let Err(failure) =
        job.prepare(&Assets::memory([("a.txt", &b"aaa\naaa\naaa"[..]), (name, &file)]))
    {
        assert!(failure.to_string().contains(name), "{failure}");
    }
}

/// Decodes a picture of the kinds that [`file_of`] writes.
fn open(folder: &Folder, name: &str) -> DynamicImage {
    if name.ends_with("exr") {
        let layer =
            exr::prelude::read_first_flat_layer_from_file(folder.path(name)).unwrap().layer_data;
        let (width, list) = (layer.size.0, layer.channel_data.list);
        assert!(list.iter().map(|channel| channel.name.to_string()).eq(["B", "G", "R"]));
        let number =
            |channel: usize, at: usize| list[channel].sample_data.value_by_flat_index(at).to_f32();
        let pixel = |x: u32, y: u32| {
            Rgb([2, 1, 0].map(|channel| number(channel, y as usize * width + x as usize)))
        };
        return ImageBuffer::from_fn(width as u32, layer.size.1 as u32, pixel).into();
    }
    if !name.ends_with("tif") {
        return image::open(folder.path(name)).unwrap();
    }
    let mut decoder = Decoder::new(Cursor::new(folder.bytes(name))).unwrap();
    let (width, height) = decoder.dimensions().unwrap();
    let image = match (decoder.colortype().unwrap().num_samples(), decoder.read_image().unwrap()) {
        (1, DecodingResult::U16(all)) => {
            ImageBuffer::from_raw(width, height, all).map(DynamicImage::ImageLuma16)
        }
        (4, DecodingResult::U8(all)) => {
            ImageBuffer::from_raw(width, height, all).map(DynamicImage::ImageRgba8)
        }
        (3, DecodingResult::F32(all)) => {
            ImageBuffer::from_raw(width, height, all).map(DynamicImage::ImageRgb32F)
        }
        _ => None,
    };
    image.unwrap()
}

fn file_of(image: &DynamicImage, name: &str) -> Vec<u8> {
    let (mut file, width, height) = (Cursor::new(Vec::new()), image.width(), image.height());
    if name.ends_with("exr") {
        let pixels = image.to_rgb32f();
        let pixel = |at: Vec2<usize>| <(f32, f32, f32)>::from(pixels[(at.0 as u32, at.1 as u32)].0);
        let size = (width as usize, height as usize);
        Image::from_channels(size, SpecificChannels::rgb(pixel))
            .write()
            .to_buffered(&mut file)
            .unwrap();
    } else if name.ends_with("tif") {
        let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Lzw);
        let written = match image {
            DynamicImage::ImageLuma16(all) => {
                encoder.write_image::<colortype::Gray16>(width, height, all)
            }
            DynamicImage::ImageRgba8(all) => {
                encoder.write_image::<colortype::RGBA8>(width, height, all)
            }
            other => {
                encoder.write_image::<colortype::RGB32Float>(width, height, &other.to_rgb32f())
            }
        };
        written.unwrap();
    } else {
        image.write_to(&mut file, image::ImageFormat::from_path(name).unwrap()).unwrap();
    }
    file.into_inner()
}

/// Smooth colours, some brighter than white if `gain` is over 1.
fn glow(side: u32, gain: f32) -> Rgb32FImage {
    let wave = |at: u32| gain * (0.5 + 0.4 * (at as f32 * 0.4).sin());
    ImageBuffer::from_fn(side, side, |x, y| Rgb([wave(x), wave(y), wave(x + y)]))
}

fn colors(image: &DynamicImage) -> BTreeSet<[u32; 4]> {
    image.to_rgba32f().pixels().map(|pixel| pixel.0.map(f32::to_bits)).collect()
}

#[test]
fn each_format_keeps_its_depth_channels_and_colours() {
    let (folder, photo) = (scratch(), DynamicImage::from(glow(6, 1.0)));
    let veiled =
        DynamicImage::from(ImageBuffer::from_fn(6, 6, |x, y| Rgba([9, x as u8, 7, 99 + y as u8])));
    let cases: [(&str, Vec<DynamicImage>); 4] = [
        ("tga", vec![photo.to_rgb8().into(), photo.to_luma8().into(), veiled.clone()]),
        ("tif", vec![photo.to_luma16().into(), veiled.clone(), glow(6, 9.0).into()]),
        ("exr", vec![glow(6, 9.0).into()]),
        ("hdr", vec![glow(6, 9.0).into()]),
    ];
    for (extension, samples) in cases {
        let (input, output) = (format!("in.{extension}"), format!("out.{extension}"));
        for sample in samples {
            folder.write(&input, file_of(&sample, &input));
            folder.run(&format!("generate {input} -n 1 -s 24 --seed 1 -o {output}"));
            folder.run(&format!("check {output} --against {input} -n 1"));
            let (before, after) = (open(&folder, &input), open(&folder, &output));
            assert_eq!(
                (after.color(), colors(&after)),
                (sample.color(), colors(&before)),
                "{input}"
            );
        }
        let bytes = folder.bytes(&input);
        folder.write(&input, &bytes[..bytes.len() * 3 / 4]);
        folder.fails(1, &format!("generate {input} -n 1 -o {output}"), &[&input, "cut short"]);
    }
}

#[test]
fn heights_stay_one_channel_of_floats() {
    let (folder, heights) = (scratch(), [-12.5, 0.25, 800.0, 3.0]);
    let half = FlatSamples::F16(heights.map(f16::from_f32).to_vec());
    let channels = AnyChannels::sort(vec![AnyChannel::new("Z", half.clone())].into());
    Image::from_channels((2, 2), channels).write().to_file(folder.path("in.exr")).unwrap();
    folder.run("generate in.exr -n 1 --template in.exr -o a.tiff");
    let mut decoder = Decoder::new(Cursor::new(folder.bytes("a.tiff"))).unwrap();
    assert!(matches!(decoder.read_image().unwrap(), DecodingResult::F32(all) if all == heights));

    folder.run("generate a.tiff -n 1 --template a.tiff -o b.exr");
    let image = exr::prelude::read_first_flat_layer_from_file(folder.path("b.exr")).unwrap();
    assert_eq!(image.layer_data.channel_data.list[..], [AnyChannel::new("Y", half)]);
    folder.fails(1, "generate a.tiff -n 1 -o b.png", &["floating-point", ".exr"]);
}

#[test]
fn a_tiff_is_turned_upright_and_its_alpha_is_divided_out() {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut page = encoder.new_image::<colortype::RGBA8>(2, 1).unwrap();
    page.encoder().write_tag(Tag::ExtraSamples, 1_u16).unwrap();
    page.encoder().write_tag(Tag::Orientation, 3_u16).unwrap();
    page.write_data(&[10, 20, 51, 51, 1, 2, 3, 255]).unwrap();
    let folder = Folder::with("in.tif", file.into_inner());
    folder.run("generate in.tif -n 1 --template in.tif -o a.png");
    assert_eq!(folder.image("a.png").into_raw(), [1, 2, 3, 255, 50, 100, 255, 51]);
}

#[test]
fn a_format_that_changes_colours_is_written_only_where_no_exact_rule_breaks() {
    let (folder, photo) = (scratch(), DynamicImage::from(glow(32, 1.0)).into_rgba8());
    folder.save("in.png", &photo);
    let soft = "generate in.png -n soft -s 40 --seed 1";
    folder.run(&format!("{soft} -o a.png -o a.jpg -o a.hdr"));
    let (exact, lossy) = (folder.image("a.png"), folder.image("a.jpg"));
    assert!(exact.iter().zip(lossy.iter()).all(|(exact, lossy)| exact.abs_diff(*lossy) < 24));
    let [red, green, blue, _] = photo[(0, 0)].0;
    let pin = format!("--pin 0,0=#{red:02x}{green:02x}{blue:02x}");
    for output in ["a.jpg", "a.hdr"] {
        folder.says(0, &format!("check {output} --against in.png -n soft"), &["changes colours"]);
        folder.says(5, &format!("check {output} --against in.png -n 1"), &["changes colours"]);
        folder.fails(1, &format!("generate in.png -n 1 -o {output}"), &["exact rules", ".png"]);
        folder.fails(1, &format!("{soft} {pin} -o {output}"), &["steer cells"]);
    }
    folder.run("generate in.png -n soft --regrow 4,4,8x8 --with in.png=c.jpg -o b.jpg");
    assert_eq!(folder.bytes("b.jpg"), folder.bytes("c.jpg"));
    folder.run("check b.jpg --against in.png -n soft --regrow 4,4,8x8");
    folder.fails(1, "generate in.png -n 1 --with in.png=c.jpg -o a.png", &["c.jpg", "exact rules"]);
    folder.save("in.png", &ImageBuffer::from_fn(32, 32, |x, y| Rgba([x as u8, y as u8, 0, 200])));
    folder.fails(1, &format!("{soft} -o a.jpg"), &["transparency"]);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_damage_causes_a_panic(name in prop::sample::select(&["a.tga", "a.tif", "a.exr", "a.hdr"]), changes in changes()) {
        let photo = DynamicImage::from(glow(3, 1.0));
        let photo = if name == "a.tga" { photo.into_rgb8().into() } else { photo };
        read_changed(name, file_of(&photo, name), &changes);
    }
}
