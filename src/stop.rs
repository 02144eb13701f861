//! The one way to stop: reading, learning, solving and writing all ask a [`Stop`] now and then.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::error::{Cause, Error, Failure};

/// A timeout and a cancel flag. Clones share them.
///
/// The default never stops, and never reads a clock.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    /// When the timeout began, and its length.
    timeout: Option<(Instant, Duration)>,
    cancelled: Option<Arc<AtomicBool>>,
    /// Callers may reword or swallow an error, so the reason is kept here. `None` once lifted.
    fired: Arc<OnceLock<Option<Error>>>,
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

    pub fn timeout(&self) -> Option<Duration> {
        self.timeout.map(|(_, length)| length)
    }

    /// Fails if it is time to stop. Once this has failed, it always does.
    pub fn check(&self) -> Result<(), Error> {
        if self.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            self.fired.get_or_init(|| Some(Error::Cancelled));
        } else if self.remaining() == Some(Duration::ZERO) {
            let timeout = || Error::GaveUp(Failure::new(Cause::Timeout, None, Vec::new()));
            self.fired.get_or_init(|| Some(timeout()));
        }
        self.reason().map_or(Ok(()), Err)
    }

    /// Why a check has failed, if one has.
    pub fn reason(&self) -> Option<Error> {
        self.fired.get().cloned().flatten()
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
