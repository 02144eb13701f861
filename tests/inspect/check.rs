use image::imageops::{FilterType, resize};
use serde_json::json;

use super::support::{PONDS, ponds, scratch};

#[test]
fn passes_what_generate_and_tiles_make_in_every_format() {
    let folder = scratch();
    folder.write(
        "ponds.csv",
        PONDS.replace(',', "2;").replace('.', "1;").replace('~', "3;").replace(";\n", "\n"),
    );
    let jobs = [
        ("generate", "ponds.png", "", &["png", "gif", "bmp", "webp", "csv", "json"][..]),
        ("generate", "ponds.png", "--tile-size 1", &["png", "tmx", "tmj"]),
        ("generate", "ponds.txt", "-n 2 --border . --count ~=4..", &["txt", "csv", "json"]),
        ("generate", "ponds.csv", "-n 1 --periodic", &["csv", "json"]),
        ("tiles", "roads.json", "--periodic --pin 1,1=road", &["csv", "json"]),
    ];
    for (command, input, flags, formats) in jobs {
        let outputs: String = formats.iter().map(|format| format!(" -o out.{format}")).collect();
        folder.exits(0, &format!("{command} {input} {flags} --size 20x14 --seed 1 {outputs}"));
        for format in formats {
            let report = folder.report(0, &format!("check out.{format} --against {input} {flags}"));
            assert_eq!((&report["status"], &report["width"]), (&json!("ok"), &json!(20)));
            assert!(report["checked"].as_u64() > Some(200), "{report}");
        }
    }
}

#[test]
fn a_sample_is_its_own_perfect_copy() {
    let report = scratch().report(0, "check ponds.png --against ponds.png --periodic --symmetry 1");
    assert_eq!((&report["distance"], &report["verbatim"]), (&json!(0.0), &json!(1.0)));
    assert_eq!(report["checked"], 16 * 11);
}

#[test]
fn names_illegal_windows_and_pairs() {
    let folder = scratch();
    folder.write("out.txt", "....\n....\n...~\n");
    let line = "check out.txt --against ponds.txt";
    folder.says(5, line, &["not legal", "2 windows, 1 illegal", "3x3 window at 1,0"]);
    let report = folder.report(5, line);
    assert_eq!(report["status"], "violations");
    assert_eq!(report["misfits"][0]["cell"], json!({ "x": 1, "y": 0, "z": 0 }));

    folder.write("out.csv", "grass,road 0\n");
    let phrase = "\"grass\" at 0,0 may not touch \"road 0\" at 1,0";
    folder.says(5, "check out.csv --against roads.json", &[phrase]);
}

#[test]
fn names_each_broken_flag() {
    let flags = "--border , --pin 3,2=~ --connect ~ --count ~=..3 --max-repeats 2x1=9";
    let folder = scratch();
    let line = format!("check ponds.txt --against ponds.txt {flags}");
    let report = folder.report(5, &line);
    let broken = report["broken"].as_array().unwrap().iter();
    let found: Vec<_> = broken.map(|broken| broken["found"].as_u64().unwrap()).collect();
    assert_eq!((found, &report["illegal"]), (vec![50, 2, 18], &json!(0)));
    folder.says(
        5,
        &line,
        &["--border , does not hold: 0,0 holds \".\"", "2 regions", "the count is 18"],
    );
}

#[test]
fn counts_the_windows_that_a_template_exempts() {
    let folder = scratch();
    folder.write("holes.txt", "X????\n?????\n?????\n");
    folder.write("out.txt", "X....\n.....\n.....\n");
    folder.exits(5, "check out.txt --against ponds.txt");
    let report = folder.report(0, "check out.txt --against ponds.txt --template holes.txt");
    assert_eq!((&report["exempt_windows"], &report["checked"]), (&json!(1), &json!(2)));
}

#[test]
fn recognises_a_scaled_picture() {
    let folder = scratch();
    folder.save("big.png", &resize(&ponds(), 48, 33, FilterType::Nearest));
    folder.says(5, "check big.png --against ponds.png", &["enlarged 3 times"]);
}

#[test]
fn refuses_flags_of_the_other_kind_of_input() {
    let folder = scratch();
    folder.write("out.csv", "grass\n");
    folder.says(2, "check out.csv --against roads.json -n 2", &["learning flags"]);
    folder.says(2, "check out.csv --against roads.json ponds.txt", &["give it alone"]);
    folder.says(
        2,
        "check ponds.txt --against ponds.txt --subset A",
        &["--subset is for tile sets"],
    );
    folder.says(1, "check out.csv --against roads.json --ground", &["--ground: "]);
    folder.says(1, "check none.txt --against ponds.txt", &["none.txt"]);
}
