//! A job as it was asked for.

mod file;
mod schema;
mod scripted;
mod serialize;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::formats::{Assets, tile_sets};
use crate::grid::Axes;
use crate::job::diagnostic::Diagnostic;
use crate::job::keys::{self, InputKind, Key, Part, Setter};
use crate::job::remedy::Remedy;
use crate::job::settings::Settings;
use crate::job::steering::regrow::Region;
use crate::job::values::Parsed;

/// What to make and from what, as plain data: values by name, and files by path.
///
/// Its keys are the command's long flags, with `n` for `-n` and `samples` or `tiles` for the input.
/// Values are spelled as on the command line. It serializes as a job file does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Job {
    /// By the key's name. No list is empty, and every value parses.
    pub(in crate::job) values: BTreeMap<&'static str, Vec<OsString>>,
}

impl Job {
    /// A job with no keys.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives `key` a value: one more if the key repeats, and otherwise in place of the last.
    /// A key that is a bare flag takes `"true"` or `"false"`.
    pub fn set(&mut self, key: &str, value: impl AsRef<OsStr>) -> Result<&mut Self, Diagnostic> {
        let key = keys::find(key).map_err(Diagnostic::usage)?;
        self.add(key, value.as_ref()).map_err(Diagnostic::usage)?;
        Ok(self)
    }

    /// Sets `tiles` to this file if it is a tile set, and otherwise adds it to `samples`.
    pub fn add_input(
        &mut self,
        assets: &Assets,
        path: impl AsRef<Path>,
    ) -> Result<&mut Self, Diagnostic> {
        let is_decided = ["input-format", "tiles"].iter().any(|key| self.values.contains_key(key));
        let is_tile_set = !is_decided && tile_sets::is_tile_set(assets, path.as_ref());
        self.set(if is_tile_set { "tiles" } else { "samples" }, path.as_ref())
    }

    /// Leaves `key` out.
    pub fn remove(&mut self, key: &str) -> Result<&mut Self, Diagnostic> {
        self.values.remove(keys::find(key).map_err(Diagnostic::usage)?.name);
        Ok(self)
    }

    /// Makes the edits of a remedy.
    pub fn apply(&mut self, remedy: &Remedy) -> Result<&mut Self, Diagnostic> {
        for (key, values) in remedy.edits() {
            self.remove(key)?;
            for value in values {
                self.set(key, value)?;
            }
        }
        Ok(self)
    }

    /// Its keys that say what to write or print, which only [`Prepared::run`](crate::Prepared::run)
    /// or the command heed.
    pub fn output_keys(&self) -> Vec<&'static str> {
        let given = self.entries().map(|(key, _)| key);
        let output = given.filter(|key| key.changes(Part::Files) || key.changes(Part::Console));
        output.map(|key| key.name).collect()
    }

    pub(in crate::job) fn add(&mut self, key: &Key, given: &OsStr) -> Parsed<()> {
        let refuse = |problem| format!("{} cannot be {given:?}: {problem}", key.name);
        let value = key.accept(given).map_err(refuse)?;
        if !key.repeats {
            self.values.remove(key.name);
        }
        if let Some(value) = value {
            self.values.entry(key.name).or_default().push(value.to_owned());
        }
        Ok(())
    }

    /// Takes every key that `other` has, in place of its own.
    #[cfg(feature = "cli")]
    pub(crate) fn override_with(&mut self, other: &Self) {
        self.values.extend(other.values.clone());
    }

    /// Whether both read the same files into the same values and model. A guide may add values.
    pub(in crate::job) fn shares_model_with(&self, other: &Self) -> bool {
        let is_source = |key: &Key| keys::INPUT.keys.iter().any(|input| input.name == key.name);
        keys::all().all(|key| {
            let (mine, theirs) = (self.values.get(key.name), other.values.get(key.name));
            match key.setter {
                Setter::Input(_) if !is_source(key) => mine.or(theirs).is_none(),
                _ if key.files.is_some() && key.changes(Part::Cells) => mine.or(theirs).is_none(),
                _ => mine == theirs || !key.changes(Part::Model),
            }
        })
    }

    /// The keys that are given, in a job file's order.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&'static Key, &[OsString])> {
        keys::all().filter_map(|key| Some((key, &self.values.get(key.name)?[..])))
    }

    /// Fails if keys do not go together.
    pub(crate) fn settings(&self) -> Result<Settings, Diagnostic> {
        let mut settings = Settings::default();
        let has = |name: &str| self.values.contains_key(name);
        let input = if has("tiles") { InputKind::TileSet } else { InputKind::Samples };
        for (key, values) in self.entries() {
            let name = key.name;
            if let Some(other) = key.requires.filter(|other| !has(other)) {
                return Err(Diagnostic::usage(format!(
                    "--{name} needs --{other}; add that, or leave it out"
                )));
            }
            if let Some(other) = key.excludes.iter().find(|other| has(other)) {
                return Err(Diagnostic::usage(format!(
                    "--{name} does not go with --{other}; leave one out"
                )));
            }
            if key.only_for.is_some_and(|only| only != input) {
                if values.iter().any(|value| value != "auto") {
                    settings.misplaced_key.get_or_insert(name);
                }
            } else if has("graph") && input == InputKind::TileSet && !key.on_graphs {
                return Err(Diagnostic::usage(format!(
                    "--{name} needs rows and columns, which a --graph lacks; leave one out"
                )));
            }
            for value in values {
                key.set(&mut settings, value).map_err(Diagnostic::usage)?;
            }
        }
        for pin in settings.steering.pin.iter().filter(|_| !has("graph") && !has("chunk")) {
            pin.cell()?;
        }
        if settings.steering.regrow == Some(Region::Edges) && !has("periodic") {
            settings.solving.periodic = Axes::XY;
        }
        settings.steering.is_local =
            self.entries().all(|(key, _)| key.is_local || !key.changes(Part::Cells));
        Ok(settings)
    }
}
