//! Hexagonal and staggered maps and tile sets, through the binary.

use serde_json::json;

use super::scratch;
use crate::runner::Folder;

#[test]
fn a_hexagonal_map_grows_in_its_own_form() {
    let folder = scratch();
    let steering = "--periodic --count 7=5 --pin 3,3=6";
    folder.run(&format!(
        "generate realm.tmx -o a.tmx -o a.tmj -o a.png --size 40x30 --seed 1 {steering}"
    ));
    assert!(
        folder.report(0, "inspect realm.tmx")["rules"].as_str().unwrap().contains("--likeness")
    );
    let map = folder.json("a.tmj");
    let form = ["orientation", "staggeraxis", "staggerindex", "hexsidelength"].map(|key| &map[key]);
    assert_eq!(json!(form), json!(["hexagonal", "x", "odd", 8]));
    assert_eq!(folder.image("a.png").dimensions(), (40 * 12 + 4, 30 * 14 + 7));
    for map in ["a.tmx", "a.tmj"] {
        folder.run(&format!("check {map} --against realm.tmx {steering}"));
    }
    folder.run("inspect realm.tmx -n 3 --sheet sheet.png --dead-ends ends.png");

    // The same cells with the other columns shifted have other neighbours.
    for name in ["a.tmx", "realm.tmx"] {
        folder.write(&format!("even-{name}"), folder.text(name).replace("\"odd\"", "\"even\""));
    }
    folder.says(5, "check even-a.tmx --against even-realm.tmx -n 3", &["the window around"]);
    folder.fails(1, "check even-a.tmx --against realm.tmx", &["even columns", "odd columns"]);
}

#[test]
fn an_infinite_map_keeps_its_neighbours_wherever_it_starts() {
    let folder = scratch();
    let realm = folder
        .text("realm.tmx")
        .replace(r#"infinite="0""#, r#"infinite="1""#)
        .replace("\"odd\"", "\"even\"");
    let moved = realm.replace("csv\">", r#"csv"><chunk x="-5" y="3" width="30" height="24">"#);
    folder.write("moved.tmx", moved.replace("</data>", "</chunk></data>"));
    let patterns = |map: &str| folder.report(0, &format!("inspect {map} -n 2"))["patterns"].clone();
    assert_eq!(patterns("moved.tmx"), patterns("realm.tmx"));
    assert_eq!(patterns("realm.tmx moved.tmx"), patterns("realm.tmx"));
}

#[test]
fn a_draft_copies_shapes_whole_in_every_stagger() {
    let folder = scratch();
    // Two cells that touch across a slant, far from the next two.
    let cell = |x: usize, y: usize| match (x % 6, y % 6) {
        (2, 2) => "4",
        (3, 3) => "6",
        _ => "1",
    };
    let cells = Vec::from_iter((0..24).flat_map(|y| (0..30).map(move |x| cell(x, y)))).join(",");
    let realm = folder.text("realm.tmx").replace("\"odd\"", "\"even\"");
    let (head, _) = realm.split_once("csv\">").unwrap();
    for (orientation, axis) in
        [("hexagonal", "x"), ("hexagonal", "y"), ("staggered", "x"), ("staggered", "y")]
    {
        let head =
            head.replace("hexagonal", orientation).replace("axis=\"x", &format!("axis=\"{axis}"));
        folder.write("pairs.tmx", format!("{head}csv\">{cells}</data></layer></map>"));
        // No rule holds the two together here, so only the draft can.
        folder.run("generate pairs.tmx -n soft -o a.tmx -o a.csv --size 60 --seed 1");
        let (pairs, report) = (
            folder.text("a.csv").matches('4').count(),
            folder.attempt("check a.tmx --against pairs.tmx -n 1 --json").json(),
        );
        assert!(
            pairs > 40 && 2 * report["illegal"].as_u64().unwrap() < pairs as u64,
            "{orientation} {axis}: {pairs}, {report}"
        );
        for rules in
            ["-n 1 --likeness 3", "-n 2 --likeness 3 --periodic", "-n 1 --likeness 2 --chunk -1,2"]
        {
            folder.run(&format!("generate pairs.tmx {rules} -o a.tmx --size 40 --seed 1"));
            folder.run(&format!(
                "check a.tmx --against pairs.tmx {}",
                rules.split(" --chunk").next().unwrap()
            ));
        }
    }
}

#[test]
fn chunks_of_hexagons_fit_together() {
    let folder = scratch();
    let chunk = |at: &str| {
        folder.run(&format!("tiles rivers.toml -o c.csv --size 12x10 --seed 4 --chunk {at}"));
        folder.text("c.csv")
    };
    let row = |y: i32| {
        let (left, right) = (chunk(&format!("-1,{y}")), chunk(&format!("0,{y}")));
        String::from_iter(
            left.lines().zip(right.lines()).map(|(left, right)| format!("{left},{right}\n")),
        )
    };
    folder.write("world.csv", row(-1) + &row(0));
    folder.run("check world.csv --against rivers.toml");
}

#[test]
fn a_hexagon_turns_by_sixths() {
    let folder = scratch();
    let report = folder.report(0, "inspect rivers.toml");
    assert_eq!(report["warnings"], json!([]));
    let spring = report["variants"]
        .as_array()
        .unwrap()
        .iter()
        .find(|variant| variant["name"] == "spring 1")
        .unwrap();
    assert!(spring["fits"]["NE"].as_array().unwrap().contains(&json!("spring 4")));
    assert!(spring["fits"]["E"].as_array().unwrap().contains(&json!("grass")));

    folder.run("tiles rivers.toml -o a.tmx -o a.png --size 20 --seed 1 --border sea");
    folder.run("check a.tmx --against rivers.toml --border sea");
    let picture = folder.image("a.png");
    let is_inner = |x: u32, y: u32| {
        (14..picture.width() - 14).contains(&x) && (8..picture.height() - 8).contains(&y)
    };
    assert!(picture.enumerate_pixels().all(|(x, y, pixel)| pixel[3] == 255 || !is_inner(x, y)));
}

#[test]
fn hexagons_without_images_are_drawn_as_hexagons() {
    let sockets = json!({ "N": "a", "NE": "a", "SE": "a", "S": "a", "SW": "a", "NW": "a" });
    let set =
        json!({ "grid": "hex", "tiles": [{ "id": "a", "color": "#102030", "sockets": sockets }] });
    let folder = Folder::with("set.json", set.to_string());
    folder.run("tiles set.json -o a.png -o a.tmj --size 1");
    let picture = folder.image("a.png");
    assert_eq!(
        (picture.dimensions(), picture[(0, 0)][3], picture[(0, 7)].0),
        ((16, 14), 0, [16, 32, 48, 255])
    );
    assert_eq!(folder.json("a.tmj")["staggeraxis"], "x");
}

#[test]
fn what_a_staggered_grid_cannot_do_is_refused_by_name() {
    let folder = scratch();
    folder.write("hole.csv", "1,?\n?,?\n");
    for (flags, cause) in [
        ("--size 9x8 --periodic", "make the width even"),
        ("--size 9x8 --chunk 0,0", "make the size even"),
        ("--ground", "--ground"),
        ("--symmetry mirror", "hexagonal"),
        ("-n 2x3", "one number"),
        ("--size 8 --template hole.csv --template-at 1,0", "--template-at"),
    ] {
        folder.fails(2, &format!("generate realm.tmx -o a.png {flags}"), &[cause]);
    }
    folder.fails(2, "tiles rivers.toml -o a.png --size 4x4x2", &["levels"]);
    folder.fails(1, "tiles rivers.toml -o a.vox", &["hexagons"]);
    folder.fails(1, "generate realm.tmx meadow.tmx -o a.png", &["meadow.tmx"]);
    folder.write("square.toml", folder.text("rivers.toml").replace("grid = \"hex\"", ""));
    folder.fails(1, "tiles square.toml -o a.png", &["\"grid\": \"hex\""]);
}
