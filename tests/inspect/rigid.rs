use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::support::scratch;

fn table(side: usize, mut cell: impl FnMut(usize, usize) -> usize) -> String {
    let mut row = |y| Vec::from_iter((0..side).map(|x| cell(x, y).to_string())).join(",") + "\n";
    (0..side).map(&mut row).collect()
}

/// Interchangeable tiles, scattered so that hardly any 2x2 window occurs twice.
fn scattered(side: usize, tiles: usize) -> String {
    let mut random = StdRng::seed_from_u64(1);
    table(side, |_, _| random.gen_range(1..=tiles))
}

#[test]
fn healthy_samples_draw_no_warning() {
    let folder = scratch();
    folder.write("chess.txt", "abab\nbaba\n".repeat(2));
    for arguments in ["ponds.png", "ponds.txt -n 1", "ponds.txt --periodic-input=none", "chess.txt"]
    {
        assert_eq!(folder.diagnosis(arguments), [""; 0], "{arguments}");
    }
}

#[test]
fn the_shipped_samples_draw_no_warning() {
    let folder = scratch();
    let mut inspected = 0;
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/samples")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|ending| ending == "png") {
            std::fs::copy(&path, folder.path("sample.png")).unwrap();
            assert_eq!(folder.diagnosis("sample.png"), [""; 0], "{path:?}");
            inspected += 1;
        }
    }
    assert!(inspected >= 10);
}

#[test]
fn the_advice_for_a_rigid_map_works() {
    let folder = scratch();
    folder.write("map.csv", scattered(16, 20));
    for settings in ["", "-n 3", "--periodic-input"] {
        let found = folder.diagnosis(&format!("map.csv {settings}"));
        assert!(found[0].starts_with("too_rigid -n 1"), "{found:?}");
    }
    assert_eq!(folder.diagnosis("map.csv -n 1"), [""; 0]);
    folder.exits(0, "generate map.csv -n 1 -o out.csv --seed 1");
    assert_eq!(folder.report(0, "check out.csv --against map.csv -n 1")["verbatim"], 0.0);
}

#[test]
fn the_largest_pattern_that_works_is_advised() {
    let folder = scratch();
    folder.write("map.csv", scattered(16, 3));
    assert_eq!(folder.diagnosis("map.csv -n 4"), ["too_rigid -n 2"]);
}

#[test]
fn a_failed_run_repeats_the_diagnosis() {
    let folder = scratch();
    folder.write("map.csv", table(6, |x, y| 1 + x + 6 * y));
    let line = "generate map.csv -o out.csv";
    folder.says(
        3,
        line,
        &["warning: the sample is too rigid", "likely cause: the sample is too rigid", "draw more"],
    );
    assert!(folder.report(3, line)["likely_cause"].is_string());
    // Wrapping would give an output, but only by cutting through the picture and repeating it.
    assert_eq!(folder.diagnosis("map.csv"), ["too_rigid -"]);
    folder.says(0, &format!("{line} --periodic-input"), &["too rigid", "repeat it"]);
}

#[test]
fn a_map_whose_features_all_touch_the_edge_is_called_flat() {
    let folder = scratch();
    folder.write("map.csv", table(12, |x, y| if x + y < 3 { 2 + x + 3 * y } else { 1 }));
    folder.says(0, "generate map.csv -o out.csv", &["too rigid", "only 1 of its 7 tiles"]);
}

#[test]
fn leaving_out_an_upper_layer_is_advised_where_it_helps() {
    let layer = |name: &str, cells: String| {
        let data = cells.trim().replace('\n', ",");
        format!(
            r#"<layer name="{name}" width="16" height="16"><data encoding="csv">{data}</data></layer>"#
        )
    };
    let folder = scratch();
    folder.save("atlas.png", &image::RgbaImage::new(16, 16));
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="16" height="16" tilewidth="1" tileheight="1">
        <tileset firstgid="1" name="all" tilewidth="1" tileheight="1" tilecount="256" columns="16">
        <image source="atlas.png" width="16" height="16"/></tileset>{}{}</map>"#,
        layer("Ground", scattered(16, 3)),
        layer("Props", table(16, |x, y| 1 + x + 16 * y)),
    );
    folder.write("map.tmx", &map);
    assert_eq!(folder.diagnosis("map.tmx"), ["too_rigid --layer Ground"]);
}
