//! Holds work to the timeout when it cannot look at the clock: a slow file system, an encoder that
//! takes a whole picture in one call, or a pipe that nobody reads.

use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use anyhow::Result;

use super::{atomic, report};
use crate::formats::writer::Sink;
use crate::job::{Diagnostic, Prepared};
use crate::stop::Stop;

/// Time for the work to notice by itself.
const GRACE: Duration = Duration::from_millis(50);

/// A sink that ends the program, with no file changed, if a write outlasts the timeout.
pub struct Deadline<'a> {
    pub sink: &'a dyn Sink,
    pub stop: &'a Stop,
    pub prepared: &'a Prepared,
}

impl Sink for Deadline<'_> {
    fn file(&self, path: &Path, fill: &dyn Fn(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.hold(|| self.sink.file(path, fill))
    }
}

impl Deadline<'_> {
    /// Does other `work` under the same threat.
    pub fn hold<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        // A watch must outlive a failed run.
        let watches = self.prepared.settings.output.watch;
        let Some(remaining) = self.stop.remaining().filter(|_| !watches) else {
            return work();
        };
        thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            thread::Builder::new().spawn_scoped(scope, move || {
                let waited = ended.recv_timeout(remaining.saturating_add(GRACE));
                if waited == Err(RecvTimeoutError::Timeout) {
                    self.give_up();
                }
            })?;
            work()
        })
    }

    fn give_up(&self) {
        let Err(stopped) = self.stop.check() else { return };
        let _held = atomic::remove_temporaries();
        let failure = Diagnostic::of_stopped(stopped.into(), self.stop, self.prepared.seed());
        process::exit(report::failure(&failure, self.prepared.settings.output.json) as i32);
    }
}
