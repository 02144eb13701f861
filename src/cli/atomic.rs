//! Writes several files so that either all appear, complete, or nothing changes.
//!
//! Each is first written to a temporary file beside its destination. Those are removed on an
//! error and on Ctrl-C, and renamed once all are whole.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::{Context, Result};
use tempfile::TempPath;

use super::paths::{self, Target};
use super::{report, signals};
use crate::formats::assets::folder_of;
use crate::formats::writer::Sink;

/// Every temporary file of the process. Holding the lock defers an interrupt.
static TEMPORARY: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Files that wait for [`Transaction::commit`]. Dropping it removes them.
#[derive(Default)]
pub struct Transaction {
    staged: Mutex<Vec<(TempPath, PathBuf)>>,
    /// Every path that was written, streams included, as the caller spelled it.
    written: Mutex<BTreeSet<PathBuf>>,
}

type Fill<'a> = &'a dyn Fn(&mut dyn Write) -> Result<()>;

/// A file that is in place, and how to take that back.
struct Moved {
    target: PathBuf,
    existed: bool,
    backup: Option<TempPath>,
}

impl Sink for Transaction {
    fn file(&self, path: &Path, write: Fill) -> Result<()> {
        lock(&self.written).insert(path.to_owned());
        if let Some(folder) = path.parent().filter(|_| paths::is_level_file(path)) {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        let written = match paths::target(path) {
            Target::StandardOutput => return report::to_stdout(write),
            Target::Stream(stream) => append(&stream, write),
            Target::File(target) => self.stage(target, write),
        };
        written.with_context(|| {
            format!(
                "cannot write {}, so no file was changed; check the free space there, or write elsewhere",
                path.display()
            )
        })
    }
}

impl Transaction {
    pub fn written(&self) -> BTreeSet<PathBuf> {
        lock(&self.written).clone()
    }

    fn stage(&self, target: PathBuf, write: Fill) -> Result<()> {
        let (file, temporary) = create_beside(&target)?;
        fill(&file, write)?;
        if let Ok(old) = fs::metadata(&target) {
            ready_to_replace(&file, old.permissions())?;
        }
        lock(&self.staged).push((temporary, target));
        Ok(())
    }

    /// Moves every file into place. If one cannot be moved, those before it are put back.
    pub fn commit(self) -> Result<()> {
        self.commit_if(|| Ok(()))
    }

    /// The same, and puts all of them back unless `announce` then succeeds.
    pub fn commit_if(self, announce: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut moved = Vec::new();
        let result = self.move_all(&mut moved).and_then(|()| announce());
        let _deferring = lock(&TEMPORARY);
        for Moved { target, existed, backup } in moved.into_iter().rev().filter(|_| result.is_err())
        {
            // Best effort: the first error is the one to report.
            match backup {
                Some(backup) => drop(backup.persist(target)),
                None if !existed => drop(fs::remove_file(target)),
                None => {}
            }
        }
        result
    }

    fn move_all(self, moved: &mut Vec<Moved>) -> Result<()> {
        let staged = std::mem::take(&mut *lock(&self.staged));
        let mut registered = lock(&TEMPORARY);
        let ours: ahash::AHashSet<&Path> = staged.iter().map(|(path, _)| &**path).collect();
        registered.retain(|path| !ours.contains(path.as_path()));
        for (temporary, target) in staged {
            let existed = target.exists();
            let backup = existed.then(|| link_beside(&target)).flatten();
            registered.extend(backup.as_deref().map(Path::to_owned));
            (temporary.persist(&target).map_err(|failure| failure.error))
                .with_context(|| format!("cannot write {}", target.display()))?;
            moved.push(Moved { target, existed, backup });
        }
        Ok(())
    }
}

/// Gives a file the old one's permissions, and gets it onto the disk, since only a replaced file
/// has anything to lose in a power cut. FAT and some network shares offer neither.
fn ready_to_replace(file: &File, permissions: fs::Permissions) -> io::Result<()> {
    let _ = file.set_permissions(permissions);
    file.sync_data().or_else(|error| match error.kind() {
        ErrorKind::Unsupported | ErrorKind::InvalidInput | ErrorKind::PermissionDenied => Ok(()),
        // A full or failing disk may show only now.
        _ => Err(error),
    })
}

fn append(stream: &Path, write: Fill) -> Result<()> {
    fill(&OpenOptions::new().append(true).open(stream)?, write)
}

fn fill(file: &File, write: Fill) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, file);
    write(&mut out)?;
    Ok(out.flush()?)
}

fn temporary_names() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".wavetile-").suffix(".tmp");
    builder
}

/// Cleans up before the program ends. No file is staged or moved while the returned lock is held.
pub fn remove_temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    let registered = lock(&TEMPORARY);
    for path in registered.iter() {
        let _ = fs::remove_file(path);
    }
    registered
}

fn create_beside(target: &Path) -> Result<(File, TempPath)> {
    static CLEAN_UP_ON_INTERRUPT: Once = Once::new();
    CLEAN_UP_ON_INTERRUPT.call_once(|| signals::before_ending(remove_temporaries));
    let mut registered = lock(&TEMPORARY);
    // Unlike `tempfile`'s own files, this one gets the usual permissions.
    let file = temporary_names().make_in(folder_of(target), |path| File::create_new(path))?;
    registered.push(file.path().to_owned());
    Ok(file.into_parts())
}

/// Keeps the old file under a second name, if the file system has hard links.
fn link_beside(target: &Path) -> Option<TempPath> {
    let link = temporary_names().make_in(folder_of(target), |path| fs::hard_link(target, path));
    Some(link.ok()?.into_temp_path())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn a_failed_write_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let files = Transaction::default();
        let path = |name| folder.path().join(name);
        files.bytes(&path("a"), b"new").unwrap();
        assert!(files.file(&path("b"), &|_| anyhow::bail!("disk full")).is_err());
        drop(files);
        assert!(names(folder.path()).is_empty());
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_file_system_without_chmod_and_sync_is_no_obstacle() {
        let file = File::open("/proc/self/status").unwrap();
        let permissions = file.metadata().unwrap().permissions();
        assert!(file.set_permissions(permissions.clone()).is_err() && file.sync_data().is_err());
        ready_to_replace(&file, permissions).unwrap();
    }

    #[test]
    fn a_failed_move_puts_earlier_files_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("a"), "old").unwrap();
        let files = Transaction::default();
        for name in ["a", "b", "c"] {
            files.bytes(&path(name), b"new").unwrap();
        }
        fs::create_dir(path("c")).unwrap();
        assert!(files.commit().is_err());
        assert_eq!(fs::read_to_string(path("a")).unwrap(), "old");
        assert_eq!(names(folder.path()), ["a", "c"]);
    }
}
