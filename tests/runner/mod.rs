//! A scratch folder, and ways to run the binary in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use image::RgbaImage;
use serde_json::Value;

/// Stands for a space inside one word of a command line.
const SPACE: &str = "␣";

pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// Text as one word of a command line.
pub fn word(text: &str) -> String {
    text.replace(' ', SPACE)
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, contents);
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// The path of a file, whose folder is created.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.root().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn save(&self, name: &str, image: &RgbaImage) {
        image.save(self.path(name)).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    pub fn image(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        (entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())).collect()
    }

    /// Every file with its contents.
    pub fn snapshot(&self) -> BTreeMap<String, Vec<u8>> {
        let files = self.names().into_iter().filter(|name| self.path(name).is_file());
        files.map(|name| (name.clone(), self.bytes(&name))).collect()
    }

    /// The binary with the words of `line` as its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavetile"));
        command
            .current_dir(self.0.path())
            .args(line.split_whitespace().map(|word| word.replace(SPACE, " ")));
        command
    }

    /// Runs the binary, however that ends.
    pub fn attempt(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        // A busy machine makes any run long enough for a progress line.
        let lines = stderr.split_inclusive('\n').filter(|line| !line.starts_with("still "));
        let stderr = lines.collect();
        Run { code: output.status.code().unwrap(), stdout: output.stdout, stderr }
    }

    #[track_caller]
    pub fn exits(&self, code: i32, line: &str) -> Run {
        let run = self.attempt(line);
        assert_eq!(run.code, code, "wavetile {line}\n{}", run.streams());
        run
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Run {
        self.exits(0, line)
    }

    /// Expects all the `phrases`, on either stream.
    #[track_caller]
    pub fn says(&self, code: i32, line: &str, phrases: &[&str]) {
        assert_mentions(&self.exits(code, line).streams(), phrases);
    }

    /// What `--json` prints.
    #[track_caller]
    pub fn report(&self, code: i32, line: &str) -> Value {
        self.exits(code, &format!("{line} --json")).json()
    }

    /// Expects a failure that mentions all the `phrases` and leaves every file as it was.
    #[track_caller]
    pub fn fails(&self, code: i32, line: &str, phrases: &[&str]) -> Run {
        let before = self.snapshot();
        let run = self.exits(code, line);
        assert_mentions(&run.stderr, phrases);
        assert!(before == self.snapshot(), "wavetile {line} changed files");
        run
    }
}

impl Run {
    pub fn text(&self) -> String {
        String::from_utf8(self.stdout.clone()).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }

    fn streams(&self) -> String {
        format!("{}{}", String::from_utf8_lossy(&self.stdout), self.stderr)
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// Polls until `condition` holds. The limit only keeps a broken build from hanging.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    for _ in 0..12_000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("the condition never held");
}

/// A running program that ends with the test, however the test ends.
pub struct Background(pub std::process::Child);

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
