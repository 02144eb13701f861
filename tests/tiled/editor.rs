//! Comparisons with the real Tiled.

use image::imageops;

use super::support::scratch;
use super::town::{objects, town};
use crate::runner::{Folder, word};

#[track_caller]
fn tiled(folder: &Folder, program: &str, arguments: &str) {
    let output = folder.start(program, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// The most by which a channel differs between Tiled's rendering of `map` and `out/a.png`.
#[track_caller]
fn difference(folder: &Folder, map: &str) -> u8 {
    tiled(folder, "tmxrasterizer", &format!("{map} rendered.png"));
    let (ours, theirs) = (folder.image("out/a.png"), folder.image("rendered.png"));
    // Tiled adds room to the right and below for layers that are shifted that way.
    let theirs = imageops::crop_imm(&theirs, 0, 0, ours.width(), ours.height()).to_image();
    assert_eq!(theirs.dimensions(), ours.dimensions());
    ours.iter().zip(theirs.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

const OUTPUTS: &str = "-o out/a.tmx -o out/a.tmj -o out/a.png";

#[test]
#[ignore = "needs Tiled"]
fn previews_have_the_pixels_that_tiled_renders() {
    let folder = scratch();
    let faded =
        folder.text("meadow.tmx").replace(r#"name="Props""#, r#"name="Props" opacity="0.49""#);
    folder.write("faded.tmx", faded);
    for job in [
        "meadow.tmx --size 100",
        "meadow.tmx --symmetry all",
        "faded.tmx",
        "castle-mockup.png --tile-size 8",
        "castle-mockup.png --tile-size 8 --symmetry all",
    ] {
        folder.generate(&format!("{job} {OUTPUTS}"));
        for map in ["out/a.tmx", "out/a.tmj"] {
            assert_eq!(difference(&folder, map), 0, "{job}, {map}");
        }
    }
}

#[test]
#[ignore = "needs Tiled"]
fn tiled_reads_our_objects_and_draws_their_tiles_as_we_do() {
    let folder = town();
    // Tiled draws the outlines of shapes too, unless they are hidden.
    let hidden = folder.text("town.tmx").replace(" x=", r#" visible="0" x="#);
    folder.write("town.tmx", hidden.replace(r#".tx" visible="0""#, r#".tx""#));
    folder.generate(&format!("town.tmx --size 30 --symmetry all {OUTPUTS}"));
    for map in ["out/a.tmx", "out/a.tmj"] {
        assert_eq!(difference(&folder, map), 0, "{map}");
        tiled(&folder, "tiled", &format!("--export-map json {map} saved.tmj"));
        assert_eq!(
            objects(&folder.json("saved.tmj")).len(),
            objects(&folder.json("out/a.tmj")).len()
        );
    }
}

#[test]
#[ignore = "needs Tiled"]
fn overlapping_tiles_follow_each_render_order() {
    let folder = scratch();
    for order in ["right-down", "right-up", "left-down", "left-up"] {
        folder.write("in.tmx", folder.text("rich.tmx").replace("right-down", order));
        folder.convert("in.tmx", OUTPUTS);
        for map in ["in.tmx", "out/a.tmx", "out/a.tmj"] {
            assert_eq!(difference(&folder, map), 0, "{order}, {map}");
        }
    }
}

#[test]
#[ignore = "needs Tiled"]
fn tiled_sees_the_same_map_after_our_conversions() {
    let folder = scratch();
    let as_tiled_saves = |map: &str| {
        tiled(&folder, "tiled", &format!("--export-map json {map} saved.tmj"));
        let mut saved = folder.json("saved.tmj");
        saved.as_object_mut().unwrap().remove("editorsettings");
        let is_note = |name: &serde_json::Value| name.as_str().unwrap().starts_with("wavetile.");
        saved["properties"].as_array_mut().unwrap().retain(|property| !is_note(&property["name"]));
        saved
    };
    let expected = as_tiled_saves("rich.tmx");
    std::fs::rename(folder.path("saved.tmj"), folder.path("rich.tmj")).unwrap();
    for sample in ["rich.tmx", "rich.tmj"] {
        folder.convert(sample, OUTPUTS);
        for map in ["out/a.tmx", "out/a.tmj"] {
            assert_eq!(as_tiled_saves(map), expected, "{sample} to {map}");
        }
    }
}

#[test]
#[ignore = "needs Tiled"]
fn a_json_tile_set_draws_as_its_xml_does() {
    let folder = scratch();
    tiled(&folder, "tiled", "--export-tileset json meadow.tsx meadow.tsj");
    folder.write("in.tmx", folder.text("meadow.tmx").replace("meadow.tsx", "meadow.tsj"));
    folder.convert("in.tmx", OUTPUTS);
    assert_eq!(difference(&folder, "meadow.tmx"), 0);
    assert_eq!(difference(&folder, "out/a.tmx"), 0);
}

#[test]
#[ignore = "needs Tiled"]
fn a_layered_tile_set_blends_as_tiled_does() {
    let folder = scratch();
    for name in ["terrain.json", "terrain.png"] {
        let source = format!("{}/samples/tilesets/terrain/{name}", env!("CARGO_MANIFEST_DIR"));
        std::fs::copy(source, folder.path(name)).unwrap();
    }
    folder.exits(0, &format!("tiles terrain.json --size 32 --seed 1 {OUTPUTS}"));
    assert_eq!(difference(&folder, "out/a.tmx"), 0);
}

#[test]
#[ignore = "needs Tiled"]
fn a_shifted_layer_of_a_collection_draws_as_in_tiled() {
    let folder = scratch();
    super::oddities::write_shifted_collection(&folder);
    folder.convert("odd.tmx", OUTPUTS);
    assert_eq!([difference(&folder, "odd.tmx"), difference(&folder, "out/a.tmx")], [0, 0]);
}

#[test]
#[ignore = "needs Tiled"]
fn every_orientation_draws_as_in_tiled() {
    let folder = scratch();
    let staggers = ["x", "y"].map(|axis| {
        ["odd", "even"].map(|index| format!(r#"" staggeraxis="{axis}" staggerindex="{index}"#))
    });
    let staggered = staggers.as_flattened().iter().flat_map(|stagger| {
        [format!("staggered{stagger}"), format!(r#"hexagonal" hexsidelength="6{stagger}"#)]
    });
    for orientation in staggered.chain(["isometric".into()]) {
        folder.write("in.tmx", folder.text("meadow.tmx").replace("orthogonal", &orientation));
        folder.generate(&format!("in.tmx -n 1 --template in.tmx {OUTPUTS}"));
        for map in ["in.tmx", "out/a.tmx", "out/a.tmj"] {
            assert_eq!(difference(&folder, map), 0, "{orientation}, {map}");
        }
    }
}

#[test]
#[ignore = "needs Tiled"]
fn hexagons_turn_as_in_tiled() {
    let folder = scratch();
    let rivers = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/tilesets/rivers/rivers.toml");
    folder.run(&format!("tiles {} --size 9x8 --seed 1 {OUTPUTS}", word(rivers)));
    assert_eq!(difference(&folder, "out/a.tmx"), 0);

    let flagged = Vec::from_iter((0..16_u32).map(|flags| format!("{},0", flags << 28 | 7)));
    let realm =
        folder.text("realm.tmx").replace(r#"width="30" height="24""#, r#"width="8" height="4""#);
    let (head, _) = realm.split_once(r#"encoding="csv">"#).unwrap();
    folder.write(
        "in.tmx",
        format!(r#"{head}encoding="csv">{}</data></layer></map>"#, flagged.join(",")),
    );
    folder.convert("in.tmx", OUTPUTS);
    tiled(&folder, "tmxrasterizer", "--no-smoothing out/a.tmx rendered.png");
    let (ours, theirs) = (folder.image("out/a.png"), folder.image("rendered.png"));
    let unlike = ours.enumerate_pixels().filter(|&(x, y, pixel)| theirs[(x, y)] != *pixel).count();
    // Where a turned pixel's middle falls on an edge, either side is right.
    assert!(unlike < 16 * 4, "{unlike} pixels differ");
}

#[test]
#[ignore = "needs Tiled"]
fn an_isometric_wang_set_draws_as_in_tiled() {
    let folder = scratch();
    let tiles = [0, 10, 24].map(|id| format!("<wangtile tileid='{id}' wangid='0,1,0,1,0,1,0,1'/>"));
    let set = format!(
        "<tileset name='t' tilewidth='16' tileheight='16'><grid orientation='isometric' width='16' height='8'/>\
         <image source='meadow-tiles.png'/><wangsets><wangset name='a' type='corner'><wangcolor name='b'/>{}\
         </wangset></wangsets></tileset>",
        tiles.concat()
    );
    folder.write("iso.tsx", set);
    folder.run(&format!("tiles iso.tsx --size 7x4 --seed 1 {OUTPUTS}"));
    assert_eq!(folder.image("out/a.png").dimensions(), (88, 44));
    assert_eq!(difference(&folder, "out/a.tmx"), 0);
}
