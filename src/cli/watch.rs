//! Runs a job again whenever one of its inputs is saved.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::report;

/// Polling sees saves by renaming and on network drives alike, and a job has few files.
const POLL: Duration = Duration::from_millis(100);

/// A file's time and length; `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

/// Calls `run` until it fails. It may add to the `files` that are watched.
pub fn repeat<T>(
    mut files: Vec<PathBuf>,
    mut run: impl FnMut(&mut Vec<PathBuf>) -> Result<()>,
) -> Result<T> {
    loop {
        // Taken first, so that a save during the run counts.
        let mut seen = stamps(&files);
        run(&mut files)?;
        seen.extend(stamps(&files[seen.len()..]));
        report::note("watching for changes; Ctrl-C stops");
        let mut latest = seen.clone();
        // Waits for a change, and then for the editor to finish writing.
        loop {
            std::thread::sleep(POLL);
            let previous = std::mem::replace(&mut latest, stamps(&files));
            if latest != seen && latest == previous {
                break;
            }
        }
    }
}

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |path: &PathBuf| {
        let metadata = path.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    };
    files.iter().map(stamp).collect()
}
