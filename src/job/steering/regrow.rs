//! `--regrow` makes one region of a picture or map anew, by turning the rest into a template.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::formats::Assets;
use crate::formats::codec::Codec;
use crate::formats::values::Kind;
use crate::grid::{Grid, Position, Size};
use crate::job::diagnostic::Diagnostic;
use crate::job::input::guides;
use crate::job::keys::key::Part::{Cells, Model};
use crate::job::keys::key::{Key, Setter::Text, put};
use crate::job::values::{self, Parsed, flag};
use crate::options::{Constraint, Options};

#[rustfmt::skip]
pub const KEY: Key = Key::new("regrow", "REGION",
    "Keep the sample, or the --template, and make only this part anew: X,Y,WxH, a mask file, holes, \
    edges (to make it seamless), inside (for variants that tile together) or all",
    Text(|to, text| put(&mut to.steering.regrow, parse(text))))
    .files(|text| Vec::from_iter(matches!(parse(text), Ok(Region::Mask(_))).then_some(text)))
    .excludes(&["template-at"]).affects(&[Model, Cells]).local();

/// A small region is regrown from its surroundings alone, so that its cost does not follow the size of
/// the file. They reach at least this many pixels, or tiles, to each side.
const MIN_REACH: [usize; 2] = [112, 48];
/// They also reach this many times the region's longer side.
const REACH_PER_SIDE: usize = 2;
/// The rim that `inside` keeps is one cell for every so many of a side.
const CELLS_PER_RIM: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Region {
    Box(Position, Size),
    Mask(PathBuf),
    Holes,
    Edges,
    Inside,
    All,
}

fn parse(text: &str) -> Parsed<Region> {
    let numbers = values::numbers::<usize>(text, &[',', 'x', 'X']);
    Ok(match (text.to_ascii_lowercase().as_str(), numbers.as_deref()) {
        ("holes", _) => Region::Holes,
        ("edges", _) => Region::Edges,
        ("inside", _) => Region::Inside,
        ("all", _) => Region::All,
        (_, Some(&[x, y, width, height])) if width > 0 && height > 0 => {
            Region::Box(Position::new(x, y), Size::new(width, height))
        }
        (_, None) if text.contains('.') => Region::Mask(text.into()),
        _ => {
            return Err(
                "write X,Y,WxH, the name of a mask file, holes, edges, inside or all".into()
            );
        }
    })
}

/// A picture or map, and the part of it that a run works on.
pub struct Part {
    pub region: Region,
    pub before: Grid,
    /// Where `marked` starts.
    pub corner: Position,
    /// Covers the region's surroundings, and marks the cells of a box, a mask or the holes.
    pub marked: Grid<bool>,
}

impl Part {
    /// Unless `may_confine`, the part is all of `before`.
    pub fn new(
        assets: &Assets,
        region: &Region,
        before: Grid,
        codec: &dyn Codec,
        may_confine: bool,
    ) -> Result<Self> {
        let size = before.size();
        let marks = match region {
            Region::Mask(path) => {
                Some(guides::read_region(assets, path, size).context("--regrow")?)
            }
            Region::Holes => {
                let is_hole = holes(codec);
                Some(before.map(|&value| is_hole[value as usize]))
            }
            _ => None,
        };
        let bounds = match (region, &marks) {
            (&Region::Box(at, inner), _) => {
                ensure!(
                    size.holds(at, inner),
                    Diagnostic::usage(format!(
                        "--regrow {at},{inner} reaches beyond the {size} cells that there are; move it or make it smaller"
                    ))
                );
                Some([at.x..at.x + inner.width, at.y..at.y + inner.height])
            }
            (_, marks) => marks.as_ref().and_then(bounds_of),
        };
        let least = MIN_REACH[usize::from(codec.kind() != Kind::Pixels)];
        let [columns, rows] = match bounds.as_ref().filter(|_| may_confine) {
            None => [0..size.width, 0..size.height],
            Some(bounds) => {
                let reach = least.max(REACH_PER_SIDE * bounds[0].len().max(bounds[1].len()));
                // An even start keeps the shifted lines of a staggered map as they are.
                [0, 1].map(|axis| {
                    bounds[axis].start.saturating_sub(reach) & !1
                        ..size.to_array()[axis].min(bounds[axis].end + reach)
                })
            }
        };
        let corner = Position::new(columns.start, rows.start);
        let marked = Grid::from_fn(Size::layered(columns.len(), rows.len(), size.depth), |at| {
            let at = Position { x: corner.x + at.x, y: corner.y + at.y, z: at.z };
            match (&marks, &bounds) {
                (Some(marks), _) => marks[Position { z: at.z.min(marks.size().depth - 1), ..at }],
                (None, Some([columns, rows])) => columns.contains(&at.x) && rows.contains(&at.y),
                (None, None) => false,
            }
        });
        Ok(Self { region: region.clone(), before, corner, marked })
    }

    /// The cells of the part, but `None` where they are marked.
    pub fn unmarked(&self) -> Grid<Option<u32>> {
        Grid::from_fn(self.marked.size(), |at| {
            let whole = Position { x: self.corner.x + at.x, y: self.corner.y + at.y, z: at.z };
            (!self.marked[at]).then(|| self.before[whole])
        })
    }

    /// The template that leaves the region free. `window` is the size of the rules' patterns.
    pub fn template(&self, window: Size) -> Grid<Option<u32>> {
        let size = self.marked.size();
        // Results must agree on every window that spans the border between two of them.
        let is_rim = |at: usize, length: usize, window: usize| {
            length > 1 && at.min(length - 1 - at) < length.div_ceil(CELLS_PER_RIM).max(window - 1)
        };
        match self.region {
            Region::All => Grid::from_fn(size, |_| None),
            Region::Inside => Grid::from_fn(size, |at| {
                (is_rim(at.x, size.width, window.width) || is_rim(at.y, size.height, window.height))
                    .then(|| self.before[at])
            }),
            _ => self.unmarked(),
        }
    }

    /// Says why nothing will change, for a template with no free cell.
    pub fn why_unchanged(&self) -> &'static str {
        match self.region {
            Region::Edges => "it already wraps without a seam",
            Region::Holes => {
                "it has no transparent pixel or empty cell; erase the part to regrow, or give it as X,Y,WxH"
            }
            _ => "the region holds no cell; give a larger one",
        }
    }
}

impl Region {
    /// The flag as typed, and the same without a file name.
    pub fn labels(&self) -> [String; 2] {
        let word = match self {
            Self::Box(at, size) => &format!("{at},{size}"),
            Self::Mask(path) => {
                return [flag("regrow", &path.to_string_lossy()), "--regrow FILE".into()];
            }
            Self::Holes => "holes",
            Self::Edges => "edges",
            Self::Inside => "inside",
            Self::All => "all",
        };
        [flag("regrow", word), flag("regrow", word)]
    }
}

/// For each value, whether it is empty. So is any pixel that is not opaque, since an eraser leaves a
/// half-transparent rim.
pub fn holes(codec: &dyn Codec) -> Vec<bool> {
    match codec.palette().filter(|_| codec.kind() == Kind::Pixels) {
        Some(palette) => palette.colors.iter().map(|color| !color.is_opaque()).collect(),
        None => (0..codec.len() as u32).map(|value| codec.is_free(value)).collect(),
    }
}

/// The columns and rows that hold all marked cells, if there are any.
fn bounds_of(marks: &Grid<bool>) -> Option<[std::ops::Range<usize>; 2]> {
    let Size { width, height, .. } = marks.size();
    let rows = marks.cells().chunks(width).enumerate().filter_map(|(row, cells)| {
        let (first, last) = (cells.iter().position(|&it| it)?, cells.iter().rposition(|&it| it)?);
        Some([first..last + 1, row % height..row % height + 1])
    });
    rows.reduce(|a, b| {
        [0, 1].map(|axis| a[axis].start.min(b[axis].start)..a[axis].end.max(b[axis].end))
    })
}

/// The same options with a template that covers the whole output, as the checker needs.
pub fn unconfined(options: &Options) -> Options {
    let mut options = options.clone();
    for constraint in &mut options.constraints {
        if let (Constraint::TemplateAt { origin, cells }, Some(regrowth)) =
            (constraint, &options.guidance.regrowth)
        {
            let before = &regrowth.before;
            *cells = Grid::from_fn(before.size(), |at| {
                cells.placed(*origin, at).copied().unwrap_or(Some(before[at]))
            });
            *origin = Position::default();
        }
    }
    options
}
