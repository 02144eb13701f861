//! What an output keeps of its sample, and that it reads back.

use serde_json::json;

use super::support::{MEADOW, csv_layer, map, scratch};
use crate::runner::assert_mentions;

#[test]
fn every_format_passes_check_from_another_scratch() {
    let folder = scratch();
    let outputs = ["out/a.tmx", "out/a.tmj", "out/a.csv", "out/a.json"];
    for learning in ["", "--symmetry all", "--layer Ground"] {
        folder.generate(&format!("meadow.tmx {learning} --size 30x20 -o {}", outputs.join(" -o ")));
        for output in outputs {
            folder.exits(0, &format!("check {output} --against meadow.tmx {learning}"));
        }
    }
    assert_mentions(&folder.text("out/a.tmx"), &[r#"source="../meadow.tsx""#]);
    folder.write("bad.tmx", map("", MEADOW, &csv_layer("Ground", "25,11,25,11,25,11")));
    folder.exits(5, "check bad.tmx --against meadow.tmx");
}

#[test]
fn properties_animations_and_wang_sets_survive_both_syntaxes() {
    let folder = scratch();
    folder.convert("rich.tmx", "-o out/direct.tmx -o out/direct.tmj");
    folder.convert("out/direct.tmj", "-o out/back.tmx");
    folder.convert("out/back.tmx", "-o out/back.tmj");
    let map = folder.json("out/direct.tmj");
    assert_eq!(folder.json("out/back.tmj"), map);
    assert!(!folder.text("out/direct.tmx").contains("rich.lua"));

    let values: Vec<_> =
        (map["properties"].as_array().unwrap().iter()).map(|property| &property["value"]).collect();
    assert_eq!(
        json!(values[..5]),
        json!(["../dungeon.txt", "Two <lines> &\na \"quote\"", 3, true, { "speed": 1.5 }])
    );
    assert_eq!(map["layers"][0]["properties"][0]["value"], -0.5);
    assert_eq!(map["layers"][1]["layers"][0]["name"], "Walls & \"doors\"");
    assert_eq!(map["layers"][1]["layers"][1]["visible"], false);
    let cut = &map["tilesets"][1];
    assert_eq!(
        (&cut["image"], &cut["transparentcolor"]),
        (&json!("../castle-mockup.png"), &json!("#1c1a2b"))
    );
    assert_eq!(
        cut["tiles"][0]["objectgroup"]["objects"][0]["polygon"][1],
        json!({ "x": 4, "y": 0.5 })
    );
    assert_eq!(cut["tiles"][1]["animation"][1], json!({ "tileid": 10, "duration": 250 }));
    assert_eq!(cut["wangsets"][0]["wangtiles"][0]["wangid"], json!([1, 0, 0, 0, 1, 0, 0, 0]));
    assert_eq!(map["tilesets"][2]["tiles"][0]["image"], "../loose.png");
}

#[test]
fn mirrored_patterns_join_the_drawn_ones_by_flip_flags() {
    let folder = scratch();
    folder.generate("meadow.tmx --symmetry mirror --size 60 -o out.tmj");
    let layers = &folder.json("out.tmj")["layers"];
    let has = |layer: usize, number: u32| {
        layers[layer]["data"].as_array().unwrap().contains(&json!(number))
    };
    let (grass, pine, mirrored) = (25, 39, 0x8000_0000);
    assert!(has(1, pine) && has(1, pine | mirrored));
    assert!(has(0, grass) && !has(0, grass | mirrored));
}

#[test]
fn isometric_maps_are_learned_but_not_flipped() {
    let folder = scratch();
    folder.write("iso.tmx", folder.text("meadow.tmx").replace("orthogonal", "isometric"));
    folder.generate("iso.tmx --size 12 -o out.tmj -o out.png");
    assert_eq!(folder.json("out.tmj")["orientation"], "isometric");
    assert_eq!(folder.image("out.png").dimensions(), (192, 192));
    assert_mentions(
        &folder.exits(2, "generate iso.tmx --symmetry 2 -o x.tmx").stderr,
        &["isometric"],
    );
}

#[cfg(unix)]
#[test]
fn references_resolve_through_a_linked_scratch() {
    let folder = scratch();
    std::fs::create_dir(folder.path("out/deep")).unwrap();
    std::os::unix::fs::symlink(folder.path("out/deep"), folder.path("link")).unwrap();
    folder.convert("rich.tmx", "-o link/a.tmx");
    assert_eq!(folder.cells("link/a.tmx"), folder.cells("rich.tmx"));
    assert_eq!(folder.cells("out/deep/a.tmx"), folder.cells("rich.tmx"));
}

#[test]
fn a_map_too_large_to_write_is_refused_before_solving() {
    let message =
        scratch().exits(1, "generate meadow.tmx --size 30000 --timeout 1 -o a.tmx").stderr;
    assert_mentions(&message, &["a.tmx", "over the limit"]);
}

#[test]
fn the_atlas_of_the_sample_is_never_overwritten() {
    let message = scratch().exits(1, "generate meadow.tmx -o meadow-tiles.png").stderr;
    assert_mentions(&message, &["also an input"]);
}

#[test]
fn a_map_records_its_seed_and_settings_once() {
    let folder = scratch();
    folder.generate("meadow.tmx -o first.tmx --size 12");
    folder.run("generate first.tmx -n 1 -o second.tmj --size 9 --seed 18446744073709551615");
    let map = folder.json("second.tmj");
    let recorded = |name: &str| -> Vec<&str> {
        let named = map["properties"].as_array().unwrap().iter().filter(|p| p["name"] == name);
        named.map(|property| property["value"].as_str().unwrap()).collect()
    };
    assert_eq!(recorded("wavetile.seed"), ["18446744073709551615"]);
    assert_mentions(&recorded("wavetile.settings").concat(), &["-n 1x1", "--size 9x9"]);
}
