//! The corners of the format, read as Tiled means them.

use image::RgbaImage;
use serde_json::{Value, json};

use super::support::{MEADOW, csv_layer, map, scratch};
use crate::runner::{Folder, assert_mentions};

const GRASS: &str = "25,25,25,25,25,25";

fn json_map(members: Value) -> String {
    let mut map = json!({
        "width": 1, "height": 1, "tilewidth": 16, "tileheight": 16,
        "layers": [{ "type": "tilelayer", "data": [25] }],
        "tilesets": [{ "firstgid": 1, "source": "meadow.tsx" }],
    });
    map.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    map.to_string()
}

fn property(folder: &Folder, file: &str, name: &str) -> Value {
    let map = folder.json(file);
    map["properties"].as_array().unwrap().iter().find(|p| p["name"] == name).unwrap().clone()
}

#[test]
fn an_infinite_template_keeps_its_tiles_in_place() {
    let folder = scratch();
    folder.write("sample.tmx", map("", MEADOW, &csv_layer("a", "25,25,25,25,11,25")));
    let place_of_water = |x: i32| {
        let chunk = format!(r#"<chunk x="{x}" y="2" width="2" height="1">0,11</chunk>"#);
        folder.write("start.tmx", map(r#"infinite="1""#, MEADOW, &csv_layer("a", &chunk)));
        let said = folder.generate(
            "sample.tmx -n 1 --periodic-input --template start.tmx --weight 11=0 --size 6 -o a.csv",
        );
        let index = folder.text("a.csv").split([',', '\n']).position(|cell| cell == "11").unwrap();
        (index % 6, index / 6, said.contains("negative coordinates"))
    };
    assert_eq!(place_of_water(2), (3, 2, false));
    assert_eq!(place_of_water(-9), (0, 2, true));
}

#[test]
fn a_faulty_tile_set_matters_only_once_it_is_used() {
    let folder = scratch();
    folder.save("wide.png", &RgbaImage::new(5000, 2));
    for (set, fault) in [
        (r#"tilewidth="0" tileheight="0"/>"#, Some("none of the map's tile sets")),
        (r#"source="gone.tsx"/>"#, Some("gone.tsx is missing")),
        (r#"tilewidth="8" tileheight="8"><image source="melody.txt"/></tileset>"#, Some("melody")),
        (r#"tilewidth="5000"><tile id="0"><image source="wide.png"/></tile></tileset>"#, None),
    ] {
        let sets = format!(r#"{MEADOW}<tileset firstgid="99" name="odd" {set}"#);
        folder.write("in.tmx", map("", &sets, &csv_layer("a", GRASS)));
        folder.generate("in.tmx -o a.tmx -o a.png");
        assert_mentions(&folder.text("a.tmx"), &[r#"firstgid="99""#]);
        folder.write("in.tmx", map("", &sets, &csv_layer("a", "99,25,25,25,25,25")));
        match fault {
            Some(fault) => folder.says(1, "generate in.tmx -o a.tmx", &[fault]),
            None => _ = folder.convert("in.tmx", "-o a.tmx -o a.png"),
        }
    }
}

#[test]
fn only_references_to_local_files_are_rebased() {
    let folder = scratch();
    let kept = ["qrc:/a.png", "ext:a.png", ":/a.png", "https://example.com/a.png"];
    let properties =
        kept.map(|value| format!(r#"<property name="{value}" type="file" value="{value}"/>"#));
    std::fs::copy(folder.path("meadow-tiles.png"), folder.path("my tiles.png")).unwrap();
    let root = folder.root().to_string_lossy().replace('\\', "/");
    let head = format!(
        r#"<properties>{}</properties><tileset firstgid="1" tilewidth="16" tileheight="16">
           <image source="file:///{}/my%20tiles.png"/></tileset>"#,
        properties.concat(),
        root.trim_start_matches('/')
    );
    folder.write("in.tmx", map("", &head, &csv_layer("a", GRASS)));
    folder.generate("in.tmx -o out/a.tmj -o out/a.png");
    assert_eq!(folder.json("out/a.tmj")["tilesets"][0]["image"], "../my tiles.png");
    for value in kept {
        assert_eq!(property(&folder, "out/a.tmj", value)["value"], value);
    }
}

#[test]
fn a_class_member_that_names_a_file_is_rebased() {
    let folder = scratch();
    let value = json!({ "track": "melody.txt", "mood": "calm", "inner": { "art": "loose.png" } });
    let music = json!({ "name": "m", "type": "class", "propertytype": "Music", "value": value });
    folder.write("in.tmj", json_map(json!({ "properties": [music] })));
    folder.convert("in.tmj", "-o out/a.tmj");
    assert_eq!(
        property(&folder, "out/a.tmj", "m")["value"],
        json!({ "track": "../melody.txt", "mood": "calm", "inner": { "art": "../loose.png" } })
    );
}

#[test]
fn old_json_keeps_the_types_of_its_properties() {
    let folder = scratch();
    let tileset = json!({
        "firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "meadow-tiles.png",
        "tiles": { "3": { "probability": 0.5 } },
        "tileproperties": { "4": { "cost": 2 } },
        "tilepropertytypes": { "4": { "cost": "float" } },
    });
    let old = json!({
        "tilesets": [tileset],
        "properties": { "tune": "melody.txt", "fog": "#ff112233" },
        "propertytypes": { "tune": "file", "fog": "color" },
    });
    folder.write("old.json", json_map(old));
    folder.convert("old.json", "-o out/a.tmj");
    assert_eq!(property(&folder, "out/a.tmj", "tune")["value"], "../melody.txt");
    assert_eq!(property(&folder, "out/a.tmj", "fog")["type"], "color");
    assert_eq!(
        folder.json("out/a.tmj")["tilesets"][0]["tiles"],
        json!([
            { "id": 3, "probability": 0.5 },
            { "id": 4, "properties": [{ "name": "cost", "type": "float", "value": 2 }] },
        ])
    );
}

#[test]
fn an_instance_of_a_template_gains_no_fields() {
    let folder = scratch();
    let set = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="meadow-tiles.png"/>
        <tile id="0"><objectgroup><object id="1" template="box.tx" x="1" y="2"/></objectgroup></tile></tileset>"#;
    folder.write("in.tmx", map("", set, &csv_layer("a", GRASS)));
    folder.generate("in.tmx -o out/a.tmj");
    assert_eq!(
        folder.json("out/a.tmj")["tilesets"][0]["tiles"][0]["objectgroup"]["objects"][0],
        json!({ "id": 1, "template": "../box.tx", "x": 1, "y": 2 })
    );
}

/// Writes `odd.tmx`: a red tile whose colour key Tiled ignores, on a layer one cell to the right.
pub fn write_shifted_collection(folder: &Folder) {
    folder.save("red.png", &RgbaImage::from_pixel(16, 16, [200, 0, 0, 255].into()));
    let set = r#"<tileset firstgid="1" tilewidth="16" tileheight="16">
        <tile id="0"><image source="red.png" trans="c80000"/></tile></tileset>"#;
    let layer = csv_layer("a", "1,1,1,1,1,1").replace("name", r#"x="1" width="3" height="2" name"#);
    folder.write("odd.tmx", map(r#"orientation="orthogonal""#, set, &layer));
}

#[test]
fn a_layer_is_drawn_at_its_position_and_a_collection_has_no_colour_key() {
    let folder = scratch();
    write_shifted_collection(&folder);
    folder.convert("odd.tmx", "-o a.png");
    let picture = folder.image("a.png");
    assert_eq!([picture[(15, 0)].0, picture[(16, 0)].0], [[0; 4], [200, 0, 0, 255]]);
}

#[test]
fn a_tile_larger_than_its_cell_flips_only_where_it_covers_the_same_cells() {
    let folder = scratch();
    let set = r#"<tileset firstgid="1" tilewidth="32" tileheight="32">
        <tile id="0"><image source="grass.png"/></tile><tile id="1"><image source="big.png"/></tile></tileset>"#;
    folder.save("grass.png", &RgbaImage::from_pixel(16, 16, [0, 200, 0, 255].into()));
    for (width, height, rows, may_mirror) in [
        (32, 16, "1,1,1,1,1, 1,1,1,1,1, 1,2,0,1,1, 1,1,1,1,1", false),
        (16, 32, "1,1,1,1,1, 1,0,1,1,1, 1,2,1,1,1, 1,1,1,1,1", true),
    ] {
        let big = RgbaImage::from_fn(width, height, |x, y| [x as u8, y as u8, 9, 255].into());
        folder.save("big.png", &big);
        let text = map("", set, &csv_layer("a", rows));
        folder.write("in.tmx", text.replace(r#""3" height="2""#, r#""5" height="4""#));
        let job = "in.tmx --symmetry all";
        folder.generate(&format!("{job} --size 30 --border 1 -o a.png -o a.csv"));
        folder.run(&format!("check a.csv --against {job}"));
        assert!(folder.image("a.png").pixels().all(|pixel| pixel[3] == 255));
        let text = folder.text("a.csv");
        let mut used: Vec<u32> = text.split([',', '\n']).flat_map(str::parse).collect();
        used.sort_unstable();
        used.dedup();
        assert_eq!(used, [0, 1, 2, 0x8000_0002][..3 + usize::from(may_mirror)]);
    }
}

#[test]
fn a_grid_of_ours_named_as_a_tiled_map_is_refused_at_its_cells() {
    let folder = scratch();
    folder.write("grid.tmj", r#"{ "width": 2, "cells": [[[ this is never reached"#);
    folder.fails(1, "generate grid.tmj -o a.tmx", &["grid.tmj", "name the file .json"]);
}

#[test]
fn what_a_file_holds_besides_cells_is_bounded() {
    let folder = scratch();
    folder.write("many.tmj", format!(r#"{{ "extra": [{}0] }}"#, "0,".repeat(1 << 21)));
    folder.fails(1, "generate many.tmj -o a.tmx", &["many.tmj", "items besides cells"]);
}

#[test]
fn what_only_tiled_can_draw_goes_from_map_to_map() {
    let folder = scratch();
    folder.write("a.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='32' height='16'/>");
    let svg = "<tileset firstgid='1' tilewidth='16' tileheight='16'><image source='a.svg' width='32' height='16'/></tileset>";
    let layer = csv_layer("A", "1,2,1,2,1,1");
    let blended = layer.replace("<layer", "<layer mode='multiply'");
    for (text, kept, cause) in [
        (map("orientation='oblique' skewx='4'", MEADOW, &layer), "skewx=\"4\"", "oblique"),
        (map("", MEADOW, &blended), "mode=\"multiply\"", "blend mode"),
        (map("", svg, &layer), "a.svg", "a.svg"),
    ] {
        folder.write("new.tmx", text);
        folder.generate("new.tmx -n 1 -o copy.tmx");
        assert!(folder.text("copy.tmx").contains(kept));
        folder.run("check copy.tmx --against new.tmx -n 1");
        folder.says(1, "generate new.tmx -n 1 -o copy.png", &[cause]);
    }
}
