//! Job files: written by hand or by `--save-job`, and described by a schema.

use std::collections::BTreeSet;
use std::process::Stdio;

use serde_json::Value;

use crate::runner::{Background, Folder, assert_mentions, wait_until};

const PONDS: &str = "......\n.~~...\n.~~...\n......\n......\n......\n";
const JOB: &str = "samples = [\"maps/ponds.txt\"]\noutput = [\"level.txt\"]\nn = 2\n\
    size = \"12x8\"\nseed = 3\nperiodic = true\npin = [\"4,4=~\", \"0,0=.\"]\n";
const FLAGS: &str = "generate work/maps/ponds.txt -o - -n 2 --size 12x8 --seed 3 --periodic";

fn scratch() -> Folder {
    let folder = Folder::with("work/maps/ponds.txt", PONDS);
    folder.write("work/job.toml", JOB);
    folder
}

#[test]
fn a_job_as_people_save_it_gives_what_its_flags_do() {
    let folder = scratch();
    let expected = folder.run(&format!("{FLAGS} --pin 4,4=~ --pin 0,0=.")).text();
    let json = r#"{ "$schema": "job.schema.json", "version": 1, "samples": "maps\\ponds.txt",
        "output": "level.txt", "pattern-size": "2", "size": "12x8", "seed": "3", "periodic": "xy",
        "pin": ["4,4=~", "0,0=."], "refine": false, "timeout": null }"#;
    for (name, text) in [
        ("job.toml", JOB.to_owned()),
        ("JOB.TOML", format!("\u{feff}# Ponds\n\n{JOB}\n").replace('\n', "\r\n")),
        ("job.json", format!("\u{feff}{json}").replace('\n', "\r\n")),
    ] {
        folder.write("work/level.txt", "");
        folder.write(&format!("work/{name}"), text);
        folder.run(&format!("run work/{name}"));
        assert_eq!(folder.text("work/level.txt"), expected, "{name}");
    }
}

#[test]
fn a_flag_replaces_all_values_of_its_key() {
    let folder = scratch();
    let overridden = folder.run("run work/job.toml -o - --pin 4,4=.").text();
    assert_eq!(overridden, folder.run(&format!("{FLAGS} --pin 4,4=.")).text());
    assert!(!folder.path("work/level.txt").exists());
}

#[test]
fn a_job_stands_for_its_inputs_and_flags() {
    let folder = scratch();
    folder.run("run work/job.toml");
    folder.run("check work/level.txt --against work/job.toml");
    folder.says(5, "check work/level.txt --against work/job.toml --pin 4,4=.", &["4,4"]);
    folder.write("empty.txt", "............\n".repeat(8));
    folder.says(5, "check empty.txt --against work/job.toml", &["4,4=~"]);
    folder.says(0, "inspect work/job.toml", &["ponds.txt", "-n 2x2"]);
    folder.fails(1, "tiles work/job.toml -o a.txt", &["is a job", "wavetile run"]);
}

#[test]
fn a_mistake_is_told_with_its_line() {
    let folder = scratch();
    for (line, phrase) in [
        ("refin = 2", "did you mean \"refine\""),
        ("classic = 1", "true or false"),
        ("scale = [2]", "scale as \"K\""),
        ("count = [\"~\"]", "count cannot be"),
        ("pattern-size = 3", "n is given twice"),
        ("version = 2", "upgrade wavetile"),
        ("border = #", "not valid TOML"),
    ] {
        folder.write("work/job.toml", format!("{JOB}{line}\n"));
        folder.fails(1, "run work/job.toml", &["job.toml:8:", phrase]);
    }
    folder.write("set.json", r#"{ "tiles": [{ "id": "a" }] }"#);
    folder.fails(1, "run set.json", &["`wavetile tiles`"]);
}

#[test]
fn a_saved_job_keeps_the_random_seed_and_moves_with_its_folder() {
    let folder = scratch();
    for job in ["saved.toml", "saved.json"] {
        folder.run(&format!("generate work/maps/ponds.txt -o work/a.txt --save-job work/{job}"));
        let first = folder.text("work/a.txt");
        let moved = Folder::with("maps/ponds.txt", PONDS);
        moved.write(job, folder.text(&format!("work/{job}")));
        moved.run(&format!("run {job}"));
        assert_eq!(moved.text("a.txt"), first);
    }
    folder.fails(3, "run work/job.toml --pin 1,1=~ --pin 1,1=. --save-job no.toml", &[]);
}

#[test]
fn watching_follows_the_job_file() {
    let folder = scratch();
    let log = std::fs::File::create(folder.path("log")).unwrap();
    let mut command = folder.command("run work/job.toml --watch");
    let _run = Background(command.stdout(Stdio::null()).stderr(log).spawn().unwrap());
    wait_until(|| folder.text("log").contains("watching"));
    folder.write("work/job.toml", JOB.replace("12x8", "12x10"));
    wait_until(|| folder.text("work/level.txt").lines().count() == 10);
}

#[test]
fn a_tiled_map_records_its_seed_and_settings() {
    let set = r#"{ "tiles": [{ "id": "a", "sockets": { "E": "a", "W": "a" } }] }"#;
    let folder = Folder::with("a.json", set);
    for name in ["map.tmx", "map.tmj"] {
        folder.run(&format!("tiles a.json -o {name} --size 3x1 --seed 8765"));
        assert_mentions(&folder.text(name), &["wavetile.seed", "--size 3x1", "--seed 8765"]);
    }
}

/// The keys that a refusal of an unknown one offers.
fn offered(folder: &Folder, command: &str, file: &str) -> BTreeSet<String> {
    folder.write("odd.json", file);
    let refusal = folder.exits(1, &format!("{command} odd.json -o a.png")).stderr;
    let keys = refusal.trim().split_once("; use ").unwrap().1;
    keys.split(", ").map(str::to_owned).collect()
}

fn described(schema: &Value) -> BTreeSet<String> {
    schema["properties"].as_object().unwrap().keys().cloned().collect()
}

#[test]
fn the_schemas_have_the_keys_that_are_read() {
    let folder = Folder::new();
    let (job, set) = (folder.run("schema job").json(), folder.run("schema tile-set").json());
    assert!(described(&job).is_superset(&offered(&folder, "run", r#"{ "zzzzzz": 1 }"#)));
    assert_eq!(described(&set), offered(&folder, "tiles", r#"{ "zzzzzz": 1 }"#));
    assert_eq!(
        described(&set["properties"]["tiles"]["items"]),
        offered(&folder, "tiles", r#"{ "tiles": [{ "zzzzzz": 1 }] }"#)
    );
}

#[test]
fn the_schema_says_where_each_key_applies() {
    let schema = Folder::new().run("schema job").json();
    let places = |key: &str| {
        let applies = schema["properties"][key]["x-applies"].as_object().unwrap();
        let names = applies.iter().filter(|(_, it)| **it == true).map(|(name, _)| name.as_str());
        Vec::from_iter(names).join(" ")
    };
    assert_eq!(places("colors"), "pictures chunks cells");
    assert_eq!(places("max-run"), "pictures maps tiles cells");
    assert_eq!(places("subset"), "tiles graphs chunks cells");
    assert_eq!(places("format"), "pictures maps tiles graphs chunks");
}
