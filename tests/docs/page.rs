//! The code blocks of one page.

use std::path::Path;
use std::process::{Command, Output};

const FENCE: &str = "```";
/// Of the page that is also the crate's documentation, so that its Rust is run as doc tests.
const LIBRARY_TITLE: &str = "# The wavetile library";

/// The languages and commands that the tests of `bindings` run, since they need other tools.
const FOR_BINDINGS: [&str; 11] =
    ["python", "js", "ts", "html", "xml", "cargo", "pip", "npm", "npx", "node", "bindings/"];

/// Runs a page's blocks in `folder`, and returns the page with what they print now.
///
/// An `sh` block must succeed, and a block right after one that prints with `-o -` or `cat` shows
/// that text. A `console` block shows one failing command. Other TOML or JSON must be a file that
/// the command reads.
pub fn run(text: &str, folder: &Path) -> String {
    let mut parts: Vec<String> = text.split(FENCE).map(str::to_owned).collect();
    let mut printed = None;
    for index in (1..parts.len()).step_by(2) {
        let block = parts[index].clone();
        let (language, body) = block.split_once('\n').unwrap();
        let shown = printed.take().filter(|_| parts[index - 1].trim().is_empty());
        let lead = if language == "sh" { body } else { language };
        let is_elsewhere = language != "json" && FOR_BINDINGS.iter().any(|it| lead.starts_with(it));
        match (language, shown) {
            _ if is_elsewhere => {}
            ("sh", _) => {
                let shows = body.contains(" -o - ") || body.contains("\ncat ");
                printed = Some(must_succeed(body, folder)).filter(|_| shows);
            }
            ("console", _) => {
                let command = body.lines().next().unwrap().strip_prefix("$ ").unwrap();
                let output = shell(command, folder);
                assert!(!output.status.success(), "{command} should fail");
                parts[index] =
                    format!("console\n$ {command}\n{}", String::from_utf8(output.stderr).unwrap());
            }
            ("text" | "toml" | "json", Some(text)) => parts[index] = format!("{language}\n{text}"),
            ("toml" | "json", None) => read_as_file(language, body, folder),
            ("text", None) => {}
            ("rust", _) => assert!(text.starts_with(LIBRARY_TITLE), "not a doc test:\n{body}"),
            _ => panic!("no test runs this block:\n{block}"),
        }
    }
    parts.join(FENCE)
}

fn read_as_file(extension: &str, contents: &str, folder: &Path) {
    let name = format!("example.{extension}");
    std::fs::write(folder.join(&name), contents).unwrap();
    let script = if contents.contains("\"nodes\"") {
        let set =
            r#"{ "tiles": [{ "id": "a", "sockets": { "any": "a", "left": "a", "right": "a" } }] }"#;
        std::fs::write(folder.join("any-face.json"), set).unwrap();
        format!("wavetile tiles any-face.json --graph {name} -o filled.json")
    } else {
        format!("wavetile inspect {name} || wavetile run {name}")
    };
    must_succeed(&script, folder);
}

fn must_succeed(script: &str, folder: &Path) -> String {
    let output = shell(script, folder);
    assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

pub fn shell(script: &str, folder: &Path) -> Output {
    let built = Path::new(env!("CARGO_BIN_EXE_wavetile")).parent().unwrap();
    let path = format!("{}:{}", built.display(), std::env::var("PATH").unwrap());
    Command::new("sh").args(["-ec", script]).env("PATH", path).current_dir(folder).output().unwrap()
}
