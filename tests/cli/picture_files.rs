//! What a picture keeps on its way from sample to output, and files that are cut short.

use std::collections::BTreeSet;
use std::io::Cursor;

use image::codecs::bmp::BmpEncoder;
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageEncoder, Luma, LumaA, Rgb};

use super::support::{PONDS, draw, scratch};
use crate::runner::Folder;

fn open(folder: &Folder, name: &str) -> DynamicImage {
    image::open(folder.path(name)).unwrap()
}

fn profile_of(folder: &Folder, name: &str) -> Option<Vec<u8>> {
    let reader = image::ImageReader::open(folder.path(name)).unwrap();
    reader.into_decoder().unwrap().icc_profile().unwrap()
}

fn profile(kind: &[u8; 4]) -> Vec<u8> {
    [&[0; 16][..], kind, &[7; 112]].concat()
}

/// Heights that differ only below the top 8 bits.
fn heights() -> ImageBuffer<Luma<u16>, Vec<u16>> {
    ImageBuffer::from_fn(8, 8, |x, y| Luma([0x4001 + (x + 8 * y) as u16]))
}

#[test]
fn a_cut_picture_is_refused_unless_all_its_pixels_are_there() {
    let folder = scratch();
    let photo = ImageBuffer::from_fn(40, 40, |x, y| Rgb([(x * y % 7 * 30) as u8, y as u8 / 8, 9]));
    for extension in ["jpg", "png", "gif", "bmp", "webp"] {
        let (whole, cut) = (format!("whole.{extension}"), format!("cut.{extension}"));
        photo.save(folder.path(&whole)).unwrap();
        let bytes = folder.bytes(&whole);
        folder.run(&format!("check {whole} --against {whole} -n 1"));
        for tenths in [1, 5, 7, 9] {
            folder.write(&cut, &bytes[..bytes.len() * tenths / 10]);
            folder.fails(1, &format!("generate {cut} -n 1 -o a.png"), &[&cut, "cut short"]);
        }
    }
}

#[test]
fn grey_stays_grey_in_its_depth() {
    let folder = scratch();
    let grey = DynamicImage::from(draw(PONDS)).crop_imm(0, 0, 16, 10).into_luma8();
    let veiled = ImageBuffer::from_fn(8, 8, |x, y| LumaA([x as u8, 100 + y as u8]));
    for sample in [DynamicImage::from(heights()), grey.into(), veiled.into()] {
        sample.save(folder.path("in.png")).unwrap();
        let shades = |image: &DynamicImage| {
            BTreeSet::from_iter(image.to_luma_alpha16().pixels().map(|p| p.0))
        };
        for flags in ["", "--tile-size 2 --periodic-input", "--scale 2"] {
            folder.run(&format!("generate in.png -n 1 -s 24 --seed 1 {flags} -o a.png"));
            let output = open(&folder, "a.png");
            assert_eq!(output.color(), sample.color(), "{flags}");
            assert_eq!(shades(&output), shades(&sample), "{flags}");
        }
    }
}

#[test]
fn a_format_that_would_lose_depth_is_refused() {
    let folder = scratch();
    heights().save(folder.path("in.png")).unwrap();
    for output in ["a.webp", "a.gif", "a.bmp", "a.webp --tile-size 2"] {
        folder.fails(1, &format!("generate in.png -n 1 -o {output}"), &["16 bits", ".png"]);
    }
}

#[test]
fn a_profile_is_kept_by_the_formats_that_hold_one() {
    let folder = scratch();
    let ponds = DynamicImage::from(draw(PONDS));
    for (sample, kind, outputs) in
        [(ponds.to_luma8().into(), b"GRAY", &["a.png"][..]), (ponds, b"RGB ", &["a.png", "a.webp"])]
    {
        let mut bytes = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
        encoder.set_icc_profile(profile(kind)).unwrap();
        sample.write_with_encoder(encoder).unwrap();
        folder.write("in.png", bytes);
        for output in outputs {
            folder.run(&format!("generate in.png -n 1 -s 8 -o {output}"));
            assert_eq!(profile_of(&folder, output), Some(profile(kind)), "{output}");
        }
    }
}

/// An indexed file's palette, and the indices that it uses.
fn palette_of(folder: &Folder, name: &str) -> (Vec<u8>, BTreeSet<u8>) {
    let file = Cursor::new(folder.bytes(name));
    if name.ends_with("gif") {
        let mut decoder = gif::Decoder::new(file).unwrap();
        let used = decoder.read_next_frame().unwrap().unwrap().buffer.iter().copied().collect();
        (decoder.palette().unwrap().to_vec(), used)
    } else if name.ends_with("bmp") {
        let mut decoder = image::codecs::bmp::BmpDecoder::new(file).unwrap();
        decoder.set_indexed_color(true);
        let palette = decoder.get_palette().unwrap()[..32].concat();
        (palette, DynamicImage::from_decoder(decoder).unwrap().into_bytes().into_iter().collect())
    } else {
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut indices = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut indices).unwrap();
        (reader.info().palette.as_deref().unwrap().to_vec(), indices.into_iter().collect())
    }
}

#[test]
fn a_palette_keeps_its_order_between_gif_bmp_and_png() {
    let folder = scratch();
    let mut palette: Vec<[u8; 3]> = (0..32).map(|entry| [200 - entry, entry * 7, 3]).collect();
    palette[20] = palette[4];
    let indices = [20, 9, 4, 1].repeat(4);
    let mut bytes = Vec::new();
    let mut encoder = gif::Encoder::new(&mut bytes, 4, 4, palette.as_flattened()).unwrap();
    encoder.write_frame(&gif::Frame::from_indexed_pixels(4, 4, &indices[..], None)).unwrap();
    drop(encoder);
    folder.write("in.gif", bytes);
    let (mut bytes, pixel) = (Vec::new(), image::ExtendedColorType::L8);
    BmpEncoder::new(&mut bytes).encode_with_palette(&indices, 4, 4, pixel, Some(&palette)).unwrap();
    folder.write("in.bmp", bytes);

    for sample in ["in.gif", "in.bmp", "in.gif --tile-size 2 --periodic-input"] {
        folder.run(&format!("generate {sample} -n 1 -s 12 --seed 1 -o a.gif -o a.bmp -o a.png"));
        for output in ["a.gif", "a.bmp", "a.png"] {
            let (entries, used) = palette_of(&folder, output);
            assert_eq!(entries, palette.concat(), "{sample} {output}");
            assert!(sample.contains("tile") || used == [1, 4, 9, 20].into(), "{sample} {output}");
            folder.run(&format!("check {output} --against {sample} -n 1"));
        }
    }
}
