//! A run with its flags resolved, its inputs read and its destinations checked.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::destinations::{self, Destinations};
use super::explain::Request;
use super::flags::values;
use super::pipeline::{RunFlags, Source};
use super::plans::Plans;
use super::status::Problem;
use super::steering::Steering;
use super::terms;
use super::views::Repeated;
use crate::formats::Format;
use crate::formats::codec::Codec;
use crate::formats::legend::Kind;
use crate::formats::writer::{Destination, MapWriter};
use crate::{Options, Size};

pub struct Job {
    pub source: Source,
    pub options: Options,
    pub destinations: Destinations,
    pub scale: u32,
    pub warnings: Vec<String>,
    /// The flags behind the constraints, as typed and without file names.
    labels: Vec<String>,
    steering_settings: Vec<String>,
}

impl Job {
    pub fn new(flags: &RunFlags, mut source: Source) -> Result<Self> {
        let destinations = Destinations::new(&flags.output, &flags.extras, text_format(&source))?;
        let plans = Plans::read(
            &source.assets,
            &flags.steering,
            source.legend.as_mut(),
            source.origin.format(),
        )?;
        let size = output_size(flags, &plans, source.default_size)?;
        let (legend, set) = (source.legend.as_mut(), source.origin.tile_set());
        let mut steering = Steering::new(&flags.steering, plans, legend, set, size)?;
        steering.hold_back(source.on_request.clone());
        let mut options = flags.solving.options(size);
        options.constraints = steering.constraints;
        if destinations.repeat_preview.is_some() && !options.periodic.x && !options.periodic.y {
            return Err(
                Problem::usage("--repeat-preview shows a wrapping output; add --periodic").into()
            );
        }

        let mut warnings = source.legend.warnings();
        warnings.append(&mut source.warnings);
        warnings.extend(steering.warnings);
        if flags.solving.chunk.is_some() && flags.solving.seed.is_none() {
            warnings.push(format!(
                "chunks fit together only if they share a seed; give the others --seed {}",
                options.seed
            ));
        }
        let job = Self {
            source,
            options,
            destinations,
            scale: flags.output.scale,
            warnings,
            labels: steering.labels,
            steering_settings: steering.settings,
        };
        Ok(job.with_scale_warning())
    }

    fn with_scale_warning(mut self) -> Self {
        let mut all = self.maps().chain(self.destinations.singles());
        let has_picture = all.any(|to| to.format.is_picture());
        drop(all);
        if self.scale > 1 && !has_picture {
            (self.warnings).push(
                "--scale enlarges only pictures, and none is written; add -o NAME.png".into(),
            );
        }
        self
    }

    /// The destinations that every result has, before numbering.
    fn maps(&self) -> impl Iterator<Item = &Destination> {
        (self.destinations.outputs.iter()).chain(&self.destinations.repeat_preview)
    }

    pub fn legend(&self) -> &dyn Codec {
        self.source.legend.as_ref()
    }

    /// The writer for the job's maps, once it is known that every file can be written and that
    /// none is among the `inputs`.
    pub fn writer(&self, inputs: &[PathBuf]) -> Result<MapWriter<'_>> {
        let (to, size) = (&self.destinations, self.options.size);
        let maps: Vec<Destination> = self.maps().cloned().collect();
        let writer = MapWriter::new(&self.source.assets, self.legend(), size, self.scale, &maps)?;
        if let Some(preview) = &to.repeat_preview {
            let repeated = Repeated::size_of(size, self.options.periodic);
            writer.check(repeated, preview.format).context("--repeat-preview")?;
        }
        let mut paths: Vec<PathBuf> = to.singles().map(|single| single.path.clone()).collect();
        for index in 0..to.count() {
            let numbered = to.numbered(&maps, index);
            paths.extend(destinations::companions(&numbered, self.legend()));
            paths.extend(numbered.into_iter().map(|map| map.path));
        }
        destinations::check(paths.iter().map(PathBuf::as_path), inputs)?;
        Ok(writer)
    }

    /// What to explain a failure by. `options` are those of the result that failed.
    pub fn request<'a>(&'a self, options: &'a Options) -> Request<'a> {
        Request {
            legend: self.legend(),
            options,
            labels: &self.labels,
            origin: &self.source.origin,
            terms: &terms::FLAGS,
            likely_cause: self.source.likely_cause.as_deref(),
        }
    }

    /// The text chunks of the PNG for this seed.
    pub fn notes(&self, seed: u64) -> Vec<(String, String)> {
        notes(&self.source.settings, &self.options, seed, &self.steering_settings, self.scale)
    }
}

/// The text chunks of a PNG: what decides the result, and nothing else, so that equal results
/// are equal files.
pub fn notes(
    model: &str,
    options: &Options,
    seed: u64,
    steering: &[String],
    scale: u32,
) -> Vec<(String, String)> {
    let mut settings = vec![
        model.to_owned(),
        format!("--size {}", options.size),
        format!("--periodic={}", values::spell_axes(options.periodic)),
        format!("--seed {seed}"),
        format!("--heuristic {}", values::name_of(&values::HEURISTICS, options.heuristic)),
    ];
    settings.extend(options.classic.then(|| "--classic".into()));
    settings.extend((options.refine > 0).then(|| format!("--refine={}", options.refine)));
    settings.extend(options.chunk.map(|(x, y)| format!("--chunk {x},{y}")));
    settings.extend(steering.iter().cloned());
    settings.extend((scale > 1).then(|| format!("--scale {scale}")));
    vec![
        ("Software".into(), concat!("wavetile ", env!("CARGO_PKG_VERSION")).into()),
        ("Seed".into(), seed.to_string()),
        ("Settings".into(), settings.join(" ").trim_start().into()),
    ]
}

fn output_size(flags: &RunFlags, plans: &Plans, default: Size) -> Result<Size> {
    let planned = plans.size(&flags.steering);
    let mut size = (flags.solving.size.map(|flag| flag.size)).or(planned).unwrap_or(default);
    let axes = flags.solving.size.map(|flag| flag.axes);
    if axes == Some(1) && default.height == 1 {
        size.height = 1;
    }
    if axes != Some(3) {
        let levels = planned.map(|size| size.depth).filter(|&depth| depth > 1);
        size.depth = levels.unwrap_or(default.depth);
    }
    values::check_cells(size).map_err(Problem::usage)?;
    Ok(size)
}

/// The format of `-o -`.
fn text_format(source: &Source) -> Option<Format> {
    let legend = source.legend.as_ref();
    let has_glyph = |value| legend.glyph(value).is_some() || legend.is_free(value);
    match legend.kind() {
        Kind::Pixels => None,
        Kind::Characters => Some(Format::Txt),
        Kind::Tiles
            if source.origin.tile_set().is_some() && (0..legend.len() as u32).all(has_glyph) =>
        {
            Some(Format::Txt)
        }
        Kind::Tiles => Some(Format::Csv),
    }
}
