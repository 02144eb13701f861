//! Decides what goes where, and finds trouble before any solving.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ahash::AHashSet;
use anyhow::{Result, ensure};

use super::flags::OutputFlags;
use super::status::Problem;
use crate::formats::Format;
use crate::formats::atomic::{check_writable, resolve};
use crate::formats::legend::Legend;
use crate::formats::writer::Destination;

/// The `-o` files with their formats. `text` is the format of `-o -`, if the map has one.
pub fn outputs(flags: &OutputFlags, text: Option<Format>) -> Result<Vec<Destination>> {
    let destination = |path: &PathBuf| {
        let format = if path == Path::new("-") {
            if flags.json {
                return Err(
                    "-o - and --json both need standard output; give -o a file name".into(),
                );
            }
            flags.format.or(text).ok_or(
                "-o - writes a text map, and this is a picture; give -o a file name, or add --format png"
                    .to_owned(),
            )
        } else {
            flags.format.or(Format::of(path)).ok_or(format!(
                "cannot tell which format {} should have; end its name in .png, .txt, .csv, .json or .tmx, or give --format",
                path.display()
            ))
        };
        format.map(|format| Destination {
            path: path.clone(),
            format,
        })
    };
    let all: Result<_, String> = flags.output.iter().map(destination).collect();
    Ok(all.map_err(Problem::usage)?)
}

/// The files that are written beside `outputs`. Maps of one name share their atlas.
pub fn companions(outputs: &[Destination], legend: &dyn Legend) -> BTreeSet<PathBuf> {
    let files = outputs.iter().filter(|to| !to.is_stdout());
    files
        .filter_map(|to| legend.companion(to.format, &to.path))
        .collect()
}

/// Fails unless every one of `outputs` is writable, named once, and none of `inputs`.
pub fn check<'a>(outputs: impl IntoIterator<Item = &'a Path>, inputs: &[PathBuf]) -> Result<()> {
    let inputs: AHashSet<PathBuf> = inputs.iter().map(|path| resolve(path)).collect();
    let mut seen = AHashSet::new();
    for path in outputs {
        let name = path.display();
        let resolved = resolve(path);
        ensure!(
            !inputs.contains(&resolved),
            "{name} is also an input, and would be overwritten; choose another name"
        );
        if !seen.insert(resolved) {
            return Err(
                Problem::usage(format!("{name} would be written twice; name it once")).into(),
            );
        }
        if path != Path::new("-") {
            check_writable(path)?;
        }
    }
    Ok(())
}
