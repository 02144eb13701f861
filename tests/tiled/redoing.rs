//! `--regrow`, `--template` and `--only-layer` change only what was asked.

use serde_json::{Value, json};

use super::town::*;
use crate::runner::Folder;

/// A map as TMJ, with nothing changed.
fn as_json(folder: &Folder, map: &str) -> Value {
    folder.convert(map, "-o same.tmj");
    folder.json("same.tmj")
}

#[test]
fn regrowing_keeps_the_objects_around_the_region_and_the_spawn_in_it() {
    let folder = town();
    let before = as_json(&folder, "town.tmx");
    let arguments = "town.tmx --regrow 0,10,17x14";
    folder.generate(&format!("{arguments} -o out.tmj -o out.tmx"));
    let after = folder.json("out.tmj");
    assert_ne!(tiles(&after, "Props"), tiles(&before, "Props"));
    assert_boxes_fit(&after);
    for object in objects(&before).into_iter().filter(|it| place(it)[1] < 160 || place(it)[0] > 272)
    {
        assert!(objects(&after).contains(&object), "{object} is lost");
    }
    let is_new = |it: &&Value| objects(&before).iter().all(|old| old["id"] != it["id"]);
    let new = Vec::from_iter(objects(&after).into_iter().filter(is_new));
    assert!(
        !new.is_empty()
            && new.iter().all(|it| it["id"].as_u64() >= Some(200) && place(it)[1] >= 160)
    );
    let [spawn] = named(&after, "spawn")[..] else { panic!("not one spawn point") };
    assert_eq!((&spawn["id"], tile_at(&after, "Props", place(spawn))), (&json!(7), Some(0)));
    assert_eq!(layer(&after, "Sky"), layer(&before, "Sky"));
    folder.exits(0, &format!("check out.tmx --against {arguments}"));
}

#[test]
fn an_object_that_the_map_refers_to_is_not_regrown_away() {
    let folder = town();
    folder.write("town.tmx", folder.text("town.tmx").replace(r#"value="7""#, r#"value="104""#));
    folder.generate("town.tmx --regrow 0,10,17x14 -o out.tmj");
    assert!(objects(&folder.json("out.tmj")).iter().any(|object| object["id"] == 104));
}

#[test]
fn layers_that_are_not_learned_stay_as_they_are() {
    let folder = town();
    let before = as_json(&folder, "town.tmx");
    folder.generate("town.tmx --layer Ground --regrow 0,0,9x9 -o out.tmj");
    assert_eq!(folder.json("out.tmj")["layers"], before["layers"]);
}

#[test]
fn an_extended_template_takes_its_own_objects_and_tile_numbers_along() {
    let folder = town();
    folder.write("level.tmx", r#"<map width="2" height="2" tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="meadow.tsx"/><tileset firstgid="101" source="town.tsx"/>
        <layer name="Notes"><data encoding="csv">3,0,0,0</data></layer>
        <layer name="Ground"><data encoding="csv">125,125,125,0</data></layer>
        <objectgroup name="Mine"><object id="3" name="cow" x="5" y="6"/><object id="4" name="spawn" x="20" y="20"/></objectgroup></map>"#);
    let arguments = "town.tmx --template level.tmx --template-at 10,4";
    folder.generate(&format!("{arguments} --size 30 -o out.tmj"));
    let map = folder.json("out.tmj");
    assert!(tiles(&map, "Ground").iter().all(|&tile| tile == GRASS + 100));
    assert_eq!(tile_at(&map, "Notes", [160, 64]), Some(3));
    let found = |name| {
        Vec::from_iter(named(&map, name).iter().map(|it| (it["id"].as_u64().unwrap(), place(it))))
    };
    assert_eq!((found("cow"), found("spawn")), (vec![(3, [165, 70])], vec![(4, [180, 84])]));
    assert_boxes_fit(&map);
    folder.exits(0, &format!("check out.tmj --against {arguments}"));
}

#[test]
fn a_template_keeps_its_properties_and_not_the_samples() {
    let folder = case("properties");
    folder.generate("sample.tmx --template level.tmx -o out.tmj");
    let map = folder.json("out.tmj");
    let ground = layer(&map, "Ground");
    assert_eq!(
        (&map["properties"][0]["value"], &map["backgroundcolor"]),
        (&json!("boss.tmx"), &json!("#112233"))
    );
    assert_eq!([&ground["opacity"], &ground["parallaxx"]], [0.5, 0.5]);
    assert_eq!(ground["properties"][0]["value"], "3");
    assert_eq!(map["tilesets"][0]["tiles"][0]["properties"][0]["name"], "solid");
    assert!(!tiles(&map, "Ground").contains(&0) && !map.to_string().contains("music"));
}

#[test]
fn layers_match_by_their_whole_path() {
    let folder = case("groups");
    folder.generate("sample.tmx --template level.tmx -o out.tmj");
    let map = folder.json("out.tmj");
    assert_eq!(["Floor1", "Floor2"].map(|floor| tiles(layer(&map, floor), "Tiles")[7]), [0, 4]);
    assert_eq!(map["layers"][0]["name"], "Floor1");
    folder.generate("sample.tmx --layer Floor2/Tiles --size 6 -o out.tmj");
    assert_eq!(folder.json("out.tmj")["layers"].as_array().unwrap().len(), 1);
}

#[test]
fn only_layer_decorates_drawn_ground() {
    let folder = case("decorate");
    let (drawn, sample) = (as_json(&folder, "my-ground.tmx"), as_json(&folder, "woods.tmx"));
    let stacks = |map| Vec::from_iter(tiles(map, "Ground").into_iter().zip(tiles(map, "Props")));
    for region in ["--regrow all", "--regrow holes", ""] {
        let arguments = format!("woods.tmx --template my-ground.tmx {region} --only-layer Props");
        folder.generate(&format!("{arguments} -o out.tmj"));
        let map = folder.json("out.tmj");
        assert_eq!(tiles(&map, "Ground"), tiles(&drawn, "Ground"));
        let props = Vec::from_iter(
            tiles(&map, "Ground")
                .into_iter()
                .zip(tiles(&map, "Props"))
                .filter(|stack| stack.1 != 0),
        );
        assert!(
            props.len() > 20 && props.iter().all(|stack| stacks(&sample).contains(stack)),
            "{props:?}"
        );
        folder.exits(0, &format!("check out.tmj --against {arguments}"));
    }
    folder.says(2, "generate woods.tmx --only-layer Props -o a.tmx", &["--regrow"]);
    folder.says(1, "generate woods.tmx --regrow all --only-layer Prps -o a.tmx", &["\"Props\""]);
}

#[test]
fn only_layer_can_name_an_object_layer() {
    let folder = town();
    let before = as_json(&folder, "town.tmx");
    folder.generate("town.tmx --regrow all --only-layer Things -o out.tmj");
    let after = folder.json("out.tmj");
    for name in ["Ground", "Props", "Logic"] {
        assert_eq!(layer(&after, name), layer(&before, name));
    }
    assert_ne!(layer(&after, "Things"), layer(&before, "Things"));
    assert_boxes_fit(&after);
}
