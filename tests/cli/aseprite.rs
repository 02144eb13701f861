//! Aseprite files, which these tests build as `ase-file-specs.md` describes them.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use proptest::prelude::*;

use super::texture_files::{Change, changes, read_changed, seeded};
use crate::runner::Folder;

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
const NORMAL: u16 = 0;
const MULTIPLY: u16 = 1;
const RED: [u8; 4] = [200, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];
const GREY: [u8; 4] = [128, 128, 128, 255];
const CLEAR: [u8; 4] = [0; 4];

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn dwords(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Puts the length of the whole before its parts.
fn sized(parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [dwords(&[body.len() as u32 + 4]), body].concat()
}

/// A sprite of 2x2 pixels, in which layers and groups state their opacity.
fn sprite(bits: u16, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let mut header = words(&[0xa5e0, frames.len() as u16, 2, 2, bits, 3]);
    header.resize(124, 0);
    let frame = |chunks: &&[Vec<u8>]| {
        sized(&[&words(&[0xf1fa, chunks.len() as u16, 100, 0, 0, 0]), &chunks.concat()])
    };
    sized(&[&header, &frames.iter().flat_map(frame).collect::<Vec<u8>>()])
}

/// `kind` is 0 for an image, 1 for a group and 2 for a tilemap of tile set 0.
fn layer_of([flags, kind, level, blend]: [u16; 4], opacity: u8) -> Vec<u8> {
    let fields = words(&[0x2004, flags, kind, level, 0, 0, blend, opacity.into(), 0, 1]);
    sized(&[&fields, b"a", if kind == 2 { &[0; 4] } else { &[] }])
}

fn layer(flags: u16) -> Vec<u8> {
    layer_of([flags, 0, 0, NORMAL], 255)
}

fn cel_of(layer: u16, [x, y, z]: [i16; 3], kind: u16, size: [u16; 2], data: &[u8]) -> Vec<u8> {
    let place = words(&[0x2005, layer, x as u16, y as u16]);
    sized(&[&place, &[255], &words(&[kind, z as u16]), &[0; 5], &words(&size), data])
}

fn cel(layer: u16, pixels: &[u8]) -> Vec<u8> {
    cel_of(layer, [0; 3], 2, [2, 2], &packed(pixels))
}

fn filled(layer: u16, color: [u8; 4]) -> Vec<u8> {
    cel(layer, &color.repeat(4))
}

fn palette(colors: &[[u8; 4]]) -> Vec<u8> {
    let count = colors.len() as u32;
    let entries: Vec<u8> = colors.iter().flat_map(|color| [&[0, 0], &color[..]].concat()).collect();
    sized(&[&words(&[0x2019]), &dwords(&[count, 0, count - 1, 0, 0]), &entries])
}

/// A tilemap layer that shows one tile, which has these flags, and is red only at its top right.
fn tilemap(flags: u32) -> Vec<Vec<u8>> {
    let art = packed(&[[CLEAR; 4], [BLUE, RED, BLUE, BLUE]].concat().concat());
    let fields = [dwords(&[0, 6, 2]), words(&[2, 2, 1]), vec![0; 16]].concat();
    let set = sized(&[&words(&[0x2023]), &fields, &dwords(&[art.len() as u32]), &art]);
    let masks = dwords(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
    let tiles = [words(&[32]), masks, vec![0; 10], packed(&dwords(&[1 | flags]))].concat();
    vec![set, layer_of([VISIBLE, 2, 0, NORMAL], 255), cel_of(0, [0; 3], 3, [1, 1], &tiles)]
}

/// Copies the file to `out.png`, by using it as its own template.
fn copied(file: &[u8]) -> Folder {
    let folder = Folder::with("art.aseprite", file);
    folder.run("generate art.aseprite -n 1 --template art.aseprite --seed 1 -o out.png");
    folder
}

fn shown(bits: u16, chunks: &[Vec<u8>]) -> Vec<[u8; 4]> {
    copied(&sprite(bits, &[chunks])).image("out.png").pixels().map(|pixel| pixel.0).collect()
}

#[test]
fn only_the_visible_layers_of_the_first_frame_show() {
    let first = [
        layer(VISIBLE),
        layer(0),
        layer(VISIBLE | REFERENCE),
        layer_of([0, 1, 0, NORMAL], 255),
        layer_of([VISIBLE, 0, 1, NORMAL], 255),
        layer(VISIBLE),
        filled(0, RED),
        filled(1, BLUE),
        filled(2, BLUE),
        filled(4, BLUE),
        cel_of(5, [-1, 1, 0], 0, [2, 1], &[BLUE, GREY].concat()),
        sized(&[&words(&[0x7777]), b"a chunk of a later version"]),
    ];
    let image = copied(&sprite(32, &[&first, &[filled(0, BLUE)]])).image("out.png");
    assert_eq!(image.into_raw(), [RED, RED, GREY, RED].concat());
}

#[test]
fn layers_blend_in_the_order_of_their_z_indices() {
    let over = |top: Vec<u8>, z: i16| {
        let moved = cel_of(1, [0, 0, z], 0, [2, 2], &GREY.repeat(4));
        shown(32, &[layer(VISIBLE), top, filled(0, RED), moved])[0]
    };
    assert_eq!(over(layer(VISIBLE), 0), GREY);
    assert_eq!(over(layer(VISIBLE), -1), RED);
    assert_eq!(over(layer_of([VISIBLE, 0, 0, MULTIPLY], 255), 0), [100, 0, 0, 255]);
    assert_eq!(over(layer_of([VISIBLE, 0, 0, NORMAL], 128), 0), [164, 64, 64, 255]);
}

#[test]
fn tiles_are_drawn_with_their_flips() {
    for (flags, red_at) in [(0, 1), (1 << 31, 0), (1 << 30, 3), (1 << 29, 2)] {
        let mut expected = [BLUE; 4];
        expected[red_at] = RED;
        assert_eq!(shown(32, &tilemap(flags)), expected, "{flags:x}");
    }
}

#[test]
fn grey_stays_grey() {
    let folder =
        copied(&sprite(16, &[&[layer(VISIBLE), cel(0, &[9, 255, 8, 255, 7, 99, 6, 255])]]));
    let image = image::open(folder.path("out.png")).unwrap();
    assert_eq!(image.as_bytes(), [9, 255, 8, 255, 7, 99, 6, 255]);
}

#[test]
fn the_palette_is_kept_with_its_duplicates_and_unused_entries() {
    let mut colors = vec![GREY, RED, BLUE, RED];
    colors.resize(20, [1, 1, 1, 255]);
    for (flags, alphas) in [(VISIBLE, Some(&[0][..])), (VISIBLE | BACKGROUND, None)] {
        let layers = [palette(&colors), layer(flags), layer(VISIBLE)];
        let chunks = [&layers[..], &[cel(0, &[0, 1, 1, 1]), cel(1, &[0, 0, 3, 2])]].concat();
        let file = copied(&sprite(8, &[&chunks])).bytes("out.png");
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        let mut indices = [9; 4];
        reader.next_frame(&mut indices).unwrap();
        // Without a background the first pixel is transparent, and so free in a template.
        let kept = usize::from(alphas.is_some());
        assert_eq!(indices[kept..], [0, 1, 3, 2][kept..]);
        let entries: Vec<u8> = colors.iter().flat_map(|color| color[..3].to_vec()).collect();
        assert_eq!(reader.info().palette.as_deref(), Some(&entries[..]));
        assert_eq!(reader.info().trns.as_deref(), alphas);
    }
    let shade = layer_of([VISIBLE, 0, 0, MULTIPLY], 255);
    let chunks = [
        palette(&[CLEAR, RED, GREY]),
        layer(VISIBLE),
        shade,
        cel(0, &[1; 4]),
        cel(1, &[0, 0, 0, 2]),
    ];
    assert_eq!(shown(8, &chunks), [RED, RED, RED, [100, 0, 0, 255]]);
}

#[test]
fn it_is_the_atlas_of_a_map() {
    let pixels = [RED, BLUE, GREY, RED].concat();
    let folder = Folder::with("art.ase", sprite(32, &[&[layer(VISIBLE), cel(0, &pixels)]]));
    let map = r#"<map version="1.8" orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1">
        <tileset firstgid="1" name="art" tilewidth="1" tileheight="1"><image source="art.ase"/></tileset>
        <layer name="Ground" width="2" height="1"><data encoding="csv">3,2</data></layer></map>"#;
    folder.write("map.tmx", map);
    folder.run("generate map.tmx -n 1 --template map.tmx -o out.png");
    assert_eq!(folder.image("out.png").into_raw(), [GREY, BLUE].concat());
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let with = |cel: Vec<u8>| sprite(32, &[&[layer(VISIBLE), cel]]);
    let (whole, mut wide) = (with(filled(0, RED)), with(filled(0, RED)));
    wide[8..12].fill(255);
    for (file, cause) in [
        (whole[..whole.len() - 1].to_vec(), "incomplete"),
        (wide, "65535x65535, over the limit"),
        (with(filled(1, RED)), "no layer"),
        (with(cel(0, &RED)), "incomplete"),
        (with(cel_of(0, [0; 3], 2, [65535; 2], &[])), "67108864 pixels"),
        (with(cel_of(0, [0; 3], 9, [2, 2], &[])), "unknown kind 9"),
        (with(layer_of([VISIBLE, 1, 0, NORMAL], 9)), "flatten that group"),
        (sprite(32, &[&tilemap(2)]), "not in its set"),
        (sprite(24, &[&[]]), "24 bits"),
    ] {
        Folder::with("art.ase", file).fails(1, "generate art.ase -o a.png", &["art.ase", cause]);
    }
    Folder::with("art.ase", whole).fails(1, "generate art.ase -n 1 -o a.ase", &["write .png"]);
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_damage_causes_a_panic(kind in 0..3_usize, changes in changes(), is_near_end: bool) {
        let top = layer_of([VISIBLE, 0, 0, 12], 200);
        let raw = |pixels: &[u8]| cel_of(1, [1, -1, 0], 0, [2, 2], pixels);
        let file = match kind {
            0 => sprite(32, &[&tilemap(0)]),
            1 => sprite(32, &[&[layer(VISIBLE), top, filled(0, RED), raw(&GREY.repeat(4))]]),
            _ => sprite(8, &[&[palette(&[RED, BLUE]), layer(VISIBLE), top, cel(0, &[1; 4]), raw(&[0, 1, 1, 0])]]),
        };
        // Most of the header is unused, so half of the cases leave it alone.
        let past_header = |(at, byte): Change| (128 + at % (file.len() - 128), byte);
        let changes = if is_near_end { changes.into_iter().map(past_header).collect() } else { changes };
        read_changed("a.ase", file, &changes);
    }
}
