//! What `-n auto` chooses for each kind of sample. A change to one of its thresholds shows here.

use image::{Rgba, RgbaImage};

use super::{table, text, with_samples};
use crate::runner::Folder;

/// A sample, and the `-n`, the `--symmetry` and whether a draft should be chosen for it.
type Row = (&'static str, &'static str, u8, bool);

const OWN: [Row; 15] = [
    // Drawn for exact windows.
    ("caves.png", "3x3", 8, false),
    ("circuit.png", "3x3", 8, false),
    ("village.png", "3x3", 8, false),
    ("maps/dungeon.txt", "3x3", 8, false),
    ("maps/melody.txt", "3x1", 1, false),
    ("voxels/castle.vox", "3x3x3", 8, false),
    // Scenes must stay upright.
    ("plants.png", "3x3", 2, false),
    ("skyline.png", "3x3", 2, false),
    // Shapes are larger than a window.
    ("bricks.png", "3x3", 2, true),
    ("maps/level.txt", "4x3", 1, true),
    ("maps/meadow.csv", "2x2", 1, true),
    // Shaded art has windows that hardly recur.
    ("shaded/cobbles.png", "soft", 1, true),
    ("shaded/hedge.png", "soft", 1, true),
    ("shaded/lava.png", "soft", 1, true),
    ("shaded/masonry.png", "soft", 1, true),
];

const GENERATED: [Row; 5] = [
    ("photo.png", "soft", 1, true),
    ("enlarged.png", "soft", 1, true),
    ("tiled-floor.png", "soft", 1, true),
    ("terrain.csv", "2x2", 1, true),
    ("scattered.csv", "pairs", 1, true),
];

/// A number that looks random, and follows from a place.
fn noise(x: u32, y: u32) -> u32 {
    let mixed = (x * 7919 + y * 104_729 + 1).wrapping_mul(0x9e37_79b1);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16
}

fn generate_samples(folder: &Folder) {
    let grey = |name, shade: &dyn Fn(u32, u32) -> u32| {
        let pixel = |x, y| Rgba([shade(x, y) as u8, shade(x, y) as u8, 90, 255]);
        folder.save(name, &RgbaImage::from_fn(48, 48, pixel));
    };
    grey("photo.png", &|x, y| noise(x, y) % 200);
    grey("enlarged.png", &|x, y| noise(x / 4, y / 4) % 3 * 100);
    grey("tiled-floor.png", &|x, y| noise(x % 12, y % 12) % 6 * 40);
    let terrain = |x: usize, y: usize| ['1', '2'][noise(x as u32 / 3, y as u32 / 3) as usize % 2];
    folder.write("terrain.csv", table(&text(30, 30, terrain)));
    let row = |y| Vec::from_iter((0..24).map(|x| (noise(x, y) % 40).to_string())).join(",") + "\n";
    folder.write("scattered.csv", String::from_iter((0..24).map(row)));
}

#[test]
fn each_kind_of_sample_gets_its_rules() {
    let folder = with_samples(&OWN.map(|row| row.0));
    generate_samples(&folder);
    let mut wrong = Vec::new();
    for (path, pattern, symmetry, is_drafted) in OWN.into_iter().chain(GENERATED) {
        let report = folder.report(0, &format!("inspect {}", path.rsplit('/').next().unwrap()));
        let rules = report["rules"].as_str().unwrap();
        let is_right = rules.starts_with(&format!("-n {pattern} --symmetry {symmetry} "))
            && rules.contains("--likeness") == is_drafted;
        wrong.extend((!is_right).then(|| format!("{path}: {rules}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
