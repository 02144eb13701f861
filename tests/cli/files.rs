//! Bad input loses nothing, and outputs appear whole or not at all.

use std::process::Stdio;

use super::support::scratch;

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let folder = scratch();
    folder.write("old.png", "precious");
    folder.write("cut.png", &folder.bytes("ponds.png")[..80]);
    folder.write("words.png", "not a picture");
    folder.write("empty.txt", "");
    for (arguments, phrase) in [
        ("missing.png", "missing.png"),
        ("cut.png", "cut.png"),
        ("words.png", "words.png"),
        ("empty.txt", "empty"),
        ("ponds.png ponds.txt", "ponds.txt"),
        ("chess.txt --periodic-input=none", "lower -n"),
        ("old.png", "old.png"),
        ("ponds.png -o ./ponds.png", "also an input"),
        ("ponds.png -o nowhere/a.png", "no folder"),
        ("ponds.png -o a.jpg", "JPEG"),
        ("ponds.png -o a.txt", "one character"),
        ("ponds.png -o a.tmx", "--tile-size"),
        ("ponds.png --size 30000 --scale 1000", "--scale"),
    ] {
        let run = folder.fails(1, &format!("generate {arguments} -o old.png --json"), &[phrase]);
        assert_eq!(run.json()["status"], "bad_input");
    }
}

#[test]
fn destinations_are_checked_before_solving() {
    let line = "generate chess.txt -n 2 --size 5 --periodic -o nowhere/a.txt";
    scratch().fails(1, line, &["nowhere"]);
}

#[test]
fn a_timeout_leaves_the_old_file() {
    let folder = scratch();
    folder.write("old.png", "precious");
    let line = "generate ponds.png -o old.png --size 4000 --timeout 0.000001 --json";
    let object = folder.fails(4, line, &["--timeout"]).json();
    assert_eq!((&object["status"], &object["cause"]), (&"gave_up".into(), &"timeout".into()));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = scratch();
    for line in [
        "generate ponds.txt -o - --size 300",
        "generate ponds.png -o - --format png",
        "man",
        "completions zsh",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = folder.command(line).stdout(writer).stderr(Stdio::null()).status();
        assert_eq!(status.unwrap().code(), Some(0), "{line}");
    }
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use crate::cli::support::scratch;

    #[test]
    fn permissions_and_links_are_respected() {
        let folder = scratch();
        let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
        folder.write("real.txt", "old");
        fs::set_permissions(folder.path("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();
        symlink("real.txt", folder.path("link.txt")).unwrap();
        folder.run("generate ponds.txt -o new.txt -o link.txt --seed 1");
        assert_eq!(mode("new.txt"), mode("ponds.txt"));
        assert_eq!(mode("real.txt"), 0o640);
        assert_eq!(folder.text("real.txt"), folder.text("new.txt"));
        assert!(folder.path("link.txt").is_symlink());

        symlink("ponds.txt", folder.path("alias.txt")).unwrap();
        folder.fails(1, "generate ponds.txt -o alias.txt", &["also an input"]);
    }

    #[test]
    fn a_write_that_fails_midway_changes_no_file() {
        let folder = scratch();
        folder.write("a.png", "precious");
        let before = folder.snapshot();
        // A cap on file size fails writes as a full disk does: the picture fits, the JSON does not.
        let script = "trap '' XFSZ; ulimit -f 16; exec \"$0\" generate ponds.txt -o a.png -o a.json --size 128";
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_wavetile")]).current_dir(folder.path(""));
        let output = shell.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write a.json"));
        assert!(before == folder.snapshot());
    }
}

#[test]
fn the_summary_and_the_json_name_every_file_written() {
    let folder = scratch();
    let line = "generate ponds.png --tile-size 1 -s 12 --periodic --seed 1 -o a.tmx --variations 2 \
        --repeat-preview seams.png --contact-sheet sheet.png --save-job job.toml";
    let ranges = "wrote a-0.tmx to a-1.tmx, a-0-tiles.png to a-1-tiles.png, job.toml, \
        seams-0.png to seams-1.png, sheet.png:";
    folder.says(0, line, &[ranges]);
    let report = folder.run(&format!("{line} --json")).json();
    let files =
        "a-0.tmx a-1.tmx a-0-tiles.png a-1-tiles.png job.toml seams-0.png seams-1.png sheet.png";
    assert_eq!(report["files"], serde_json::json!(Vec::from_iter(files.split(' '))));
    assert_eq!(report["outputs"], serde_json::json!(["a-0.tmx", "a-1.tmx"]));
}
