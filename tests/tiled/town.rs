//! A small town with every kind of object, and ways to look at outputs.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::Value;

use super::support::{csv_layer, scratch};
use crate::runner::Folder;

pub const SIDE: usize = 24;
pub const GRASS: u64 = 25;
/// The tiles of a house, which is three cells wide. Each has the property `collides`.
pub const HOUSE: [u64; 6] = [41, 42, 43, 44, 45, 46];
const HOUSES: [(usize, usize); 5] = [(2, 2), (12, 3), (18, 9), (5, 11), (13, 17)];
const TREES: [(usize, usize); 6] = [(8, 2), (20, 3), (2, 8), (11, 12), (3, 18), (20, 19)];

/// The scratch folder with `town.tmx`. Each house has a collision box, and a door whose `lever` is
/// the point on the grass below it. Trees are instances of a template, and there is one spawn point.
pub fn town() -> Folder {
    let (mut props, mut objects) = (vec![0; SIDE * SIDE], String::new());
    for (index, (x, y)) in HOUSES.into_iter().enumerate() {
        for (part, tile) in HOUSE.into_iter().enumerate() {
            props[(y + part / 3) * SIDE + x + part % 3] = tile;
        }
        let (left, top, id) = (16 * x, 16 * y, 10 * index + 10);
        let (door, lever) = (id + 1, id + 2);
        write!(
            objects,
            r#"<object id="{id}" type="wall" x="{left}" y="{top}" width="48" height="32"/>
            <object id="{door}" name="door" x="{}" y="{}"><properties><property name="lever" type="object" value="{lever}"/></properties><polygon points="0,0 6,0 0,9"/></object>
            <object id="{lever}" name="lever" x="{}" y="{}"><point/></object>"#,
            left + 3, top + 18, left + 8, top + 56,
        )
        .unwrap();
    }
    for (index, (x, y)) in TREES.into_iter().enumerate() {
        write!(
            objects,
            r#"<object id="{}" template="tree.tx" x="{}" y="{}"/>"#,
            100 + index,
            16 * x,
            16 * y + 16
        )
        .unwrap();
    }
    let csv = |tiles: &[u64]| Vec::from_iter(tiles.iter().map(u64::to_string)).join(",");
    let solid = r#"<properties><property name="collides" type="bool" value="true"/></properties>"#;
    let solid = HOUSE.map(|tile| format!(r#"<tile id="{}">{solid}</tile>"#, tile - 1)).concat();
    let folder = scratch();
    folder.write(
        "town.tsx",
        format!(r#"<tileset name="town" tilewidth="16" tileheight="16"><image source="meadow-tiles.png"/>{solid}</tileset>"#),
    );
    folder.write(
        "tree.tx",
        r#"<template><tileset firstgid="1" source="town.tsx"/><object type="tree" gid="39" width="16" height="16"/></template>"#,
    );
    folder.write(
        "town.tmx",
        format!(
            r#"<map version="1.8" orientation="orthogonal" width="{SIDE}" height="{SIDE}" tilewidth="16" tileheight="16" nextobjectid="200">
            <properties><property name="start" type="object" value="7"/></properties>
            <tileset firstgid="1" source="town.tsx"/>
            <imagelayer name="Sky" parallaxx="0.5"><image source="loose.png"/></imagelayer>{}{}
            <objectgroup name="Things">{objects}</objectgroup>
            <objectgroup name="Logic"><object id="7" name="spawn" x="152" y="344"><point/></object></objectgroup></map>"#,
            csv_layer("Ground", &csv(&[GRASS; SIDE * SIDE])),
            csv_layer("Props", &csv(&props)),
        ),
    );
    folder
}

/// A folder with the files of `tests/tiled/cases/NAME`.
pub fn case(name: &str) -> Folder {
    let (folder, cases) =
        (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tiled/cases"));
    for entry in fs::read_dir(cases.join(name)).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.root().join(entry.file_name())).unwrap();
    }
    folder
}

/// The layer of a TMJ map or group that has this name.
#[track_caller]
pub fn layer<'a>(map: &'a Value, name: &str) -> &'a Value {
    map["layers"].as_array().unwrap().iter().find(|layer| layer["name"] == name).expect(name)
}

#[track_caller]
pub fn tiles(map: &Value, name: &str) -> Vec<u64> {
    layer(map, name)["data"].as_array().unwrap().iter().map(|tile| tile.as_u64().unwrap()).collect()
}

pub fn objects(map: &Value) -> Vec<&Value> {
    let layers = map["layers"].as_array().unwrap().iter();
    layers.filter_map(|layer| layer["objects"].as_array()).flatten().collect()
}

/// The objects that have this name or class.
pub fn named<'a>(map: &'a Value, name: &str) -> Vec<&'a Value> {
    objects(map).into_iter().filter(|it| it["name"] == name || it["type"] == name).collect()
}

pub fn place(object: &Value) -> [i64; 2] {
    ["x", "y"].map(|key| object[key].as_i64().unwrap())
}

/// The tile of a layer under a point, if that is on the map.
pub fn tile_at(map: &Value, name: &str, [x, y]: [i64; 2]) -> Option<u64> {
    let [width, height] = ["width", "height"].map(|key| map[key].as_i64().unwrap());
    let (x, y) = (x.div_euclid(16), y.div_euclid(16));
    let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
    is_inside.then(|| layer(map, name)["data"][(y * width + x) as usize].as_u64().unwrap())
}

/// Asserts that the collision boxes cover the houses, and nothing else.
#[track_caller]
pub fn assert_boxes_fit(map: &Value) {
    let width = map["width"].as_i64().unwrap();
    let walls = named(map, "wall");
    for (cell, tile) in (0..).zip(tiles(map, "Props")) {
        let point = [cell % width * 16 + 8, cell / width * 16 + 8];
        let covers = |wall: &&&Value| {
            let size = ["width", "height"].map(|key| wall[key].as_i64().unwrap());
            (0..2).all(|axis| (0..size[axis]).contains(&(point[axis] - place(wall)[axis])))
        };
        assert_eq!(walls.iter().filter(covers).count(), usize::from(tile != 0), "at {point:?}");
    }
}
