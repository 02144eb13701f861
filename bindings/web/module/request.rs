//! What the host can ask for. Seeds are text, since JavaScript's numbers hold only 53 bits.

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    /// About the files that follow, which `names` lists.
    Files {
        names: Vec<String>,
        ask: AskFiles,
    },
    /// About the prepared job or the result that an earlier reply called `handle`.
    Held {
        handle: u32,
        ask: AskHeld,
    },
    Free(u32),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AskFiles {
    /// `inputs` are samples or a tile set, whichever they turn out to be.
    Prepare {
        job: Value,
        inputs: Vec<String>,
    },
    Check {
        job: Value,
        inputs: Vec<String>,
        path: String,
    },
    LoadJob {
        path: String,
    },
    SaveJob {
        job: Value,
        path: String,
    },
    Schema,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AskHeld {
    Adapt(Value),
    Generate {
        seed: String,
    },
    Chunk {
        seed: String,
        x: i64,
        y: i64,
    },
    Playback {
        seed: String,
    },
    Run,
    /// Of these values, or of all.
    Names(Option<Vec<u32>>),
    Sample(usize),
    Values(String),
    Formats,
    Inspect,
    Sheet,
    DeadEnds,
    CellBox([u16; 2]),
    /// Cells follow, of this width, height and depth.
    Draw([usize; 3]),
    Check([usize; 3]),
    Result(AskResult),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AskResult {
    Cells,
    Pixels,
    Objects,
    Bitmap(Option<String>),
    Origins,
    Encode(String),
    Edit { columns: [usize; 2], rows: [usize; 2], seed: String, pins: Vec<String> },
}
