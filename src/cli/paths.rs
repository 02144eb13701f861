//! Where a destination really leads, and whether it can be written.

use std::fs;
use std::path::{Path, PathBuf};

use ahash::AHashSet;
use anyhow::{Context, Result, ensure};

use crate::formats::assets::folder_of;
use crate::job::output::destinations;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// How a destination must be written.
#[derive(PartialEq, Eq, Hash)]
pub enum Target {
    StandardOutput,
    /// A device, a pipe, or a file that the caller has opened for us. It is never replaced.
    Stream(PathBuf),
    /// A regular file, by its canonical path. It need not exist yet.
    File(PathBuf),
}

pub fn target(path: &Path) -> Target {
    if path == Path::new("-") {
        return Target::StandardOutput;
    }
    let mut real = path.to_owned();
    for _ in 0..MAX_LINKS {
        let (Ok(folder), Some(name)) = (folder_of(&real).canonicalize(), real.file_name()) else {
            break;
        };
        let is_descriptor =
            folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd");
        match (is_descriptor, folder.join(name)) {
            (true, _) if name == "1" => return Target::StandardOutput,
            (true, whole) => return Target::Stream(whole),
            (false, whole) => real = whole,
        }
        let Ok(next) = fs::read_link(&real) else { break };
        real = folder.join(next);
    }
    match fs::metadata(&real) {
        Ok(old) if !old.is_file() => Target::Stream(real),
        // On a file system that ignores letter case, this also makes the case canonical.
        _ => Target::File(real.canonicalize().unwrap_or(real)),
    }
}

pub fn is_level_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ldtkl")
}

/// Fails unless every one of `outputs` is writable, named once, and none of `inputs`.
pub fn check(outputs: &[PathBuf], inputs: &[PathBuf]) -> Result<()> {
    let inputs: AHashSet<PathBuf> =
        inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut seen = AHashSet::new();
    for path in outputs {
        let (name, target) = (path.display(), target(path));
        if path != Path::new("-") {
            ensure!(
                !path.canonicalize().is_ok_and(|real| inputs.contains(&real)),
                "{name} is also an input, and would be overwritten; choose another name"
            );
            // The folder for a project's level files is made when they are written.
            if folder_of(path).exists() || !is_level_file(path) {
                check_writable(path, &target)?;
            }
        }
        ensure!(seen.insert(target), destinations::written_twice(path));
    }
    Ok(())
}

/// Fails if `path` could not be written now. Leaves nothing behind.
fn check_writable(path: &Path, target: &Target) -> Result<()> {
    let name = path.display();
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!path.is_dir() && !names_folder, "{name} is a folder; name a file inside it");
    let Target::File(real) = target else {
        return Ok(());
    };
    match fs::metadata(path) {
        Ok(old) => ensure!(
            !old.permissions().readonly(),
            "{name} is read-only; make it writable or choose another name"
        ),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
        Err(error) => {
            return Err(error).context(format!("cannot write {name}; choose another path"));
        }
    }
    let folder = folder_of(real);
    ensure!(
        folder.is_dir(),
        "cannot write {name}: there is no folder {}; create it first",
        folder.display()
    );
    tempfile::tempfile_in(folder)
        .with_context(|| format!("cannot write {name}; choose a folder that you may write to"))?;
    Ok(())
}
