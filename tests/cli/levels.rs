//! Groups, spacing, runs, paths and gates, as flags and in job files.

use serde_json::json;

use crate::runner::Folder;

const CRYPT: &str = "\
########################
########################
##.....######......#####
##.....######......#####
##..S..........K...#####
##.....######......#####
##.....######......#####
####.##########.########
####.##########.########
####.##########.########
####.#######......######
####.#######......######
####...D......E...######
############......######
############...C..######
############......######
############......######
########################
";
const FLOOR: &str = "--group floor=. --group floor=item --group item=S --group item=K --group item=D --group item=E --group item=C --connect floor";
const ONE_EACH: &str = "--count S=1 --count K=1 --count D=1 --count E=1";

fn crypt() -> Folder {
    Folder::with("crypt.txt", CRYPT)
}

/// Makes `a.txt`, which the checker must accept.
#[track_caller]
fn make(folder: &Folder, run: &str, steering: &str) -> String {
    folder.run(&format!("generate crypt.txt -o a.txt {run} {steering}"));
    folder.run(&format!("check a.txt --against crypt.txt {steering}"));
    folder.text("a.txt")
}

#[test]
fn all_goals_hold_together() {
    let steering = format!(
        "{FLOOR} {ONE_EACH} --count C=4 --spacing C=8 --max-run floor=24 --gate S K D E --path S E 50..70"
    );
    let mut keys = std::collections::HashSet::new();
    for (seed, wrapping) in (1..=6).zip(["", "--periodic", "--border #"].iter().cycle()) {
        let level = make(
            &crypt(),
            &format!("--size 48x40 --seed {seed}"),
            &format!("{steering} {wrapping}"),
        );
        keys.insert(level.find('K'));
    }
    assert_eq!(keys.len(), 6);
}

/// The sample's only small junction holds the value, so joining regions keeps adding it.
#[test]
fn a_count_is_met_where_its_value_holds_regions_together() {
    let sample = include_str!("../../samples/maps/dungeon.txt")
        .replace("#......###.########....#", "#......###.########..E.#");
    let folder = Folder::with("crypt.txt", sample);
    make(&folder, "-n 3 --size 96 --seed 1", "--connect . --connect + --connect E --count E=1");
}

#[test]
fn walks_need_no_counts() {
    make(&crypt(), "--size 48 --seed 1", &format!("{FLOOR} --gate S K D E --path S E 30.."));
}

#[test]
fn the_map_gives_way_between_pinned_ends() {
    for goal in ["--path S E ..70", "--path S E 110..130", "--gate S K D E"] {
        let steering = format!("{FLOOR} {ONE_EACH} --pin 5,5=S --pin 34,34=E {goal}");
        make(&crypt(), "--size 40 --seed 2", &steering);
    }
}

#[test]
fn goals_serve_tile_sets() {
    let set = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/tilesets/dungeon/dungeon.json");
    let steering = "--connect FLOOR --connect DOOR --count stairs=1 --count chest=1 --gate stairs bones DOOR chest --path stairs chest 25..40 --spacing HAZARD=4";
    let (folder, set) = (Folder::new(), crate::runner::word(set));
    folder.run(&format!("tiles {set} -o a.json --size 32 --seed 1 {steering}"));
    folder.run(&format!("check a.json --against {set} {steering}"));
}

#[test]
fn check_measures_each_goal() {
    let folder = Folder::with("a.txt", "K.S.D.E\n.#####.\n.##C##.\n...C..#\n");
    let check = |code, steering: &str, phrase: &str| {
        folder.says(
            code,
            &format!("check a.txt --against a.txt -n 1 {FLOOR} {steering}"),
            &[phrase],
        );
    };
    check(
        0,
        "--gate S K D E --path S E 4 --path K C ..6 --max-run floor=7 --max-run .=3 --spacing S=9",
        "is legal",
    );
    check(5, "--path S C 9..", "the shortest walk, to 3,3, has 8 steps");
    check(5, "--gate S E D K", "no key can be reached from the start at 2,0");
    check(5, "--gate S K D C", "the goal at 3,2 can be reached without stepping on a door");
    check(5, "--gate S K D E --periodic=x", "the goal at 6,0");
    check(5, "--max-run .=2", "3 are in a line from 0,1");
    check(5, "--spacing C=2", "3,2 is only 1 from another");
    check(0, "--group end=K --group end=E --spacing end=6", "is legal");
    check(
        5,
        "--group end=K --group end=E --spacing end=2 --periodic=x",
        "0,0 is only 1 from another",
    );
}

#[test]
fn job_files_spell_words_in_three_ways() {
    let folder = crypt();
    let flags = "--size 32 --seed 1 --connect . --connect S --connect E --path S E 20..25";
    folder.run(&format!("generate crypt.txt -o a.txt {flags} --save-job saved.toml"));
    folder.run("run saved.toml -o b.txt");
    assert_eq!(folder.text("a.txt"), folder.text("b.txt"));
    for path in [json!(["S E 20..25"]), json!([["S", "E", "20..25"]]), json!(["S", "E", "20..25"])]
    {
        let job = json!({ "samples": ["crypt.txt"], "size": 32, "seed": 1, "connect": [".", "S", "E"], "path": path });
        folder.write("job.json", job.to_string());
        folder.run("run job.json -o b.txt");
        assert_eq!(folder.text("a.txt"), folder.text("b.txt"));
    }
    folder.write("job.json", r#"{ "path": ["S", "E"] }"#);
    assert!(folder.attempt("run job.json -o b.txt").stderr.contains("FROM TO MIN..MAX"));
}

#[test]
fn a_group_takes_a_range_of_tile_numbers() {
    let folder = Folder::with("a.csv", "1,30,1,35\n33,1,36,1\n1,1,1,1\n");
    let check = "check a.csv --against a.csv -n 1";
    folder.run(&format!("{check} --group tree=30..35 --count tree=3"));
    folder.fails(
        1,
        &format!("{check} --group tree=40..45"),
        &["--group tree=40..45", "no tile from 40 to 45"],
    );
    folder.fails(1, &format!("{check} --group a=b --group b=a"), &["holds only groups"]);
    folder.says(0, &format!("{check} --group 1=30 --count 1=1"), &["1 now means the group"]);
}

#[test]
fn failures_name_the_clash_and_the_nearest_figure() {
    let folder = crypt();
    let fails = |code, steering: &str, cause: &str, flags: &[&str]| {
        let report = folder
            .report(code, &format!("generate crypt.txt -o a.txt --seed 1 {FLOOR} {steering}"));
        assert_eq!(report["cause"], cause, "{report}");
        let named = report["constraints"].as_array().unwrap();
        assert!(flags.iter().all(|&flag| named.contains(&flag.into())), "{report}");
        report["nearest"].as_u64()
    };
    let pins = ["--pin 4,4=S", "--pin 20,20=E"];
    let far = format!("--size 26 --weight S=0 --weight E=0 {} --path S E ..20", pins.join(" "));
    assert_eq!(fails(3, &far, "path", &[pins[0], pins[1], "--path S E ..20"]), Some(32));
    let crowd = ["--count C=10", "--spacing C=10"];
    assert_eq!(fails(3, &format!("--size 30 {}", crowd.join(" ")), "count", &crowd), Some(9));
    let near = ["--pin 4,4=C", "--pin 9,9=C", "--spacing C=6"];
    assert_eq!(fails(3, &format!("--size 20 {}", near.join(" ")), "spacing", &near), Some(5));
    fails(
        3,
        "--size 20 --weight K=0 --gate S K D E",
        "absent",
        &["--weight K=0", "--gate S K D E"],
    );
    let nearest = fails(4, "--size 12 --path S E 100", "path", &["--path S E 100"]);
    assert!((10..100).contains(&nearest.unwrap()));
    folder.fails(2, "generate crypt.txt -o a.txt --path S E 5", &["--connect"]);
    folder.fails(
        1,
        "generate crypt.txt -o a.txt --connect . --gate S K S E",
        &["a value of its own"],
    );
}
