//! A scratch folder with small samples, and ways to run the binary in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use image::RgbaImage;
use serde_json::Value;

/// Ponds of `~` with shores of `,` in a field of `.`, where an `o` may stand alone.
pub const PONDS: &str = "\
................
..,,,,,.........
..,~~~,,,...o...
..,~~~~~,.......
..,,,~~~,.......
....,~~~,..,,,,.
....,,,,,..,~~,.
...........,~~,.
..o........,,,,.
................
................
";

/// Wraps only at even sizes.
pub const CHESS: &str = "ab\nba\n";

/// A tile set of two levels.
pub const YARD: &str = r#"{ "tiles": [
    { "id": "soil", "levels": [0], "rotate": true, "sockets": { "N": "a", "E": "a", "S": "a", "W": "a" } },
    { "id": "air", "levels": [1], "sockets": { "N": "a", "E": "a", "S": "a", "W": "a" } },
    { "id": "lamp", "levels": [1], "sockets": { "N": "a", "E": "a", "S": "a", "W": "a" } } ] }"#;

pub const GRASS: [u8; 4] = [0x40, 0xa0, 0x40, 0xff];
pub const WATER: [u8; 4] = [0x20, 0x40, 0xc0, 0xff];

pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Folder {
    /// Holds `ponds.txt`, `ponds.png` and `chess.txt`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("ponds.txt", PONDS);
        folder.write("chess.txt", CHESS);
        draw(PONDS).save(folder.path("ponds.png")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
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
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    #[track_caller]
    pub fn exits(&self, code: i32, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(code), "wavetile {line}\n{stderr}");
        Run { stdout: output.stdout, stderr }
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Run {
        self.exits(0, line)
    }

    /// Expects a failure that mentions all the `phrases` and leaves every file as it was.
    #[track_caller]
    pub fn fails(&self, code: i32, line: &str, phrases: &[&str]) -> Run {
        let before = self.snapshot();
        let run = self.exits(code, line);
        for phrase in phrases {
            assert!(run.stderr.contains(phrase), "no {phrase:?} in: {}", run.stderr);
        }
        assert!(before == self.snapshot(), "wavetile {line} changed files");
        run
    }

    /// The rows of the text map that `generate` makes from these arguments and seed 1.
    #[track_caller]
    pub fn rows(&self, arguments: &str) -> Vec<Vec<char>> {
        let text = self.run(&format!("generate {arguments} --seed 1 -o -")).text();
        text.lines().map(|line| line.chars().collect()).collect()
    }
}

impl Run {
    pub fn text(&self) -> String {
        String::from_utf8(self.stdout.clone()).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }
}

/// A text map as a picture. Anything that [`PONDS`] lacks is transparent, except a red `#`.
pub fn draw(text: &str) -> RgbaImage {
    let rows: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
    RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        image::Rgba(match rows[y as usize][x as usize] {
            b'.' => GRASS,
            b'~' => WATER,
            b',' => [0xe0, 0xd0, 0x90, 0xff],
            b'o' => [0x60, 0x60, 0x60, 0xff],
            b'#' => [0xff, 0, 0, 0xff],
            _ => [0; 4],
        })
    })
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
