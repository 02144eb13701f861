//! A scratch folder to run the binary in, and small samples.

use std::path::PathBuf;
use std::process::Command;

use image::{Rgba, RgbaImage};
use serde_json::Value;

/// Three values, and a clear margin so that it wraps.
pub const PONDS: &str = "\
................
..,,,,,.........
..,~~~,,,.......
..,~~~~~,.......
..,,,~~~,.......
....,~~~,..,,,,.
....,,,,,..,~~,.
...........,~~,.
...........,,,,.
................
................
";

/// A road of two variants, which needs more road at both ends.
pub const ROADS: &str = r#"{ "tiles": [
    { "id": "grass", "type": "LAND", "weight": 3, "sockets": { "N": "g", "E": "g", "S": "g", "W": "g" } },
    { "id": "road", "rotate": 2, "sockets": { "N": "g", "E": "r", "S": "g", "W": "r" } } ] }"#;

pub fn ponds() -> RgbaImage {
    let rows: Vec<&[u8]> = PONDS.lines().map(str::as_bytes).collect();
    RgbaImage::from_fn(16, 11, |x, y| {
        Rgba(match rows[y as usize][x as usize] {
            b'.' => [0x40, 0xa0, 0x40, 0xff],
            b',' => [0xff, 0xff, 0x90, 0xff],
            _ => [0x00, 0x40, 0xc0, 0xff],
        })
    })
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// Holds `ponds.txt`, `ponds.png` and `roads.json`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("ponds.txt", PONDS);
        folder.write("roads.json", ROADS);
        folder.save("ponds.png", &ponds());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn save(&self, name: &str, image: &RgbaImage) {
        image.save(self.path(name)).unwrap();
    }

    pub fn image(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// Runs the words of `line`, and returns standard output and standard error.
    #[track_caller]
    pub fn exits(&self, code: i32, line: &str) -> (String, String) {
        let output = Command::new(env!("CARGO_BIN_EXE_wavetile"))
            .current_dir(self.0.path())
            .args(line.split_whitespace())
            .output()
            .unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "wavetile {line}\n{out}{err}");
        (out, err)
    }

    /// Expects all the `phrases`, on either stream.
    #[track_caller]
    pub fn says(&self, code: i32, line: &str, phrases: &[&str]) {
        let (out, err) = self.exits(code, line);
        for phrase in phrases {
            assert!(out.contains(phrase) || err.contains(phrase), "no {phrase:?} in:\n{out}{err}");
        }
    }

    #[track_caller]
    pub fn json(&self, code: i32, line: &str) -> Value {
        serde_json::from_str(&self.exits(code, &format!("{line} --json")).0).unwrap()
    }

    /// The kinds and flags of `inspect`'s diagnosis.
    #[track_caller]
    pub fn diagnosis(&self, arguments: &str) -> Vec<String> {
        let report = self.json(0, &format!("inspect {arguments}"));
        let findings = report["diagnosis"].as_array().unwrap().iter();
        let text = |value: &Value| value.as_str().unwrap_or("-").to_owned();
        findings
            .map(|found| format!("{} {}", text(&found["kind"]), text(&found["flags"])))
            .collect()
    }
}
