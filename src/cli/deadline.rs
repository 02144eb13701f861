//! Ends the program at the timeout if the work has not ended by itself. Some work cannot look at
//! the clock: a read from a silent pipe, a slow disk, or an encoder that takes a whole picture.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use anyhow::Result;

use super::{atomic, report};
use crate::job::Diagnostic;
use crate::job::settings::Settings;
use crate::stop::Stop;

/// The time that the work gets to notice the timeout by itself, which gives a better message.
const GRACE: Duration = Duration::from_millis(100);

pub struct Deadline<'a> {
    pub stop: &'a Stop,
    pub settings: &'a Settings,
    pub seed: u64,
}

impl Deadline<'_> {
    /// Does `work`, or ends the program with no file changed. So `work` must not commit any file.
    pub fn enforce<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        // With --watch, the program must outlive a run that fails.
        let Some(remaining) = self.stop.remaining().filter(|_| !self.settings.output.watch) else {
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
        let failure = Diagnostic::of_stopped(stopped.into(), self.stop, self.seed);
        process::exit(report::failure(&failure, self.settings.output.json) as i32);
    }
}
