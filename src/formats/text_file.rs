//! Reads a file as text.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Assets;

const MAX_BYTES: u64 = 1 << 30;

/// The file's text: UTF-8, or what its byte order mark says.
pub fn read(assets: &Assets, path: &Path) -> Result<String> {
    let cannot_read = || format!("cannot read {}; check the path", path.display());
    let too_long =
        || format!("{} is over the limit of {MAX_BYTES} bytes; use a smaller file", path.display());
    let file = assets.open(path).with_context(cannot_read)?;
    ensure!(file.length <= MAX_BYTES, too_long());
    // A pipe states no length.
    let mut bytes = Vec::new();
    file.input.take(MAX_BYTES + 1).read_to_end(&mut bytes).with_context(cannot_read)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, too_long());
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !malformed && !text.contains('\0'),
        "{} is not UTF-8 text; save it as UTF-8",
        path.display()
    );
    Ok(text.into_owned())
}
