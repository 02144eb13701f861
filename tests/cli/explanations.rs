//! A failure names the cause, the place and a remedy, in words and in JSON.

use serde_json::json;

use super::support::{YARD, draw, scratch};

#[test]
fn an_impossible_wrap_suggests_another_size() {
    let line = "generate chess.txt -n 2 -o a.txt --size 7 --periodic --seed 4 --json";
    let object = scratch().fails(3, line, &["impossible", "7x7", "--periodic"]).json();
    assert_eq!(object["status"], "impossible");
    assert_eq!(object["seed"], 4);
    assert!(!object["remedies"].as_array().unwrap().is_empty());
}

#[test]
fn pins_that_disagree_on_a_cell_are_both_named() {
    let line = "generate ponds.txt -o a.txt --pin 4,5=o --pin 30,30=o --pin 4,5=. --json";
    let object = scratch().fails(3, line, &["--pin 4,5=o", "--pin 4,5=."]).json();
    assert_eq!(object["cause"], "clash");
    assert_eq!(object["cell"], json!({ "x": 4, "y": 5, "z": 0 }));
    assert_eq!(object["constraints"], json!(["--pin 4,5=o", "--pin 4,5=."]));
}

#[test]
fn pins_that_cannot_be_neighbours_are_both_named() {
    let line = "generate ponds.png -o a.png --pin 4,5=#2040c0 --pin 5,5=#606060";
    scratch().fails(
        3,
        line,
        &["--pin '4,5=#2040c0'", "--pin '5,5=#606060'", "try: moving the pins"],
    );
}

#[test]
fn an_unreachable_count_gives_the_bound() {
    let line = "generate ponds.txt -o a.txt --size 10 --count o=500.. --json";
    let object = scratch().fails(3, line, &["--count o=500..", "at least 500"]).json();
    assert_eq!(object["cause"], "count");
    assert!(object["nearest"].as_u64().unwrap() <= 100);
}

#[test]
fn counts_that_contradict_each_other_are_both_named() {
    let line = "generate ponds.txt -o a.txt --size 64 --group any=o --group any=~ --count any=..3";
    let phrases = ["at least 5", "at most 3", "--count any=..3", "--count o=5"];
    scratch().fails(3, &format!("{line} --count o=5"), &phrases);
    scratch().run("generate ponds.txt -o a.txt --seed 1 --count o=..3 --count ~=5..");
}

#[test]
fn walled_off_cells_are_both_named() {
    let folder = scratch();
    folder.write("wall.txt", "         L         \n".repeat(9));
    let line = "generate ponds.txt -o a.txt --layout wall.txt --allow L=. --connect ~ --pin 2,4=~ --pin 16,4=~ --json";
    let object = folder.fails(3, line, &["no path can join", "2,4", "16,4"]).json();
    assert_eq!(object["cause"], "disconnected");
}

#[test]
fn the_debug_image_frames_the_cell_and_appears_only_on_failure() {
    let folder = scratch();
    let line = "generate ponds.txt -o a.txt --size 10 --debug-image why.png --pin 4,5=o";
    folder.run(line);
    assert!(!folder.path("why.png").exists());
    let run = folder.exits(3, &format!("{line} --pin 4,5=~"));
    assert!(run.stderr.contains("why.png"));
    let picture = folder.image("why.png");
    let cell = picture.width() / 10;
    assert_eq!(picture[(4 * cell, 5 * cell)].0, [255, 0, 48, 255]);
}

#[test]
fn only_settings_that_can_be_loosened_are_advised() {
    let folder = scratch();
    for (flags, advice) in [
        ("", "looser rules: a smaller -n, or a sample"),
        ("--symmetry 1", "a smaller -n, more --symmetry, or a sample"),
        ("--periodic-input=x", "a smaller -n, --periodic-input, or a sample"),
        ("-n 3x2", "a smaller -n, or a sample"),
        ("--ground", "a smaller -n, or a sample"),
        ("-n 1", "looser rules: -n soft, or a sample"),
    ] {
        let line =
            format!("generate ponds.png -o a.png --pin 4,5=#2040c0 --pin 5,5=#606060 {flags}");
        folder.fails(3, &line, &[advice]);
    }
}

#[test]
fn a_last_option_comes_with_what_ruled_it_out() {
    let line = "generate ponds.txt -o a.txt --pin 4,5=~ --pin 5,5=o";
    scratch().fails(3, line, &["could only have been", "but no 3x3 window of the sample"]);
}

#[test]
fn a_count_names_tiles_and_bans_as_the_user_did() {
    let folder = scratch();
    folder.write("yard.json", YARD);
    folder.fails(3, "tiles yard.json -o a.csv --size 3 --count soil=10", &["hold 'soil' must"]);
    let line = "generate ponds.txt -o a.txt --count o=2 --weight o=0";
    folder.fails(3, line, &["try: a small --weight"]);
}

#[test]
fn a_template_that_cannot_go_on_gets_advice_for_its_case() {
    let folder = scratch();
    draw("~o~\n~?~\n~~~").save(folder.path("bad.png")).unwrap();
    let line = "generate ponds.png -o a.png --template bad.png";
    assert!(!folder.fails(3, line, &["without --scale"]).stderr.contains("cropping"));
    folder.fails(3, &format!("{line} --size 9"), &["cropping"]);
}

#[test]
fn a_batch_job_is_advised_in_attributes() {
    let folder = scratch();
    std::fs::create_dir(folder.path("samples")).unwrap();
    draw(".~\n~.").save(folder.path("samples/Chess.png")).unwrap();
    folder.write(
        "jobs.xml",
        r#"<samples>
            <overlapping name="Chess" N="2" size="7" periodic="True" symmetry="1"/>
            <overlapping name="Chess" N="3" periodicInput="False"/>
            <overlapping name="Chess" N="2" size="100000"/>
        </samples>"#,
    );
    let phrases = [
        r#"leaving out periodic="True""#,
        "a smaller N, more symmetry",
        "lower N",
        "lower the size",
    ];
    let run = folder.fails(3, "batch jobs.xml -o out", &phrases);
    assert!(!run.stderr.contains(" -"), "{}", run.stderr);
}
