//! Where each realm lies, for samples whose realms the rules keep in one order.
//!
//! If snow can only lie above grass, a legal output has one of each. It gets the first sample's
//! layout, stretched.

use std::collections::VecDeque;

use super::axis::scaled;
use super::level::Level;
use crate::grid::{Grid, Position};
use crate::solver::State;

/// Each cell's realm, for each sample. A cell in no realm counts toward the nearest.
#[derive(Debug)]
pub struct Layout(Vec<Grid<u8>>);

/// A layout as one level sees it.
pub struct Zones {
    /// Each patch's realm, which is that of its middle.
    pub of_patch: Vec<u8>,
    /// Each realm's patches.
    pub patches: Vec<Vec<u32>>,
}

impl Layout {
    pub fn new(samples: &[Grid<State>], realms: &[Option<u8>]) -> Self {
        Self(
            samples
                .iter()
                .map(|sample| filled(sample.map(|&state| realms[usize::from(state)])))
                .collect(),
        )
    }

    /// The realm at a place in an output of `size`.
    pub fn at(&self, place: [i64; 2], size: [i64; 2]) -> u8 {
        read(&self.0[0], place, size)
    }

    pub fn zones(&self, level: &Level) -> Zones {
        let realm = |patch: usize| {
            let source = level.source(patch);
            let size = level.sheets[source.sheet as usize].size.map(|length| length as i64);
            let middle =
                [0, 1].map(|axis| i64::from(source.at[axis]) + level.side[axis] as i64 / 2);
            read(&self.0[source.sheet as usize], middle, size)
        };
        let of_patch: Vec<u8> = (0..level.patches).map(realm).collect();
        let mut patches = vec![Vec::new(); 256];
        of_patch
            .iter()
            .zip(0..)
            .for_each(|(&realm, patch)| patches[usize::from(realm)].push(patch));
        Zones { of_patch, patches }
    }
}

fn read(realms: &Grid<u8>, place: [i64; 2], size: [i64; 2]) -> u8 {
    let lengths = realms.size().to_array();
    let [x, y] = [0, 1].map(|axis| {
        scaled(2 * place[axis].rem_euclid(size[axis]) + 1, lengths[axis] as i64, 2 * size[axis])
            as usize
    });
    realms[Position::new(x, y)]
}

fn filled(mut realms: Grid<Option<u8>>) -> Grid<u8> {
    let size = realms.size();
    let mut waiting: VecDeque<_> = size.positions().filter(|&at| realms[at].is_some()).collect();
    while let Some(at) = waiting.pop_front() {
        let beside = [
            (at.x + 1, at.y),
            (at.x.wrapping_sub(1), at.y),
            (at.x, at.y + 1),
            (at.x, at.y.wrapping_sub(1)),
        ];
        for next in beside.map(|(x, y)| Position::new(x, y)) {
            if size.contains(next) && realms[next].is_none() {
                realms[next] = realms[at];
                waiting.push_back(next);
            }
        }
    }
    realms.map(|realm| realm.unwrap_or_default())
}
