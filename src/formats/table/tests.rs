//! What is written reads back the same, and no text panics a reader.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read_names(parse: Parse, text: &str) -> Result<Grid<String>> {
    let mut names = Vec::new();
    let grid = parse(text, &mut |name| {
        names.push(name.to_owned());
        Ok(names.len() as u32 - 1)
    })?;
    Ok(grid.map(|&value| names[value as usize].clone()))
}

fn grids(name: &'static str) -> impl Strategy<Value = Grid<String>> {
    (1..5_usize, 1..5_usize).prop_flat_map(move |(width, height)| {
        vec(name, width * height)
            .prop_map(move |cells| Grid::new(Size::new(width, height), cells).unwrap())
    })
}

/// A map with one value for each cell, and the values' spellings.
fn spelled(names: &Grid<String>, spell: impl Fn(&String) -> String) -> (Grid, Vec<String>) {
    let count = names.cells().len() as u32;
    let map = Grid::new(names.size(), (0..count).collect()).unwrap();
    (map, names.cells().iter().map(spell).collect())
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 1000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn csv_reads_back(names in grids("[a1é,;\"'=@+-]{1,4}"), separator in "[,;\t]") {
        let (map, fields) = spelled(&names, |name| csv::field(name, false));
        let text = written(|out| write_lines(&map, &fields, &separator, out));
        prop_assert_eq!(read_names(csv::parse, &text).unwrap(), names, "{}", text);
    }

    #[test]
    fn text_reads_back(names in grids("[ a#?é─🌲]")) {
        let (map, glyphs) = spelled(&names, String::clone);
        let text = written(|out| write_lines(&map, &glyphs, "", out));
        prop_assert_eq!(read_names(text::parse, &text).unwrap(), names);
    }

    #[test]
    fn json_reads_back(names in grids("(?s).{0,3}")) {
        let (map, strings) = spelled(&names, |name| serde_json::to_string(name).unwrap());
        let text = written(|out| json::write(&map, &strings, out));
        prop_assert_eq!(read_names(json::parse, &text).unwrap(), names);
    }

    #[test]
    fn any_text_is_a_map_or_an_error(text in "(sep=;)?[a1é,;\t\" \r\n\u{feff}]{0,24}") {
        for parse in [text::parse, csv::parse, json::parse] {
            if let Ok(grid) = read_names(parse, &text) {
                prop_assert!(grid.size().cells() > 0);
            }
        }
    }
}
