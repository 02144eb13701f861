//! Where each biome lies, for samples whose biomes the rules keep in one order.
//!
//! If snow can only lie above grass, a legal output has one of each. It gets the first sample's
//! layout, stretched.

use std::collections::VecDeque;

use super::axis::scaled;
use super::scale::Scale;
use crate::grid::{Grid, Position};
use crate::solver::State;

/// Each cell's biome, for each sample. A cell in no biome counts toward the nearest.
#[derive(Debug)]
pub struct Layout(Vec<Grid<u8>>);

/// A layout as one scale sees it.
pub struct Zones {
    /// Each patch's biome, which is that of its middle.
    pub of_patch: Vec<u8>,
    /// Each biome's patches.
    pub patches: Vec<Vec<u32>>,
}

impl Layout {
    pub fn new(samples: &[Grid<State>], biomes: &[Option<u8>]) -> Self {
        Self(
            samples
                .iter()
                .map(|sample| filled(sample.map(|&state| biomes[usize::from(state)])))
                .collect(),
        )
    }

    /// The biome at a place in an output of `size`.
    pub fn at(&self, place: [i64; 2], size: [i64; 2]) -> u8 {
        read(&self.0[0], place, size)
    }

    pub fn zones(&self, scale: &Scale) -> Zones {
        let biome = |patch: usize| {
            let origin = scale.origin(patch);
            let size = scale.sheets[origin.sheet as usize].size.map(|length| length as i64);
            let middle =
                [0, 1].map(|axis| i64::from(origin.at[axis]) + scale.side[axis] as i64 / 2);
            read(&self.0[origin.sheet as usize], middle, size)
        };
        let of_patch: Vec<u8> = (0..scale.patches).map(biome).collect();
        let mut patches = vec![Vec::new(); 256];
        of_patch
            .iter()
            .zip(0..)
            .for_each(|(&biome, patch)| patches[usize::from(biome)].push(patch));
        Zones { of_patch, patches }
    }
}

fn read(biomes: &Grid<u8>, place: [i64; 2], size: [i64; 2]) -> u8 {
    let lengths = biomes.size().to_array();
    let [x, y] = [0, 1].map(|axis| {
        scaled(2 * place[axis].rem_euclid(size[axis]) + 1, lengths[axis] as i64, 2 * size[axis])
            as usize
    });
    biomes[Position::new(x, y)]
}

fn filled(mut biomes: Grid<Option<u8>>) -> Grid<u8> {
    let size = biomes.size();
    let mut waiting: VecDeque<_> = size.positions().filter(|&at| biomes[at].is_some()).collect();
    while let Some(at) = waiting.pop_front() {
        let beside = [
            (at.x + 1, at.y),
            (at.x.wrapping_sub(1), at.y),
            (at.x, at.y + 1),
            (at.x, at.y.wrapping_sub(1)),
        ];
        for next in beside.map(|(x, y)| Position::new(x, y)) {
            if size.contains(next) && biomes[next].is_none() {
                biomes[next] = biomes[at];
                waiting.push_back(next);
            }
        }
    }
    biomes.map(|biome| biome.unwrap_or_default())
}
