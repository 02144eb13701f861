//! What the host is told.

use std::fmt::Display;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};
use wavetile::{Assets, Bitmap, Diagnostic, Grid, Pixels, Size};

pub struct Reply {
    pub json: String,
    pub parts: Vec<Vec<u8>>,
}

impl Reply {
    pub fn of(value: impl Serialize) -> Self {
        Self { json: json!(value).to_string(), parts: Vec::new() }
    }

    pub fn with_parts(self, parts: Vec<Vec<u8>>) -> Self {
        Self { parts, ..self }
    }

    pub fn pictures(pictures: impl IntoIterator<Item = Pixels>) -> Self {
        let split = |pixels: Pixels| ([pixels.width(), pixels.height()], pixels.into_rgba());
        let (sizes, parts): (Vec<_>, _) = pictures.into_iter().map(split).unzip();
        Self::of(sizes).with_parts(parts)
    }

    pub fn bitmap(Bitmap { width, height, channels, bits, bytes, .. }: Bitmap) -> Self {
        Self::of([width, height, channels, bits]).with_parts(vec![bytes])
    }

    pub fn cells(grid: &Grid) -> Self {
        let Size { width, height, depth } = grid.size();
        let bytes = grid.cells().iter().flat_map(|value| value.to_le_bytes());
        Self::of(json!({ "width": width, "height": height, "depth": depth }))
            .with_parts(vec![bytes.collect()])
    }

    pub fn files(files: Vec<(PathBuf, Vec<u8>)>) -> Self {
        let (names, parts): (Vec<_>, _) = files.into_iter().unzip();
        Self::of(names).with_parts(parts)
    }

    /// A report that both displays and serializes.
    pub fn report(report: impl Serialize + Display) -> Self {
        let mut object = json!(report);
        object["text"] = report.to_string().into();
        Self::of(object)
    }
}

/// A diagnostic's JSON.
pub struct Failure(Value);

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self(json!({ "status": "bad_usage", "message": message.to_string(), "remedies": [] }))
    }

    /// Adds the files that were asked for, among which the host finds the missing ones.
    pub fn into_reply(mut self, assets: &Assets) -> Reply {
        self.0["requested"] = json!(assets.requested());
        Reply::of(self.0)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(facts(&diagnostic))
    }
}

pub fn facts(diagnostic: &Diagnostic) -> Value {
    serde_json::from_str(&diagnostic.to_json()).expect("a diagnostic writes JSON")
}
