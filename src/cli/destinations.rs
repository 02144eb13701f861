//! Decides what goes where, and finds trouble before any solving.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ahash::AHashSet;
use anyhow::{Result, ensure};

use super::flags::{ExtraFlags, OutputFlags};
use super::status::Problem;
use crate::cli::atomic::{check_writable, resolve};
use crate::formats::Format;
use crate::formats::codec::Codec;
use crate::formats::writer::Destination;

const PICTURES: &[Format] = &[Format::Png, Format::Gif, Format::Bmp, Format::Webp];

/// Everything that a run may write.
pub struct Destinations {
    pub outputs: Vec<Destination>,
    pub repeat_preview: Option<Destination>,
    pub contact_sheet: Option<Destination>,
    pub animation: Option<Destination>,
    pub debug_image: Option<Destination>,
    variations: Option<u32>,
}

impl Destinations {
    /// `text` is the format of `-o -`, if the map has one.
    pub fn new(
        flags: &OutputFlags,
        extras: &ExtraFlags,
        text: Option<Format>,
    ) -> Result<Self, Problem> {
        let outputs = (flags.output.iter())
            .map(|path| output(path, flags, text))
            .collect::<Result<Vec<_>, _>>()?;
        if extras.variations.is_some() && outputs.iter().any(Destination::is_stream) {
            return Err(Problem::usage("--variations writes numbered files; give -o a file name"));
        }
        Ok(Self {
            outputs,
            repeat_preview: picture("--repeat-preview", &extras.repeat_preview, PICTURES)?,
            contact_sheet: picture("--contact-sheet", &extras.contact_sheet, &[Format::Png])?,
            animation: picture("--animate", &extras.animate, &[Format::Gif, Format::Png])?,
            debug_image: picture("--debug-image", &extras.debug_image, &[Format::Png])?,
            variations: extras.variations,
        })
    }

    /// How many results there are to make.
    pub fn count(&self) -> u32 {
        self.variations.unwrap_or(1)
    }

    /// Where result number `index` goes: with `--variations`, the number joins each name.
    pub fn numbered<'a>(
        &self,
        all: impl IntoIterator<Item = &'a Destination>,
        index: u32,
    ) -> Vec<Destination> {
        let mut all: Vec<Destination> = all.into_iter().cloned().collect();
        let Some(count) = self.variations else {
            return all;
        };
        let digits = (count - 1).to_string().len();
        for Destination { path, .. } in &mut all {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{index:0digits$}"));
            if let Some(extension) = path.extension() {
                name.push(".");
                name.push(extension);
            }
            path.set_file_name(name);
        }
        all
    }

    /// The pictures of which there is one for the whole run.
    pub fn singles(&self) -> impl Iterator<Item = &Destination> {
        [&self.contact_sheet, &self.animation, &self.debug_image].into_iter().flatten()
    }
}

fn output(path: &Path, flags: &OutputFlags, text: Option<Format>) -> Result<Destination, Problem> {
    let format = if path != Path::new("-") {
        flags.format.or(Format::of(path)).ok_or_else(|| {
            Problem::usage(format!(
                "cannot tell which format {} should have; end its name in .png, .txt, .csv, .json or .tmx, or give --format",
                path.display()
            ))
        })?
    } else if flags.json {
        return Err(Problem::usage(
            "-o - and --json both need standard output; give -o a file name",
        ));
    } else {
        flags.format.or(text).ok_or_else(|| {
            Problem::usage("-o - writes a text map, and this is a picture; give -o a file name, or add --format png")
        })?
    };
    Ok(Destination { path: path.to_owned(), format })
}

fn picture(
    flag: &str,
    path: &Option<PathBuf>,
    formats: &[Format],
) -> Result<Option<Destination>, Problem> {
    let Some(path) = path.clone() else {
        return Ok(None);
    };
    match Format::of(&path).filter(|format| formats.contains(format)) {
        Some(format) => Ok(Some(Destination { path, format })),
        None => {
            let endings: Vec<_> = formats.iter().map(|f| format!(".{f}").to_lowercase()).collect();
            Err(Problem::usage(format!(
                "{flag} cannot write {}; end its name in {}",
                path.display(),
                endings.join(" or ")
            )))
        }
    }
}

/// The files that are written beside `outputs`. Maps of one name share their atlas.
pub fn companions(outputs: &[Destination], legend: &dyn Codec) -> BTreeSet<PathBuf> {
    let files = outputs.iter().filter(|to| !to.is_stream());
    files.filter_map(|to| legend.exporter(to.format)?.companion(to.format, &to.path)).collect()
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
            return Err(Problem::usage(format!(
                "{name} would be written twice; choose another name for one"
            ))
            .into());
        }
        if path != Path::new("-") {
            check_writable(path)?;
        }
    }
    Ok(())
}
