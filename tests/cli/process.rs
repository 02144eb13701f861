//! The command among other processes: signals, redirections and links.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use super::support::{PONDS, scratch};
use crate::runner::{Background, Folder, assert_mentions, wait_until};

/// Starts a long run under `wrapper`, and returns once it has staged a file.
fn staging(folder: &Folder, wrapper: &[&str]) -> Background {
    let line = "generate ponds.png -o a.png --size 100 --variations 20000 --threads 1";
    let mut command = Command::new(wrapper[0]);
    command.args(&wrapper[1..]).arg(env!("CARGO_BIN_EXE_wavetile")).args(line.split(' '));
    command.current_dir(folder.root()).stdout(Stdio::null()).stderr(Stdio::null());
    let run = Background(command.spawn().unwrap());
    wait_until(|| staged(folder) > 0);
    run
}

fn staged(folder: &Folder) -> usize {
    folder.names().iter().filter(|name| name.starts_with(".wavetile-")).count()
}

fn send(signal: &str, run: &Background) {
    let kill = format!("kill -{signal} {}", run.0.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_signal_leaves_no_file_and_is_seen_by_the_parent() {
    let folder = scratch();
    let before = folder.snapshot();
    for (name, number) in [("INT", 2), ("HUP", 1), ("TERM", 15)] {
        let mut run = staging(&folder, &["env", "--default-signal"]);
        send(name, &run);
        assert_eq!(run.0.wait().unwrap().signal(), Some(number));
        assert!(before == folder.snapshot());
    }
}

#[test]
fn a_run_under_nohup_outlives_a_hang_up() {
    let folder = scratch();
    let mut run = staging(&folder, &["nohup"]);
    send("HUP", &run);
    let so_far = staged(&folder);
    wait_until(|| staged(&folder) > so_far + 3 || run.0.try_wait().unwrap().is_some());
    send("TERM", &run);
    assert_eq!(run.0.wait().unwrap().signal(), Some(15));
}

#[test]
fn a_log_that_is_open_for_appending_keeps_its_lines() {
    let folder = scratch();
    let map = folder.run("generate ponds.txt -o - --seed 1").text();
    for stream in ["stdout", "stderr"] {
        folder.write("log", "earlier\n");
        let log = File::options().append(true).open(folder.path("log")).unwrap();
        let mut command = folder
            .command(&format!("generate ponds.txt -o /dev/{stream} --format txt --seed 1 -q"));
        if stream == "stdout" {
            command.stdout(log)
        } else {
            command.stderr(log)
        };
        assert!(command.status().unwrap().success());
        assert_eq!(folder.text("log"), format!("earlier\n{map}"));
    }
}

#[test]
fn a_dangling_link_is_followed() {
    let folder = scratch();
    std::os::unix::fs::symlink("../maps/real.txt", folder.path("links/a.txt")).unwrap();
    folder.fails(1, "generate ponds.txt -o links/a.txt", &["no folder"]);
    fs::create_dir(folder.path("maps")).unwrap();
    folder.run("generate ponds.txt -o links/a.txt --size 5");
    assert!(folder.path("links/a.txt").is_symlink());
    assert_eq!(folder.text("maps/real.txt").lines().count(), 5);
}

#[test]
fn a_report_that_cannot_be_printed_changes_no_file() {
    let folder = scratch();
    folder.write("old.png", "precious");
    let before = folder.snapshot();
    for line in
        ["generate ponds.png -o old.png -o new.png --json", "inspect ponds.png --sheet old.png"]
    {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = folder.command(line).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &["standard output"]);
        assert!(before == folder.snapshot(), "{line}");
    }
}

#[test]
fn a_timeout_ends_the_reading_of_an_endless_input() {
    let folder = scratch();
    let mut command =
        folder.command("generate /dev/stdin --input-format txt -o a.txt --timeout 0.05");
    let mut run = Background(command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut input = run.0.stdin.take().unwrap();
    wait_until(|| input.write_all(PONDS.as_bytes()).is_err());
    assert_eq!(run.0.wait().unwrap().code(), Some(4));
}

#[test]
fn a_timeout_ends_the_wait_for_a_silent_input() {
    let folder = scratch();
    let mut command =
        folder.command("generate /dev/stdin --input-format txt -o a.txt --timeout 0.05");
    let mut run = Background(command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| run.0.try_wait().unwrap().is_some());
    assert_eq!(run.0.wait().unwrap().code(), Some(4));
}

#[test]
fn a_timeout_ends_a_write_that_nobody_reads() {
    let folder = scratch();
    let before = folder.snapshot();
    let mut command = folder.command("generate ponds.txt -o a.txt -o - --size 300 --timeout 2");
    let mut run = Background(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| run.0.try_wait().unwrap().is_some());
    assert_eq!(run.0.wait().unwrap().code(), Some(4));
    assert!(before == folder.snapshot());
}
