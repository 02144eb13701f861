//! Writes several files so that either all appear, complete, or nothing changes.
//!
//! Each is first written to a temporary file beside its destination. Those are removed on an
//! error and on Ctrl-C, and renamed once all are whole.

use std::fs::{self, File, OpenOptions};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use crate::formats::assets::folder_of;
use crate::formats::writer::Sink;

/// What a shell reports for a program ended by Ctrl-C.
const EXIT_INTERRUPTED: i32 = 130;

/// Every temporary file of the process. Holding the lock defers an interrupt.
static TEMPORARY: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Files that wait for [`Transaction::commit`]. Dropping it removes them.
#[derive(Default)]
pub struct Transaction {
    staged: Mutex<Vec<(TempPath, PathBuf)>>,
}

impl Transaction {
    /// Lets `write` fill the file that will become `path`.
    pub fn stage(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        self.try_stage(path, write).with_context(|| {
            format!(
                "cannot write {}, so no file was changed; check the free space there, or write elsewhere",
                path.display()
            )
        })
    }

    fn try_stage(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe must be written into, not replaced.
            return fill(&OpenOptions::new().write(true).open(path)?, write);
        }
        let target = resolve(path);
        let (file, temporary) = create_beside(&target)?;
        fill(&file, write)?;
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
            // Only a replaced file has anything to lose in a power cut.
            file.sync_data()?;
        }
        lock(&self.staged).push((temporary, target));
        Ok(())
    }

    /// Moves every file into place. If one cannot be moved, those before it are put back.
    pub fn commit(self) -> Result<()> {
        let staged = std::mem::take(&mut *lock(&self.staged));
        let mut registered = lock(&TEMPORARY);
        let mut done: Vec<(PathBuf, bool, Option<TempPath>)> = Vec::new();
        let ours: ahash::AHashSet<&Path> = staged.iter().map(|(path, _)| &**path).collect();
        registered.retain(|path| !ours.contains(path.as_path()));
        for (temporary, target) in staged {
            let existed = target.exists();
            let backup = existed.then(|| link_beside(&target)).flatten();
            if let Err(failure) = temporary.persist(&target) {
                for (target, existed, backup) in done {
                    // Best effort: the first error is the one to report.
                    match backup {
                        Some(backup) => drop(backup.persist(target)),
                        None if !existed => drop(fs::remove_file(target)),
                        None => {}
                    }
                }
                return Err(failure.error).context(format!("cannot write {}", target.display()));
            }
            done.push((target, existed, backup));
        }
        Ok(())
    }
}

impl Sink for Transaction {
    fn file(&self, path: &Path, fill: &dyn Fn(&mut dyn Write) -> Result<()>) -> Result<()> {
        if path == Path::new("-") { super::report::to_stdout(fill) } else { self.stage(path, fill) }
    }
}

/// Fails if `path` could not be written now. Leaves nothing behind.
pub fn check_writable(path: &Path) -> Result<()> {
    let name = path.display();
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!path.is_dir() && !names_folder, "{name} is a folder; name a file inside it");
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Ok(()),
        Ok(old) => ensure!(
            !old.permissions().readonly(),
            "{name} is read-only; make it writable or choose another name"
        ),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
        Err(error) => {
            return Err(error).context(format!("cannot write {name}; choose another path"));
        }
    }
    let target = resolve(path);
    let folder = folder_of(&target);
    ensure!(
        folder.is_dir(),
        "cannot write {name}: there is no folder {}; create it first",
        folder.display()
    );
    tempfile::tempfile_in(folder)
        .with_context(|| format!("cannot write {name}; choose a folder that you may write to"))?;
    Ok(())
}

/// One spelling for all that lead to the same file, which need not exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    let in_real_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    (path.canonicalize().ok()).or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

fn fill(file: &File, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, file);
    write(&mut out)?;
    Ok(out.flush()?)
}

fn temporary_names() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".wavetile-").suffix(".tmp");
    builder
}

fn create_beside(target: &Path) -> Result<(File, TempPath)> {
    static CLEAN_UP_ON_INTERRUPT: Once = Once::new();
    CLEAN_UP_ON_INTERRUPT.call_once(|| {
        // Without the handler an interrupt still harms no destination.
        let _ = ctrlc::set_handler(|| {
            let registered = lock(&TEMPORARY);
            for path in registered.iter() {
                let _ = fs::remove_file(path);
            }
            std::process::exit(EXIT_INTERRUPTED);
        });
    });
    let mut registered = lock(&TEMPORARY);
    // Unlike `tempfile`'s own files, this one gets the usual permissions.
    let file = temporary_names().make_in(folder_of(target), |path| File::create_new(path))?;
    registered.push(file.path().to_owned());
    Ok(file.into_parts())
}

/// A second name for the old file, where the file system has hard links.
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
        files.stage(&path("a"), |out| Ok(out.write_all(b"new")?)).unwrap();
        assert!(files.stage(&path("b"), |_| anyhow::bail!("disk full")).is_err());
        drop(files);
        assert!(names(folder.path()).is_empty());
    }

    #[test]
    fn a_failed_move_puts_earlier_files_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("a"), "old").unwrap();
        let files = Transaction::default();
        for name in ["a", "b", "c"] {
            files.stage(&path(name), |out| Ok(out.write_all(b"new")?)).unwrap();
        }
        fs::create_dir(path("c")).unwrap();
        assert!(files.commit().is_err());
        assert_eq!(fs::read_to_string(path("a")).unwrap(), "old");
        assert_eq!(names(folder.path()), ["a", "c"]);
    }
}
