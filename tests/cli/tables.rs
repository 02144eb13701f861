//! Text, CSV and JSON maps.

use std::collections::BTreeSet;

use serde_json::Value;

use super::support::{PONDS, scratch};
use crate::runner::Folder;

fn ponds_csv() -> String {
    let number = |cell| ".,~o".find(cell).unwrap().to_string();
    let row = |line: &str| line.chars().map(number).collect::<Vec<_>>().join(",") + "\n";
    PONDS.lines().map(row).collect()
}

/// The ways in which editors save the same text.
fn savings(clean: &str) -> Vec<Vec<u8>> {
    let utf16 = "\u{feff}".encode_utf16().chain(clean.encode_utf16());
    vec![
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{clean}").into(),
        utf16.flat_map(u16::to_le_bytes).collect(),
        clean.trim_end().into(),
        format!("\n{clean}\n  \n\n").into(),
    ]
}

fn assert_all_agree(name: &str, clean: &str, others: Vec<Vec<u8>>) {
    let folder = scratch();
    let result = |contents: &[u8]| {
        folder.write(name, contents);
        folder.rows(&format!("{name} --size 20"))
    };
    let expected = result(clean.as_bytes());
    for contents in savings(clean).into_iter().chain(others) {
        assert!(result(&contents) == expected, "{:?}", String::from_utf8_lossy(&contents));
    }
}

#[test]
fn text_reads_the_same_however_it_is_saved() {
    let spaced = [PONDS.replace('\n', " \n"), PONDS.replacen('\n', "  \n", 3)];
    assert_all_agree("map.TXT", PONDS, spaced.map(String::into_bytes).into());
}

#[test]
fn csv_reads_the_same_however_it_is_saved() {
    let clean = ponds_csv();
    let trailing = clean.replace('\n', ",\n");
    let others = [
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        clean.replace(',', ", "),
        clean.replace('2', "\"2\""),
        clean.replace('\n', "\n\n"),
        format!("sep=;\n{}", clean.replace(',', ";")),
        format!("{clean}{}\n", ",".repeat(15)),
        trailing.trim_end_matches([',', '\n']).to_owned(),
        trailing,
    ];
    assert_all_agree("map.csv", &clean, others.map(String::into_bytes).into());
}

#[test]
fn broken_maps_are_refused_with_file_and_position() {
    let folder = scratch();
    for (name, contents, place) in [
        ("a.txt", "abc\nabc\nab\n", "line 3 has 2"),
        ("a.txt", "abc\n\nabc\n", "line 2 is blank"),
        ("a.txt", "abc\na\tc\n", "line 2, column 2"),
        ("a.txt", "abc\na⛰\u{fe0f}c\n", "line 2, column 3"),
        ("a.csv", "1,2,3\n\n1,2\n1,2,3\n", "line 3 has 2"),
        ("a.csv", "1,2\n1,\"2\n1,2\n", "line 2, column 2"),
        ("a.json", r#"{"cells": [[[1, 2], [1]]]}"#, "cells[0][1] has 1"),
        ("a.json", r#"{"height": 900000000, "cells": [[[1]]]}"#, "cells[0] has 1"),
    ] {
        folder.write(name, contents);
        folder.fails(1, &format!("generate {name} -o out.csv"), &[name, place]);
    }
}

#[test]
fn one_solve_gives_the_same_map_in_every_format() {
    let folder = scratch();
    folder.write("ponds.csv", ponds_csv());
    folder.run(
        "generate ponds.csv -o a.csv -o a.tsv -o a.txt -o a.json -o a.png --size 30x9 --seed 1",
    );
    let csv = folder.text("a.csv");
    assert_eq!(folder.text("a.tsv"), csv.replace(',', "\t"));
    assert_eq!(folder.text("a.txt"), csv.replace(',', ""));
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let expected = serde_json::json!({ "width": 30, "height": 9, "depth": 1, "cells": [rows] });
    assert_eq!(serde_json::from_str::<Value>(&folder.text("a.json")).unwrap(), expected);

    let preview = folder.image("a.png");
    let colors = || preview.pixels().map(|pixel| pixel.0);
    let pairs: BTreeSet<_> = rows.concat().into_iter().zip(colors()).collect();
    assert_eq!(pairs.len(), BTreeSet::from_iter(rows.concat()).len());
    assert_eq!(pairs.len(), BTreeSet::from_iter(colors()).len());
}

#[test]
fn format_flags_override_extensions() {
    let folder = scratch();
    folder.write("ponds.map", PONDS);
    folder.fails(1, "generate ponds.map -o a.txt", &["--input-format"]);
    folder.run("generate ponds.map --input-format txt -o a.txt --format json --size 5");
    assert!(folder.text("a.txt").starts_with('{'));
}

#[test]
fn names_are_not_run_as_formulas() {
    let folder = scratch();
    folder.write("a.csv", "=1+1,-1,=1+1\n-1,=1+1,-1\n");
    let run = folder.run("generate a.csv -o - --size 2 --pin 0,0=-1");
    assert_eq!(run.text(), "-1,'=1+1\n'=1+1,-1\n");
}

#[test]
fn a_one_row_sample_gives_a_sequence() {
    let folder = scratch();
    folder.write("tune.txt", "cdecdgcde");
    for pattern in ["", "-n 3x1", "-n 3"] {
        let rows = folder.rows(&format!("tune.txt --size 60 {pattern}"));
        assert_eq!((rows.len(), rows[0].len()), (1, 60));
        for window in rows[0].windows(3) {
            assert!("cdecdgcde".contains(&String::from_iter(window)));
        }
    }
}

#[test]
fn lines_still_join_when_patterns_turn() {
    let folder = scratch();
    folder.write(
        "box.txt",
        "         \n         \n  ┌───┐  \n  │   │  \n  │   │  \n  └───┘  \n         \n         \n",
    );
    let rows = folder.rows("box.txt --size 30");
    assert!(rows.concat().contains(&'┌'));
    for pair in rows.iter().flat_map(|row| row.windows(2)) {
        assert_eq!("┌─└".contains(pair[0]), "┐─┘".contains(pair[1]), "{pair:?}");
    }
}

#[test]
fn a_name_reads_back_from_csv_or_is_refused_on_writing() {
    let folder = scratch();
    folder.write("spaced.json", r#"{"cells": [[[" a ", "a"], ["a", " a "]]]}"#);
    folder.run("generate spaced.json -n 1 -o a.csv --size 4");
    folder.run("check a.csv --against spaced.json -n 1");
    folder.write("broken.json", r#"{"cells": [[["a\nb", "a\nb"], ["a\nb", "a\nb"]]]}"#);
    folder.fails(1, "generate broken.json -o a.csv", &["one line", ".json"]);
}

#[test]
fn another_editors_own_file_is_met_with_how_to_export_it() {
    let folder = scratch();
    for (name, remedy) in [("sheet.xlsx", "as CSV"), ("Level_0.ldtkl", "--level")] {
        folder.write(name, "{}");
        folder.fails(1, &format!("generate {name} -o a.csv"), &[remedy]);
    }
}

#[test]
fn a_free_marker_that_is_also_a_tile_draws_a_warning() {
    let folder = scratch();
    folder.write("blocks.txt", "------\n------\n--?---\n------\n------\n");
    folder.write("start.txt", "---\n-?-\n---\n");
    let line = "generate blocks.txt --template start.txt -o -";
    folder.says(0, line, &["\"?\" cells", "--free"]);
    folder.write("start.txt", "--_\n-?-\n---\n");
    let kept = folder.run(&format!("{line} --free _"));
    assert!(kept.text() == "---\n-?-\n---\n" && !kept.stderr.contains("--free"));
}

#[test]
fn blank_lines_that_split_a_sample_evenly_are_levels() {
    let folder = scratch();
    folder.write("levels.csv", "1,1\n1,1\n\n0,2\n0,0\n\n0,3\n0,0\n");
    folder.run("generate levels.csv -o a.csv --size 4");
    let out = folder.text("a.csv");
    assert!(out.starts_with(&"1,1,1,1\n".repeat(4)) && out.split("\n\n").count() == 3, "{out}");
}

#[test]
fn a_sample_that_holds_more_than_a_map_is_refused_with_the_cause() {
    let map = "grass,grass,sand\ngrass,sand,caf\u{e9}\nsand,caf\u{e9},sand\n";
    let numbers = ponds_csv();
    let numbered = |row: (usize, &str)| format!("{},{}\n", row.0, row.1);
    let headers = Vec::from_iter((0..16).map(|column| column.to_string())).join(",");
    for (name, text, cause) in [
        ("a.csv", map.replacen("sand", "Sand", 1), "spelled differently"),
        ("a.csv", map.replacen("sand", "sand.", 1), "spelled differently"),
        ("a.csv", map.replacen("sand", "\u{ff53}and", 1), "spelled differently"),
        ("a.csv", map.replacen('\u{e9}', "e\u{301}", 1), "spelled differently"),
        ("a.csv", "1,1.0,1.0\n1E+00,1,1.0\n".to_owned(), "spelled differently"),
        ("a.csv", format!("Level one,,\n{map}"), "row 1 looks like a title"),
        ("a.csv", format!("Level one,,\n,,\n{map}"), "row 1 looks like a title"),
        ("a.csv", format!("west,middle,east\n{map}"), "row 1 looks like a title"),
        ("a.csv", format!("{map}Drawn in May,,\n"), "row 4 looks like a title"),
        ("a.csv", format!("{headers}\n{numbers}"), "row 1 looks like a title"),
        ("a.csv", numbers.lines().enumerate().map(numbered).collect(), "column 1"),
        ("a.csv", "a,b,Remarks\nb,a,checked\na,a,checked\n".to_owned(), "column 3"),
        ("a.csv", "row,1,2\n".repeat(6), "column 1"),
        ("a.csv", "1,1,2\n1,2,1\n\n1,1,2\n2,1,1\n".to_owned(), "blank line 3"),
        ("a.txt", format!("The small ponds.\n{PONDS}"), "looks like a title"),
        ("a.txt", format!("Ponds\n{PONDS}"), "no title"),
        ("a.txt", " o o  \n  o   \n".to_owned(), "every row ends in spaces"),
    ] {
        let folder = crate::runner::Folder::with(name, &text);
        folder.fails(1, &format!("generate {name} -n 1 -o b.json"), &[name, cause]);
    }
}

#[test]
fn a_map_with_rare_tiles_at_its_edge_is_learned_as_it_is() {
    for (name, text) in [
        ("a.csv", "sky,sky,sky\ngrass,grass,sand\ngrass,sand,sand\n"),
        ("a.csv", "a,b,door\nb,a,a\na,a,b\n"),
        ("a.csv", ",star,\nwall,,wall\nwall,wall,wall\n"),
        ("a.csv", "left,floor,right\nleft,floor,right\nleft,floor,right\n"),
        ("a.csv", "a,A,a\nA,a,A\n"),
        ("a.csv", "1,1\n1,2\n\n\n1,1\n2,1\n"),
        ("a.txt", " o o \n  o  \n"),
        ("a.txt", "#S#E#\n#...#\n#####\n"),
        ("a.json", r#"{"cells": [[["Wall", "wall"], ["wall", "Wall"]]]}"#),
    ] {
        let folder = crate::runner::Folder::with(name, text);
        folder.run(&format!("generate {name} -n 1 --size 3 -o b.json"));
    }
}

#[test]
fn a_table_with_another_separator_is_refused_by_that_name() {
    let folder = scratch();
    for separator in [" ", "|", " | "] {
        folder.write("in.csv", ponds_csv().replace(',', separator));
        let named = format!("separated by '{}'", separator.trim().chars().next().unwrap_or(' '));
        folder.fails(1, "generate in.csv -o out.csv", &["in.csv", &named, "commas"]);
    }
}

#[test]
fn empty_cells_read_back_from_text() {
    let folder = scratch();
    for empty in ["-1", ""] {
        folder.write("in.csv", "1,_,1\n_,1,_\n1,_,1\n".replace('_', empty));
        folder.run("generate in.csv -n 2 -s 4 --pin 0,0=1 -o out.txt");
        assert_eq!(folder.text("out.txt"), "1 1 \n 1 1\n".repeat(2));
        folder.run("check out.txt --against in.csv -n 2");
    }
}

#[test]
fn unseen_blanks_in_a_drawing_are_pointed_out() {
    let folder = scratch();
    for guide in ["--mask plan.txt", "--layout plan.txt --allow x=."] {
        let line = format!("generate ponds.txt {guide} -o out.txt");
        for (plan, size) in [("xxxx \nxxxx\nxxxx\n", "5x3"), ("xxxx\nxxxx\nxxxx\n  \n", "4x4")] {
            folder.write("plan.txt", plan);
            folder.says(0, &line, &[&format!("plan.txt is {size} with the spaces"), "--size"]);
            assert!(!folder.run(&format!("{line} --size {size}")).stderr.contains("spaces"));
        }
        folder.write("plan.txt", "xxxx\n\txx\nxxxx\n");
        folder.fails(1, &line, &["plan.txt", "line 2 has a tab"]);
    }
}

#[test]
fn a_tile_number_in_two_spellings_is_refused() {
    for odd in ["２５", "2.5E+01"] {
        let folder = Folder::with("map.csv", format!("{odd},25,7\n25,7,25\n7,25,25\n"));
        folder.fails(1, "generate map.csv -o out.csv", &[odd, "spelled differently"]);
    }
}
