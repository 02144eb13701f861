//! The whole product through the public `Job`, over files in memory.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::{Value, json};
use wavetile::{Assets, Code, Generated, Grid, Job, Position, Prepared, Size};

use crate::runner::{Folder, assert_mentions};

const FILES: [&str; 7] = [
    "rooms.png",
    "coast.png",
    "steering/ring.png",
    "maps/dungeon.txt",
    "maps/meadow.tmx",
    "maps/meadow.tsx",
    "maps/meadow-tiles.png",
];
const BENDS: &str = r#"{ "tiles": [
    { "id": "wall", "weight": 8, "sockets": { "N": "w", "E": "w", "S": "w", "W": "w" } },
    { "id": "bend", "rotate": true, "sockets": { "N": "p", "E": "p", "S": "w", "W": "w" } } ] }"#;

fn files() -> Vec<(&'static str, Vec<u8>)> {
    let read = |name| std::fs::read(format!("{}/samples/{name}", env!("CARGO_MANIFEST_DIR")));
    let mut files = Vec::from(FILES.map(|name| (name, read(name).unwrap())));
    files.extend([("bends.json", BENDS.into()), ("chess.txt", "ab\nba\n".into())]);
    files
}

fn job(keys: Value) -> Job {
    Job::new().update(&keys.to_string()).unwrap().clone()
}

fn prepare(keys: Value) -> Prepared {
    job(keys).prepare(&Assets::memory(files())).unwrap()
}

fn name_at(result: &Generated, x: usize, y: usize) -> String {
    let value = result.cells().get(Position::new(x, y)).unwrap();
    result.prepared().names()[value as usize].clone()
}

#[test]
fn files_from_memory_are_the_commands_files() {
    let folder = Folder::new();
    files().iter().for_each(|(name, bytes)| folder.write(name, bytes));
    for keys in [
        json!({ "samples": "rooms.png", "size": 24, "periodic": true, "scale": 2 }),
        json!({ "samples": "maps/meadow.tmx", "size": 12, "pin": "5,5=Ground:11" }),
        json!({ "samples": "maps/dungeon.txt", "size": [20, 10] }),
        json!({ "tiles": "bends.json", "size": 8 }),
    ] {
        let result = prepare(keys).generate(3).unwrap();
        folder.write("job.toml", result.job().to_file(&Assets::default(), "job.toml").unwrap());
        let formats = result.prepared().formats();
        assert!(formats.contains(&"png") && formats.contains(&"csv") && !formats.contains(&"jpeg"));
        for format in formats {
            folder.run(&format!("run job.toml -o out.{format}"));
            for (path, bytes) in result.encode(format!("out.{format}")).unwrap() {
                assert!(folder.bytes(path.to_str().unwrap()) == bytes, "{path:?}");
            }
        }
        assert!(result.pixels().unwrap().into_rgba() == folder.image("out.png").into_raw());
    }
}

#[test]
fn other_languages_spell_keys_their_own_way() {
    let plain = job(json!({
        "size": "64x48", "chunk": "-1,2", "periodic-input": "xy",
        "weight": ["a=0.5"], "allow": ["o=a", "o=b"], "pin": ["3,4=b"],
    }));
    let mut scripted = job(json!({
        "version": 1, "size": [64, 48], "chunk": [-1, 2], "periodicInput": true, "ground": true,
        "weight": { "a": 0.5 }, "allow": { "o": ["a", "b"] }, "pin": { "3,4": "b" }, "seed": 4,
    }));
    scripted.update(r#"{ "ground": false, "seed": null, "periodic_input": "xy" }"#).unwrap();
    assert_eq!(scripted, plain);

    for (wrong, phrase) in [
        (r#"{"seed": 1, "sise": 3}"#, "size"),
        (r#"{"size": [0, 1]}"#, "at least 1"),
        ("[", "JSON"),
    ] {
        let refusal = scripted.update(wrong).unwrap_err();
        assert_eq!(refusal.code(), Code::BadUsage);
        assert_mentions(&refusal.to_string(), &[phrase]);
        assert_eq!(scripted, plain);
    }
}

#[test]
fn an_adapted_job_gives_what_a_fresh_one_does_and_reads_only_if_it_must() {
    let assets = Assets::memory(files());
    let base = job(json!({ "samples": "coast.png", "size": 16 }));
    let prepared = base.prepare(&assets).unwrap();
    for change in [
        json!({ "size": 20, "periodic": true, "pin": "3,3=#f3e2a9" }),
        json!({ "n": 2 }),
        json!({ "anchor": "top" }),
        json!({ "size": null, "mask": "steering/ring.png" }),
    ] {
        let changed = base.clone().update(&change.to_string()).unwrap().clone();
        let cells = |prepared: &Prepared| prepared.generate(1).unwrap().cells().to_grid();
        let adapted = prepared.adapt(&changed).unwrap();
        assert_eq!(cells(&adapted), cells(&changed.prepare(&assets).unwrap()), "{change}");
        assert_eq!(cells(&adapted.adapt(&base).unwrap()), cells(&prepared), "{change}");
    }

    let folder = Folder::with("chess.txt", "ab\nba\n");
    let mut on_disk = job(json!({ "samples": folder.path("chess.txt"), "n": 2 }));
    let prepared = on_disk.prepare(&Assets::disk()).unwrap();
    drop(folder);
    assert_eq!(prepared.adapt(on_disk.set("size", "7").unwrap()).unwrap().size(), Size::new(7, 7));
    assert_eq!(prepared.adapt(on_disk.set("n", "1").unwrap()).unwrap_err().code(), Code::BadInput);
}

#[test]
fn chunks_join_up() {
    let prepared = prepare(json!({ "tiles": "bends.json", "size": 8 }));
    let pieces = [-1, 0].map(|x| prepared.chunk(5, x, 2).unwrap());
    let whole = Grid::from_fn(Size::new(16, 8), |at| {
        pieces[at.x / 8].cells().get(Position::new(at.x % 8, at.y)).unwrap()
    });
    let wide = prepare(json!({ "tiles": "bends.json", "size": [16, 8] }));
    assert!(wide.check(&whole).unwrap().is_legal());
    assert_eq!(
        pieces[0].job(),
        job(json!({ "tiles": "bends.json", "size": 8, "seed": 5, "chunk": [-1, 2] }))
    );
}

#[test]
fn an_edit_takes_a_name_with_several_variants_and_keeps_the_rest() {
    let prepared = prepare(json!({ "tiles": "bends.json", "size": 12, "border": "wall" }));
    let mut result = prepared.generate(1).unwrap();
    let before = result.cells().to_grid();
    // Beside the border, the bend as it is drawn does not fit.
    result.edit(6..12, 0..6, 2, &["10,1=bend"]).unwrap();
    let after = result.cells().to_grid();
    assert!(name_at(&result, 10, 1).starts_with("bend"));
    assert!(prepared.check(&after).unwrap().is_legal());
    let restored = |at: Position| if at.x >= 6 && at.y < 6 { before[at] } else { after[at] };
    assert_eq!(Grid::from_fn(after.size(), restored), before);

    for (columns, pin, code) in [
        (0..3, "0,0=bend", Code::Impossible),
        (0..3, "5,0=wall", Code::BadUsage),
        (0..13, "1,0=wall", Code::BadUsage),
        (0..3, "1,0=door", Code::BadInput),
    ] {
        assert_eq!(result.edit(columns, 0..3, 0, &[pin]).unwrap_err().code(), code, "{pin}");
    }
    let stuck = result.edit(10..11, 1..2, 0, &["10,1=wall"]).unwrap_err();
    assert_mentions(&stuck.to_string(), &["10,1", "a larger region"]);
    assert_eq!(result.cells().to_grid(), after);
}

#[test]
fn a_playback_ends_on_the_result_and_single_values_can_be_drawn() {
    let prepared = prepare(json!({ "samples": "rooms.png", "size": 24 }));
    let frames = prepared.playback(4).unwrap();
    assert!(frames.len() > 10 && frames[0] != frames[frames.len() - 1]);
    assert_eq!(frames.last(), Some(&prepared.generate(4).unwrap().pixels().unwrap()));

    let alone = |value| prepared.draw(&Grid::new(Size::new(1, 1), vec![value]).unwrap());
    let floor = prepared.values("#e8d5ae").unwrap()[0];
    assert_eq!(alone(floor).unwrap().rgba(), [0xe8, 0xd5, 0xae, 0xff]);
    assert_eq!(alone(1000).unwrap_err().code(), Code::BadUsage);
}

#[test]
fn a_failure_has_the_commands_facts_and_edits_that_mend_it() {
    let mut odd = job(json!({ "samples": "chess.txt", "n": 2, "size": 5, "periodic": true }));
    let assets = Assets::memory(files());
    let failure = odd.prepare(&assets).unwrap().generate(1).unwrap_err();
    let folder = Folder::with("chess.txt", "ab\nba\n");
    let printed = folder.report(3, "generate chess.txt -n 2 -s 5 --periodic --seed 1 -o a.txt");
    assert_eq!(json!(failure), printed);

    let detailed: Value = serde_json::from_str(&failure.to_json()).unwrap();
    assert_eq!(detailed["remedies"][0]["text"], printed["remedies"][0]);
    odd.update(&detailed["remedies"][0]["edits"].to_string()).unwrap();
    odd.prepare(&assets).unwrap().generate(1).unwrap();
}

#[test]
fn cancelling_holds_from_reading_to_writing() {
    let (assets, flag) = (Assets::memory(files()), Arc::new(AtomicBool::new(true)));
    let meadow = job(json!({ "samples": "maps/meadow.tmx", "size": 128 }));
    assert_eq!(meadow.prepare_with(&assets, flag.clone()).unwrap_err().code(), Code::GaveUp);

    flag.store(false, Ordering::Relaxed);
    let prepared = meadow.prepare_with(&assets, flag.clone()).unwrap();
    let mut result = prepared.generate(1).unwrap();
    let broken = prepared.generate_with(1, &|_| ControlFlow::Break(()));
    assert_eq!(broken.unwrap_err().code(), Code::GaveUp);

    flag.store(true, Ordering::Relaxed);
    assert_eq!(prepared.generate(1).unwrap_err().code(), Code::GaveUp);
    assert_eq!(result.encode("a.csv").unwrap_err().code(), Code::GaveUp);
    assert_eq!(result.edit(0..4, 0..4, 1, &[]).unwrap_err().code(), Code::GaveUp);
    prepared.cancelled_by(Arc::default()).generate(1).unwrap().encode("a.png").unwrap();
    result.cancel_by(Arc::default());
    result.encode("a.csv").unwrap();
}

#[test]
fn a_file_in_memory_stands_before_the_disk() {
    let folder = Folder::with("a.txt", "aa\naa\n");
    let path = folder.path("a.txt");
    let assets = Assets::disk().with(&path, "bb\nbb\n");
    let prepared = job(json!({ "samples": path, "n": 1 })).prepare(&assets).unwrap();
    assert_eq!(prepared.names(), ["b"]);
}

#[test]
fn finding_the_pins_to_blame_takes_bounded_work() {
    let assets =
        Assets::memory([("village.png", &include_bytes!("../../samples/village.png")[..])]);
    let pin = |step| format!("{},{}=#93c266", 29 + step, 24 + (17 * step + 28) / 57);
    let keys = json!({ "samples": "village.png", "size": "132x72", "periodic": true, "threads": 1,
        "pin": Vec::from_iter((0..58).map(pin)) });
    let prepared = Job::new().update(&keys.to_string()).unwrap().prepare(&assets).unwrap();
    // Progress is reported by work, not by time.
    let reports = AtomicUsize::new(0);
    let count = |_| {
        reports.fetch_add(1, Ordering::Relaxed);
        ControlFlow::Continue(())
    };
    let failure = serde_json::to_value(prepared.generate_with(3, &count).unwrap_err()).unwrap();
    assert_eq!(failure["status"], "impossible");
    assert_eq!(failure["constraints"].as_array().unwrap().len(), 4);
    assert!(reports.load(Ordering::Relaxed) < 1000, "{reports:?}");
}

#[test]
fn a_saved_job_names_its_own_folder_with_a_dot() {
    for (name, folder) in [("job.toml", "."), ("maps/job.toml", "maps")] {
        let mut job = Job::new();
        job.set("samples", folder).unwrap();
        let saved = job.to_file(&Assets::default(), name).unwrap();
        assert!(saved.contains(r#"".""#), "{saved}");
        Job::load(&Assets::default().with(name, saved.as_bytes()), name).unwrap();
    }
}
