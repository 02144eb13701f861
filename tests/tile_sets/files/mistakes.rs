//! Broken and oddly saved JSON and TOML sets.

use proptest::prelude::*;
use serde_json::json;
use wavetile::{Face, Tile, TileSet};

use super::Folder;
use crate::tile_sets::symmetry::seeded;

const SET: &str = r#"{ "version": 1, "tile_size": 4, "atlas": "atlas.png", "tiles": [
  { "id": "floor", "sockets": { "N": "a", "E": "a", "S": "a", "W": ["a", "b"] } },
  { "id": "rug", "type": "SOFT", "sockets": { "N": "a", "E": "b", "S": "a", "W": "a" },
    "weight": 2,
    "image": [1, 0] } ] }"#;

#[test]
fn json_mistakes_are_refused_with_their_place() {
    for (good, bad, parts) in [
        (
            "\"weight\"",
            "\"wieght\"",
            &["set.json:4:", "unknown key \"wieght\"; did you mean \"weight\"?"][..],
        ),
        ("\"E\": \"b\"", "\"e\": \"b\"", &["set.json:3:", "did you mean \"E\"?"]),
        ("\"rug\"", "\"floor\"", &["set.json:3:", "duplicate id: \"floor\""]),
        ("2,", "-2,", &["set.json:4:", "tile \"rug\": the weight"]),
        ("2,", "\"heavy\",", &["set.json:4:", "tile \"rug\": the weight"]),
        ("2,", "null,", &["set.json:4:", "tile \"rug\": the weight"]),
        ("[1, 0]", "\"rug.png\"", &["set.json:5:", "tile \"rug\"", "rug.png"]),
        ("[1, 0]", "[2, 0]", &["set.json:5:", "are not inside atlas.png"]),
        ("\"image\": [1, 0]", "\"glyph\": \"ab\"", &["set.json:5:", "one visible character"]),
        ("\"version\": 1", "\"version\": 2", &["set.json:1:", "upgrade"]),
        ("\"tile_size\": 4", "\"tile_size\": 0", &["set.json:1:", "tile_size"]),
    ] {
        let folder = Folder::with("set.json", SET.replacen(good, bad, 1));
        folder.draw("atlas.png", 8, 4);
        folder.refuse("tiles set.json -o out.csv", parts);
        assert!(!folder.path("out.csv").exists());
    }
}

#[test]
fn toml_mistakes_are_refused_with_their_place() {
    for (line, parts) in [
        ("rotat = true", ["set.toml:5:1", "did you mean \"rotate\"?"]),
        ("weight = nan", ["set.toml:5:10", "tile \"b\": the weight"]),
        ("color = 'green'", ["set.toml:5:9", "not a colour"]),
        ("neighbors.N = 'c'", ["set.toml:5:", "\"c\" is no id or type"]),
        ("glyph = '\u{301}'", ["set.toml:5:9", "one visible character"]),
        ("levels = [-1]", ["set.toml:5:", "; write a whole number from 0"]),
        ("[[tiles]]", ["set.toml:5:", "the key \"id\" is missing; add it"]),
        ("weight = ", ["set.toml:5:", "not valid TOML"]),
    ] {
        let folder =
            Folder::with("set.toml", format!("[[tiles]]\nid = 'a'\n[[tiles]]\nid = 'b'\n{line}\n"));
        folder.refuse("tiles set.toml -o out.csv", &parts);
    }
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let folder = Folder::with("clean.json", SET);
    folder.draw("atlas.png", 8, 4);
    let windows = format!("\u{feff}{}", SET.replace('\n', "\r\n"));
    folder.write("bom.JSON", &windows);
    folder
        .write("wide.json", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let map = |name: &str| folder.run(&format!("tiles {name} -o - --size 8 --seed 1")).text();
    assert_eq!([map("bom.JSON"), map("wide.json")], [map("clean.json"), map("clean.json")]);
}

#[test]
fn a_warning_comes_before_the_failure_that_it_explains() {
    let set =
        "[[tiles]]\nid = 'a'\nsockets = { N = 'grass', E = 'gras', S = 'grass', W = 'grass' }";
    let run = Folder::with("set.toml", set).attempt("tiles set.toml -o out.csv");
    assert_eq!(run.code, 3);
    assert!(
        run.stderr.starts_with("warning: set.toml: tile \"a\": nothing fits the socket \"gras\""),
        "{}",
        run.stderr
    );
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn json_toml_and_code_give_the_same_set(
        tiles in prop::collection::vec((["[a-c]", "[a-c]", "[a-c]", "[a-c]"], any::<[bool; 2]>(), 1..9_u8), 1..5),
        pair in ["[a-c]", "[a-c]"],
    ) {
        let mut builder = TileSet::builder().connect(&pair[0], &pair[1]);
        let mut entries = Vec::new();
        for (index, ([n, e, s, w], [rotate, mirror], weight)) in tiles.iter().enumerate() {
            let id = format!("t{index}");
            let tile = Tile::new(&id).sides([n, e, s, w]).weight((*weight).into()).rotate(if *rotate { 4 } else { 1 });
            builder = builder.tile(if *mirror { tile.mirror() } else { tile });
            let sockets = json!({ "N": n, "E": [e], "S": s, "W": w });
            entries.push(json!({ "id": id, "sockets": sockets, "rotate": rotate, "mirror": mirror, "weight": weight }));
        }
        let document = json!({ "connections": [pair], "tiles": entries });
        let facts = |set: TileSet| {
            let values = || 0..set.variant_count() as u32;
            let fits = |a| values().map(|b| Face::SIDES.map(|face| set.fits(a, face, b))).collect::<Vec<_>>();
            values().map(|a| (set.name(a), set.weight(a), fits(a))).collect::<Vec<_>>()
        };
        let expected = facts(builder.build().unwrap());
        prop_assert_eq!(&facts(serde_json::from_str(&document.to_string()).unwrap()), &expected);
        prop_assert_eq!(&facts(toml::from_str(&toml::to_string(&document).unwrap()).unwrap()), &expected);
    }

    #[test]
    fn a_damaged_file_ends_in_an_exit_code(
        which in 0..3_usize,
        place in any::<prop::sample::Index>(),
        lost in 0..6_usize,
        added in r#"[0-9"\[\]{}<>=, é-]{0,3}|4294967295"#,
    ) {
        let (name, text) = [("set.json", SET), ("set.toml", super::pipes::RULES), ("set.xml", super::classic::SET)][which];
        let mut characters: Vec<char> = text.chars().collect();
        let start = place.index(characters.len() - lost);
        characters.splice(start..start + lost, added.chars());
        let folder = super::classic::folder();
        folder.write(name, String::from_iter(characters));
        folder.draw("atlas.png", 8, 4);
        folder.write("pipes.png", super::pipes::ATLAS);
        let run = folder.attempt(&format!("tiles {name} -o out.png --size 3 --seed 1"));
        prop_assert!([0, 1, 3].contains(&run.code), "{}", run.stderr);
        prop_assert!(run.code != 1 || run.stderr.contains(name), "{}", run.stderr);
        prop_assert_eq!(run.code == 0, folder.path("out.png").exists());
    }
}
