//! True proofs, hard small jobs, and sizes that are declared but never held.

use super::support::{PONDS, scratch};
use crate::runner::{Folder, word};

/// Generates, and has the checker accept the result.
#[track_caller]
fn solves(folder: &Folder, command: &str, input: &str, run: &str, steering: &str) {
    folder.run(&format!("{command} {input} -o out.json {run} {steering}"));
    folder.run(&format!("check out.json --against {input} {steering}"));
}

#[test]
fn nothing_is_asked_of_the_hidden_cells_of_a_cut_window() {
    let folder = scratch();
    folder.write("gap.txt", "## ##\n## ##\n");
    let line = "generate chess.txt -n 2 --mask gap.txt --pin 0,0=a --pin 3,0=a -o -";
    assert_eq!(folder.run(line).text(), "ab ab\nba ba\n");
    folder.write("two.txt", "ab\nac\n");
    let line = "generate two.txt -n 2 --symmetry 1 --periodic-input=none --size 1x3 -o -";
    assert_eq!(folder.run(line).text(), "a\na\na\n");
}

#[test]
fn solutions_are_found_where_the_weights_do_not_lead() {
    let flat = r#"{ "tiles": [
        { "id": "a", "sockets": { "N": "p", "E": "p", "S": "p", "W": "r" } },
        { "id": "b", "weight": 10, "sockets": { "N": "q", "E": "r", "S": ["p", "q"], "W": "p" } },
        { "id": "c", "weight": 0.1, "rotate": true, "sockets": { "N": ["p", "r"], "E": "p", "S": ["p", "r"], "W": ["p", "q"] } },
        { "id": "d", "weight": 0.1, "rotate": true, "sockets": { "N": "r", "E": "p", "S": ["r", "p"], "W": ["q", "r"] } } ] }"#;
    let layered = r#"{ "tiles": [
        { "id": "a", "weight": 0.1, "sockets": { "N": ["q", "p"], "E": ["p", "q"], "S": "q", "W": "q", "U": "q", "D": ["p", "q"] } },
        { "id": "b", "weight": 10, "rotate": true, "sockets": { "N": ["p", "q"], "E": "q", "S": "q", "W": ["q", "p"], "U": "p", "D": "p" } },
        { "id": "c", "weight": 0.1, "sockets": { "N": "p", "E": "p", "S": "p", "W": "q", "U": "q", "D": "p" } } ] }"#;
    for (set, size, steering) in [
        (flat, "6x3", "--count c=4..5 --count d=3 --connect b --periodic=xy"),
        (layered, "9x8x3", "--count c=49..265 --periodic=y"),
    ] {
        for seed in [1, 128, 412] {
            let run = format!("--size {size} --seed {seed}");
            solves(&Folder::with("set.json", set), "tiles", "set.json", &run, steering);
        }
    }
}

#[test]
fn a_dense_count_is_reached_at_ten_times_the_area() {
    let folder = Folder::with("ponds.txt", PONDS);
    for (side, least) in [(40, 80), (127, 807)] {
        let (run, steering) = (format!("--size {side} --seed 1"), format!("--count o={least}.."));
        solves(&folder, "generate", "ponds.txt", &run, &steering);
    }
}

#[cfg(target_os = "linux")]
fn within_memory(folder: &Folder, flags: &str) -> std::process::Output {
    let script = format!(
        "ulimit -v 1200000; exec \"$0\" generate ponds.txt -o a.txt --seed 1 --threads 1 {flags}"
    );
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_wavetile")]).current_dir(folder.root());
    shell.output().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_or_a_draft_that_outgrows_the_memory_is_refused() {
    for (job, need) in [("--size 32768", "2147 MB"), ("--size 20000 --likeness 3", "1599 MB")] {
        let ended = within_memory(&scratch(), job);
        assert_eq!(ended.status.code(), Some(1), "{job}: {ended:?}");
        crate::runner::assert_mentions(
            &String::from_utf8_lossy(&ended.stderr),
            &[need, "smaller size"],
        );
    }
}

/// Without the timeout each of these would take minutes, and the template gigabytes.
#[cfg(target_os = "linux")]
#[test]
fn a_timeout_ends_huge_jobs_that_hold_little() {
    let folder = scratch();
    for job in
        ["--size 4096 --chunk 0,0", "--size 12000 --border .", "--size 12000 --template ponds.txt"]
    {
        let ended = within_memory(&folder, &format!("--timeout 0.2 {job}"));
        assert_eq!(ended.status.code(), Some(4), "{job}: {ended:?}");
        assert!(String::from_utf8_lossy(&ended.stderr).contains("--timeout passed"));
    }
}

/// Noise has thousands of patterns that nearly fit, and little but the sample itself wraps.
#[test]
fn a_search_that_finds_nothing_ends_with_the_sample_repeated() {
    let folder = Folder::with("noise.png", include_bytes!("inputs/noise.png"));
    let line = "generate noise.png -n 2 --periodic --size 24 --seed 1 -o a.png";
    folder.says(0, line, &["only repeats the sample"]);
    folder.run("check a.png --against noise.png -n 2 --periodic");
}

/// The meadow's roads never end, so its grass is one region only once they are all gone.
#[test]
fn goals_that_hold_at_one_size_hold_at_twice_that() {
    let samples = word(concat!(env!("CARGO_MANIFEST_DIR"), "/samples"));
    for (command, input, side, steering) in [
        ("generate", "rooms.png", 128, "--max-run #e8d5ae=10"),
        ("tiles", "tilesets/pipes/pipes.toml", 127, "--max-run wall=3"),
        ("generate", "maps/meadow.tmx", 48, "--connect Ground:25"),
    ] {
        for side in [side / 2, side] {
            let run = format!("--size {side} --seed 1");
            solves(&Folder::new(), command, &format!("{samples}/{input}"), &run, steering);
        }
    }
}
