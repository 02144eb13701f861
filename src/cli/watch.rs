//! Waits until a file is saved.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::report;

/// Polling sees saves by renaming and on network drives alike, and a job has few files.
const POLL: Duration = Duration::from_millis(100);

/// A file's time and length; `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

/// Holds the files as they were before the last run, so that a save during it counts.
pub struct Watcher(BTreeMap<PathBuf, Stamp>);

impl Watcher {
    pub fn new(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let stamped = |path: PathBuf| {
            let metadata = path.metadata().ok();
            (path, metadata.and_then(|file| Some((file.modified().ok()?, file.len()))))
        };
        Self(files.into_iter().map(stamped).collect())
    }

    /// Watches `more` files from now on, and returns once any file has changed.
    pub fn wait(&mut self, more: Vec<PathBuf>) {
        let mut seen = Self::new(more).0;
        seen.append(&mut self.0);
        report::note("watching for changes; Ctrl-C stops");
        self.0.clone_from(&seen);
        // Waits for a change, and then for the editor to finish writing.
        loop {
            std::thread::sleep(POLL);
            let previous = std::mem::replace(self, Self::new(seen.keys().cloned()));
            if self.0 != seen && self.0 == previous.0 {
                return;
            }
        }
    }
}
