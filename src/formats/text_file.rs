//! Reads a file as text.

use std::path::Path;

use anyhow::{Context, Result, ensure};

const MAX_BYTES: u64 = 1 << 30;

/// The file's text: UTF-8, or what its byte order mark says.
pub fn read(path: &Path) -> Result<String> {
    let cannot_read = || format!("cannot read {}; check the path", path.display());
    let length = path.metadata().with_context(cannot_read)?.len();
    ensure!(
        length <= MAX_BYTES,
        "{} has {length} bytes, over the limit of {MAX_BYTES}; use a smaller file",
        path.display()
    );
    let bytes = std::fs::read(path).with_context(cannot_read)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !malformed && !text.contains('\0'),
        "{} is not UTF-8 text; save it as UTF-8",
        path.display()
    );
    Ok(text.into_owned())
}
