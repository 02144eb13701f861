//! `wavetile completions`, `man` and `schema`, all made from the definitions in the code.

use std::io::Write;

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::report::{self, to_stdout};
use super::status::Status;
use crate::job::Job;

pub fn completions(shell: Shell, mut command: Command) -> Result<Status> {
    // The generator panics if its writer fails, as a closed pipe would.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "wavetile", &mut script);
    to_stdout(|out| Ok(out.write_all(&script)?))?;
    Ok(Status::Done)
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum SchemaKind {
    Job,
    TileSet,
}

pub fn schema(of: SchemaKind) -> Result<Status> {
    let schema = match of {
        SchemaKind::Job => Job::schema(),
        SchemaKind::TileSet => crate::tileset::file::schema(),
    };
    report::print(schema).map(|()| Status::Done)
}

/// One page that covers every command.
pub fn man(command: Command) -> Result<Status> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    to_stdout(|out| {
        let page = Man::new(command.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_description_section(out)?;
        page.render_options_section(out)?;
        write_examples(&command, out)?;
        for subcommand in command.get_subcommands() {
            writeln!(out, ".SH \"WAVETILE {}\"", subcommand.get_name().to_uppercase())?;
            let page = Man::new(subcommand.clone());
            let mut sections = Vec::new();
            page.render_description_section(&mut sections)?;
            page.render_synopsis_section(&mut sections)?;
            page.render_options_section(&mut sections)?;
            out.write_all(String::from_utf8(sections)?.replace("\n.SH ", "\n.SS ").as_bytes())?;
            write_examples(subcommand, out)?;
        }
        Ok(())
    })?;
    Ok(Status::Done)
}

/// The text that follows `--help`, with its lines kept as they are.
fn write_examples(command: &Command, out: &mut dyn Write) -> Result<()> {
    let Some(text) = command.get_after_help() else {
        return Ok(());
    };
    writeln!(out, ".PP\n.nf")?;
    for line in text.to_string().lines() {
        let line = line.replace('\\', r"\e").replace('-', r"\-").replace('\'', r"\(aq");
        writeln!(out, r"\&{line}")?;
    }
    Ok(writeln!(out, ".fi")?)
}
