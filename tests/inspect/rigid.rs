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
            let found = folder.diagnosis("sample.png");
            assert!(found.iter().all(|found| found == "side_view --ground"), "{path:?}: {found:?}");
            inspected += 1;
        }
    }
    assert!(inspected >= 10);
}

#[test]
fn a_pattern_size_that_can_only_copy_is_pointed_to_auto() {
    let folder = scratch();
    folder.write("map.csv", scattered(16, 20));
    for settings in ["-n 2", "-n 3", "-n 2 --periodic-input"] {
        assert_eq!(folder.diagnosis(&format!("map.csv {settings}")), ["too_rigid -n auto"]);
    }
    assert_eq!(folder.diagnosis("map.csv"), [""; 0]);
    folder.exits(0, "generate map.csv -o out.csv -s 24 --seed 1");
    assert!(
        folder.report(0, "check out.csv --against map.csv")["verbatim"].as_f64().unwrap() < 0.5
    );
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
    folder.says(0, &format!("{line} -n 2 --periodic-input"), &["too rigid", "repeat it"]);
}

#[test]
fn a_map_whose_features_all_touch_the_edge_is_called_flat() {
    let folder = scratch();
    folder.write("map.csv", table(12, |x, y| if x + y < 3 { 2 + x + 3 * y } else { 1 }));
    folder.says(4, "generate map.csv -o out.csv", &["too rigid", "only 1 of its 7 tiles"]);
}
