//! Job files: TOML or JSON, with paths that start at the file.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::formats::assets::{Assets, folder_of};
use crate::formats::syntax::{Document, Syntax};
use crate::formats::text_file;
use crate::job::description::Job;
use crate::job::diagnostic::Diagnostic;
use crate::job::keys::{self, Setter};
use crate::tileset::TileSetBuilder;

impl Job {
    /// Reads a job file, whose name ends in `.toml` or `.json`.
    pub fn load(assets: &Assets, path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        load(assets, path.as_ref()).map_err(Diagnostic::of)
    }

    /// The text of a job file that will be saved as `path`, which ends in `.toml` or `.json`.
    pub fn to_file(&self, assets: &Assets, path: impl AsRef<Path>) -> Result<String, Diagnostic> {
        to_file(self, assets, path.as_ref()).map_err(Diagnostic::of)
    }

    fn with_paths(mut self, change: impl Fn(&Path) -> OsString) -> Self {
        for key in keys::all() {
            for value in self.values.get_mut(key.name).into_iter().flatten() {
                let is_stream = matches!(key.setter, Setter::Output(_)) && value == "-";
                let changed = Vec::from_iter(key.paths(value).into_iter().map(&change));
                if !is_stream && !changed.is_empty() {
                    *value = changed.join("=".as_ref());
                }
            }
        }
        self
    }
}

fn syntax_of(path: &Path) -> Result<Syntax, Diagnostic> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("toml") => Ok(Syntax::Toml),
        Some("json") => Ok(Syntax::Json),
        _ => Err(Diagnostic::usage(format!(
            "{} cannot be a job file; end its name in .toml or .json",
            path.display()
        ))),
    }
}

fn load(assets: &Assets, path: &Path) -> Result<Job> {
    let syntax = syntax_of(path)?;
    let document = Document { path, text: &text_file::read(assets, path)?, syntax };
    let job = document.parse::<Job>();
    ensure!(
        job.is_ok() || document.parse::<TileSetBuilder>().is_err(),
        "{} is a tile set, not a job; give it to `wavetile tiles`",
        path.display()
    );
    let folder = path.parent().unwrap_or(Path::new(""));
    // Jobs written on Windows separate folders with backslashes.
    Ok(job?.with_paths(|named| folder.join(named.to_string_lossy().replace('\\', "/")).into()))
}

fn to_file(job: &Job, assets: &Assets, path: &Path) -> Result<String> {
    let job = job.clone().with_paths(|named| {
        let named = reference(assets, path, named).into_os_string();
        named.to_str().map_or(named.clone(), |text| text.replace(MAIN_SEPARATOR, "/").into())
    });
    let text = match syntax_of(path)? {
        Syntax::Toml => toml::to_string(&job).map_err(anyhow::Error::from),
        Syntax::Json => {
            serde_json::to_string_pretty(&job).map(|text| text + "\n").map_err(Into::into)
        }
    };
    text.with_context(|| format!("cannot write {}", path.display()))
}

/// The path that a job file stores for `target`. It is absolute if the two share only the root
/// folder, since they will then not be moved together.
fn reference(assets: &Assets, job: &Path, target: &Path) -> PathBuf {
    let (folder, whole) = (assets.absolute(folder_of(job)), assets.absolute(target));
    let shared = folder.iter().zip(&whole).take_while(|(a, b)| a == b).count();
    if whole.has_root() && shared < 2 { whole } else { assets.reference(job, target) }
}
