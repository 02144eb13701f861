//! Objects go with their tiles, and steer.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use wavetile::{Assets, Job};

use super::town::*;
use crate::runner::{Folder, assert_mentions};

fn grow(folder: &Folder, arguments: &str) -> Value {
    folder.generate(&format!("town.tmx {arguments} -o out/a.tmj -o out/a.tmx"));
    folder.json("out/a.tmj")
}

#[test]
fn objects_keep_their_tiles_shapes_templates_and_references() {
    let folder = town();
    let map = grow(&folder, "--size 48");
    assert_boxes_fit(&map);
    let ids =
        BTreeSet::from_iter(objects(&map).iter().map(|object| object["id"].as_u64().unwrap()));
    assert_eq!(ids.len(), objects(&map).len());
    assert!(ids.last() < map["nextobjectid"].as_u64().as_ref());

    let (doors, levers) = (named(&map, "door"), named(&map, "lever"));
    assert!(doors.len() >= 10, "{} doors", doors.len());
    for door in doors {
        assert_eq!(tile_at(&map, "Props", place(door)), Some(HOUSE[3]));
        assert_eq!(door["polygon"][2], json!({ "x": 0, "y": 9 }));
        let distance = |to: &Value| {
            (0..2).map(|axis| (place(to)[axis] - place(door)[axis]).pow(2)).sum::<i64>()
        };
        let target =
            levers.iter().find(|lever| lever["id"] == door["properties"][0]["value"]).unwrap();
        assert_eq!(Some(distance(target)), levers.iter().map(|lever| distance(lever)).min());
    }
    let tree = objects(&map).into_iter().find(|object| object["template"] == "../tree.tx").unwrap();
    assert!(tree["width"].is_null());

    let [spawn] = named(&map, "spawn")[..] else { panic!("not one spawn point") };
    assert_eq!(
        (&map["properties"][0]["value"], tile_at(&map, "Props", place(spawn))),
        (&spawn["id"], Some(0))
    );
    assert_eq!(layer(&map, "Sky")["image"], "../loose.png");
    folder.generate("town.tmx --size 48 -o out/a.csv");
    for output in ["a.tmx", "a.tmj", "a.csv"] {
        folder.exits(0, &format!("check out/{output} --against town.tmx"));
    }
}

#[test]
fn a_json_sample_and_template_give_the_same_objects() {
    let folder = town();
    let from_xml = grow(&folder, "--size 30");
    let tree = json!({ "type": "tree", "gid": 39, "width": 16, "height": 16 });
    let tileset = json!({ "firstgid": 1, "source": "town.tsx" });
    folder.write(
        "tree.tx",
        json!({ "type": "template", "tileset": tileset, "object": tree }).to_string(),
    );
    folder.convert("town.tmx", "-o town.tmj");
    folder.generate("town.tmj --size 30 -o out/b.tmj");
    assert_eq!(objects(&folder.json("out/b.tmj")), objects(&from_xml));
}

#[test]
fn shapes_turn_and_mirror_with_their_tiles() {
    let folder = town();
    let map = grow(&folder, "--size 48 --symmetry all");
    assert_boxes_fit(&map);
    assert!(named(&map, "wall").iter().any(|wall| wall["height"] == 48));
    assert_eq!(named(&map, "spawn").len(), 1);
    let mut poses = BTreeSet::new();
    for door in named(&map, "door") {
        let tile = tile_at(&map, "Props", place(door)).unwrap();
        assert_eq!(tile & 0xff, HOUSE[3]);
        // The diagonal flag applies first.
        let [x, y] = if tile >> 29 & 1 == 1 { [9, 0] } else { [0, 9] };
        let sign = |bit: u64| 1 - 2 * (tile >> bit & 1) as i64;
        assert_eq!(door["polygon"][2], json!({ "x": x * sign(31), "y": y * sign(30) }));
        poses.insert(tile);
    }
    assert!(poses.len() > 2, "{poses:?}");
    folder.exits(0, "check out/a.tmx --against town.tmx --symmetry all");
}

#[test]
fn chunks_share_out_the_objects_of_one_world() {
    let folder = town();
    let listed = |size: &str, x: i64| {
        let map = grow(&folder, &format!("--size {size} --chunk {x},0 -n 2 --likeness 0"));
        let describe = |it: &Value| {
            (
                place(it)[0] + x * 16 * 16,
                place(it)[1],
                it["name"].to_string(),
                it["type"].to_string(),
            )
        };
        assert_eq!(named(&map, "spawn").len(), usize::from(x == 0));
        Vec::from_iter(layer(&map, "Things")["objects"].as_array().unwrap().iter().map(describe))
    };
    let (mut whole, mut pieces) =
        (listed("48x32", 0), [0, 1, 2].map(|x| listed("16x32", x)).concat());
    whole.sort();
    pieces.sort();
    assert!(whole.len() > 10);
    assert_eq!(whole, pieces);
}

#[test]
fn a_large_box_follows_the_outline_of_what_it_covers() {
    let folder = town();
    let inside = |cell: usize| (4..16).contains(&(cell % SIDE)) && (5..16).contains(&(cell / SIDE));
    let ground = Vec::from_iter((0..SIDE * SIDE).map(|cell| if inside(cell) { "1" } else { "25" }))
        .join(",");
    folder.write("town.tmx", format!(
        r#"<map width="{SIDE}" height="{SIDE}" tilewidth="16" tileheight="16"><tileset firstgid="1" source="town.tsx"/>
        <layer name="Props"><data encoding="csv">{}</data></layer>
        <layer name="Ground"><data encoding="csv">{ground}</data></layer>
        <objectgroup name="Walls"><object type="wall" x="64" y="80" width="192" height="176"/></objectgroup></map>"#,
        ground.replace("25", "0"),
    ));
    let map = grow(&folder, "--size 40 -n 2 --likeness 0 --pin 20,20=Ground:1");
    assert!(named(&map, "wall").iter().any(|wall| wall["width"] != 192));
    assert_boxes_fit(&map);
}

#[test]
fn flags_name_objects_properties_and_their_opposites() {
    let folder = town();
    let steering = "--count object:wall=4 --pin 3,4=object:spawn --connect not:property:collides";
    let map = grow(&folder, &format!("--size 30 {steering} --border not:object:wall"));
    assert_eq!(named(&map, "wall").len(), 4);
    assert_eq!(Vec::from_iter(named(&map, "spawn").into_iter().map(place)), [[56, 72]]);
    assert_eq!(tiles(&map, "Props").iter().filter(|&&tile| tile != 0).count(), 4 * HOUSE.len());
    folder.exits(0, &format!("check out/a.tmx --against town.tmx {steering}"));
    folder.exits(5, "check out/a.tmx --against town.tmx --count object:wall=5");

    assert_eq!(named(&grow(&folder, "--size 30 --count object:spawn=3"), "spawn").len(), 3);
    let far = "--connect not:property:collides --count object:lever=1 --path object:spawn object:lever 20..";
    assert_eq!(named(&grow(&folder, &format!("--size 30 {far}")), "spawn").len(), 1);
    folder.says(1, "generate town.tmx --pin 1,1=object:cow -o a.tmx", &["\"cow\"", "lever"]);
    folder.says(1, "generate town.tmx --connect property:wet -o a.tmx", &["\"wet\""]);
    folder.says(1, "generate town.tmx --group a=not:a --connect a -o a.tmx", &["inside itself"]);
}

#[test]
fn a_layer_named_like_a_selector_keeps_its_meaning() {
    let folder = town();
    folder.write("town.tmx", folder.text("town.tmx").replace("\"Props\"", "\"not\""));
    assert_eq!(tiles(&grow(&folder, "--size 20 --pin 5,5=not:41"), "not")[5 * 20 + 5], 41);
}

#[test]
fn layer_leaves_out_object_and_image_layers() {
    let map = grow(&town(), "--size 20 --layer Ground --layer Logic");
    assert_eq!(
        Vec::from_iter(map["layers"].as_array().unwrap().iter().map(|it| &it["name"])),
        ["Ground", "Logic"]
    );
}

#[test]
fn tile_objects_are_grown_and_drawn() {
    let folder = case("objects");
    folder.generate("objects.tmx --size 56 -o out.tmj -o out.png");
    folder.convert("objects.tmx", "-o sample.tmj");
    let (map, picture, atlas) =
        (folder.json("out.tmj"), folder.image("out.png"), folder.image("tiles.png"));
    let density =
        objects(&map).len() as f64 / 4.0 / objects(&folder.json("sample.tmj")).len() as f64;
    // The trees follow the share of grass, which varies from seed to seed.
    assert!((0.6..1.7).contains(&density), "{density}");
    for [x, y] in objects(&map).into_iter().map(place) {
        assert_eq!(picture[(x as u32 + 4, y as u32 - 4)], atlas[(28, 4)]);
    }
}

#[test]
fn a_collision_tile_mirrors_with_its_slope() {
    let folder = case("slopes");
    folder.generate("sample.tmx --symmetry mirror -o out.tmj");
    let map = folder.json("out.tmj");
    let stacks = BTreeSet::from_iter(tiles(&map, "Art").into_iter().zip(tiles(&map, "Collision")));
    assert_eq!(stacks, BTreeSet::from([(1, 0), (2, 3), (2 | 1 << 31, 3 | 1 << 31)]));
}

#[test]
fn gaps_between_examples_can_be_ignored() {
    let folder = case("scraps");
    assert_mentions(&folder.generate("scraps.tmx -o out.tmj"), &["--ignore 0"]);
    folder.generate("scraps.tmx --ignore 0 -o out.tmj");
    assert!(!tiles(&folder.json("out.tmj"), "Ground").contains(&0));
}

#[test]
fn a_result_lists_its_objects_and_keeps_its_spawn_through_edits() {
    let folder = town();
    let mut job = Job::new();
    job.update(&json!({ "samples": [folder.path("town.tmx")], "size": "32x32" }).to_string())
        .unwrap();
    let mut result = job.prepare(&Assets::disk()).unwrap().generate(1).unwrap();
    let find = |text: String, name: &str| {
        let all: Vec<Value> = serde_json::from_str(&text).unwrap();
        Vec::from_iter(all.into_iter().filter(|it| it["name"] == name || it["type"] == name))
    };
    let (spawn, tree) = (find(result.objects(), "spawn"), find(result.objects(), "tree").remove(0));
    assert_eq!(
        (&tree["layer"], &tree["gid"], &tree["width"]),
        (&json!("Things"), &json!(39), &json!(16))
    );
    result.edit(0..32, 0..8, 5, &[]).unwrap();
    assert_eq!(
        Vec::from_iter(find(result.objects(), "spawn").iter().map(place)),
        [place(&spawn[0])]
    );
    result.edit(0..12, 0..12, 6, &["5,5=object:spawn"]).unwrap();
    assert_eq!(Vec::from_iter(find(result.objects(), "spawn").iter().map(place)), [[88, 88]]);
}
