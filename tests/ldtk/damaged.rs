//! Projects that cannot be used.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;
use wavetile::{Assets, Job};

use super::*;

#[test]
fn a_refusal_names_the_cause() {
    for (pointer, value, phrase) in [
        ("/jsonVersion", json!("1.6.0"), "newer wavetile"),
        ("/jsonVersion", json!("0.9.3"), "open it in LDtk 1.5"),
        ("/levels", json!([]), "no level"),
        ("/levels/1/layerInstances/1/intGridCsv", json!([1]), "\"Vault\" is damaged"),
        ("/levels/0/layerInstances/2/__cWid", json!(65535), "--level"),
        ("/defs/layers/2/gridSize", json!(251), "--layer"),
        ("/defs/layers/1/autoRuleGroups/0/rules/0/size", json!(5), "rule 20"),
    ] {
        let mut project = sample();
        project["levels"][0]["layerInstances"][CARPETS]["__cHei"] = 100.into();
        *project.pointer_mut(pointer).unwrap() = value;
        folder_with(&project).fails(1, "generate in.ldtk -o out.ldtk", &["in.ldtk", phrase]);
    }
    let folder = folder_with(&sample());
    folder.fails(1, "generate in.ldtk --level hall -o out.ldtk", &["\"Hall\", \"Vault\""]);
    folder.fails(1, "generate in.ldtk --size 4000 -o out.ldtk", &["over the limit"]);
    folder.fails(2, "generate in.ldtk --symmetry all -o out.ldtk", &["cannot turn"]);
    folder.write("cut.ldtk", &PROJECT[..999]);
    folder.fails(1, "generate cut.ldtk -o out.ldtk", &["cut.ldtk", "line 1"]);
}

/// The JSON pointers to all that a value holds. Of a long array they take only the first items.
fn pointers(value: &Value, prefix: &str) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().take(5).enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        Value::Object(members) => members.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    };
    let below = inner.into_iter().flat_map(|(key, it)| pointers(it, &format!("{prefix}/{key}")));
    below.chain([prefix.to_owned()]).collect()
}

#[test]
fn a_mutated_project_is_refused_or_gives_a_level_that_reads_back() {
    let mut small = sample();
    small["levels"].as_array_mut().unwrap().remove(0);
    for (layer, key) in [(WALLS, "autoLayerTiles"), (FLOOR, "autoLayerTiles")] {
        small["levels"][0]["layerInstances"][layer][key].as_array_mut().unwrap().truncate(1);
    }
    let places = pointers(&small, "");
    let tokens = json!([
        0,
        1,
        3,
        -1,
        300,
        65535,
        2147483647,
        -2147483648,
        1e99,
        0.5,
        true,
        null,
        "",
        "Stamp",
        "Tiles",
        [],
        {},
        [[]]
    ]);
    let config = ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(edits in prop::collection::vec((any::<Index>(), select(list(&tokens).clone())), 1..6))| {
        let mut project = small.clone();
        for (at, token) in edits {
            project.pointer_mut(at.get::<String>(&places)).into_iter().for_each(|old| *old = token.clone());
        }
        let assets = Assets::memory([("in.ldtk", project.to_string().as_bytes()), ("crypt-tiles.png", ATLAS)]);
        let mut job = Job::new();
        job.update(r#"{ "samples": ["in.ldtk"], "n": 1, "size": "5x4" }"#).unwrap();
        if let Ok(result) = job.prepare(&assets).and_then(|prepared| prepared.generate(1)) {
            let _ = (result.pixels(), result.objects());
            for (path, bytes) in result.encode("out.ldtk").unwrap_or_default().into_iter().take(1) {
                let verdict = job.check(&assets.clone().with(&path, bytes), &path);
                prop_assert!(project["externalLevels"] == true || verdict.as_ref().is_ok_and(|it| it.is_legal()), "{:?}", verdict.err());
            }
        }
    });
}
