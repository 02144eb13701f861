//! A job's keys as flags.

use std::ffi::{OsStr, OsString};
use std::marker::PhantomData;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, ValueParser};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::formats::Assets;
use crate::job::Job;
use crate::job::keys::{self, Dash, Group, Key, Setter, words};

/// `-h` lists only these, each with a shorter help than `--help` has.
const EVERYDAY: [(&str, &str); 11] = [
    ("output", "Where to write; the extension picks the format"),
    ("size", "Size of the output, in pixels or tiles"),
    ("periodic", "Make the output tile seamlessly"),
    ("seed", "The same seed gives the same output"),
    ("with", "Also grow a normal, height or other map of the material"),
    ("regrow", "Redo only a part: X,Y,WxH, holes, edges or inside"),
    ("connect", "Join all cells with this value, such as the floor"),
    ("jump", "Make a platform level that can be crossed"),
    ("variations", "Make K results"),
    ("scale", "Enlarge pictures K times"),
    ("n", "How strictly the output must match the sample"),
];

/// Which keys a command takes.
pub trait TakesKeys {
    const GROUPS: &[&Group];
    /// Whether the flags are the whole job, so that what is missing can be refused at once.
    const IS_COMPLETE: bool = true;
}

/// A command's flags, as a job.
pub struct Flags<T>(pub Job, PhantomData<T>);

impl<T: TakesKeys> Args for Flags<T> {
    fn augment_args(command: Command) -> Command {
        let flags = T::GROUPS.iter().flat_map(|group| {
            group.keys.iter().map(|key| {
                let flag = flag(key, T::IS_COMPLETE);
                match EVERYDAY.iter().position(|&(name, _)| name == key.name) {
                    Some(at) => flag.display_order(at).help(EVERYDAY[at].1).long_help(key.help),
                    None => flag.help_heading(group.heading).hide_short_help(true),
                }
            })
        });
        command.args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: TakesKeys> FromArgMatches for Flags<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(Job::new(), PhantomData);
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let keys = T::GROUPS.iter().flat_map(|group| group.keys);
        let is_typed =
            |key: &&Key| matches.value_source(key.name) == Some(ValueSource::CommandLine);
        for key in keys.filter(is_typed) {
            let given: Vec<&OsStr> = matches.get_raw(key.name).into_iter().flatten().collect();
            for words in given.chunks(key.words()) {
                let value = match words {
                    [only] => only.into(),
                    _ => OsString::from(words::join(&Vec::from_iter(
                        words.iter().map(|word| word.to_string_lossy()),
                    ))),
                };
                (self.0.set(key.name, value))
                    .map_err(|problem| clap::Error::raw(ErrorKind::ValueValidation, problem))?;
            }
        }
        Ok(())
    }
}

fn flag(key: &'static Key, is_complete: bool) -> Arg {
    let mut flag = Arg::new(key.name).long(key.long).short(key.short).help(key.help);
    if is_complete {
        flag = flag.required(key.name == "output").conflicts_with_all(key.excludes);
    }
    if let Setter::Switch(_) = key.setter {
        return flag.action(ArgAction::SetTrue);
    }
    if let Some((on, _)) = key.bare {
        flag = flag.num_args(0..=1).require_equals(true).default_missing_value(on);
    }
    flag.action(if key.repeats { ArgAction::Append } else { ArgAction::Set })
        .value_names(key.placeholder.split(' '))
        .value_parser(parser(key))
        .ignore_case(!(key.choices)().is_empty())
        .allow_hyphen_values(key.dash == Dash::Any)
        .allow_negative_numbers(key.dash == Dash::Numbers)
}

fn parser(key: &'static Key) -> ValueParser {
    match (key.choices)() {
        _ if key.is_path() => ValueParser::path_buf(),
        _ if key.words() > 1 => ValueParser::string(),
        choices if !choices.is_empty() => PossibleValuesParser::new(choices).into(),
        _ => ValueParser::new(|text: &str| key.accept(OsStr::new(text)).map(|_| text.to_owned())),
    }
}

/// The parser of the key with this name, for a flag that a command declares itself.
pub fn parser_of(name: &str) -> ValueParser {
    parser(keys::find(name).expect("commands name only keys that exist"))
}

/// Adds inputs to `job`: samples, a tile set, or a job file, whose keys `job` then overrides.
pub fn with_inputs(job: &Job, assets: &Assets, paths: &[PathBuf]) -> Result<Job> {
    if let [path] = paths
        && let Ok(mut saved) = Job::load(assets, path)
    {
        saved.override_with(job);
        return Ok(saved);
    }
    let mut job = job.clone();
    for path in paths {
        job.add_input(assets, path)?;
    }
    Ok(job)
}
