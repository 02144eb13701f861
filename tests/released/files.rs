//! Tile sets of format 1, and what the released command made of them.
//!
//! For each set, `NAME-map.json` and `NAME-map.png` are one output of `wavetile tiles`, and
//! `NAME-rules.json` is what `wavetile inspect --json` printed.

use std::fs;

use serde_json::{Value, json};

use crate::runner::Folder;

fn stored() -> Folder {
    let folder = Folder::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/sets")).unwrap()
    {
        let entry = entry.unwrap();
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

/// Whether `new` has all that `old` has. Objects may gain fields.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (_, Value::Object(old)) => old.iter().all(|(key, old)| extends(&new[key], old)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| extends(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn tile_sets_keep_their_rules_and_art_and_maps_open_whole() {
    let folder = stored();
    for set in ["pipes.toml", "dungeon.json", "every-key.toml"] {
        let name = set.split('.').next().unwrap();
        let (map, old) = (format!("{name}-map"), folder.json(&format!("{name}-rules.json")));
        let rules = folder.report(0, &format!("inspect {set}"));
        assert!(extends(&rules["variants"], &old["variants"]), "{set}");

        folder.run(&format!("check {map}.json --against {set}"));
        folder.run(&format!("tiles {set} --template {map}.json -o again.json -o again.png"));
        assert!(extends(&folder.json("again.json"), &folder.json(&format!("{map}.json"))), "{set}");
        assert!(folder.image("again.png") == folder.image(&format!("{map}.png")), "{set}");
    }
}

#[test]
fn reports_keep_their_fields() {
    let folder = stored();
    for (code, line, status, fields) in [
        (
            0,
            "tiles pipes.toml -o a.csv --size 4",
            "ok",
            "seed width height depth patterns variations outputs load_ms solve_ms total_ms choices \
            backtracks repairs exempt_windows repeats_left warnings",
        ),
        (1, "tiles missing.toml -o a.csv", "bad_input", "message"),
        (2, "tiles pipes.toml -o a.csv --size 0", "bad_usage", "message"),
        (
            3,
            "tiles pipes.toml -o a.csv --pin 0,0=wall --pin 0,0=tank",
            "impossible",
            "seed message cause cell neighbour options constraints remedies likely_cause",
        ),
        (
            5,
            "check pipes-map.json --against pipes.toml --count wall=9999",
            "violations",
            "width height depth unit checked illegal misfits broken distance verbatim",
        ),
    ] {
        let report = folder.report(code, line);
        assert_eq!(report["status"], json!(status));
        for field in fields.split_whitespace() {
            assert!(report.get(field).is_some(), "{line} lacks {field}");
        }
    }
}
