//! Writing a layered map in every format, and reading it back.

use std::collections::BTreeSet;

use dot_vox::SceneNode;

use super::{Folder, cells};

const SET: &str = r##"{ "tiles": [
  { "id": "land", "levels": [0], "color": "#00ff00", "rotate": true,
    "sockets": { "N": "a", "E": "a", "S": "a", "W": "a", "U": ["air", "land"] } },
  { "id": "=sea, deep", "levels": [0], "color": "#0000ff",
    "sockets": { "N": "a", "E": "a", "S": "a", "W": "a", "U": "air" } },
  { "id": "air", "levels": [1], "air": true,
    "sockets": { "N": "a", "E": "a", "S": "a", "W": "a", "D": "air" } },
  { "id": "tree", "levels": [1], "color": "#804000",
    "sockets": { "N": "a", "E": "a", "S": "a", "W": "a", "D": "land" } } ] }"##;

fn grid(folder: &Folder, name: &str) -> Vec<Vec<Vec<String>>> {
    let document: serde_json::Value = serde_json::from_str(&folder.text(name)).unwrap();
    serde_json::from_value(document["cells"].clone()).unwrap()
}

#[test]
fn every_map_format_reads_back_as_a_template_and_passes_the_check() {
    let folder = Folder::with("set.json", SET);
    folder.run("tiles set.json --size 7x5 --seed 1 -o a.json -o a.csv -o a.txt -o a.tmx -o a.tmj");
    let first = grid(&folder, "a.json");
    assert_eq!((first.len(), first[0].len(), first[0][0].len()), (2, 5, 7));
    for format in ["json", "csv", "txt", "tmx", "tmj"] {
        folder.run(&format!("check a.{format} --against set.json"));
        // A Tiled map's air is empty, and so free.
        folder.run(&format!(
            "tiles set.json --template a.{format} --weight tree=0 --seed 2 -o b.json"
        ));
        assert_eq!(grid(&folder, "b.json"), first, "{format}");
    }
}

#[test]
fn a_masked_tiled_map_passes_the_check() {
    let folder = Folder::with("set.json", SET);
    folder.write("mask.txt", " ### \n#####\n ### \n");
    folder.run("tiles set.json --mask mask.txt --seed 1 -o a.tmx");
    folder.run("check a.tmx --against set.json --mask mask.txt");
}

#[test]
fn a_template_has_free_cells_and_warns_of_unknown_names() {
    let folder = super::pipes::folder();
    folder.write("plan.csv", "bend 2,x,x\nx,x,x\nx,x,wal\n");
    let run = folder.run("tiles pipes.toml --template plan.csv --free x --seed 1 -o out.csv");
    assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
    assert!(run.stderr.contains("\"wal\" is not a tile of the set; did you mean \"wall\"?"));
    let out = folder.text("out.csv");
    assert_eq!(cells(&out)[0][0], "bend 2");
    assert!(!cells(&out).concat().contains(&"x"));
    folder.refuse("tiles pipes.toml -o out.csv --pin 0,0=bned", &["did you mean \"bend\"?"]);
}

#[test]
fn a_map_wider_than_one_voxel_model_becomes_a_scene() {
    let folder = Folder::with("set.json", SET);
    folder.run("tiles set.json --size 301x3 --seed 1 -o a.json -o a.vox");
    let file = dot_vox::load_bytes(&std::fs::read(folder.path("a.vox")).unwrap()).unwrap();
    assert_eq!(file.models.len(), 2);
    let mut found = BTreeSet::new();
    for node in &file.scenes {
        let SceneNode::Transform { frames, child, .. } = node else {
            continue;
        };
        let SceneNode::Shape { models, .. } = &file.scenes[*child as usize] else {
            continue;
        };
        let (model, middle) =
            (&file.models[models[0].model_id as usize], frames[0].position().unwrap());
        let place = |middle: i32, side: u32, at: u8| middle - side as i32 / 2 + i32::from(at);
        for voxel in &model.voxels {
            let color = file.palette[usize::from(voxel.i)];
            let x = place(middle.x, model.size.x, voxel.x) + 150;
            let y = 1 - place(middle.y, model.size.y, voxel.y);
            found.insert((
                x,
                y,
                place(middle.z, model.size.z, voxel.z),
                [color.r, color.g, color.b],
            ));
        }
    }
    let mut expected = BTreeSet::new();
    for (z, level) in (0..).zip(grid(&folder, "a.json")) {
        for (y, row) in (0..).zip(level) {
            for (x, name) in (0..).zip(row).filter(|(_, name)| name != "air") {
                let color = match name.as_str() {
                    "tree" => [128, 64, 0],
                    "=sea, deep" => [0, 0, 255],
                    _ => [0, 255, 0],
                };
                expected.insert((x, y, z, color));
            }
        }
    }
    assert_eq!(found, expected);
}

#[test]
fn levels_wrap() {
    let tile = |id: &str, above: &str| {
        format!(
            "[[tiles]]\nid = '{id}'\nsockets = {{ N = 'a', E = 'a', S = 'a', W = 'a', D = '{id}', U = '{above}' }}\n"
        )
    };
    let folder = Folder::with("set.toml", &(tile("odd", "even") + &tile("even", "odd")));
    folder.run("tiles set.toml -o a.csv --size 2x2x4 --periodic=xyz");
    assert_eq!(folder.attempt("tiles set.toml -o a.csv --size 2x2x3 --periodic=z").code, 3);
}

#[test]
fn a_flat_template_may_have_blank_rows_or_a_glyph_for_its_free_cells() {
    let folder = super::pipes::folder();
    folder.write("plan.csv", "bend 3;bend 2\r\n\r\nbend 0;?\r\n");
    folder.write("plan.txt", "┌┐\n└.\n");
    for plan in ["plan.csv", "plan.txt --free ."] {
        let run = folder.run(&format!(
            "tiles pipes.toml -o - --weight tee=0 --weight crossing=0 --template {plan}"
        ));
        assert_eq!(run.text(), "┌┐\n└┘\n");
    }
}

#[test]
fn a_text_map_of_a_thousand_tiles_reads_back() {
    let tile = |number| {
        let east = number + 1;
        format!("[[tiles]]\nid = '{number}'\nsockets = {{ W = '{number}', E = '{east}' }}\n")
    };
    let folder = Folder::with("set.toml", String::from_iter((0..1000).map(tile)));
    folder.run("tiles set.toml -o a.txt --size 1000x1 --pin 0,0=0");
    folder.run("check a.txt --against set.toml");
}

#[test]
fn a_text_map_with_two_kinds_of_air_points_to_csv() {
    let air = |id| format!("[[tiles]]\nid = '{id}'\nair = true\n");
    let folder = Folder::with("set.toml", &(air("sky") + &air("cave")));
    folder.run("tiles set.toml -o a.txt --size 1");
    folder.refuse("check a.txt --against set.toml", &["\"sky\" or \"cave\"", ".csv or .json"]);
}

#[test]
fn levels_are_read_whatever_ends_the_lines() {
    let folder = Folder::with("set.json", SET);
    folder.run("tiles set.json --size 3 --seed 1 -o a.csv");
    for end in ["\r\n", "\r"] {
        folder.write("b.csv", folder.text("a.csv").replace('\n', end));
        folder.run("check b.csv --against set.json");
    }
}

#[test]
fn the_deepest_tiled_map_reads_back() {
    let folder = Folder::with("set.toml", "[[tiles]]\nid = 'a'\nsockets = { U = 'a', D = 'a' }");
    folder.run("tiles set.toml -o a.tmx --size 1x1x1024");
    folder.run("check a.tmx --against set.toml");
}

#[test]
fn levels_that_a_spreadsheet_ran_together_draw_a_warning() {
    let folder = Folder::with("set.json", SET);
    folder.write("plan.csv", "land,land\n,\ntree,air\n");
    let run = folder.attempt("tiles set.json --template plan.csv -o a.csv");
    assert!(run.stderr.contains("make them blank lines"), "{}", run.stderr);
}
