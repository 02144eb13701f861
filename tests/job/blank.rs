//! An output is never nearly all one value, unless the sample is or the job asks for it.

use serde_json::{Value, json};
use wavetile::{Assets, Code, Diagnostic, Job, Prepared};

const FLOOR: &str = "#e8d5ae";
/// Every platform leads to a ladder and every ladder to a platform, so no shape ends in open air.
const LADDERS: &str = "\
........H...........H...
........H...........H...
====H====.....==H=====..
....H...........H.......
....H...........H.......
....H...........H.......
..==========H====....===
............H...........
............H...........
......==H===========H===
........H...........H...
........H...........H...
";

fn prepare(sample: &str, keys: Value) -> Prepared {
    // Lines that cross the whole sample, at uneven distances.
    let cell = |x, y| {
        [['.', '|'], ['-', '+']][usize::from([2, 9, 17].contains(&y))]
            [usize::from([3, 11, 18].contains(&x))]
    };
    let grid: String =
        (0..23).flat_map(|y| (0..23).map(move |x| cell(x, y)).chain(['\n'])).collect();
    let assets = Assets::memory([
        ("rooms.png", include_bytes!("../../samples/rooms.png").to_vec()),
        ("village.png", include_bytes!("../../samples/village.png").to_vec()),
        ("ladders.txt", LADDERS.into()),
        ("grid.txt", grid.into()),
    ]);
    let mut job = Job::new();
    job.set("samples", sample).unwrap().update(&keys.to_string()).unwrap();
    job.prepare(&assets).unwrap()
}

fn commonest_share(prepared: &Prepared, seed: u64) -> Result<f64, Diagnostic> {
    let mut cells = prepared.generate(seed)?.cells().to_grid().cells().to_vec();
    cells.sort_unstable();
    Ok(cells.chunk_by(|a, b| a == b).map(<[u32]>::len).max().unwrap() as f64 / cells.len() as f64)
}

fn floor_pins(side: usize) -> Vec<String> {
    (0..side * side).map(|at| format!("{},{}={FLOOR}", 12 + at % side, 12 + at / side)).collect()
}

#[test]
fn pins_that_no_room_can_hold_are_named() {
    let prepared = prepare("rooms.png", json!({ "size": 36, "pin": floor_pins(9) }));
    let failure = prepared.generate(1).unwrap_err();
    assert_eq!(failure.code(), Code::GaveUp);
    let report: Value = serde_json::from_str(&failure.to_json()).unwrap();
    assert_eq!((&report["cause"], &report["options"]), (&json!("blank"), &json!([FLOOR])));
    assert!(failure.to_string().contains("because of: --pin '12,12=#e8d5ae'"), "{failure}");
}

#[test]
fn pins_that_a_room_can_hold_get_rooms_around_them() {
    let prepared = prepare("rooms.png", json!({ "size": 36, "pin": floor_pins(6) }));
    for seed in 0..6 {
        assert!(commonest_share(&prepared, seed).unwrap() < 0.9, "seed {seed}");
    }
}

#[test]
fn a_sample_that_is_one_network_fills_wrapping_outputs_and_chunks() {
    for sample in ["ladders.txt", "grid.txt"] {
        for (key, value) in [("periodic", json!(true)), ("chunk", json!("0,0"))] {
            let keys = json!({ "size": 48, "n": 3, "symmetry": 1, "periodic-input": true, "likeness": 3, key: value });
            let share = commonest_share(&prepare(sample, keys), 1).unwrap();
            assert!(share < 0.92, "{sample} with {key}: {share}");
        }
    }
}

#[test]
fn a_flat_output_that_is_asked_for_is_given() {
    let ladders = |mut keys: Value| {
        (keys["size"], keys["n"]) = (json!(24), json!(2));
        commonest_share(&prepare("ladders.txt", keys), 1).unwrap()
    };
    assert_eq!(ladders(json!({ "weight": ["H=0", "==0"] })), 1.0);
    let everywhere = Vec::from_iter((0..24 * 24).map(|at| format!("{},{}=.", at % 24, at / 24)));
    assert_eq!(ladders(json!({ "pin": everywhere })), 1.0);
    // Nothing in the sample reaches far above its ground.
    let tall = prepare("village.png", json!({ "size": "24x600", "ground": true }));
    assert!(tall.generate(1).is_ok());
}
