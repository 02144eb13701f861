//! Decides what goes where.

use std::path::{Path, PathBuf};

use crate::formats::Format;
use crate::formats::codec::Codec;
use crate::formats::values::Kind;
use crate::formats::writer::Destination;
use crate::job::diagnostic::Diagnostic;
use crate::job::input::source::Source;
use crate::job::settings::Settings;

const PICTURES: &[Format] = &[Format::Png, Format::Gif, Format::Bmp, Format::Webp];

/// Everything that a run may write.
pub struct Destinations {
    pub outputs: Vec<Destination>,
    /// The outputs that hold all variations in one file.
    pub gathering: Vec<Destination>,
    /// A material's other maps, and the origins.
    pub derived: Vec<Destination>,
    pub repeat_preview: Option<Destination>,
    pub contact_sheet: Option<Destination>,
    pub animation: Option<Destination>,
    debug_image: Option<Destination>,
    variations: Option<u32>,
}

impl Destinations {
    pub fn new(settings: &Settings, source: &Source) -> Result<Self, Diagnostic> {
        let (to, periodic) = (&settings.output, settings.solving.periodic);
        let has_stream = to.files.iter().any(|path| path == Path::new("-"));
        let refusal = if to.files.is_empty() {
            Some("the job has no output; give it \"output\", or -o")
        } else if has_stream && to.json {
            Some("-o - and --json both need standard output; give -o a file name")
        } else if has_stream && to.variations.is_some() {
            Some("--variations writes numbered files; give -o a file name")
        } else if to.repeat_preview.is_some() && !periodic.x && !periodic.y {
            Some("--repeat-preview shows a wrapping output; add --periodic")
        } else {
            None
        };
        refusal.map_or(Ok(()), |message| Err(Diagnostic::usage(message)))?;
        let outputs = to.files.iter().map(|path| map(path, to.format, source));
        let mut derived = Vec::from_iter(picture("--origins", &to.origins, &[Format::Png])?);
        for [_, path] in &settings.learning.with {
            if derived.iter().skip(to.origins.iter().len()).all(|to| to.path != *path) {
                derived.push(map(path, None, source)?);
            }
        }
        let gathers =
            |to: &Destination| source.codec().exporter(to.format).is_some_and(|it| it.gathers());
        let (gathering, outputs) =
            outputs.collect::<Result<Vec<_>, _>>()?.into_iter().partition(gathers);
        Ok(Self {
            derived,
            outputs,
            gathering,
            repeat_preview: picture("--repeat-preview", &to.repeat_preview, PICTURES)?,
            contact_sheet: picture("--contact-sheet", &to.contact_sheet, &[Format::Png])?,
            animation: picture("--animate", &to.animate, &[Format::Gif, Format::Png])?,
            debug_image: picture("--debug-image", &to.debug_image, &[Format::Png])?,
            variations: to.variations,
        })
    }

    /// The destinations that every result has, before numbering.
    pub fn maps(&self) -> impl Iterator<Item = &Destination> {
        self.outputs.iter().chain(&self.repeat_preview)
    }

    /// The pictures of which there is one for the whole run.
    fn singles(&self) -> impl Iterator<Item = &Destination> {
        [&self.contact_sheet, &self.animation, &self.debug_image].into_iter().flatten()
    }

    #[cfg(feature = "cli")]
    pub fn has_picture(&self) -> bool {
        self.maps().chain(self.singles()).any(|to| to.format.is_picture())
    }

    /// Every file that may be written. Maps of one name share their atlas.
    pub fn paths(&self, codec: &dyn Codec) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self.singles().map(|single| single.path.clone()).collect();
        let companions = |to: &Destination, count: u32| {
            let exporter = codec.exporter(to.format).filter(|_| !to.is_stream());
            exporter.map_or(Vec::new(), |it| it.companions(to.format, &to.path, count as usize))
        };
        for to in &self.gathering {
            paths.extend(companions(to, self.count()).into_iter().chain([to.path.clone()]));
        }
        for index in 0..self.count() {
            let maps = self.numbered(self.maps(), index);
            paths.extend(std::collections::BTreeSet::from_iter(
                maps.iter().flat_map(|to| companions(to, 1)),
            ));
            paths.extend(
                maps.into_iter().chain(self.numbered(&self.derived, index)).map(|map| map.path),
            );
        }
        paths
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
}

/// Where one map goes, in the format that is `given`, or else that its name implies.
pub fn map(path: &Path, given: Option<Format>, source: &Source) -> Result<Destination, Diagnostic> {
    let format = if path == Path::new("-") {
        given.or(text_format(source)).ok_or_else(|| {
            Diagnostic::usage("-o - writes a text map, and this is a picture; give -o a file name, or add --format png")
        })?
    } else {
        given.or(Format::of(path)).ok_or_else(|| {
            Diagnostic::usage(format!(
                "cannot tell which format {} should have; end its name in .png, .txt, .csv, .json or .tmx, or give --format",
                path.display()
            ))
        })?
    };
    Ok(Destination { path: path.to_owned(), format })
}

/// The format of the output `-`.
fn text_format(source: &Source) -> Option<Format> {
    let legend = source.codec();
    let has_glyph = |value| legend.glyph(value).is_some() || legend.is_free(value);
    match legend.kind() {
        _ if source.graph().is_some() => Some(Format::Json),
        Kind::Pixels => None,
        Kind::Characters => Some(Format::Txt),
        Kind::Tiles if source.tile_set().is_some() && (0..legend.len() as u32).all(has_glyph) => {
            Some(Format::Txt)
        }
        Kind::Tiles => Some(Format::Csv),
    }
}

fn picture(
    flag: &str,
    path: &Option<PathBuf>,
    formats: &[Format],
) -> Result<Option<Destination>, Diagnostic> {
    let Some(path) = path.clone() else {
        return Ok(None);
    };
    match Format::of(&path).filter(|format| formats.contains(format)) {
        Some(format) => Ok(Some(Destination { path, format })),
        None => {
            let endings: Vec<_> = formats.iter().map(|f| format!(".{f}").to_lowercase()).collect();
            Err(Diagnostic::usage(format!(
                "{flag} cannot write {}; end its name in {}",
                path.display(),
                endings.join(" or ")
            )))
        }
    }
}

pub fn written_twice(path: &Path) -> Diagnostic {
    Diagnostic::usage(format!(
        "{} would be written twice; choose another name for one",
        path.display()
    ))
}
