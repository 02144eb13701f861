//! Where written files go before a front end has them.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use crate::formats::writer::Sink;
use crate::stop::Stop;

#[derive(Default)]
pub struct Memory(Mutex<BTreeMap<PathBuf, Vec<u8>>>);

impl Memory {
    /// In the order of their paths.
    pub fn into_files(self) -> Vec<(PathBuf, Vec<u8>)> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().collect()
    }
}

impl Sink for Memory {
    fn file(&self, path: &Path, fill: &dyn Fn(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut bytes = Vec::new();
        fill(&mut bytes)?;
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), bytes);
        Ok(())
    }
}

/// A sink whose files fail once it is time to stop.
pub struct Timed<'a> {
    pub sink: &'a dyn Sink,
    pub stop: &'a Stop,
}

impl Sink for Timed<'_> {
    fn file(&self, path: &Path, fill: &dyn Fn(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.sink.file(path, &|out| fill(&mut self.stop.guard(out)))
    }
}
