//! The code blocks of one page.

use std::path::Path;
use std::process::{Command, Output};

const FENCE: &str = "```";

/// Runs a page's commands in `folder`, and returns the page with what they print now.
///
/// An `sh` block that starts with `wavetile` must succeed, and a block right after one that prints with
/// `-o -` or `cat` shows that text. A `console` block shows one failing command.
pub fn run(text: &str, folder: &Path) -> String {
    let mut parts: Vec<String> = text.split(FENCE).map(str::to_owned).collect();
    let mut printed_map = None;
    for index in (1..parts.len()).step_by(2) {
        let block = parts[index].clone();
        let map = printed_map.take().filter(|_| parts[index - 1].trim().is_empty());
        match block.split_once('\n') {
            Some(("sh", script)) if script.starts_with("wavetile") => {
                let output = shell(script, folder);
                assert!(
                    output.status.success(),
                    "{script}{}",
                    String::from_utf8_lossy(&output.stderr)
                );
                let shows = script.contains(" -o - ") || script.contains("\ncat ");
                printed_map = shows.then_some(output.stdout);
            }
            Some((kind @ ("text" | "toml"), _)) => {
                if let Some(map) = map {
                    parts[index] = format!("{kind}\n{}", String::from_utf8(map).unwrap());
                }
            }
            Some(("console", transcript)) => {
                let command = transcript.lines().next().unwrap().strip_prefix("$ ").unwrap();
                let output = shell(command, folder);
                assert!(!output.status.success(), "{command} should fail");
                parts[index] =
                    format!("console\n$ {command}\n{}", String::from_utf8(output.stderr).unwrap());
            }
            _ => {}
        }
    }
    parts.join(FENCE)
}

pub fn shell(script: &str, folder: &Path) -> Output {
    let prelude = r#"set -e; wavetile() { "$WAVETILE" "$@"; }"#;
    Command::new("sh")
        .args(["-c", &format!("{prelude}\n{script}")])
        .env("WAVETILE", env!("CARGO_BIN_EXE_wavetile"))
        .current_dir(folder)
        .output()
        .unwrap()
}
