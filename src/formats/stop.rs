//! Ends reading and writing when a job's time is up or its caller has lost interest.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// When to stop. The default never does, and never reads a clock.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    deadline: Option<Instant>,
    cancelled: Option<Arc<AtomicBool>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stopped {
    #[error("the --timeout passed")]
    Timeout,
    #[error("the job was cancelled")]
    Cancelled,
}

impl Stop {
    /// The `timeout` counts from now.
    #[expect(dead_code)]
    pub fn new(timeout: Option<Duration>, cancelled: Option<Arc<AtomicBool>>) -> Self {
        Self { deadline: timeout.map(|timeout| Instant::now() + timeout), cancelled }
    }

    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn check(&self) -> Result<(), Stopped> {
        if self.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Stopped::Cancelled);
        }
        if self.remaining() == Some(Duration::ZERO) { Err(Stopped::Timeout) } else { Ok(()) }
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
