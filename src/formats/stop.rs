//! Ends reading and writing when a job's time is up or its caller has lost interest.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// When to stop. The default never does, and never reads a clock.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    /// When the timeout began, and its length.
    timeout: Option<(Instant, Duration)>,
    cancelled: Option<Arc<AtomicBool>>,
    /// Readers wrap and reword errors, so the cause is kept here. `None` once lifted.
    fired: Arc<OnceLock<Option<Stopped>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stopped {
    #[error("the --timeout passed")]
    Timeout(Duration),
    #[error("the job was cancelled")]
    Cancelled,
}

impl Stop {
    /// The `timeout` counts from now.
    pub fn new(timeout: Option<Duration>, cancelled: Option<Arc<AtomicBool>>) -> Self {
        Self {
            timeout: timeout.map(|length| (Instant::now(), length)),
            cancelled,
            fired: Arc::default(),
        }
    }

    pub fn remaining(&self) -> Option<Duration> {
        self.timeout.map(|(began, length)| length.saturating_sub(began.elapsed()))
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Once this has failed, it always does.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_cancelled() {
            self.fired.get_or_init(|| Some(Stopped::Cancelled));
        } else if let Some((began, length)) = self.timeout
            && began.elapsed() >= length
        {
            self.fired.get_or_init(|| Some(Stopped::Timeout(length)));
        }
        self.fired().map_or(Ok(()), Err)
    }

    /// Why a check has failed, if one has.
    pub fn fired(&self) -> Option<Stopped> {
        self.fired.get().copied().flatten()
    }

    /// Lets every later check pass, unless one has failed.
    pub fn lift(&self) {
        self.fired.get_or_init(|| None);
    }

    pub fn guard<T>(&self, stream: T) -> Guarded<T> {
        Guarded { stream, stop: self.clone() }
    }
}

/// A stream that fails once it is time to stop.
pub struct Guarded<T> {
    stream: T,
    stop: Stop,
}

impl<T: Read> Read for Guarded<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stop.check().map_err(io::Error::other)?;
        self.stream.read(buffer)
    }
}

impl<T: Seek> Seek for Guarded<T> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.stream.seek(to)
    }
}

impl<T: Write> Write for Guarded<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stop.check().map_err(io::Error::other)?;
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
