//! Bad maps end with exit 1, the place and the cause, and write nothing.

use super::support::{MEADOW, csv_layer, layer, map, packed, scratch};
use crate::runner::{Folder, assert_mentions};

#[track_caller]
fn refused(folder: &Folder, name: &str, text: &str, parts: &[&str]) {
    folder.write(name, text);
    let message = folder.exits(1, &format!("generate {name} -o out/a.tmx -o out/a.png")).stderr;
    assert_mentions(&message, parts);
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 0);
}

#[test]
fn bad_layer_data() {
    let folder = scratch();
    let base64 = |compression: &str, data: &str| {
        layer("a", &format!(r#"encoding="base64" compression="{compression}""#), data)
    };
    let mut cases = vec![
        (csv_layer("a", "1,2,3,4,5"), "5 cells where 3x2 needs 6"),
        (csv_layer("a", "1,2,3,4,x,6"), "\"x\" at cell 1,1"),
        (csv_layer("a", "1,2,3,4,5,57"), "tile number 57 at cell 2,1"),
        (base64("", "not base64!"), "damaged"),
        (base64("zlib", &packed(&[1; 6], "")), "damaged"),
        (base64("lzma", ""), "unknown compression"),
        (layer("a", r#"encoding="hex""#, ""), "unknown encoding"),
        ("<layer/>".to_owned(), "no data"),
        ("<group>".repeat(100_000), "nest"),
    ];
    for compression in ["zlib", "gzip", "zstd"] {
        cases.push((base64(compression, &packed(&[1; 10_000], compression)), "inflates past"));
    }
    for (layer, cause) in cases {
        refused(&folder, "bad.tmx", &map("", MEADOW, &layer), &["bad.tmx, line 3", cause]);
    }
}

#[test]
fn bad_tile_sets() {
    let folder = scratch();
    let embedded = |side: u32, image: &str| {
        format!(
            r#"<tileset firstgid="1" tilewidth="{side}" tileheight="16"><image source="{image}"/></tileset>"#
        )
    };
    let atlas = std::fs::read(folder.path("meadow-tiles.png")).unwrap();
    folder.write("cut.png", &atlas[..atlas.len() / 2]);
    let cut_outside = r#"<tileset firstgid="1" tilewidth="9" tileheight="9"><tile id="0" x="20"><image source="loose.png"/></tile></tileset>"#;
    for (tileset, cause) in [
        (MEADOW.replace("meadow", "gone"), "gone.tsx is missing"),
        (embedded(16, "gone.png"), "gone.png is missing"),
        (embedded(16, "dungeon.txt"), "dungeon.txt is not a picture"),
        (embedded(16, "cut.png"), "cannot decode cut.png"),
        (cut_outside.to_owned(), "at 20,0 show nothing of loose.png"),
        (embedded(0, "loose.png"), "tilewidth of 0"),
    ] {
        let text = map("", &tileset, &csv_layer("a", "1,1,1,1,1,1"));
        refused(&folder, "bad.tmx", &text, &["bad.tmx, line 2", cause]);
    }
    std::fs::remove_file(folder.path("meadow-tiles.png")).unwrap();
    refused(&folder, "bad.tmx", &folder.text("meadow.tmx"), &["meadow.tsx, line 3", "missing"]);
}

#[test]
fn bad_maps() {
    let folder = scratch();
    let cells = csv_layer("a", "1,1,1,1,1,1");
    let chunks = r#"<chunk x="-2000000000" y="-2000000000" width="1" height="1">1</chunk>
        <chunk x="2000000000" y="2000000000" width="1" height="1">1</chunk>"#;
    let huge = map("", MEADOW, &cells)
        .replace(r#"width="3" height="2""#, r#"width="900000" height="900000""#);
    let too_large_to_learn = huge.replace("900000", "5000");
    for (text, cause) in [
        (map(r#"orientation="round""#, MEADOW, &cells), "\"round\" is unknown"),
        (map(r#"orientation="staggered" staggeraxis="z""#, MEADOW, &cells), "use x or y"),
        (huge, "over the limit"),
        (too_large_to_learn, "5000x5000, over the limit"),
        (map(r#"infinite="1""#, MEADOW, &csv_layer("a", chunks)), "spread from"),
        (map(r#"infinite="1""#, MEADOW, &csv_layer("a", "")), "empty"),
        (map("", MEADOW, "<objectgroup/>"), "no tile layer"),
        (map("", MEADOW, &cells).replace("</map>", ""), "ends inside <map>"),
        (folder.text("meadow.tsx"), "holds a tileset"),
        (String::new(), "neither XML nor JSON"),
    ] {
        refused(&folder, "bad.tmx", &text, &["bad.tmx", cause]);
    }
}

#[test]
fn a_preview_whose_sprites_would_not_fit_in_memory_is_refused() {
    let stretched = r#"<tileset firstgid="1" tilewidth="16" tileheight="16" tilerendersize="grid"><image source="meadow-tiles.png"/></tileset>"#;
    let layers = ["a", "b", "c"].map(|name| csv_layer(name, "1,2,3,4,5,6")).concat();
    let text = map("", stretched, &layers).replacen(r#""16""#, r#""4096""#, 2);
    refused(&scratch(), "bad.tmx", &text, &["bad.tmx, line 2", "fewer or smaller"]);
}

#[test]
fn json_errors_name_the_member() {
    let folder = scratch();
    let text = r#"{ "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [
        { "type": "group", "layers": [{ "type": "tilelayer", "data": [0] }] }] }"#;
    refused(&folder, "bad.tmj", text, &["bad.tmj, at layers[0].layers[0].data", "1 cells"]);
    refused(&folder, "bad.tmj", &text[..100], &["bad.tmj", "line 2"]);
    refused(&folder, "bad.tmj", &r#"{"layers":["#.repeat(100_000), &["bad.tmj", "limit"]);
}
