//! What new and regrown levels hold, and what the project keeps.

use serde_json::json;

use super::*;

fn walls(level: &Value) -> Vec<bool> {
    list(&level["layerInstances"][WALLS]["intGridCsv"]).iter().map(|value| value == 1).collect()
}

/// Asserts that a wall's face shows exactly where floor lies below it, and floor where no wall is.
#[track_caller]
fn assert_tiles_follow_walls(level: &Value) {
    let (walls, width) = (walls(level), level["pxWid"].as_u64().unwrap() as usize / 8);
    let cells = |layer: usize, rule: u64| {
        let tiles = list(&level["layerInstances"][layer]["autoLayerTiles"]).iter();
        Vec::from_iter(
            tiles
                .filter(|tile| tile["d"][0] == rule)
                .map(|tile| tile["d"][1].as_u64().unwrap() as usize),
        )
    };
    let faces =
        (0..walls.len()).filter(|&cell| walls[cell] && walls.get(cell + width) == Some(&false));
    assert_eq!(cells(WALLS, 20), Vec::from_iter(faces));
    assert_eq!(cells(FLOOR, 31), Vec::from_iter((0..walls.len()).filter(|&cell| !walls[cell])));
}

#[test]
fn each_variation_is_one_more_level_and_the_rest_survives() {
    let mut before = sample();
    before["fromTheFuture"] = json!({ "ratio": 7.058823529411768 });
    before["levels"][0]["layerInstances"][WALLS]["unknown"] = json!([1, "two"]);
    let folder = folder_with(&before);
    let mut after = grow(&folder, "--size 32x24 --variations 2");
    let new = after["levels"].as_array_mut().unwrap().split_off(2);
    let listed = after["toc"][0]["instancesData"].as_array_mut().unwrap().split_off(2);
    assert_eq!(std::mem::replace(&mut after["nextUid"], 62.into()), 64);
    assert_eq!(after, before);

    assert_eq!(Vec::from_iter(new.iter().map(|level| &level["worldX"])), [512, 1024]);
    assert_ne!(walls(&new[0]), walls(&new[1]));
    for (level, listed) in new.iter().zip(listed) {
        assert_tiles_follow_walls(level);
        let [player] = entities(level, "Player")[..] else { panic!("not one player") };
        assert_eq!(
            (&listed["iids"]["entityIid"], &listed["worldX"]),
            (&player["iid"], &player["__worldX"])
        );
        for bat in entities(level, "Bat") {
            let (point, [x, y]) = (
                &bat["fieldInstances"][0],
                [0, 1].map(|axis| bat["__grid"][axis].as_u64().unwrap()),
            );
            let x = (x + 2).min(31);
            assert_eq!(point["__value"], json!({ "cx": x, "cy": y }));
            assert_eq!(point["realEditorValues"][0]["params"][0], format!("{x},{y}"));
        }
    }
    folder.run("check out.ldtk --against in.ldtk");
}

#[test]
fn flags_name_values_and_entities_and_references_lead_to_copies() {
    let folder = folder_with(&sample());
    let steering =
        "--border wall --connect not:Walls:wall --count object:Lever=2 --count object:Door=1..";
    let level = &grow(&folder, &format!("--size 28 {steering} -o out.png -o out.csv"))["levels"][2];
    assert!(walls(level)[..28].iter().all(|&is_wall| is_wall));
    assert_eq!(entities(level, "Lever").len(), 2);
    for lever in entities(level, "Lever") {
        let target = &lever["fieldInstances"][0]["__value"];
        assert!(entities(level, "Door").iter().any(|door| door["iid"] == target["entityIid"]));
        assert_eq!(target["levelIid"], level["iid"]);
    }
    folder.run(&format!("check out.ldtk --against in.ldtk {steering}"));
    folder.run("check out.csv --against in.ldtk");

    let (picture, atlas) = (folder.image("out.png"), folder.image("crypt-tiles.png"));
    let face = list(&level["layerInstances"][WALLS]["autoLayerTiles"]).last().unwrap();
    let [x, y] = [0, 1].map(|axis| face["px"][axis].as_u64().unwrap() as u32);
    assert_eq!((picture.dimensions(), picture[(x + 1, y + 1)]), ((224, 224), atlas[(25, 1)]));
}

#[test]
fn the_rules_give_the_tiles_that_a_level_stores() {
    let folder = folder_with(&sample());
    // A table as the template makes a new level with the same cells.
    folder.run("generate in.ldtk --level Hall --regrow 0,0,1x1 --seed 1 -o hall.csv");
    let project = grow(&folder, "--level Hall --template hall.csv --regrow 0,0,1x1");
    assert_eq!(walls(&project["levels"][2]), walls(&project["levels"][0]));
    for (layer, key) in
        [(WALLS, "autoLayerTiles"), (FLOOR, "autoLayerTiles"), (CARPETS, "gridTiles")]
    {
        let [old, new] =
            [0, 2].map(|level| &project["levels"][level]["layerInstances"][layer][key]);
        assert_eq!(new, old);
    }
}

#[test]
fn regrowing_changes_a_part_of_one_level_in_place() {
    let mut before = sample();
    let chest = entities(&before["levels"][1], "Chest")[0]["iid"].clone();
    let lever = list(&before["levels"][0]["layerInstances"][THINGS]["entityInstances"])
        .iter()
        .position(|it| it["__identifier"] == "Lever");
    before["levels"][0]["layerInstances"][THINGS]["entityInstances"][lever.unwrap()]["fieldInstances"]
        [0]["__value"] = json!({ "entityIid": chest, "layerIid": "", "levelIid": before["levels"][1]["iid"], "worldIid": "" });
    let (folder, arguments) =
        (folder_with(&before), "--level Vault --level Hall --regrow 10,1,9x10");
    let after = grow(&folder, arguments);
    let [old, new] = [&before, &after].map(|project| &project["levels"][1]);
    assert_eq!(
        (list(&after["levels"]).len(), &after["levels"][0], &after["toc"]),
        (2, &before["levels"][0], &before["toc"])
    );
    let changed = Vec::from_iter((0..240).filter(|&cell| walls(old)[cell] != walls(new)[cell]));
    assert!(!changed.is_empty() && changed.iter().all(|cell| cell % 20 >= 10));
    assert_tiles_follow_walls(new);
    assert_eq!((&new["iid"], entities(new, "Player")), (&old["iid"], entities(old, "Player")));
    assert!(
        entities(new, "Chest").iter().any(|it| it["iid"] == chest),
        "another level refers to it"
    );
    folder.run(&format!("check out.ldtk --against in.ldtk {arguments}"));
}

#[test]
fn level_files_and_worlds_are_kept_in_another_folder() {
    let (mut project, folder) = (sample(), folder_with(&sample()));
    let mut worlds = Vec::new();
    for (mut level, name) in
        list(&project["levels"].take()).clone().into_iter().zip(["Upper", "Lower"])
    {
        folder.write(&format!("in/{name}.ldtkl"), level.to_string());
        (level["layerInstances"], level["externalRelPath"]) =
            (Value::Null, format!("in/{name}.ldtkl").into());
        worlds.push(json!({
            "identifier": name, "iid": name, "levels": [level], "worldLayout": "LinearVertical",
            "worldGridWidth": 64, "worldGridHeight": 64, "defaultLevelWidth": 64, "defaultLevelHeight": 64,
        }));
    }
    (project["levels"], project["worlds"], project["externalLevels"]) =
        (json!([]), worlds.into(), true.into());
    folder.write("in.ldtk", project.to_string());
    folder.path("away/more.ldtk");
    folder.says(
        0,
        "generate in.ldtk --level Lower --size 20 --seed 1 -o away/more.ldtk",
        &["Generated_1.ldtkl"],
    );
    serde_json::from_str::<ldtk2::Ldtk>(&folder.text("away/more.ldtk")).unwrap();
    let more = folder.json("away/more.ldtk");
    assert_eq!(more["defs"]["tilesets"][0]["relPath"], "../crypt-tiles.png");
    assert_eq!(more["worlds"][1]["levels"][1]["externalRelPath"], "more/Generated_1.ldtkl");
    assert_eq!(more["toc"][0]["instancesData"][2]["iids"]["worldIid"], "Lower");
    assert_eq!(
        folder.text("away/more/Hall.ldtkl").replace("../", ""),
        folder.text("in/Upper.ldtkl")
    );
    serde_json::from_str::<ldtk2::Level>(&folder.text("away/more/Generated_1.ldtkl")).unwrap();
    assert_tiles_follow_walls(&folder.json("away/more/Generated_1.ldtkl"));
    folder.run("check away/more.ldtk --against in.ldtk --level Lower");
}

#[test]
fn a_finer_layer_stays_on_its_cells_also_when_mirrored() {
    let mut project = sample();
    project["defs"]["layers"][CARPETS]["gridSize"] = 4.into();
    for level in project["levels"].as_array_mut().unwrap() {
        let layer = &mut level["layerInstances"][CARPETS];
        let [columns, rows] = ["__cWid", "__cHei"].map(|key| layer[key].as_u64().unwrap());
        (layer["__cWid"], layer["__cHei"]) = ((2 * columns).into(), (2 * rows).into());
        for tile in layer["gridTiles"].as_array_mut().unwrap() {
            let cell = tile["d"][0].as_u64().unwrap();
            tile["d"][0] = (cell / columns * 4 * columns + cell % columns * 2 + 1).into();
        }
    }
    let level = &grow(&folder_with(&project), "--size 40 --symmetry mirror")["levels"][2];
    let (layer, mut flips) = (&level["layerInstances"][CARPETS], BTreeSet::new());
    assert_eq!(layer["__cWid"], 80);
    for tile in list(&layer["gridTiles"]) {
        let [x, y, flip] =
            [&tile["px"][0], &tile["px"][1], &tile["f"]].map(|it| it.as_u64().unwrap() as usize);
        assert_eq!((x % 8, y % 8, walls(level)[y / 8 * 40 + x / 8]), (4 - 4 * flip, 0, false));
        flips.insert(flip);
    }
    assert_eq!(flips.len(), 2);
}

#[test]
fn the_projects_limits_on_entities_hold() {
    let mut project = sample();
    project["defs"]["entities"][0]["limitScope"] = "PerWorld".into();
    project["defs"]["entities"][1]["maxCount"] = 2.into();
    let folder = folder_with(&project);
    let level = &grow(&folder, "--size 40")["levels"][2];
    assert_eq!([entities(level, "Player").len(), entities(level, "Chest").len()], [0, 2]);
    assert_eq!(
        entities(&grow(&folder, "--size 24 --count object:Player=1")["levels"][2], "Player").len(),
        1
    );
}
