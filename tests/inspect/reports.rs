use serde_json::json;

use super::support::{PONDS, ROADS, scratch};

const RED: image::Rgba<u8> = image::Rgba([255, 40, 40, 255]);

#[test]
fn reports_values_patterns_and_seams() {
    let folder = scratch();
    folder.write("scene.txt", "....\n.|..\n....\n####\n");
    let line = "inspect scene.txt -n 2 --symmetry 1 --periodic-input";
    let report = folder.report(0, line);
    assert_eq!(report["values"][0], json!({ "name": ".", "count": 11, "usable": true }));
    assert_eq!((&report["patterns"], &report["dead_ends"]), (&json!(7), &json!(0)));
    assert_eq!(report["seams"]["x"], json!({ "wraps": true, "windows": 3, "familiar": 3 }));
    assert_eq!(report["seams"]["y"], json!({ "wraps": false, "windows": 3, "familiar": 0 }));
    folder.says(
        0,
        line,
        &[
            "characters  3: '.' (68.8%)",
            "seam in y   wraps; 0 of the 3",
            "--periodic-input=x, or --ground",
        ],
    );
}

#[test]
fn marks_dead_ends_where_they_are_and_names_what_is_lacking() {
    let folder = scratch();
    folder.write("corner.txt", PONDS.replacen('.', "#", 1));
    let line = "inspect corner.txt --periodic-input=none --dead-ends marked.png --sheet sheet.png";
    folder.says(0, line, &["1 of the characters can stand only near an output's edges ('#')"]);
    let marked = folder.image("marked.png");
    let red: Vec<_> = marked.enumerate_pixels().filter(|(.., pixel)| **pixel == RED).collect();
    assert!(!red.is_empty());
    assert!(red.iter().all(|&(x, y, _)| x < marked.width() / 3 && y < marked.height() / 2));
    assert!(folder.image("sheet.png").pixels().any(|pixel| *pixel == RED));

    folder.exits(0, "inspect ponds.png --dead-ends marked.png --sheet sheet.png");
    for name in ["marked.png", "sheet.png"] {
        let picture = folder.image(name);
        assert!(picture.pixels().all(|pixel| *pixel != RED));
        assert!(picture.pixels().any(|pixel| pixel.0 == [0x00, 0x40, 0xc0, 0xff]));
    }
}

#[test]
fn lists_what_fits_on_each_face_of_each_variant() {
    let folder = scratch();
    let report = folder.report(0, "inspect roads.json --sheet sheet.png");
    let road = &report["variants"][1];
    assert_eq!(road["name"], "road 0");
    assert_eq!(road["fits"]["E"], json!(["road 0"]));
    assert_eq!(road["fits"]["N"], json!(["grass", "road 0"]));
    assert_eq!(report["warnings"], json!([]));
    assert!(folder.path("sheet.png").exists());
    folder.says(
        0,
        "inspect roads.json",
        &["2 tiles in 3 variants", "0: grass (weight 3, type LAND)", "  E  grass, road 1"],
    );
}

#[test]
fn shows_a_tile_sets_warnings() {
    let folder = scratch();
    folder.write("typo.json", ROADS.replace(r#""W": "r""#, r#""W": "rr""#));
    folder.says(0, "inspect typo.json", &["  W  nothing", "warning: tile \"road\": nothing fits"]);
}

#[test]
fn refuses_bad_destinations_and_writes_nothing() {
    let folder = scratch();
    folder.says(1, "inspect ponds.png --sheet ponds.png", &["also an input"]);
    folder.says(2, "inspect ponds.png --sheet a.png --dead-ends b.txt", &["must be a picture"]);
    folder.says(2, "inspect roads.json --sheet a.png --dead-ends b.png", &["tile set"]);
    assert!(!folder.path("a.png").exists());
}
