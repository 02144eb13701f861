//! Flags, help, reproducibility and the JSON of a finished run.

use super::support::scratch;

#[test]
fn a_printed_seed_makes_the_same_file_on_any_thread_count() {
    let folder = scratch();
    let run = folder.run("generate ponds.png -o a.png --size 150 --json");
    let seed = run.json()["seed"].as_u64().unwrap();
    assert!(run.stderr.contains(&format!("seed {seed}")));
    assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
    for more in ["--threads 1", "--threads 3 --timeout 500"] {
        folder.run(&format!("generate ./ponds.png -o b.png --size 150 --seed {seed} {more}"));
        assert!(folder.bytes("a.png") == folder.bytes("b.png"), "seed {seed}");
    }
}

#[test]
fn every_solving_flag_changes_the_result() {
    let folder = scratch();
    let flags = [
        "",
        "--classic",
        "--refine",
        "--refine=3",
        "--heuristic mrv",
        "--heuristic Scanline",
        "--periodic",
        "--periodic=x",
        "-n 2",
        "-n 3x2",
        "--symmetry none",
        "--symmetry rotate",
        "--chunk -2,-7",
    ];
    let results = flags.map(|flag| folder.rows(&format!("ponds.txt --size 40 {flag}")));
    for (index, result) in results.iter().enumerate() {
        assert!(!results[..index].contains(result), "{}", flags[index]);
    }
}

#[test]
fn json_describes_the_run() {
    let run = scratch().run("generate chess.txt -n 2 -o a.txt --size 6x4 --seed 9 --json -q");
    let object = run.json();
    assert_eq!(run.stderr, "");
    assert_eq!(object["status"], "ok");
    assert_eq!(object["outputs"][0], "a.txt");
    for (field, value) in [("seed", 9), ("patterns", 2), ("width", 6), ("height", 4)] {
        assert_eq!(object[field], value, "{field}");
    }
    assert!(object["total_ms"].as_f64() >= object["solve_ms"].as_f64());
}

#[test]
fn bad_usage_exits_2_with_json_too() {
    let folder = scratch();
    for (flags, phrase) in [
        ("--size 0", "at least 1"),
        ("--size 99999999", "limit"),
        ("--size 100000x100000", "--chunk"),
        ("-n 99", "1 to 16"),
        ("-n 3x2 --symmetry 8", "cannot turn"),
        ("--refine=9", "1 to 5"),
        ("--count ~=5..3", "3..5"),
        ("--weight ~=-1", "0 or more"),
        ("--timeout 0", "above 0"),
        ("--periodic xy", "--periodic=xy"),
        ("--periodic=none --repeat-preview b.png", "--periodic"),
        ("--animate b.mp4", ".gif"),
        ("-o b.xyz", "--format"),
        ("-o ./a.txt", "twice"),
        ("-o -", "standard output"),
        ("--chunk 0,0 --border .", "chunks"),
        ("--path . o 5..9", "--path needs --connect"),
        ("--no-such-flag", "--no-such-flag"),
    ] {
        let line = format!("generate ponds.txt -o a.txt --json {flags}");
        let object = folder.fails(2, &line, &[phrase]).json();
        assert_eq!(object["status"], "bad_usage");
        assert!(object["message"].as_str().unwrap().contains(phrase), "{object}");
    }
}

#[test]
fn help_manual_and_completions_know_the_flags() {
    let folder = scratch();
    assert!(folder.run("--help").text().contains("Exit codes"));
    for line in ["generate --help", "completions bash", "completions fish", "man"] {
        let text = folder.run(line).text().replace("\\-", "-");
        assert!(text.contains("max-repeats"), "{line}");
    }
}

#[test]
fn help_starts_with_the_everyday_flags() {
    let help = scratch().run("generate --help").text();
    let flags = help.split_once("Options:").unwrap().1.lines().filter_map(|line| {
        line.split_whitespace().find(|word| word.starts_with("--"))?.split('[').next()
    });
    assert_eq!(Vec::from_iter(flags.take(4)), ["--output", "--size", "--periodic", "--seed"]);
}

#[test]
fn a_colour_that_the_shell_took_for_a_comment_is_explained() {
    let folder = scratch();
    for flag in ["--border", "--weight"] {
        folder.fails(2, &format!("generate ponds.png -o a.png {flag}"), &["in quotes"]);
    }
    assert!(!folder.exits(2, "generate ponds.png -o a.png --seed").stderr.contains("in quotes"));
}

#[test]
fn a_likely_guess_is_pointed_to_the_right_word() {
    let folder = scratch();
    folder.fails(2, "generate ponds.png -o a.png --seamless", &["--periodic"]);
    folder.fails(2, "generate ponds.png -o a.png --width 9", &["--size WxH"]);
    folder.fails(2, "ponds.png -o a.png", &["wavetile generate"]);
}

#[test]
fn a_folder_is_no_sample() {
    scratch().fails(1, "generate . -o a.png", &["is a folder"]);
}

#[test]
fn the_short_help_fits_on_a_screen() {
    let help = scratch().run("generate -h").text();
    assert!(help.contains("--regrow") && help.contains("Examples"), "{help}");
    assert!(!help.contains("--max-repeats") && help.lines().count() <= 40, "{help}");
}
