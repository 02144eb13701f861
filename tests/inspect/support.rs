//! A scratch folder with small samples.

use image::{Rgba, RgbaImage};
use serde_json::Value;

use crate::runner::Folder;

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

/// Holds `ponds.txt`, `ponds.png` and `roads.json`.
pub fn scratch() -> Folder {
    let folder = Folder::with("ponds.txt", PONDS);
    folder.write("roads.json", ROADS);
    folder.save("ponds.png", &ponds());
    folder
}

impl Folder {
    /// The kinds and flags of `inspect`'s diagnosis.
    #[track_caller]
    pub fn diagnosis(&self, arguments: &str) -> Vec<String> {
        let report = self.report(0, &format!("inspect {arguments}"));
        let findings = report["diagnosis"].as_array().unwrap().iter();
        let text = |value: &Value| value.as_str().unwrap_or("-").to_owned();
        findings
            .map(|found| format!("{} {}", text(&found["kind"]), text(&found["flags"])))
            .collect()
    }
}
