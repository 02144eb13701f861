//! Measures the light in a photo, and recognises normal maps, which say how a surface takes light.

use super::Analysis;
use crate::formats::values::Color;
use crate::grid::{Position, Size};

/// The picture is probed at up to this many places along each side.
const PROBES: usize = 128;
/// The light is a polynomial of this degree. That follows a lamp or a lens's dark corners, but not
/// the stones of a wall.
const DEGREE: usize = 3;
/// Each round of fitting makes up for the probes that fall into holes.
const ROUNDS: usize = 4;
/// No part counts as darker than this share of the mean, or its noise would be blown up.
const LEAST_LIGHT: f32 = 0.2;
/// Nearly all pixels of a normal map are vectors whose length is within this much of 1.
const MAX_LENGTH_ERROR: f32 = 0.15;
const MIN_UNIT_SHARE: f32 = 0.9;
/// Their mean leans sideways by less than this, which a blue sky's does not.
const MAX_LEAN: f32 = 0.15;

/// The slow changes of a picture's red, green and blue, as factors on its mean colour.
pub struct Light {
    size: Size,
    /// The degrees along x and y of each Legendre polynomial, and its factor for each channel.
    terms: Vec<([usize; 2], [f32; 3])>,
}

impl Light {
    pub fn of(size: Size, color: impl Fn(Position) -> Color) -> Self {
        let places = |length: usize| {
            (0..PROBES.min(length)).map(move |it| (2 * it + 1) * length / (2 * PROBES.min(length)))
        };
        let places =
            places(size.height).flat_map(|y| places(size.width).map(move |x| Position::new(x, y)));
        let opaque = places.filter(|&at| color(at).is_opaque());
        let mut probes = Vec::from_iter(opaque.map(|at| (polynomials(size, at), color(at).rgba())));
        let degrees = (0..=DEGREE).flat_map(|x| (0..=DEGREE - x).map(move |y| [x, y]));
        let mut terms = Vec::from_iter(degrees.map(|degrees| (degrees, [0.0; 3])));
        for _ in 0..ROUNDS {
            for ([x, y], factors) in &mut terms {
                let term = |[across, down]: &[[f32; DEGREE + 1]; 2]| across[*x] * down[*y];
                let norm: f32 = probes.iter().map(|(at, _)| term(at) * term(at)).sum();
                for (channel, factor) in factors.iter_mut().enumerate() {
                    let fit = probes.iter().map(|(at, rest)| term(at) * rest[channel]).sum::<f32>()
                        / norm.max(1.0);
                    probes.iter_mut().for_each(|(at, rest)| rest[channel] -= fit * term(at));
                    *factor += fit;
                }
            }
        }
        let mean = terms[0].1;
        for (_, factors) in &mut terms[1..] {
            factors
                .iter_mut()
                .zip(mean)
                .for_each(|(factor, mean)| *factor /= mean.max(f32::EPSILON));
        }
        terms[0].1 = [1.0; 3];
        Self { size, terms }
    }

    pub fn at(&self, at: Position) -> [f32; 3] {
        let [across, down] = polynomials(self.size, at);
        let sum = |channel: usize| -> f32 {
            self.terms.iter().map(|&([x, y], factors)| factors[channel] * across[x] * down[y]).sum()
        };
        [0, 1, 2].map(|channel| sum(channel).max(LEAST_LIGHT))
    }
}

/// The Legendre polynomials of a cell's column and of its row.
fn polynomials(size: Size, at: Position) -> [[f32; DEGREE + 1]; 2] {
    [(at.x, size.width), (at.y, size.height)].map(|(at, length)| {
        let t = (2 * at + 1) as f32 / length as f32 - 1.0;
        [1.0, t, 1.5 * t * t - 0.5, (2.5 * t * t - 1.5) * t]
    })
}

impl Analysis {
    /// How much brighter the first picture is at one side than at the opposite one, or in the middle
    /// than at the sides, as a share of its mean.
    pub fn unevenness(&self) -> Option<f32> {
        let (grid, colors) = (&self.grids[0], self.colors.as_ref()?);
        let light = Light::of(grid.size(), |at| colors[grid[at] as usize]);
        let slow =
            light.terms.iter().filter(|([x, y], _)| (1..=2).contains(&(x + y)) && x * y == 0);
        slow.map(|(_, [_, green, _])| 2.0 * green.abs()).reduce(f32::max)
    }

    /// Whether pictures of one size are of such different kinds that they look like one material's maps.
    pub fn are_maps_of_material(&self) -> bool {
        let Some(colors) = self.colors.as_ref().filter(|_| self.grids.len() > 1) else {
            return false;
        };
        let kinds = Vec::from_iter(self.grids.iter().map(|grid| {
            let colors = || grid.cells().iter().map(|&value| colors[value as usize]);
            (is_normal_map(colors()), colors().all(Color::is_grey))
        }));
        self.grids.iter().all(|grid| grid.size() == self.grids[0].size())
            && kinds.iter().any(|&kind| kind != kinds[0])
    }
}

/// Whether pixels are unit vectors that point out of the picture, and on average straight out.
pub fn is_normal_map(colors: impl ExactSizeIterator<Item = Color>) -> bool {
    let every = colors.len().div_ceil(PROBES * PROBES) | 1;
    let (mut count, mut units, mut lean) = (0.0, 0.0, [0.0; 2]);
    for color in colors.step_by(every) {
        let [x, y, z, _] = color.rgba().map(|channel| 2.0 * channel - 1.0);
        units +=
            f32::from(z > 0.0 && ((x * x + y * y + z * z).sqrt() - 1.0).abs() < MAX_LENGTH_ERROR);
        (count, lean) = (count + 1.0, [lean[0] + x, lean[1] + y]);
    }
    units >= MIN_UNIT_SHARE * count && lean.iter().all(|sum| sum.abs() < MAX_LEAN * count)
}
