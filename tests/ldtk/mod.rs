//! LDtk projects, through the binary. The crate `ldtk2` is the independent reader.

mod damaged;
mod levels;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::runner::Folder;

const PROJECT: &str = include_str!("../../samples/ldtk/crypt.ldtk");
const ATLAS: &[u8] = include_bytes!("../../samples/ldtk/crypt-tiles.png");
/// The indices of the sample's layers.
const THINGS: usize = 0;
const WALLS: usize = 1;
const CARPETS: usize = 2;
const FLOOR: usize = 3;

fn sample() -> Value {
    serde_json::from_str(PROJECT).unwrap()
}

/// A folder with this project as `in.ldtk`.
fn folder_with(project: &Value) -> Folder {
    let folder = Folder::with("in.ldtk", project.to_string());
    folder.write("crypt-tiles.png", ATLAS);
    folder
}

fn list(value: &Value) -> &Vec<Value> {
    value.as_array().unwrap()
}

fn entities<'a>(level: &'a Value, name: &str) -> Vec<&'a Value> {
    let all = list(&level["layerInstances"][THINGS]["entityInstances"]).iter();
    all.filter(|entity| entity["__identifier"] == name).collect()
}

/// Generates `out.ldtk`, has the other crate read it, and checks that its ids are unique.
#[track_caller]
fn grow(folder: &Folder, arguments: &str) -> Value {
    folder.run(&format!("generate in.ldtk {arguments} --seed 1 -o out.ldtk"));
    serde_json::from_str::<ldtk2::Ldtk>(&folder.text("out.ldtk")).unwrap();
    let project = folder.json("out.ldtk");
    let (compact, mut seen) = (project.to_string(), BTreeSet::new());
    for rest in compact.split(r#""iid":"#).skip(1) {
        assert!(seen.insert(rest.split('"').nth(1)), "{rest:.40} occurs twice");
    }
    project
}
