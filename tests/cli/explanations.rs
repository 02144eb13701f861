//! A failure names the cause, the place and a remedy, in words and in JSON.

use serde_json::json;

use crate::support::Folder;

#[test]
fn an_impossible_wrap_suggests_another_size() {
    let line = "generate chess.txt -n 2 -o a.txt --size 7 --periodic --seed 4 --json";
    let object = Folder::new().fails(3, line, &["impossible", "7x7", "--periodic"]).json();
    assert_eq!(object["status"], "impossible");
    assert_eq!(object["seed"], 4);
    assert!(!object["remedies"].as_array().unwrap().is_empty());
}

#[test]
fn pins_that_disagree_on_a_cell_are_both_named() {
    let line = "generate ponds.txt -o a.txt --pin 4,5=o --pin 30,30=o --pin 4,5=. --json";
    let object = Folder::new().fails(3, line, &["--pin 4,5=o", "--pin 4,5=."]).json();
    assert_eq!(object["cause"], "clash");
    assert_eq!(object["cell"], json!({ "x": 4, "y": 5, "z": 0 }));
    assert_eq!(object["constraints"], json!(["--pin 4,5=o", "--pin 4,5=."]));
}

#[test]
fn pins_that_cannot_be_neighbours_are_both_named() {
    let line = "generate ponds.png -o a.png --pin 4,5=#2040c0 --pin 5,5=#606060";
    Folder::new().fails(
        3,
        line,
        &["--pin '4,5=#2040c0'", "--pin '5,5=#606060'", "try: moving the pins"],
    );
}

#[test]
fn an_unreachable_count_gives_the_bound() {
    let line = "generate ponds.txt -o a.txt --size 10 --count o=500.. --json";
    let object = Folder::new().fails(3, line, &["--count o=500..", "at least 500"]).json();
    assert_eq!(object["cause"], "count");
    assert!(object["nearest"].as_u64().unwrap() <= 100);
}

#[test]
fn walled_off_cells_are_both_named() {
    let folder = Folder::new();
    folder.write("wall.txt", "         L         \n".repeat(9));
    let line = "generate ponds.txt -o a.txt --layout wall.txt --allow L=. --connect ~ --pin 2,4=~ --pin 16,4=~ --json";
    let object = folder.fails(3, line, &["no path can join", "2,4", "16,4"]).json();
    assert_eq!(object["cause"], "disconnected");
}

#[test]
fn the_debug_image_frames_the_cell_and_appears_only_on_failure() {
    let folder = Folder::new();
    let line = "generate ponds.txt -o a.txt --size 10 --debug-image why.png --pin 4,5=o";
    folder.run(line);
    assert!(!folder.path("why.png").exists());
    let run = folder.exits(3, &format!("{line} --pin 4,5=~"));
    assert!(run.stderr.contains("why.png"));
    let picture = folder.image("why.png");
    let cell = picture.width() / 10;
    assert_eq!(picture[(4 * cell, 5 * cell)].0, [255, 0, 48, 255]);
}
