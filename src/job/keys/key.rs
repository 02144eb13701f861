//! One setting of a job, described once for flags, job files and their schema.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::job::settings::Settings;
use crate::job::values::Parsed;

#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only help and the schema show it all")
)]
pub struct Key {
    /// In a job file.
    pub name: &'static str,
    /// On the command line.
    pub long: &'static str,
    pub short: Option<char>,
    /// What stands for the value in help.
    pub placeholder: &'static str,
    pub help: &'static str,
    pub setter: Setter,
    pub repeats: bool,
    /// What `true` or the bare flag means, and what `false` means if not "left out".
    pub bare: Option<(&'static str, Option<&'static str>)>,
    /// All that the value can be, if that is a few names.
    pub choices: fn() -> Vec<&'static str>,
    /// The files that a text value names, joined by `=`. The first is read, and any other written.
    pub files: Option<fn(&str) -> Vec<&str>>,
    pub dash: Dash,
    pub requires: Option<&'static str>,
    pub excludes: &'static [&'static str],
    pub affects: &'static [Part],
    /// The one kind of input that takes the key, if the other does not.
    pub only_for: Option<InputKind>,
    /// Whether it means something only if the samples are pictures.
    pub needs_pictures: bool,
    /// Whether it means something without rows and columns.
    pub on_graphs: bool,
    /// Whether it holds across the chunks of an endless world.
    pub in_chunks: bool,
    /// For a key that changes cells: whether a small part can be regrown without a look at the rest.
    pub is_local: bool,
}

/// A part of the work that a key can change.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// What is read or learned. A change means preparing the job anew.
    Model,
    /// Which cells come out of the same model.
    Cells,
    /// How long the work takes, or may take.
    Time,
    /// The pictures that any caller can ask for.
    Pictures,
    /// The files that a whole run writes.
    Files,
    /// What the command prints, and when it ends. A saved job leaves these keys out.
    Console,
}

/// Where the rules come from.
#[derive(Clone, Copy, PartialEq)]
pub enum InputKind {
    Samples,
    TileSet,
}

/// Takes a value into the settings.
#[derive(Clone, Copy)]
pub enum Setter {
    Switch(fn(&mut Settings)),
    Text(fn(&mut Settings, &str) -> Parsed<()>),
    /// A file to read.
    Input(fn(&mut Settings, PathBuf)),
    /// A file to write.
    Output(fn(&mut Settings, PathBuf)),
}

/// Which values may start with a dash.
#[derive(Clone, Copy, PartialEq)]
pub enum Dash {
    None,
    Numbers,
    Any,
}

/// Keys that help lists together.
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only help and the schema show it all")
)]
pub struct Group {
    pub heading: &'static str,
    pub keys: &'static [Key],
}

impl Key {
    /// Where a key applies starts at the safe answer: changing it builds the model anew, and graphs
    /// and endless worlds do not take it.
    pub const fn new(
        name: &'static str,
        placeholder: &'static str,
        help: &'static str,
        setter: Setter,
    ) -> Self {
        Self {
            name,
            long: name,
            short: None,
            placeholder,
            help,
            setter,
            repeats: false,
            bare: None,
            choices: Vec::new,
            files: None,
            dash: Dash::None,
            requires: None,
            excludes: &[],
            affects: &[Part::Model],
            only_for: None,
            needs_pictures: false,
            on_graphs: false,
            in_chunks: false,
            is_local: false,
        }
    }

    pub const fn switch(name: &'static str, help: &'static str, set: fn(&mut Settings)) -> Self {
        Self::new(name, "", help, Setter::Switch(set)).bare("true", None)
    }

    pub const fn long(self, long: &'static str) -> Self {
        Self { long, ..self }
    }

    pub const fn short(self, short: char) -> Self {
        Self { short: Some(short), ..self }
    }

    pub const fn repeats(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub const fn bare(self, on: &'static str, off: Option<&'static str>) -> Self {
        Self { bare: Some((on, off)), ..self }
    }

    pub const fn choices(self, choices: fn() -> Vec<&'static str>) -> Self {
        Self { choices, ..self }
    }

    pub const fn files(self, files: fn(&str) -> Vec<&str>) -> Self {
        Self { files: Some(files), ..self }
    }

    pub const fn dash(self, dash: Dash) -> Self {
        Self { dash, ..self }
    }

    pub const fn requires(self, other: &'static str) -> Self {
        Self { requires: Some(other), ..self }
    }

    pub const fn excludes(self, excludes: &'static [&'static str]) -> Self {
        Self { excludes, ..self }
    }

    pub const fn affects(self, affects: &'static [Part]) -> Self {
        Self { affects, ..self }
    }

    pub const fn only_for(self, input: InputKind) -> Self {
        Self { only_for: Some(input), ..self }
    }

    pub const fn only_for_pictures(self) -> Self {
        Self { needs_pictures: true, ..self.only_for(InputKind::Samples) }
    }

    pub const fn on_graphs(self) -> Self {
        Self { on_graphs: true, ..self }
    }

    pub const fn in_chunks(self) -> Self {
        Self { in_chunks: true, ..self }
    }

    pub const fn local(self) -> Self {
        Self { is_local: true, ..self }
    }

    pub fn changes(&self, part: Part) -> bool {
        self.affects.contains(&part)
    }

    /// How many words one value has.
    pub fn words(&self) -> usize {
        self.placeholder.split(' ').count()
    }

    pub fn is_path(&self) -> bool {
        matches!(self.setter, Setter::Input(_) | Setter::Output(_))
    }

    /// The files that a value names.
    pub fn paths<'a>(&self, value: &'a OsStr) -> Vec<&'a Path> {
        match self.files.zip(value.to_str()) {
            Some((files, text)) => files(text).into_iter().map(Path::new).collect(),
            None => Vec::from_iter(self.is_path().then_some(Path::new(value))),
        }
    }

    /// The value to keep for what was given, once it is known to parse. `None` leaves the key out.
    pub fn accept<'a>(&self, given: &'a OsStr) -> Parsed<Option<&'a OsStr>> {
        let value = match self.bare {
            Some((on, _)) if given == "true" => Some(on.as_ref()),
            Some((_, off)) if given == "false" => off.map(OsStr::new),
            _ => Some(given),
        };
        value.map(|value| self.set(&mut Settings::default(), value).map(|()| value)).transpose()
    }

    pub fn set(&self, settings: &mut Settings, value: &OsStr) -> Parsed<()> {
        match self.setter {
            Setter::Switch(set) if value == "true" => set(settings),
            Setter::Switch(_) => return Err("write true or false".into()),
            Setter::Text(set) => set(settings, value.to_str().ok_or("write it in UTF-8")?)?,
            Setter::Input(_) | Setter::Output(_) if value.is_empty() => {
                return Err("name a file".into());
            }
            Setter::Input(set) | Setter::Output(set) => set(settings, value.into()),
        }
        Ok(())
    }
}

/// Stores a value if it parsed.
pub fn put<T, V: Into<T>>(place: &mut T, value: Parsed<V>) -> Parsed<()> {
    value.map(|value| *place = value.into())
}

/// Adds a value if it parsed.
pub fn push<T>(list: &mut Vec<T>, value: Parsed<T>) -> Parsed<()> {
    value.map(|value| list.push(value))
}
