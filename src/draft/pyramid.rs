//! Chooses the scales of a draft, and shrinks the samples to each.

use super::heights::Heights;
use super::lines::{Bricks, Lines};
use super::planes::Planes;
use super::projection::Projection;
use super::samples::{Sample, Samples};
use super::scale::Scale;
use super::stones::Stones;
use super::{MAX_LIKENESS, Preset};
use crate::geometry::Tessellation;

/// What each likeness from 1 makes of a preset's span.
const SPANS: [f64; MAX_LIKENESS as usize] = [0.3, 0.62, 1.0, 1.4, 2.0];
/// The coarsest patches cover at least this many cells at the usual likeness, or one brick of a
/// 16-pixel texture would not carry over.
const LEAST_SPAN: f64 = 12.0;
/// From one coarse scale to the next. With halving, a scale cannot repair what the one before left.
const RATIO: f64 = 0.7;
/// Shapes are placed in a picture of at most this breadth. Finer scales only refine the seams.
const MAX_COARSE_BREADTH: f64 = 80.0;
/// The coarsest patches cover at most this many courses, or a wall would be copied in large pieces.
const MAX_COURSES: f64 = 2.5;
/// How much a material's other maps count together, and each direction of edges, against the colour.
const MAPS_IMPORTANCE: f64 = 1.5;
const EDGE_IMPORTANCE: f64 = 0.5;

/// The samples at every scale, from the coarsest to the full one.
#[derive(Debug)]
pub struct Pyramid {
    pub samples: Samples,
    /// Patches are matched by rows and columns on every grid, which is right within half a cell.
    pub(super) tessellation: Tessellation,
    pub(super) preset: Preset,
    pub(super) scales: Vec<Scale>,
    /// The side of a square as large as an average sample.
    pub(super) breadth: f64,
    /// The lines that cross x and y.
    pub(super) lines: [Option<Lines>; 2],
    /// The axis that the courses cross, and their bricks.
    pub(super) bricks: Option<(usize, Bricks)>,
    pub(super) heights: Option<Heights>,
    /// Lines keep bricks whole, so a picture with clear ones has no stones.
    pub(super) stones: Option<Stones>,
}

impl Pyramid {
    /// `maps` is as [`Samples::new`] takes it, and `likeness` is from 1 to 5.
    pub fn new(
        samples: Vec<Sample>,
        maps: &[usize],
        tessellation: Tessellation,
        mut wraps: [bool; 2],
        preset: Preset,
        likeness: u8,
    ) -> Self {
        let samples = Samples::new(samples, maps, wraps);
        let least = [0, 1]
            .map(|axis| samples.planes.iter().map(|planes| planes.size[axis]).min().unwrap_or(1));
        let cells: usize = samples.planes.iter().map(Planes::cells).sum();
        let breadth = (cells as f64 / samples.planes.len() as f64).sqrt();
        let span = (breadth * preset.span).max(LEAST_SPAN) * SPANS[usize::from(likeness) - 1];
        let side = least.map(|least| preset.side.min(span as usize).max(4).min(least));
        // An even width makes a row a whole number of SIMD lanes. One column is its own neighbour.
        let side = [(side[0] & !1).max(2), side[1]];
        wraps[0] |= least[0] == 1;
        let (lines, heights) = match samples.are_pictures() {
            true => (Lines::find(&samples, &mut wraps), Heights::find(&samples)),
            false => Default::default(),
        };
        let may_have_stones =
            samples.are_pictures() && !lines.iter().flatten().any(Lines::are_clear);
        let stones = may_have_stones.then(|| Stones::find(&samples, breadth, wraps)).flatten();
        let bricks = match &lines {
            // A wall of single bricks has no larger or smaller features to offer.
            _ if SPANS[usize::from(likeness) - 1] != 1.0 => None,
            [Some(lines), None] => {
                Bricks::find(&samples, lines, 0, wraps[1]).map(|bricks| (0, bricks))
            }
            [None, Some(lines)] => {
                Bricks::find(&samples, lines, 1, wraps[0]).map(|bricks| (1, bricks))
            }
            _ => None,
        };
        let coarsest = [0, 1].map(|axis| {
            let spacing = lines[axis].as_ref().and_then(Lines::spacing);
            let span = spacing.map_or(span, |spacing| span.min(MAX_COURSES * spacing));
            // The coarsest sample must still have room for different patches.
            let room = if wraps[axis] { 1.1 } else { 1.4 };
            (side[axis] as f64 / span).max(side[axis] as f64 * room / least[axis] as f64).min(1.0)
        });

        // The scales are made from the full one down, each from one that is at least twice as large.
        let mut shrunk: Vec<([f64; 2], Vec<Planes>)> = Vec::new();
        let mut scales = Vec::new();
        for (factor, is_fine) in
            factors(coarsest, if samples.are_pictures() { breadth } else { 0.0 })
        {
            let is_large =
                |larger: &[f64; 2]| (0..2).all(|axis| larger[axis] >= 2.0 * factor[axis]);
            let larger = shrunk
                .iter()
                .rfind(|(larger, _)| is_large(larger))
                .map_or(&samples.planes, |(_, planes)| planes);
            let size = |full: &Planes| {
                [0, 1].map(|axis| (full.size[axis] as f64 * factor[axis]).round() as usize)
            };
            if factor != [1.0; 2] {
                let planes = larger
                    .iter()
                    .zip(&samples.planes)
                    .map(|(larger, full)| larger.shrunk(size(full)));
                shrunk.push((factor, planes.collect()));
            }
            let planes =
                Vec::from_iter(shrunk.last().map_or(&samples.planes, |(_, planes)| planes));
            let projection = project(&samples, &planes, factor);
            scales.push(Scale::new(&samples, &planes, projection, (side, wraps), is_fine));
        }
        scales.reverse();
        Self { samples, tessellation, preset, scales, breadth, lines, bricks, heights, stones }
    }

    /// Returns, for x and y, the cells at the start and at the end of the first sample that must be
    /// made anew for its lines to wrap.
    pub fn seams_of_lines(&self) -> [Option<[i64; 2]>; 2] {
        self.lines.each_ref().map(|lines| lines.as_ref()?.seam())
    }
}

/// Lists the scales from the full one to `coarsest`, and whether each is fine. A large picture is
/// halved until it is small enough for shapes to be placed, and then goes down in smaller steps.
fn factors(coarsest: [f64; 2], breadth: f64) -> Vec<([f64; 2], bool)> {
    let (mut factors, mut top) = (Vec::new(), 1.0);
    while breadth * top > MAX_COARSE_BREADTH && top / 2.0 >= coarsest[0].max(coarsest[1]) {
        factors.push(([top; 2], true));
        top /= 2.0;
    }
    let steps = (libm::log(coarsest[0].min(coarsest[1]) / top) / libm::log(RATIO)).round();
    let step = |step: usize| {
        coarsest.map(|coarsest| top * libm::pow(coarsest / top, step as f64 / steps.max(1.0)))
    };
    factors.extend((0..=steps as usize).map(|number| (step(number), false)));
    factors
}

/// Decides how much each map and the edges count at one scale.
fn project(samples: &Samples, planes: &[&Planes], factor: [f64; 2]) -> Projection {
    if !samples.are_pictures() {
        return Projection::identity(planes[0].channels.len());
    }
    let others = samples.maps().len() - 1;
    let mut importance = vec![1.0];
    importance.extend(std::iter::repeat_n((MAPS_IMPORTANCE / others as f64).min(1.0), others));
    // At full size an edge shows in the picture itself.
    let edges =
        factor.map(|factor| EDGE_IMPORTANCE * (1.0 - factor) * if others > 0 { 2.0 } else { 1.0 });
    importance.extend(edges);
    Projection::principal(planes, &samples.groups, &importance)
}
