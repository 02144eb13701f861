//! Every way to store the same map gives the same cells.

use serde_json::json;

use super::support::{MEADOW, csv_layer, layer, map, packed, scratch};
use crate::runner::assert_mentions;

const NUMBERS: [u32; 6] = [1, 2, 3, 0x8000_0004, 5, 0x6000_0006];
const CELLS: &str = "1,2,3\n2147483652,5,1610612742\n";

#[test]
fn every_encoding_reads_alike() {
    let folder = scratch();
    let tiles = NUMBERS.map(|gid| format!(r#"<tile gid="{gid}"/>"#)).concat();
    let mut layers = vec![layer("a", "", &tiles), csv_layer("a", &CELLS.replacen('\n', ",\n", 1))];
    let mut json_layers = vec![json!({ "type": "tilelayer", "data": NUMBERS })];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = packed(&NUMBERS, compression);
        let attributes = format!(r#"encoding="base64" compression="{compression}""#);
        layers.push(layer("a", &attributes, &format!("\n   {data}\n  ")));
        json_layers.push(json!({ "type": "tilelayer", "encoding": "base64", "compression": compression, "data": data }));
    }
    for layer in layers {
        folder.write("in.tmx", map("", MEADOW, &layer));
        assert_eq!(folder.cells("in.tmx"), CELLS, "{layer}");
    }
    for (layer, name) in json_layers.iter().zip(["in.tmj", "in.json"].iter().cycle()) {
        let map = json!({
            "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, "layers": [layer],
            "tilesets": [{ "firstgid": 1, "source": "meadow.tsx" }],
        });
        folder.write(name, map.to_string());
        assert_eq!(folder.cells(name), CELLS, "{layer}");
    }
}

#[test]
fn an_infinite_map_is_cropped_to_its_tiles() {
    let folder = scratch();
    let chunks = r#"
        <chunk x="0" y="-2" width="2" height="3">0,0,2,3,5,1610612742</chunk>
        <chunk x="-2" y="-2" width="2" height="3">0,0,0,1,0,2147483652</chunk>
        <chunk x="900000" y="900000" width="1" height="1">0</chunk>"#;
    folder.write("in.tmx", map(r#"infinite="1""#, MEADOW, &csv_layer("a", chunks)));
    assert_eq!(folder.cells("in.tmx"), CELLS);
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let folder = scratch();
    folder.convert("rich.tmx", "-o clean.tmx");
    let windows = format!("\u{feff}{}", folder.text("rich.tmx").replace('\n', "\r\n"));
    let utf_16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf_16] {
        folder.write("SAVED.TMX", bytes);
        folder.convert("SAVED.TMX", "-o again.tmx");
        assert_eq!(folder.text("again.tmx"), folder.text("clean.tmx"));
    }
}

#[test]
fn maps_may_number_tiles_and_order_layers_differently() {
    let folder = scratch();
    let layers = csv_layer("a", "1,2,3,4,5,6") + &csv_layer("b", "0,0,40,0,0,0");
    folder.write("first.tmx", map("", MEADOW, &layers));
    let tilesets = r#"
        <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="../loose.png"/></tileset>
        <tileset firstgid="11" tilewidth="16" tileheight="16"><image source="../meadow-tiles.png"/></tileset>"#;
    let layers = csv_layer("b", "1,0,50,0,0,0") + &csv_layer("a", "11,12,13,14,15,16");
    folder.write("out/second.tmx", map("", tilesets, &layers));
    folder.generate("first.tmx out/second.tmx -n 1 --periodic-input --template out/second.tmx -o both.csv -o both.tmj");
    assert_eq!(folder.text("both.csv"), "1+57,2+0,3+40\n4+0,5+0,6+0\n");
    let tilesets = &folder.json("both.tmj")["tilesets"];
    assert_eq!((&tilesets[0]["firstgid"], &tilesets[0]["image"]), (&json!(1), &json!("loose.png")));
}

#[test]
fn layer_picks_layers_and_groups() {
    let folder = scratch();
    folder.convert("rich.tmx", "--layer Hidden --layer Ground -o two.csv");
    folder.generate(
        "rich.tmx -n 1 --periodic-input --size 4 --layer Hidden --layer Ground -o two.tmj",
    );
    assert!(folder.text("two.csv").starts_with("25+11,1+11,2147483650+0,"));
    let layers = &folder.json("two.tmj")["layers"];
    assert_eq!(layers.as_array().unwrap().len(), 2);
    assert_eq!(layers[1]["layers"][0]["layers"][0]["name"], "Collision");
    let message = folder.exits(1, "generate rich.tmx --layer ground -o x.tmx").stderr;
    assert_mentions(&message, &["no layer or group \"ground\"", "\"Ground\""]);
    folder.exits(2, "generate meadow.csv --layer Ground -o x.csv");
}

#[test]
fn values_name_a_tile_on_a_layer() {
    let folder = scratch();
    folder.generate("meadow.tmx --size 20 --border 25+0 --pin 5,5=Props:40 --pin 14,14=48 --weight Ground:11=0 -o out.csv");
    let text = folder.text("out.csv");
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!((rows[0][7], rows[5][5], rows[14][14]), ("25+0", "25+40", "25+48"));
    assert!(!rows.concat().iter().any(|cell| cell.starts_with("11+")));
    for (value, cause) in [
        ("Sky:1", "no layer \"Sky\""),
        ("Props:99", "tile number 99"),
        ("Props:25", "does not use"),
    ] {
        let output = folder.start(
            env!("CARGO_BIN_EXE_wavetile"),
            &format!("generate meadow.tmx --pin 0,0={value} -o x.tmx"),
        );
        assert!(!output.status.success());
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &[cause]);
    }
}

#[test]
fn empty_cells_of_a_template_are_filled() {
    let folder = scratch();
    folder.write("holes.tmx", map("", MEADOW, &csv_layer("Ground", "11,0,11,0,0,0")));
    folder.generate("meadow.tmx --template holes.tmx -o out.csv");
    let text = folder.text("out.csv");
    assert!(text.starts_with("11+0,11+") && !text.contains("\n0+"), "{text}");
}

/// Comparing every layer with every other would take gigabytes here.
#[test]
fn a_map_of_a_thousand_layers_keeps_its_stacks_whole() {
    let folder = scratch();
    let layers: String =
        (0..1000).map(|name| csv_layer(&name.to_string(), "1,2,1,2,1,2")).collect();
    folder.write("deep.tmx", map("", MEADOW, &layers));
    folder.generate("deep.tmx -n pairs -s 2x1 --pin 0,0=0:1 -o out.csv");
    let [first, second] = ["1", "2"].map(|tile| [tile; 1000].join("+"));
    assert_eq!(folder.text("out.csv"), format!("{first},{second}\n"));
}
