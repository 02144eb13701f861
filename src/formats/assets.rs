//! The one way in which formats reach files.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Cursor, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::stop::Stop;

/// The files that a job names, and those that they name in turn: in memory, or on disk.
///
/// Clones share the record of what was asked for.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    /// The files in memory, by their [`tidy`] paths.
    held: Arc<BTreeMap<PathBuf, Arc<[u8]>>>,
    /// Where all other files are.
    store: Store,
    requested: Arc<Mutex<Vec<PathBuf>>>,
    stop: Stop,
}

#[derive(Clone, Debug, Default)]
enum Store {
    #[default]
    Nowhere,
    #[cfg(feature = "fs")]
    Disk,
}

pub trait Input: BufRead + Seek {}

impl<T: BufRead + Seek> Input for T {}

/// A file that is ready to be read.
pub struct Opened {
    pub input: Box<dyn Input>,
    /// In bytes. A pipe states 0.
    pub length: u64,
}

impl Assets {
    /// Files held in memory, each under the path by which the job or another file names it.
    pub fn memory<P, B>(files: impl IntoIterator<Item = (P, B)>) -> Self
    where
        P: AsRef<Path>,
        B: AsRef<[u8]>,
    {
        files.into_iter().fold(Self::default(), |assets, (path, bytes)| assets.with(path, bytes))
    }

    /// Holds one more file in memory, in place of any other of that path.
    pub fn with(mut self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Self {
        Arc::make_mut(&mut self.held).insert(tidy(path.as_ref()), bytes.as_ref().into());
        self
    }

    /// The file system. Relative paths start at the current folder.
    #[cfg(feature = "fs")]
    pub fn disk() -> Self {
        Self { store: Store::Disk, ..Self::default() }
    }

    /// Every file that was asked for so far, whether or not it was there.
    pub fn requested(&self) -> Vec<PathBuf> {
        let mut seen = ahash::AHashSet::new();
        self.record().iter().filter(|&path| seen.insert(path)).cloned().collect()
    }

    /// The same files, whose reading fails once `stop` is due.
    pub(crate) fn until(&self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self.clone() }
    }

    /// The same files, for looking at one that is no input of the job.
    pub(crate) fn unrecorded(&self) -> Self {
        Self { requested: Arc::default(), ..self.clone() }
    }

    fn record(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.requested.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn open(&self, path: &Path) -> io::Result<Opened> {
        self.record().push(path.to_owned());
        if let Some(bytes) = self.held.get(&tidy(path)) {
            let input = io::BufReader::new(self.stop.guard(Cursor::new(bytes.clone())));
            return Ok(Opened { input: Box::new(input), length: bytes.len() as u64 });
        }
        match &self.store {
            Store::Nowhere => Err(io::ErrorKind::NotFound.into()),
            #[cfg(feature = "fs")]
            Store::Disk => {
                let file = std::fs::File::open(path)?;
                let length = file.metadata()?.len();
                Ok(Opened { input: Box::new(io::BufReader::new(self.stop.guard(file))), length })
            }
        }
    }

    /// Whether this is a plain file, which unlike a pipe can be read twice.
    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.record().push(path.to_owned());
        match &self.store {
            _ if self.held.contains_key(&tidy(path)) => true,
            Store::Nowhere => false,
            #[cfg(feature = "fs")]
            Store::Disk => path.is_file(),
        }
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        match &self.store {
            Store::Nowhere => {
                let folder = tidy(path);
                self.held.keys().any(|file| *file != folder && file.starts_with(&folder))
            }
            #[cfg(feature = "fs")]
            Store::Disk => path.is_dir(),
        }
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        match &self.store {
            _ if self.held.contains_key(&tidy(path)) => true,
            Store::Nowhere => self.is_folder(path),
            #[cfg(feature = "fs")]
            Store::Disk => path.exists(),
        }
    }

    /// The absolute path, worked out from its spelling alone without following links.
    pub(crate) fn absolute(&self, path: &Path) -> PathBuf {
        match &self.store {
            Store::Nowhere => tidy(path),
            #[cfg(feature = "fs")]
            Store::Disk => tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned())),
        }
    }

    /// The path without links or `..`, as far as it exists, so that one file has one name.
    pub(crate) fn real(&self, path: &Path) -> PathBuf {
        match &self.store {
            Store::Nowhere => tidy(path),
            #[cfg(feature = "fs")]
            Store::Disk => path.canonicalize().unwrap_or_else(|_| {
                let path = self.absolute(path);
                let known = path.ancestors().find_map(|ancestor| {
                    Some(ancestor.canonicalize().ok()?.join(path.strip_prefix(ancestor).ok()?))
                });
                known.unwrap_or(path)
            }),
        }
    }

    /// How the file `from` names `target`, so that it is found whether `..` is taken by its
    /// spelling or by where a symbolic link really leads.
    pub(crate) fn reference(&self, from: &Path, target: &Path) -> PathBuf {
        let (folder, real_folder) = (self.absolute(folder_of(from)), self.real(folder_of(from)));
        let real_target = self.real(target);
        let resolves_both_ways = |path: &PathBuf| {
            let mut folders = [&folder, &real_folder].into_iter();
            folders.all(|folder| self.real(&tidy(&folder.join(path))) == real_target)
        };
        let spelled = pathdiff::diff_paths(self.absolute(target), &folder);
        let physical = pathdiff::diff_paths(&real_target, &real_folder);
        match spelled.into_iter().chain(physical).find(resolves_both_ways) {
            Some(relative) if relative.as_os_str().is_empty() => ".".into(),
            relative => relative.unwrap_or(real_target),
        }
    }
}

pub fn folder_of(file: &Path) -> &Path {
    let parent = file.parent().filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// Removes `.` and `folder/..` without looking at any file.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match (component, tidied.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = tidied.pop(),
            _ => tidied.push(component),
        }
    }
    tidied
}
