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

/// UTF-8, or what the file's byte order mark says.
fn read_within(assets: &Assets, path: &Path, mebibytes: u64) -> Result<String> {
    let bytes = read_bytes(assets, path, mebibytes)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let name = path.display();
    ensure!(!malformed && !text.contains('\0'), "{name} is not UTF-8 text; save it as UTF-8");
    Ok(text.into_owned())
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
