//! Properties of the readers and writers.

use std::fs;
use std::path::Path;

use image::RgbaImage;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::document::{self, Element};
use super::{NewMap, TiledMaps, TilesetFile, gid, write_over_tileset};
use crate::Size;
use crate::formats::codec::{Codec, Export, Exporter, Role};
use crate::formats::drawing::Painter;
use crate::formats::values::{CellShape, Legend};
use crate::formats::{Assets, Format};

const RICH: &str = include_str!("../../../tests/tiled/rich.tmx");

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Holds the files that `RICH` names.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/maps");
    for name in ["meadow.tsx", "meadow-tiles.png", "castle-mockup.png"] {
        fs::copy(samples.join(name), folder.path().join(name)).unwrap();
    }
    RgbaImage::new(20, 30).save(folder.path().join("loose.png")).unwrap();
    folder
}

fn to<'a>(assets: &'a Assets, path: &'a Path, format: Format) -> Export<'a> {
    Export { assets, path, format, notes: &[] }
}

/// Reads a map, draws it, and checks that both syntaxes give its cells back. Returns the TMJ.
fn exercise(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut legend = TiledMaps::default();
    let grid = legend.read(&Assets::disk(), path, Format::Tmx, Role::Finished)?;
    legend.orientations();
    let painter = Painter::new(&legend, 1)?;
    if painter.cell().0.max(painter.cell().1) < 100 {
        painter.paint(&grid)?;
    }
    let copy = path.with_file_name("copy");
    for format in [Format::Tmx, Format::Tmj] {
        let files = legend.export(&grid, to(&Assets::disk(), &copy, format)).unwrap();
        fs::write(&copy, &files[0].1).unwrap();
        assert_eq!(legend.read(&Assets::disk(), &copy, format, Role::Finished).unwrap(), grid);
    }
    Ok(fs::read(copy)?)
}

/// Replaces a number of `text` with another token, or else cuts a few bytes out.
fn mutate(text: &mut Vec<u8>, at: Index, token: Option<&str>) {
    let digits: Vec<usize> = (1..text.len())
        .filter(|&i| text[i].is_ascii_digit() && !text[i - 1].is_ascii_digit())
        .collect();
    match token {
        Some(token) => {
            let start = *at.get(&digits);
            let length = text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            text.splice(start..start + length, token.bytes());
        }
        None => {
            let start = at.index(text.len());
            text.drain(start..text.len().min(start + 1 + at.index(1000) % 7));
        }
    }
}

#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "0", "1", "7", "-1", "", "300", "65535", "268435455", "2147483647", "-2147483648", "4294967295",
    "99999999999999999999", "1e99", "NaN", "null", "[]", "{}", "\"", "&#0;", "é",
];

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn written_maps_read_back(
        (width, height) in (1..6_usize, 1..6_usize),
        names in prop::collection::vec("[ -~\n\r\té☃]{0,8}", 1..4),
        tiles in prop::collection::vec((0..=56_u32, select(&gid::ALL_FLIPS)), 75),
        format in select(&[Format::Tmx, Format::Tmj]),
    ) {
        let number = |layer: usize, x: usize, y: usize| match tiles[layer * 25 + y * 5 + x] {
            (0, _) => gid::EMPTY,
            (index, flags) => index | flags,
        };
        let map = NewMap {
            size: Size::new(width, height),
            cell: CellShape::orthogonal((16, 16)),
            layers: names.clone(),
            row: &|layer, y| (0..width).map(|x| number(layer, x, y)).collect(),
        };
        let folder = folder();
        let path = folder.path().join("map");
        let tileset = TilesetFile::load(&Assets::disk(), &folder.path().join("meadow.tsx")).unwrap().sets.remove(0);
        fs::write(&path, &write_over_tileset(&map, &tileset, to(&Assets::disk(), &path, format)).unwrap()[0].1).unwrap();

        let mut legend = TiledMaps::default();
        let grid = legend.read(&Assets::disk(), &path, format, Role::Finished).unwrap();
        for at in map.size.positions() {
            let stack: Vec<_> = (0..names.len()).map(|layer| number(layer, at.x, at.y).to_string()).collect();
            prop_assert_eq!(legend.name(grid[at]), stack.join("+"));
            prop_assert!(legend.parse(&stack.join("+")).unwrap().contains(&grid[at]));
        }
        let tree = document::load(&Assets::disk(), &path, &["map"]).unwrap();
        prop_assert_eq!(tree.all("layer").map(Element::label).collect::<Vec<_>>(), names);
    }
}

#[test]
fn a_damaged_map_is_refused_by_name_or_read_back_unchanged() {
    let folder = folder();
    let path = folder.path().join("map");
    fs::write(&path, RICH).unwrap();
    let syntaxes = vec![RICH.as_bytes().to_vec(), exercise(&path).unwrap()];
    let edit = (any::<Index>(), prop::option::weighted(0.7, select(TOKENS)));
    proptest!(seeded(600), |(mut text in select(syntaxes), edits in prop::collection::vec(edit, 1..3))| {
        for (at, token) in edits {
            mutate(&mut text, at, token);
        }
        fs::write(&path, &text).unwrap();
        if let Err(error) = exercise(&path) {
            let message = format!("{error:#}");
            prop_assert!(message.contains(&*folder.path().to_string_lossy()), "{}", message);
        }
    });
}
