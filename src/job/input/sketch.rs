//! Reads the sketch, which the draft follows but the output need not match.

use std::path::Path;

use ahash::AHashSet;
use anyhow::{Context, Result, bail, ensure};

use crate::formats::Assets;
use crate::formats::codec::Role;
use crate::formats::picture::{MAX_PIXELS, Picture};
use crate::formats::values::Color;
use crate::grid::{Grid, Position, Size};
use crate::job::diagnostic::Diagnostic;
use crate::job::input::features::{self, Matcher, weighted};
use crate::job::input::samples::{Samples, format_of};
use crate::job::input::source::Source;
use crate::job::settings::SteeringSettings;
use crate::options::Guidance;

/// A sketch is rough, so no more of its rows and columns than this are looked at.
const MAX_SIDE: usize = 1024;

/// Returns the sketch, and a stand-in for each colour of the `template` that the samples lack.
pub fn guidance(
    assets: &Assets,
    steering: &SteeringSettings,
    template: Option<&Grid<Option<u32>>>,
    source: &mut Source,
) -> Result<Guidance> {
    let Source::Samples(samples) = source else {
        ensure!(
            steering.sketch.is_none(),
            Diagnostic::usage(
                "--sketch guides a draft, which needs samples; for a tile set use --layout"
            )
        );
        return Ok(Guidance::default());
    };
    if samples.method.likeness == 0 {
        return Ok(Guidance::default());
    }
    let sketch =
        steering.sketch.as_deref().map(|path| read(assets, path, samples).context("--sketch"));
    let sketch = sketch.transpose()?;
    let mut foreign = Vec::new();
    if let Some(template) = template {
        let known = known_values(samples);
        foreign.extend(template.cells().iter().flatten().filter(|value| !known.contains(value)));
        foreign.sort_unstable();
        foreign.dedup();
    }
    let mut stand_ins = Vec::new();
    if !foreign.is_empty() && samples.codec.palette().is_some() {
        let mut matcher = Matcher::new(samples)?;
        stand_ins.extend(
            foreign.into_iter().map(|value| (value, matcher.nearest(matcher.color(value)))),
        );
    }
    Ok(Guidance { sketch, stand_ins, regrowth: None })
}

fn known_values(samples: &Samples) -> AHashSet<u32> {
    samples.analysis.counts().iter().map(|&(value, _)| value).collect()
}

fn read(assets: &Assets, path: &Path, samples: &mut Samples) -> Result<Grid<Option<u32>>> {
    let format = format_of(assets, path, None).unwrap_or(samples.format);
    let sketch = if format.is_picture() {
        let mut matcher = Matcher::new(samples)?;
        let colors = thinned(&Picture::read(assets, path, MAX_PIXELS)?.map(|color| color));
        colors
            .map(|&color| (color != Color::CLEAR).then(|| matcher.nearest(weighted(color.rgba8()))))
    } else {
        let known = known_values(samples);
        let values = thinned(&samples.codec.read(assets, path, format, Role::Template)?);
        let codec = samples.codec.as_ref();
        let is_blank = |value: u32| {
            codec.is_free(value) || (!known.contains(&value) && codec.name(value).trim().is_empty())
        };
        let is_foreign = |value: &&u32| !known.contains(value) && !is_blank(**value);
        let mut matcher = None;
        if let Some(&value) = values.cells().iter().find(is_foreign) {
            if features::of(codec).quarters.is_empty() {
                bail!(
                    "{} holds \"{}\", which the sample lacks; sketch in the sample's values, with ? or nothing where anything may go",
                    path.display(),
                    codec.name(value)
                );
            }
            matcher = Some(Matcher::new(samples)?);
        }
        values.map(|&value| match &mut matcher {
            _ if is_blank(value) => None,
            Some(matcher) if !known.contains(&value) => Some(matcher.nearest(matcher.color(value))),
            _ => Some(value),
        })
    };
    ensure!(
        sketch.cells().iter().any(Option::is_some),
        "{} is wholly blank; draw roughly what goes where",
        path.display()
    );
    Ok(sketch)
}

fn thinned<T: Copy>(grid: &Grid<T>) -> Grid<T> {
    let Size { width, height, .. } = grid.size();
    let size = Size::new(width.min(MAX_SIDE), height.min(MAX_SIDE));
    Grid::from_fn(size, |at| {
        grid[Position::new(at.x * width / size.width, at.y * height / size.height)]
    })
}
