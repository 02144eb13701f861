//! Reads the guides, which are the files that steer: template, mask, layout and sketch.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::formats::Assets;
use crate::formats::codec::Role;
use crate::formats::layered::Base;
use crate::formats::picture::{Header, MAX_PIXELS, Picture};
use crate::formats::values::Color;
use crate::formats::{Format, table, text_file};
use crate::grid::{Axes, Grid, Position, Size};
use crate::job::diagnostic::Diagnostic;
use crate::job::input::samples::{codec_for, format_of};
use crate::job::input::sketch;
use crate::job::input::source::Source;
use crate::job::naming;
use crate::job::settings::{LearningSettings, SteeringSettings};
use crate::job::steering::only_layer::{self, Fixed};
use crate::job::steering::regrow::{Part, Region};
use crate::job::values::flag;
use crate::options::{Guidance, Regrowth};

/// Where a template starts, and its cells, of which `None` are free.
pub type Template = (Position, Grid<Option<u32>>);

#[derive(Default)]
pub struct Guides {
    pub template: Option<Template>,
    pub fixed: Option<Fixed>,
    pub mask: Option<Grid<bool>>,
    /// The value of the cells outside the mask.
    pub outside: u32,
    pub layout: Option<Grid<char>>,
    pub warnings: Vec<String>,
    pub guidance: Arc<Guidance>,
}

impl Guides {
    /// A template whose extension says nothing is taken to be of the source's format. `room` is the
    /// output's size, if the guides do not decide it.
    pub fn read(
        assets: &Assets,
        steering: &SteeringSettings,
        source: &mut Source,
        (room, periodic): (Option<Size>, Axes),
    ) -> Result<Self> {
        for (name, path) in [("template", &steering.template), ("mask", &steering.mask)] {
            if let (Some(path), Some(room)) = (path, room) {
                check_header(assets, name, path, source, room)?;
            }
        }
        let mut warnings = Vec::new();
        let drawn = (steering.template.as_deref()).map(|path| {
            read_template(assets, path, steering, source, &mut warnings).context("--template")
        });
        let mut draw = |path: &Path| {
            let drawing = read_drawing(assets, path)?;
            warnings.extend(blank_edge(path, &drawing).filter(|_| room.is_none()));
            Ok(drawing)
        };
        let mask = (steering.mask.as_deref())
            .map(|path| read_mask(assets, path, &mut draw).context("--mask"));
        let layout = (steering.layout.as_deref()).map(|path| draw(path).context("--layout"));
        let (mut template, mut regrowth, mut whole) = (None, None, None);
        match (drawn.transpose()?, &steering.regrow) {
            (drawn, Some(region)) => {
                let (cells, whole) =
                    regrow(assets, (steering, region), periodic, drawn, source, &mut warnings)?;
                (template, regrowth) = (cells, Some(whole));
            }
            (Some((grid, is_free)), None) => {
                let cells = grid.map(|&value| (!is_free[value as usize]).then_some(value));
                template = Some((steering.template_at.unwrap_or_default(), cells));
                whole = Some(grid);
            }
            (None, None) => {}
        }
        let whole = whole.as_ref().or(regrowth.as_ref().map(|regrowth| &regrowth.before));
        let fixed = only_layer::narrow(steering, source, whole, template.as_mut())?;
        if let Some(stacks) = source.codec_mut().layered_mut().filter(|_| whole.is_some()) {
            let base = Base {
                is_first: steering.template.is_none(),
                origin: steering.template_at.unwrap_or_default(),
                replaces: steering.regrow.is_some(),
                only: steering.only_layer.clone(),
            };
            stacks.set_base(base, template.as_mut().map(|(corner, cells)| (*corner, cells)));
        }
        let foreign = template.as_ref().map(|it| &it.1).filter(|_| steering.template.is_some());
        Ok(Self {
            guidance: Guidance { regrowth, ..sketch::guidance(assets, steering, foreign, source)? }
                .into(),
            template,
            fixed,
            outside: if mask.is_some() { source.codec_mut().blank() } else { 0 },
            mask: mask.transpose()?,
            layout: layout.transpose()?,
            warnings,
        })
    }

    /// The size that holds every guide, if there is one.
    pub fn size(&self) -> Option<Size> {
        if let Some(regrowth) = &self.guidance.regrowth {
            return Some(regrowth.before.size());
        }
        let template = self.template.as_ref().map(|(at, template)| {
            let Size { width, height, depth } = template.size();
            Size::layered(
                width.saturating_add(at.x),
                height.saturating_add(at.y),
                depth.saturating_add(at.z),
            )
        });
        let others = [self.mask.as_ref().map(Grid::size), self.layout.as_ref().map(Grid::size)];
        (others.into_iter().chain([template]).flatten()).reduce(|a, b| {
            Size::layered(a.width.max(b.width), a.height.max(b.height), a.depth.max(b.depth))
        })
    }
}

/// Refuses a picture that is larger than the output before it is decoded.
fn check_header(
    assets: &Assets,
    name: &str,
    path: &Path,
    source: &Source,
    room: Size,
) -> Result<()> {
    let Some(header) = (assets.is_file(path)).then(|| Header::read(assets, path).ok()).flatten()
    else {
        return Ok(());
    };
    let tile = match source {
        Source::Samples(samples) if name == "template" => samples.given.tile_size,
        _ => None,
    };
    let (pixels, tile) = (header.size(), tile.unwrap_or(Size::new(1, 1)));
    let drawn = Size::new(pixels.width / tile.width, pixels.height / tile.height);
    ensure!(
        drawn.width <= room.width && drawn.height <= room.height,
        "{} is {drawn}, which does not fit the {room} output; raise --size or leave it out",
        flag(name, &path.to_string_lossy())
    );
    Ok(())
}

/// Returns the template that leaves the region free, and what is known of the whole. `drawn` is the
/// `--template`, without which the first sample is regrown.
fn regrow(
    assets: &Assets,
    (steering, region): (&SteeringSettings, &Region),
    periodic: Axes,
    drawn: Option<(Grid, Vec<bool>)>,
    source: &mut Source,
    warnings: &mut Vec<String>,
) -> Result<(Option<Template>, Regrowth)> {
    let (mut window, mut wraps, mut part) = (Size::new(2, 2), Axes::NONE, None);
    if let Source::Samples(samples) = source {
        (window, part) = (samples.method.learning.shape(), samples.part.take());
        wraps = if part.is_some() { samples.method.learning.periodic } else { wraps };
        if *region == Region::Inside && part.is_some() && samples.analysis.wrapping() != Axes::XY {
            warnings.push("the sample does not tile, so neither do the results of --regrow inside; make it seamless with --regrow edges first".into());
        }
    }
    let (is_sample, mut is_free) = (part.is_some(), Vec::new());
    if let Some((grid, free)) = drawn {
        let may_confine = steering.is_local && steering.free.is_empty();
        (part, is_free) =
            (Some(Part::new(assets, region, grid, source.codec(), may_confine)?), free);
    }
    let part = part
        .context(Diagnostic::usage("--regrow needs a map to start from; give it as --template"))?;
    let seams = [periodic.x && !wraps.x, periodic.y && !wraps.y]
        .map(|is_open| is_open && *region == Region::Edges);
    let template = (seams == [false; 2]).then(|| {
        let cells = part
            .template(window)
            .map(|cell| cell.filter(|&value| is_free.get(value as usize) != Some(&true)));
        if !cells.cells().contains(&None) && steering.only_layer.is_empty() {
            warnings.push(format!(
                "the output is the input unchanged, because {}",
                part.why_unchanged()
            ));
        }
        (part.corner, cells)
    });
    Ok((template, Regrowth { before: part.before, is_sample, seams }))
}

/// Reads a mask that marks a region of a picture or map of `size`.
pub fn read_region(assets: &Assets, path: &Path, size: Size) -> Result<Grid<bool>> {
    let marks = read_mask(assets, path, |path| read_drawing(assets, path))?;
    fitted(&path.display().to_string(), path, &marks, (size, false))
}

/// A guide at the output's `size`. A text guide may fall short, because trailing blanks are easily lost.
pub fn fitted<T: Copy>(
    label: &str,
    path: &Path,
    guide: &Grid<T>,
    (size, blank): (Size, T),
) -> Result<Grid<T>> {
    let drawn = guide.size();
    let is_text = matches!(Format::of(path), None | Some(Format::Txt));
    let fits = |drawn: usize, wanted: usize| drawn == wanted || (is_text && drawn < wanted);
    ensure!(
        fits(drawn.width, size.width)
            && fits(drawn.height, size.height)
            && [1, size.depth].contains(&drawn.depth),
        "{label} is {drawn}, but the output is {size}; make them equal, or leave out --size"
    );
    let padded = Size::layered(size.width, size.height, drawn.depth);
    Ok(Grid::from_fn(padded, |at| if drawn.contains(at) { guide[at] } else { blank }))
}

/// Returns the template's cells, and for each value whether it marks a free cell.
fn read_template(
    assets: &Assets,
    path: &Path,
    steering: &SteeringSettings,
    source: &mut Source,
    warnings: &mut Vec<String>,
) -> Result<(Grid, Vec<bool>)> {
    let (sample, legend) = (source.format(), source.codec_mut());
    let grid = legend.read(
        assets,
        path,
        format_of(assets, path, None).unwrap_or(sample),
        if steering.regrow.is_some() && steering.free.is_empty() {
            Role::Finished
        } else {
            Role::Template
        },
    )?;
    let mut is_free: Vec<bool> = (0..legend.len() as u32)
        .map(|value| steering.free.is_empty() && steering.regrow.is_none() && legend.is_free(value))
        .collect();
    for marker in &steering.free {
        for value in
            naming::values(legend, steering, marker).with_context(|| format!("--free {marker}"))?
        {
            is_free[value as usize] = true;
        }
    }
    if let Source::Samples(samples) = source
        && steering.free.is_empty()
    {
        let drawn = samples.analysis.counts().iter().map(|&(value, _)| value);
        let learned: BTreeSet<u32> = drawn.filter(|&value| is_free[value as usize]).collect();
        if let Some(&value) = learned.iter().find(|value| grid.cells().contains(value)) {
            warnings.push(format!(
                "{}: its \"{}\" cells are free to be filled, though the sample has that value too; to keep them, draw the free cells with another value and name it with --free",
                path.display(),
                samples.codec.name(value)
            ));
        }
    }
    Ok((grid, is_free))
}

/// A mask is only an outline, so it may be of any format, whatever the sample's.
fn read_mask(
    assets: &Assets,
    path: &Path,
    read_text: impl FnOnce(&Path) -> Result<Grid<char>>,
) -> Result<Grid<bool>> {
    let inside = match format_of(assets, path, None).unwrap_or(Format::Txt) {
        format if format.is_picture() => {
            let picture = Picture::read(assets, path, MAX_PIXELS)?;
            let visible = picture.map(|color| color != Color::CLEAR);
            let unless_black = || picture.map(|color| color.rgba8()[..3] != [0; 3]);
            // Black and white is the other way to draw a mask, but all black is no outline.
            let lit = (!visible.cells().contains(&false)).then(unless_black);
            lit.filter(|lit| lit.cells().contains(&true)).unwrap_or(visible)
        }
        Format::Txt => read_text(path)?.map(|character| !character.is_whitespace()),
        format => {
            let mut legend = codec_for(format, &LearningSettings::default())?;
            let grid = legend.read(assets, path, format, Role::Finished)?;
            let has_empty = grid.cells().iter().any(|&value| legend.is_free(value));
            // A table of ones and zeros, such as LDtk's, has no other way to say "outside".
            let zero = legend.parse("0").ok().filter(|_| !has_empty).unwrap_or_default();
            grid.map(|value| !legend.is_free(*value) && !zero.contains(value))
        }
    };
    ensure!(
        inside.cells().contains(&true),
        "{} is wholly blank; draw the area to generate",
        path.display()
    );
    Ok(inside)
}

/// A text in which short lines end in spaces, since editors strip those.
fn read_drawing(assets: &Assets, path: &Path) -> Result<Grid<char>> {
    let text = text_file::read_map(assets, path)?;
    let lines = || table::numbered(&text).filter(|(_, line)| !line.is_empty());
    let width = lines().map(|(_, line)| line.chars().count()).max();
    let height = lines().last().map_or(0, |(number, _)| number);
    let size = Size::new(width.unwrap_or(0), height);
    ensure!(
        (1..=MAX_PIXELS).contains(&size.cells()),
        "{} is {size}, but must have from 1 to {MAX_PIXELS} cells; draw the plan in it, one character a cell",
        path.display()
    );
    let mut cells = vec![' '; size.cells()];
    for (number, line) in lines() {
        ensure!(
            !line.contains('\t'),
            "{}: line {number} has a tab, whose width depends on the editor; use spaces",
            path.display()
        );
        let row = &mut cells[(number - 1) * size.width..];
        row.iter_mut().zip(line.chars()).for_each(|(cell, mark)| *cell = mark);
    }
    Ok(Grid::new(size, cells)?)
}

/// Spaces that nobody sees would make the output larger than the drawing looks.
fn blank_edge(path: &Path, drawing: &Grid<char>) -> Option<String> {
    let size = drawing.size();
    let is_blank = |cell: &char| cell.is_whitespace();
    let mut last_column = drawing.cells()[size.width - 1..].iter().step_by(size.width);
    (last_column.all(is_blank) || drawing.row(size.height - 1, 0).iter().all(is_blank)).then(|| {
        format!(
            "{} is {size} with the spaces at its right or its end, and that sets the output's size; remove them, or give --size",
            path.display()
        )
    })
}
