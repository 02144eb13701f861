//! The command line: flags, printing, progress, watching, signals and writing files.

mod atomic;
mod batch;
mod batch_table;
mod check;
mod deadline;
mod flags;
mod generate;
mod inspect;
mod manual;
mod meter;
mod paths;
mod pipeline;
mod progress;
mod report;
mod signals;
mod status;
mod summary;
mod watch;

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ContextKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::job::Diagnostic;
use status::Status;

const EXAMPLES: &str = "\
Examples:
  wavetile generate sample.png -o texture.png --size 256 --periodic
  wavetile generate level.tmx -o world.tmx -o preview.png --size 100
  wavetile tiles pipes.toml -o map.png --size 32x20
  wavetile check texture.png --against sample.png --periodic

Exit codes:
  0 done   1 bad input   2 bad usage   3 impossible   4 gave up   5 violations found";

/// Wave Function Collapse: a small sample or tile set in, a large texture or tile map out
#[derive(Parser)]
#[command(name = "wavetile", bin_name = "wavetile", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Learn patterns from samples and make more of the same
    Generate(Box<generate::Generate>),
    /// Fill a grid from a tile set's rules
    Tiles(Box<generate::Tiles>),
    /// Run a job file
    Run(Box<generate::Run>),
    /// Run the original program's samples.xml
    Batch(batch::Batch),
    /// Show what samples teach or a tile set declares, and what will cause trouble
    Inspect(Box<inspect::Inspect>),
    /// Verify an output against its samples or tile set, and measure how close it is
    Check(Box<check::Check>),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  wavetile completions bash > ~/.local/share/bash-completion/completions/wavetile"
    )]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
    /// Print the JSON Schema of job files or tile sets, for an editor to complete and check them
    #[command(after_help = "Example:\n  wavetile schema job > job.schema.json")]
    Schema {
        /// The kind of file
        of: manual::SchemaKind,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  wavetile man | man -l -")]
    Man,
}

impl Command {
    fn run(&self) -> Result<Status> {
        match self {
            Self::Generate(command) => command.run(),
            Self::Tiles(command) => command.run(),
            Self::Run(command) => command.run(),
            Self::Batch(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Completions { shell } => manual::completions(*shell, Cli::command()),
            Self::Schema { of } => manual::schema(*of),
            Self::Man => manual::man(Cli::command()),
        }
    }
}

/// Runs the `wavetile` command. Not part of the library's interface.
pub fn run_command_line() -> ExitCode {
    // Looked up by hand, so that a command line that does not parse gets its JSON too.
    let json = (std::env::args_os().take_while(|word| word != "--")).any(|word| word == "--json");
    let status = match Cli::try_parse() {
        Ok(cli) => (cli.command.run())
            .unwrap_or_else(|error| report::failure(&Diagnostic::of(error), json)),
        Err(error) => {
            // Nothing can be reported if the reader has closed the pipe.
            let _ = error.print();
            if !error.use_stderr() {
                return ExitCode::SUCCESS;
            }
            tip(&error).inspect(|tip| report::note(tip));
            if json {
                let text = error.to_string();
                let message = text.split("\n\n").next().unwrap_or_default();
                let problem = Diagnostic::usage(message.trim_start_matches("error: "));
                let _ = report::json(&problem);
            }
            Status::BadUsage
        }
    };
    ExitCode::from(status as u8)
}

/// The seed of a run that was given none. It has 32 bits, so it is easy to type and exact in JSON.
fn random_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

/// Returns advice for a common mistake on the command line that clap does not recognise.
fn tip(error: &clap::Error) -> Option<&'static str> {
    let fact = |kind| error.get(kind).map(ToString::to_string);
    if fact(ContextKind::InvalidSubcommand).is_some_and(|word| Path::new(&word).is_file()) {
        return Some("To grow a sample, write `wavetile generate` before it.");
    }
    let is_empty = fact(ContextKind::InvalidValue).is_some_and(|value| value.is_empty());
    match fact(ContextKind::InvalidArg)?.as_str() {
        "--seamless" | "--tileable" | "--wrap" => Some("An output tiles with --periodic."),
        "--width" | "--height" => Some("The width and the height are given as --size WxH."),
        // As after an unquoted `--border #102030`.
        flag if is_empty && (flag.ends_with("<VALUE>") || flag.contains("<VALUE=")) => {
            Some("A shell takes # for the start of a comment: write '#rrggbb' in quotes.")
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
