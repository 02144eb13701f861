//! Reads a file as text.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Assets;

const MAX_MAP_MEBIBYTES: u64 = 512;
/// Lower, because a file that is parsed into a tree takes up to a hundred times its size.
const MAX_DOCUMENT_MEBIBYTES: u64 = 16;

/// The text of a tile set or a job.
pub fn read(assets: &Assets, path: &Path) -> Result<String> {
    read_within(assets, path, MAX_DOCUMENT_MEBIBYTES)
}

/// The text of a file that may hold a map.
pub fn read_map(assets: &Assets, path: &Path) -> Result<String> {
    read_within(assets, path, MAX_MAP_MEBIBYTES)
}

fn read_within(assets: &Assets, path: &Path, mebibytes: u64) -> Result<String> {
    let text = decode(&read_bytes(assets, path, mebibytes)?).filter(|text| !text.contains('\0'));
    text.with_context(|| format!("{} is not UTF-8 text; save it as UTF-8", path.display()))
}

/// Decodes UTF-8, or UTF-16 if a byte order mark says so.
fn decode(bytes: &[u8]) -> Option<String> {
    let from_utf16 = |body: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, []) = body.as_chunks() else { return None };
        char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect()
    };
    match bytes {
        [0xff, 0xfe, body @ ..] => from_utf16(body, u16::from_le_bytes),
        [0xfe, 0xff, body @ ..] => from_utf16(body, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, body @ ..] | body => str::from_utf8(body).ok().map(String::from),
    }
}

pub fn read_bytes(assets: &Assets, path: &Path, mebibytes: u64) -> Result<Vec<u8>> {
    let (name, limit) = (path.display(), mebibytes << 20);
    let cannot_read = || format!("cannot read {name}; check the path");
    let too_long = || format!("{name} is over the limit of {mebibytes} MiB; use a smaller file");
    let file = assets.open(path).with_context(cannot_read)?;
    ensure!(file.length <= limit, too_long());
    let mut bytes = Vec::with_capacity(file.length as usize);
    // A pipe states no length.
    file.input.take(limit + 1).read_to_end(&mut bytes).with_context(cannot_read)?;
    ensure!(bytes.len() as u64 <= limit, too_long());
    Ok(bytes)
}
