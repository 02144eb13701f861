//! What is written reads back the same, and no text panics a reader.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read_names(format: Format, text: &str) -> Result<Grid<String>> {
    let mut names = Vec::new();
    let mut value_of = |name: &str| {
        names.push(name.to_owned());
        Ok(names.len() as u32 - 1)
    };
    let (grid, _) = parse(text, format, Levels::Unknown, CellReader::new(1000, &mut value_of))?;
    Ok(grid.map(|&value| names[value as usize].clone()))
}

fn grids(name: &'static str) -> impl Strategy<Value = Grid<String>> {
    (1..5_usize, 1..5_usize, 1..4_usize).prop_flat_map(move |(width, height, depth)| {
        let size = Size::layered(width, height, if height > 1 { depth } else { 1 });
        vec(name, size.cells()).prop_map(move |cells| Grid::new(size, cells).unwrap())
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

#[test]
fn a_line_of_spaces_above_a_quoted_cell_is_no_row() {
    let names = read_names(Format::Csv, "a,b\n  \n\"c\",d\n").unwrap();
    assert_eq!(names.cells(), ["a", "b", "c", "d"]);
}

#[test]
fn reading_stops_at_the_first_cell_over_the_limit() {
    for (format, text, place) in [
        (Format::Txt, "ab\ncd\nef", "line 3, column 1"),
        (Format::Csv, "a,b\nc,d\ne,f", "line 3, column 1"),
        (Format::Json, r#"{"cells": [[[1, 2], [3, 4], [5, 6]]]}"#, "cells[0][2][0]"),
    ] {
        let within =
            |limit| parse(text, format, Levels::One, CellReader::new(limit, &mut |_| Ok(0)));
        assert!(within(6).is_ok());
        let message = format!("{:#}", within(4).unwrap_err());
        assert!(message.starts_with(place) && message.contains("limit of 4 cells"), "{message}");
    }
}

#[test]
fn a_row_over_the_limit_is_refused_before_its_cells_are_read() {
    let mut value_of = |_: &str| panic!("a cell was read");
    let error = parse(&",".repeat(50), Format::Csv, Levels::One, CellReader::new(9, &mut value_of));
    assert!(format!("{:#}", error.unwrap_err()).contains("limit of 9 cells"));
}

#[test]
fn spaces_count_only_inside_quotation_marks() {
    let names = read_names(Format::Csv, "a, \"b\" ,\" c\"\n\"\"\"\", \"d,e\", 5\" \n").unwrap();
    assert_eq!(names.cells(), ["a", "b", " c", "\"", "d,e", "5\""]);
}

#[test]
fn a_json_grid_without_its_list_of_levels_is_explained() {
    let error = read_names(Format::Json, r#"{"cells": [[1, 2], [3, 4]]}"#).unwrap_err();
    assert!(error.to_string().contains("three deep"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 1000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn csv_reads_back(names in grids("[a1é,; \"'=@+-]{1,4}"), separator in "[,;\t]") {
        let (map, fields) = spelled(&names, |name| csv::field(name, false));
        let text = written(|out| write_lines(&map, &fields, &separator, out));
        prop_assert_eq!(read_names(Format::Csv, &text).unwrap(), names, "{}", text);
    }

    #[test]
    fn text_reads_back(names in grids("[ a#?é─🌲]")) {
        let (map, glyphs) = spelled(&names, String::clone);
        let text = written(|out| write_lines(&map, &glyphs, "", out));
        prop_assert_eq!(read_names(Format::Txt, &text).unwrap(), names);
    }

    #[test]
    fn json_reads_back(names in grids("(?s).{0,3}")) {
        let (map, strings) = spelled(&names, |name| serde_json::to_string(name).unwrap());
        let text = written(|out| json::write(&map, &strings, out));
        prop_assert_eq!(read_names(Format::Json, &text).unwrap(), names);
    }

    #[test]
    fn any_text_is_a_map_or_an_error(text in "(sep=;)?[a1é,;\t\" \r\n\u{feff}]{0,24}") {
        for format in [Format::Txt, Format::Csv, Format::Json] {
            if let Ok(grid) = read_names(format, &text) {
                prop_assert!(grid.size().cells() > 0);
            }
        }
    }
}
